"""A table of numbers, as Octave writes it or as people and spreadsheets save it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyported.errors import InputError
from pyported.files.text import with_unix_line_endings
from pyported.loading.layout import (
    WHITESPACE,
    find_header,
    find_separator,
    has_content,
    split_rows,
    usual_width,
    without_comment,
    without_margins,
)
from pyported.loading.numbers import SAY_WHICH_MARK, TextRow, read_numbers

_R_ROW = re.compile(r'"\d+".[^"]')  # write.table quotes its row numbers, and gives them no name
_SAMPLE = 50  # the last rows, which decide the separator and the width


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float64]
    names: tuple[str, ...]  # from the header; empty if there is none
    lines: Sequence[int]  # where each row stands in the file


def parse_table(text: str, decimal: str | None) -> Table:
    """The numbers in a text. Raises InputError, naming the line, if they are faulty or in doubt."""
    lines = list(map(without_comment, with_unix_line_endings(text).split("\n")))
    filled = [number for number, line in enumerate(lines, 1) if has_content(line)]
    sample = [lines[number - 1] for number in filled[-_SAMPLE:]]
    separator = find_separator(sample, decimal)
    width = usual_width(sample, separator)
    header, first = find_header(split_rows(lines, separator, 1), width)

    body = [number for number in filled if number >= first.line]
    values = _read_quickly([lines[number - 1] for number in body], separator, decimal)
    if values is None:
        rows = list(split_rows(lines, separator, first.line))
        header, rows = without_margins(header, rows, separator)
        values = np.array(read_numbers(rows, separator, decimal), dtype=np.float64)
        body = [row.line for row in rows]

    if separator == "," and decimal is None:
        _refuse_if_in_doubt(header, first, values)
    if separator == "\t":
        _refuse_if_spaces_may_separate([lines[number - 1] for number in body], first, decimal)
    if header and len(header.cells) == values.shape[1] - 1 and _R_ROW.match(lines[first.line - 1]):
        header = TextRow(header.line, ["", *header.cells])
    names = _names(header, first, values.shape[1], separator)
    return _without_row_numbers(Table(values, tuple(names), body))


def _read_quickly(
    lines: list[str], separator: str, decimal: str | None
) -> NDArray[np.float64] | None:
    """NumPy's reader is ten times as fast as ours, but knows fewer forms and cannot explain."""
    if separator == ";" and decimal != "." and not any("." in line for line in lines):
        lines = [line.replace(",", ".") for line in lines]
    elif separator == ";" or decimal == ",":
        return None
    try:
        return np.loadtxt(
            lines, delimiter=separator.strip(WHITESPACE) or None, comments=None, ndmin=2
        )
    except ValueError:
        return None


def _names(header: TextRow | None, first: TextRow, width: int, separator: str) -> list[str]:
    """The name of each column, or no names if the row above the numbers is only a title."""
    if header is None:
        return []
    names = list(header.cells)
    while not names[-1]:
        names.pop()
    if len(names) > width and separator != WHITESPACE and all(names):
        raise InputError(
            f"line {header.line} names {len(names)} columns, but line {first.line} has {width}"
        )
    return names if len(names) == width else []


def _refuse_if_in_doubt(
    header: TextRow | None, first: TextRow, values: NDArray[np.float64]
) -> None:
    """Two forms that are valid CSV, but seldom mean what they say."""
    width = values.shape[1]
    one_name = header and len(header.cells) == 1 and " " not in header.cells[0]
    if width == 2 and one_name and _all_whole(values):
        raise InputError(
            f"line {first.line}: {','.join(first.cells)!r} may be one number or two. "
            + SAY_WHICH_MARK
        )
    counts = first.cells == [str(column) for column in range(width)]
    if counts and not header and width > 2 and not _all_whole(values[:, 0]):
        raise InputError(
            f"line {first.line} may be data or the header that pandas gives unnamed columns. "
            "Delete it if it is a header; write its 0 as 0.0 if it is data"
        )


def _refuse_if_spaces_may_separate(body: list[str], first: TextRow, decimal: str | None) -> None:
    """Between tabs, ``100 200`` is one number to a spreadsheet and two to Octave."""
    spaced = [cell for cell in first.cells if " " in cell]
    if not spaced or decimal or any("," in line for line in body):
        return
    if len({len(line.split()) for line in body}) == 1:
        raise InputError(
            f"line {first.line}: {spaced[0]!r} may be one number or two. If two, put a tab between "
            "them; if one, give decimal='.' in load, --decimal . on the command line"
        )


def _without_row_numbers(table: Table) -> Table:
    """Drop an unnamed first column of distinct whole numbers, which pandas and R write."""
    if not table.names or table.names[0]:
        return table
    column = table.values[:, 0]
    if not _all_whole(column) or len(np.unique(column)) < len(column):
        return table
    return Table(np.ascontiguousarray(table.values[:, 1:]), table.names[1:], table.lines)


def _all_whole(values: NDArray[np.float64]) -> bool:
    return bool(np.all(values == np.round(values)))
