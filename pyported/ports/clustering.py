"""K-means. X is (m, n), centroids are (K, n), and idx (m,) numbers the clusters from 1."""

import random

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError
from pyported.ports.arguments import (
    Floats,
    Indices,
    count,
    floats,
    matrix,
    positions,
    row_blocks,
    vector,
)


def findClosestCentroids(X: ArrayLike, centroids: ArrayLike) -> Indices:
    """For each row of X, the number of the nearest centroid; the first, if several are as near.

    As in Octave, the NaN centroid of an empty cluster is never chosen.
    """
    X, centroids = floats(X, "X"), floats(centroids, "centroids")
    if X.ndim == 1 and centroids.shape[1:] == X.shape:
        X = X[None]
    X = matrix(X, "X")
    centroids = matrix(centroids, "centroids", X.shape[1], "like X")
    K = len(centroids)
    # argmin is slow on short rows. The first of the nearest has the largest of these instead.
    countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))[:, None]
    idx = np.full(len(X), K + 1)
    for rows in row_blocks(len(X), K):
        distances = _squared_distances(centroids, X[rows])
        least = np.fmin.reduce(distances)
        if not least.max() < np.inf:
            raise ArgumentError("X, or every one of the centroids, holds NaN or Inf")
        idx[rows] -= ((distances == least) * countdown).max(axis=0)
    return idx


def _squared_distances(A: Floats, B: Floats) -> Floats:
    """From differences, since |a|² - 2a·b + |b|² loses every digit far from the origin."""
    total = np.zeros((len(A), len(B)))
    apart = np.empty_like(total)
    for a, b in zip(A.T, B.T, strict=True):
        np.subtract(a[:, None], b.copy(), out=apart)
        apart *= apart
        total += apart
    return total


def computeCentroids(X: ArrayLike, idx: ArrayLike, K: int) -> Floats:
    """Row k - 1 is the mean of the rows of X whose idx is k, or NaN if there are none."""
    X = matrix(X, "X")
    K = count(K, "K")
    clusters = positions(vector(idx, "idx", len(X), "row of X"), "idx", K)
    sizes = np.bincount(clusters, minlength=K).astype(np.float64)
    sizes[sizes == 0] = np.nan
    sums = np.array([np.bincount(clusters, column, K) for column in X.T])
    return (sums / sizes).T


def kMeansInitCentroids(
    X: ArrayLike, K: int, *, rng: "np.random.Generator | int | None" = None
) -> Floats:
    """K different rows of X, chosen at random."""
    X = matrix(X, "X")
    K = count(K, "K")
    if len(X) < K:
        raise ArgumentError(f"K is {K}, but X has only {len(X)} rows to choose from")
    if rng is None:  # seeding a generator would take longer than all the rest
        return X.take(random.sample(range(len(X)), K), axis=0)
    return X[np.random.default_rng(rng).choice(len(X), K, replace=False)]


def runkMeans(
    X: ArrayLike, initial_centroids: ArrayLike, max_iters: int, plot_progress: bool = False
) -> tuple[Floats, Indices]:
    """The centroids after max_iters rounds, and the assignment they were computed from.

    ``plot_progress`` is accepted for the course's scripts; nothing is drawn.
    """
    X = matrix(X, "X")
    centroids = matrix(initial_centroids, "initial_centroids", X.shape[1], "like X").copy()
    idx = np.zeros(len(X), np.intp)
    for _ in range(count(max_iters, "max_iters", least=0)):
        previous, idx = idx, findClosestCentroids(X, centroids)
        if np.array_equal(previous, idx):
            break
        centroids = computeCentroids(X, idx, len(centroids))
    return centroids, idx
