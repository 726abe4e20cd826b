"""The user's function as the search sees it: flat float64 in, a float and a flat gradient out."""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyported.errors import ArgumentError, DivergenceError
from pyported.optimize.settings import SearchSettings

Vector: TypeAlias = NDArray[np.float64]

_DOUBLE = np.dtype(np.float64)


class Point(NamedTuple):
    x: Vector
    cost: float
    gradient: Vector


class Objective:
    def __init__(
        self, function: Callable[..., Any], shape: tuple[int, ...], settings: SearchSettings
    ):
        self.function = function
        self.shape = shape
        self.settings = settings
        self.central = settings.central_differences
        self.typical_x = self.widest_x = settings.typical_x
        self.precision = sys.float_info.epsilon
        self.calls = 0

    def evaluate(self, x: Vector, ceiling: float = math.inf) -> tuple[float, Vector | None]:
        """The cost and gradient. The gradient is ``None`` if either is not finite.

        Above ``ceiling``, it is not worth finite differences, and may be ``None`` too.
        """
        if self.settings.has_gradient:
            returned = self._call(x)
            if not isinstance(returned, (tuple, list)) or len(returned) < 2:
                raise ArgumentError(
                    "the function must return (cost, gradient); "
                    "if it has no gradient, use fminunc and leave GradObj off"
                )
            cost = self._as_cost(returned[0])
            if not math.isfinite(cost):
                return cost, None
            gradient = _as_gradient(returned[1], x.size)
        else:
            cost = self.cost(x)
            if not math.isfinite(cost) or cost > ceiling:
                return cost, None
            gradient = self._differences(x, cost)
        # One dot product finds any NaN or Inf, and any gradient too large to work with.
        return cost, gradient if math.isfinite(gradient.dot(gradient)) else None

    def shaped(self, x: Vector) -> Vector:
        """A copy in the shape of the starting point, which the user may keep or change."""
        return x.copy() if len(self.shape) == 1 else x.copy().reshape(self.shape, order="F")

    def scales(self, x: Vector) -> Vector:
        return np.maximum(np.abs(x), self.typical_x)

    def steps(self, x: Vector, order: int) -> Vector:
        """Steps for differences that balance truncation against rounding, and add to x exactly."""
        moved: Vector = x + self.precision ** (1 / (order + 1)) * self.scales(x)
        return moved - x

    def fit_steps_to(self, curvatures: Vector, cost_scale: float) -> None:
        """Shorten the steps of parameters to which the cost has proved very sensitive."""
        reach = np.sqrt(cost_scale / np.abs(curvatures))
        reach[~np.isfinite(curvatures)] = 0
        self.typical_x = np.fmax(np.fmin(reach, self.widest_x), self.typical_x / 1e4)

    def _call(self, x: Vector) -> Any:
        self.calls += 1
        return self.function(self.shaped(x))

    def cost(self, x: Vector) -> float:
        return self._as_cost(first_output(self._call(x)))

    def _as_cost(self, value: Any) -> float:
        if isinstance(value, float):
            cost = float(value)
        else:
            cost = as_real_scalar(value)
            if np.asarray(value).dtype == np.float32:
                self.precision = float(np.finfo(np.float32).eps)
        if self.settings.check_values and not math.isfinite(cost):
            raise DivergenceError(f"FunValCheck: the cost is {value}, not a finite real number")
        return cost

    def _differences(self, x: Vector, cost: float) -> Vector:
        steps = self.steps(x, order=2 if self.central else 1)
        moved = x.copy()
        slopes = []
        for index, (middle, step) in enumerate(zip(x.tolist(), steps.tolist(), strict=True)):
            moved[index] = high = middle + step
            low, cost_high, cost_low = middle, self.cost(moved), cost
            if self.central or not math.isfinite(cost_high):
                moved[index] = low = middle - step
                cost_low = self.cost(moved)
                # At the edge of the function's domain, look to the other side only.
                if not math.isfinite(cost_high):
                    high, cost_high = middle, cost
                elif not math.isfinite(cost_low):
                    low, cost_low = middle, cost
            moved[index] = middle
            slopes.append((cost_high - cost_low) / (high - low))
        return np.array(slopes)


def first_output(returned: Any) -> Any:
    """As in Octave, a function with more outputs may be asked for only its first."""
    # A list of nothing but numbers is a vector, not a cost and its gradient.
    if isinstance(returned, tuple) or (isinstance(returned, list) and any(map(np.ndim, returned))):
        return returned[0] if returned else None
    return returned


def as_real_scalar(value: Any) -> float:
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise ArgumentError(f"the cost must be a number, not {type(value).__name__}")
    if array.size != 1:
        raise ArgumentError(f"the cost must be one number, but has shape {array.shape}")
    scalar = array.item()
    # A complex cost, as from log(-1), means that the point is outside the function's domain.
    return float(scalar.real) if scalar.imag == 0 else math.nan


def _as_gradient(value: Any, size: int) -> Vector:
    # Always a copy: the function may return the same buffer each time.
    if type(value) is np.ndarray and value.dtype is _DOUBLE and value.shape == (size,):
        return value.copy()
    gradient = np.asarray(value)
    if gradient.dtype.kind == "c":
        gradient = np.where(gradient.imag == 0, gradient.real, np.nan)
    elif gradient.dtype.kind not in "biuf":
        raise ArgumentError(f"the gradient must be numbers, not {type(value).__name__}")
    if gradient.size != size:
        raise ArgumentError(
            f"the gradient has shape {gradient.shape}, but there are {size} parameters"
        )
    return gradient.astype(np.float64, order="F").ravel(order="F")
