"""Filter design."""

from typing import Any

import numpy as np
import scipy


def _fir1(order: int, edges: Any, passes_zero: bool, window: Any = None) -> Any:
    """Return a windowed filter with gain 1 in its first band, sampled as Octave samples it."""
    edges = np.atleast_1d(np.asarray_chkfinite(edges))
    passes = (np.arange(len(edges) + 1) + passes_zero) % 2
    order += order % 2 * passes[-1]  # a filter that passes the highest frequency has an even order
    assert order < 1024, "the order must be below 1024"
    ramps = np.concatenate([[0], np.add.outer(edges, [-1 / 512, 0]).ravel(), [1]])
    taps = scipy.signal.firwin2(order + 1, ramps, np.repeat(passes, 2), nfreqs=513, window=None)
    taps *= np.hamming(order + 1) if window is None else window
    middle = edges[:2].mean() if len(edges) > 1 else 1
    middle *= not passes_zero
    return taps / abs(np.polyval(taps, np.exp(-1j * np.pi * middle)))
