"""Arguments that keep most of a model, for a function that accepts few others."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.random import Generator

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.edges import MAX_PLACES, NEGATIVE, changed_case, place_name
from pyported.cases.redraw import fresh
from pyported.values import Array
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.walk import leaves

_SCALINGS = 3
_LONGEST_STEP = 16


def nearby(args: Args, rng: Generator) -> Iterator[Args]:
    """``args`` with its fractions scaled, then with one argument or one whole number changed."""

    def scaled(array: Array) -> Array:
        return array if is_whole(array) else array * round(rng.uniform(0.7, 1), 2)

    places = list(dict.fromkeys(place for place, _ in leaves(args)))
    for _ in range(_SCALINGS):
        yield changed_case(args, places, scaled, "").args
    for position in range(min(len(args), MAX_PLACES)):
        yield fresh(args, rng, keep=set(range(len(args))) - {position})
    for place, leaf in islice(leaves(args), MAX_PLACES):
        if is_numeric_array(leaf) and leaf.dtype == float and is_whole(leaf):
            for step in (1.0, *map(float, rng.integers(2, _LONGEST_STEP, 3))):
                yield changed_case(args, [place], partial(np.add, step), "").args
            yield changed_case(args, [place], np.flipud, "").args


def mixed_signs(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """For each array of fractions, ``args`` with every other element of it made negative."""

    def mixed(array: Array) -> Array:
        return np.where(np.resize([False, True], array.shape), -np.abs(array), array)

    for place, leaf in islice(leaves(args), MAX_PLACES):
        if is_numeric_array(leaf) and leaf.dtype == float and leaf.size > 1 and not is_whole(leaf):
            yield changed_case(args, [place], mixed, f"{NEGATIVE} in {place_name(place, names)}")


def without_symmetry(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """For each symmetric matrix, ``args`` with its upper half doubled."""
    for place, leaf in islice(leaves(args), MAX_PLACES):
        if is_numeric_array(leaf) and leaf.size > 1 and np.array_equal(leaf, leaf.T):
            label = f"{place_name(place, names)} not symmetric"
            yield changed_case(args, [place], lambda square: square + np.triu(square, 1), label)
