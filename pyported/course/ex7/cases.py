"""Nearest centroids and principal directions beat their runners-up by more than rounding."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.values import Array

# Examples, features, centroids.
CLUSTERS = ((4, 2, 3), (8, 3, 2), (15, 4, 6))
# Examples, features, components.
PROJECTIONS = ((3, 2, 1), (5, 3, 2), (6, 4, 3), (7, 3, 3))


def _points(rng: Generator, rows: int, columns: int, count: int) -> tuple[Array, Array]:
    """``X, centroids``. Each centroid wins a point; one point tells Euclid from city blocks."""
    while True:
        centroids = draw.decimals(rng, count, columns)
        pool = draw.decimals(rng, 20 * rows, columns)
        offsets = pool[:, None] - centroids
        squares = (offsets**2).sum(axis=2)
        clear = (draw.lead(-squares) > 0.05) & (squares.min(axis=1) > 0)
        nearest, blocks = squares.argmin(axis=1), np.abs(offsets).sum(axis=2)
        groups = [nearest == centroid for centroid in np.resize(np.arange(count), rows)]
        if columns > 1:
            groups[-1] = nearest != blocks.argmin(axis=1)
            clear &= draw.lead(-blocks) > 0.05
        if all(np.any(group & clear) for group in groups):
            chosen = [rng.choice(np.flatnonzero(group & clear)) for group in groups]
            return pool[rng.permutation(chosen)], centroids


@anchored
def closest(rng: Generator) -> Iterator[Case]:
    for size in CLUSTERS:
        yield Case(*_points(rng, *size))
    X = np.column_stack([np.round(1 + draw.NEAR_ZERO, 5), np.full(len(draw.NEAR_ZERO), 0.5)])
    yield Case(X, np.array([[0.0, 0.0], [2.0, 0.0]]))
    yield Case(*_points(rng, 4, 1, 2), edge="a single feature")
    X, centroids = _points(rng, 4, 2, 3)
    yield Case(np.round(X * 1e6), np.round(centroids * 1e6), edge="very large distances")
    yield Case(np.vstack([X, centroids[1]]), centroids, edge="a point on a centroid")
    X = np.array([[1.0, 1.0], [-1.0, 0.5], [3.0, 0.5]])
    yield Case(X, np.array([[0.0, 0.0], [2.0, 0.0]]), edge="a point equally near two centroids")


@anchored
def means(rng: Generator) -> Iterator[Case]:
    for rows, columns, count in (5, 3, 2), (8, 2, 3), (13, 5, 4):
        X = draw.decimals(rng, rows, columns, high=5)
        yield Case(X, draw.labels(rng, rows, count, least=2), count)
    X = draw.features(rng, 3, 2) + np.array([0, 10])
    yield Case(X, np.array([2.0, 1.0, 2.0]), 2, edge="a cluster with one member")


@anchored
def centred(rng: Generator) -> Iterator[Case]:
    for rows, columns in (4, 2), (5, 3), (9, 4):
        while True:
            X = draw.decimals(rng, rows, columns)
            X[-1] = np.round(-X[:-1].sum(axis=0), 1) + 0.0
            variances, directions = np.linalg.eigh(X.T @ X / rows)
            if np.diff(variances, prepend=0).min() > 0.1 and np.abs(directions).min() > 0.05:
                break
        yield Case(X)


def _rotation(rng: Generator, size: int) -> Array:
    """An orthonormal matrix of short decimals, which differs from its transpose."""
    while True:
        U = np.eye(size)
        for axis in range(size - 1):
            cos, sin = rng.permutation([0.6, 0.8]) * rng.choice([-1, 1], size=2)
            U[:, axis : axis + 2] = U[:, axis : axis + 2] @ [[cos, -sin], [sin, cos]]
        U = np.round(U[:, rng.permutation(size)], size) + 0.0
        if not np.allclose(U[0], U[:, 0]):
            return U


@anchored
def project(rng: Generator) -> Iterator[Case]:
    for rows, columns, kept in PROJECTIONS:
        yield Case(draw.decimals(rng, rows, columns), _rotation(rng, columns), kept)


@anchored
def recover(rng: Generator) -> Iterator[Case]:
    for rows, columns, kept in PROJECTIONS:
        yield Case(draw.decimals(rng, rows, kept), _rotation(rng, columns), kept)
