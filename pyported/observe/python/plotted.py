"""The series that each of matplotlib's drawing methods makes, in the form that Octave's have."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D

from pyported.observe.series import arrows, columns, full_grid
from pyported.values.predicates import is_sparse


class Drawn(NamedTuple):
    """One call of a drawing method."""

    result: Any
    args: tuple[Any, ...]
    named: dict[str, Any]

    @property
    def arrays(self) -> list[Any]:
        return [np.asarray(arg) for arg in self.args if not isinstance(arg, str)]


# Gives the data of each new series.
Reader = Callable[[Drawn], Iterable[list[Any]]]


def _lines(lines: Iterable[Any]) -> list[list[Any]]:
    return [list(getattr(line, "get_data_3d", line.get_data)()) for line in lines]


def _lines_in_space(drawn: Drawn) -> list[list[Any]]:
    is_flat = len(drawn.arrays) == 2 and "zs" not in drawn.named
    return [data[:2] if is_flat else data for data in _lines(drawn.result)]


def _arguments(*names: str) -> Reader:
    """Reads a method's first parameters, which a call may give by position or by these names."""

    def read(drawn: Drawn) -> list[list[Any]]:
        given = dict(zip(names, drawn.args, strict=False)) | drawn.named
        return [[given[name] for name in names if name in given]]

    return read


def _grid(drawn: Drawn) -> list[list[Any]]:
    given = drawn.arrays
    x, y, z = given[:3] if len(given) >= 3 else (*map(np.arange, given[0].shape[::-1]), given[0])
    return [full_grid(x, y, z)]


def _bars(drawn: Drawn) -> list[list[Any]]:
    middles = [bar.get_x() + bar.get_width() / 2 for bar in drawn.result]
    return [[np.array(middles), drawn.result.datavalues]]


def _histogram_bars(drawn: Drawn) -> Iterable[list[Any]]:
    counts, edges, _ = drawn.result
    return [[(edges[:-1] + edges[1:]) / 2, row] for row in np.atleast_2d(counts)]


def binning_of(counts: Any, edges: Any) -> dict[str, Any]:
    """``PlottedSeries.binning``, from what ``hist`` returns."""
    return {"bins": len(edges) - 1.0, "edges": np.array(edges), "total": float(np.sum(counts))}


def _horizontal_bars(drawn: Drawn) -> list[list[Any]]:
    middles = [bar.get_y() + bar.get_height() / 2 for bar in drawn.result]
    return [[np.array(middles), drawn.result.datavalues]]


def _stacked_areas(drawn: Drawn) -> list[list[Any]]:
    x, *layers = drawn.arrays
    return [[x, top] for top in np.cumsum(np.vstack(layers), axis=0)]


def _error_bars(drawn: Drawn) -> list[list[Any]]:
    x, y, *given = map(np.atleast_1d, drawn.arrays)
    errors = given[0] if given else drawn.named.get("yerr", 0)
    return [[x, y, *np.broadcast_to(errors, (2, len(y)))]]


def _pattern(drawn: Drawn) -> list[list[Any]]:
    matrix = drawn.args[0] if is_sparse(drawn.args[0]) else np.asarray(drawn.args[0])
    down, across = matrix.nonzero()
    order = np.lexsort((down, across))
    return [[down[order] + 1, across[order] + 1]]


def _triangles(drawn: Drawn) -> list[list[Any]]:
    if "triangles" not in drawn.named:
        return [drawn.arrays]
    return [[np.asarray(drawn.named["triangles"]) + 1, *drawn.arrays]]


def _reference_line(keyword: str) -> Reader:
    return lambda drawn: [[drawn.args[0] if drawn.args else drawn.named.get(keyword, 0)]]


_LINE_METHODS = ("plot", "semilogx", "semilogy", "loglog", "step")
# For each method whose plots are graded: the kind of series that it draws, and how to read them.
READERS: dict[tuple[type, str], tuple[str, Reader]] = {
    **{(Axes, name): ("line", lambda drawn: _lines(drawn.result)) for name in _LINE_METHODS},
    (Axes, "stem"): ("stem", lambda drawn: _lines([drawn.result.markerline])),
    (Axes, "scatter"): ("scatter", _arguments("x", "y")),
    (Axes, "bar"): ("bar", _bars),
    (Axes, "hist"): ("bar", _histogram_bars),
    (Axes, "imshow"): ("image", _arguments("X")),
    (Axes, "contour"): ("contour", _grid),
    (Axes, "contourf"): ("contour", _grid),
    (Axes, "quiver"): ("quiver", lambda drawn: [arrows(drawn.arrays)]),
    (Axes3D, "plot"): ("line", _lines_in_space),
    (Axes3D, "scatter"): ("scatter", _arguments("xs", "ys", "zs")),
    (Axes3D, "plot_surface"): ("surface", _grid),
    (Axes3D, "plot_wireframe"): ("surface", _grid),
}
# The same for each method whose plots `migrate` and `verify` compare.
ALL_READERS = READERS | {
    (Axes, "hist"): ("histogram", _arguments("x")),
    (Axes, "barh"): ("horizontal bar", _horizontal_bars),
    (Axes, "fill"): ("polygon", lambda drawn: columns(drawn.arrays[:2])),
    (Axes, "fill_between"): ("filled area", _arguments("x", "y1")),
    (Axes, "stackplot"): ("filled area", _stacked_areas),
    (Axes, "errorbar"): ("line with error bars", _error_bars),
    (Axes, "boxplot"): ("box plot", _arguments("x")),
    (Axes3D, "bar3d"): ("bar in space", lambda drawn: [[drawn.args[5]]]),
    (Axes, "pie"): ("pie", _arguments("x")),
    (Axes, "pcolor"): ("coloured grid", _grid),
    (Axes, "pcolormesh"): ("coloured grid", _grid),
    (Axes, "spy"): ("sparsity pattern", _pattern),
    (Axes, "axvline"): ("vertical line", _reference_line("x")),
    (Axes, "axhline"): ("horizontal line", _reference_line("y")),
    (Axes, "triplot"): ("triangulation", _triangles),
    (Axes3D, "plot_trisurf"): ("triangulation", _triangles),
    (Axes3D, "stem"): ("stem", _arguments("x", "y", "z")),
    (Axes3D, "quiver"): ("quiver", _arguments("X", "Y", "Z", "U", "V", "W")),
}
