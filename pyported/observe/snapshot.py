"""Values as plain data that can be stored and compared."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyported.observe.model import BLOCKS, FUNCTION, GRAPHICS_HANDLE, LARGEST_ARRAY
from pyported.values import Handle, Value
from pyported.values.predicates import is_sparse


def snapshot(value: Any, *, abridge: bool = False) -> Value:
    """A copy made of arrays, text, lists and dicts. ``abridge`` is as in ``__watch_plain__.m``."""

    def inner(item: Any) -> Value:
        return snapshot(item, abridge=abridge)

    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {str(name): inner(item) for name, item in value.items()}
    if _is_graphics(value):
        return GRAPHICS_HANDLE
    if isinstance(value, list | tuple):
        return [inner(item) for item in value]
    if isinstance(value, Handle) or callable(value):
        return FUNCTION
    if value is None:
        return np.zeros((0, 0))
    if type(value) is int:
        return float(value) if abs(value) < 2**1023 else np.inf * (1 if value > 0 else -1)
    array = value.toarray() if is_sparse(value) else np.array(value)
    if array.dtype.names:
        structs = (inner({key: item[key] for key in array.dtype.names}) for item in array.flat)
        return np.fromiter(structs, object, array.size).reshape(array.shape)
    if array.dtype == object:
        if not isinstance(value, np.ndarray):
            return f"<{type(value).__name__}>"
        return np.fromiter(map(inner, array.flat), object, array.size).reshape(array.shape)
    if abridge and array.size > LARGEST_ARRAY and array.dtype.kind in "biufc":
        return _block_sums(array)
    return array


def _is_graphics(value: Any) -> bool:
    if isinstance(value, list) and value:
        value = value[0]
    return type(value).__module__.startswith(("matplotlib", "mpl_toolkits"))


def _block_sums(array: np.ndarray[Any, Any]) -> dict[str, Value]:
    length = -(-array.size // BLOCKS)
    padded = np.zeros(length * BLOCKS, complex if array.dtype.kind == "c" else float)
    padded[: array.size] = array.ravel(order="F")
    weights = 1 + np.arange(1, length + 1) / length  # so that order within a block matters
    sizes = np.array([size for size in array.shape if size != 1], float)
    return {"size": sizes, "sums": padded.reshape(BLOCKS, length) @ weights}
