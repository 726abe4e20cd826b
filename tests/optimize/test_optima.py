"""Optima against scikit-learn, and against the course's data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from benchmarks.minimization.problems import random_logistic_problems
from pyported import costFunctionReg, fminunc, load, mapFeature, optimset, predict


def newton_theta(X, y, lambda_):
    # Weights set the penalty, whose own name changes in scikit-learn 1.10. 1e15 makes it vanish.
    weights = np.full(len(y), 1 / lambda_ if lambda_ else 1e15)
    model = LogisticRegression(solver="newton-cholesky", tol=1e-13)
    model.fit(X[:, 1:], y, sample_weight=weights)
    return np.concatenate([model.intercept_, model.coef_[0]])


@pytest.mark.parametrize("problem", random_logistic_problems(3, 6), ids=lambda p: p.name)
def test_random_logistic_fits(problem):
    theta, J, _ = fminunc(problem.cost_and_gradient, problem.x0, optimset(GradObj="on"))
    expected = newton_theta(*problem.data)
    assert_allclose(J, problem.cost(expected), rtol=1e-10)
    assert_allclose(theta, expected, atol=1e-4)


@pytest.mark.parametrize(("lambda_", "correct"), [(0, 105), (1, 98), (10, 88), (100, 72)])
def test_the_courses_lines_work_as_written(course_data, lambda_, correct):
    data = load(course_data / "ex2/ex2data2.txt")
    X, y, initial_theta = mapFeature(data[:, 0], data[:, 1]), data[:, 2], np.zeros((28, 1))

    options = optimset("GradObj", "on", "MaxIter", 400)
    theta, J, exit_flag = fminunc(
        lambda t: costFunctionReg(t, X, y, lambda_), initial_theta, options
    )

    assert exit_flag == 1
    assert_allclose(J, costFunctionReg(newton_theta(X, y, lambda_), X, y, lambda_)[0], rtol=1e-11)
    assert np.sum(predict(theta, X) == y) == correct
