"""Collaborative filtering.

Y and R are (movies, users). R is 1 where Y holds a rating; what Y holds elsewhere is ignored,
even NaN.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyported.errors import ArgumentError
from pyported.ports.arguments import (
    Floats,
    count,
    floats,
    matrix,
    non_negative,
    require_binary,
    row_blocks,
    vector,
)
from pyported.ports.optimize import _gradient_error


def cofiCostFunc(
    params: ArrayLike,
    Y: ArrayLike,
    R: ArrayLike,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float,
) -> tuple[float, Floats]:
    """J = (Σ(XΘᵀ - Y)² over the rated entries + λΣX² + λΣΘ²) / 2, and its gradient.

    params is X (movies, features) and then Theta (users, features), each unrolled column by column.
    The gradient has params' shape.
    """
    users, movies = count(num_users, "num_users"), count(num_movies, "num_movies")
    features = count(num_features, "num_features")
    lambda_ = non_negative(lambda_, "lambda_")
    given = floats(params, "params")
    params = vector(given, "params", (movies + users) * features, "feature of a movie or user")
    Y = matrix(Y, "Y", users, "as num_users says")
    if len(Y) != movies:
        raise ArgumentError(f"Y has {len(Y)} rows but needs {movies}, as num_movies says")
    R = _mask(R, Y)

    def unrolled(flat: Floats) -> list[Floats]:
        parts = flat[: movies * features], flat[movies * features :]
        return [part.reshape(-1, features, order="F") for part in parts]

    grad = lambda_ * params
    twice_cost = float(grad @ params)
    (X, Theta), (X_grad, Theta_grad) = unrolled(params), unrolled(grad)
    if Y.flags.f_contiguous:
        # Movies and users play the same part, so go the way that Y lies in memory.
        Y, R, X, Theta, X_grad, Theta_grad = Y.T, R.T, Theta, X, Theta_grad, X_grad
    for rows in row_blocks(*Y.shape):
        residual = X[rows] @ Theta.T
        residual -= Y[rows]
        squares = _keep_rated(residual, R[rows])
        twice_cost += squares
        X_grad[rows] += residual @ Theta
        Theta_grad += residual.T @ X[rows]
    return twice_cost / 2, grad.reshape(given.shape)


def _keep_rated(values: Floats, rated: NDArray[np.bool_]) -> float:
    """Zero the unrated values in place, and return the sum of squares of the rest."""
    with np.errstate(invalid="ignore"):
        values *= rated
    squares = float(np.vdot(values, values))
    if np.isnan(squares):
        # Multiplying is much the quicker way, but it leaves NaN behind.
        values[~rated] = 0
        squares = float(np.vdot(values, values))
    return squares


def _mask(R: Any, Y: Floats) -> NDArray[np.bool_]:
    if not (type(R) is np.ndarray and R.dtype == bool and R.ndim == 2):
        R = matrix(R, "R", Y.shape[1], "like Y")
        require_binary(R, "R")
    if R.shape != Y.shape:
        raise ArgumentError(f"R has shape {R.shape} but needs {Y.shape}, like Y")
    return np.asarray(R, bool)


def normalizeRatings(Y: ArrayLike, R: ArrayLike) -> tuple[Floats, Floats]:
    """Subtract each movie's mean rating.

    Returns Ynorm (movies, users), with 0 where unrated, and Ymean (movies,), with NaN for a movie
    that has no ratings.
    """
    Y = matrix(Y, "Y")
    rated = _mask(R, Y)
    Ynorm, Ymean = np.empty_like(Y), np.empty(len(Y))
    with np.errstate(invalid="ignore"):
        for rows in row_blocks(*Y.shape):
            block, weights = Ynorm[rows], rated[rows].astype(np.float64)
            means = np.vecdot(Y[rows], weights) / weights.sum(axis=1)
            if np.isfinite(means).all():
                np.subtract(Y[rows], means[:, None], out=block)
                block *= weights
                block += 0.0  # no negative zeros
            else:  # multiplying is much the quicker way, but it leaves NaN behind
                means = np.where(rated[rows], Y[rows], 0).sum(axis=1) / weights.sum(axis=1)
                block[:] = np.where(rated[rows], Y[rows] - means[:, None], 0)
            Ymean[rows] = means
    return Ynorm, Ymean


def checkCostFunction(
    lambda_: float = 0.0, *, rng: "np.random.Generator | int | None" = None
) -> float:
    """The relative difference between cofiCostFunc's gradient and central differences."""
    random = np.random.default_rng(rng)
    R = random.random((4, 5)) < 0.5
    R[0, 0] = True
    Y = random.uniform(0, 5, (4, 5)) * R
    params = random.normal(size=(4 + 5) * 3)
    return _gradient_error(lambda p: cofiCostFunc(p, Y, R, 5, 4, 3, lambda_), params)
