"""The single-feature parts get exactly two parameters, which is all that the task asks of them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.values import Array

ONE_FEATURE = ((3, 2), (5, 2), (8, 2))
SEVERAL_FEATURES = ((3, 2), (5, 3), (7, 4), (9, 6))


def problem(rng: Generator, rows: int, columns: int) -> tuple[Array, Array, Array]:
    """``X, y, theta``, with parameters that are coupled and far from their best values."""
    while True:
        X = draw.design(rng, rows, columns)
        y, theta = draw.decimals(rng, rows, high=5), draw.decimals(rng, columns, low=0.4)
        slopes = X.T @ (X @ theta - y) / rows
        if np.abs(slopes).min() > 0.1 and abs(X[:, 1].mean()) > 0.1:
            return X, y, theta


def warm_up(rng: Generator) -> Iterator[Case]:
    yield Case()


def _cost(sizes: tuple[tuple[int, int], ...], rng: Generator) -> Iterator[Case]:
    for rows, columns in sizes:
        yield Case(*problem(rng, rows, columns))
    yield Case(*problem(rng, 1, 2), edge="a single example")


def _descent(sizes: tuple[tuple[int, int], ...], rng: Generator) -> Iterator[Case]:
    for (rows, columns), steps in zip(sizes, (2, 1, 6, 4), strict=False):
        alpha = float(rng.choice([0.03, 0.05, 0.08, 0.15]))
        yield Case(*problem(rng, rows, columns), alpha, steps)


cost = anchored(partial(_cost, ONE_FEATURE))
cost_multi = anchored(partial(_cost, SEVERAL_FEATURES))
descent = anchored(partial(_descent, ONE_FEATURE))
descent_multi = anchored(partial(_descent, SEVERAL_FEATURES))


@anchored
def normalize(rng: Generator) -> Iterator[Case]:
    for rows, columns in (3, 2), (4, 1), (5, 3), (7, 5):
        yield Case(draw.features(rng, rows, columns))
    yield Case(draw.features(rng, 3, 4), edge="more features than examples")


@anchored
def normal_equation(rng: Generator) -> Iterator[Case]:
    for rows, columns in SEVERAL_FEATURES:
        X, y, _ = problem(rng, rows, columns)
        yield Case(X, y)
