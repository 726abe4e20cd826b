"""Ratios of polynomials, and of whole numbers."""

from typing import Any

import numpy as np

from pyported.migrate.translate.standalone.guards import _finite


def _partial_fractions(b: Any, a: Any) -> Any:
    """Return the residues of b / a, the poles from the largest, the quotient and the powers."""
    b, a = (np.trim_zeros(_finite(each), "f") for each in (b, a))
    if len(a) < 2 or not len(b):
        raise ValueError("expected a numerator, and a denominator with roots")
    poles = np.array(sorted(np.roots(a), key=abs, reverse=True))
    sizes, gaps = np.abs(poles), np.abs(poles[:, None] - poles)
    is_same = gaps <= 1e-4 * sizes
    if np.any(~is_same & (gaps < 1e-2 * sizes)) or np.any((sizes > 0) & (sizes < 1e-6)):
        raise ArithmeticError("rounding decides whether these poles are the same")
    order = np.argsort(is_same.argmax(axis=1), kind="stable")
    poles = (is_same @ poles / is_same.sum(axis=1))[order]
    powers = np.tril(poles[:, None] == poles).sum(axis=1)
    quotient = np.polydiv(b, a)[0] if len(b) >= len(a) else np.zeros(0)
    rest = np.polysub(b, np.convolve(quotient, a) if len(quotient) else 0 * a)[-len(poles) :]
    terms = np.zeros((len(poles),) * 2, complex)
    for k, power in enumerate(powers):
        terms[power - 1 :, k] = np.poly(np.delete(poles, range(k + 1 - power, k + 1)))
    return np.linalg.solve(terms, rest / a[0]), poles + 0j, quotient, powers


def _residuez(b: Any, a: Any) -> Any:
    """Return the same for a ratio of polynomials in 1 / z, with the poles from the smallest."""
    if not a[0]:
        raise ValueError("the denominator must not start with 0")
    residues, inverses, quotient, powers = _partial_fractions(b[::-1], a[::-1])
    return residues / (-inverses) ** powers, 1 / inverses, quotient[::-1], powers


def _tf2zp(b: Any, a: Any) -> Any:
    """Return the zeros, the poles and the gain of b / a."""
    gain = np.trim_zeros(_finite(b), "f")[0] / np.trim_zeros(_finite(a), "f")[0]
    return np.roots(b) + 0j, np.roots(a) + 0j, gain


def _rat(x: float, tolerance: Any = None) -> tuple[float, float]:
    """Return the first continued fraction that is near x, as a numerator and a denominator."""
    tolerance = 1e-6 * abs(_finite(x)) if tolerance is None else tolerance
    if not (tolerance > 1e-13 * abs(x) or x == 0):
        raise ArithmeticError("rounding would decide the fraction")
    fraction, before, rest = np.array([1.0, 0.0]), np.array([0.0, 1.0]), x
    while True:
        term = np.trunc(rest + np.copysign(0.5, rest))
        fraction, before = term * fraction + before, fraction
        if rest == term or abs(x - fraction[0] / fraction[1]) < tolerance:
            return fraction[0] * np.sign(fraction[1]) + 0.0, abs(fraction[1])
        rest = 1 / (rest - term)
