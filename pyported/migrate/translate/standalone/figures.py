"""What plots need where matplotlib has no direct equivalent."""

from typing import Any

import numpy as np

from pyported.compat import graphics
from pyported.migrate.translate.standalone.arrays import _linspace

_gray, _hsv, _with_projection = graphics.gray, graphics.hsv, graphics.with_projection


def _in_drawing_order(axes: Any) -> Any:
    """Return what is on axes. By itself a legend puts bars and stems last, and omits contours."""
    groups = {part: group for group in axes.containers for part in group.get_children()}
    drawn, handles = {*axes.lines, *axes.patches, *axes.collections}, []
    for part in axes.get_children():
        if hasattr(part, "levels"):
            handles += part.legend_elements()[0][:1]
        elif part in drawn and not any(groups.get(part) is each for each in handles):
            handles.append(groups.get(part, part))
    return handles


def _make_room(axes: Any, x: Any, y: Any) -> None:
    """Widen the limits of axes to take in these points."""
    axes.update_datalim(np.column_stack([np.ravel(x), np.ravel(y)]))
    axes.autoscale_view()


def _bar_groups(bar: Any, x: Any, heights: Any, stacked: bool = False, **style: Any) -> Any:
    """Draw a group at each x, side by side or stacked, with a bar for each column of heights."""
    width, columns = 0.8 * min(np.diff(np.sort(x)), default=1), heights.T
    if stacked:
        bases = np.nancumsum(columns, axis=0) - np.nan_to_num(columns)
        return [bar(x, y, width, bases[k], **style) for k, y in enumerate(columns)]
    width /= len(columns)
    first = x - width * (len(columns) - 1) / 2
    return [bar(first + k * width, y, width, **style) for k, y in enumerate(columns)]


def _hist(values: Any, bins: Any = 10) -> Any:
    """Return the count and the centre of each bin. A value on an edge is in the lower bin."""
    centres, finite = np.sort(np.ravel(bins)).astype(float), values[np.isfinite(values)]
    if centres.size == 1:  # it is the number of bins
        count, low, high = int(centres[0]), float(finite.min()), float(finite.max())
        centres = (np.arange(1, 2 * count, 2) * (high - low) + 2 * count * low) / (2 * count)
        if low == high:
            centres = low + np.arange(count) - (count - 1) // 2
    places = np.searchsorted((centres[:-1] + centres[1:]) / 2, values[~np.isnan(values)])
    return np.bincount(places, minlength=len(centres)).astype(float), centres


def _bin_edges(values: Any, count: int = 10) -> Any:
    """Return the edges of equal bins, such that a value on an edge is in the lower bin."""
    centres, finite = _hist(values, count)[1], values[np.isfinite(values)]
    inner = np.nextafter((centres[:-1] + centres[1:]) / 2, np.inf)
    margin = 0.5 * (finite.min() == finite.max())
    ends = min(finite.min(), centres[0] - margin), max(finite.max(), centres[-1] + margin)
    return np.concatenate([ends[:1], inner, ends[1:]])


def _hot(count: int = 256) -> Any:
    """Return count colours in which red rises, then green, then blue."""
    if count < 3:
        return np.array([[1, 1, 0.5], [1, 1, 1]])[2 - max(count, 0) :]
    rise, steps = 3 * count // 8, np.arange(1, count + 1)[:, None]
    return np.clip((steps - [0, rise, 2 * rise]) / [rise, rise, count - 2 * rise], 0, 1)


def _jet(count: int = 256) -> Any:
    """Return count colours in which blue, green and red in turn rise, stay and fall."""
    if count < 3:
        return np.array([[0.0, 0, 1], [0, 1, 1]])[2 - max(count, 0) :]
    quarter = np.ceil(count / 4)
    peaks = np.ceil(quarter / 2) - (count % 4 == 1) + quarter * np.array([2.5, 1.5, 0.5])
    return np.clip(1.5 - np.abs(np.arange(1, count + 1)[:, None] - peaks) / quarter, 0, 1)


def _lines(count: int = 256) -> Any:
    """Return the colours that Octave gives to count lines in turn."""
    if count == 1:
        return np.array([[0.0, 0, 1]])
    red = [0, 0.85, 0.929, 0.494, 0.466, 0.301, 0.635]
    green = [0.447, 0.325, 0.694, 0.184, 0.674, 0.745, 0.078]
    blue = [0.741, 0.098, 0.125, 0.556, 0.188, 0.933, 0.184]
    return np.column_stack([red, green, blue])[np.arange(count) % 7]


def _peaks(n: int = 49) -> Any:
    """Return x, y and z of a surface with three hills and three hollows, on an n by n grid."""
    steps = np.linspace(3, -3, n)[::-1]
    x, y = np.meshgrid(steps, steps)
    return x, y, _peaks_at(x, y)


def _peaks_at(x: Any, y: Any) -> Any:
    """Return the height of a surface with three hills and three hollows."""
    z = 3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2) - np.exp(-((x + 1) ** 2) - y**2) / 3
    return z - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)


def _sphere(n: int = 20) -> Any:
    """Return x, y and z of the unit sphere, in n by n faces."""
    around, up = np.meshgrid(_linspace(0, 2 * np.pi, n + 1), _linspace(-0.5, 0.5, n + 1) * np.pi)
    return np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)


def _ellipsoid(centre: Any, radii: Any, n: int = 20) -> Any:
    """Return x, y and z of an ellipsoid, in n by n faces."""
    return tuple(centre[k] + radii[k] * part for k, part in enumerate(_sphere(n)))


def _cylinder(radii: Any = (1, 1), n: int = 20) -> Any:
    """Return x, y and z of a surface of revolution, with n faces around it."""
    around, z = np.meshgrid(np.linspace(0, 2 * np.pi, n + 1), np.linspace(0, 1, len(radii)))
    return (
        np.reshape(radii, (-1, 1)) * np.cos(around),
        np.reshape(radii, (-1, 1)) * np.sin(around),
        z,
    )


def _with_item(items: Any, place: int, item: Any) -> Any:
    """Return a list of items, made longer if need be, that has item at this place."""
    longer = [*items, *[None] * (place + 1 - len(items))]
    longer[place] = item
    return longer


def _y_side(axes: Any, side: str) -> Any:
    """Return the axes whose y axis is on this side. Those on the right are made if need be."""
    for twin in axes.get_shared_x_axes().get_siblings(axes):
        if twin.yaxis.get_label_position() == side:
            return twin
    return axes.twinx()


def _plot_columns(axes: Any, x: Any, y: Any, z: Any, *formats: str, **style: Any) -> Any:
    """Draw a line in three dimensions for each column, and return the lines."""
    columns = np.broadcast_arrays(np.transpose(x), np.transpose(y), np.transpose(z))
    return [axes.plot(*line, *formats, **style)[0] for line in zip(*columns, strict=True)]


def _fill3(axes: Any, x: Any, y: Any, z: Any, **style: Any) -> Any:
    """Draw a polygon in three dimensions for each column, with its outline."""
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    polygons = np.reshape([x, y, z], (3, len(x), -1)).T
    for corners in polygons:
        axes.plot(*np.vstack([corners, corners[0]]).T, color=style.get("edgecolor", "k"))
    return axes.add_collection3d(Poly3DCollection(polygons, **style))


def _add_points(lines: Any, x: Any, y: Any) -> None:
    """Make a line longer, and make room for it."""
    [line] = lines
    line.set_data(np.append(line.get_xdata(), x), np.append(line.get_ydata(), y))
    line.axes.relim()
    line.axes.autoscale_view()


def _moving_surface(axes: Any, x: Any, y: Any, z: Any, **style: Any) -> Any:
    """Draw a surface whose set_heights(z) draws it anew, as matplotlib cannot change one."""
    shown = [axes.plot_surface(x, y, z, **style)]

    def set_heights(z: Any) -> None:
        shown.append(axes.plot_surface(x, y, z, **style))
        shown.pop(0).remove()

    shown[0].set_heights = set_heights
    return shown[0]
