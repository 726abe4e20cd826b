"""Tell whether a value has changed, without keeping a copy of it."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

_SCALARS = (str, int, float, complex, np.generic)


def fingerprint(value: Any) -> Hashable:
    """Equal for values with the same shapes, types and contents, NaN included.

    An object that is not data, such as a function, counts by its identity.
    """
    if isinstance(value, np.ndarray):
        contents = fingerprint(value.tolist()) if value.dtype.hasobject else value.tobytes()
        return value.dtype, value.shape, contents
    if isinstance(value, _SCALARS):
        return repr(value)
    if isinstance(value, list | tuple):
        return tuple(map(fingerprint, value))
    if isinstance(value, Mapping):
        return fingerprint(list(value.items()))
    if hasattr(value, "tocoo"):  # sparse; SciPy reorders the elements in place as it sees fit
        ordered = value.tocoo(copy=True)
        ordered.sum_duplicates()
        return fingerprint((ordered.shape, ordered.row, ordered.col, ordered.data))
    return id(value)
