"""How far right answers may differ, when each may stop anywhere within its ``tol`` argument."""

import re
from collections.abc import Sequence

from pyported.assignments import Function
from pyported.assignments.model import TIGHTEST
from pyported.cases import Args, Solved
from pyported.cases.forms import in_form_of
from pyported.cases.rounding import Exact
from pyported.cases.solution import Solution
from pyported.values.compare import difference
from pyported.values.convert import to_octave
from pyported.values.tolerance import Tolerance, positive_number

FACTORS = (10, 100, 1000)  # times `tol`; a method that converges slowly stops far from its limit
TIGHTENING = 100
SMALLEST_TOL = 1e-12  # below it, a loop may never end

_NAME = re.compile(r"tol(erance)?$|^tol", re.IGNORECASE)


def tolerance_names(function: Function) -> list[str]:
    return list(filter(_NAME.search, function.inputs))


def tolerances_given(function: Function, args: Args) -> dict[int, float]:
    """The value of each argument that is named like ``tol``, by position."""
    named = enumerate(zip(function.inputs, map(positive_number, args), strict=False))
    return {at: tol for at, (name, tol) in named if tol and _NAME.search(name)}


def factors_needed(solution: Solution, cases: Sequence[Solved]) -> list[int | None]:
    """For each case, the least of ``FACTORS`` that leaves other right answers room, if any does.

    The solution stands for them when it has a smaller ``tol``, or other rounding errors.
    """
    function = solution.function
    tested = [c for c in cases if c.values and tolerances_given(function, c.case.args)]
    if not tested:
        return [FACTORS[0]] * len(cases)
    tighter = solution.run([_tightened(function, each.case.args) for each in tested])
    nudged = solution.run_nudged(tested, Exact.WHOLE_ARRAYS)
    needed = {}
    for each, first, others in zip(tested, tighter, nudged, strict=True):
        results = [got.values[0] for got in (first, *others) if got.values]
        tol = max(tolerances_given(function, each.case.args).values())
        rooms = {factor: max(factor * tol, TIGHTEST) / 2 for factor in FACTORS}
        enough = (
            factor
            for factor, room in rooms.items()
            if not any(difference(each.values[0], got, Tolerance(room, room)) for got in results)
        )
        needed[id(each)] = next(enough, None)
    return [needed.get(id(each), FACTORS[0]) for each in cases]


def _tightened(function: Function, args: Args) -> Args:
    changed = list(args)
    for at, tol in tolerances_given(function, args).items():
        smaller = min(tol, max(tol / TIGHTENING, SMALLEST_TOL))
        changed[at] = in_form_of(args[at], to_octave(smaller))
    return tuple(changed)
