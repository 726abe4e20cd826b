"""Functions of numbers on which Octave and NumPy disagree, or that NumPy lacks."""

import math
from typing import Any

import numpy as np
import scipy

from pyported.compat import rounding
from pyported.migrate.translate.standalone.guards import _finite

_mod = rounding.mod
_rem = rounding.rem
_remainder = rounding._remainder
_round = rounding._round
_saturate = rounding.saturate


def _real_part(z: Any) -> Any:
    """Return z as real numbers. It must have no imaginary part, but for rounding errors."""
    if np.any(np.abs(np.imag(z)) > 1e-13 * np.nanmax(np.abs(z), initial=0)):
        raise ArithmeticError("expected real numbers; got complex ones")
    return np.real(z)


def _sqrt(x: Any) -> Any:
    """Return np.sqrt(x), which must be real."""
    if x < 0 if isinstance(x, float) else np.count_nonzero(x < 0):
        raise ArithmeticError("the root of a negative number is complex")
    return np.sqrt(x)


def _log(x: Any, function: Any = np.log) -> Any:
    """Return the logarithm of x, which must be real."""
    if x < 0 if isinstance(x, float) else np.count_nonzero(x < 0):
        raise ArithmeticError("the logarithm of a negative number is complex")
    return function(x)


def _log2(x: Any) -> Any:
    """Return np.log2(x), which must be real."""
    return _log(x, np.log2)


def _log10(x: Any) -> Any:
    """Return np.log10(x), which must be real."""
    return _log(x, np.log10)


def _within(value: Any, low: float, high: float) -> Any:
    """Return value. It must be from low to high, or else a function of it would be complex."""
    if np.any((value < low) | (value > high)):
        raise ArithmeticError(f"expected numbers from {low} to {high}")
    return value


def _complex_arc(function: Any, x: Any) -> Any:
    """Return the arcsine or arccosine of x. Above 1, Octave's is the conjugate of NumPy's."""
    angle = function(_finite(x))
    return np.where((np.imag(x) == 0) & (np.real(x) > 1), np.conj(angle), angle)[()]


def _positive(value: Any) -> Any:
    """Return value. It must be above 0."""
    if np.any(value <= 0):
        raise ArithmeticError("expected positive numbers")
    return value


def _narrowed(z: Any) -> Any:
    """Return z, as real numbers if none of them has an imaginary part. Octave holds them so."""
    return z if np.any(np.imag(z)) else np.real(z)


def _angle(z: Any) -> Any:
    """Like np.angle, but among real numbers it is 0 or pi, even for a NaN."""
    return np.angle(z) if np.any(np.imag(z)) else np.pi * (np.real(z) < 0)


def _sind(x: Any) -> Any:
    """Return the sine of x degrees, which is exactly 0 at multiples of 180."""
    x = x - 180.0
    x = x - 360 * np.floor(x / 360) - 180  # from -180 to 180, rounded as in Octave
    return np.sin(x / 180 * np.pi) * (x != -180) + 0.0


def _cosd(x: Any) -> Any:
    """Return the cosine of x degrees, which is exactly 0 at a right angle."""
    return _sind(x + 90)


def _tand(x: Any) -> Any:
    """Return the tangent of x degrees: exactly 0 at multiples of 180, and Inf at a right angle."""
    turns = x / 180
    tangent = np.tan(turns * np.pi) * (turns != np.round(turns)) + 0.0
    return np.where(np.abs(np.fmod(turns, 1)) == 0.5, np.inf, tangent)[()]


def _gamma(x: Any) -> Any:
    """Return the gamma function, with Inf at negative whole numbers."""
    return np.where((x < 0) & (x == np.floor(x)), np.inf, scipy.special.gamma(x))[()]


def _factorial(n: Any) -> Any:
    """Return the factorial of each element."""
    if np.any((n < 0) | (n != np.floor(n))):
        raise ValueError("expected whole numbers that are not negative")
    return np.round(scipy.special.gamma(n + 1))


def _nthroot(x: Any, n: float) -> Any:
    """Return the real nth root of x, exactly if it is a whole number."""
    if n % 2 != 1 and np.any(x < 0):
        raise ValueError("expected an odd degree for the root of a negative number")
    root = np.sign(x) * np.abs(x) ** (1 / n) if n > 0 else 1 / _nthroot(x, -n)
    return np.where(np.round(root) ** n == x, np.round(root), root)[()]


def _nextpow2(x: Any) -> Any:
    """Return the least n for which 2**n is at least abs(x), and 0 for 0."""
    fraction, exponent = np.frexp(np.abs(x))
    return np.where(np.isfinite(x), exponent - (fraction == 0.5), np.abs(x) * 1.0)[()]


def _is_prime(n: Any) -> bool:
    """Return whether n is prime."""
    if n < 0 or n % 1:
        raise ArithmeticError(f"expected a whole number that is not negative; got {n}")
    return bool(n > 1) and all(int(n) % k for k in range(2, math.isqrt(int(n)) + 1))


def _primes(n: Any) -> Any:
    """Return the primes up to n."""
    sieve = np.arange(max(int(n), 0) + 1) > 1
    for k in range(2, math.isqrt(len(sieve)) + 1):
        sieve[k * k :: k] = False
    return np.flatnonzero(sieve)


def _factor(n: int) -> Any:
    """Return the prime factors of n, or n itself if it is 0 or 1."""
    factors, k = [], 2
    while k <= math.isqrt(n):
        if n % k:
            k += 1
        else:
            factors.append(k)
            n //= k
    return np.array([*factors, n])


def _bits(x: Any) -> Any:
    """Return x as integers. It must hold whole numbers that are not negative."""
    if not np.all((x >= 0) & (x < 2**53) & (x == np.floor(x))):
        raise ArithmeticError("expected whole numbers from 0 to 2**53")
    return np.int64(x)


def _integers(x: Any) -> Any:
    """Return x as integers. It must hold whole numbers."""
    if not np.all((np.abs(x) < 2**63) & (x == np.floor(x))):
        raise ValueError("expected whole numbers")
    return np.int64(x)


def _spacing(x: Any) -> Any:
    """Return the gap between floats at x. Unlike NumPy's, it is finite at the largest float."""
    size = np.abs(x, dtype=float)
    return np.spacing(np.where(size == np.finfo(float).max, 1e308, size))
