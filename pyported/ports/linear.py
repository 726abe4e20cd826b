"""Linear regression, and the curves that show its bias and variance.

X is (m, n + 1) with a first column of ones, y is (m,) and theta is (n + 1,), unless a function
says otherwise. ``lambda_`` is one penalty, or one for each parameter. The first parameter is never
penalised, so Σθj² leaves it out.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError
from pyported.ports.arguments import (
    Floats,
    count,
    examples,
    matrix,
    penalty,
    regression,
    require_finite,
    validation_set,
    vector,
)
from pyported.ports.optimize import descend


def warmUpExercise() -> Floats:
    """The 5x5 identity matrix."""
    return np.eye(5)


def computeCost(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """J = Σ(Xθ - y)² / 2m."""
    X, y, theta, _ = regression(X, y, theta)
    return _error(X, y, theta)


def computeCostMulti(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """The course's second name for computeCost."""
    return computeCost(X, y, theta)


def linearRegCostFunction(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, lambda_: ArrayLike
) -> tuple[float, Floats]:
    """J = (Σ(Xθ - y)² + λΣθj²) / 2m, and its gradient in theta's shape."""
    X, y, theta, shape = regression(X, y, theta)
    J, grad = _cost(X, y, theta, penalty(lambda_, len(theta)))
    return J, grad.reshape(shape)


def _error(X: Floats, y: Floats, theta: Floats) -> float:
    residual = X @ theta
    residual -= y
    return float(residual.dot(residual)) / (2 * len(y))


def _cost(X: Floats, y: Floats, theta: Floats, lambda_: float | Floats) -> tuple[float, Floats]:
    residual = X @ theta
    residual -= y
    shrink = lambda_ * theta
    shrink[0] = 0
    J = float(residual.dot(residual) + shrink.dot(theta)) / (2 * len(y))
    return J, (residual @ X + shrink) / len(y)


def gradientDescent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Floats, Floats]:
    """Take num_iters steps of θ ← θ - α·Xᵀ(Xθ - y) / m.

    Returns theta (n + 1,) and the cost after each step (num_iters,). Raises DivergenceError if
    alpha is too large.
    """
    return gradientDescentReg(X, y, theta, alpha, num_iters, 0.0)


def gradientDescentMulti(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Floats, Floats]:
    """The course's second name for gradientDescent."""
    return gradientDescent(X, y, theta, alpha, num_iters)


def gradientDescentReg(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int, lambda_: ArrayLike
) -> tuple[Floats, Floats]:
    """gradientDescent with a penalty, which the cost history includes."""
    X, y, theta, _ = regression(X, y, theta)
    weights = penalty(lambda_, len(theta))
    return descend(lambda t: _cost(X, y, t, weights), theta, alpha, num_iters)


def featureNormalize(X: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Scale each column of X (m, n), which has no column of ones, to mean 0 and deviation 1.

    Returns X_norm (m, n), mu (n,) and sigma (n,). Like Octave's std, sigma divides by m - 1. A
    constant column raises ArgumentError.
    """
    X = matrix(X, "X")
    centred = np.array(X, order="F")
    mu = centred.sum(axis=0) / len(X)
    centred -= mu
    sigma = np.sqrt(np.vecdot(centred.T, centred.T) / max(len(X) - 1, 1))
    # The mean of a constant column is rounded, so its deviation need not come out as zero.
    for column in np.flatnonzero(~(sigma > 1e-12 * np.abs(mu))):
        require_finite(X[:, column], f"X[:, {column}]")
        if np.ptp(X[:, column]) == 0:
            raise ArgumentError(
                f"X[:, {column}] is constant, so it cannot be scaled: leave it out, and add the "
                "column of ones after normalising"
            )
    centred /= sigma
    return centred, mu, sigma


def normalEqn(X: ArrayLike, y: ArrayLike) -> Floats:
    """The least-squares theta; the shortest one if several fit equally well."""
    return normalEqnReg(X, y, 0.0)


def normalEqnReg(X: ArrayLike, y: ArrayLike, lambda_: ArrayLike) -> Floats:
    """θ = (XᵀX + λL)⁻¹Xᵀy, with L = diag(0, 1, ..., 1); the shortest θ if that is singular."""
    X, y = examples(X, y)
    weights = np.zeros(X.shape[1])
    weights += penalty(lambda_, len(weights))
    weights[0] = 0
    theta = _solve_directly(X, y, weights)
    return _solve_by_svd(X, y, weights) if theta is None else theta


def _solve_directly(X: Floats, y: Floats, weights: Floats) -> Floats | None:
    """The textbook formula, or None if the columns are too nearly dependent to trust it."""
    gram = X.T @ X
    gram.ravel()[:: len(gram) + 1] += weights
    try:
        inverse = np.linalg.inv(gram)
    except np.linalg.LinAlgError:
        return None
    # The sum of the variance inflation factors: a condition number that ignores the units.
    if not gram.diagonal().dot(abs(inverse.diagonal())) < 1e3:
        return None
    theta: Floats = inverse.dot(y @ X)
    return theta if math.isfinite(theta[0]) else None


def _solve_by_svd(X: Floats, y: Floats, weights: Floats) -> Floats:
    require_finite(X, "X")
    require_finite(y, "y")
    n = len(weights)
    # The same equations as least squares, since forming XᵀX would lose half the digits.
    A = np.vstack([X, np.diag(np.sqrt(weights))])
    b = np.concatenate([y, np.zeros(n)])
    # Columns of equal size, or the low powers of a polynomial would be taken for rounding error.
    scale = np.abs(A).max(axis=0)
    scale[scale == 0] = 1
    scaled, _, rank, _ = np.linalg.lstsq(A / scale, b)
    theta: Floats = scaled / scale
    if rank < n:
        shortest: Floats = np.linalg.lstsq(A, b)[0]
        if np.linalg.norm(A @ (shortest - theta)) <= 1e-10 * np.linalg.norm(b):
            return shortest
    return theta


def trainLinearReg(X: ArrayLike, y: ArrayLike, lambda_: ArrayLike) -> Floats:
    """The theta that minimises linearRegCostFunction, solved for directly."""
    return normalEqnReg(X, y, lambda_)


def polyFeatures(X: ArrayLike, p: int) -> Floats:
    """The powers 1..p of the vector X (m,), as the columns of an (m, p) array."""
    x = vector(X, "X")
    powers = np.empty((count(p, "p", least=0), len(x)))
    powers[:1] = x
    for row in range(1, len(powers)):
        np.multiply(powers[row - 1], x, out=powers[row])
    return powers.T


def learningCurve(
    X: ArrayLike, y: ArrayLike, Xval: ArrayLike, yval: ArrayLike, lambda_: ArrayLike
) -> tuple[Floats, Floats]:
    """The errors after training on the first 1, 2, ..., m rows.

    Xval (k, n + 1) and yval (k,) are the validation set. Returns error_train (m,), on the rows
    trained on, and error_val (m,). Neither includes the penalty.
    """
    X, y = examples(X, y)
    Xval, yval = validation_set(Xval, yval, X)
    error_train, error_val = np.empty((2, len(X)))
    for i in range(1, len(X) + 1):
        theta = trainLinearReg(X[:i], y[:i], lambda_)
        error_train[i - 1] = _error(X[:i], y[:i], theta)
        error_val[i - 1] = _error(Xval, yval, theta)
    return error_train, error_val


def validationCurve(
    X: ArrayLike, y: ArrayLike, Xval: ArrayLike, yval: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    """The errors after training with each of ten penalties from 0 to 10.

    Xval (k, n + 1) and yval (k,) are the validation set. Returns lambda_vec, error_train and
    error_val, each (10,). Neither error includes the penalty.
    """
    X, y = examples(X, y)
    Xval, yval = validation_set(Xval, yval, X)
    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    thetas = [trainLinearReg(X, y, lambda_) for lambda_ in lambda_vec]
    error_train = np.array([_error(X, y, theta) for theta in thetas])
    error_val = np.array([_error(Xval, yval, theta) for theta in thetas])
    return lambda_vec, error_train, error_val
