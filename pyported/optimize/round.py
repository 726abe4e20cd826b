"""One run of SciPy's L-BFGS-B.

SciPy picks the steps. The stopping tests and the answer are ours, because SciPy's own report
success far from the optimum on badly scaled problems and do not survive a NaN.
"""

from contextlib import suppress

import numpy as np

from pyported.optimize.objective import Point, Vector
from pyported.optimize.progress import ROUNDING, Info, Progress, norm

MEMORY = 20  # steps that L-BFGS-B remembers
LINE_SEARCH_TRIALS = 40
NO_LIMIT = 2**31 - 1


class _EndOfRound(Exception):
    """Leaves SciPy's loop, even in the middle of a line search."""


class Round:
    """Continues the search from the best point, for at most ``length`` iterations.

    With a basis, SciPy's variable is ``z`` in ``x = origin + basis @ z``.
    """

    def __init__(self, progress: Progress, basis: Vector | None, length: float):
        self.progress = progress
        self.basis = basis
        self.remaining = length
        self.origin = self.accepted = self.trial = progress.best
        self.gradient: Vector | None = None  # at the point that SciPy last asked about
        self.last_move: Info | None = None
        self.reason: Info | None = Info.SMALL_DECREASE  # stands if the line search gives up

    def run(self) -> Info | None:
        """Why the round ended; ``None`` if it used up its length."""
        from scipy.optimize import minimize

        x = self.origin.x
        with suppress(_EndOfRound):
            minimize(  # type: ignore[call-overload]  # the stubs want arrays known to be 1-D
                self._cost,
                x if self.basis is None else np.zeros(x.size),
                method="L-BFGS-B",
                jac=self._gradient,  # jac=True would add two array comparisons to each call
                callback=self._after_iteration,
                options={
                    "maxcor": MEMORY,
                    "maxls": LINE_SEARCH_TRIALS,
                    "ftol": 0,
                    "gtol": 0,
                    "maxiter": NO_LIMIT,
                    "maxfun": NO_LIMIT,
                },
            )
        return self.reason

    def _cost(self, z: Vector) -> float:
        if self.gradient is None:  # SciPy's first question is about the origin
            self.gradient = self.origin.gradient
            return self.origin.cost

        progress, accepted = self.progress, self.accepted
        x = z.copy() if self.basis is None else self.origin.x + self.basis.dot(z)
        promised_decrease = abs(accepted.gradient.dot(x - accepted.x))
        if not promised_decrease > ROUNDING * abs(accepted.cost):
            raise _EndOfRound
        cost, gradient = progress.objective.evaluate(x)
        if gradient is None:
            # In place of NaN or Inf, a parabola with its minimum at a tenth of the step.
            self.gradient = -9 * accepted.gradient
            return float(accepted.cost + 4 * promised_decrease)
        self.gradient = gradient
        self.trial = Point(x, cost, gradient)
        if cost <= progress.best.cost:
            progress.best = self.trial
        return cost

    def _gradient(self, _: Vector) -> Vector:
        assert self.gradient is not None
        return self.gradient if self.basis is None else self.gradient.dot(self.basis)

    def _after_iteration(self, _: object, /) -> None:
        progress, old, new = self.progress, self.accepted, self.trial
        self.accepted = new
        self.remaining -= 1
        progress.costs.append(progress.best.cost)
        move = progress.negligible(old, new)
        if progress.user_stops("iter", old):
            self.reason = Info.STOPPED
        elif norm(new.gradient) <= progress.zero_gradient:
            self.reason = Info.FLAT_GRADIENT
        elif move and self.last_move:  # one negligible move alone is often a fluke
            self.reason = move
        elif progress.out_of_budget():
            self.reason = Info.LIMIT
        elif self.remaining <= 0:
            self.reason = None
        else:
            self.last_move = move
            return
        raise _EndOfRound
