"""Polygons, scattered points, and fields on a grid."""

from typing import Any

import numpy as np
import scipy


def _inpolygon(x: Any, y: Any, corners_x: Any, corners_y: Any) -> Any:
    """Return whether each point is in the polygon or on its outline, and whether it is on that."""
    x, y = (np.asarray(part)[..., None] for part in (x, y))
    next_x, next_y = np.roll(corners_x, -1), np.roll(corners_y, -1)
    side = (next_x - corners_x) * (y - corners_y) - (x - corners_x) * (next_y - corners_y)
    crossings = ((corners_y <= y) != (next_y <= y)) & (side * (next_y - corners_y) > 0)
    is_between = ((corners_x - x) * (next_x - x) <= 0) & ((corners_y - y) * (next_y - y) <= 0)
    is_on = np.any((side == 0) & is_between, axis=-1)
    return (crossings.sum(axis=-1) % 2 == 1) | is_on, is_on


def _griddata(x: Any, y: Any, z: Any, across: Any, down: Any) -> Any:
    """Return z at other places, by planes over the triangles between the points."""
    mesh = scipy.spatial.Delaunay(np.column_stack([x, y]))
    lifted = np.column_stack([mesh.points, np.sum(mesh.points**2, axis=1)])
    for triangle, neighbours in zip(mesh.simplices, mesh.neighbors, strict=True):
        for other in mesh.simplices[neighbours[neighbours >= 0]]:
            corners = lifted[np.union1d(triangle, other)]
            if np.linalg.cond(corners[1:] - corners[0]) > 1e12:
                raise ValueError("four points lie on a circle, so the triangles are not unique")
    if mesh.coplanar.size:
        raise ValueError("each point must be given once")
    return scipy.interpolate.LinearNDInterpolator(mesh, z)(across, down)[()]


def _del2(values: Any, across: float = 1, down: Any = None) -> Any:
    """Return a quarter of the Laplacian, continued to the edges in a straight line."""
    if min(values.shape) < 3 or 0 in (across, down):
        raise ValueError("expected at least three rows and columns, and steps other than 0")
    total = 0
    for axis, step in enumerate([across if down is None else down, across]):
        margins = [(1, 1) if each == axis else (0, 0) for each in range(2)]
        curvature = np.diff(values, 2, axis) / step**2
        total = total + np.pad(curvature, margins, "reflect", reflect_type="odd") / 4
    return total


def _even_step(places: Any) -> Any:
    """Return the distance between evenly spaced places."""
    steps = np.diff(places)
    if not steps.all() or not np.allclose(steps, steps[0], 1e-11, 0):
        raise ValueError("the grid must be evenly spaced")
    return steps[0]
