"""A table of numbers, as Octave writes it or as people and spreadsheets save it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from pyported.errors import InputError
from pyported.loading.blocks import BLANK, RowLines, TextBlock, read_blocks
from pyported.loading.layout import (
    WHITESPACE,
    TableColumns,
    find_header,
    find_separator,
    split_rows,
    trimmed,
    usual_width,
)
from pyported.loading.numbers import (
    COMMA,
    POINT,
    SAY_WHICH_MARK,
    Notation,
    TextRow,
    settle_notation,
)

_R_ROW = re.compile(r'"\d+".[^"]')  # write.table quotes its row numbers, and gives them no name
_SAMPLE = 50  # the last rows, which decide the separator and the width
_FIRST_ROWS = 7  # these decide the margins
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float64]
    names: tuple[str, ...]  # from the header; empty if there is none
    lines: Sequence[int]  # where each row stands in the file
    notes: tuple[str, ...] = ()  # what was left out, or kept although in doubt


def parse_table(text: TextIO, decimal: str | None, separator: str | None = None) -> Table:
    """The numbers in a text. Raises InputError, naming the line, if they are faulty or in doubt.

    The text is read several times, so the stream must be seekable.
    """
    sample = _last_lines(text)
    separator = separator or find_separator(sample, decimal)
    header, first = find_header(_rows(read_blocks(text), separator), usual_width(sample, separator))
    body = _TableBody(text, first.line, separator, header)
    values, lines = body.read(decimal)

    header = header and body.columns.of_header(header)
    if separator == "," and decimal is None:
        _refuse_if_in_doubt(header, first, values, body.first_text())
    if separator == "\t" and decimal is None:
        _refuse_if_spaces_may_separate(body.blocks(), first)
    r_names = header and len(header.cells) == values.shape[1] - 1 and body.starts_as_r_writes()
    if header and r_names:
        header = TextRow(header.line, ["", *header.cells])
    names = _names(header, first, values.shape[1], separator)
    above = takewhile(lambda row: row.line < first.line, _rows(read_blocks(text), separator))
    titles = [row.line for row in above if not (header and names and row.line == header.line)]
    table = Table(values, tuple(names), lines, _title_notes(titles))
    return _without_row_numbers(table, certain=bool(r_names))


def _rows(blocks: Iterable[TextBlock], separator: str) -> Iterator[TextRow]:
    for block in blocks:
        yield from split_rows(block, separator)


def _last_lines(text: TextIO) -> list[str]:
    filled = (block for block in read_blocks(text) if block.text.strip(BLANK + "\n"))
    lines = [line for block in deque(filled, 2) for line in block.filled_lines().values()]
    return lines[-_SAMPLE:]


class _TableBody:
    """The rows of numbers, which start at ``first_line``."""

    def __init__(
        self, text: TextIO, first_line: int, separator: str, header: TextRow | None
    ) -> None:
        self._text, self._first_line, self._separator = text, first_line, separator
        first_rows = list(islice(_rows(islice(self.blocks(), 2), separator), _FIRST_ROWS))
        self.columns = TableColumns.of(header, first_rows, separator)

    def blocks(self) -> Iterator[TextBlock]:
        return read_blocks(self._text, self._first_line)

    def first_text(self) -> str:
        """The first row, as it stands in the file."""
        return next(self.blocks()).text.partition("\n")[0]

    def starts_as_r_writes(self) -> bool:
        return bool(_R_ROW.match(self.first_text()))

    def read(self, decimal: str | None) -> tuple[NDArray[np.float64], RowLines]:
        """The values, in the one notation that fits them all, and the line of each row."""
        if decimal:
            return self._read_in(POINT if decimal == "." else COMMA)
        # Files with semicolons usually have decimal commas, and other files decimal points.
        usual = COMMA if self._separator == ";" else POINT
        other_mark = '"' if self._separator == "," else usual.thousands
        if not any(other_mark in text for _, text in self.blocks()):
            with suppress(InputError):  # 1.234.567 has only the usual mark, yet does not fit
                return self._read_in(usual)
        return self._read_in(settle_notation(_rows(self.blocks(), self._separator), usual))

    def _read_in(self, notation: Notation) -> tuple[NDArray[np.float64], RowLines]:
        values, lines = np.empty((0, len(self.columns.kept))), RowLines()
        for block in self.blocks():
            if filled := block.filled_lines():
                numbers, places = self._read_block(block, filled, notation)
                lines.extend(places)
                if len(lines) > len(values):
                    # Growing in place, and by little, keeps the peak near the final size.
                    values.resize((len(lines) + len(lines) // 16, values.shape[1]), refcheck=False)
                values[len(lines) - len(places) : len(lines)] = numbers
        values.resize((len(lines), values.shape[1]), refcheck=False)
        return values, lines

    def _read_block(
        self, block: TextBlock, filled: dict[int, str], notation: Notation
    ) -> tuple[NDArray[np.float64], list[int]]:
        quick = self._read_quickly(block, list(filled.values()), notation)
        if quick is not None and quick.shape[1] == self.columns.width == len(self.columns.kept):
            return quick, list(filled)
        rows = [self.columns.of_row(row) for row in split_rows(block, self._separator)]
        return np.array(list(map(notation.read, rows)), np.float64), [row.line for row in rows]

    def _read_quickly(
        self, block: TextBlock, lines: list[str], notation: Notation
    ) -> NDArray[np.float64] | None:
        """NumPy's reader is ten times as fast as ours, but knows fewer forms and cannot explain."""
        if notation is COMMA:
            if self._separator == "," or "." in block.text:
                return None
            lines = [line.replace(",", ".") for line in lines]
        delimiter = self._separator.strip(WHITESPACE) or None
        try:
            return np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2)
        except ValueError:
            return None


def _title_notes(lines: list[int]) -> tuple[str, ...]:
    if not lines:
        return ()
    if len(lines) == 1:
        return (f"line {lines[0]} was skipped as a title",)
    return (f"{len(lines):,} lines from line {lines[0]} to {lines[-1]} were skipped as titles",)


def _names(header: TextRow | None, first: TextRow, width: int, separator: str) -> list[str]:
    """The name of each column, or no names if the row above the numbers is only a title."""
    if header is None:
        return []
    names = trimmed(header)
    if len(names) > width and separator != WHITESPACE and all(names):
        raise InputError(
            f"line {header.line} names {len(names)} columns, but line {first.line} has {width}"
        )
    return names if len(names) == width else []


def _refuse_if_in_doubt(
    header: TextRow | None, first: TextRow, values: NDArray[np.float64], first_text: str
) -> None:
    """Three forms that are valid CSV, but seldom mean what they say."""
    # Quotes, or a space after a comma, show that the commas separate.
    if re.search(r"\d \d", first_text) and not re.search(r'"|,\s', first_text):
        raise InputError(
            f"line {first.line}: commas or spaces may separate the numbers in "
            f"{first_text.strip()[:60]!r}. {SAY_WHICH_MARK}"
        )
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


def _refuse_if_spaces_may_separate(body: Iterable[TextBlock], first: TextRow) -> None:
    """Between tabs, ``100 200`` is one number to a spreadsheet and two to Octave."""
    spaced = [cell for cell in first.cells if " " in cell]
    if not spaced:
        return
    widths: set[int] = set()
    for block in body:
        if "," in block.text:
            return
        widths.update(len(line.split()) for line in block.filled_lines().values())
    if len(widths) == 1:
        raise InputError(
            f"line {first.line}: {spaced[0]!r} may be one number or two. If two, put a tab between "
            "them; if one, give decimal='.' in load, --decimal . on the command line"
        )


def _without_row_numbers(table: Table, certain: bool) -> Table:
    """Drop an unnamed first column that counts the rows, as pandas and R write, and say so."""
    if not table.names or table.names[0] or not _all_whole(table.values[:, 0]):
        return table
    if certain or _counts_rows(table.values[:, 0]):
        note = "the first column has no name and numbers the rows, so it was left out"
        return Table(table.values[:, 1:], table.names[1:], table.lines, (*table.notes, note))
    note = "the first column has no name and was kept; delete it if it holds row numbers"
    return replace(table, notes=(*table.notes, note))


def _counts_rows(column: NDArray[np.float64]) -> bool:
    starts = range(0, len(column), _ROWS_AT_ONCE)
    steps = (np.diff(column[start : start + _ROWS_AT_ONCE + 1]) for start in starts)
    return column[0] in (0, 1) and all(np.all(step == 1) for step in steps)


def _all_whole(values: NDArray[np.float64]) -> bool:
    parts = np.array_split(values, len(values) // _ROWS_AT_ONCE + 1)
    return all(np.all(part == np.round(part)) for part in parts)
