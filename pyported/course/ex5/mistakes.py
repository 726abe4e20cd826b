"""Known mistakes in regularised linear regression and its diagnostic curves."""

from typing import NamedTuple

import numpy as np

from pyported.course import regression
from pyported.course.ex5.helpers import trainLinearReg
from pyported.course.mistake_builders import (
    Step,
    alone_and_paired,
    mistakes,
    paired,
    slip,
    variants,
)
from pyported.values import Array

LAMBDAS = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])


def cost(X: Array, y: Array, theta: Array, lambda_: float, **steps: Step) -> tuple[float, Array]:
    return regression.regression(theta, X, y, lambda_, **steps)


COST = mistakes(
    cost, regression.PENALTIES, regression.SQUARED_ERRORS, regression.AVERAGES, regression.GRADIENTS
)


class _Counts(NamedTuple):
    used: int
    training: int
    validation: int


def _first(X: Array, y: Array, count: int) -> tuple[Array, Array]:
    rows = np.arange(count)  # unlike a slice, this fails past the end, as Octave's range does
    return X[rows], y[rows]


def _first_training_rows(
    X: Array, y: Array, Xval: Array, yval: Array, count: int
) -> tuple[Array, Array]:
    return _first(X, y, count)


def _errors(
    X: Array,
    y: Array,
    Xval: Array,
    yval: Array,
    lambda_: float,
    count: int,
    fitted: Step = _first_training_rows,
    trained_on: Step = _first,
    validated_on: Step = lambda X, y, Xval, yval, count: (Xval, yval),
    strength: Step = lambda lambda_: lambda_,
    scoring: Step = lambda lambda_: 0,
    report: Step = lambda training, validation, n: (training, validation),
) -> Array:
    """The training and validation errors of one fit, to the first ``count`` examples."""
    X_fit, y_fit = fitted(X, y, Xval, yval, count)
    theta = trainLinearReg(X_fit, y_fit, strength(lambda_))
    sets = trained_on(X, y, count), validated_on(X, y, Xval, yval, count)
    penalty = np.float64(scoring(lambda_))  # so that no examples give NaN, as in Octave
    training, validation = (cost(rows, targets, theta, penalty)[0] for rows, targets in sets)
    return np.array(report(training, validation, _Counts(count, len(y), len(yval))))


def learning_curve(
    X: Array, y: Array, Xval: Array, yval: Array, lambda_: float, **steps: Step
) -> tuple[Array, ...]:
    points = [_errors(X, y, Xval, yval, lambda_, i + 1, **steps) for i in range(len(y))]
    return tuple(np.transpose(points))


def validation_curve(
    X: Array,
    y: Array,
    Xval: Array,
    yval: Array,
    count: Step = lambda i, m: m,
    fitted: Step = lambda X, y, Xval, yval, count: (X, y),
    **steps: Step,
) -> tuple[Array, ...]:
    points = [
        _errors(X, y, Xval, yval, lambda_, count(i, len(y)), fitted, **steps)
        for i, lambda_ in enumerate(LAMBDAS, 1)
    ]
    return LAMBDAS, *np.transpose(points)


_PENALISED = slip(
    "errors_include_penalty",
    "Your errors include the penalty. It steers training, but is no part of how well a model fits.",
    scoring=lambda lambda_: lambda_,
)
_UNREGULARISED = slip(
    "trained_without_lambda",
    "You train with lambda = 0. Only measuring the errors goes without regularisation.",
    strength=lambda lambda_: 0,
)
_EITHER_CURVE = [
    slip(
        "errors_swapped",
        "The training and validation errors have changed places.",
        report=lambda training, validation, n: (validation, training),
    ),
    slip(
        "errors_not_halved",
        "Both errors are twice too large. They are defined like the cost, constant included.",
        report=lambda training, validation, n: (2 * training, 2 * validation),
    ),
    slip(
        "validation_divided_by_training_size",
        "The validation error is divided by the number of training examples. "
        "The two sets need not be the same size.",
        report=lambda training, validation, n: (training, validation * n.validation / n.training),
    ),
]


_SUBSETS = [
    slip(
        "trained_on_all_rows",
        "Every point of the curve is fitted to the whole training set. "
        "The curve should show what happens as that set grows.",
        fitted=lambda X, y, Xval, yval, count: (X, y),
    ),
    slip(
        "training_error_on_all_rows",
        "The training error covers examples that the model has not been trained on yet.",
        trained_on=lambda X, y, count: (X, y),
    ),
    slip(
        "validated_on_first_rows",
        "The validation error uses only the first i rows. Only the training set grows.",
        validated_on=lambda X, y, Xval, yval, count: _first(Xval, yval, count),
    ),
    slip(
        "validated_on_leftover_rows",
        "The validation error is measured on the unused training rows. What are Xval and yval for?",
        validated_on=lambda X, y, Xval, yval, count: (X[count:], y[count:]),
    ),
]

_DIVIDED_BY_M = variants(
    "errors_divided_by_m",
    "Errors are divided by the size of the whole training set, whichever examples they cover.",
    {"report": lambda training, validation, n: (training * n.used / n.training, validation)},
    {
        "report": lambda training, validation, n: (
            np.multiply([training, validation], [n.used, n.validation]) / n.training
        )
    },
)

LEARNING_CURVE = mistakes(
    learning_curve,
    alone_and_paired([_PENALISED, _UNREGULARISED], _SUBSETS),
    slip(
        "trained_on_one_row",
        "Point i is fitted to example i alone, not to all the examples up to it.",
        fitted=lambda X, y, Xval, yval, count: (X[count - 1 : count], y[count - 1 : count]),
        trained_on=lambda X, y, count: (X[count - 1 : count], y[count - 1 : count]),
    ),
    _EITHER_CURVE,
    _DIVIDED_BY_M,
    paired(_SUBSETS[:1], _DIVIDED_BY_M),
)

VALIDATION_CURVE = mistakes(
    validation_curve,
    _PENALISED,
    _UNREGULARISED,
    _EITHER_CURVE,
    slip(
        "trained_on_validation_set",
        "The models are fitted to the validation set, which is meant for judging them.",
        fitted=lambda X, y, Xval, yval, count: (Xval, yval),
    ),
    variants(
        "training_set_grows",
        "The i-th lambda gets only the first i training examples, as in the learning curve. "
        "Here only lambda should vary.",
        {"count": lambda i, m: i},
        {"count": lambda i, m: i, "fitted": _first_training_rows},
    ),
)


def powers(
    X: Array, p: int, exponents: Step = lambda p: np.arange(1, p + 1), power: Step = np.power
) -> Array:
    return np.asarray(power(X[:, None], exponents(int(p))))


POWERS = mistakes(
    powers,
    slip(
        "powers_from_zero",
        "Your first column is X to the power 0, so the highest power is missing.",
        exponents=np.arange,
    ),
    slip(
        "ones_column_added",
        "There is an extra column of ones. The caller adds that, after normalising.",
        exponents=lambda p: np.arange(p + 1),
    ),
    slip(
        "same_power_throughout",
        "Every column holds the highest power. The exponent should change with the column.",
        exponents=lambda p: np.full(p, p),
    ),
    slip(
        "multiples_for_powers",
        "Your columns are multiples of X, not powers of it.",
        power=np.multiply,
    ),
)
