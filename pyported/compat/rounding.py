"""Octave's rounding, and its remainders."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def _round(x: Any) -> Any:
    """Round halves away from zero, where np.round takes the even neighbour."""
    nearly_half = 0.49999999999999994  # with 0.5, this number itself would be rounded up
    if isinstance(x, float):
        return np.trunc(x + math.copysign(nearly_half, x))
    return np.trunc(x + np.copysign(nearly_half, x))


def round_half_away(x: ArrayLike) -> Any:
    """Round real or complex numbers, with halves away from zero."""
    if np.iscomplexobj(x):
        return _round(np.real(x)) + 1j * _round(np.imag(x))
    return _round(x)


def mod(x: Any, y: Any) -> Any:
    """Return x % y, but x if y is 0, and 0 within a rounding error of a multiple."""
    is_exact = isinstance(x, int | float) and abs(x) < 2**52  # above that, Octave's rounds
    if is_exact and isinstance(y, int | float) and y % 1 == 0 and y:
        return np.float64(x) % y
    return np.where(np.equal(y, 0), x, np.copysign(_remainder(x, y, np.floor), y))[()]


def rem(x: Any, y: Any) -> Any:
    """Return np.fmod(x, y), but 0 within a rounding error of a multiple."""
    return _remainder(x, y, np.trunc)


def _remainder(x: Any, y: Any, rounded: Any) -> Any:
    """Return x - y * rounded(x / y), or 0 if x is all but a multiple of a fraction y."""
    with np.errstate(all="ignore"):
        times = np.divide(x, y)
        is_near = np.abs(times - np.rint(times)) < np.finfo(float).eps * np.abs(np.rint(times))
        return np.where(is_near & (np.rint(y) != y), 0.0, x - y * rounded(times))[()]


def saturate(x: ArrayLike, dtype: type[np.integer[Any]]) -> Any:
    """Convert to an integer type by rounding, and stop at its limits instead of wrapping round."""
    limits = np.iinfo(dtype)
    rounded = _round(np.nan_to_num(np.asarray(x, dtype=float)))
    inside = np.clip(rounded, limits.min, np.nextafter(limits.max, 0)).astype(dtype)
    return np.where(rounded >= limits.max, dtype(limits.max), inside)[()]
