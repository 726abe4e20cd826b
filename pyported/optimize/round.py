"""One run of L-BFGS.

SciPy's L-BFGS-B takes much the same steps. But importing it takes longer than 500 small searches,
its loop is a third slower on them, and it does not survive a NaN.
"""

from pyported.optimize.line_search import line_search
from pyported.optimize.memory import Memory
from pyported.optimize.objective import Vector
from pyported.optimize.progress import Info, Progress, norm

# The share of the slope that may remain after a step. A problem that needs a basis often has a
# curved valley, and longer steps follow that in fewer iterations.
LOOSE, TIGHT = 0.9, 0.4


def run_round(progress: Progress, basis: Vector | None, length: float) -> Info | None:
    """Continue from the best point. Returns why it ended, or None after ``length`` iterations.

    With a basis, the variable of L-BFGS is ``z`` in ``x = basis @ z``.
    """
    point, memory = progress.best, Memory(progress.best.x.size)
    slopes = point.gradient if basis is None else point.gradient.dot(basis)
    flattening = LOOSE if basis is None else TIGHT
    last_move, end = None, len(progress.costs) + length
    while len(progress.costs) < end:
        step = memory.newton_step(slopes)
        found = line_search(progress, point, step if basis is None else basis.dot(step), flattening)
        if found is None:
            return Info.SMALL_DECREASE
        old, old_slopes = point, slopes
        stretch, point = found
        progress.costs.append(progress.best.cost)
        move = progress.negligible(old, point)
        if progress.user_stops("iter", old):
            return Info.STOPPED
        if norm(point.gradient) <= progress.zero_gradient:
            return Info.FLAT_GRADIENT
        if move and last_move:  # one negligible move alone is often a fluke
            return move
        if progress.out_of_budget():
            return Info.LIMIT
        last_move = move
        slopes = point.gradient if basis is None else point.gradient.dot(basis)
        memory.add(step if stretch == 1 else stretch * step, old_slopes - slopes)
    return None
