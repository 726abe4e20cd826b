"""Where a table stands in its file: the separator, the header and the margins."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from pyported.errors import InputError
from pyported.loading.blocks import BLANK, MISSING, TextBlock
from pyported.loading.numbers import TextRow, is_number

WHITESPACE = " "  # the separator that stands for any run of spaces and tabs


def find_separator(sample: list[str], decimal: str | None) -> str:
    """Only the rows of numbers decide, since a title may hold any punctuation."""
    unquoted = [re.sub(r'"[^"]*"', "0", line).strip().removesuffix(";") for line in sample]
    text = "\n".join(line for line in unquoted if not re.search(r"[^\W\deE]", line))
    text = text or "\n".join(unquoted[-1:])
    if ";" in text or "|" in text:
        return ";" if ";" in text else "|"
    if re.search(r",[ \t]|[ \t],", text) or ("," in text and "\t" not in text and decimal != ","):
        return ","
    # A space inside a cell separates too, unless it may be one between thousands.
    if "\t" in text and not re.search(r"\S +(?!\d{3}(?!\d))\S", text):
        return "\t"
    return WHITESPACE


def split_rows(block: TextBlock, separator: str) -> Iterator[TextRow]:
    """The rows that are not blank."""
    spaced = separator == WHITESPACE
    source = (
        (line.replace("\t", " ").strip().removesuffix(";") if spaced else line) + "\n"
        for line in block.lines()
    )
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = block.start
    try:
        for cells in reader:
            if "".join(cells).strip(BLANK + "\n"):
                yield TextRow(number, [cell.strip() for cell in cells])
            number = block.start + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; is a quotation mark not closed?") from error


def usual_width(sample: list[str], separator: str) -> int:
    """The commonest number of filled cells in a row; the larger, if two are as common."""
    rows = split_rows(TextBlock(1, "\n".join(sample)), separator)
    widths = Counter(sum(map(bool, row.cells)) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(rows: Iterable[TextRow], width: int) -> tuple[TextRow | None, TextRow]:
    """The header, if there is one, and the first row of data.

    A row that looks like data with a fault in it counts as data. Reading it then raises an error,
    where skipping it as a title would lose it silently.
    """
    header = faulty = None
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        if all(map(is_number, cells)):
            return header, faulty or row
        if _are_quantities(cells, width):
            faulty = faulty or row
        elif _are_names_or_units(cells) and (len(cells) >= width or not faulty):
            faulty = None  # whatever stands above a header is a title
            if "-" not in cells:
                header = row
        elif len(cells) == width or not _is_name(cells[0]) or _names_every_column(header, width):
            faulty = faulty or row
    if faulty:
        return header, faulty
    raise InputError("there are no rows of numbers in the file")


def _are_quantities(cells: list[str], width: int) -> bool:
    """Whether this is a full row of cells such as ``12kg``."""
    return len(cells) == width and all(cell[0].isdigit() for cell in cells)


def _are_names_or_units(cells: list[str]) -> bool:
    words = [cell for cell in cells if cell != "-"]  # a row of units has a dash for no unit
    return bool(words) and all(map(_is_name, words))


def _names_every_column(header: TextRow | None, width: int) -> bool:
    return header is not None and sum(map(bool, header.cells)) == width > 1


def _is_name(cell: str) -> bool:
    # U+FFFD stands for a letter that could not be decoded.
    has_letter = re.search(r"[^\W\d]|\ufffd", cell)
    return bool(has_letter) and not is_number(cell) and not re.match(MISSING, cell)


@dataclass(frozen=True)
class TableColumns:
    """How many cells each row has, and which of them are not empty margins."""

    width: int
    kept: list[int]

    @classmethod
    def of(cls, header: TextRow | None, rows: list[TextRow], separator: str) -> Self:
        """The columns of a table that starts with these rows."""
        width = Counter(len(trimmed(row)) for row in rows).most_common(1)[0][0]
        named = _filled_columns(header) if header else set()
        used = set().union(*map(_filled_columns, rows), named if len(named) > 1 else ())
        kept = [column for column in range(width) if column in used]
        if separator != "\t":  # people align columns with several tabs, but not with several commas
            kept = list(range(kept[0], width))
        return cls(width, kept)

    def of_header(self, header: TextRow) -> TextRow:
        columns = sorted(_filled_columns(header).union(self.kept))
        cells = [header.cells[column] for column in columns if column < len(header.cells)]
        return TextRow(header.line, cells)

    def of_row(self, row: TextRow) -> TextRow:
        """The row without its margins. Raises InputError if it has other columns than these."""
        cells = trimmed(row)
        if len(cells) != self.width:
            raise InputError(
                f"line {row.line}: expected {self.width} values, but found {len(cells)}"
            )
        if len(self.kept) == self.width:
            return TextRow(row.line, cells)
        if extra := _filled_columns(row).difference(self.kept):
            raise InputError(
                f"line {row.line}, column {min(extra) + 1}: the rows above have no value here"
            )
        return TextRow(row.line, [cells[column] for column in self.kept])


def trimmed(row: TextRow) -> list[str]:
    """The row's cells, without the empty ones at its end."""
    cells = list(row.cells)
    while not cells[-1]:
        cells.pop()
    return cells


def _filled_columns(row: TextRow) -> set[int]:
    return {column for column, cell in enumerate(row.cells) if cell}
