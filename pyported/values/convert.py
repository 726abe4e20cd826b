"""One value as each language holds it."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.errors import ArgumentError
from pyported.values import Handle, OctaveValue, Row, Scalar, Value
from pyported.values.predicates import is_numeric_array, is_sparse


def cell_row(items: list[Value] | tuple[Value, ...]) -> NDArray[np.object_]:
    return np.fromiter(items, object, len(items)).reshape(1 if items else 0, len(items))


def to_octave(value: Value) -> OctaveValue:
    """The outermost level of a value as Octave will hold it."""
    if isinstance(value, Row):
        return to_octave(np.reshape(value.values, (1, -1)))
    if isinstance(value, list | tuple):
        return cell_row(value)
    if isinstance(value, int | float | complex | np.number | np.bool_ | np.ndarray):
        array = np.asarray(float(value) if type(value) is int else value)
        if array.dtype == np.int64:
            array = array.astype(float)
        return array if array.ndim >= 2 else array.reshape(array.size, 1)
    return value


def to_python(value: Value) -> Any:
    """A fresh copy of an argument, as Python code gets it."""
    if isinstance(value, np.ndarray):
        if value.dtype.names is not None:
            structs = value.copy()
            for name in value.dtype.names:
                structs[name] = to_python(value[name])
            return structs
        return _each(to_python, value) if value.dtype == object else value.copy()
    if isinstance(value, Row):
        return np.array(value.values).ravel()
    if isinstance(value, Handle):
        if not value.python:
            raise ArgumentError(f"the handle {value.octave} needs its Python text too")
        return eval(value.python, {"np": np, **to_python(value.captured)})
    if isinstance(value, Mapping):
        return {name: to_python(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(to_python, value))
    return value.copy() if is_sparse(value) else value


def from_python(value: Any) -> Value:
    """What Python code returned, as plain data. A list of numbers is an array, not a cell."""
    if isinstance(value, float | str | Handle | Row) or is_sparse(value):
        return value
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, Mapping):
        return {name: from_python(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        items = [from_python(item) for item in value]
        if all(map(_is_number_or_array, items)) and len({np.shape(item) for item in items}) <= 1:
            return np.array(items)
        return cell_row(items)
    if isinstance(value, int | np.generic) and not isinstance(value, np.float16 | np.longdouble):
        return value
    if isinstance(value, numbers.Complex):
        return float(value) if isinstance(value, numbers.Real) else complex(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype == object:
            return _each(from_python, array)
        return array.astype(float) if array.dtype in (np.float16, np.longdouble) else array
    if callable(value):
        return Handle("@python_function")
    return from_python(vars(value)) if hasattr(value, "__dict__") else value


def _is_number_or_array(value: Value) -> bool:
    return isinstance(value, Scalar | np.ndarray) and is_numeric_array(np.asarray(value))


def _each(convert: Any, cell: NDArray[np.object_]) -> NDArray[np.object_]:
    return np.fromiter(map(convert, cell.flat), object, cell.size).reshape(cell.shape)
