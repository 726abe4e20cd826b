"""The table on a sheet of an Excel or OpenDocument workbook."""

import csv
import io
from typing import BinaryIO

from pyported.errors import InputError
from pyported.files.workbooks import SheetRows, sheets_within_limits
from pyported.loading.numbers import SAY_WHICH_MARK, is_number
from pyported.loading.table import Table, parse_table


def read_sheet(stream: BinaryIO, name: str | None, decimal: str | None) -> Table:
    """The table on the named sheet or, with no name, on the only sheet that has numbers."""
    found = sheets_within_limits(stream.read())
    if name is None:
        candidates = [title for title, rows in found.items() if _has_numbers(rows)]
        if len(candidates) > 1:
            raise InputError(
                f"the sheets {', '.join(map(repr, candidates))} all hold numbers. "
                "Say which to read: sheet= in load, --sheet on the command line"
            )
        if not candidates:
            raise InputError("no sheet holds numbers")
        name = candidates[0]
    if name not in found:
        raise InputError(f"there is no sheet {name!r}, only {', '.join(map(repr, found))}")
    try:
        text = _as_csv(found[name], decimal)
        return parse_table(text, decimal or ".", separator=";")
    except InputError as error:
        raise InputError(f"sheet {name!r}: {error}") from None


def _has_numbers(rows: SheetRows) -> bool:
    return any(is_number(str(cell)) for row in rows for cell in row if cell != "")


def _as_csv(rows: SheetRows, decimal: str | None) -> io.StringIO:
    """One line for each row. Every cell is quoted, so that none is taken for a comment."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";", quoting=csv.QUOTE_ALL, lineterminator="\n")
    for line, row in enumerate(rows, 1):
        writer.writerow([_cell_text(cell, line, decimal) for cell in row])
    return text


def _cell_text(cell: object, line: int, decimal: str | None) -> str:
    if isinstance(cell, float):
        return repr(cell).replace(".", decimal or ".")
    text = " ".join(str(cell).split())
    if decimal is None and "," in text and is_number(text):
        raise InputError(f"line {line}: {text!r} is stored as text. {SAY_WHICH_MARK}")
    return text
