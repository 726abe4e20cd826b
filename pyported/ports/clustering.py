"""K-means. X has a row for each point, and clusters are numbered from 1."""

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError
from pyported.ports.arguments import (
    Floats,
    Indices,
    count,
    matrix,
    positions,
    require_finite,
    row_blocks,
    vector,
)


def findClosestCentroids(X: ArrayLike, centroids: ArrayLike) -> Indices:
    """For each row of X, the number of the nearest centroid; the first, if several are as near.

    As in Octave, the NaN centroid of an empty cluster is never chosen.
    """
    from scipy.spatial.distance import cdist

    X = matrix(X, "X")
    centroids = matrix(centroids, "centroids", X.shape[1], "like X")
    require_finite(X, "X")
    (usable,) = np.isfinite(centroids).all(axis=1).nonzero()
    if not len(usable):
        raise ArgumentError("every row of centroids holds NaN or Inf")
    centroids = centroids[usable]
    nearest = np.empty(len(X), np.intp)
    for rows in row_blocks(len(X), len(centroids)):
        cdist(X[rows], centroids, "sqeuclidean").argmin(axis=1, out=nearest[rows])
    return (usable + 1)[nearest]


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
