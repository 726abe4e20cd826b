"""Gradient descent and gradient checking, for any cost function."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError, DivergenceError
from pyported.optimize.objective import as_real_scalar, first_output
from pyported.ports.arguments import Floats, count, floats, non_negative


def descend(
    f: Callable[[Floats], tuple[float, Floats]], theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[Floats, Floats]:
    """Gradient descent on ``J, grad = f(theta)``.

    Returns theta, in the shape it came in, and the cost after each step (num_iters,). Raises
    DivergenceError if the cost overflows, or if at either of the last two steps it is above an
    earlier cost.
    """
    theta = floats(theta, "theta").copy()
    alpha = non_negative(alpha, "alpha")
    costs = np.empty(count(num_iters, "num_iters", least=0) + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        costs[0], grad = _cost_and_gradient(f, theta)
        if not math.isfinite(costs[0]):
            raise ArgumentError(
                "the starting cost is not finite: the data or theta hold NaN or Inf"
            )
        # The second term is for a start so near a perfect fit that its cost is all rounding.
        rounding = 1e-9 * abs(costs[0]) + 1e-20 * np.vdot(theta, theta)
        for step in range(1, len(costs)):
            theta = theta - alpha * grad
            cost, grad = _cost_and_gradient(f, theta)
            if not math.isfinite(cost):
                raise _diverged(alpha, f"overflows at step {step}")
            costs[step] = cost

    rise = (costs - np.minimum.accumulate(costs))[-2:].max()
    if rise > rounding:
        raise _diverged(alpha, f"climbs from {costs.min():.6g} to {costs[-2:].max():.6g}")
    return theta, costs[1:]


def _cost_and_gradient(f: Callable[[Floats], Any], theta: Floats) -> tuple[float, Floats]:
    returned = f(theta)
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        raise ArgumentError("f must return (cost, gradient)")
    cost, grad = returned[0], floats(returned[1], "the gradient")
    if grad.shape != theta.shape:
        if grad.squeeze().shape != theta.squeeze().shape:
            raise ArgumentError(f"the gradient has shape {grad.shape}, theta {theta.shape}")
        grad = grad.reshape(theta.shape)
    return cost if isinstance(cost, float) else as_real_scalar(cost), grad


def _diverged(alpha: float, symptom: str) -> DivergenceError:
    return DivergenceError(
        f"gradient descent diverges with alpha = {alpha:g}: the cost {symptom}. "
        "Lower alpha, or scale the features with featureNormalize"
    )


def computeNumericalGradient(J: Callable[[Floats], Any], theta: ArrayLike) -> Floats:
    """The gradient in theta's shape, by central differences with a step of 1e-4.

    ``J(theta)`` returns the cost, or (cost, gradient).
    """
    step = 1e-4
    theta = floats(theta, "theta")

    def cost(position: int, shift: float) -> float:
        moved = theta.copy()
        moved.flat[position] += shift
        return as_real_scalar(first_output(J(moved)))

    rises = [cost(position, step) - cost(position, -step) for position in range(theta.size)]
    numgrad: Floats = np.reshape(rises, theta.shape) / (2 * step)
    return numgrad


def _gradient_error(f: Callable[[Floats], tuple[float, Floats]], theta: Floats) -> float:
    """The relative difference between the gradient that ``f`` returns and central differences."""
    analytic, numerical = f(theta)[1], computeNumericalGradient(f, theta)
    return float(np.linalg.norm(numerical - analytic) / np.linalg.norm(numerical + analytic))
