"""Find how far to go along a step."""

import math

from pyported.optimize.objective import Point, Vector
from pyported.optimize.progress import ROUNDING, Progress

SUFFICIENT_DECREASE = 1e-4  # of what the slope promises
MOST_TRIALS = 40
GROWTH = 4


def line_search(
    progress: Progress, start: Point, step: Vector, flattening: float
) -> tuple[float, Point] | None:
    """What multiple of ``step`` to subtract, and the point that gives. None if none helps.

    The step shrinks until it lowers the cost enough. If it does so at once, it grows until at most
    the share ``flattening`` of the slope remains.
    """
    slope = float(start.gradient.dot(step))
    length, found = 1.0, None
    for _ in range(MOST_TRIALS):
        promised = length * slope
        if not promised > ROUNDING * abs(start.cost):
            break
        x = start.x - (step if length == 1 else length * step)
        ceiling = start.cost - SUFFICIENT_DECREASE * promised
        cost, gradient = progress.objective.evaluate(x, ceiling)
        if gradient is None or cost > ceiling:
            if found:
                break
            length *= _shrinking(promised, cost - start.cost)
            continue
        point = Point(x, cost, gradient)
        if found and cost > found[1].cost:
            break
        found = length, point
        if cost < progress.best.cost:
            progress.best = point
        if length < 1 or gradient.dot(step) <= flattening * slope:
            break
        length *= GROWTH
    return found


def _shrinking(promised: float, rise: float) -> float:
    """Where a parabola has its minimum, as a share of the step: from a tenth to a half."""
    bend = rise + promised
    return min(max(promised / (2 * bend), 0.1), 0.5) if 0 < bend < math.inf else 0.1
