"""Runs in the sandbox, as a student's workbook may be made to exhaust its reader."""

from pathlib import Path
from typing import Any

import numpy as np

from pyported.files.workbooks import sheets


def read_sheets() -> list[dict[str, Any]]:
    """The sheets of the file ``workbook`` beside this one, as ``__sheet__`` takes them."""
    with Path(__file__).with_name("workbook").open("rb") as stream:
        return [_sheet(name, rows) for name, rows in sheets(stream).items()]


def _sheet(name: str, rows: list[list[Any]]) -> dict[str, Any]:
    # Octave loads a matrix and a few texts far sooner than one large cell.
    numbers = np.full((len(rows), max(map(len, rows), default=0)), np.nan)
    places, texts, has_dates = [], [], False
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, float | int):
                numbers[row, column] = cell
            elif not isinstance(cell, str):
                has_dates = True
            elif cell:
                places.append(1.0 + row + column * len(rows))
                texts.append(cell)
    return {
        "name": name,
        "numbers": numbers,
        "places": np.array(places),
        "texts": np.array(texts, object),
        "has_dates": has_dates,
    }
