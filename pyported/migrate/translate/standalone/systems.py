"""Linear systems in continuous time, with one input and one output."""

from typing import Any

import numpy as np
import scipy

from pyported.migrate.translate.standalone.checks import _real
from pyported.migrate.translate.standalone.growth import _inclusive_range
from pyported.migrate.translate.standalone.guards import _finite


class _TransferFunction(dict):  # type: ignore[type-arg]
    """A ratio of polynomials in s, whose coefficients are under "num" and "den"."""

    __array_ufunc__ = None  # so that NumPy's numbers leave arithmetic to this class

    def __init__(self, num: Any, den: Any = 1) -> None:
        for name, given in ("num", num), ("den", den):
            self[name] = np.poly1d(_finite(_real(given, None))).coeffs
        if not self["den"].any():
            raise ArithmeticError("the denominator must not be 0")

    def __repr__(self) -> str:
        return f"{self['num']} / {self['den']}"

    def __add__(self, other: Any) -> Any:
        (b, a), (d, c) = self.values(), _as_system(other).values()
        return _TransferFunction(np.polyadd(np.polymul(b, c), np.polymul(d, a)), np.polymul(a, c))

    def __mul__(self, other: Any) -> Any:
        return _TransferFunction(*map(np.polymul, self.values(), _as_system(other).values()))

    def __pow__(self, power: float) -> Any:
        if power == 0 or power % 1:
            raise ArithmeticError("expected a whole power other than 0")
        factor = self if power > 0 else _TransferFunction(self["den"], self["num"])
        return factor if abs(power) == 1 else factor * factor ** (abs(power) - 1)

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * other**-1.0

    def __rtruediv__(self, other: Any) -> Any:
        return self**-1 * other

    __radd__, __rmul__ = __add__, __mul__


def _as_system(value: Any) -> Any:
    """Return a transfer function as it is, and one number as a gain."""
    return value if isinstance(value, _TransferFunction) else _TransferFunction(_real(value))


def _feedback(forward: Any, back: Any = 1, sign: float = -1) -> Any:
    """Return the closed loop, in which the output comes back to the input with this sign."""
    (b, a), (d, c) = _as_system(forward).values(), _as_system(back).values()
    closed = np.polysub(np.polymul(a, c), sign * np.polymul(b, d))
    return _TransferFunction(np.polymul(b, c), closed)


def _dcgain(system: Any) -> Any:
    """Return the gain at frequency 0."""
    if not system["den"][-1]:
        raise ArithmeticError("expected a system with no pole at 0")
    return system["num"][-1] / system["den"][-1]


def _time_response(response: Any, system: Any, times: Any) -> Any:
    """Return even steps from 0, as far apart as times and up to their last, and the response."""
    least = 2 + (response is scipy.signal.impulse) * (len(system["num"]) - 1)
    if len(system["den"]) < least:
        raise ArithmeticError("expected a system with poles, and with no impulse in its response")
    if len(times) < 2:
        raise ArithmeticError("expected several times")
    grid = _inclusive_range(0, abs(times[-1]), abs(times[-1] - times[0]) / (len(times) - 1)) + 0.0
    return grid, response((system["num"], system["den"]), T=grid)[1]


def _lsim(system: Any, signal: Any, times: Any) -> Any:
    """Return the times, and the response to a signal that runs straight between its samples."""
    times = np.linspace(times[0], times[-1], len(signal))
    return times, scipy.signal.lsim((system["num"], system["den"]), signal, times - times[0])[1]


def _bode(system: Any, frequencies: Any) -> Any:
    """Return the gain, the phase in degrees and the frequencies."""
    zeros, poles = (len(each) - len(np.trim_zeros(each, "b")) for each in system.values())
    turns = (zeros + 1) // 4 - (poles + 2) // 4  # those at 0 each turn it by a quarter
    top, bottom = (np.polyval(each, 1j * _finite(frequencies)) for each in system.values())
    response = _finite(top / bottom)
    return np.abs(response), np.degrees(np.unwrap(np.angle(response))) + 360 * turns, frequencies
