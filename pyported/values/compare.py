"""The one comparison of two values, for parity, grading and migration."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.values import Handle, OctaveValue, Value
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell, is_empty, is_sparse
from pyported.values.text import describe, number_text
from pyported.values.tolerance import ROUNDING, Tolerance

MAX_DENSE_ELEMENTS = 25_000_000


@dataclass(frozen=True)
class Difference:
    """The first place where two values differ; ``where`` is in Octave's notation, from 1."""

    expected: str
    actual: str
    where: str = ""

    def __str__(self) -> str:
        place = f"at {self.where}: " if self.where else ""
        return f"{place}expected {self.expected}, got {self.actual}"


def plain(value: Value) -> OctaveValue:
    """Numbers as floats, vectors 1-D and scalars 0-D: what is left when form does not matter."""
    value = to_octave(value)
    if is_sparse(value) and value.shape[0] * value.shape[-1] <= MAX_DENSE_ELEMENTS:
        value = value.toarray()
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind in "biuf":
        value = value.astype(float, copy=False)
    if value.size == 1:
        return value.reshape(())
    if value.size == 0 or value.size in value.shape:
        return value.reshape(value.size)
    while value.shape[-1] == 1:  # Octave drops these itself
        value = value[..., 0]
    return value


def difference(
    expected: Value, actual: Value, tolerance: Tolerance = ROUNDING
) -> Difference | None:
    """None if every element is within the tolerance.

    NaN equals NaN, and an infinity itself. Row or column, logical or double, sparse or full and
    the order of fields make no difference; nothing is broadcast.
    """
    want, got = plain(expected), plain(actual)
    if isinstance(want, np.ndarray) and isinstance(got, np.ndarray) and want.shape == got.shape:
        kinds = want.dtype.kind + got.dtype.kind
        if kinds in ("ff", "fc", "cf", "cc"):
            return _numbers(want, got, tolerance)
        if want.size == 0 or (kinds == "UU" and np.array_equal(want, got)):
            return None
    if (parts := _matching_parts(want, got)) is not None:
        for where, wanted_part, actual_part in parts:
            if found := difference(wanted_part, actual_part, tolerance):
                return replace(found, where=where + found.where)
        return None
    if isinstance(want, str | Handle) and want == got:
        return None
    if is_sparse(want) and is_sparse(got) and want.shape == got.shape:
        rows, columns = (abs(want) + abs(got)).nonzero()
        return difference(want.tocsr()[rows, columns], got.tocsr()[rows, columns], tolerance)
    if is_empty(want) and is_empty(got):
        return None
    return Difference(describe(expected), describe(actual))


def _numbers(want: NDArray[Any], got: NDArray[Any], tolerance: Tolerance) -> Difference | None:
    near = tolerance.accepts(want, got)
    if near.all():
        return None
    index = np.unravel_index(np.argmin(near.ravel(order="F")), want.shape, order="F")
    return Difference(number_text(want[index]), number_text(got[index]), _subscript(index, "()"))


def _matching_parts(want: Value, got: Value) -> list[tuple[str, Value, Value]] | None:
    """The fields or elements of two containers of one form, or None if they are not."""
    if isinstance(want, Mapping) and isinstance(got, Mapping):
        same_fields = want.keys() == got.keys()
        return [(f".{name}", want[name], got[name]) for name in want] if same_fields else None
    want, got = _as_cell(want, like=got), _as_cell(got, like=want)
    if want is None or got is None or want.shape != got.shape:
        return None
    return [(_subscript(index, "{}"), want[index], got[index]) for index in np.ndindex(want.shape)]


def _as_cell(value: Value, like: Value) -> Value:
    """Python has a list of dicts where Octave has a struct array, and a list for a cell."""
    if not isinstance(value, np.ndarray):
        return None
    if (names := value.dtype.names) is not None:
        structs = ({name: item[name] for name in names} for item in value.flat)
        return np.fromiter(structs, object, value.size).reshape(value.shape)
    if value.dtype == object:
        return value
    if is_cell(like) and like.shape == value.shape:
        return value.astype(object)
    if is_cell(like) and like.ndim <= 1:
        # A list of numbers, or of equal vectors, comes back from Python as an array.
        if like.ndim == 0:
            return np.fromiter([value], object, 1).reshape(())
        if value.shape[:1] == like.shape:
            return np.fromiter(value, object, len(value))
    return None


def _subscript(index: tuple[Any, ...], brackets: str) -> str:
    return f"{brackets[0]}{', '.join(str(i + 1) for i in index)}{brackets[1]}" if index else ""
