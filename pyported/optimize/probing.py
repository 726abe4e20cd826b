"""Looking along one parameter at a time, for one on a far larger scale than it was taken to be.

The slope along such a parameter is tiny, or lost in rounding, however much there is to gain.
"""

import numpy as np

from pyported.optimize.objective import Objective, Point
from pyported.optimize.progress import Progress

MOST_PROBED = 10  # parameters
UNSETTLED = 1e-2  # a slope that has kept this much of its size since the start is suspect
WORTHWHILE = 1e-8  # relative decrease of the cost
WIDENINGS = 12


def more_to_gain(progress: Progress) -> bool:
    """Whether a parameter that the search has left alone could still lower the cost."""
    best, start = progress.best, progress.start
    now, at_start = np.abs(best.gradient), np.abs(start.gradient)
    unsettled = now >= UNSETTLED * at_start
    if progress.settings.has_gradient:
        unsettled &= now > 0
    if not unsettled.any():
        return False
    suspects = np.flatnonzero(unsettled)
    suspects = suspects[np.argsort(at_start[suspects], kind="stable")[:MOST_PROBED]].tolist()
    # A cost that tends to 0 always has a large part of itself left to lose.
    worthwhile = WORTHWHILE * max(abs(best.cost), min(abs(start.cost), 1))
    return any(_probe(progress.objective, best, index)[1] > worthwhile for index in suspects)


def widen_steps(objective: Objective, point: Point) -> None:
    """Lengthen the steps of the differences until each parameter's curvature shows."""
    widths = np.array([_probe(objective, point, index)[0] for index in range(point.x.size)])
    objective.typical_x = np.where(
        widths > 1, widths * objective.scales(point.x), objective.typical_x
    )
    objective.widest_x = np.maximum(objective.widest_x, objective.typical_x)


def _probe(objective: Objective, point: Point, index: int) -> tuple[float, float]:
    """Step along one parameter, ever further, until the cost changes by more than rounding.

    Returns that step as a multiple of the usual one, and the decrease that a parabola predicts.
    """
    move = np.zeros(point.x.size)
    move[index] = objective.steps(point.x, order=2)[index]
    rounding = objective.precision * abs(point.cost)
    for width in 100.0 ** np.arange(WIDENINGS + 1):
        up = objective.cost(point.x + width * move) - point.cost
        down = objective.cost(point.x - width * move) - point.cost
        bend, rise = abs(up + down), abs(up - down)
        if not np.isfinite(bend):
            break
        if bend > 100 * rounding or rise > 1e-4 * abs(point.cost):
            return width, rise * rise / (8 * max(bend, rounding))
    return 1.0, 0.0
