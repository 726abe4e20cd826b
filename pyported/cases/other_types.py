"""Turn a case into ones of another type or rank, which a translation may never have seen."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.edges import MAX_PLACES, changed_case, place_name
from pyported.values import Array, Value
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.walk import as_held, leaves

INTEGER_ARRAYS = "integer arrays"
LISTS = "lists"


def other_type_cases(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """Variations of ``args``. Pass each one's Python arguments through ``as_python_holds``."""
    doubles = {
        place: leaf
        for place, leaf in leaves(args)
        if is_numeric_array(leaf) and leaf.dtype == float and leaf.size and len(place) == 1
    }
    # A single whole number is likely a count, which has no other type or rank.
    data = {place: a for place, a in doubles.items() if a.size > 1 or not is_whole(a)}
    if arrays := [place for place in data if data[place].size > 1]:
        yield changed_case(args, arrays, _whole, INTEGER_ARRAYS)
        yield Case(*args, edge=LISTS)
        yield changed_case(args, arrays, _bytes, "uint8 arrays")
    if data:
        fractional = [place for place in data if not is_whole(data[place])]
        yield changed_case(args, fractional or list(data), _complex, "complex numbers")
    for place, array in list(data.items())[:MAX_PLACES]:
        name = place_name(place, names)
        if array.size == 1:
            yield changed_case(args, [place], lambda x: x * [[1, 0.5, 2]], f"a vector for {name}")
        elif array.ndim == 2 and 1 in array.shape:
            yield changed_case(args, [place], _doubled, f"a matrix for {name}")
            yield Case(*args, edge=_two_dimensional(name))


def as_python_holds(case: Case, args: Args, names: Sequence[str]) -> Args:
    """The Python arguments of one of those cases, in a form that Octave cannot tell apart."""
    changes: dict[str, Callable[[Array], Value]] = {
        INTEGER_ARRAYS: lambda array: array.astype(int) if is_whole(array) else array,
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


def _complex(array: Array) -> Array:
    result: Array = array + 0.5j * np.flip(array)
    return result


def _doubled(vector: Array) -> Array:
    return np.concatenate([vector, np.flip(vector)], axis=vector.shape.index(1))
