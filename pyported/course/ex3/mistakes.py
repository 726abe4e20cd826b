"""Known mistakes in multi-class prediction."""

import numpy as np

from pyported.course import network
from pyported.course.arrays import unchanged, with_ones, zeroed
from pyported.course.ex2.mistakes import REGULARISED_COST
from pyported.course.mistake_builders import Step, mistakes, slip
from pyported.course.penalty import in_both
from pyported.course.regression import PENALTIES, logistic, logistic_regression
from pyported.ports.logistic import oneVsAll
from pyported.values import Array

# Cost and gradient are one part, so a slip made in both needs an entry of its own.
COST = REGULARISED_COST + mistakes(logistic_regression, in_both(PENALTIES))


def one_vs_all(
    X: Array,
    y: Array,
    num_labels: int,
    lambda_: float,
    strength: Step = unchanged,
    result: Step = unchanged,
) -> Array:
    return np.asarray(result(oneVsAll(X, y, num_labels, strength(lambda_))))


def _one_row_late(all_theta: Array) -> Array:
    never = -30 * np.eye(1, all_theta.shape[1])
    return np.vstack([never, all_theta[:-1]])


ONE_VS_ALL = mistakes(
    one_vs_all,
    slip(
        "classes_from_zero",
        "Your first classifier looks for a label that never occurs, and the rest are one row late. "
        "Where do the labels start?",
        result=_one_row_late,
    ),
    slip(
        "last_class_only",
        "Only the last class has a classifier. Is each result stored inside the loop?",
        result=lambda all_theta: zeroed(all_theta, np.s_[:-1]),
    ),
    slip(
        "first_class_only",
        "Only the first class has a classifier. Each of the classes needs its own.",
        result=lambda all_theta: zeroed(all_theta, np.s_[1:]),
    ),
    slip(
        "last_class_skipped",
        "The last class has no classifier. Where does your loop end?",
        result=lambda all_theta: zeroed(all_theta, -1),
    ),
    slip(
        "one_classifier_returned",
        "You return the last classifier alone. all_theta has a row for each class.",
        result=lambda all_theta: all_theta[-1],
    ),
    slip(
        "lambda_fixed",
        "Your classifiers are trained with lambda = 0.1, whatever lambda is passed in.",
        strength=lambda lambda_: 0.1,
    ),
)


def _winner(scores: Array) -> Array:
    return np.asarray(scores.argmax(axis=1) + 1)


CHOICES = [
    slip(
        "probability_for_label",
        "You return the largest probability. The task asks which class has it.",
        choose=lambda scores: logistic(scores).max(axis=1),
    ),
    slip(
        "all_probabilities_returned",
        "You return every class's probability. The task asks for one label for each example.",
        choose=logistic,
    ),
    slip(
        "maximum_over_examples",
        "You find the best example for each class, not the best class for each example. "
        "Along which dimension is the maximum taken?",
        choose=lambda scores: _winner(scores.T),
    ),
    slip(
        "least_likely_class",
        "You choose the least likely class for each example.",
        choose=lambda scores: _winner(-scores),
    ),
]


def predict_one_vs_all(
    all_theta: Array, X: Array, add_bias: Step = with_ones, choose: Step = _winner
) -> Array:
    return np.asarray(choose(add_bias(X) @ all_theta.T))


PREDICT_ONE_VS_ALL = mistakes(
    predict_one_vs_all,
    CHOICES,
    network.BIASES,
    slip(
        "score_for_label",
        "You return the largest score. The task asks which class has it.",
        choose=lambda scores: scores.max(axis=1),
    ),
)


def predict(Theta1: Array, Theta2: Array, X: Array, choose: Step = _winner, **steps: Step) -> Array:
    return np.asarray(choose(network.forward(Theta1, Theta2, X, **steps)[-1]))


PREDICT = mistakes(predict, CHOICES, network.FORWARD)
