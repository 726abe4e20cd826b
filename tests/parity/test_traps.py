"""The faults of docs/traps.md, each on an input that exposes it. Numbers are Octave's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat, savemat

import pyported as port
from pyported.ports import neural

X = np.array([[1.0, 1], [1, 2], [1, 4]])
TARGETS = np.array([1.0, 3, 4])
LABELS = np.array([1.0, 0, 1])
THETA = np.array([0.5, -0.25])
COST, GRADIENT = 0.76855452820629866, [-0.18676094343868552, -0.80922027464054003]


def exactly(value):
    return pytest.approx(value, rel=1e-14, abs=0)


@pytest.mark.parametrize("y_shape", [(3,), (3, 1), (1, 3)])
@pytest.mark.parametrize("theta_shape", [(2,), (2, 1), (1, 2)])
def test_columns_and_flat_vectors_do_not_broadcast(y_shape, theta_shape):
    J = port.computeCost(X, TARGETS.reshape(y_shape), np.reshape([0, 1], theta_shape))
    assert exactly(1 / 6) == J


def test_a_square_matrix_is_multiplied_as_a_matrix():
    assert port.computeCost([[1, 1], [1, 2]], [2, 3], [1, 2]) == 1.25


def test_theta_is_left_alone_and_its_intercept_unpenalised():
    theta = THETA.copy()
    for _ in range(2):
        J, grad = port.costFunctionReg(theta, X, LABELS, 2)
        assert [J, *grad] == exactly([COST, *GRADIENT])
    assert_array_equal(theta, THETA)


def test_descent_updates_all_parameters_at_once():
    theta, _ = port.gradientDescent(X, TARGETS, [0, 0], 0.1, 1)
    assert theta == exactly([0.26666666666666666, 0.76666666666666661])


@pytest.mark.parity
@pytest.mark.parametrize(("y", "cost"), [([1, 0], 4.2483542552915889e-18), ([0, 1], 40)])
def test_the_cost_is_right_where_the_plain_formula_takes_the_log_of_zero(reference, y, cost):
    args = np.array([0, 40]), np.array([[1, 1], [1, -1]]), np.array(y)
    assert port.costFunction(*args)[0] == exactly(cost)
    [(plain_formula,)] = reference("logistic/costFunction", [args])
    assert not np.isfinite(plain_formula)


def test_fminunc_survives_a_naive_cost_on_unscaled_features():
    scores = np.column_stack([np.ones(6), [30, 45, 60, 75, 90, 100]])
    y = np.array([0, 0, 1, 0, 1, 1])

    def naive(theta):
        h = 1 / (1 + np.exp(-scores @ theta))
        return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))

    theta, J, info = port.fminunc(naive, np.zeros(2))
    assert 0.41665671868632043 - 1e-8 < J <= 0.41665671868632043 + 1e-12
    assert_allclose(theta, [-5.55117, 0.0826271], rtol=1e-3)
    assert info > 0


@pytest.mark.parametrize("shape", [(2,), (2, 1)])
def test_converged_results_do_not_depend_on_the_optimizer_or_the_shape(shape):
    def cost(theta):
        return port.costFunctionReg(theta, X, LABELS, 2)

    options = port.optimset("GradObj", "on", "TolFun", 1e-15, "TolX", 1e-15)
    for minimize in port.fminunc, port.fmincg:
        theta = minimize(cost, np.zeros(shape), options)[0]
        assert theta.shape == shape
        assert_allclose(theta.ravel(), [0.43925495257293995, 0.11018304299817674], atol=1e-7)
        assert cost(theta)[0] == exactly(0.63040173035795699)


def test_deviations_divide_by_m_minus_one_and_gaussian_variances_by_m():
    table = [[1, 10], [2, 30], [6, 20]]
    assert port.featureNormalize(table)[2] == exactly([2.6457513110645907, 10])
    assert port.estimateGaussian(table)[1] == exactly([4.666666666666667, 66.666666666666671])


def test_parameters_unroll_by_columns():
    # The movies are [1 3 5; 2 4 6] and the one user is [1 0 0], so the predictions are 1 and 2.
    J, _ = port.cofiCostFunc([1, 2, 3, 4, 5, 6, 1, 0, 0], [[1], [2]], [[1], [1]], 1, 2, 3, 0)
    assert J == 0


def test_labels_run_from_one_to_ten():
    weights = np.column_stack([np.full(10, -0.5), np.ones(10)]) * np.arange(10)[:, None]
    assert_array_equal(port.predictOneVsAll(weights, [[1], [0]]), [10, 1])
    assert_array_equal(neural.predict([[0, 9]], weights, [[1], [-1]]), [10, 1])


def test_small_integer_labels_do_not_wrap(tmp_path):
    savemat(tmp_path / "labels.mat", {"y": LABELS.astype(np.uint8)})
    y = loadmat(tmp_path / "labels.mat")["y"]
    assert y.dtype == np.uint8
    assert port.costFunction(THETA, X, y)[0] == exactly(0.74772119487296529)


def test_pca_follows_octaves_svd_conventions():
    # The covariance of these two rows is A A' / 2 for A = [3 1; 2 4], so it has A's U.
    U, S = port.pca([[3, 2], [1, 4]])
    assert_allclose(np.sqrt(2 * S), np.diag([5.1166727360169268, 1.9543950758485487]), rtol=1e-14)
    assert U[:, 0] == exactly([-0.52573111211913359, -0.85065080835203988])


def test_an_empty_cluster_attracts_no_points():
    centroids = port.computeCentroids([[0.0], [10.0]], [2, 3], 3)
    assert_array_equal(port.findClosestCentroids([[1.0], [9.0]], centroids), [2, 3])
