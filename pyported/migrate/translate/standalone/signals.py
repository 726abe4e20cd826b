"""Filter design."""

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
