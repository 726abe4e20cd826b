"""How far a number may be from the expected one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyported.values import Array


@dataclass(frozen=True)
class Tolerance:
    """An element may be off by ``rtol * abs(expected) + atol + share_of_largest * largest``.

    ``largest`` is the largest finite magnitude in the expected array. That term allows for
    elements that cancel, whose rounding error is on the scale of their neighbours.
    """

    rtol: float = 0.0
    atol: float = 0.0
    share_of_largest: float = 0.0

    def allowance(self, expected: float) -> float:
        """How far one finite number may be off."""
        return self.atol + (self.rtol + self.share_of_largest) * abs(expected)

    def accepts(self, expected: Array, actual: Array) -> NDArray[np.bool_]:
        """For each element, whether it is close enough. NaN equals NaN, and an infinity itself."""
        absolute = self.atol
        if self.share_of_largest:
            absolute += self.share_of_largest * largest_magnitude(expected)
        with np.errstate(all="ignore"):
            near = np.asarray(np.abs(actual - expected) - self.rtol * np.abs(expected) <= absolute)
        if near.all():
            return near
        return np.asarray(near | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))


EXACT = Tolerance()
# The same arithmetic in another order.
ROUNDING = Tolerance(rtol=1e-12)


def largest_magnitude(array: Array) -> float:
    """The largest finite absolute value, or 0 if there is none."""
    sizes = np.abs(np.ravel(array))
    return float(sizes[np.isfinite(sizes)].max(initial=0))
