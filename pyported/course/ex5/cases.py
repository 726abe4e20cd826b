"""Training and validation sets differ in size, and every fit has exactly one optimum."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.course.ex1.cases import SEVERAL_FEATURES, problem
from pyported.values import Array

# Training examples, validation examples, columns.
SPLITS = ((3, 4, 2), (6, 4, 3), (11, 13, 4))


@anchored
def cost(rng: Generator) -> Iterator[Case]:
    for rows, columns in SEVERAL_FEATURES:
        yield Case(*problem(rng, rows, columns), draw.strength(rng))
    yield Case(*problem(rng, 10, 3), 0.0)
    yield Case(*problem(rng, 1, 3), draw.strength(rng), edge="a single example")


def _split(rng: Generator, training: int, validation: int, columns: int) -> list[Array]:
    """``X, y, Xval, yval``, noisy samples of one linear function."""
    theta = draw.decimals(rng, columns, low=0.8)
    sets: list[Array] = []
    for rows in training, validation:
        X = draw.design(rng, rows, columns)
        sets += [X, np.round(X @ theta + draw.decimals(rng, rows, low=0.4, high=1.2), 1)]
    return sets


@partial(anchored, seeded=1, slack=5)
def learning_curve(rng: Generator) -> Iterator[Case]:
    """Lambda is never 0: the first fits have fewer examples than parameters."""
    for size in SPLITS:
        yield Case(*_split(rng, *size), draw.strength(rng))


@partial(anchored, seeded=1, slack=5)
def validation_curve(rng: Generator) -> Iterator[Case]:
    for size in SPLITS:
        yield Case(*_split(rng, *size))


@anchored
def powers(rng: Generator) -> Iterator[Case]:
    for rows, degree in (2, 3), (3, 1), (4, 2), (5, 9):
        sizes = rng.choice([0.5, 0.8, 1.2, 1.5, 2.5, 3.0], size=rows, replace=False)
        yield Case(sizes * np.resize([1, -1], rows), degree)
