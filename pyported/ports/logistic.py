"""Logistic regression, for two classes or one against all.

X is (m, n + 1) with a first column of ones, y is (m,) of 0 and 1, theta is (n + 1,) and h is
sigmoid(Xθ), unless a function says otherwise. ``lambda_`` is one penalty, or one for each
parameter. The first parameter is never penalised, so Σθj² leaves it out.
"""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyported.errors import ArgumentError
from pyported.optimize import Hessian, fminunc, optimset
from pyported.ports.arguments import (
    Floats,
    Indices,
    count,
    examples,
    floats,
    matrix,
    penalty,
    positions,
    regression,
    require_binary,
    require_finite,
    row_blocks,
    vector,
)
from pyported.ports.optimize import descend

# exp overflows a little above this. Here the sigmoid is already exactly 1, and log(1 + eᶻ) is z.
_SATURATED = np.array(700.0)
_ONE = np.array(1.0)  # NumPy converts a Python float anew for every operation


@overload
def sigmoid(z: float) -> float: ...
@overload
def sigmoid(z: NDArray[np.generic]) -> Floats: ...
@overload
def sigmoid(z: ArrayLike) -> float | Floats: ...
def sigmoid(z: ArrayLike) -> float | Floats:
    """1 / (1 + e⁻ᶻ) of each element, in z's shape."""
    odds: Floats = np.exp(np.minimum(floats(z, "z"), _SATURATED))
    odds /= _ONE + odds
    return odds


def costFunction(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[float, Floats]:
    """J = -Σ[y log h + (1 - y) log(1 - h)] / m, and its gradient in theta's shape."""
    return costFunctionReg(theta, X, y, 0.0)


def costFunctionReg(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: ArrayLike
) -> tuple[float, Floats]:
    """costFunction plus λΣθj² / 2m. Finite and accurate however confident the model is."""
    X, y, theta, shape = regression(X, y, theta)
    J, grad = _cost(X, _signs(y), theta, penalty(lambda_, len(theta)))
    return J, grad.reshape(shape)


def lrCostFunction(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: ArrayLike
) -> tuple[float, Floats]:
    """The course's second name for costFunctionReg."""
    return costFunctionReg(theta, X, y, lambda_)


def _signs(y: Floats) -> Floats:
    """+1 where y is 0 and -1 where it is 1, so that sign * z is how wrong a score z is."""
    require_binary(y, "y")
    signs: Floats = _ONE - y - y
    return signs


def _log_loss(z: Floats, signs: Floats) -> tuple[float, Floats]:
    """The total loss of the scores z, and h - y. Neither is found by subtracting from 1."""
    wrongness = z * signs
    odds = np.exp(np.minimum(wrongness, _SATURATED))
    loss = np.maximum(np.log1p(odds), wrongness, out=wrongness)
    odds /= _ONE + odds
    odds *= signs
    return float(np.add.reduce(loss, axis=None)), odds


def _cost(X: Floats, signs: Floats, theta: Floats, lambda_: float | Floats) -> tuple[float, Floats]:
    grad = lambda_ * theta
    grad[0] = 0
    total = float(grad.dot(theta)) / 2
    # A block of a large X is still in the cache when the gradient needs it a second time.
    for rows in row_blocks(len(X), len(theta), elements=2**19):
        block = X[rows]
        loss, residual = _log_loss(block @ theta, signs[rows])
        total += loss
        grad += residual @ block
    m = float(len(X))
    return total / m, grad / m


def predict(theta: ArrayLike, X: ArrayLike) -> Floats:
    """The labels (m,): 1 where h is at least 0.5, otherwise 0."""
    theta = vector(theta, "theta")
    z = matrix(X, "X", len(theta), "one for each entry of theta, the intercept included") @ theta
    _require_scores(z)
    return (z >= 0).astype(np.float64)


def _require_scores(scores: Floats) -> None:
    """Refuse NaN scores, which a comparison would turn into labels that look like any other."""
    if np.count_nonzero(np.isnan(scores)):
        raise ArgumentError("X or the parameters hold NaN or Inf, so some rows have no prediction")


def _best_labels(scores: Floats) -> Indices:
    _require_scores(scores)
    labels: Indices = scores.argmax(axis=1)
    return labels + 1


def mapFeature(X1: ArrayLike, X2: ArrayLike, degree: int = 6) -> Floats:
    """Every product of powers of X1 (m,) and X2 (m,), up to ``degree``.

    The (degree + 1)(degree + 2) / 2 columns are 1, X1, X2, X1², X1·X2, X2² and so on.
    """
    x1 = vector(X1, "X1")
    x2 = vector(X2, "X2", len(x1), "entry of X1")
    degree = count(degree, "degree", least=0)
    terms = np.empty(((degree + 1) * (degree + 2) // 2, len(x1)))
    terms[0] = 1
    for total in range(1, degree + 1):
        start = total * (total + 1) // 2
        np.multiply(terms[start - total : start], x1, out=terms[start : start + total])
        np.multiply(terms[start - 1], x2, out=terms[start + total])
    return terms.T


def logisticDescentReg(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int, lambda_: ArrayLike
) -> tuple[Floats, Floats]:
    """Take num_iters steps of gradient descent on costFunctionReg.

    Returns theta (n + 1,) and the cost after each step (num_iters,). Raises DivergenceError if
    alpha is too large.
    """
    X, y, theta, _ = regression(X, y, theta)
    signs, weights = _signs(y), penalty(lambda_, len(theta))
    return descend(lambda t: _cost(X, signs, t, weights), theta, alpha, num_iters)


def trainLogisticReg(X: ArrayLike, y: ArrayLike, lambda_: ArrayLike) -> tuple[Floats, float, int]:
    """Minimise costFunctionReg with fminunc, from zero. Returns theta, J and the exit flag."""
    X, y = examples(X, y)
    require_finite(X, "X")
    signs, weights = _signs(y), penalty(lambda_, X.shape[1])
    m, n = X.shape
    # The price is the Hessian's time in calls of the cost. On small data the two take equally long.
    hessian = Hessian(lambda t: _hessian(X, t, weights), 1 if m * n * n < 1e6 else 3 + n / 10)
    options = optimset("GradObj", "on", "MaxIter", 400)
    theta, J, exit_flag = fminunc(
        lambda t: _cost(X, signs, t, weights), np.zeros(n), options, hessian=hessian
    )
    return theta, J, exit_flag


def _hessian(X: Floats, theta: Floats, lambda_: float | Floats) -> Floats:
    total = np.diag(np.full(len(theta), lambda_))
    total[0, 0] = 0
    for rows in row_blocks(len(X), len(theta), elements=2**17):
        block = X[rows]
        weighted = block * (0.5 / np.cosh(block @ theta / 2))[:, None]  # √(h(1 - h))
        total += weighted.T @ weighted
    return total / len(X)


def oneVsAll(X: ArrayLike, y: ArrayLike, num_labels: int, lambda_: ArrayLike) -> Floats:
    """Train a classifier for each label against the rest.

    X is (m, n), without the ones, and y (m,) holds 1..num_labels. Returns all_theta
    (num_labels, n + 1), in which row k - 1 is the classifier of label k.
    """
    X, y = examples(X, y)
    num_labels = count(num_labels, "num_labels")
    classes = positions(y, "y", num_labels)
    # Always laid out by rows, so that how X lies in memory cannot change where the search stops.
    design = np.ones((len(X), X.shape[1] + 1))
    design[:, 1:] = X
    return np.array([trainLogisticReg(design, classes == k, lambda_)[0] for k in range(num_labels)])


def predictOneVsAll(all_theta: ArrayLike, X: ArrayLike) -> Indices:
    """The label (m,), from 1, of the most confident classifier for each row of X.

    all_theta is (K, n + 1) and X is (m, n), without the ones.
    """
    all_theta = matrix(all_theta, "all_theta")
    X = matrix(X, "X", all_theta.shape[1] - 1, "one fewer than all_theta: leave out the ones")
    return _best_labels(_scores(all_theta, X))


def _scores(Theta: Floats, X: Floats) -> Floats:
    """[1 X] Θᵀ, without copying X to put the ones before it."""
    scores = X @ Theta[:, 1:].T
    scores += Theta[:, 0]
    return scores
