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
    return np.where(values < high, np.maximum(1 / (high - low) * (values - low), 0), 1)


def _imadjust(fractions: Any, given: Any, wanted: Any, gamma: float = 1) -> Any:
    """Return an image whose given range of brightness is stretched over the wanted one."""
    if gamma != 1 and np.min(fractions) < given[0]:
        raise ValueError("with a gamma, no pixel may be below the given range")
    if not given[0] < given[1]:
        raise ValueError("the lower limit must be below the upper one")
    shares = np.maximum((fractions - given[0]) / (given[1] - given[0]), 0) ** gamma
    return np.where(shares < 1, wanted[0] + (wanted[1] - wanted[0]) * shares, wanted[1] + 0.0)


def _stretchlim(fractions: Any) -> Any:
    """Return the limits that leave out the darkest and the brightest hundredth of the pixels."""
    ordered, count = np.sort(fractions, axis=None), fractions.size
    ends = np.clip(ordered[[int(np.floor(0.01 * count)), int(np.ceil(0.99 * count)) - 1]], 0, 1)
    return ends if ends[0] < ends[1] else np.array([0.0, 1.0])


def _even_levels(count: int, white: float = 1) -> Any:
    """Return count levels from 0 to white, rounded as Octave rounds them, which decides ties."""
    levels = np.linspace(0, white, count)
    levels[::-1][: count // 2] = white - levels[: count // 2]
    return levels


def _imhist(pixels: Any, count: int, white: float) -> Any:
    """Return how many pixels are nearest to each of count levels, from 0 to white."""
    levels = _even_levels(count, white)
    places = np.searchsorted(levels - levels[1] / 2, np.maximum(pixels, 0).ravel(), "right") - 1
    return np.bincount(places, minlength=count)


def _histeq(pixels: Any, count: int = 64) -> Any:
    """Return for each pixel the share of all that are no brighter, among count levels."""
    fractions = _mat2gray(pixels)
    shares = np.cumsum(_imhist(fractions, count, 1)) / fractions.size
    return shares[np.floor(fractions * (count - 1) + 0.5).astype(int)]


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


def _log_kernel(shape: Any, sigma: float) -> Any:
    """Return weights for the Laplacian of a Gaussian."""
    down, across = (np.arange(side) - (side - 1) / 2 for side in shape)
    squares = down[:, None] ** 2 + across**2
    return _gaussian_kernel(shape, sigma) * (squares - 2 * sigma**2) / (2 * np.pi * sigma**6)


def _disk_kernel(radius: int) -> Any:
    """Return for each pixel its share of a disk."""
    if radius < 1:
        raise ValueError("the radius must be positive")
    corners = (np.arange(-radius, radius + 2) - 0.5) / radius
    x, y = np.meshgrid(*[np.minimum(np.abs(corners), 1)] * 2)
    inside = np.minimum(x, np.sqrt(1 - y**2))  # up to here the rectangle lies in the unit disk
    under_arc = [(t * np.sqrt(1 - t**2) + np.arcsin(t)) / 2 for t in (inside, x)]
    areas = (inside * y + under_arc[1] - under_arc[0]) * np.sign(np.outer(corners, corners))
    shares = np.diff(np.diff(areas, axis=0)) / np.pi
    return np.where(shares > 1e-14, shares, 0)


def _motion_kernel(length: int, degrees: float) -> Any:
    """Return weights along a line."""
    line = np.zeros((length // 2 * 2 + 1,) * 2)
    line[length // 2, :length] = 1
    line = _imrotate(line, degrees, "bilinear")
    return line / line.sum()


def _filtered(pixels: Any, weights: Any, mode: Any = "edge") -> Any:
    """Return weighted sums around each pixel, added as Octave adds them, which decides ties."""
    margins = [((side - 1) // 2, side // 2) for side in weights.shape]
    padded = np.pad(pixels.astype(float), margins + [(0, 0)] * (pixels.ndim - 2), mode)
    columns, totals = np.ascontiguousarray(padded.T), np.zeros(pixels.T.shape)
    for *colour, k in np.ndindex(totals.shape[:-1]):
        total, near = totals[(*colour, k)], columns[tuple(colour)][k:]
        for j, i in reversed(list(np.ndindex(weights.T.shape))):
            scipy.linalg.blas.daxpy(near[j, i : i + len(total)], total, a=weights[i, j])
    return totals.T


def _psf2otf(weights: Any, shape: Any) -> Any:
    """Return the spectrum of a filter in an image of this shape, with its middle at the origin."""
    padded = np.pad(weights, [(0, extra) for extra in np.subtract(shape, weights.shape)])
    return np.fft.fft2(np.roll(padded, [-(side // 2) for side in weights.shape], (0, 1)))


def _wiener(fractions: Any, shape: Any, noise: Any = None) -> Any:
    """Return an image smoothed where it varies no more than noise, and the variance of that."""
    box = np.ones(shape) / np.prod(shape)
    mean, squares = (
        scipy.ndimage.convolve(x, box, mode="constant") for x in (fractions, fractions**2)
    )
    noise = np.mean(squares - mean**2) if noise is None else noise
    signal = np.maximum(squares - mean**2 - noise, 0)
    return mean + signal / (signal + noise) * (fractions - mean), noise + 0.0


def _ycbcr(colours: Any, inverse: bool = False) -> Any:
    """Return red, green and blue as luma and chroma by BT.601, or the other way round."""
    luma = np.array([0.299, 0.587, 0.114])
    blue, red = ([0, 0, 1] - luma) / 1.772, ([1, 0, 0] - luma) / 1.402
    matrix = np.column_stack([219 * luma, 224 * blue, 224 * red]) / 255
    black = np.array([16, 128, 128]) / 255
    return (colours - black) @ np.linalg.inv(matrix) if inverse else colours @ matrix + black


def _imrotate(pixels: Any, degrees: float, method: str = "nearest", crop: bool = False) -> Any:
    """Return an image turned anticlockwise, on a black ground that holds it all unless cropped."""
    size, angle = np.array(pixels.shape[1::-1]), degrees % 360 * np.pi / 180
    if degrees % 180 == 0 or (degrees % 90 == 0 and (not crop or size[0] == size[1])):
        return np.rot90(pixels, int(degrees // 90)).astype(float)
    if degrees % 90 == 0 or size.min() < 2:
        raise ValueError("expected several rows and columns, and no cropping at a right angle")
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    turned = size if crop else np.floor(np.abs(turn) @ (size - 1) + 0.5) + 1
    move = np.eye(3)
    move[:2] = np.column_stack([turn, (turned + 1) / 2 - turn @ ((size + 1) / 2)])
    corners = move[:2] @ [[1, 1, size[0], size[0]], [1, size[1], 1, size[1]], [1, 1, 1, 1]]
    corners = np.trunc(corners + np.copysign(0.5, corners))
    margins = crop * (np.ptp(corners, axis=1) + 1 - size) / 2
    x, y = np.meshgrid(*map(np.arange, corners.min(1) + margins, corners.max(1) - margins + 0.5))
    across, down, _ = np.linalg.inv(move) @ [x.ravel(), y.ravel(), np.ones(x.size)]
    is_inside = (across >= 1) & (across <= size[0]) & (down >= 1) & (down <= size[1])
    places = np.array([down, across]) - 1
    places = np.floor(places + 0.5) if method == "nearest" else places
    planes = np.moveaxis(np.atleast_3d(pixels).astype(float), 2, 0)
    found = [scipy.ndimage.map_coordinates(plane, places, order=1) * is_inside for plane in planes]
    return np.transpose(found).reshape(x.shape + pixels.shape[2:])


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
    if np.ndim(size) and np.isnan(size).any():  # that side keeps the proportions
        size = np.nanmax(np.divide(size, pixels.shape[:2]))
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
        known["Extent"] = len(points) / np.prod(box[2:])
        known["EquivDiameter"] = np.sqrt(4 * len(points) / np.pi)
        regions.append({name: known[name] for name in names})
    return regions


def _bwarea(mask: Any) -> float:
    """Return an estimate of the area, from the pattern in each block of two by two pixels."""
    patterns = scipy.signal.convolve2d(mask.astype(int), [[1, 2], [4, 8]])
    eighths = np.array([0, 2, 2, 4, 2, 4, 6, 7, 2, 6, 4, 7, 4, 7, 7, 8])
    return float(eighths[patterns].sum() / 8)


def _without_border_regions(mask: Any) -> Any:
    """Return a mask without the regions that touch its border."""
    border = mask.copy()
    border[1:-1, 1:-1] = False
    return mask & ~scipy.ndimage.binary_propagation(border, np.ones((3, 3), bool), mask)
