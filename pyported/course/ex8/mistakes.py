"""Known mistakes in anomaly detection and collaborative filtering."""

import numpy as np

from pyported.course import penalty, regression
from pyported.course.arrays import roll, unchanged, unroll
from pyported.course.ex8.cases import shapes
from pyported.course.mistake_builders import Step, mistakes, restated, slip, variants
from pyported.course.penalty import regularise, without_bias
from pyported.values import Array


def gaussian(
    X: Array, centre: Step = lambda X: X.mean(axis=0), spread: Step = lambda X: X.var(axis=0)
) -> tuple[Array, Array]:
    return centre(X), spread(X)


GAUSSIAN = mistakes(
    gaussian,
    slip(
        "variance_divides_by_m_minus_1",
        "Your variance divides by m-1, as Octave's var does by default. Compare the formula.",
        spread=lambda X: X.var(axis=0, ddof=1),
    ),
    slip(
        "std_for_variance",
        "You return the standard deviation. What does the 2 in sigma2 stand for?",
        spread=lambda X: X.std(axis=0),
    ),
    slip(
        "variance_not_centred",
        "Your variance measures the distance from zero, not from the feature's mean.",
        spread=lambda X: np.mean(X**2, axis=0),
    ),
    slip(
        "variance_not_averaged",
        "Your variance is a total over the examples, so it grows with their number.",
        spread=lambda X: X.var(axis=0) * len(X),
    ),
    slip(
        "statistics_of_examples",
        "You get a mean and a variance for each example. Each feature should have one.",
        centre=lambda X: X.mean(axis=1),
        spread=lambda X: X.var(axis=1),
    ),
)


def threshold(
    yval: Array,
    pval: Array,
    flag: Step = np.less,
    score: Step = lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
) -> tuple[float, float]:
    epsilons = np.linspace(pval.min(), pval.max(), 1001)
    flagged, anomalous = flag(pval, epsilons[:, None]), yval == 1
    counts = (np.sum(a & b, axis=1) for a in (flagged, ~flagged) for b in (anomalous, ~anomalous))
    scores = np.nan_to_num(score(*counts))
    return epsilons[scores.argmax()], scores.max()


def _harmonic_mean(precision: Array, recall: Array) -> Array:
    """As students write it, so that rounding breaks a tie as it does for them."""
    return np.asarray(2 * precision * recall / (precision + recall))


THRESHOLD = mistakes(
    threshold,
    slip(
        "likely_examples_flagged",
        "You flag the examples above the threshold. Is an anomaly likely or unlikely?",
        flag=np.greater,
    ),
    slip(
        "f1_halved",
        "The threshold is right, but your F1 is half what it should be. A perfect F1 is 1.",
        score=lambda tp, fp, fn, tn: tp / (2 * tp + fp + fn),
    ),
    slip(
        "accuracy_for_f1",
        "You score by accuracy, which looks good even if rare anomalies are all missed.",
        score=lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn),
    ),
    slip(
        "true_negatives_for_false",
        "Your recall counts normal examples that were left alone. What is a false negative?",
        score=lambda tp, fp, fn, tn: _harmonic_mean(tp / (tp + fp), tp / (tp + tn)),
    ),
    slip(
        "f1_brackets",
        "Only the first term of F1's denominator divides, so your score can pass 1.",
        score=lambda tp, fp, fn, tn: 3 * tp / (tp + fn),
    ),
)


def cost(
    params: Array,
    Y: Array,
    R: Array,
    users: int,
    movies: int,
    features: int,
    lambda_: float,
    *,
    cost_mask: Step = unchanged,
    loss: Step = lambda errors, R: np.sum(errors**2) / 2,
    gradient_mask: Step = unchanged,
    summed: Step = np.matmul,
    penalised: slice = np.s_[:],
    result: Step = unroll,
    **steps: Step,
) -> tuple[float, Array]:
    X, Theta = roll(params, shapes(params, Y, R, users, movies, features))
    errors = X @ Theta.T - Y
    steps = {"cost_weights": unchanged, "gradient_weights": unchanged, **steps}
    costs, shrinkages = zip(*(regularise(W, lambda_, 1, **steps) for W in (X, Theta)), strict=True)
    slopes = errors * gradient_mask(R)
    return (
        loss(errors * cost_mask(R), R) + sum(costs[penalised]),
        result(summed(slopes, Theta) + shrinkages[0], summed(slopes.T, X) + shrinkages[1]),
    )


def _last_rating(slopes: Array, factors: Array) -> Array:
    """Each row's last term, in a loop that skips what is not rated."""
    last = slopes.shape[1] - 1 - np.argmax(slopes[:, ::-1] != 0, axis=1)
    return np.asarray(np.take_along_axis(slopes, last[:, None], axis=1) * factors[last])


COST = mistakes(
    cost,
    penalty.COST_MISSING,
    penalty.GRADIENT_MISSING,
    penalty.SIZES[:2],
    slip(
        "unrated_in_cost",
        "Your cost counts movies that a user has not rated, as if the rating were 0. "
        "What is R for?",
        cost_mask=np.ones_like,
    ),
    slip(
        "unrated_in_gradient",
        "Your gradient counts movies that a user has not rated. "
        "It needs the same terms as the cost.",
        gradient_mask=np.ones_like,
    ),
    restated(
        regression.SQUARED_ERRORS,
        "cost_not_halved",
        loss=lambda errors, R: np.sum(errors**2),
    ),
    slip(
        "cost_averaged",
        "You divide the errors by the number of ratings. This cost is a total.",
        loss=lambda errors, R: np.sum(errors**2) / (2 * np.sum(R)),
    ),
    slip(
        "errors_not_squared",
        "The errors are added as they are, so ratings guessed too high and too low cancel.",
        loss=lambda errors, R: np.sum(errors) / 2,
    ),
    slip(
        "cost_not_summed",
        "Your cost has an entry for each user. In Octave, one sum of a matrix leaves a row.",
        loss=lambda errors, R: np.sum(errors**2, axis=0) / 2,
    ),
    restated(
        regression.PENALTIES,
        "penalty_not_halved",
        cost_factor=lambda lambda_, m: lambda_,
    ),
    restated(
        regression.PENALTIES,
        "gradient_penalty_halved",
        gradient_factor=lambda lambda_, m: lambda_ / 2,
    ),
    slip(
        "first_feature_exempt_in_cost",
        "Your cost exempts the first feature from the penalty. This model has no bias term.",
        cost_weights=without_bias,
    ),
    slip(
        "first_feature_exempt_in_gradient",
        "Your gradient exempts the first feature from the penalty. This model has no bias term.",
        gradient_weights=without_bias,
    ),
    slip(
        "movies_penalised_only",
        "The penalty in your cost covers X but not Theta. Both are being learned.",
        penalised=np.s_[:1],
    ),
    slip(
        "users_penalised_only",
        "The penalty in your cost covers Theta but not X. Both are being learned.",
        penalised=np.s_[1:],
    ),
    slip(
        "user_gradient_missing",
        "X_grad is right, but Theta_grad is still zero.",
        result=lambda X_grad, Theta_grad: unroll(X_grad, 0 * Theta_grad),
    ),
    slip(
        "movie_gradient_missing",
        "Theta_grad is right, but X_grad is still zero.",
        result=lambda X_grad, Theta_grad: unroll(0 * X_grad, Theta_grad),
    ),
    variants(
        "gradient_last_rating_only",
        "Only the last rating of each movie or user counts in your gradient. "
        "Does each pass of the loop overwrite the total?",
        {"summed": _last_rating},
        {"summed": lambda slopes, factors: slopes[:, -1:] @ factors[-1:]},
    ),
    slip(
        "gradients_swapped",
        "The two gradients are right, but in the opposite order to the parameters.",
        result=lambda X_grad, Theta_grad: unroll(Theta_grad, X_grad),
    ),
)
