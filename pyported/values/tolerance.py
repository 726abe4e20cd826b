"""How far a number may be from the expected one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyported.values import Array


@dataclass(frozen=True)
class Tolerance:
    """A number may be off by ``rtol * abs(expected) + atol``."""

    rtol: float = 0.0
    atol: float = 0.0

    def allowance(self, expected: float) -> float:
        """How far one finite number may be off."""
        return self.atol + self.rtol * abs(expected)

    def accepts(self, expected: Array, actual: Array) -> NDArray[np.bool_]:
        """For each element, whether it is close enough. NaN equals NaN, and an infinity itself."""
        with np.errstate(all="ignore"):
            near = np.asarray(np.abs(actual - expected) - self.rtol * np.abs(expected) <= self.atol)
        if near.all():
            return near
        if np.iscomplexobj(expected):  # beside an infinite part, the other may still be rounded
            parts = (self.accepts(part(expected), part(actual)) for part in (np.real, np.imag))
            near = near | np.logical_and(*parts)
        return np.asarray(near | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))


EXACT = Tolerance()
# The same arithmetic in another order.
ROUNDING = Tolerance(rtol=1e-12)


def positive_number(value: object) -> float | None:
    """The value as a float, if it is one finite number above 0, alone or in an array."""
    if not isinstance(value, int | float | np.number | np.ndarray):
        return None
    array = np.asarray(value)
    if array.size == 1 and array.dtype.kind in "fiu" and 0 < array.item() < np.inf:
        return float(array.item())
    return None


def largest_magnitude(array: Array) -> float:
    """The largest finite absolute value, or 0 if there is none."""
    sizes = np.abs(np.ravel(array))
    return float(sizes[np.isfinite(sizes)].max(initial=0))
