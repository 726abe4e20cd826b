"""Tolerances that suit the size of a solution's results."""

import math
from collections.abc import Iterator, Sequence
from statistics import median_low

import numpy as np

from pyported.assignments import Function, Part
from pyported.cases import Solved
from pyported.cases.redraw.arguments import TINY
from pyported.cases.stopping import FACTORS, tolerances_given
from pyported.runners import Outcome
from pyported.values import Array, Value
from pyported.values.compare import distance
from pyported.values.predicates import is_numeric, is_whole, numbers_of
from pyported.values.tolerance import Tolerance, largest_magnitude
from pyported.values.walk import leaves

NOISE = 1e-3  # a result is rounding noise if other rounding errors change it by this share
SINGLE = 100  # how much wider the tolerances are in single precision
WHOLE_RTOL = 1e-12


def tolerances(
    function: Function, cases: Sequence[Solved], nudged: Sequence[Sequence[Outcome]]
) -> list[Tolerance]:
    """One for each output. ``nudged`` has each case's outcomes with other rounding errors."""
    found = []
    for position in range(len(function.outputs)):
        values = [each.values[position] for each in cases if each.values]
        changes = [
            _change(each.values[position], [got.values[position:][:1] for got in outcomes])
            for each, outcomes in zip(cases, nudged, strict=True)
            if each.values
        ]
        found.append(_tolerance(values, changes))
    # Only the first: a later output may be the remaining error, for which 0 would then pass.
    found[0] = Tolerance(found[0].rtol, max(found[0].atol, _slack(function, cases)))
    return found


def _change(value: Value, others: Sequence[Sequence[Value]]) -> float:
    gaps = (distance(value, other) for values in others for other in values)
    return max(filter(math.isfinite, gaps), default=0)


def _tolerance(values: Sequence[Value], changes: Sequence[float]) -> Tolerance:
    sizes = [max(map(largest_magnitude, _arrays(value)), default=0) for value in values]
    arrays = [array for value in values for array in _arrays(value)]
    true_sizes = [
        size for size, change in zip(sizes, changes, strict=True) if change < NOISE * size
    ]
    if not true_sizes:
        return Tolerance(Part.rtol, Part.atol)
    if all(map(is_whole, arrays)) and max(sizes) < 2**53:
        # Large whole results differ from the next whole number by less than the usual share.
        return Tolerance(WHOLE_RTOL if max(sizes) * Part.rtol > 0.1 else Part.rtol, Part.atol)
    typical = median_low(true_sizes)
    scale = 1.0
    if typical < 1e-2:
        scale = typical
    elif min(true_sizes) > 1e2:
        scale = min(true_sizes)
    widening = SINGLE if any(a.dtype in (np.float32, np.complex64) for a in arrays) else 1
    atol = Part.atol * widening**2 * 10.0 ** math.floor(math.log10(scale))
    return Tolerance(Part.rtol * widening, atol)


def _arrays(value: Value) -> Iterator[Array]:
    return (numbers_of(leaf) * 1.0 for _, leaf in leaves((value,)) if is_numeric(leaf))


def _slack(function: Function, cases: Sequence[Solved]) -> float:
    """How far right answers may differ, when each may stop anywhere within its ``tol``."""
    given = (tol for each in cases for tol in tolerances_given(function, each.case.args).values())
    return FACTORS[0] * max((tol for tol in given if tol <= TINY), default=0)
