"""Judge whether a solution behaved on a fresh case as it did on the recorded ones."""

from collections.abc import Sequence

import numpy as np

from pyported.cases import Solved
from pyported.values import Value
from pyported.values.compare import difference
from pyported.values.predicates import is_numeric, is_scalar, numbers_of
from pyported.values.tolerance import Tolerance, largest_magnitude
from pyported.values.walk import leaves

MAX_GROWTH = 1e4
# Ten times tighter than a part's default tolerances.
AGREEMENT = Tolerance(rtol=1e-7, atol=1e-10)


class NormalBehaviour:
    """What the recorded calls show to be normal: how large results get, and their oddities."""

    def __init__(self, calls: Sequence[Solved]) -> None:
        self._oddities = set().union(*map(_oddities, calls))
        self._largest = max((_largest(call.values) for call in calls), default=0)

    def includes(self, call: Solved) -> bool:
        """Whether the call's results are not far larger than usual, and odd in no new way."""
        limit = MAX_GROWTH * max(self._largest, _largest(call.case.args), 1)
        return _largest(call.values) <= limit and _oddities(call) <= self._oddities


def _oddities(call: Solved) -> set[str]:
    """The signs in a call's results that its arguments may be outside the function's domain."""
    found = set()
    scalars = [(place, leaf.item()) for place, leaf in leaves(call.case.args) if is_scalar(leaf)]
    for place, leaf in leaves(call.values):
        if not is_numeric(leaf):
            continue
        if not np.isfinite(numbers_of(leaf)).all():
            found.add("not finite")
        if leaf.dtype.kind == "c":
            found.add("complex")
        if 0 in leaf.shape:
            found.add(f"{place} is empty")
        if is_scalar(leaf):
            # An iteration that used up its limit, or ran into the end of its interval.
            echoed = (at for at, number in scalars if np.isclose(leaf.item(), number, 1e-4, 1e-5))
            found |= {f"{place} repeats {at}" for at in echoed}
    return found


def _largest(values: tuple[Value, ...]) -> float:
    arrays = (numbers_of(leaf) for _, leaf in leaves(values) if is_numeric(leaf))
    return max((largest_magnitude(array + 0.0) for array in arrays), default=0)


def agree(expected: Sequence[Value], actual: Sequence[Value]) -> bool:
    """Whether ``actual`` has outputs, and those that both have are equal but for rounding."""
    pairs = zip(expected, actual, strict=False)
    return bool(actual) and not any(difference(want, got, AGREEMENT) for want, got in pairs)
