"""Principal component analysis. X is (m, n), and each of its columns already has mean 0."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError
from pyported.ports.arguments import Floats, count, matrix


def pca(X: ArrayLike) -> tuple[Floats, Floats]:
    """The directions U (n, n), as columns, and their variances on the diagonal of S (n, n).

    The largest variance comes first. A direction's sign is arbitrary, so U's first row is made
    never positive, as in the course's figures.
    """
    X = matrix(X, "X")
    # BLAS multiplies matrices in tiles, which two or three columns leave mostly empty.
    narrow = X.shape[1] <= 3 and len(X) > 500
    scatter = np.vecdot(X.T[:, None], X.T) if narrow else X.T.dot(X)
    if not math.isfinite(sum(scatter.diagonal().tolist())):
        raise ArgumentError("X holds NaN, Inf or values whose squares overflow")
    spreads, directions = np.linalg.eigh(scatter)
    U = directions[:, ::-1]
    return U * np.copysign(1.0, -U[0]), np.diag(np.abs(spreads[::-1]) / len(X))


def projectData(X: ArrayLike, U: ArrayLike, K: int) -> Floats:
    """The coordinates (m, K) of the rows of X along the first K columns of U."""
    directions = _leading(U, K)
    return matrix(X, "X", len(directions), "one for each row of U") @ directions


def recoverData(Z: ArrayLike, U: ArrayLike, K: int) -> Floats:
    """The points (m, n) whose coordinates along the first K columns of U are the rows of Z."""
    directions = _leading(U, K)
    X_rec: Floats = matrix(Z, "Z", directions.shape[1], "as K says").dot(directions.T)
    return X_rec


def _leading(U: ArrayLike, K: int) -> Floats:
    U = matrix(U, "U")
    K = count(K, "K")
    if U.shape[1] < K:
        raise ArgumentError(f"K is {K}, but U has only {U.shape[1]} columns")
    return U[:, :K]
