"""Turn a case into ones that break what a translation may have assumed from its trace."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.edges import MAX_PLACES, changed_case, place_name
from pyported.values import Array, Value
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.walk import Place, as_held, leaves

INTEGER_ARRAYS = "integer arrays"
LARGE_INTEGER_ARRAYS = "large integer arrays"
LISTS = "lists"
_TALL = "a tall matrix"
# The attacks that keep each argument's type in Octave and its rank, and are arrays in Python.
SAME_KIND = (_TALL, INTEGER_ARRAYS)


def attack_cases(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """Variations of ``args``. Pass each one's Python arguments through ``as_python_holds``."""
    doubles: dict[Place, Array] = {
        place: leaf
        for place, leaf in leaves(args)
        if is_numeric_array(leaf) and leaf.dtype == float and leaf.size and len(place) == 1
    }
    yield from _other_types(args, doubles)
    for place, array in list(doubles.items())[:MAX_PLACES]:
        name = place_name(place, names)
        for label, change in _changes(array).items():
            yield changed_case(args, [place], change, f"{label} for {name}")
        if array.size > 1 and array.ndim == 2 and 1 in array.shape:
            yield Case(*args, edge=_two_dimensional(name))


def _other_types(args: Args, doubles: Mapping[Place, Array]) -> Iterator[Case]:
    fractional = [place for place, array in doubles.items() if not is_whole(array)]
    if arrays := [place for place, array in doubles.items() if array.size > 1]:
        yield changed_case(args, arrays, _whole, INTEGER_ARRAYS)
        yield Case(*args, edge=LISTS)
        yield changed_case(args, arrays, _bytes, "uint8 arrays")
        yield changed_case(args, arrays, _logical, "logical arrays")
    if data := [place for place in arrays if place in fractional]:
        yield changed_case(args, data, lambda x: _whole(x) * 1000003, LARGE_INTEGER_ARRAYS)
    if fractional or arrays:
        yield changed_case(args, fractional or arrays, _complex, "complex numbers")


def _changes(array: Array) -> dict[str, Callable[[Array], Array]]:
    """Other ranks and, for a square matrix, another shape."""
    if array.size == 1:
        factors = np.array([[1, 2, 1]] if is_whole(array) else [[1, 0.5, 2]])
        return {"a vector": lambda number: number * factors}
    if array.ndim > 2:
        return {"a matrix": lambda cube: cube.reshape(*cube.shape[:2], -1)[:, :, 0]}
    if 1 in array.shape:
        return {"a matrix": _doubled, "a number": lambda vector: vector[:1, :1]}
    changes: dict[str, Callable[[Array], Array]] = {
        "a vector": lambda matrix: matrix[:, :1],
        "a 3-D array": lambda matrix: np.dstack([matrix, np.flip(matrix)]),
    }
    if len(array) == array.shape[1]:
        changes[_TALL] = _tall
    return changes


def _tall(square: Array) -> Array:
    """A column fewer or, where that would leave a vector, a row more."""
    if len(square) > 2:
        return square[:, 1:]
    return np.vstack([square, np.flip(square[:1])])


def _as_integers(array: Array) -> Array:
    """``array`` as integers, if they can hold its numbers."""
    fits = is_whole(array) and bool((np.abs(array) < 2.0**63).all())
    return array.astype(int) if fits else array


def as_python_holds(case: Case, args: Args, names: Sequence[str]) -> Args:
    """The Python arguments of one of those cases, in a form that Octave cannot tell apart."""
    changes: dict[str, Callable[[Array], Value]] = {
        INTEGER_ARRAYS: _as_integers,
        LARGE_INTEGER_ARRAYS: _as_integers,
        LISTS: lambda array: array.tolist(),
    }
    held = list(args)
    for position, (name, arg) in enumerate(zip(names, args, strict=False)):
        if is_numeric_array(arg) and case.edge in changes:
            held[position] = changes[case.edge](arg)
        elif is_numeric_array(arg) and case.edge == _two_dimensional(name):
            shape = np.asarray(as_held(case.args)[position]).shape
            held[position] = arg.reshape(shape)
    return tuple(held)


def _two_dimensional(name: str) -> str:
    return f"a 2-D {name}"


def _whole(array: Array) -> Array:
    return array if is_whole(array) else np.round(3 * array) + 0.0


def _bytes(array: Array) -> Array:
    """Large enough that arithmetic saturates."""
    scaled = array if is_whole(array) else 200 * array / (np.abs(array).max() or 1)
    return np.clip(np.abs(scaled), 0, 255).astype(np.uint8)


def _logical(array: Array) -> Array:
    """Each row and each column has both values."""
    return np.asarray(np.indices(array.shape).sum(axis=0) % 2 == 0)


def _complex(array: Array) -> Array:
    result: Array = array + 0.5j * np.flip(array)
    return result


def _doubled(vector: Array) -> Array:
    return np.concatenate([vector, np.flip(vector)], axis=vector.shape.index(1))
