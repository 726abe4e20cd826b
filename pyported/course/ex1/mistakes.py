"""Known mistakes in linear regression."""

import numpy as np

from pyported.course import regression
from pyported.course.arrays import unchanged, with_ones, zeroed
from pyported.course.mistake_builders import Step, mistakes, restated, slip, variants
from pyported.values import Array


def cost(X: Array, y: Array, theta: Array, **steps: Step) -> float:
    return regression.regression(theta, X, y, 0, **steps)[0]


COST = mistakes(cost, regression.SQUARED_ERRORS, regression.AVERAGES)


def _slope(X: Array, y: Array, theta: Array) -> Array:
    return regression.regression(theta, X, y)[1]


def descent(
    X: Array,
    y: Array,
    theta: Array,
    alpha: float,
    num_iters: int,
    slope: Step = lambda X, y, path, alpha: _slope(X, y, path[-1]),
    rate: Step = lambda alpha, m: alpha,
    move: Step = np.subtract,
    history: Step = lambda costs: costs[1:],
) -> tuple[Array, Array]:
    path = [theta]
    for _ in range(int(num_iters)):
        path.append(move(path[-1], rate(alpha, len(y)) * slope(X, y, path, alpha)))
    return path[-1], history(np.array([cost(X, y, point) for point in path]))


def _one_at_a_time(X: Array, y: Array, path: list[Array], alpha: float) -> Array:
    theta = path[-1].copy()
    for j in range(len(theta)):
        theta[j] -= alpha * _slope(X, y, theta)[j]
    return np.asarray((path[-1] - theta) / alpha)


DESCENT = mistakes(
    descent,
    slip(
        "not_simultaneous",
        "Later parameters are updated from the new values of earlier ones. "
        "Within a step, every update must start from the same theta.",
        slope=_one_at_a_time,
    ),
    slip(
        "stale_gradient",
        "Every step repeats the first one. "
        "Is something computed before the loop that changes in it?",
        slope=lambda X, y, path, alpha: _slope(X, y, path[0]),
    ),
    slip(
        "gradient_accumulates",
        "Each step also contains all the earlier ones. Is a running sum reset inside the loop?",
        slope=lambda X, y, path, alpha: sum(_slope(X, y, point) for point in path),
    ),
    slip(
        "gradient_without_features",
        "Every parameter moves by the same amount. "
        "Each error is weighted by a parameter's feature.",
        slope=lambda X, y, path, alpha: _slope(X, y, path[-1])[0],
    ),
    restated(
        regression.SQUARED_ERRORS,
        "row_minus_column",
        slope=lambda X, y, path, alpha: X.T @ (np.sum(X @ path[-1]) / len(y) - y),
    ),
    restated(
        regression.GRADIENTS,
        "gradient_summed",
        slope=lambda X, y, path, alpha: np.sum(_slope(X, y, path[-1])),
    ),
    restated(
        regression.GRADIENTS,
        "gradient_last_example_only",
        slope=lambda X, y, path, alpha: _slope(X[-1:], y[-1:], path[-1]) / len(y),
    ),
    slip(
        "ascent",
        "Your steps go uphill: the cost rises. Check the sign of the update and of the errors.",
        rate=lambda alpha, m: -alpha,
    ),
    slip(
        "step_not_averaged",
        "Your steps are m times too long. The gradient is an average over the examples.",
        rate=lambda alpha, m: alpha * m,
    ),
    slip(
        "step_halved",
        "Your steps are half as long as they should be. What happens to the cost's 1/2 "
        "when you differentiate the square?",
        rate=lambda alpha, m: alpha / 2,
    ),
    slip(
        "alpha_ignored",
        "Your steps are the whole gradient: the learning rate has no effect.",
        rate=lambda alpha, m: 1,
    ),
    variants(
        "replaced_by_step",
        "A parameter is replaced by its step, not moved by it. "
        "Is its old value missing from the update, or is there an = where a - belongs?",
        {"move": lambda theta, step: step},
        {"move": lambda theta, step: np.append(step[0], (theta - step)[1:])},
        {"move": lambda theta, step: np.append((theta - step)[0], step[1:])},
    ),
    slip(
        "history_before_step",
        "theta is right, but J_history holds the cost before each step, not after it.",
        history=lambda costs: costs[:-1],
    ),
    slip(
        "history_with_start",
        "theta is right, but J_history also holds the starting cost. "
        "It has one entry for each step.",
        history=unchanged,
    ),
    variants(
        "history_twice",
        "theta is right, but J_history gets two entries for each step. Is the cost recorded twice?",
        {"history": lambda costs: np.repeat(costs[1:], 2)},
        {"history": lambda costs: np.repeat(costs, 2)[1:-1]},
    ),
    slip(
        "history_last_only",
        "theta is right, but only the last entry of J_history is filled. Is that line in the loop?",
        history=lambda costs: zeroed(costs[1:], np.s_[:-1]),
    ),
    slip(
        "history_empty",
        "theta is right, but J_history is never filled. It records the cost after each step.",
        history=lambda costs: 0 * costs[1:],
    ),
)

DESCENT_MULTI = DESCENT + mistakes(
    descent,
    slip(
        "two_parameters",
        "Only the first two parameters move. This version must handle any number of them.",
        slope=lambda X, y, path, alpha: zeroed(_slope(X, y, path[-1]), np.s_[2:]),
    ),
    slip(
        "three_parameters",
        regression.THREE_PARAMETERS,
        slope=lambda X, y, path, alpha: regression.first_three(_slope(X, y, path[-1])),
    ),
)


def normalize(
    X: Array,
    centre: Step = lambda X: X.mean(axis=0),
    spread: Step = lambda X: X.std(axis=0, ddof=1),
    scale: Step = lambda X, mu, sigma: (X - mu) / sigma,
    report: Step = lambda X, mu, sigma: (mu, sigma),
) -> tuple[Array, ...]:
    mu, sigma = centre(X), spread(X)
    return scale(X, mu, sigma), *report(X, mu, sigma)


NORMALIZE = mistakes(
    normalize,
    slip(
        "std_divides_by_m",
        "Your standard deviation divides by m, as NumPy's does by default. "
        "Octave's divides by m-1.",
        spread=lambda X: X.std(axis=0),
    ),
    slip(
        "range_for_std",
        "You scale by each feature's range. This exercise asks for another measure of spread.",
        spread=lambda X: np.ptp(X, axis=0),
    ),
    slip(
        "variance_for_std",
        "You scale by the variance. How is the standard deviation related to it?",
        spread=lambda X: X.var(axis=0, ddof=1),
    ),
    slip(
        "statistics_of_whole_matrix",
        "One mean and one spread serve for the whole matrix. Each feature needs its own.",
        centre=np.mean,
        spread=lambda X: X.std(ddof=1),
    ),
    slip(
        "not_centred",
        "X_norm is scaled but not centred. Does the division start again from the original X?",
        scale=lambda X, mu, sigma: X / sigma,
    ),
    slip(
        "not_scaled",
        "X_norm is centred but not scaled: sigma is computed and never used.",
        scale=lambda X, mu, sigma: X - mu,
    ),
    slip(
        "only_mean_scaled",
        "Only the mean is divided by sigma. Division comes before subtraction without brackets.",
        scale=lambda X, mu, sigma: X - mu / sigma,
    ),
    slip(
        "mu_is_centred_matrix",
        "X_norm is right, but mu holds the centred data. The caller needs the means themselves.",
        report=lambda X, mu, sigma: (X - mu, sigma),
    ),
    slip(
        "statistics_not_returned",
        "X_norm is right, but mu and sigma are still zero. "
        "New examples cannot be scaled without them.",
        report=lambda X, mu, sigma: (0 * mu, 0 * sigma),
    ),
)


def normal_equation(
    X: Array, y: Array, design: Step = unchanged, invert: Step = np.linalg.pinv
) -> Array:
    X = design(X)
    return np.asarray(invert(X.T @ X) @ X.T @ y)


NORMAL_EQUATION = mistakes(
    normal_equation,
    slip("inverse_missing", "Nothing is inverted in your formula for theta.", invert=unchanged),
    slip(
        "inverse_of_each_element",
        "You take the reciprocal of each element, which is not the inverse of the matrix.",
        invert=np.reciprocal,
    ),
    slip("ones_added_twice", "You add a column of ones, but X already has one.", design=with_ones),
)
