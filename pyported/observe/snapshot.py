"""Values as plain data that can be stored and compared."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyported.observe.model import BLOCKS, FUNCTION, GRAPHICS_HANDLE, LARGEST_ARRAY
from pyported.values import Array, Handle, Value
from pyported.values.containers import cell_of, cell_of_structs
from pyported.values.predicates import is_cell, is_numeric_array, is_sparse, is_struct_array


def snapshot(value: Any, *, abridge: bool = False) -> Value:
    """A copy made of arrays, text, lists and dicts. ``__watch_plain__.m`` is Octave's side.

    With ``abridge``, a large array becomes its size and weighted sums of its blocks.
    """
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {str(name): snapshot(item, abridge=abridge) for name, item in value.items()}
    if _is_graphics(value):
        return GRAPHICS_HANDLE
    if isinstance(value, list | tuple):
        return [snapshot(item, abridge=abridge) for item in value]
    if isinstance(value, Handle) or callable(value):
        return FUNCTION
    if value is None:
        return np.zeros((0, 0))
    if type(value) is int:
        return _as_double(value)
    if abridge and is_sparse(value) and np.prod(value.shape) > LARGEST_ARRAY:
        return _sparse_block_sums(value.tocoo())
    array = value.toarray() if is_sparse(value) else np.array(value)
    if array.dtype == object and not isinstance(value, np.ndarray):
        return f"<{type(value).__name__}>"
    return _array_snapshot(array, abridge)


def is_handle(value: Value) -> bool:
    """Whether ``value`` holds only handles that the stand-ins gave."""
    if not is_numeric_array(value) or not value.size:
        return False
    return bool(np.all(np.abs(value - GRAPHICS_HANDLE) < 1))


def is_block_sums(value: Mapping[str, Value]) -> bool:
    """Whether ``value`` stands for an array that was abridged."""
    return value.keys() == {"size", "sums"}


def _as_double(integer: int) -> float:
    if abs(integer) < 2**1023:
        return float(integer)
    return np.inf if integer > 0 else -np.inf


def _array_snapshot(array: Array, abridge: bool) -> Value:
    if is_struct_array(array):
        array = cell_of_structs(array)
    if is_cell(array):
        return cell_of((snapshot(item, abridge=abridge) for item in array.flat), array.shape)
    if abridge and array.size > LARGEST_ARRAY and is_numeric_array(array):
        return _block_sums(array)
    return array


def _is_graphics(value: Any) -> bool:
    if isinstance(value, list) and value:
        value = value[0]
    return type(value).__module__.startswith(("matplotlib", "mpl_toolkits"))


def _block_sums(array: Array) -> dict[str, Value]:
    length = -(-array.size // BLOCKS)
    padded = np.zeros(length * BLOCKS, complex if array.dtype.kind == "c" else float)
    padded[: array.size] = array.ravel(order="F")
    weights = 1 + np.arange(1, length + 1) / length  # so that order within a block matters
    sizes = np.array([size for size in array.shape if size != 1], float)
    return {"size": sizes, "sums": padded.reshape(BLOCKS, length) @ weights}


def _sparse_block_sums(entries: Any) -> dict[str, Value]:
    """What `_block_sums` gives for the full matrix, which may not fit in memory."""
    rows, columns = entries.shape
    length = -(-rows * columns // BLOCKS)
    block, place = np.divmod(entries.col.astype(np.int64) * rows + entries.row, length)
    sums = np.zeros(BLOCKS, complex if entries.dtype.kind == "c" else float)
    np.add.at(sums, block, entries.data * (1 + (place + 1) / length))
    return {"size": np.array([size for size in entries.shape if size != 1], float), "sums": sums}
