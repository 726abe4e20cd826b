"""Judge whether a solution behaved on a fresh case as it did on the recorded ones."""

from collections.abc import Sequence

import numpy as np

from pyported.recording.calls import RecordedCall
from pyported.values import Value
from pyported.values.compare import difference
from pyported.values.predicates import is_numeric, is_scalar, numbers_of
from pyported.values.tolerance import Tolerance
from pyported.values.walk import leaves

Values = tuple[Value, ...]

MAX_GROWTH = 1e4
# Ten times tighter than a part's default tolerances.
STEADY = Tolerance(rtol=1e-7, atol=1e-10)


class Behaviour:
    """What the recorded calls show to be normal."""

    def __init__(self, calls: Sequence[RecordedCall]) -> None:
        self.oddities = set().union(*(_oddities(call.args, call.values) for call in calls))
        self.largest = max(_largest(call.values) for call in calls)

    def is_normal(self, args: Values, values: Values) -> bool:
        is_bounded = _largest(values) <= MAX_GROWTH * max(self.largest, _largest(args), 1)
        return is_bounded and _oddities(args, values) <= self.oddities


def _oddities(args: Values, values: Values) -> set[str]:
    found = set()
    scalars = [(place, leaf.item()) for place, leaf in leaves(args) if is_scalar(leaf)]
    for place, leaf in leaves(values):
        if not is_numeric(leaf):
            continue
        numbers = numbers_of(leaf)
        if not np.isfinite(numbers).all():
            found.add("not finite")
        if numbers.dtype.kind == "c":
            found.add("complex")
        if 0 in leaf.shape:
            found.add(f"{place} is empty")
        if is_scalar(leaf):
            # An iteration that used up its limit, or ran into the end of its interval.
            echoed = (at for at, number in scalars if np.isclose(leaf.item(), number, 1e-4, 1e-5))
            found |= {f"{place} repeats {at}" for at in echoed}
    return found


def _largest(values: Values) -> float:
    arrays = (numbers_of(leaf) for _, leaf in leaves(values) if is_numeric(leaf))
    return max((float(np.max(abs(a[np.isfinite(a)] * 1.0), initial=0)) for a in arrays), default=0)


def is_steady(values: Values, other: Values) -> bool:
    """Whether the outputs that both have are the same but for rounding."""
    pairs = zip(values, other, strict=False)
    return bool(other) and not any(difference(a, b, STEADY) for a, b in pairs)
