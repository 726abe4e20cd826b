"""One value as each language holds it."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyported.errors import ArgumentError
from pyported.values import Handle, OctaveValue, Row, Scalar, Value
from pyported.values.containers import cell_row, is_container, map_children
from pyported.values.predicates import is_cell, is_huge_int, is_numeric_array, is_sparse

_NUMBERS = (int, float, complex, np.number, np.bool_, np.ndarray)
_NOT_IN_OCTAVE = (np.float16, np.longdouble)


def to_octave(value: Value) -> OctaveValue:
    """The outermost level of a value as Octave will hold it."""
    if isinstance(value, Row):
        return to_octave(np.reshape(value.values, (1, -1)))
    if isinstance(value, list | tuple):
        return cell_row(value)
    if isinstance(value, _NUMBERS) and not is_huge_int(value):
        array = np.asarray(float(value) if type(value) is int else value)
        if array.dtype == np.int64:
            array = array.astype(float)
        return array if array.ndim >= 2 else array.reshape(array.size, 1)
    # What Octave lacks, such as None or a huge int, passes too: writing it raises the error.
    unchanged: Any = value
    held: OctaveValue = unchanged
    return held


def to_python(value: Value) -> Any:
    """A fresh copy of an argument, as Python code gets it. A ``Handle`` becomes a function."""
    if is_container(value):
        return map_children(lambda _, item: to_python(item), value)
    if isinstance(value, np.ndarray) or is_sparse(value):
        return value.copy()
    if isinstance(value, Row):
        return np.array(value.values).ravel()
    if isinstance(value, Handle):
        if not value.python:
            raise ArgumentError(f"the handle {value.octave} needs its Python text too")
        return eval(value.python, {"np": np, **to_python(value.captured)})
    if isinstance(value, list | tuple):
        return type(value)(map(to_python, value))
    return value


def from_python(value: Any) -> Value:
    """What Python code returned, as plain data. A list of numbers is an array, not a cell."""
    if isinstance(value, float | str | Handle | Row) or is_sparse(value):
        return value
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, Mapping) or is_cell(value):
        return map_children(lambda _, item: from_python(item), value)
    if isinstance(value, list | tuple | range):
        return _array_or_cell([from_python(item) for item in value])
    if isinstance(value, int | np.generic) and not isinstance(value, _NOT_IN_OCTAVE):
        return value
    if isinstance(value, numbers.Complex):
        return float(value) if isinstance(value, numbers.Real) else complex(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if is_cell(array):
            return from_python(array)
        return array.astype(float) if array.dtype in _NOT_IN_OCTAVE else array
    if callable(value):
        return Handle("@python_function")
    return from_python(vars(value)) if hasattr(value, "__dict__") else value


def _array_or_cell(items: list[Value]) -> Value:
    """An array if the items are all numbers, or all arrays of numbers of one shape."""
    shapes = set()
    for item in items:
        if not (isinstance(item, Scalar | np.ndarray) and is_numeric_array(np.asarray(item))):
            return cell_row(items)
        shapes.add(np.shape(item))
    return np.array(items) if len(shapes) <= 1 else cell_row(items)
