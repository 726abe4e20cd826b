"""Note the data that reaches matplotlib's axes, and draw the figures for the report."""

import base64
import io
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D

from pyported.observe.model import PlottedSeries
from pyported.observe.python import replaced
from pyported.observe.python.coverage import untraced
from pyported.observe.snapshot import snapshot

_MOST_PICTURES = 12

# Takes what a plotting method returned and its arguments; gives the data of each new series.
Reader = Callable[[Any, tuple[Any, ...]], list[list[Any]]]


def _lines(drawn: Any, args: tuple[Any, ...]) -> list[list[Any]]:
    return [list(getattr(line, "get_data_3d", line.get_data)()) for line in drawn]


def _first(count: int) -> Reader:
    return lambda drawn, args: [list(args[:count])]


def _grid(drawn: Any, args: tuple[Any, ...]) -> list[list[Any]]:
    x, y, z = args if len(args) == 3 else (*map(np.arange, args[0].shape[::-1]), args[0])
    return [[*(np.meshgrid(x, y) if np.ndim(x) == 1 else (x, y)), z]]


def _bars(drawn: Any, args: tuple[Any, ...]) -> list[list[Any]]:
    middles = [bar.get_x() + bar.get_width() / 2 for bar in drawn]
    return [[np.array(middles), drawn.datavalues]]


_READERS: dict[tuple[type, str], tuple[str, Reader]] = {
    **{(Axes, name): ("line", _lines) for name in ("plot", "semilogx", "semilogy", "loglog")},
    (Axes, "step"): ("line", _lines),
    (Axes, "stem"): ("stem", lambda drawn, args: _lines([drawn.markerline], args)),
    (Axes, "scatter"): ("scatter", _first(2)),
    (Axes, "bar"): ("bar", _bars),
    (Axes, "hist"): ("histogram", _first(1)),
    (Axes, "imshow"): ("image", _first(1)),
    (Axes, "contour"): ("contour", _grid),
    (Axes, "contourf"): ("contour", _grid),
    (Axes, "quiver"): ("quiver", _first(4)),
    (Axes3D, "plot"): ("line", _lines),
    (Axes3D, "scatter"): ("scatter", _first(3)),
    (Axes3D, "plot_surface"): ("surface", _grid),
    (Axes3D, "plot_wireframe"): ("surface", _grid),
}


class PythonFigures:
    """Once installed, notes each series that is plotted, except while ``paused()`` is true."""

    def __init__(self, paused: Callable[[], bool]) -> None:
        self.series: list[PlottedSeries] = []
        self.drawn_on: list[Any] = []  # for each series, its figure
        self.log_axes: dict[int, str] = {}
        self._paused = paused
        self._drawing = False
        self._pictures: dict[Axes, int] = {}
        self._count = 0

    def install(self, stack: ExitStack) -> None:
        plt.switch_backend("agg")
        stack.enter_context(plt.rc_context({"figure.max_open_warning": 0}))
        stack.callback(plt.close, "all")
        stack.enter_context(replaced(plt, "show", lambda *args, **named: None))
        for name in ("gca", "figure", "subplot", "legend", "clf"):
            stack.enter_context(replaced(plt, name, untraced(getattr(plt, name))))
        for (owner, name), (kind, read) in _READERS.items():
            stack.enter_context(replaced(owner, name, self._spy(getattr(owner, name), kind, read)))
        for name in ("set_xscale", "set_yscale"):
            stack.enter_context(replaced(Axes, name, self._scale_spy(getattr(Axes, name))))

    def _scale_spy(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def set_scale(axes: Axes, *args: Any, **named: Any) -> None:
            method(axes, *args, **named)
            if axes in self._pictures and axes.has_data():
                self._note_scales(axes)

        return set_scale

    def _note_scales(self, axes: Axes) -> None:
        scales = {"x": axes.get_xscale(), "y": axes.get_yscale()}
        self.log_axes[self._pictures[axes]] = "".join(n for n in scales if scales[n] == "log")

    def _spy(self, method: Callable[..., Any], kind: str, read: Reader) -> Callable[..., Any]:
        def draw(axes: Axes, *args: Any, **named: Any) -> Any:
            if self._drawing or self._paused():
                return method(axes, *args, **named)
            if not axes.has_data():  # new, or cleared
                self._pictures.pop(axes, None)
            self._drawing = True
            try:
                drawn = method(axes, *args, **named)
            finally:
                self._drawing = False
            for data in read(drawn, args):
                self._add(axes, kind, [np.asarray(part) for part in data])
            return drawn

        return untraced(draw)

    def _add(self, axes: Axes, kind: str, data: list[Any]) -> None:
        if not data[-1].size:
            return
        if axes not in self._pictures:
            self._count += 1
            self._pictures[axes] = self._count
        copies = [snapshot(part, abridge=True) for part in data]
        self.series.append(PlottedSeries(kind, self._pictures[axes], copies))
        self.drawn_on.append(axes.figure)
        self._note_scales(axes)

    def rendered(self) -> list[str]:
        """The first few figures that were drawn on, as PNG files in base 64."""
        pictures = []
        for figure in list(dict.fromkeys(self.drawn_on))[:_MOST_PICTURES]:
            file = io.BytesIO()
            figure.savefig(file, format="png", dpi=70)
            pictures.append(base64.b64encode(file.getvalue()).decode())
        return pictures
