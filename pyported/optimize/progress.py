"""The state of a search, and the tests that end it."""

import math
import sys
from enum import IntEnum

from pyported.errors import ArgumentError
from pyported.optimize.objective import Objective, Point, Vector

ROUNDING = 4e-16  # relative changes below this are noise


class Info(IntEnum):
    """Octave's exit codes."""

    FLAT_GRADIENT = 1
    SMALL_STEP = 2
    SMALL_DECREASE = 3
    LIMIT = 0
    STOPPED = -1
    STUCK = -3


_ENDINGS = {
    Info.FLAT_GRADIENT: "converged: the gradient is flat",
    Info.SMALL_STEP: "converged: the steps became negligible",
    Info.SMALL_DECREASE: "converged: the cost stopped falling",
    Info.LIMIT: "stopped at its limit of iterations or calls",
    Info.STOPPED: "was stopped by OutputFcn",
    Info.STUCK: "found no step that helps, although the gradient is not flat",
}


class Progress:
    """``best`` is the lowest point seen and ``costs`` holds its cost after each iteration."""

    def __init__(self, objective: Objective, x0: Vector):
        self.objective = objective
        self.settings = objective.settings
        cost, gradient = objective.evaluate(x0)
        if gradient is None:
            what = "gradient is not finite" if math.isfinite(cost) else f"cost is {cost}"
            raise ArgumentError(f"the {what} at the starting point; start somewhere else")
        self.start = self.best = Point(x0, cost, gradient)
        self.costs: list[float] = []
        # Relative to the first gradient if that is small, so that a cost in tiny units counts too.
        self.zero_gradient = self.settings.cost_tolerance * min(1.0, norm(gradient))

    def same_cost(self, old: Point, new: Point) -> bool:
        tolerance = max(self.settings.cost_tolerance, ROUNDING)
        return old.cost - new.cost <= tolerance * (abs(old.cost) + abs(new.cost))

    def negligible(self, old: Point, new: Point) -> Info | None:
        """Which of the two tolerances, if any, the move from ``old`` to ``new`` is within."""
        if self.same_cost(old, new):
            return Info.SMALL_DECREASE
        if norm(new.x - old.x) <= max(self.settings.step_tolerance, ROUNDING) * norm(new.x):
            return Info.SMALL_STEP
        return None

    def out_of_budget(self) -> bool:
        return (
            len(self.costs) >= self.settings.max_iterations
            or self.objective.calls >= self.settings.max_calls
        )

    def display_ending(self, info: Info) -> None:
        display = self.settings.display
        if display in ("iter", "final") or (display == "notify" and info <= 0):
            self._display(f"fminunc {_ENDINGS[info]}")

    def _display(self, heading: str) -> None:
        # Octave prints nothing, and a migrated script's standard output must equal the original's.
        print(
            f"{heading}; {self.objective.calls} calls, cost {self.best.cost:.9g}", file=sys.stderr
        )

    def user_stops(self, state: str, previous: Point) -> bool:
        """Report an iteration: display it if asked to, and call ``OutputFcn`` if there is one."""
        if self.settings.display == "iter":
            self._display(f"Iteration {len(self.costs)}")
        if self.settings.output_function is None:
            return False
        values = {
            "iter": len(self.costs) + 1,
            "funccount": self.objective.calls,
            "fval": self.best.cost,
            "searchdirection": self.objective.shaped(self.best.x - previous.x),
        }
        x = self.objective.shaped(self.best.x)
        return bool(self.settings.output_function(x, values, state))


def norm(vector: Vector) -> float:
    """A third of the time of ``numpy.linalg.norm``, which matters once an iteration."""
    return math.sqrt(vector.dot(vector))
