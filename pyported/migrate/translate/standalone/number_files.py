"""Text files that hold a table of numbers."""

import re
from typing import Any

import numpy as np

from pyported.migrate.translate.standalone.guards import _not_empty
from pyported.migrate.translate.standalone.text import _spelled, _str2double


def _lines_of(path: str, skipped: int = 0) -> list[str]:
    """Return the lines of a text file that are not blank, after the first few."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:  # noqa: PTH123
        return [line.rstrip("\n") for line in file.readlines()[skipped:] if line.strip()]


def _filled_out(rows: list[list[Any]], filler: float) -> Any:
    """Return rows as a matrix, with filler after the short ones."""
    width = max(map(len, rows), default=0)
    return np.reshape([row + [filler] * (width - len(row)) for row in rows], (len(rows), width))


def _number_in(text: str) -> float:
    """Return the number in a field, or 0 for a word or an empty field, as dlmread does."""
    if re.match(r"\s*[-+]?(\.?\d|(inf|nan?)(?![a-z]))", text, re.IGNORECASE):
        return float(text)
    return 0.0


def _read_table(path: str, delimiter: str = "", top: int = 0, left: int = 0) -> Any:
    """Return a file's numbers from row top and column left. Its first line shows the delimiter."""
    lines = _lines_of(path, top)
    if not delimiter and lines:
        delimiter = "".join(re.findall("[,:; \t]", lines[0].lstrip())[:1]).strip()
    rows = [line.removesuffix(delimiter).split(delimiter or None) for line in lines]
    return _filled_out([list(map(_number_in, row)) for row in rows], 0.0)[:, left:]


def _read_matrix(path: str) -> Any:
    """Return the numbers in a text file, below any heading. Other fields are NaN."""
    lines = _lines_of(path)
    delimiter = next((each for each in ";\t," if each in lines[-1]), None)
    rows = [line.split(delimiter) for line in lines]
    if '"' in "".join(lines) or "," in "".join(rows[-1]):
        raise ArithmeticError(f"{path} has quoted fields or decimal commas")
    table = _filled_out([list(map(_str2double, row)) for row in rows], np.nan)
    is_used = [[field.strip().lower() not in ("", "nan") for field in row] for row in rows]
    down, across = np.nonzero(_filled_out(is_used, False))
    top = np.nonzero(~np.isnan(table))[0].min()
    return table[top : down.max() + 1, across.min() : across.max() + 1]


def _write_table(
    path: str, A: Any, delimiter: str, layout: str = ".16g", margin: str = "", mode: str = "w"
) -> None:
    """Write the matrix A to a text file, with a line for each row."""
    with open(path, mode, encoding="utf-8", newline="") as file:  # noqa: PTH123
        for row in _not_empty(A):
            print(margin + delimiter.join(_spelled(x, layout) for x in row), file=file)
