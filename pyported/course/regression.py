"""The cost and gradient of linear and logistic regression, and the slips made in them."""

from functools import partial

import numpy as np

from pyported.course.arrays import zeroed
from pyported.course.mistake_builders import Slip, Step, slip, variants
from pyported.course.penalty import PRECEDENCE, penalty_slips, regularise
from pyported.values import Array

# A guard such as log(h + 1e-5) is no mistake. On our cases it moves a cost by less than this.
LOG_GUARD = 5e-5


def logistic(z: Array) -> Array:
    probabilities: Array = 1 / (1 + np.exp(-z))
    return probabilities


def squared_error(h: Array, y: Array) -> Array:
    return np.asarray((h - y) ** 2 / 2)


def cross_entropy(h: Array, y: Array, log: Step = np.log) -> Array:
    return np.asarray(-y * log(h) - (1 - y) * log(1 - h))


def regression(
    theta: Array,
    X: Array,
    y: Array,
    lambda_: float = 0,
    *,
    hypothesis: Step = np.matmul,
    loss: Step = squared_error,
    average: Step = lambda losses: np.sum(losses) / len(losses),
    error: Step = np.subtract,
    slope: Step = lambda X, errors: X.T @ errors / len(X),
    result: Step = lambda data, penalty, theta: data + penalty,
    **penalty: Step,
) -> tuple[float, Array]:
    h = hypothesis(X, theta)
    cost, shrinkage = regularise(theta, lambda_, len(y), **penalty)
    return average(loss(h, y)) + cost, result(slope(X, error(h, y)), shrinkage, theta)


logistic_regression = partial(
    regression, hypothesis=lambda X, theta: logistic(X @ theta), loss=cross_entropy
)

AVERAGES = [
    slip(
        "cost_never_set",
        "J is never given a value, so Octave uses its built-in J, the imaginary unit.",
        average=lambda losses: 1j,
        cost_factor=lambda lambda_, m: 0,
    ),
    slip(
        "cost_not_averaged",
        "Your cost is a total over the examples, so it grows with their number. What is m for?",
        average=np.sum,
    ),
    slip(
        "first_example_skipped",
        "Your cost leaves out the first example. Where does your loop or slice start?",
        average=lambda losses: np.sum(losses[1:]) / len(losses),
    ),
    slip(
        "last_example_skipped",
        "Your cost leaves out the last example. Where does your loop or slice end?",
        average=lambda losses: np.sum(losses[:-1]) / len(losses),
    ),
    slip(
        "last_example_only",
        "Only the last example counts in your cost. "
        "Does each pass of the loop overwrite the total?",
        average=lambda losses: np.sum(losses[-1]) / len(losses),
    ),
    slip(
        "cost_not_summed",
        "Your cost has an entry for each example. It should be one number for all of them.",
        average=lambda losses: losses / len(losses),
    ),
]


def _row_minus_column(loss: Step) -> list[Slip]:
    """The matrix is summed twice, to a number, or once, to a row."""

    def every_pair(h: Array, y: Array) -> Array:
        return np.asarray(loss(h, y[:, None]).sum(axis=0))

    return variants(
        "row_minus_column",
        "Every prediction meets every target: a row combined with a column "
        "silently makes a matrix. "
        "Check the shapes of both.",
        {"loss": every_pair},
        {"loss": every_pair, "average": lambda losses: losses / len(losses)},
    )


SQUARED_ERRORS = [
    slip(
        "cost_times_m",
        f"The squared errors are multiplied by m, not divided by it. {PRECEDENCE}",
        average=lambda losses: np.sum(losses) * len(losses),
    ),
    slip(
        "cost_not_halved",
        "The squared errors count twice as much as they should. Check the constant in front.",
        loss=lambda h, y: (h - y) ** 2,
    ),
    slip(
        "errors_not_squared",
        "The errors are added as they are, so those above and below the line cancel.",
        loss=lambda h, y: (h - y) / 2,
    ),
    slip(
        "errors_squared_after_sum",
        "You square the sum of the errors, so they cancel first. Which step should come first?",
        loss=lambda h, y: (h - y) * np.sum(h - y) / 2,
    ),
    *_row_minus_column(squared_error),
    slip(
        "intercept_ignored",
        "Your predictions leave out the first parameter. X already has its column of ones.",
        hypothesis=lambda X, theta: X[:, 1:] @ theta[1:],
    ),
]

CROSS_ENTROPIES = [
    slip(
        "cost_halved",
        "The log terms count half as much as they should. The 1/2 belongs to squared errors.",
        loss=lambda h, y: cross_entropy(h, y) / 2,
    ),
    slip(
        "log_terms_negated",
        "The log terms have the wrong sign. The log of a probability is negative; a cost is not.",
        loss=lambda h, y: -cross_entropy(h, y),
    ),
    slip(
        "zero_label_term_negated",
        "Labels of 0 lower your cost. Check the sign in front of the second log term.",
        loss=lambda h, y: cross_entropy(h, y) * (2 * y - 1),
    ),
    slip(
        "one_label_term_negated",
        "Labels of 1 lower your cost. Check the sign in front of the first log term.",
        loss=lambda h, y: cross_entropy(h, y) * (1 - 2 * y),
    ),
    slip(
        "zero_label_term_missing",
        "Labels of 0 add nothing to your cost. The formula has a term for each kind of label.",
        loss=lambda h, y: cross_entropy(h, y) * y,
    ),
    slip(
        "log_terms_swapped",
        "Your cost is lowest when the predictions are wrong. Which log goes with which label?",
        loss=lambda h, y: cross_entropy(h, 1 - y),
    ),
    slip(
        "log_bracket_misplaced",
        "For labels of 0 you subtract the log from 1. What belongs inside that log?",
        loss=lambda h, y: -y * np.log(h) - (1 - y) * (1 - np.log(h)),
    ),
    slip(
        "log_base_10",
        "Your logarithms are to base 10. The formula means the natural logarithm.",
        loss=partial(cross_entropy, log=np.log10),
    ),
    *variants(
        "one_log_term_averaged",
        "Only one of the two log terms is divided by m. Is a bracket around both missing?",
        {"loss": lambda h, y: cross_entropy(h, y) * np.where(y, 1, len(y))},
        {"loss": lambda h, y: cross_entropy(h, y) * np.where(y, len(y), 1)},
        # The minus sign in front of 1/m then reaches only the first term too.
        {"loss": lambda h, y: cross_entropy(h, y) * np.where(y, 1, -len(y))},
    ),
    slip(
        "squared_error_cost",
        "This is the squared-error cost of linear regression. Classification has its own.",
        loss=squared_error,
    ),
]

# Octave's log of a negative number is complex, not NaN.
_complex_cross_entropy = partial(cross_entropy, log=np.emath.log)

HYPOTHESES = [
    *_row_minus_column(cross_entropy),
    slip(
        "theta_unused",
        "The sigmoid is applied to X alone, and theta plays no part. What is an example's score?",
        hypothesis=lambda X, theta: logistic(X),
        loss=lambda h, y: cross_entropy(h, y[:, None]),
        average=lambda losses: losses.mean(axis=0),
        error=lambda h, y: h - y[:, None],
    ),
    slip(
        "sigmoid_missing",
        "You use the raw scores as if they were probabilities. What turns one into the other?",
        hypothesis=np.matmul,
        loss=_complex_cross_entropy,
    ),
    slip(
        "sigmoid_before_product",
        "The sigmoid is applied to X alone, before theta comes in. Check its brackets.",
        hypothesis=lambda X, theta: logistic(X) @ theta,
        loss=_complex_cross_entropy,
    ),
]


def _never_allocated(data: Array, penalty: Array, theta: Array) -> Array:
    """``grad(1) = a; grad(2:end) = b`` on no ``grad``: the range is empty, and b must be scalar."""
    if len(theta) > 2:
        raise ValueError("nonconformant arguments")
    return data[:1]


def first_three(values: Array) -> Array:
    if len(values) < 3:
        raise IndexError("out of bound")
    return zeroed(values, np.s_[3:])


THREE_PARAMETERS = (
    "Your code handles exactly three parameters, as in the exercise's data. "
    "Take their number from the arguments."
)

GRADIENTS = [
    slip(
        "gradient_not_averaged",
        "Your gradient is a total over the examples. The cost is an average; so is its derivative.",
        slope=lambda X, errors: X.T @ errors,
    ),
    *variants(
        "gradient_last_example_only",
        "Only the last example counts in your gradient. "
        "Does each pass of the loop overwrite the total?",
        {"slope": lambda X, errors: X[-1] * errors[-1] / len(X)},
        {"slope": lambda X, errors: X[-1] * errors[-1]},
    ),
    slip(
        "gradient_halved",
        "The errors' share of the gradient is half what it should be. Check the constant in front.",
        slope=lambda X, errors: X.T @ errors / (2 * len(X)),
    ),
    slip(
        "errors_reversed",
        "The errors' share of the gradient points downhill. Which is subtracted from which?",
        slope=lambda X, errors: -X.T @ errors / len(X),
    ),
    slip(
        "gradient_without_features",
        "Every parameter gets the same average error. Each should be weighted by its own feature.",
        slope=lambda X, errors: np.mean(errors),
    ),
    slip(
        "errors_summed_first",
        "The errors are added up before they meet the features. "
        "Each example's error belongs with that example's features.",
        slope=lambda X, errors: X.sum(axis=0) * np.mean(errors),
    ),
    *variants(
        "gradient_summed",
        "The entries of the gradient are added into one number. "
        "A matrix product already sums over the examples.",
        {"slope": lambda X, errors: np.sum(X.T @ errors) / len(X)},
        {"result": lambda data, penalty, theta: np.sum(data + penalty)},
    ),
    *variants(
        "three_parameters",
        THREE_PARAMETERS,
        {"result": lambda data, penalty, theta: first_three(data + penalty)},
        {"result": lambda data, penalty, theta: first_three(data + penalty)[:3]},
        {"result": lambda data, penalty, theta: first_three(data + penalty - theta) + theta},
    ),
]

_ASSEMBLIES = [
    slip(
        "grad_not_allocated",
        "grad has only its first entry when the rest are assigned, so 2:end selects nothing. "
        "Give grad its full size before you fill it.",
        result=_never_allocated,
    ),
    slip(
        "penalty_too_short",
        "The penalty's vector is one entry shorter than the gradient that it is added to. "
        "The exempt parameter still needs a place in it.",
        result=lambda data, penalty, theta: data + penalty[1:],
    ),
]

PENALTIES = _ASSEMBLIES + penalty_slips(
    "the first parameter (the intercept)",
    (
        "two_parameters_exempt",
        "exempts the first two parameters from the penalty. Where does your range start?",
        lambda theta: zeroed(theta, np.s_[:2]),
    ),
    (
        "last_parameter_exempt",
        "exempts the last parameter from the penalty as well. Where does your range end?",
        lambda theta: zeroed(theta, [0, -1]),
    ),
)
