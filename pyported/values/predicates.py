"""What kind of value this is. The tests of type also narrow a ``Value`` for the type checker."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeGuard

import numpy as np

from pyported.values import Array, Handle, Numeric, Row, Sparse, Value

if TYPE_CHECKING:
    from typing_extensions import TypeIs


def is_sparse(value: object) -> TypeIs[Sparse]:
    return hasattr(value, "tocsc")  # asking SciPy would import it


def is_cell(value: object) -> TypeGuard[Array]:
    return isinstance(value, np.ndarray) and value.dtype == object


def is_struct_array(value: object) -> TypeGuard[Array]:
    return isinstance(value, np.ndarray) and value.dtype.names is not None


def is_numeric_array(value: object) -> TypeGuard[Array]:
    """A full array of numbers or logicals. A Python number is not one until ``to_octave``."""
    return isinstance(value, np.ndarray) and value.dtype.kind in "biufc"


def is_numeric(value: object) -> TypeGuard[Numeric]:
    """A full or sparse array of numbers or logicals."""
    return is_numeric_array(value) or is_sparse(value)


def is_scalar(value: object) -> TypeGuard[Array]:
    """A full array of one number."""
    return is_numeric_array(value) and value.size == 1


def is_whole(array: Numeric) -> bool:
    """Whether every finite element is a whole number."""
    numbers = numbers_of(array)
    if numbers.dtype.kind in "biu":
        return True
    numbers = numbers[np.isfinite(numbers)]
    return bool(np.all(numbers == np.round(numbers)))


def is_huge_int(value: object) -> bool:
    """A Python int that is too large for a float."""
    return isinstance(value, int) and abs(value) > sys.float_info.max


def is_empty(value: object) -> bool:
    """Text without characters, or a full array or cell without elements."""
    if isinstance(value, str):
        return not value
    return isinstance(value, np.ndarray) and value.size == 0


def is_blank(value: Value) -> bool:
    """Whether starter code might return it: empty, a struct without fields, or real zeros."""
    if isinstance(value, str | Mapping | list | tuple):
        return not value
    if value is None or isinstance(value, Handle):
        return False
    if is_sparse(value):
        return value.dtype.kind != "c" and not value.count_nonzero()
    array = np.asarray(value.values if isinstance(value, Row) else value)
    return array.size == 0 or (array.dtype.kind in "biuf" and not array.any())


def numbers_of(array: Numeric) -> Array:
    """The stored elements of a full or sparse array, in one row."""
    return array.data if is_sparse(array) else np.ravel(array)
