"""Known mistakes in logistic regression."""

import numpy as np

from pyported.course import regression
from pyported.course.arrays import unchanged, unroll, zeroed
from pyported.course.mistake_builders import Step, mistakes, restated, slip
from pyported.course.regression import logistic, logistic_regression
from pyported.values import Array


def sigmoid(
    z: Array,
    exp: Step = lambda z: np.exp(-z),
    combine: Step = lambda power: 1 / (1 + power),
    result: Step = unchanged,
) -> Array:
    return np.asarray(result(combine(exp(np.asarray(z)))))


def _matrix_division(power: Array) -> Array:
    """Octave's ``1 / A``: a least-squares solution for a column, an error for anything wider."""
    if power.ndim == 2:
        raise ValueError("nonconformant arguments")
    return np.asarray((1 + power) / np.sum((1 + power) ** 2))


def _matrix_exponential(z: Array) -> Array:
    """Octave's ``e ^ -z``, which needs a square matrix."""
    if z.ndim == 0:
        return np.asarray(np.exp(-z))
    values, vectors = np.linalg.eig(-z)
    return np.asarray((vectors * np.exp(values) @ np.linalg.inv(vectors)).real)


def _first_elements(g: Array) -> Array:
    """What a loop to ``length(z)`` over one index fills."""
    filled = zeroed(unroll(g), np.s_[max(g.shape, default=1) :])
    return filled.reshape(g.shape, order="F")


SIGMOID = mistakes(
    sigmoid,
    slip(
        "matrix_division",
        "It works for one number only. On arrays, / solves a system of equations; "
        "you want to divide element by element.",
        combine=_matrix_division,
    ),
    slip(
        "matrix_power",
        "It works for one number only. On arrays, ^ is a matrix power; "
        "you want the exponential of each element.",
        exp=_matrix_exponential,
    ),
    slip(
        "exponent_sign",
        "Your curve falls from 1 to 0 where it should rise. Check the sign in the exponent.",
        exp=np.exp,
    ),
    slip(
        "denominator_brackets",
        "Your values are above 1, because only the first term of the denominator divides.",
        combine=lambda power: 1 + power,
    ),
    slip(
        "denominator_sign",
        "Your values leave the range from 0 to 1. Check the sign between the denominator's terms.",
        combine=lambda power: 1 / (1 - power),
    ),
    slip(
        "flattened",
        "The values are right, but a matrix comes back as one long vector. Keep the shape of z.",
        result=unroll,
    ),
    slip(
        "vectors_only",
        "Only part of a matrix is filled in. Its length is not its number of elements.",
        result=_first_elements,
    ),
)

COST = mistakes(
    logistic_regression,
    regression.HYPOTHESES,
    regression.CROSS_ENTROPIES,
    regression.AVERAGES,
    regression.GRADIENTS,
)
REGULARISED_COST = mistakes(logistic_regression, regression.PENALTIES) + COST


def predict(
    theta: Array, X: Array, score: Step = np.matmul, decide: Step = lambda scores: scores >= 0
) -> Array:
    return np.asarray(decide(score(X, theta)))


PREDICT = mistakes(
    predict,
    slip(
        "raw_score_threshold",
        "You compare the raw score with 0.5, but that threshold is meant for a probability.",
        decide=lambda scores: scores >= 0.5,
    ),
    slip(
        "theta_unused",
        "You decide on each element of X, and theta plays no part. What is an example's score?",
        score=lambda X, theta: X,
    ),
    restated(
        regression.HYPOTHESES,
        "sigmoid_before_product",
        score=lambda X, theta: logistic(X) @ theta - 0.5,
    ),
    slip(
        "half_counts_as_zero",
        "A probability of exactly 0.5 gives 0. To which class does the task assign it?",
        decide=lambda scores: scores > 0,
    ),
    slip(
        "always_one",
        "Every prediction is 1. Is a probability compared with a threshold that it always passes?",
        decide=np.ones_like,
    ),
    slip(
        "classes_reversed",
        "Every prediction is the opposite of the right one. Check the direction of the comparison.",
        decide=lambda scores: scores < 0,
    ),
    slip(
        "probabilities_returned",
        "You return probabilities. The task asks for a decision, 0 or 1, for each example.",
        decide=logistic,
    ),
)
