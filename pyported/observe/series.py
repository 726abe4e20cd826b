"""The arguments of a plot as the coordinates of its series, in the same form for both languages."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pyported.observe.model import PlottedSeries
from pyported.values import Array, Value
from pyported.values.containers import cell_row


def columns(group: Sequence[Array]) -> Iterator[list[Array]]:
    """A matrix gives a line for each column, or for each row if only the rows fit the vector."""
    parts = [part.ravel() if part.size in (0, *part.shape) else part for part in group]
    if len(parts) == 1:
        [y] = parts
        parts = [y.real, y.imag] if np.iscomplexobj(y) else [np.arange(1.0, len(y) + 1), y]
    if not all(part.size for part in parts):
        return
    length = len(min(parts, key=lambda part: (part.ndim, part.size)))
    tables = [np.real(part if part.ndim == 1 or len(part) == length else part.T) for part in parts]
    tables = [table.reshape(1 if length == 1 else len(table), -1) for table in tables]
    for column in range(max(table.shape[1] for table in tables)):
        yield [table[:, column % table.shape[1]] for table in tables]


def counted_grid(heights: Array) -> list[Array]:
    """The coordinates that Octave gives a matrix if it is given none."""
    rows, width = np.atleast_2d(heights).shape[:2]
    return [np.arange(1.0, width + 1), np.arange(1.0, rows + 1)]


def full_grid(x: Array, y: Array, z: Array) -> list[Array]:
    """A surface with a matrix for each coordinate."""
    if x.shape == y.shape == z.shape:
        return [x, y, z]
    return [*np.meshgrid(x.ravel(), y.ravel()), z]


def arrows(numbers: Sequence[Array]) -> list[Array]:
    """The places and components of the arrows of a plane vector field."""
    if len(numbers) >= 4:
        return list(numbers[:4])
    return [*counted_grid(numbers[0]), *numbers[:2]]


def series_records(series: Sequence[PlottedSeries], log_axes: Mapping[int, str]) -> Value:
    """The series as a task's harness reports them: a cell of structs."""
    return cell_row(
        [
            {
                "picture": each.picture,
                "data": cell_row(each.data),
                "log_axes": log_axes.get(each.picture, ""),
            }
            for each in series
        ]
    )
