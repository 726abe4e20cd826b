"""Random inputs that read well in a counterexample and are fair for any seed.

Throughout, a matrix of examples has more rows than columns, as the course's data has: correct
solutions count its rows with ``length``.
"""

import numpy as np
from numpy.random import Generator

from pyported.course.arrays import with_ones
from pyported.values import Array

# Steps to both sides of a threshold. The smallest is still clear of single precision.
NEAR_ZERO = np.array([1e-2, -1e-2, -1e-3, 1e-3, 1e-4, -1e-4, -2e-5, 2e-5])


def decimals(rng: Generator, *shape: int, low: float = 0.2, high: float = 2.0) -> Array:
    """Tenths of either sign, from ``low`` to ``high`` in size. A zero would hide a term."""
    tenths = rng.integers(round(low * 10), round(high * 10), size=shape, endpoint=True)
    return np.asarray(tenths * rng.choice([-1, 1], size=shape) / 10)


def design(rng: Generator, rows: int, columns: int) -> Array:
    """A column of ones, then features that are far from collinear."""
    while True:
        X = with_ones(decimals(rng, rows, columns - 1))
        if np.linalg.cond(X) < 8:
            return X


def features(rng: Generator, rows: int, columns: int) -> Array:
    """Columns that all vary, and whose means are not near zero."""
    while True:
        X = decimals(rng, rows, columns, high=4)
        spread = X.std(axis=0, ddof=1)
        if spread.min() > 1.2 and np.abs(X.mean(axis=0)).min() > 0.2:
            return X


def labels(rng: Generator, rows: int, classes: int, least: int = 1) -> Array:
    """Labels from 1, out of order, with at least ``least`` of each class."""
    needed = np.repeat(np.arange(1, classes + 1), least)
    while True:
        y = rng.permutation(np.append(needed, rng.integers(1, classes + 1, rows - len(needed))))
        if np.any(np.diff(y) < 0):
            return y.astype(float)


def strength(rng: Generator) -> float:
    """A lambda that is not mistaken for 1, 2, 1/2 or the number of examples."""
    return float(rng.choice([0.7, 1.3, 1.7, 2.3, 3.1]))


def lead(scores: Array) -> Array:
    """How far each row's largest entry is ahead of its next."""
    ranked = np.sort(scores, axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2])
