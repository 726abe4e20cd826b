"""Restore what held between two recorded arguments, after each was drawn alone."""

from itertools import permutations

import numpy as np
from numpy.random import Generator

from pyported.cases import Args
from pyported.values import Array
from pyported.values.predicates import is_whole


def related(recorded: Args, drawn: Args, rng: Generator) -> Args:
    """``drawn``, changed so that a mask still matches its array and indices stay inside theirs."""
    old, new = _real_arrays(recorded), _real_arrays(drawn)
    for leader, follower in permutations(sorted(old.keys() & new.keys()), 2):
        if _is_mask_of(old[leader], old[follower]) and new[follower].any():
            entries = new[follower]
            others = rng.choice(entries[entries != 0], entries.shape)
            new[follower] = np.where(entries != 0, entries, others) * (new[leader] != 0)
        elif _counts_from_one(old[leader]) and _counts_from_one(old[follower]):
            new[follower] = _inside(old[leader], old[follower], new[leader], new[follower])
    return tuple(new.get(position, arg) for position, arg in enumerate(drawn))


def _real_arrays(args: Args) -> dict[int, Array]:
    return {
        position: arg
        for position, arg in enumerate(args)
        if isinstance(arg, np.ndarray) and arg.dtype.kind in "biuf" and arg.size > 1
    }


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
