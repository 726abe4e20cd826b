"""The search behind ``fminunc`` and ``fmincg``: rounds of L-BFGS.

Most problems end in the first round. When a round is slow or stalls, the Hessian is measured and
the next round runs in variables in which it is the identity, so that badly scaled and
ill-conditioned problems converge too.
"""

import math

import numpy as np

from pyported.optimize.curvature import calls_to_measure, measure_hessian, newton_point, whitening
from pyported.optimize.newton import newton_steps
from pyported.optimize.objective import Point, Vector
from pyported.optimize.probing import more_to_gain, widen_steps
from pyported.optimize.progress import Info, Progress, norm
from pyported.optimize.round import run_round

SHORTEST_ROUND = 20  # iterations
LARGEST_MEASURED = 1000  # parameters; past this a dense Hessian costs more than it saves
SHORTEST_EXACT_ROUND = 12
FEW_CALLS = 10
CHEAP_HESSIAN = 2  # calls
FLAT = 1e-3  # relative slope of the cost against a relative change of any parameter
CLOSE = 1e-6  # relative length of a Newton step that rounding may keep us from taking
ZERO_COST = 1e-12


def search(progress: Progress) -> Info:
    """Advance ``progress`` towards a minimum, and return why the search ended."""
    if progress.user_stops("init", progress.start):
        return Info.STOPPED
    if progress.start.x.size == 0 or progress.out_of_budget():
        return Info.LIMIT
    exact = progress.settings.hessian
    reason = newton_steps(progress) if exact and exact.price <= CHEAP_HESSIAN else None
    if reason is None:
        reason = _run_rounds(progress)
    x, _, gradient = progress.best
    meets_octaves_test = norm(gradient) <= progress.settings.gradient_tolerance * x.size * norm(x)
    return Info.FLAT_GRADIENT if reason > 0 and meets_octaves_test else reason


def _run_rounds(progress: Progress) -> Info:
    """One round in the original variables, then rounds in whitened ones until one converges."""
    objective, size = progress.objective, progress.start.x.size
    exact = progress.settings.hessian
    # A round is long enough that measuring the Hessian takes at most twice the round's time.
    length = max(SHORTEST_EXACT_ROUND, exact.price / 2) if exact else max(SHORTEST_ROUND, size / 2)
    if size > LARGEST_MEASURED:
        length = math.inf
    reason = run_round(progress, None, max(length, progress.settings.first_round))
    if reason in (Info.LIMIT, Info.STOPPED):
        return reason
    # A flat gradient can hide a parameter on a much larger scale than the others, and only the
    # Hessian shows that. So measure it whenever that is cheap beside the work done so far.
    cheap = calls_to_measure(objective) <= max(0 if exact else FEW_CALLS, objective.calls / 2)
    if reason and not cheap and _is_flat(progress):
        return reason

    while not progress.out_of_budget():
        basis = _measure(progress)
        before = progress.best
        if not before.gradient.any():
            return Info.FLAT_GRADIENT
        newton = None if basis is None else newton_point(before, basis)
        if reason and newton and progress.same_cost(before, newton) and not more_to_gain(progress):
            return reason
        iterations = len(progress.costs)
        reason = run_round(progress, basis if newton else None, length)
        if reason in (Info.LIMIT, Info.STOPPED) or (reason and _is_flat(progress)):
            return reason
        if progress.negligible(before, progress.best):
            return _verdict_on_stall(progress, newton)
        if len(progress.costs) == iterations:  # only a line search gained, which may never end
            progress.costs.append(progress.best.cost)
    return Info.LIMIT


def _measure(progress: Progress) -> Vector | None:
    """Refine the gradient and, if it is affordable, find the basis for the next round."""
    objective, best = progress.objective, progress.best
    curvature = None
    affordable = objective.calls + calls_to_measure(objective) < progress.settings.max_calls
    if affordable and best.x.size <= LARGEST_MEASURED:
        if not progress.settings.has_gradient:
            widen_steps(objective, best)
        curvature = measure_hessian(objective, best)
        objective.fit_steps_to(curvature.diagonal(), max(abs(progress.start.cost), abs(best.cost)))
    if not progress.settings.has_gradient:
        # Near the optimum, forward differences give nothing but their own error.
        objective.central = True
        cost, gradient = objective.evaluate(best.x)
        if gradient is not None:
            progress.best = Point(best.x, cost, gradient)
    return None if curvature is None else whitening(objective, curvature, progress.best)


def _is_flat(progress: Progress) -> bool:
    """Whether the gradient is negligible at the best point, and no probe finds a lower cost."""
    x, cost, gradient = progress.best
    accurate = progress.settings.has_gradient or progress.objective.central
    vanished = accurate and norm(gradient) <= progress.zero_gradient
    flat = vanished or (np.abs(gradient) * np.maximum(np.abs(x), 1)).max() <= FLAT * abs(cost)
    return bool(flat) and not more_to_gain(progress)


def _verdict_on_stall(progress: Progress, newton: Point | None) -> Info:
    """The exit code when no step helps although the gradient is not flat.

    That is success if the cost has reached 0 or Newton's step is tiny. Otherwise the cost has a
    kink or the gradient is wrong.
    """
    x, cost, _ = progress.best
    if abs(cost) < ZERO_COST * min(abs(progress.start.cost), 1):
        return Info.SMALL_DECREASE
    if newton and np.all(np.abs(newton.x - x) <= CLOSE * progress.objective.scales(x)):
        return Info.SMALL_STEP
    return Info.STUCK
