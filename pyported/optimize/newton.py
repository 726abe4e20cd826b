"""Newton's method, for small problems with an exact Hessian: it needs a fifth of the iterations."""

from pyported.optimize.curvature import measure_hessian
from pyported.optimize.objective import Point
from pyported.optimize.progress import Info, Progress

MOST_STEPS = 20
SINGULAR = 1e-10  # the share of a parameter's curvature that the others do not explain


def newton_steps(progress: Progress) -> Info | None:
    """Take full steps while they help; ``None`` leaves the rest to the general search."""
    from scipy.linalg.lapack import dposv

    for _ in range(MOST_STEPS):
        old = progress.best
        hessian = measure_hessian(progress.objective, old)
        factor, step, not_convex = dposv(hessian, old.gradient)
        if not_convex or not (factor.diagonal() ** 2 / hessian.diagonal()).min() > SINGULAR:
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
