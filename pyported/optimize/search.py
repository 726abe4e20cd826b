"""The search behind ``fminunc`` and ``fmincg``: SciPy's L-BFGS-B, then dense BFGS if that is slow.

SciPy picks the steps. The stopping tests and the answer are ours, because SciPy's own report
success far from the optimum on badly scaled problems and do not survive a NaN.
"""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pyported.errors import ArgumentError
from pyported.optimize.objective import Objective, Vector
from pyported.optimize.settings import Settings

MEMORY = 20
LARGEST_DENSE = 500
ZERO_GRADIENT = 1e-12
NO_LIMIT = 2**31 - 1


class Info(IntEnum):
    """Octave's exit codes."""

    FLAT_GRADIENT = 1
    SMALL_STEP = 2
    SMALL_DECREASE = 3
    LIMIT = 0
    STOPPED = -1
    STUCK = -3


class Point(NamedTuple):
    x: Vector
    cost: float
    gradient: Vector


class Search:
    def __init__(self, objective: Objective, x0: Vector, settings: Settings):
        self.objective = objective
        self.settings = settings
        cost, gradient = objective.evaluate(x0)
        if gradient is None:
            what = "gradient is not finite" if math.isfinite(cost) else f"cost is {cost}"
            raise ArgumentError(f"the {what} at the starting point; start somewhere else")
        self.start = self.best = self.accepted = self.trial = Point(x0, cost, gradient)
        self.costs: list[float] = []
        self.small_steps = 0
        self.reason: Info | None = None
        self.fresh = True

    def run(self) -> Info:
        size = self.start.x.size
        if self._report("init", np.zeros(size)):
            return Info.STOPPED
        if size == 0 or self._out_of_budget():
            return Info.LIMIT
        share = max(60, size) if size <= LARGEST_DENSE else NO_LIMIT
        result = self._stage(
            "L-BFGS-B", maxcor=MEMORY, ftol=0, maxls=40, maxfun=NO_LIMIT, maxiter=share
        )
        if self.reason in (Info.LIMIT, Info.STOPPED):
            return self.reason
        used_up = self.reason is None and len(self.costs) >= share
        if used_up or not self._is_flat():
            if not self.settings.has_gradient:
                self.objective.central = True
                cost, gradient = self.objective.evaluate(self.best.x)
                if gradient is not None:
                    self.best = Point(self.best.x, cost, gradient)
            if size > LARGEST_DENSE:
                self._stage(
                    "L-BFGS-B", maxcor=MEMORY, ftol=0, maxls=40, maxfun=NO_LIMIT, maxiter=NO_LIMIT
                )
            else:
                inverse = None
                if used_up:
                    inverse = result.hess_inv.todense()
                    inverse = (inverse + inverse.T) / 2
                    if not np.isfinite(inverse).all() or np.linalg.eigvalsh(inverse)[0] <= 0:
                        inverse = None
                self._stage("BFGS", hess_inv0=inverse, maxiter=NO_LIMIT)
            if self.reason in (Info.LIMIT, Info.STOPPED):
                return self.reason
        x, _, gradient = self.best
        if np.linalg.norm(gradient) <= max(
            self.settings.gradient_tolerance * size * np.linalg.norm(x), ZERO_GRADIENT
        ):
            return Info.FLAT_GRADIENT
        return self.reason or (Info.SMALL_DECREASE if self._is_flat() else Info.STUCK)

    def _stage(self, method: Any, **options: Any) -> Any:
        from scipy.optimize import minimize

        self.accepted = self.trial = self.best
        self.reason, self.small_steps, self.fresh = None, 0, True
        return minimize(
            self._guarded,
            self.best.x,
            jac=True,
            method=method,
            callback=self._step_taken,
            options={"gtol": ZERO_GRADIENT, **options},
        )

    def _guarded(self, x: Vector) -> tuple[float, Vector]:
        if self.fresh:
            self.fresh = False
            return self.best.cost, self.best.gradient.copy()
        cost, gradient = self.objective.evaluate(x)
        if gradient is None:
            origin = self.accepted
            return origin.cost + 4 * abs(origin.gradient @ (x - origin.x)), -9 * origin.gradient
        self.trial = Point(x.copy(), cost, gradient)
        if cost <= self.best.cost:
            self.best = self.trial
        return cost, gradient.copy()

    def _step_taken(self, intermediate_result: Any) -> None:
        old, new = self.accepted, self.trial
        self.accepted = new
        self.costs.append(self.best.cost)
        step = new.x - old.x
        if old.cost - new.cost <= self.settings.cost_tolerance * (abs(old.cost) + abs(new.cost)):
            small = Info.SMALL_DECREASE
        elif step.dot(step) <= self.settings.step_tolerance**2 * new.x.dot(new.x):
            small = Info.SMALL_STEP
        else:
            small = None
        self.small_steps = self.small_steps + 1 if small else 0
        if self._report("iter", step):
            self.reason = Info.STOPPED
        elif self.small_steps >= 2:
            self.reason = small
        elif self._out_of_budget():
            self.reason = Info.LIMIT
        if self.reason is not None:
            raise StopIteration

    def _out_of_budget(self) -> bool:
        return (
            len(self.costs) >= self.settings.max_iterations
            or self.objective.calls >= self.settings.max_calls
        )

    def _is_flat(self) -> bool:
        x, cost, gradient = self.best
        slopes = np.abs(gradient)
        return bool(
            slopes.max() <= ZERO_GRADIENT
            or (slopes * np.maximum(np.abs(x), 1)).max() <= 1e-3 * abs(cost)
        )

    def _report(self, state: str, step: Vector) -> bool:
        if self.settings.output_function is None:
            return False
        values = {
            "iter": len(self.costs) + 1,
            "funccount": self.objective.calls,
            "fval": self.best.cost,
            "searchdirection": step,
        }
        return bool(
            self.settings.output_function(self.objective.shaped(self.best.x), values, state)
        )
