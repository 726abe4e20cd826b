"""The one comparison of two values, for parity, grading and migration."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pyported.values import Array, Handle, OctaveValue, Sparse, Value
from pyported.values.containers import cell_of, cell_of_structs, is_container
from pyported.values.convert import to_octave
from pyported.values.predicates import (
    is_cell,
    is_empty,
    is_numeric_array,
    is_sparse,
    is_struct_array,
)
from pyported.values.text import describe, number_text
from pyported.values.tolerance import EXACT, ROUNDING, Tolerance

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
    held = to_octave(value)
    if is_sparse(held) and held.shape[0] * held.shape[-1] <= MAX_DENSE_ELEMENTS:
        held = held.toarray()
    if not isinstance(held, np.ndarray):
        return held
    array = held.astype(float, copy=False) if held.dtype.kind in "biuf" else held
    if array.size == 1:
        return array.reshape(())
    if array.size == 0 or array.size in array.shape:
        return array.reshape(array.size)
    while array.shape[-1] == 1:  # Octave drops these itself
        array = array[..., 0]
    return array


def difference(
    expected: Value, actual: Value, tolerance: Tolerance = ROUNDING
) -> Difference | None:
    """The first difference between any two values, or None if they agree within the tolerance.

    NaN equals NaN, and an infinity itself. Row or column, logical or double, sparse or full and
    the order of fields make no difference; nothing is broadcast.
    """
    want, got = plain(expected), plain(actual)
    if is_numeric_array(want) and is_numeric_array(got) and want.shape == got.shape:
        return _first_wrong_number(want, got, tolerance)
    if is_sparse(want) and is_sparse(got) and want.shape == got.shape:
        return difference(*_stored_elements(want, got), tolerance)
    if isinstance(want, Handle) and isinstance(got, Handle):
        same_code = (want.octave, want.python) == (got.octave, got.python)
        if same_code and not difference(want.captured, got.captured, EXACT):
            return None
    if (parts := _matching_parts(want, got)) is not None:
        for where, wanted_part, actual_part in parts:
            if found := difference(wanted_part, actual_part, tolerance):
                return replace(found, where=where + found.where)
        return None
    if _same_text(want, got) or (is_empty(want) and is_empty(got)):
        return None
    return Difference(describe(expected), describe(actual))


def class_difference(expected: Value, actual: Value) -> Difference | None:
    """The first place, at any depth, where ``expected`` has an integer class and ``actual`` not it.

    Python's own integers count as doubles. Containers of other forms are left to ``difference``.
    """
    want, got = to_octave(expected), to_octave(actual)
    if is_container(want):
        for where, wanted_part, actual_part in _matching_parts(plain(want), plain(got)) or ():
            # A list of numbers comes back from Python as one array, which has their class.
            part = got if is_numeric_array(got) else actual_part
            if found := class_difference(wanted_part, part):
                return replace(found, where=where + found.where)
    if not (is_numeric_array(want) and want.dtype.kind in "iu" and want.size):
        return None
    if is_numeric_array(got) and got.dtype == want.dtype:
        return None
    return Difference(want.dtype.name, describe(actual))


def distance(expected: Value, actual: Value) -> float:
    """The largest gap between the elements of two arrays of numbers of one shape, else infinity."""
    want, got = plain(expected), plain(actual)
    if not (is_numeric_array(want) and is_numeric_array(got) and want.shape == got.shape):
        return np.inf
    with np.errstate(all="ignore"):
        gaps = np.abs(want - got)[~EXACT.accepts(want, got)]
    return float(np.nan_to_num(gaps, nan=np.inf, posinf=np.inf).max(initial=0))


def _first_wrong_number(want: Array, got: Array, tolerance: Tolerance) -> Difference | None:
    near = tolerance.accepts(want, got)
    if near.all():
        return None
    index = np.unravel_index(np.argmin(near.ravel(order="F")), want.shape, order="F")
    where = f"({_subscripts(index)})" if index else ""
    return Difference(number_text(want[index]), number_text(got[index]), where)


def _stored_elements(want: Sparse, got: Sparse) -> tuple[Array, Array]:
    """The elements of each, at the places where either is not zero."""
    places = (abs(want) + abs(got)).nonzero()
    if not places[0].size:  # SciPy gives a sparse result for an empty index
        return np.zeros(0), np.zeros(0)
    return np.asarray(want.tocsr()[places]), np.asarray(got.tocsr()[places])


def _matching_parts(want: OctaveValue, got: OctaveValue) -> list[tuple[str, Value, Value]] | None:
    """The place and both values of each part of two containers, or None if their forms differ."""
    if isinstance(want, Mapping) and isinstance(got, Mapping):
        same_fields = want.keys() == got.keys()
        return [(f".{name}", want[name], got[name]) for name in want] if same_fields else None
    wanted, actual = _as_cell(want, like=got), _as_cell(got, like=want)
    if wanted is None or actual is None or wanted.shape != actual.shape:
        return None
    return [
        (f"{{{_subscripts(at) or 1}}}", wanted[at], actual[at]) for at in np.ndindex(wanted.shape)
    ]


def _as_cell(value: OctaveValue, like: OctaveValue) -> Array | None:
    """Python has a list of dicts where Octave has a struct array, and a list for a cell."""
    if is_struct_array(value):
        return cell_of_structs(value)
    if is_cell(value):
        return value
    if not isinstance(value, np.ndarray) or not is_cell(like):
        return None
    # A list of numbers, or of vectors of one length, comes back from Python as an array.
    if like.shape == value.shape:
        return value.astype(object)
    if like.ndim == 0:
        return cell_of([value], ())
    return cell_of(value, like.shape) if value.shape[:1] == like.shape else None


def _same_text(want: OctaveValue, got: OctaveValue) -> bool:
    if isinstance(want, str):
        # Python code may return its text as the one element of an array.
        text = got.item() if isinstance(got, np.ndarray) and got.ndim == 0 else got
        return isinstance(text, str) and text == want
    if isinstance(want, np.ndarray) and isinstance(got, np.ndarray):
        return want.dtype.kind == got.dtype.kind == "U" and np.array_equal(want, got)
    return False


def _subscripts(index: tuple[int | np.intp, ...]) -> str:
    return ", ".join(str(i + 1) for i in index)
