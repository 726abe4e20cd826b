"""Keep the points at which a table is read inside that table."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import TypeVar

import numpy as np

from pyported.cases import Args
from pyported.cases.redraw.arrays import without_noise
from pyported.values import Array
from pyported.values.predicates import is_numeric_array, is_whole

_Key = TypeVar("_Key")


def points_and_grids(arrays: Mapping[_Key, Array]) -> Iterator[tuple[_Key, _Key]]:
    """Each pair that could be the ``u`` and the ``x`` of ``interp1(x, y, u)``."""
    for points, grid in permutations(arrays, 2):
        nodes = arrays[grid].ravel()
        others = (each for key, each in arrays.items() if key not in (points, grid))
        has_values = any(each.size == nodes.size for each in others)
        if has_values and arrays[points].size and nodes.size > 2 and (np.diff(nodes) > 0).all():
            yield points, grid


def is_within(points: Array, grid: Array) -> bool:
    return bool(grid.min() <= points.min() and points.max() <= grid.max())


def within_tables(recorded: Args, drawn: Args) -> Args:
    """``drawn``, with points that have left their grid moved to where they were on the old one."""
    old, new = _doubles(recorded), _doubles(drawn)
    for points, grid in points_and_grids(old):
        if is_within(old[points], old[grid]) and not is_within(new[points], new[grid]):
            ends = np.interp(_ends(old[points]), _ends(old[grid]), _ends(new[grid]))
            moved = np.asarray(np.interp(new[points], _ends(new[points]), ends))
            new[points] = moved.round() if is_whole(old[points]) else without_noise(moved)
    return tuple(new.get(position, arg) for position, arg in enumerate(drawn))


def _doubles(args: Args) -> dict[int, Array]:
    return {at: arg for at, arg in enumerate(args) if is_numeric_array(arg) and arg.dtype == float}


def _ends(numbers: Array) -> tuple[float, float]:
    return numbers.min(), numbers.max()
