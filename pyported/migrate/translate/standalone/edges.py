"""Edge detectors."""

from typing import Any

import numpy as np
import scipy

from pyported.migrate.translate.standalone.images import _filtered, _gaussian_kernel, _log_kernel


def _gradient_edges(pixels: Any, method: str, level: Any = None, direction: str = "both") -> Any:
    """Return where the slope is above level and steeper than on both sides, then the level."""
    weights = np.outer([1, 0, -1], [1, 2, 1] if method == "sobel" else [1, 1, 1])
    pair = [weights, weights.T]
    if method == "roberts":
        pair = [np.diag([1, -1]), np.array([[0, 1], [-1, 0]])]
    pair = {"both": pair, "horizontal": pair[:1], "vertical": pair[1:]}[direction]
    strength = sum(_filtered(pixels, each / np.abs(each).sum()) ** 2 for each in pair)
    least = (6 if method == "roberts" else 4) * np.mean(strength) if level is None else level**2
    around = np.pad(np.where(strength > least, strength, 0), 1)
    across = np.maximum(around[1:-1, :-2], around[1:-1, 2:])
    down = np.maximum(around[:-2, 1:-1], around[2:, 1:-1])
    return around[1:-1, 1:-1] > np.minimum(across, down), np.sqrt(least) if level is None else level


def _log_edges(pixels: Any, level: Any = None, sigma: float = 2) -> Any:
    """Return where the Laplacian of a Gaussian is above level and beside a negative value."""
    side = 2 * int(np.ceil(3 * sigma)) + 1
    curvature = scipy.signal.convolve2d(pixels, _log_kernel((side, side), sigma), "same")
    level = 0.75 * np.mean(np.abs(curvature)) if level is None else level
    is_beside = scipy.ndimage.binary_dilation(curvature < 0) & (curvature >= 0)
    return is_beside & (np.abs(curvature) > level), level


def _canny_edges(pixels: Any, levels: Any = None, sigma: float = 2**0.5) -> Any:
    """Return the ridges of the slope that pass the high level, followed down to the low one."""
    blur = _gaussian_kernel((1, 8 * int(np.ceil(sigma))), sigma)
    smooth, step = _filtered(_filtered(pixels, blur), blur.T), np.array([[0.5, 0, -0.5]])
    dx, dy = _filtered(smooth, step), _filtered(smooth, step.T)
    slope = np.sqrt(dx**2 + dy**2)
    slope /= slope.max() or 1
    levels = np.ravel(np.mean(slope) if levels is None else levels)
    low, high = (0.4 * levels[0], levels[0]) if len(levels) == 1 else levels
    sector = np.ceil((np.pi - (np.arctan2(dy, dx) - np.pi) % np.pi) / (np.pi / 4) - 0.5) % 4
    steps = np.array([[0, 1], [-1, 1], [1, 0], [1, 1]])
    ridges = np.zeros_like(slope)
    for k, step in enumerate(steps):
        sides = np.maximum(np.roll(slope, step, (0, 1)), np.roll(slope, -step, (0, 1)))
        ridges[1:-1, 1:-1] += (slope * (sector == k) * (slope > sides))[1:-1, 1:-1]
    edges = ridges > high
    waiting = list(np.argwhere(edges))
    for place in waiting:
        along = steps[(int(sector[tuple(place)]) + 2) % 4]
        for near in (place + along, place - along):
            if ridges[tuple(near)] > low and not edges[tuple(near)]:
                edges[tuple(near)] = True
                waiting.append(near)
    return edges, np.array([low, high], dtype=float)
