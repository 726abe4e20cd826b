"""Filters, spectra and sound."""

from typing import Any

import numpy as np
import scipy


def _fir1(order: int, edges: Any, passes_zero: bool, window: Any = None) -> Any:
    """Return a windowed filter with gain 1 in its first band, sampled as Octave samples it."""
    edges = np.atleast_1d(edges)
    assert np.all(np.diff([0, *edges, 1]) > 0), "the edges must increase, between 0 and 1"
    passes = (np.arange(len(edges) + 1) + passes_zero) % 2
    order += order % 2 * passes[-1]  # a filter that passes the highest frequency has an even order
    count = 512 if order < 1024 else 2 ** int(np.ceil(np.log2(order + 1)))
    ramps = np.concatenate([[0], np.add.outer(edges, [-1 / count, 0]).ravel(), [1]])
    grid = np.linspace(0, 1, count + 1)
    gains = np.interp(grid, ramps, np.repeat(passes, 2))
    taps = np.fft.irfft(gains * np.exp(-0.5j * np.pi * order * grid))[: order + 1]
    taps *= np.hamming(order + 1) if window is None else window
    middle = edges[:2].mean() if len(edges) > 1 else 1
    middle *= not passes_zero
    return taps / abs(np.polyval(taps, np.exp(-1j * np.pi * middle)))


def _audioread(path: str, ndim: int) -> Any:
    """Return the samples of a .wav file, from -1 to 1, and how many there are in a second."""
    rate, samples = scipy.io.wavfile.read(path)
    if samples.ndim != ndim:
        raise TypeError(f"expected a sound with {'one channel' if ndim == 1 else 'channels'}")
    if samples.dtype.kind == "f":
        return samples.astype(float), float(rate)
    return samples / 2.0 ** (8 * samples.itemsize - 1) - (samples.dtype.kind == "u"), float(rate)


def _ellipord(passes: float, stops: float, ripple: float, loss: float, analog: bool = False) -> Any:
    """Return the order of an elliptic filter by the series for the nome, and its edge."""
    if not 0 < ripple < loss < 3000:
        raise ValueError("expected a positive ripple, and a larger attenuation")
    edges = np.array([passes, stops]) if analog else np.tan(np.pi / 2 * np.array([passes, stops]))
    root = (1 - (edges.min() / edges.max()) ** 2) ** 0.25
    q = (1 - root) / (2 + 2 * root)
    nome = q + 2 * q**5 + 15 * q**9 + 150 * q**13
    ratio = (10 ** (loss / 10) - 1) / (10 ** (ripple / 10) - 1)
    return int(np.ceil(np.log(16 * ratio) / -np.log(nome))), passes + 0.0


def _band_order(
    order: Any, passes: Any, stops: Any, ripple: float, loss: float, analog: bool = False
) -> Any:
    """Return the order and the edges of a filter for a band, by SciPy's function order.

    For a band that stops, SciPy only searches for the best edges, which have a formula.
    """
    if not 0 < ripple < loss:
        raise ValueError("expected a positive ripple, and a larger attenuation")
    if passes[0] > stops[0]:
        return order(passes, stops, ripple, loss, analog)
    (low, high), inner = (x if analog else np.tan(np.pi / 2 * x) for x in (passes, stops))
    if not 0 < low < inner[0] < inner[1] < high:
        raise ValueError("one band must lie inside the other")
    square = inner[0] * inner[1]  # of the middle frequency
    widest = min(square / low - low, high - square / high)
    count, edge = order(1, widest / (inner[1] - inner[0]), ripple, loss, analog=True)
    half = widest / edge / 2
    edges = np.sqrt(half**2 + square) + np.array([-half, half])
    return count, edges if analog else np.arctan(edges) * 2 / np.pi


def _xcorr(x: Any, y: Any, most: Any, scale: str) -> Any:
    """Return the correlation of x and y at each lag up to most, and the lags."""
    if scale != "none" and len(x) != len(y):
        raise ValueError("only the correlation of signals of one length can be scaled")
    count = max(len(x), len(y))
    most = count - 1 if most is None else most
    if not 0 <= most < count:
        raise ValueError("the largest lag must be less than the length")
    x, y = (np.pad(each + 0.0, (0, count - len(each))) for each in (x, y))
    lags = np.arange(-most, most + 1)
    divisors = {"none": 1, "biased": count, "unbiased": count - np.abs(lags)}
    divisors["coeff"] = np.linalg.norm(x) * np.linalg.norm(y)
    return np.correlate(x, y, "full")[lags + count - 1] / divisors[scale], lags


def _interp(x: Any, factor: int) -> Any:
    """Return x at a higher rate: zeros go between the samples, and a low-pass filter follows."""
    delay = 4 * factor + 1
    filtered = scipy.signal.upfirdn(_fir1(2 * delay - 1, 0.5 / factor, True), x + 0.0, factor)
    return factor * filtered[delay : delay + factor * len(x)]


def _decimate(x: Any, factor: int) -> Any:
    """Return x at a lower rate, after a low-pass filter."""
    b, a = scipy.signal.cheby1(8, 0.05, 0.8 / factor)
    return scipy.signal.filtfilt(b, a, x, padlen=24)[::factor]


def _periodogram(x: Any, window: Any = None, count: Any = None, rate: float = 2 * np.pi) -> Any:
    """Return the one-sided power spectral density from count frequencies, and those."""
    count = max(256, 1 << (len(x) - 1).bit_length()) if count is None else count
    if count < len(x) or len(x) < 2:
        raise ValueError("expected several samples, and at least as many frequencies")
    window = "boxcar" if window is None else window + 0.0
    return scipy.signal.periodogram(x + 0.0, rate, window, count, detrend=False)[::-1]


def _impinvar(b: Any, a: Any, rate: float = 1) -> Any:
    """Return the digital filter whose impulse response samples that of an analog one."""
    if not (a[0] and b[0]) or len(b) >= len(a):
        raise ValueError("expected more poles than zeros, and no leading zeros")
    per_sample = float(rate) ** -np.arange(len(a))
    system = scipy.linalg.companion(a * per_sample)
    outputs = np.pad(b * per_sample[-len(b) :], (len(a) - 1 - len(b), 0)) / a[0]
    response = [outputs @ scipy.linalg.expm(k * system)[:, 0] for k in range(len(system))]
    a = np.poly(np.exp(np.roots(a) / rate)).real
    return np.convolve(a, response)[: len(system)], a


def _circular_convolution(x: Any, y: Any, count: Any = None) -> Any:
    """Return the convolution of x and y, wrapped round after count samples."""
    linear = np.convolve(x, y)
    count = len(linear) if count is None else count
    return np.bincount(np.arange(len(linear)) % count, linear, count)


def _group_delay(b: Any, a: Any, count: int = 512) -> Any:
    """Return a filter's delay in samples at count frequencies from 0 to pi, and those."""
    frequencies = np.pi * np.arange(count) / count
    gains = [np.abs(np.polyval(each, np.exp(1j * frequencies))) for each in (b, a)]
    if 2 * count < len(b) + len(a) or np.min(gains[0] * gains[1]) < 1e-13:
        raise ArithmeticError("expected more frequencies, and none at a zero or a pole")
    return scipy.signal.group_delay((b, a), frequencies)[::-1]


def _decay_length(b: Any, a: Any) -> int:
    """Return how many samples an impulse response takes to change by 120 dB."""
    if len(a) == 1:
        return len(b)
    decades = abs(np.log10(np.abs(np.roots(a)).max()))  # in each sample
    if decades < 1e-6:
        raise ArithmeticError("for a pole on the unit circle, give the number of samples")
    return int(6 / decades) + len(b)
