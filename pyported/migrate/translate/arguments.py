"""Octave's values in the form that translated functions take."""

import numpy as np

from pyported.migrate.kinds import Form, Kind, Property, Type
from pyported.values import Array, Handle, Row, Value
from pyported.values.predicates import is_sparse


def python_argument(value: Value, kind: Kind | None) -> Value:
    """``value`` for a parameter of ``kind``: vectors 1-D, counts ``int`` and cells lists."""
    if isinstance(value, str | Handle) or value is None:
        return value
    if isinstance(value, dict):
        fields = {k: python_argument(v, kind.field(k) if kind else None) for k, v in value.items()}
        return [fields] if kind and kind.is_list else fields
    if isinstance(value, list | tuple):
        return _cell(list(value), kind)
    if isinstance(value, Row):
        row = np.asarray(value.values)
        return _array(row.reshape(1, -1) if kind and kind.form is Form.MATRIX else row, kind)
    return _array(value.toarray() if is_sparse(value) else np.asarray(value), kind)


def _array(array: Array, kind: Kind | None) -> Value:
    if array.dtype.names:
        names = array.dtype.names
        single = kind.shaped(Form.SCALAR) if kind else None
        structs = [python_argument({k: item[k] for k in names}, single) for item in array.T.flat]
        return _table(structs, array.shape) if kind and kind.rank == 2 else structs
    if array.dtype == object:
        items = _cell(list(array.T.flat), kind)
        return _table(items, array.shape) if kind and kind.rank == 2 else items
    if array.dtype.kind == "U":
        return ["".join(row) for row in array]
    return _numbers(array.astype(float) if array.dtype == np.int64 else array, kind)


def _table(items: list[Value], shape: tuple[int, ...]) -> Value:
    return np.fromiter(items, dtype=object, count=len(items)).reshape(shape, order="F")


def _cell(items: list[Value], kind: Kind | None) -> list[Value]:
    if kind and len(kind.items) == len(items):
        return list(map(python_argument, items, kind.items))
    return [python_argument(item, kind.item if kind else None) for item in items]


def _numbers(array: Array, kind: Kind | None) -> Value:
    form = kind.form if kind else Form.ANY
    if kind and kind.type is Type.UNKNOWN and kind.has(Property.MIXED_RANKS):
        form = Form.ANY  # as for a number among texts, each keeps its own rank
    if kind and form is Form.ARRAY:
        return array.reshape(array.shape + (1,) * (kind.dimensions - array.ndim))
    if form is Form.MATRIX:
        return array if array.ndim >= 2 else array.reshape(-1, 1)
    if array.size == 1 and form in (Form.SCALAR, Form.ANY):
        number = array.reshape(())[()]
        is_count = kind is not None and kind.type is Type.INT and float(number).is_integer()
        return int(number) if is_count else number
    is_vector = array.size == 0 or sum(size != 1 for size in array.shape) <= 1
    return array.ravel() if is_vector else array
