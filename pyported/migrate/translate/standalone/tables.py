"""Text and cells that have several rows."""

from typing import Any

import numpy as np

from pyported import compat
from pyported.migrate.translate.standalone.numbers import _integers
from pyported.migrate.translate.standalone.text import _char
from pyported.migrate.translate.standalone.values import _copy

_cell_table = compat.cell_table


def _text_rows(*parts: Any) -> Any:
    """Return the rows of these texts, one under another. Empty ones are passed over."""
    rows = [row for part in parts for row in ([part] if isinstance(part, str) else part) if row]
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows of a text must have one length")
    return rows


def _side_by_side(*parts: Any) -> Any:
    """Return texts of several rows, joined row by row."""
    blocks = filter(None, map(_text_rows, parts))
    return ["".join(pieces) for pieces in zip(*blocks, strict=True)]


def _code_table(text: Any) -> Any:
    """Return the code of each character, in the rows and columns of the text."""
    rows = _text_rows(text)
    return np.array([list(row.encode("ascii")) for row in rows] or np.empty((0, 0)), dtype=int)


def _from_code_table(codes: Any) -> Any:
    """Return the rows of text whose characters have these codes."""
    return [_char(row) for row in codes]


def _with_block(table: Any, rows: Any, columns: Any, block: Any, fill: Any) -> Any:
    """Return table, grown if need be, with block in these rows and columns. None is all."""
    sizes = list(table.shape if table.size or block.size == 1 else block.shape)
    if not table.size and 1 in block.shape:
        sizes = [block.size if rows is None else 0, block.size if columns is None else 0]
    places = [range(n) if at is None else at for at, n in zip((rows, columns), sizes, strict=True)]
    shape = [max(n, np.max(at, initial=-1) + 1) for at, n in zip(places, table.shape, strict=True)]
    grown = np.full(shape, fill, dtype=table.dtype)
    grown[: len(table), : table.shape[1]] = table
    is_line = 1 in block.shape and 1 in map(len, places) and block.size > 1
    if block.size > 1 and not is_line and block.shape != tuple(map(len, places)):
        raise ValueError("the value does not have the shape of its place")
    grown[np.ix_(*places)] = block.reshape(*map(len, places)) if is_line else block
    return grown


def _with_text_at(text: Any, rows: Any, columns: Any, new: Any) -> Any:
    """Return the rows of text, with new in these rows and columns. None is all."""
    return _from_code_table(_with_block(_code_table(text), rows, columns, _code_table(new), 0))


def _as_table(items: Any) -> Any:
    """Return a list as a table of one row, or of none if it is empty."""
    return np.fromiter(items, dtype=object, count=len(items)).reshape(
        min(len(items), 1), len(items)
    )


def _with_cells(table: Any, rows: Any, columns: Any, cells: Any) -> Any:
    """Return a table of cells, with copies of cells in these rows and columns. None is all."""
    block = _as_table(cells) if isinstance(cells, list) else cells
    grown = _with_block(table, rows, columns, block, _as_table([np.array([])]))
    return _as_table([_copy(item) for item in grown.flat]).reshape(grown.shape)


def _blocks(A: Any, heights: Any, widths: Any) -> Any:
    """Return a table of cells with the blocks of A, which have these heights and widths."""
    if (sum(heights), sum(widths)) != A.shape or min(*heights, *widths) < 0:
        raise ValueError("the sizes of the blocks must add up to those of the matrix")
    down, across = (np.cumsum(_integers(sizes))[:-1] for sizes in (heights, widths))
    return _cell_table([np.hsplit(band, across) for band in np.vsplit(A.copy(), down)])


def _trimmed_rows(rows: list[str]) -> list[str]:
    """Return rows of text without the columns at either end that are blank in all of them."""
    used = [k for row in rows for k, character in enumerate(row) if not character.isspace()]
    return [row[min(used) : max(used) + 1] for row in rows]
