"""A network with one hidden layer.

X is (m, n), without a column of ones, and labels run from 1 to K. With h hidden units, Theta1 is
(h, n + 1) and Theta2 is (K, h + 1). The first column of each holds the bias weights.
"""

import numpy as np
from numpy.typing import ArrayLike

from pyported.ports.arguments import (
    Floats,
    Indices,
    count,
    floats,
    matrix,
    non_negative,
    positions,
    vector,
)
from pyported.ports.logistic import _best_labels, _log_loss, _scores, sigmoid
from pyported.ports.optimize import _gradient_error


def sigmoidGradient(z: ArrayLike) -> Floats:
    """g(z)(1 - g(z)) of each element, in z's shape."""
    odds: Floats = np.exp(-np.abs(floats(z, "z")))
    odds /= np.square(1.0 + odds)
    return odds


def predict(Theta1: ArrayLike, Theta2: ArrayLike, X: ArrayLike) -> Indices:
    """The label (m,) that the network gives each row of X."""
    Theta1 = matrix(Theta1, "Theta1")
    Theta2 = matrix(Theta2, "Theta2", len(Theta1) + 1, "one for each row of Theta1 and the bias")
    X = matrix(X, "X", Theta1.shape[1] - 1, "one fewer than Theta1: leave out the ones")
    return _best_labels(_scores(Theta2, sigmoid(_scores(Theta1, X))))


def nnCostFunction(
    nn_params: ArrayLike,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: ArrayLike,
    y: ArrayLike,
    lambda_: float,
) -> tuple[float, Floats]:
    """J = (the logistic loss of all K outputs + λΣΘ² / 2) / m, and its gradient by backpropagation.

    nn_params is Theta1 and then Theta2, each unrolled column by column (``order="F"``), and the
    gradient has its shape. y (m,) holds labels. The bias weights are not penalised.
    """
    n = count(input_layer_size, "input_layer_size")
    h = count(hidden_layer_size, "hidden_layer_size")
    K = count(num_labels, "num_labels")
    lambda_ = non_negative(lambda_, "lambda_")
    given = floats(nn_params, "nn_params")
    split = h * (n + 1)
    params = vector(given, "nn_params", split + K * (h + 1), "weight in Theta1 and Theta2")
    Theta1 = params[:split].reshape(h, n + 1, order="F")
    Theta2 = params[split:].reshape(K, h + 1, order="F")
    X = matrix(X, "X", n, "as input_layer_size says: leave out the ones")
    m = len(X)
    signs = np.ones((m, K))
    signs[np.arange(m), positions(vector(y, "y", m, "row of X"), "y", K)] = -1

    hidden = sigmoid(_scores(Theta1, X))
    loss, delta3 = _log_loss(_scores(Theta2, hidden), signs)
    delta2 = delta3 @ Theta2[:, 1:]
    delta2 *= hidden
    delta2 *= 1.0 - hidden

    # Unrolled by columns, each matrix's unpenalised bias weights come first.
    shrink = lambda_ * params
    shrink[:h] = shrink[split : split + K] = 0
    pieces = [delta2.sum(axis=0), X.T @ delta2, delta3.sum(axis=0), hidden.T @ delta3]
    grad = (np.concatenate(pieces, axis=None) + shrink) / m
    return (loss + float(shrink @ params) / 2) / m, grad.reshape(given.shape)


def randInitializeWeights(
    L_in: int, L_out: int, *, rng: "np.random.Generator | int | None" = None
) -> Floats:
    """Weights (L_out, L_in + 1), uniform between -0.12 and 0.12. ``rng`` may be a seed."""
    shape = count(L_out, "L_out"), count(L_in, "L_in") + 1
    return np.random.default_rng(rng).uniform(-0.12, 0.12, shape)


def debugInitializeWeights(fan_out: int, fan_in: int) -> Floats:
    """Fixed weights (fan_out, fan_in + 1): sin(1) / 10, sin(2) / 10, ... down the columns."""
    rows, columns = count(fan_out, "fan_out"), count(fan_in, "fan_in") + 1
    sines: Floats = np.sin(np.arange(1.0, rows * columns + 1))
    return sines.reshape(rows, columns, order="F") / 10


def checkNNGradients(lambda_: float = 0.0) -> float:
    """The relative difference between nnCostFunction's gradient and central differences."""
    Theta1, Theta2 = debugInitializeWeights(5, 3), debugInitializeWeights(3, 5)
    X, y = debugInitializeWeights(5, 2), np.array([2.0, 3, 1, 2, 3])
    params = np.concatenate([Theta1.ravel(order="F"), Theta2.ravel(order="F")])
    return _gradient_error(lambda p: nnCostFunction(p, 3, 5, 3, X, y, lambda_), params)
