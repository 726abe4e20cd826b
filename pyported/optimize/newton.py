"""Newton's method, for small problems with an exact Hessian: it needs a fifth of the iterations."""

import numpy as np

from pyported.optimize.curvature import measure_hessian
from pyported.optimize.objective import Point, Vector
from pyported.optimize.progress import Info, Progress

MOST_STEPS = 20
SINGULAR = 1e-10  # the share of a parameter's curvature that the others do not explain


def newton_steps(progress: Progress) -> Info | None:
    """Take full steps while they help; ``None`` leaves the rest to the general search."""
    for _ in range(MOST_STEPS):
        old = progress.best
        hessian = measure_hessian(progress.objective, old)
        step = _step(hessian, old.gradient)
        if step is None:
            return None
        x = old.x - step
        expected = old._replace(cost=old.cost - float(old.gradient.dot(step)) / 2)
        converged = progress.same_cost(old, expected)
        cost, gradient = progress.objective.evaluate(x)
        if gradient is None or cost > old.cost:
            return Info.SMALL_DECREASE if converged else None
        progress.best = Point(x, cost, gradient)
        progress.costs.append(cost)
        if progress.user_stops("iter", old):
            return Info.STOPPED
        if converged:
            return Info.SMALL_DECREASE
        if progress.out_of_budget():
            return Info.LIMIT
    return None


def _step(hessian: Vector, gradient: Vector) -> Vector | None:
    """Newton's step, or None unless the Hessian is safely positive definite."""
    try:
        factor = np.linalg.cholesky(hessian)
    except np.linalg.LinAlgError:
        return None
    if not (factor.diagonal() ** 2 / hessian.diagonal()).min() > SINGULAR:
        return None
    return np.asarray(np.linalg.solve(hessian, gradient), np.float64)
