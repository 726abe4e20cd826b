"""Forward propagation through one hidden layer, and the slips made in it."""

import numpy as np

from pyported.course.arrays import unchanged, with_ones
from pyported.course.mistake_builders import Step, slip
from pyported.course.regression import logistic
from pyported.values import Array


def forward(
    Theta1: Array,
    Theta2: Array,
    X: Array,
    add_bias: Step = with_ones,
    hidden: Step = logistic,
    hidden_layer: Step = unchanged,
) -> tuple[Array, Array, Array, Array]:
    """``a1, z2, a2, z3``, with a row for each example."""
    a1 = add_bias(X)
    z2 = a1 @ Theta1.T
    a2 = hidden_layer(add_bias(hidden(z2)))
    return a1, z2, a2, a2 @ Theta2.T


BIASES = [
    slip(
        "bias_last",
        "The column of ones is added after the features. Which column of the weights is the bias?",
        add_bias=lambda X: np.roll(with_ones(X), -1, axis=1),
    ),
    slip(
        "bias_ignored",
        "The bias weights have no effect on your result. What value does a bias unit have?",
        add_bias=lambda X: np.column_stack([np.zeros(len(X)), X]),
    ),
]

FORWARD = [
    *BIASES,
    slip(
        "hidden_sigmoid_missing",
        "The hidden layer passes on its raw sums. Every layer has an activation function.",
        hidden=unchanged,
    ),
    slip(
        "bias_through_sigmoid",
        "The hidden layer's bias unit goes through the sigmoid, so it is no longer 1. "
        "Check the order of those two steps.",
        hidden=unchanged,
        hidden_layer=logistic,
    ),
]
