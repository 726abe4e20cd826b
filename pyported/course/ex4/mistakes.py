"""Known mistakes in a network's cost and in backpropagation."""

from functools import partial

import numpy as np

from pyported.course import network, regression
from pyported.course.arrays import roll, unroll, zeroed
from pyported.course.ex4.cases import shapes
from pyported.course.mistake_builders import Step, mistakes, restated, slip, variants
from pyported.course.penalty import penalty_slips, regularise
from pyported.course.regression import cross_entropy, logistic
from pyported.values import Array


def sigmoid_gradient(z: Array, formula: Step = lambda z, g: g * (1 - g)) -> Array:
    return np.asarray(formula(z, logistic(z)))


def _matrix_product(z: Array, g: Array) -> Array:
    """Octave's ``g * (1 - g)``, which needs a square matrix."""
    if g.ndim == 1:
        raise ValueError("nonconformant arguments")
    return np.asarray(np.dot(g, 1 - g))


SIGMOID_GRADIENT = mistakes(
    sigmoid_gradient,
    slip(
        "z_taken_for_activation",
        "You treat z as if it had already been through the sigmoid. It is the raw input.",
        formula=lambda z, g: z * (1 - z),
    ),
    slip(
        "matrix_product",
        "It works for one number only. On arrays, * is a matrix product; "
        "you want to multiply element by element.",
        formula=_matrix_product,
    ),
    slip(
        "subtraction_inside_sigmoid",
        "In the second factor you subtract before applying the sigmoid. Check its brackets.",
        formula=lambda z, g: g * logistic(1 - z),
    ),
    slip(
        "sigmoid_returned", "You return the sigmoid itself, not its slope.", formula=lambda z, g: g
    ),
)


def _one_hot(y: Array, classes: int) -> Array:
    return np.asarray(np.eye(classes)[y.astype(int) - 1])


def cost(
    nn_params: Array,
    inputs: int,
    hidden_units: int,
    classes: int,
    X: Array,
    y: Array,
    lambda_: float,
    *,
    forward: Step = network.forward,
    targets: Step = _one_hot,
    loss: Step = cross_entropy,
    average: Step = np.mean,
    output_error: Step = lambda h, Y: h - Y,
    outgoing: Step = lambda Theta2: Theta2[:, 1:],
    activation_slope: Step = sigmoid_gradient,
    accumulate: Step = lambda delta, a: delta.T @ a / len(a),
    layers: slice = np.s_[:],
    result: Step = unroll,
    **penalty: Step,
) -> tuple[float, Array]:
    Theta1, Theta2 = roll(nn_params, shapes(nn_params, inputs, hidden_units, classes))
    a1, z2, a2, z3 = forward(Theta1, Theta2, X)
    h, Y = logistic(z3), targets(y, int(classes))
    delta3 = output_error(h, Y)
    delta2 = delta3 @ outgoing(Theta2) * activation_slope(z2)
    costs, shrinkages = zip(
        *(regularise(Theta, lambda_, len(X), **penalty) for Theta in (Theta1, Theta2)), strict=True
    )
    return (
        average(loss(h, Y).sum(axis=1)) + sum(costs[layers]),
        result(accumulate(delta2, a1) + shrinkages[0], accumulate(delta3, a2) + shrinkages[1]),
    )


def _only_for(handled: range, y: Array, classes: int) -> Array:
    if classes not in handled:
        raise IndexError("out of bound")
    return _one_hot(y, classes)


_FORWARD = [
    slip(each.id, each.hint, forward=partial(network.forward, **each.changes))
    for each in network.FORWARD
]

_PENALTIES = penalty_slips(
    "the bias weights",
    (
        "bias_row_exempt",
        "exempts the first row of each weight matrix. Are the bias weights a row or a column?",
        lambda Theta: zeroed(Theta, 0),
    ),
    (
        "one_bias_exempt",
        "exempts only the first element of each weight matrix. Every unit has a bias weight.",
        lambda Theta: zeroed(Theta, (0, 0)),
    ),
)

COST = mistakes(
    cost,
    _PENALTIES,
    _FORWARD,
    regression.CROSS_ENTROPIES,
    regression.AVERAGES,
    slip(
        "labels_not_recoded",
        "The outputs are compared with the label itself. Each output unit needs its own 0 or 1.",
        targets=lambda y, classes: np.tile(y[:, None], classes),
    ),
    variants(
        "ten_classes",
        "Your code counts on ten classes, as the digits have. Take their number from num_labels.",
        {"targets": partial(_only_for, range(11))},
        {"targets": partial(_only_for, range(10, 11))},
    ),
    slip(
        "first_layer_penalised_only",
        "The penalty in your cost covers the first weight matrix only.",
        layers=np.s_[:1],
    ),
    slip(
        "second_layer_penalised_only",
        "The penalty in your cost covers the second weight matrix only.",
        layers=np.s_[1:],
    ),
    slip(
        "slope_of_activation",
        "sigmoidGradient is given the hidden layer's activations, which applies the sigmoid twice. "
        "What does it expect?",
        activation_slope=lambda z2: sigmoid_gradient(logistic(z2)),
    ),
    slip(
        "activation_slope_missing",
        "The error goes back to the hidden layer without passing through the sigmoid's slope.",
        activation_slope=np.ones_like,
    ),
    slip(
        "sigmoid_for_its_slope",
        "The hidden layer's error is multiplied by the sigmoid, "
        "where the chain rule needs its slope.",
        activation_slope=logistic,
    ),
    slip(
        "output_slope_included",
        "The output error is multiplied by the sigmoid's slope. "
        "With this cost, that factor cancels.",
        output_error=lambda h, Y: (h - Y) * h * (1 - h),
    ),
    restated(
        regression.GRADIENTS,
        "errors_reversed",
        output_error=lambda h, Y: Y - h,
    ),
    slip(
        "last_column_dropped",
        "Going backwards you drop the last hidden unit, not the bias unit.",
        outgoing=lambda Theta2: Theta2[:, :-1],
    ),
    restated(
        regression.GRADIENTS,
        "gradient_not_averaged",
        accumulate=lambda delta, a: delta.T @ a,
    ),
    slip(
        "gradient_of_last_example",
        "Only the last example counts in your gradient. Does each pass overwrite the total?",
        accumulate=lambda delta, a: np.outer(delta[-1], a[-1]) / len(a),
    ),
    slip(
        "backpropagation_missing",
        "Your gradient holds the penalty's share alone. The backpropagated errors never reach it.",
        accumulate=lambda delta, a: 0,
    ),
    slip(
        "gradient_transposed",
        "The gradients are right, but unrolled in another order than the parameters. "
        "Each must have the shape of its weight matrix.",
        result=lambda first, second: unroll(first.T, second.T),
    ),
)
