import numpy as np
from numpy.testing import assert_allclose

from pyported import fmincg, optimset

POWERS = np.vander(np.linspace(-1, 1.3, 12), 9, increasing=True)
Y = np.sin(np.arange(12))


def squares(theta, X, y):
    errors = X @ theta.ravel() - y
    return errors @ errors / 2, errors @ X


def test_it_converges_on_an_ill_conditioned_fit_with_extra_arguments():
    theta, fX, i = fmincg(squares, np.zeros((9, 1)), optimset("MaxIter", 200), POWERS, Y)
    assert theta.shape == (9, 1)
    assert_allclose(theta.ravel(), np.linalg.lstsq(POWERS, Y)[0], rtol=1e-5)
    assert fX.shape == (i,)
    assert np.all(np.diff(fX) <= 0)
    assert fX[-1] == squares(theta, POWERS, Y)[0]


def test_of_many_minima_it_finds_the_shortest_as_conjugate_gradients_would():
    theta, _, _ = fmincg(squares, np.zeros(9), optimset("MaxIter", 200), POWERS[::2], Y[::2])
    assert_allclose(theta, np.linalg.pinv(POWERS[::2]) @ Y[::2], atol=1e-8)


def test_maxiter_limits_iterations_or_if_negative_calls():
    assert fmincg(squares, np.zeros(9), optimset("MaxIter", 5), POWERS, Y)[2] == 5
    calls = []
    fmincg(lambda t: calls.append(t) or squares(t, POWERS, Y), np.zeros(9), {"MaxIter": -8})
    assert 8 <= len(calls) <= 10


def test_a_start_at_the_minimum_takes_no_iteration():
    x, fX, i = fmincg(lambda x: (x @ x, 2 * x), [0, 0])
    assert (x.tolist(), fX.tolist(), i) == ([0, 0], [], 0)


def test_it_ends_where_the_cost_falls_for_ever():
    """With every label 0, the best intercept is minus infinity."""
    X = np.c_[np.ones(20), np.random.default_rng(0).normal(size=(20, 3))]
    calls = []

    def cost(theta):
        calls.append(theta)
        assert len(calls) < 20_000
        h, rest = 1 / (1 + np.exp(-X @ theta)), np.r_[0, theta[1:]]
        return -np.mean(np.log(1 - h)) + rest @ rest / 400, (X.T @ h + rest / 10) / 20

    theta, costs, _ = fmincg(cost, np.zeros(4), optimset("MaxIter", 400))
    assert theta[0] < -20 and costs[-1] < 1e-9
