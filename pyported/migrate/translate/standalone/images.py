"""What images need where SciPy has no direct equivalent."""

from typing import Any

import numpy as np
import scipy


def _pixels(picture: Any, ndim: int, dtype: Any) -> Any:
    """Return a picture's pixels without their opacity, if they have this rank and type."""
    pixels = np.array(picture.convert(picture.mode[:-1]) if picture.mode[-1] == "A" else picture)
    if pixels.dtype.kind == "u" and np.isin(pixels, [0, np.iinfo(pixels.dtype).max]).all():
        pixels = pixels > 0  # Octave reads pure black and white as logical
    if (pixels.ndim, pixels.dtype.name) != (ndim, np.dtype(dtype).name):
        raise TypeError(f"expected a picture of {np.dtype(dtype)} in {ndim} dimensions")
    return pixels.astype(dtype)


def _mat2gray(values: Any, limits: Any = None) -> Any:
    """Return values scaled so that the limits, or else their extremes, become 0 and 1."""
    values = np.asarray(values, dtype=float)
    low, high = (values.min(), values.max()) if limits is None else limits
    if not low < high:
        raise ValueError("the lower limit must be below the upper one")
    return np.clip((values - low) / (high - low), 0, 1)


def _imadjust(fractions: Any, given: Any, wanted: Any, gamma: float = 1) -> Any:
    """Return an image whose given range of brightness is stretched over the wanted one."""
    if gamma != 1 and np.min(fractions) < given[0]:
        raise ValueError("with a gamma, no pixel may be below the given range")
    low, high = wanted
    return low + (high - low) * _mat2gray(fractions, given) ** gamma


def _stretchlim(fractions: Any) -> Any:
    """Return the limits that leave out the darkest and the brightest hundredth of the pixels."""
    ordered, count = np.sort(fractions, axis=None), fractions.size
    ends = np.clip(ordered[[int(np.floor(0.01 * count)), int(np.ceil(0.99 * count)) - 1]], 0, 1)
    return ends if ends[0] < ends[1] else np.array([0.0, 1.0])


def _histeq(pixels: Any) -> Any:
    """Return for each pixel the share of all that are no brighter, among 64 levels."""
    levels = np.floor(_mat2gray(pixels) * 63 + 0.5).astype(int)
    return (np.cumsum(np.bincount(levels.ravel())) / levels.size)[levels]


def _otsu_level(counts: Any) -> float:
    """Return the level from 0 to 1 that best splits a histogram in two, by Otsu's method."""
    if np.count_nonzero(counts) < 2:
        raise ValueError("the image must have several levels")
    below, sums = np.cumsum(counts, dtype=float), np.cumsum(counts * np.arange(len(counts)))
    pairs = np.maximum(below * (below[-1] - below), 1)
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / pairs
    return float(np.mean(np.flatnonzero(spread == spread.max()))) / (len(counts) - 1)


def _salt_and_pepper(fractions: Any, chances: Any, density: float) -> Any:
    """Return an image in which this share of the pixels is black or white."""
    return np.select([chances >= 1 - density / 2, chances <= density / 2], [1.0, 0.0], fractions)


def _gaussian_kernel(shape: Any, sigma: float) -> Any:
    """Return weights that fall off from the middle, and add up to 1."""
    down, across = (np.arange(side) - (side - 1) / 2 for side in shape)
    weights = np.exp(-(down[:, None] ** 2 + across**2) / (2 * sigma**2))
    return weights / weights.sum()


def _laplacian_kernel(alpha: float) -> Any:
    """Return weights for the Laplacian, in which the corners have the share alpha."""
    edge = [alpha, 1 - alpha, alpha]
    return np.array([edge, [1 - alpha, -4, 1 - alpha], edge]) / (alpha + 1)


def _resampling(old: int, new: int, scale: float, method: str) -> Any:
    """Return the matrix that takes old pixels in a line to new ones."""
    centres = (np.arange(new) + 0.5) / scale - 0.5
    if method == "nearest":
        return np.eye(old)[np.minimum(np.floor(centres + 0.5), old - 1).astype(int)]
    stretch = max(1 / scale, 1)  # so that shrinking misses no pixel
    reach = int(np.ceil(2 * stretch))
    places = np.floor(centres)[:, None] + np.arange(-reach, reach + 2)
    d = np.abs(centres[:, None] - places) / stretch
    cubic = np.select(
        [d <= 1, d < 2], [(1.5 * d - 2.5) * d**2 + 1, ((2.5 - 0.5 * d) * d - 4) * d + 2]
    )
    weights = cubic if method == "bicubic" else np.maximum(1 - d, 0)
    mirrored = np.r_[0:old, old - 1 : -1 : -1][places.astype(int) % (2 * old)]
    matrix = np.zeros((new, old))
    np.add.at(matrix, (np.arange(new)[:, None], mirrored), weights)
    return matrix / stretch


def _imresize(pixels: Any, size: Any, method: str) -> Any:
    """Return an image at another scale, or with the given numbers of rows and columns."""
    for axis, old in enumerate(pixels.shape[:2]):
        new = int(np.ceil(size[axis] if np.ndim(size) else old * size))
        matrix = _resampling(old, new, new / old if np.ndim(size) else size, method)
        pixels = np.moveaxis(np.tensordot(matrix, pixels, (1, axis)), 0, axis)
    return pixels


def _imcrop(pixels: Any, x: float, y: float, width: float, height: float) -> Any:
    """Return the pixels from (x, y) to (x + width, y + height), counting from 1."""
    left, top, right, bottom = np.floor(np.array([x, y, x + width, y + height]) + 0.5).astype(int)
    if min(left, top) < 1 or bottom > len(pixels) or right > pixels.shape[1]:
        raise IndexError("the rectangle must lie inside the image")
    return pixels[top - 1 : max(bottom, 0), left - 1 : max(right, 0)].copy()


def _extreme_near(filter_: Any, pixels: Any, mask: Any, beyond: float, origin: Any) -> Any:
    """Return the result of a minimum or maximum filter, in the type of pixels."""
    if not mask[(len(mask) - 1) // 2, (mask.shape[1] - 1) // 2]:
        raise ValueError("a neighbourhood must hold its own centre")
    found = filter_(
        pixels.astype(float), footprint=mask, mode="constant", cval=beyond, origin=origin
    )
    return found.astype(pixels.dtype)


def _eroded(pixels: Any, mask: Any) -> Any:
    """Return the least value in the neighbourhood of each pixel."""
    origin = np.remainder(mask.shape, 2) - 1
    return _extreme_near(scipy.ndimage.minimum_filter, pixels, mask, np.inf, origin)


def _dilated(pixels: Any, mask: Any) -> Any:
    """Return the greatest value in the mirrored neighbourhood of each pixel."""
    flipped = np.flip(pixels)
    origin = np.remainder(mask.shape, 2) - 1
    return np.flip(_extreme_near(scipy.ndimage.maximum_filter, flipped, mask, -np.inf, origin))


def _bwlabel(mask: Any, neighbours: Any) -> Any:
    """Return each connected region's number, counted down the columns, and how many there are."""
    labels, count = scipy.ndimage.label(mask.T, neighbours)
    return labels.T.astype(float), count


def _regionprops(labels: Any, *names: str) -> Any:
    """Return these measures of each numbered region. Places count from 1, with x first."""
    regions = []
    for number in range(1, int(labels.max(initial=0)) + 1):
        points = np.argwhere(labels == number)[:, ::-1] + 1.0
        box = np.r_[points.min(axis=0) - 0.5, np.ptp(points, axis=0) + 1]
        known = {"Area": float(len(points)), "Centroid": points.mean(axis=0), "BoundingBox": box}
        regions.append({name: known[name] for name in names})
    return regions


def _without_border_regions(mask: Any) -> Any:
    """Return a mask without the regions that touch its border."""
    border = mask.copy()
    border[1:-1, 1:-1] = False
    return mask & ~scipy.ndimage.binary_propagation(border, np.ones((3, 3), bool), mask)
