"""Narrow a value whose form is known, such as a field of a record that our Octave code wrote.

Each function returns its argument, or raises TypeError if the value has another form.
"""

from collections.abc import Mapping

import numpy as np

from pyported.values import Array, Struct, Value


def expect_array(value: Value) -> Array:
    """A full array of any dtype, so a cell or a struct array too."""
    if not isinstance(value, np.ndarray):
        raise TypeError(f"expected an array, got {type(value).__name__}")
    return value


def expect_struct(value: Value) -> Struct:
    if not isinstance(value, Mapping):
        raise TypeError(f"expected a struct, got {type(value).__name__}")
    return value


def expect_text(value: Value) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, got {type(value).__name__}")
    return value
