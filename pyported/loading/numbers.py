"""The text of a table's cells as numbers, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from pyported.errors import InputError

_WORDS = {"true": 1.0, "false": 0.0, "na": math.nan, "nan": math.nan} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}
# What spreadsheets put between thousands, other than the point or comma.
_THOUSANDS = " '’\xa0\u202f"
SAY_WHICH_MARK = (
    "Say which mark is the decimal one: decimal='.' or ',' in load, --decimal on the command line"
)


class TextRow(NamedTuple):
    """The cells of one row as text, and the number of the line on which it starts."""

    line: int
    cells: list[str]


class Notation:
    """A way to write numbers: one decimal mark, and the other mark between thousands."""

    def __init__(self, decimal: str) -> None:
        self.decimal = decimal
        marks = _THOUSANDS + ("," if decimal == "." else ".")
        point = re.escape(decimal)
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+)"
        self._pattern = re.compile(
            rf"[-+−]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eEdD][-+]?\d+)?", re.ASCII
        )
        self._plain = str.maketrans(f"{decimal}−dD", ".-ee", marks)

    def number(self, cell: str) -> float | None:
        if self._pattern.fullmatch(cell):
            return float(cell.translate(self._plain))
        return _WORDS.get(cell.lower())

    def read(self, rows: Sequence[TextRow]) -> list[list[float | None]]:
        """The rows' values, up to and including the first row with a cell that is no number."""
        values = []
        for row in rows:
            values.append([self.number(cell) for cell in row.cells])
            if None in values[-1]:
                break
        return values


POINT, COMMA = Notation("."), Notation(",")


def is_number(cell: str) -> bool:
    return POINT.number(cell) is not None or COMMA.number(cell) is not None


def read_numbers(
    rows: Sequence[TextRow], separator: str, decimal: str | None
) -> list[list[float | None]]:
    """Every cell's value, in the one notation that fits them all."""
    notations = [notation for notation in (POINT, COMMA) if decimal in (None, notation.decimal)]
    readings = [notation.read(rows) for notation in notations]
    complete = [values for values in readings if None not in values[-1]]
    if not complete:
        furthest = max(readings, key=lambda values: (len(values), values[-1].index(None)))
        raise _not_a_number(rows[len(furthest) - 1], furthest[-1].index(None))
    if len(complete) == 1:
        return complete[0]

    # Both notations fit, so every mark has three digits after it. Files with semicolons usually
    # have decimal commas, and other files decimal points. A cell with the unusual mark is in doubt.
    usual, doubtful = (complete[1], ".") if separator == ";" else (complete[0], ",")
    for line, cells in rows:
        for cell in cells:
            if doubtful in cell:
                raise InputError(
                    f"line {line}: {cell!r} may be {POINT.number(cell):.15g} or "
                    f"{COMMA.number(cell):.15g}. {SAY_WHICH_MARK}"
                )
    return usual


def _not_a_number(row: TextRow, column: int) -> InputError:
    cell, place = row.cells[column], f"line {row.line}, column {column + 1}"
    if not cell:
        return InputError(f"{place}: the cell is empty")
    if is_number(cell):
        return InputError(f"{place}: {cell[:40]!r} does not have the table's decimal mark")
    return InputError(f"{place}: {cell[:40]!r} is not a number")
