"""The cells of an Excel or OpenDocument workbook, read by calamine.

Calamine allocates every cell up to the farthest one, and ends its process if it cannot. So outside
the sandbox this module runs as a program, with limits.
"""

import os
import pickle
import subprocess
import sys
from io import BytesIO
from typing import Any, BinaryIO, TypeAlias

from pyported.errors import InputError
from pyported.files.repack import limit_resources

SheetRows: TypeAlias = list[list[Any]]

MAX_CELLS = 20_000_000  # with the empty ones, in all sheets
_SECONDS = 120
_FAR_CELL = "Delete any stray cell far from the table, or save the table as CSV"


def sheets(stream: BinaryIO) -> dict[str, SheetRows]:
    """Each sheet's rows, from cell A1 on. Raises InputError if this is no readable workbook.

    A cell is a number, a ``bool``, a date or time, or text. An empty cell is ``""``, and an error
    is its text, such as ``"#DIV/0!"``. A formula gives the value that was saved with it.
    """
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    found, count = {}, 0
    try:
        with CalamineWorkbook.from_filelike(stream) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                rows, columns = (last + 1 for last in sheet.end or (-1, -1))
                count += rows * columns
                if count > MAX_CELLS:
                    raise InputError(
                        f"sheet {name!r} has {rows:,} rows and {columns:,} columns, which takes "
                        f"the workbook past the limit of {MAX_CELLS:,} cells. {_FAR_CELL}"
                    )
                found[name] = [
                    [cell.value if isinstance(cell, CellError) else cell for cell in row]
                    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
                ]
    except CalamineError as error:
        raise InputError(
            f"the file cannot be read as a workbook ({error}). If it is an archive, unpack it"
        ) from error
    return found


def sheets_within_limits(workbook: bytes) -> dict[str, SheetRows]:
    """``sheets``, in a process of its own."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=workbook,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    if done.returncode:
        raise InputError(f"the workbook is damaged, or too large to read. {_FAR_CELL}")
    found: dict[str, SheetRows] | InputError = pickle.loads(done.stdout)
    if isinstance(found, InputError):
        raise found
    return found


def _main() -> None:
    limit_resources(_SECONDS)
    try:
        pickle.dump(sheets(BytesIO(sys.stdin.buffer.read())), sys.stdout.buffer)
    except InputError as error:
        pickle.dump(error, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
