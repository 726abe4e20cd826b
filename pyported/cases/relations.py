"""Restore what held between two recorded arguments, after each was drawn alone."""

from itertools import permutations

import numpy as np
from numpy.random import Generator

from pyported.cases.arrays import Array
from pyported.values import Value
from pyported.values.predicates import is_whole


def related(
    recorded: tuple[Value, ...], drawn: tuple[Value, ...], rng: Generator
) -> tuple[Value, ...]:
    new = list(drawn)
    arrays = [at for at, value in enumerate(recorded) if _is_real_array(value)]
    for leader, follower in permutations(arrays, 2):
        if _is_mask_of(recorded[leader], recorded[follower]) and new[follower].any():
            entries = new[follower]
            others = rng.choice(entries[entries != 0], entries.shape)
            new[follower] = np.where(entries != 0, entries, others) * (new[leader] != 0)
        elif _counts_from_one(recorded[leader]) and _counts_from_one(recorded[follower]):
            new[follower] = _inside(
                recorded[leader], recorded[follower], new[leader], new[follower]
            )
    return tuple(new)


def _is_real_array(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.size > 1


def _is_mask_of(mask: Array, array: Array) -> bool:
    """Whether ``mask`` is 1 where ``array`` has entries, and ``array`` is 0 elsewhere."""
    if mask.shape != array.shape or mask.size <= 4 or np.unique(mask).tolist() != [0, 1]:
        return False
    return bool(not array[mask == 0].any() and np.count_nonzero(array) > mask.sum() / 2)


def _counts_from_one(array: Array) -> bool:
    is_bounded = array.dtype == float and np.all((array >= 1) & (array < 2**31))
    return bool(is_bounded and array.ndim == 2 and is_whole(array))


def _inside(sizes: Array, indices: Array, new_sizes: Array, new_indices: Array) -> Array:
    """Subscripts, or linear indices, that were inside an array of ``sizes`` stay inside."""
    if 1 not in sizes.shape or sizes.min() < 2 or new_sizes.min() < 1:
        return new_indices
    if indices.shape[1] == sizes.size and np.all(indices <= sizes.ravel()):
        return np.asarray((new_indices - 1) % new_sizes.ravel() + 1)
    if indices.max() == sizes.prod():
        return np.asarray((new_indices - 1) % new_sizes.prod() + 1)
    return new_indices
