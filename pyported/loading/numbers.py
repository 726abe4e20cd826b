"""The text of a table's cells as numbers, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable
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
        self.thousands = "," if decimal == "." else "."
        marks = _THOUSANDS + self.thousands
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

    def read(self, row: TextRow) -> list[float | None]:
        """The row's values. Raises InputError at the first cell that is no number."""
        values = [self.number(cell) for cell in row.cells]
        if None in values:
            raise _not_a_number(row, values.index(None))
        return values


POINT, COMMA = Notation("."), Notation(",")


def is_number(cell: str) -> bool:
    return POINT.number(cell) is not None or COMMA.number(cell) is not None


def settle_notation(rows: Iterable[TextRow], usual: Notation) -> Notation:
    """The notation of the first cell that fits only one.

    If there is none, every mark has three digits after it. A cell with a mark other than the
    ``usual`` decimal one is then in doubt, and this raises InputError.
    """
    doubt = ""
    for line, cells in rows:
        for cell in cells:
            if "." not in cell and "," not in cell:
                continue
            with_point, with_comma = POINT.number(cell), COMMA.number(cell)
            if (with_point is None) != (with_comma is None):
                return COMMA if with_point is None else POINT
            if with_point is not None and usual.thousands in cell and not doubt:
                doubt = f"line {line}: {cell!r} may be {with_point:.15g} or {with_comma:.15g}"
    if doubt:
        raise InputError(f"{doubt}. {SAY_WHICH_MARK}")
    return usual


def _not_a_number(row: TextRow, column: int) -> InputError:
    cell, place = row.cells[column], f"line {row.line}, column {column + 1}"
    if not cell:
        return InputError(f"{place}: the cell is empty")
    if is_number(cell):
        return InputError(f"{place}: {cell[:40]!r} does not have the table's decimal mark")
    return InputError(f"{place}: {cell[:40]!r} is not a number")
