"""MATLAB's ``xlsread``."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.compat.arrays import cell_table


def xlsread(path: str) -> tuple[NDArray[np.float64], NDArray[np.object_], NDArray[np.object_]]:
    """The numbers, the texts and all the cells of a workbook's first sheet, without its margins.

    An empty cell is NaN among the numbers and the cells, and a date raises an error.
    """
    from pyported.files.workbooks import sheets_within_limits

    workbook = Path(path if Path(path).suffix else f"{path}.xlsx").read_bytes()
    rows = next(iter(sheets_within_limits(workbook).values()))
    texts = cell_table([[cell if isinstance(cell, str) else "" for cell in row] for row in rows])
    numbers = np.array(
        [[np.nan if isinstance(cell, str) else float(cell) for cell in row] for row in rows]
    ).reshape(texts.shape)
    used = _extent((texts != "") | ~np.isnan(numbers))
    numbers, texts = numbers[used], texts[used]
    down, across = _extent(texts != "")
    cells = np.where(texts != "", texts, numbers)
    return numbers[_extent(~np.isnan(numbers))], texts[: down.stop, : across.stop], cells


def _extent(is_used: NDArray[Any]) -> tuple[slice, slice]:
    """The smallest block that holds every used cell."""
    rows, columns = np.nonzero(is_used)
    if not len(rows):
        return slice(0), slice(0)
    return slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)
