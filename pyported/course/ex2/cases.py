"""Scores stay small, because the task leaves open what a saturated sigmoid should give."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.course.arrays import with_ones
from pyported.values import Array

SIZES = ((3, 2), (5, 3), (7, 5), (9, 7))


@anchored
def any_shape(rng: Generator) -> Iterator[Case]:
    yield Case(float(draw.decimals(rng, 1, low=1.1)[0]))
    yield Case(draw.decimals(rng, 3, high=4))
    yield Case(draw.decimals(rng, 1, 4, high=4))
    yield Case(np.array([[0, 1], [-1, 1]]) * draw.decimals(rng, 2, 2, high=3))
    yield Case(np.abs(draw.decimals(rng, 2, 3, high=6)) * [1, -1, 1])
    yield Case(draw.decimals(rng, 4, 2, high=4))
    yield Case(np.array([[-8, -2.3, -0.01], [0.01, 2.3, 8]]))


def _problem(rng: Generator, rows: int, columns: int) -> tuple[Array, Array, Array]:
    """``theta, X, y``. Each score is clear of zero, where every formula gives log 2."""
    while True:
        theta = draw.decimals(rng, columns, low=0.3, high=0.9)
        X = with_ones(draw.decimals(rng, 20 * rows, columns - 1))
        size = np.abs(X @ theta)
        X = X[(size > 0.15) & (size < 2.5)][:rows]
        if len(X) == rows and abs(theta[0]) != abs(theta[1]):
            y = draw.labels(rng, rows, 2) - 1 if rows > 1 else np.ones(1)
            return theta, X, y


@anchored
def cost(rng: Generator) -> Iterator[Case]:
    for rows, columns in SIZES:
        yield Case(*_problem(rng, rows, columns))
    yield Case(*_problem(rng, 1, 3), edge="a single example")


@anchored
def regularised_cost(rng: Generator) -> Iterator[Case]:
    for rows, columns in SIZES:
        yield Case(*_problem(rng, rows, columns), draw.strength(rng))
    yield Case(*_problem(rng, 10, 4), 0.0)
    yield Case(*_problem(rng, 1, 3), draw.strength(rng), edge="a single example")


@anchored
def predict(rng: Generator) -> Iterator[Case]:
    """Scores lie close to the boundary on both sides, and also far from it."""
    bands = [(0.02, 0.15), (-0.15, -0.02), (0.6, 4), (-4, -0.6), (0.25, 0.45), (-0.45, -0.25)]
    for rows, columns in (4, 2), (6, 3), (9, 5), (14, 4):
        while True:
            theta = draw.decimals(rng, columns, low=0.4, high=1.2)
            pool = with_ones(draw.decimals(rng, 200, columns - 1, high=3))
            scores = pool @ theta
            inside = [np.flatnonzero((low < scores) & (scores < high)) for low, high in bands]
            if all(len(found) for found in inside):
                break
        chosen = [rng.choice(inside[row % len(bands)]) for row in range(rows)]
        yield Case(theta, pool[rng.permutation(chosen)])
    yield Case(np.array([-1.0, 0.5]), with_ones(np.round(2 + draw.NEAR_ZERO, 5)))
    X = with_ones(np.array([2.0, 3.0, 1.0]))
    yield Case(np.array([-1.0, 0.5]), X, edge="a probability of exactly 0.5")
