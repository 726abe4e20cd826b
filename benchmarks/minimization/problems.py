"""The three sets of problems. Costs are the plain formulas, which overflow as a student's do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from benchmarks.minimization.standard import STARTS


@dataclass(frozen=True)
class Problem:
    name: str
    cost_name: str  # the function in problem_costs.m, called as cost_name(x, *data)
    data: tuple
    x0: np.ndarray
    cost: Callable
    cost_and_gradient: Callable


def least_squares(residuals, x0):
    def cost(x):
        r, _ = residuals(x)
        return r @ r

    def cost_and_gradient(x):
        r, jacobian = residuals(x)
        return r @ r, 2 * (r @ jacobian())

    name = residuals.__name__
    return Problem(name, name, (), np.array(x0, dtype=float), cost, cost_and_gradient)


def logistic(name, X, y, lambda_):
    m = len(y)

    def cost_and_gradient(theta, with_gradient=True):
        h = 1 / (1 + np.exp(-(X @ theta)))
        rest = theta[1:]
        J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m + lambda_ / (2 * m) * (rest @ rest)
        if not with_gradient:
            return J
        grad = X.T @ (h - y) / m
        grad[1:] += lambda_ / m * rest
        return J, grad

    return _regression(name, "logistic_cost", X, y, lambda_, cost_and_gradient)


def linear(name, X, y, lambda_):
    m = len(y)

    def cost_and_gradient(theta, with_gradient=True):
        errors = X @ theta - y
        rest = theta[1:]
        J = (errors @ errors + lambda_ * (rest @ rest)) / (2 * m)
        if not with_gradient:
            return J
        grad = X.T @ errors / m
        grad[1:] += lambda_ / m * rest
        return J, grad

    return _regression(name, "linear_cost", X, y, lambda_, cost_and_gradient)


def _regression(name, cost_name, X, y, lambda_, both):
    data = (X, y, float(lambda_))
    return Problem(name, cost_name, data, np.zeros(X.shape[1]), lambda t: both(t, False), both)


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def standard_problems():
    return [least_squares(residuals, x0) for residuals, x0 in STARTS.items()]


def course_problems(folder: Path):
    exams = np.loadtxt(folder / "ex2/ex2data1.txt", delimiter=",")
    u, v, passed = np.loadtxt(folder / "ex2/ex2data2.txt", delimiter=",").T.copy()
    mapped = np.column_stack([u ** (i - j) * v**j for i in range(7) for j in range(i + 1)])
    dam = loadmat(folder / "ex5/ex5data1.mat")
    powers = dam["X"] ** np.arange(1, 9)
    scaled = with_ones((powers - powers.mean(axis=0)) / powers.std(axis=0, ddof=1))
    return [
        logistic("ex2data1", with_ones(exams[:, :2]), exams[:, 2].copy(), 0),
        *(logistic(f"ex2data2, λ = {k}", mapped, passed, k) for k in (0, 0.01, 1, 10, 100)),
        *(linear(f"ex5, λ = {k}", scaled, dam["y"].ravel(), k) for k in (0, 1, 3)),
    ]


def random_logistic_problems(seed: int, count: int):
    """Every second one is badly scaled: its features' scales run from 0.1 to 100."""
    rng = np.random.default_rng(seed)
    problems = []
    for index in range(count):
        n = int(rng.integers(3, 61))
        m = int(rng.integers(8 * n, 20 * n))
        features = rng.normal(size=(m, n))
        y = (features @ rng.normal(size=n) * 2 / n**0.5 + rng.logistic(size=m) > 0) * 1.0
        name = f"random {m}×{n + 1}"
        if index % 2:
            features *= 10 ** rng.uniform(-1, 2, size=n)
            name += ", badly scaled"
        problems.append(logistic(name, with_ones(features), y, rng.choice([0.01, 0.1, 1, 10])))
    return problems
