"""The ways in which Python code may hold the same arguments and outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product
from typing import Literal

import numpy as np

from pyported.assignments import Function
from pyported.runners import Call
from pyported.values import Array, Row, Value

_MAX_VECTORS_TO_MIX = 3

_Orders = tuple[Literal["C", "F"], Literal["C", "F"]]  # as it is unrolled, and as it should be


@dataclass(frozen=True)
class Layout:
    """How a Python answer holds indices, unrolled matrices and vectors."""

    function: Function
    first_index: int = 1  # of the labels and indices that the function lists
    by_rows: bool = False  # how matrices are unrolled
    two_dimensional: frozenset[str] = frozenset()  # the vector arguments that are 2-D, as in Octave
    exact: bool = False  # whether a float stays Python's own, whose errors and repr NumPy's lacks

    def arguments(self, args: tuple[Value, ...]) -> tuple[Value, ...]:
        """A case's arguments as the student's function expects them."""
        converted = []
        for name, value in zip(self.function.inputs, args, strict=False):
            value = self.to_student(name, value, args)
            if name in self.function.indices and isinstance(value, np.ndarray):
                value = value.astype(int)
            if type(value) is float and not self.exact:
                value = np.float64(value)  # still a float, and it has a shape
            if name in self.two_dimensional:
                value = _as_in_octave(value)
            converted.append(value)
        return (*converted, *args[len(converted) :])

    def to_student(self, name: str, value: Value, args: tuple[Value, ...]) -> Value:
        """The argument or output ``name``, from Octave's indices and unrolling to these."""
        return self._convert(name, value, args, self.first_index - 1, ("F", "C"))

    def from_student(self, name: str, value: Value, args: tuple[Value, ...]) -> Value:
        return self._convert(name, value, args, 1 - self.first_index, ("C", "F"))

    def _convert(
        self, name: str, value: Value, args: tuple[Value, ...], shift: int, orders: _Orders
    ) -> Value:
        if isinstance(value, Row):
            elements = self._convert(name, np.asarray(value.values), args, shift, orders)
            return Row(np.asarray(elements))
        if not (shift or self.by_rows):
            return value
        if not isinstance(value, np.ndarray | int | float) or np.asarray(value).dtype.kind in "OUV":
            return value
        if shift and name in self.function.indices:
            return value + shift
        if self.by_rows and name in self.function.unrolled:
            return _unroll_again(np.asarray(value), self.function.unrolled[name](*args), orders)
        return value


def layouts(function: Function, calls: Sequence[Call], exact: bool = False) -> Iterator[Layout]:
    """Every layout that the function allows: NumPy's usual one first, and mixed vectors last.

    With ``exact``, the cases' own types come before them all.
    """
    if exact and any(type(arg) is float for call in calls for arg in call.args):
        yield replace(next(layouts(function, calls)), exact=True)
    vectors = [
        name
        for at, name in enumerate(function.inputs)
        if any(at < len(call.args) and _is_vector(call.args[at]) for call in calls)
    ]
    mixed = range(1, len(vectors)) if len(vectors) <= _MAX_VECTORS_TO_MIX else ()
    sizes = dict.fromkeys([0, len(vectors), *mixed])
    for two_dimensional, first_index, by_rows in product(
        chain.from_iterable(combinations(vectors, size) for size in sizes),
        (0, 1) if function.indices else (1,),
        (True, False) if function.unrolled else (False,),
    ):
        yield Layout(function, first_index, by_rows, frozenset(two_dimensional))


def _as_in_octave(value: Value) -> Value:
    """A vector as a 2-D row or column. Any other value stays as it is."""
    if isinstance(value, Row):
        return np.atleast_2d(value.values)
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return value[:, None]
    return value


def _is_vector(value: Value) -> bool:
    return isinstance(value, Row) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _unroll_again(vector: Array, shapes: Sequence[tuple[int, int]], orders: _Orders) -> Array:
    """Reorder the elements of each matrix. A vector of the wrong size stays as it is."""
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    if vector.size != ends[-1] or vector.size not in vector.shape:
        return vector
    blocks = zip(np.split(vector.ravel(), ends[:-1]), shapes, strict=True)
    return np.concatenate(
        [block.reshape(shape, order=orders[0]).ravel(orders[1]) for block, shape in blocks]
    )
