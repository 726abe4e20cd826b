"""A table of numbers, as Octave writes it or as people and spreadsheets save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyported.errors import InputError
from pyported.loading.numbers import Row, is_number, read_numbers

# A spreadsheet's mark for a missing value must pass for neither a comment nor a column's name.
_MISSING = r"(?i:#(?:N/A|NV|DIV/0!|\w+[!?]|#+)|n/a|null|none|[-?])(?=[\s,;\"]|$)"
_COMMENT = re.compile(rf"(?!{_MISSING})[#%](?:(?<![^\n].).*|(?<=[ \t].) *[^\s,;\"].*)")
_BLANK = ' \t,;|"\xa0\x1a'
_WHITESPACE = " "
_R_ROW = re.compile(r'"\d+".[^"]')  # write.table quotes its row numbers, and gives them no name
_SAMPLE = 50  # rows from which the separator is told


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float64]
    names: tuple[str, ...]  # from the header; empty if there is none
    lines: Sequence[int]  # where each row stands in the file


def parse_table(text: str, decimal: str | None) -> Table:
    lines = [
        _COMMENT.sub("", line) if "#" in line or "%" in line else line for line in text.split("\n")
    ]
    filled = [number for number, line in enumerate(lines, 1) if line.strip(_BLANK)]
    sample = [lines[number - 1] for number in filled[-_SAMPLE:]]
    separator = _separator(sample, decimal)
    header, first = _heading(_rows(lines, separator, 1), _usual_width(sample, separator))

    body = [number for number in filled if number >= first.line]
    values = _read_quickly([lines[number - 1] for number in body], separator, decimal)
    if values is None:
        rows = list(_rows(lines, separator, first.line))
        header, rows = _without_margins(header, rows, separator)
        values = np.array(read_numbers(rows, separator, decimal), dtype=np.float64)
        body = [row.line for row in rows]

    if separator == "," and decimal is None:
        _refuse_if_in_doubt(header, first, values)
    if separator == "\t":
        _refuse_if_spaces_may_separate([lines[number - 1] for number in body], first, decimal)
    if header and len(header.cells) == values.shape[1] - 1 and _R_ROW.match(lines[first.line - 1]):
        header = Row(header.line, ["", *header.cells])
    names = _names(header, first, values.shape[1], separator)
    if names and not names[0] and _counts_rows(values[:, 0]):  # pandas and R write these
        names, values = names[1:], np.ascontiguousarray(values[:, 1:])
    return Table(values, tuple(names), body)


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
            lines, delimiter=separator.strip(_WHITESPACE) or None, comments=None, ndmin=2
        )
    except ValueError:
        return None


def _names(header: Row | None, first: Row, width: int, separator: str) -> list[str]:
    """Empty if the row above the numbers is a title rather than a name for each column."""
    if header is None:
        return []
    names = list(header.cells)
    while not names[-1]:
        names.pop()
    if len(names) > width and separator != _WHITESPACE and all(names):
        raise InputError(
            f"line {header.line} names {len(names)} columns, but line {first.line} has {width}"
        )
    return names if len(names) == width else []


def _separator(sample: list[str], decimal: str | None) -> str:
    """Told from the rows of numbers alone, since a title may hold any punctuation."""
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
    return _WHITESPACE


def _rows(lines: list[str], separator: str, start: int) -> Iterator[Row]:
    """The rows that are not blank, from line number ``start`` on."""
    spaced = separator == _WHITESPACE
    source = (
        (line.replace("\t", " ").strip().removesuffix(";") if spaced else line) + "\n"
        for line in lines[start - 1 :]
    )
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = start
    try:
        for cells in reader:
            if "".join(cells).strip(_BLANK + "\n"):
                yield Row(number, [cell.strip() for cell in cells])
            number = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; is a quotation mark not closed?") from error


def _usual_width(sample: list[str], separator: str) -> int:
    widths = Counter(sum(map(bool, row.cells)) for row in _rows(sample, separator, 1))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _heading(rows: Iterator[Row], width: int) -> tuple[Row | None, Row]:
    """The header, if any, and the first row of data, which may be a faulty one."""
    header = suspect = None
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        if all(map(is_number, cells)):
            return header, suspect or row
        worded = [cell for cell in cells if cell != "-"]  # a row of units may have dashes
        with_units = len(cells) == width and all(cell[0].isdigit() for cell in cells)  # 12kg
        if with_units:
            suspect = suspect or row
        elif worded and all(map(_is_name, worded)) and (len(cells) >= width or not suspect):
            suspect = None  # whatever stands above a header is a title
            header = row if worded == cells else header
        elif len(cells) == width or not _is_name(cells[0]) or _is_full(header, width):
            suspect = suspect or row
    if suspect:
        return header, suspect
    raise InputError("there are no rows of numbers in the file")


def _is_full(header: Row | None, width: int) -> bool:
    return header is not None and sum(map(bool, header.cells)) == width > 1


def _is_name(cell: str) -> bool:
    # U+FFFD stands for the letters of an encoding other than Unicode's.
    has_letter = re.search(r"[^\W\d]|\ufffd", cell)
    return bool(has_letter) and not is_number(cell) and not re.match(_MISSING, cell)


def _without_margins(
    header: Row | None, rows: list[Row], separator: str
) -> tuple[Row | None, list[Row]]:
    """Drop the empty columns beside the table, and insist on rows of equal length."""
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"line {line}: expected {width} values, but found {len(cells)}")
    named = {column for column, name in enumerate(header.cells) if name} if header else set()
    kept = [
        column
        for column in range(width)
        if (column in named and len(named) > 1) or any(row.cells[column] for row in rows)
    ]
    if separator != "\t":  # people align columns with several tabs, but not with several commas
        kept = list(range(kept[0], width))
    if len(kept) == width:
        return header, rows
    if header:
        places = named.union(kept)
        names = [name for column, name in enumerate(header.cells) if column in places]
        header = Row(header.line, names)
    return header, [Row(line, [cells[column] for column in kept]) for line, cells in rows]


def _refuse_if_in_doubt(header: Row | None, first: Row, values: NDArray[np.float64]) -> None:
    """Two forms that are valid CSV, but seldom mean what they say."""
    width = values.shape[1]
    one_name = header and len(header.cells) == 1 and " " not in header.cells[0]
    if width == 2 and one_name and _all_whole(values):
        raise InputError(
            f"line {first.line}: {','.join(first.cells)!r} may be one number or two. Say which "
            "mark is the decimal one: decimal='.' or ',' in load, --decimal on the command line"
        )
    counts = first.cells == [str(column) for column in range(width)]
    if counts and not header and width > 2 and not _all_whole(values[:, 0]):
        raise InputError(
            f"line {first.line} may be data or the header that pandas gives unnamed columns. "
            "Delete it if it is a header; write its 0 as 0.0 if it is data"
        )


def _refuse_if_spaces_may_separate(body: list[str], first: Row, decimal: str | None) -> None:
    """Between tabs, ``100 200`` is one number to a spreadsheet and two to Octave."""
    spaced = [cell for cell in first.cells if " " in cell]
    if not spaced or decimal or any("," in line for line in body):
        return
    if len({len(line.split()) for line in body}) == 1:
        raise InputError(
            f"line {first.line}: {spaced[0]!r} may be one number or two. If two, put a tab between "
            "them; if one, give decimal='.' in load, --decimal . on the command line"
        )


def _counts_rows(column: NDArray[np.float64]) -> bool:
    return _all_whole(column) and len(np.unique(column)) == len(column)


def _all_whole(values: NDArray[np.float64]) -> bool:
    return bool(np.all(values == np.round(values)))
