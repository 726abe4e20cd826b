"""The ports against mathematics and scikit-learn, without Octave."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression, Ridge

import pyported as port
from pyported.errors import DivergenceError
from pyported.ports.logistic import _hessian
from tests.parity import cases
from tests.parity.cases import design

pytestmark = pytest.mark.filterwarnings("error")
generators = st.integers(0, 2**32).map(np.random.default_rng)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("cost", "calls", "position"),
    [
        (port.linearRegCostFunction, cases.linear_penalised, 2),
        (port.costFunction, cases.logistic, 0),
        (port.costFunctionReg, cases.logistic_penalised, 0),
        (port.nnCostFunction, cases.network_costs, 0),
        (port.cofiCostFunc, cases.rating_costs, 0),
    ],
)
@settings(max_examples=3)
@given(rng=generators)
def test_gradients_match_finite_differences(cost, calls, position, rng):
    for args in calls(rng):
        if np.size(args[position]) < 200:

            def moved(theta, args=args):
                return cost(*args[:position], theta, *args[position + 1 :])

            numerical = port.computeNumericalGradient(moved, args[position])
            assert_allclose(cost(*args)[1], numerical, atol=1e-7)


def test_costs_are_right_at_scores_of_a_thousand():
    X, theta = [[1, 1], [1, -1]], [0, 1000]
    J, grad = port.costFunction(theta, X, [0, 1])
    assert (J, *grad) == (1000, 0, 1)
    J, grad = port.costFunction(theta, X, [1, 0])
    assert np.abs([J, *grad]).max() < 1e-300
    assert port.nnCostFunction([0, 0, 1000, -1000, 0, 0], 1, 1, 2, [[1]], [2], 0)[0] == 2000
    assert_array_equal(port.sigmoid([-1000, 1000]), [0, 1])


def test_sigmoid_gradient_keeps_its_digits_in_both_tails():
    assert_allclose(port.sigmoidGradient([-50, 50]), np.exp(-50), rtol=1e-15)


@pytest.mark.parametrize(
    ("descent", "hypothesis"),
    [(port.gradientDescentReg, np.asarray), (port.logisticDescentReg, port.sigmoid)],
)
def test_regularized_descent_is_the_shrinking_form(descent, hypothesis, rng):
    m, alpha, lambda_ = 20, 0.1, 3
    X, y, start = design(rng, m, 4), rng.random(m) < 0.5, rng.normal(size=4)
    theta = start
    shrinkage = np.array([1, *[1 - alpha * lambda_ / m] * 3])
    for _ in range(30):
        theta = theta * shrinkage - alpha / m * X.T @ (hypothesis(X @ theta) - y)
    assert_allclose(descent(X, y, start, alpha, 30, lambda_)[0], theta, rtol=1e-12)


@pytest.mark.parametrize("descent", [port.gradientDescentReg, port.logisticDescentReg])
@pytest.mark.parametrize("steps", [1, 40, 41, 3000])
def test_divergence_is_reported_with_its_remedy(descent, steps, rng):
    X, y = design(rng, 20, 3) * [1, 50, 50], rng.random(20) < 0.5
    with pytest.raises(DivergenceError, match="Lower alpha, or scale the features"):
        descent(X, y, np.zeros(3), 0.5, steps, 1)


@settings(max_examples=20)
@given(rng=generators, noise=st.sampled_from([0, 1e-9, 1]))
def test_rounding_at_the_optimum_is_not_divergence(rng, noise):
    X = design(rng, 20, 3)
    y = X @ rng.normal(0, 1e6, 3) + noise * rng.normal(size=20)
    best = port.normalEqn(X, y)
    assert_allclose(port.gradientDescent(X, y, best, 0.3, 50)[0], best, rtol=1e-9)


@pytest.mark.parametrize(("m", "n"), [(50, 4), (5, 30)])
def test_the_normal_equation_is_ridge_regression(rng, m, n):
    X, y = design(rng, m, n), rng.normal(size=m)
    X[:, -1] = X[:, 1]
    ridge = Ridge(alpha=2.5).fit(X[:, 1:], y)
    assert_allclose(port.normalEqnReg(X, y, 2.5), [ridge.intercept_, *ridge.coef_], rtol=1e-10)
    assert_allclose(port.normalEqnReg(X, y, 0), np.linalg.pinv(X, rtol=1e-10) @ y, rtol=1e-10)


def solved_in_fractions(X, y, lambda_):
    X, y = (np.vectorize(Fraction, otypes=[object])(array) for array in (X, y))
    system = np.column_stack([X.T @ X, X.T @ y])
    for j in range(1, len(system)):
        system[j, j] += lambda_
    for j in range(len(system)):
        system[j] /= system[j, j]
        others = np.arange(len(system)) != j
        system[others] -= np.outer(system[others, j], system[j])
    return system[:, -1].astype(float)


@pytest.mark.parametrize("lambda_", [0, 1])
@pytest.mark.parametrize(("degree", "rtol"), [(2, 1e-12), (5, 1e-10), (9, 1e-7)])
def test_the_normal_equation_is_accurate_on_raw_powers(rng, lambda_, degree, rtol):
    X = np.column_stack([np.ones(25), port.polyFeatures(np.linspace(4, 100, 25), degree)])
    y = rng.normal(size=25)
    assert_allclose(port.normalEqnReg(X, y, lambda_), solved_in_fractions(X, y, lambda_), rtol=rtol)


def test_penalising_two_parameters_turns_a_quartic_into_a_quadratic(rng):
    X = np.column_stack([np.ones(9), port.polyFeatures(np.linspace(-1, 2, 9), 4)])
    y = rng.normal(size=9)
    theta = port.normalEqnReg(X, y, [0, 0, 0, 1e12, 1e12])
    assert_allclose(theta, [*port.normalEqn(X[:, :3], y), 0, 0], atol=1e-10)
    assert np.abs(port.normalEqn(X, y)[3:]).min() > 0.01


def test_logistic_optima_are_scikit_learns(rng):
    X, y = design(rng, 90, 5), rng.integers(1, 4, 90)
    all_theta = port.oneVsAll(X[:, 1:], y, 3, 2)
    for label, theta in enumerate(all_theta, 1):
        # Halving the weights doubles the penalty, whose own name changes in scikit-learn 1.10.
        fitted = LogisticRegression(tol=1e-12, solver="newton-cholesky")
        fitted.fit(X[:, 1:], y == label, sample_weight=np.full(90, 1 / 2))
        assert_allclose(theta, [*fitted.intercept_, *fitted.coef_[0]], atol=1e-5)


def test_the_hessian_that_guides_training_is_the_gradients_derivative(rng):
    X, y, theta = design(rng, 30, 4), rng.random(30) < 0.5, rng.normal(size=4)
    lambda_ = np.array([9.0, 1, 2, 3])
    rows = [
        port.computeNumericalGradient(
            lambda t, j=j: port.costFunctionReg(t, X, y, lambda_)[1][j], theta
        )
        for j in range(4)
    ]
    assert_allclose(_hessian(X, theta, lambda_), rows, atol=1e-8)


def test_a_cost_in_blocks_is_the_sum_of_its_parts(rng):
    X, y, theta = design(rng, 3000, 400), rng.random(3000) < 0.5, rng.normal(0, 0.05, 400)
    parts = [np.hstack(port.costFunction(theta, X[i::3], y[i::3])) for i in range(3)]
    assert_allclose(np.hstack(port.costFunction(theta, X, y)), np.mean(parts, axis=0), atol=1e-14)


def test_densities_survive_a_determinant_that_underflows(rng):
    variances = np.full(400, 0.1)
    X = rng.normal(0, 0.3, (3, 400))
    expected = np.exp(multivariate_normal(np.zeros(400), variances).logpdf(X))
    assert expected.min() > variances.prod() == 0
    assert_allclose(port.multivariateGaussian(X, np.zeros(400), variances), expected, rtol=1e-11)


def test_unrated_entries_may_be_nan():
    R, params = np.array([[1, 0], [1, 1]]), np.arange(4.0)
    results = [
        np.concatenate(
            [*port.cofiCostFunc(params, Y, R, 2, 2, 1, 1), *port.normalizeRatings(Y, R)], axis=None
        )
        for Y in ([[5, filler], [3, 4]] for filler in (0, np.nan, np.inf))
    ]
    assert_array_equal(results, [results[0]] * 3)


def test_all_components_recover_the_data(rng):
    X = rng.normal(size=(3, 6))
    U, S = port.pca(X)
    assert_allclose(U @ S @ U.T, X.T @ X / 3, atol=1e-14)
    assert_allclose(port.recoverData(port.projectData(X, U, 3), U, 3), X, atol=1e-14)


def peak_memory(function, *args):
    tracemalloc.start()
    try:
        function(*args)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_finding_centroids_needs_less_memory_than_the_points(rng):
    X = rng.normal(size=(1_000_000, 3))
    assert peak_memory(port.findClosestCentroids, X, X[:16]) < X.nbytes / 2


@pytest.mark.parametrize("order", "CF")
def test_costs_do_not_copy_a_slice_of_a_table(rng, order):
    data = np.asarray(rng.random((20_000, 41)) < 0.5, float, order=order)
    X, y, theta = data[:, :-1], data[:, -1], np.zeros(40)
    assert peak_memory(port.costFunctionReg, theta, X, y, 1) < X.nbytes / 4
    assert peak_memory(port.linearRegCostFunction, X, y, theta, 1) < X.nbytes / 4
    assert peak_memory(port.computeCost, X, y, theta) < X.nbytes / 4
