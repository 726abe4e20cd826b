"""A case's values as the Python source that an assignment would hold."""

from collections.abc import Mapping

import numpy as np

from pyported.values import Handle, Row, Value
from pyported.values.text import python_literal


def literal(value: Value) -> str:
    """Unlike ``python_literal``, this keeps ``Row`` and ``Handle``."""
    if isinstance(value, Row):
        return f"Row({literal(np.asarray(value.values))})"
    if isinstance(value, Handle):
        captured = f", {literal(value.captured)}" if value.captured else ""
        return f"Handle({value.octave!r}, {value.python!r}{captured})"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{name!r}: {literal(item)}' for name, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, np.ndarray) and value.dtype.kind in "OV":
        names = value.dtype.names
        items = [tuple(item) if names else item for item in value.flat]
        dtype = f"[(name, object) for name in {names}]" if names else "object"
        return f"np.fromiter({literal(items)}, {dtype}).reshape({value.shape})"
    return python_literal(value)
