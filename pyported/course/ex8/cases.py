"""One set of anomalies is clearly the best, and movies, users and features differ in number."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.course.arrays import unroll
from pyported.values import Array

# Movies, users, features.
SIZES = ((4, 3, 2), (3, 5, 4), (6, 4, 3))


@anchored
def samples(rng: Generator) -> Iterator[Case]:
    for rows, columns in (3, 2), (4, 1), (5, 3), (8, 5):
        yield Case(draw.features(rng, rows, columns))


def _ranked_labels(rng: Generator, rows: int) -> Array:
    """Labels by rising probability. The best cut has unequal precision and recall, below 1."""
    while True:
        y = (rng.random(rows) < np.linspace(0.8, 0.1, rows)).astype(float)
        found, flagged = np.cumsum(y), np.arange(1, rows + 1)
        F1 = 2 * found / (flagged + y.sum())
        best = F1.argmax()
        imperfect = found[best] < min(flagged[best], y.sum()) and flagged[best] != y.sum()
        if imperfect and y[0] and draw.lead(F1[None])[0] > 0.02:
            return y


@anchored
def threshold(rng: Generator) -> Iterator[Case]:
    """Probabilities are many steps of the search apart, so any fine grid finds the best cut."""
    for rows, exponent in (9, -2), (12, -3), (16, -18):
        digits = np.sort(rng.choice(np.arange(1, 60), size=rows, replace=False))
        pval = np.array([float(f"{number}e{exponent}") for number in digits])
        order = rng.permutation(rows)
        yield Case(_ranked_labels(rng, rows)[order], pval[order])


def shapes(
    params: Array, Y: Array, R: Array, users: int, movies: int, features: int, *_: object
) -> list[tuple[int, int]]:
    return [(int(movies), int(features)), (int(users), int(features))]


def _rated(rng: Generator, movies: int, users: int) -> Array:
    """Some ratings are missing, but every movie and every user has at least two."""
    while True:
        R = rng.random((movies, users)) < 0.7
        if min(R.sum(axis=0).min(), R.sum(axis=1).min()) >= 2 and np.sum(~R) >= 2:
            return R


def _ratings(
    rng: Generator, R: Array, features: int, lambda_: float, filler: float = 0, edge: str = ""
) -> Case:
    movies, users = R.shape
    params = unroll(draw.decimals(rng, movies, features), draw.decimals(rng, users, features))
    Y = np.where(R, rng.integers(1, 6, R.shape), filler).astype(float)
    return Case(params, Y, R, users, movies, features, lambda_, edge=edge)


def _nearly_fitted(lambda_: float) -> Case:
    """A small cost, in which a relative tolerance cannot hide a small term."""
    X = np.array([[1.1, 0.4], [0.3, 1.2], [0.9, 0.8], [1.3, -0.2]])
    Theta = np.array([[1.2, 0.7], [0.6, 1.1], [1.4, 0.5]])
    R = np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]], dtype=bool)
    return Case(unroll(X, Theta), np.ceil(X @ Theta.T) * R, R, 3, 4, 2, lambda_)


@anchored
def unregularised(rng: Generator) -> Iterator[Case]:
    for movies, users, features in SIZES:
        yield _ratings(rng, _rated(rng, movies, users), features, 0.0)
    yield _nearly_fitted(0.0)
    yield _ratings(rng, _rated(rng, 4, 3), 2, 0.0, filler=3, edge="Y is not 0 where R is 0")


@anchored
def regularised(rng: Generator) -> Iterator[Case]:
    for movies, users, features in SIZES:
        yield _ratings(rng, _rated(rng, movies, users), features, draw.strength(rng))
    yield _nearly_fitted(0.3)
    R = np.array([[1, 1, 0], [0, 0, 0], [0, 1, 0], [1, 1, 1]], dtype=bool)
    yield _ratings(rng, R, 2, draw.strength(rng), edge="movies with one rating or none")
