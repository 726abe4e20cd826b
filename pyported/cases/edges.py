"""Turn an ordinary case into the unusual ones on which code goes wrong."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import numpy as np

from pyported.assignments import Case
from pyported.cases import Args
from pyported.values import Array, Leaf, Value
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.walk import Place, leaves, map_leaves

# The first words of an edge case's label, by which callers tell these kinds apart.
FRACTION = "a fraction"
NAN = "a NaN"
NEGATIVE = "a negative number"
SIZE_OF_ONE = "a size of 1"

MAX_PLACES = 6  # how many of a case's arrays or texts are varied


def edge_cases(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """Variations of ``args``, labelled with the ``names`` of the parameters.

    Some are outside the function's domain: run them to find out.
    """
    arrays = [(place, leaf) for place, leaf in leaves(args) if is_numeric_array(leaf)]
    sizes = sorted({size for _, array in arrays for size in array.shape if size > 1})
    yield from _size_edges(args, [array for _, array in arrays], sizes)
    fractional = [(at, a) for at, a in arrays if a.dtype.kind == "f" and not is_whole(a)]
    yield from _fractional_edges(args, fractional[:MAX_PLACES], names)
    for place, array in arrays[:MAX_PLACES]:
        if _holds_integers(array):
            yield from _whole_edges(args, place, array, place_name(place, names), sizes)
    for place, leaf in list(leaves(args))[:MAX_PLACES]:
        if isinstance(leaf, str) and " " in leaf:  # a single word is more likely an option
            name = place_name(place, names)
            yield Case(*replaced(args, place, leaf[0]), edge=f"one letter in {name}")
            yield Case(*replaced(args, place, ""), edge=f"{name} empty")


def smaller_cases(case: Case) -> Iterator[Case]:
    """Variations of a case that are easier to read: with shorter arrays, or rounder numbers."""
    arrays = [leaf for _, leaf in leaves(case.args) if is_numeric_array(leaf)]
    sizes = sorted({size for array in arrays for size in array.shape if size > 1})
    free = _free_sizes(arrays, sizes)
    lengths = [(size, to) for size in free for to in (2, 3) if to < size]
    shorter = [_cut(case.args, *each, at_start) for each in lengths for at_start in (False, True)]
    places = [place for place, _ in leaves(case.args)]
    for args in (case.args, *shorter):
        yield case.with_args(args)
        for decimals in (0, 1):
            rounded = changed_case(args, places, partial(_rounded, decimals=decimals), case.edge)
            yield case.with_args(rounded.args)


def _rounded(array: Array, decimals: int) -> Array:
    return np.round(array, decimals) + 0.0 if array.dtype.kind == "f" else array


def place_name(place: Place, names: Sequence[str]) -> str:
    """The parameter's name, and any fields inside it: ``options.tol``."""
    position, *fields = place
    name = names[min(int(position), len(names) - 1)]  # the last may be varargin
    return name + "".join(f".{field}" for field in fields if field)


def replaced(args: Args, place: Place, value: Value) -> Args:
    return map_leaves(lambda at, leaf: value if at == place else leaf, args)


def _free_sizes(arrays: Sequence[Array], sizes: Sequence[int]) -> list[int]:
    """A size cannot change alone if a count or the largest label gives it too, or one less."""
    counts = {array.max() for array in arrays if _holds_integers(array)}
    return [size for size in sizes if counts.isdisjoint({size, size - 1})]


def _size_edges(args: Args, arrays: Sequence[Array], sizes: Sequence[int]) -> Iterator[Case]:
    free = _free_sizes(arrays, sizes)
    for size in free:
        yield Case(*_cut(args, size, to=1), edge=SIZE_OF_ONE)
    if len(free) > 1:
        yield Case(*_cut(args, free[-1], to=free[-2]), edge="equal sizes")


def _fractional_edges(
    args: Args, arrays: Sequence[tuple[Place, Array]], names: Sequence[str]
) -> Iterator[Case]:
    if arrays:
        yield changed_case(args, [place for place, _ in arrays], _with_ties, "ties and halves")
    for place, array in arrays:
        name = place_name(place, names)
        yield changed_case(args, [place], np.zeros_like, f"{name} zero")
        if array.min() >= 0:
            yield changed_case(args, [place], np.negative, f"{name} negative")
        if array.size > 1:
            yield changed_case(args, [place], _with_nan, f"{NAN} in {name}")


def _whole_edges(
    args: Args, place: Place, array: Array, name: str, sizes: Sequence[int]
) -> Iterator[Case]:
    if array.size > 1:
        yield changed_case(args, [place], _all_alike, f"{name} all alike")
        yield changed_case(args, [place], _alike_but_one, f"{name} alike but for one")
    elif array.item() not in sizes:
        yield changed_case(args, [place], np.ones_like, f"{name} = 1")
        if not sizes:
            yield changed_case(args, [place], np.zeros_like, f"{name} = 0")
            if array.dtype != bool:
                yield changed_case(args, [place], np.negative, f"{NEGATIVE} for {name}")
    if len(place) == 1 and array.dtype.kind == "f":
        yield changed_case(args, [place], lambda whole: whole + 0.25, f"{FRACTION} in {name}")


def _holds_integers(array: Array) -> bool:
    return array.size > 0 and array.dtype.kind != "c" and is_whole(array)


def changed_case(
    args: Args, places: Collection[Place], change: Callable[[Array], Array], edge: str
) -> Case:
    """``args`` with ``change`` made to the arrays at these places, labelled ``edge``."""

    def changed(place: Place, leaf: Leaf) -> Value:
        return change(leaf) if place in places and is_numeric_array(leaf) and leaf.size else leaf

    return Case(*map_leaves(changed, args), edge=edge)


def _cut(args: Args, size: int, to: int, at_start: bool = False) -> Args:
    """``args`` with every dimension of this ``size`` cut short, at its end or its start."""
    kept = slice(size - to, None) if at_start else slice(to)

    def cut(place: Place, leaf: Leaf) -> Value:
        if not is_numeric_array(leaf):
            return leaf
        return leaf[tuple(kept if length == size else slice(None) for length in leaf.shape)]

    return map_leaves(cut, args)


def _with_ties(array: Array) -> Array:
    """Rounded to halves, with the last row equal to the first."""
    if array.size == 1:
        return array
    rounded: Array = np.round(2 * array) / 2 + 0.0  # adding 0 turns -0 into 0
    if rounded.shape[0] > 2:
        rounded[-1] = rounded[0]
    return rounded


def _with_nan(array: Array) -> Array:
    copy = array.copy()
    copy.flat[-1] = np.nan
    return copy


def _all_alike(array: Array) -> Array:
    return np.full_like(array, array.min())


def _alike_but_one(array: Array) -> Array:
    alike = _all_alike(array)
    alike.flat[-1] = array.max()
    return alike
