"""When an answer is right although it differs from the reference's."""

import numpy as np

from pyported.course.anchoring import TOLERANCE
from pyported.course.arrays import with_ones
from pyported.course.draw import lead
from pyported.course.regression import logistic
from pyported.values import Array

Values = tuple[Array, ...]  # an answer's may be anything, until ``_alike`` has accepted it


def _alike(expected: Array, actual: Array) -> bool:
    """Whether ``actual`` is finite real numbers in the shape of ``expected``."""
    numbers = np.asarray(actual)
    same_form = numbers.dtype.kind == "f" and numbers.shape == np.shape(expected)
    return same_form and bool(np.isfinite(numbers).all())


def same_probabilities(args: Values, expected: Values, actual: Values, slack: float = 1) -> bool:
    """Optimisers stop at different points near the optimum, but their classifiers agree."""
    X, (want,), (got,) = with_ones(args[0]), expected, actual
    if not _alike(want, got) or np.shape(want)[-1:] != X.shape[1:]:
        return False
    return np.allclose(logistic(X @ want.T), logistic(X @ got.T), rtol=0, atol=0.004 * slack)


# On the course's own data, these are within one validation example of each other.
_COURSE_ANSWERS = ((1, 0.1), (0.3, 0.1), (3, 0.1))
# Grids and solvers differ on the very best pair, but agree on its region. For the best pair of each
# of ex6's validation sets, these are the ranges of C and of sigma.
_GOOD_PAIRS: dict[tuple[float, ...], tuple[tuple[float, float], ...]] = {
    (0.3, 0.1): ((0, 2.5), (0, 0.25)),
    (30, 0.1): ((1.5, np.inf), (0, 0.25)),
    (30, 1): ((0, np.inf), (0.15, np.inf)),
}


def best_pair(args: Values, expected: Values, actual: Values) -> bool:
    """A pair in the same region as the best, or one of the constants that the course allows."""
    if not all(map(_alike, expected, actual)) or min(actual) <= 0:
        return False
    if region := _GOOD_PAIRS.get(tuple(map(float, expected))):
        inside = all(low <= got <= high for got, (low, high) in zip(actual, region, strict=True))
        return inside or any(np.allclose(actual, pair) for pair in _COURSE_ANSWERS)
    return np.allclose(actual, expected)  # it is being compared with a known mistake's pair


def any_nearest(args: Values, expected: Values, actual: Values, slack: float = 1) -> bool:
    """A point that is equally near two centroids may go to either."""
    (X, centroids), (want,), (got,) = args, expected, actual
    if not _alike(want, got) or np.shape(want) != (len(X),):
        return False
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    chosen = got[:, None] == np.arange(1, len(centroids) + 1)
    nearest = np.any(chosen & (distances == distances.min(axis=1, keepdims=True)), axis=1)
    return bool(np.all((got == want) | (nearest & (lead(-distances) == 0))))


def _diagonal_matrix(S: Array) -> Array:
    return np.diag(S) if np.ndim(S) == 1 else np.asarray(S)


def same_components(args: Values, expected: Values, actual: Values, slack: float = 1) -> bool:
    """Each direction may point either way, and S may be just its diagonal, as NumPy gives it."""
    (U, S), (got_U, got_S) = ((U, _diagonal_matrix(S)) for U, S in (expected, actual))
    allowed = slack * TOLERANCE
    if not (_alike(U, got_U) and _alike(S, got_S) and np.allclose(got_S, S, allowed, allowed)):
        return False
    signs = np.sign(np.sum(U * got_U, axis=0))
    determined = np.abs(np.diag(S)) > 1e-9
    return np.allclose((got_U * signs)[:, determined], U[:, determined], rtol=0, atol=allowed)


def same_anomalies(args: Values, expected: Values, actual: Values, slack: float = 1) -> bool:
    """Any threshold between the same two probabilities flags the same examples."""
    if not all(map(_alike, expected, actual)):
        return False
    pval, (epsilon, F1), (got_epsilon, got_F1) = args[1], expected, actual
    low = pval[pval < epsilon].max(initial=-np.inf)
    high = pval[pval >= epsilon].min(initial=np.inf)
    rounding = TOLERANCE * pval.max()
    same_score = np.isclose(got_F1, F1, slack * TOLERANCE, slack * TOLERANCE)
    return bool(low - rounding <= got_epsilon <= high + rounding and same_score)
