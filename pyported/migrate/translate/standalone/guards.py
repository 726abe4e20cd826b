"""Checks that keep from a NumPy function the values on which Octave's gives something else."""

from typing import Any

import numpy as np

from pyported.migrate.translate.standalone.checks import _text


def _finite(x: Any) -> Any:
    """Return x. It must hold no Inf or NaN, which Octave spreads in another way."""
    if not np.isfinite(x).all():
        raise ArithmeticError("expected numbers with no Inf or NaN")
    return x


def _no_inf(x: Any) -> Any:
    """Return x. It may hold NaN, but not Inf."""
    if np.isinf(x).any():
        raise ArithmeticError("expected numbers with no Inf")
    return x


def _not_empty(x: Any) -> Any:
    """Return x. It must have elements, as Octave has other rules for an empty array."""
    if (len(x) if isinstance(x, list) else np.size(x)) == 0:
        raise ArithmeticError("expected an array that is not empty")
    return x


def _resolved(x: Any, low: float, high: float) -> Any:
    """Return the quantiles x. Any but 0, 1 and Inf must have a magnitude from low to high."""
    size = np.abs(x)
    if np.any(((size < low) | (size > high)) & ~np.isin(size, [0, 1, np.inf])):
        raise ArithmeticError("expected a quantile that is not so far out; Octave's is inexact")
    return x


def _ascii(value: Any) -> Any:
    """Return value. Any text in it must be ASCII: Octave counts bytes, and Python characters."""
    if isinstance(value, str):
        if not value.isascii():
            raise ArithmeticError(f"expected ASCII text, as Octave counts bytes; got {value!r:.60}")
    elif isinstance(value, dict):
        _ascii([*value, *value.values()])
    elif isinstance(value, list | tuple) or getattr(value, "dtype", None) == "O":
        for item in value:
            _ascii(item)
    return value


def _ascii_text(value: Any) -> str:
    """Return value, which must be ASCII text."""
    return str(_ascii(_text(value)))
