"""Where a table stands in its file: the comments, the separator, the header and the margins."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from pyported.errors import InputError
from pyported.loading.numbers import TextRow, is_number

WHITESPACE = " "  # the separator that stands for any run of spaces and tabs

# A spreadsheet's mark for a missing value must pass for neither a comment nor a column's name.
_MISSING = r"(?i:#(?:N/A|NV|DIV/0!|\w+[!?]|#+)|n/a|null|none|[-?])(?=[\s,;\"]|$)"
# A comment starts a line, or follows a space and has words after it. "40 %" is not one.
_COMMENT = re.compile(rf"(?!{_MISSING})[#%](?:(?<![^\n].).*|(?<=[ \t].) *[^\s,;\"].*)")
_BLANK = ' \t,;|"\xa0\x1a'


def without_comment(line: str) -> str:
    return _COMMENT.sub("", line) if "#" in line or "%" in line else line


def has_content(line: str) -> bool:
    """Whether it holds more than spaces, separators and quotation marks."""
    return bool(line.strip(_BLANK))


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


def split_rows(lines: list[str], separator: str, start: int) -> Iterator[TextRow]:
    """The rows that are not blank, from line number ``start`` on."""
    spaced = separator == WHITESPACE
    source = (
        (line.replace("\t", " ").strip().removesuffix(";") if spaced else line) + "\n"
        for line in lines[start - 1 :]
    )
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = start
    try:
        for cells in reader:
            if "".join(cells).strip(_BLANK + "\n"):
                yield TextRow(number, [cell.strip() for cell in cells])
            number = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; is a quotation mark not closed?") from error


def usual_width(sample: list[str], separator: str) -> int:
    """The commonest number of filled cells in a row; the larger, if two are as common."""
    widths = Counter(sum(map(bool, row.cells)) for row in split_rows(sample, separator, 1))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(rows: Iterator[TextRow], width: int) -> tuple[TextRow | None, TextRow]:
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
    return bool(has_letter) and not is_number(cell) and not re.match(_MISSING, cell)


def without_margins(
    header: TextRow | None, rows: list[TextRow], separator: str
) -> tuple[TextRow | None, list[TextRow]]:
    """Drop the empty columns beside the table. Raises InputError if the rows differ in length."""
    width = _trim_to_one_width(rows)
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
        header = _only_columns(header, sorted(named.union(kept)))
    return header, [_only_columns(row, kept) for row in rows]


def _trim_to_one_width(rows: list[TextRow]) -> int:
    """Remove the empty cells at the end of each row, and return the length that is left."""
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"line {line}: expected {width} values, but found {len(cells)}")
    return width


def _only_columns(row: TextRow, columns: list[int]) -> TextRow:
    return TextRow(row.line, [row.cells[column] for column in columns if column < len(row.cells)])
