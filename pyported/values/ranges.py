"""The elements of an Octave range."""

import math

import numpy as np
from numpy.typing import NDArray


def inclusive_range(start: float, stop: float, step: float = 1) -> NDArray[np.float64]:
    """``start:step:stop``. It includes ``stop`` even if rounding steps just past it."""
    if math.isnan(start + stop + step):
        return np.array([np.nan])
    if step == 0 or (stop - start) / step < 0:
        return np.array([])
    count = math.floor((stop - start) / step) + 1
    beyond = start + count * step
    if abs(beyond - stop) < 3 * np.finfo(float).eps * max(abs(beyond), abs(stop)):
        count += 1
    later = start + step * np.arange(1, count)  # not from 0, as the step may be Inf
    values: NDArray[np.float64] = np.append(float(start), later)
    return np.minimum(values, stop) if step > 0 else np.maximum(values, stop)
