"""Convert arguments as Octave holds them into a case's, which suit both languages.

To Octave, ``3`` and ``[3]`` are one thing. Python code must be given an int, a vector or a matrix,
and always the same one for the same parameter. A Python driver's own calls show which.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyported.cases import Args
from pyported.recording.calls import RecordedCall
from pyported.values import Array, Handle, Row, Struct, Value
from pyported.values.containers import cell_of
from pyported.values.convert import from_python
from pyported.values.predicates import (
    is_cell,
    is_numeric,
    is_numeric_array,
    is_struct_array,
    is_whole,
)
from pyported.values.walk import Place, leaves


@dataclass(frozen=True)
class _PythonForm:
    """How Python code is given the numbers at one place in its arguments."""

    rank: int = 0  # 0 for a number, 1 for a vector, 2 for any other array
    is_integer: bool = False

    def convert(self, array: Array) -> Value:
        is_double = array.dtype == np.float64 and np.all(abs(array) < 2**53)
        if self.is_integer and is_double and is_whole(array):
            array = array.astype(np.int64)
        if self.rank == 0 and array.size == 1:
            has_python_type = array.dtype in (np.float64, np.int64, np.complex128, np.bool_)
            return array.item() if has_python_type else array
        if self.rank == 1 and array.ndim == 2 and 1 in array.shape:
            if array.shape[1] != 1:
                return Row(array.ravel())
            array = array.ravel()
        return array


class ArgumentForms:
    """Learns from a function's calls which form each of its arguments has in Python."""

    def __init__(self, calls: Sequence[RecordedCall]) -> None:
        self._forms = _inferred_forms(calls)

    def arguments(self, args: Args) -> Args:
        """``args``, as Octave holds them, in the forms that a ``Case`` holds."""
        return tuple(self._converted((position,), arg) for position, arg in enumerate(args))

    def _converted(self, place: Place, value: Value) -> Value:
        if isinstance(value, Handle):
            return replace(value, captured=self._fields(place, value.captured))
        if isinstance(value, Mapping):
            return self._fields(place, value)
        if is_struct_array(value):
            structs = value.copy()
            for name in value.dtype.names or ():
                for index in np.ndindex(value.shape):
                    structs[name][index] = self._converted((*place, name, ""), value[name][index])
            return structs
        if is_cell(value):
            items = [self._converted((*place, ""), item) for item in value.flat]
            return items if value.shape == (1, len(items)) else cell_of(items, value.shape)
        if is_numeric_array(value):
            return self._forms.get(place, _PythonForm()).convert(value)
        return value

    def _fields(self, place: Place, struct: Struct) -> Struct:
        return {name: self._converted((*place, name), item) for name, item in struct.items()}


def _inferred_forms(calls: Sequence[RecordedCall]) -> dict[Place, _PythonForm]:
    """Each place gets the highest rank that any call gave it."""
    ranks: defaultdict[Place, int] = defaultdict(int)
    fractional = set()
    for call in calls:
        for place, leaf in leaves(call.args):
            if is_numeric(leaf):
                rank = min(sum(size > 1 for size in leaf.shape), 2)
                ranks[place] = max(ranks[place], rank)
                if not is_whole(leaf):
                    fractional.add(place)
    # Whole arrays stay floats, or an answer that works in place would round its results.
    return {
        place: _PythonForm(rank, is_integer=rank == 0 and place not in fractional)
        for place, rank in ranks.items()
    }


def with_arrays(value: Value) -> Value:
    """A Python argument with each list of numbers as one array, which can be redrawn as a whole."""
    if isinstance(value, Mapping):
        return {name: with_arrays(item) for name, item in value.items()}
    if not isinstance(value, list | tuple):
        return value
    array = from_python(value)
    return array if value and is_numeric_array(array) else [with_arrays(item) for item in value]


def in_form_of(model: Any, held: Any) -> Any:
    """``held``, which is as Octave holds it, in the types of the ``model`` it was made from."""
    if isinstance(model, Handle):
        return replace(held, captured=in_form_of(model.captured, held.captured))
    if isinstance(model, Row):
        return Row(held.ravel())
    if isinstance(model, Mapping):
        return {name: in_form_of(item, held[name]) for name, item in model.items()}
    if isinstance(model, list | tuple):
        if not is_numeric_array(held):
            items = held.flat if is_cell(held) else held
            return type(model)(map(in_form_of, model, items))
        rows = held if isinstance(model[0], list | tuple | np.ndarray) else held.ravel()
        widest = next((item for item in model if isinstance(item, float | complex)), model[0])
        return type(model)(in_form_of(widest, np.asarray(row)) for row in rows)
    if not is_numeric_array(held):
        return held
    dtype = np.asarray(model).dtype
    exact = held.astype(dtype) if dtype.kind in "biu" and is_whole(held) else held
    if isinstance(model, np.ndarray):
        return exact.ravel() if model.ndim == 1 else exact
    return exact.flat[0] if isinstance(model, np.generic) else exact.item()
