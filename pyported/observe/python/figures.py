"""Note the data that reaches matplotlib's axes, and draw the figures for the report."""

import base64
import io
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from mpl_toolkits.mplot3d.art3d import Line3D

from pyported.observe.model import CHANGE, PlottedSeries
from pyported.observe.python import replaced
from pyported.observe.python.plotted import ALL_READERS, READERS, Drawn, Reader, binning_of
from pyported.observe.snapshot import snapshot

_MOST_PICTURES = 12

# The methods that give new data to something that was drawn.
_SETTERS = [(Line2D, "set_xdata"), (Line2D, "set_ydata"), (AxesImage, "set_data")]
_SETTERS += [(Line3D, "set_data_3d"), (PathCollection, "set_offsets"), (Polygon, "set_xy")]


class PythonFigures:
    """Once installed, notes each series that is plotted, except while ``paused()`` is true.

    With ``is_graded``, it notes only the kinds of series that a task is graded on. It reads
    what was drawn inside ``own_work()``, since an error there is no fault of the code that drew.
    """

    def __init__(
        self,
        paused: Callable[[], bool],
        is_graded: bool = False,
        own_work: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self.series: list[PlottedSeries] = []
        self.drawn_on: list[Any] = []  # for each series, its figure
        self.log_axes: dict[int, str] = {}
        self._paused = paused
        self._is_graded = is_graded
        self._own_work = own_work
        self._drawing = False
        self._pictures = WeakKeyDictionary[Axes, int]()  # each frame of an animation has new axes
        self._count = 0

    def install(self, stack: ExitStack) -> None:
        plt.switch_backend("agg")
        stack.enter_context(plt.rc_context({"figure.max_open_warning": 0}))
        stack.callback(plt.close, "all")
        for name in ("show", "pause"):
            stack.enter_context(replaced(plt, name, lambda *args, **named: None))
        for (owner, name), (kind, read) in (READERS if self._is_graded else ALL_READERS).items():
            stack.enter_context(replaced(owner, name, self._spy(getattr(owner, name), kind, read)))
        for name in ("set_xscale", "set_yscale"):
            stack.enter_context(replaced(Axes, name, self._scale_spy(getattr(Axes, name))))
        if not self._is_graded:
            stack.enter_context(replaced(plt, "savefig", _check_format))
            stack.enter_context(replaced(Figure, "clear", _without_new_ticks(Figure.clear)))
            for owner, name in _SETTERS:
                stack.enter_context(replaced(owner, name, self._change_spy(getattr(owner, name))))

    def _change_spy(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def change(artist: Any, *data: Any) -> None:
            method(artist, *data)
            axes = artist.axes
            if self._drawing or self._paused() or axes is None:
                return
            # Ticks are lines too, and each drawing of a 3-D line sets its projection.
            is_projection = isinstance(artist, Line3D) and method.__name__ != "set_data_3d"
            is_projection |= axes.name == "3d" and not isinstance(artist, Line3D)
            drawn = (axes.lines, axes.images, axes.collections, axes.patches)
            if not is_projection and any(artist in each for each in drawn):
                for part in _coordinates(artist, data):
                    copy = snapshot(np.asarray(part), abridge=True)
                    self.series.append(PlottedSeries(CHANGE, 0, [copy]))

        return change

    def _scale_spy(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def set_scale(axes: Axes, *args: Any, **named: Any) -> None:
            method(axes, *args, **named)
            for each in self._pictures:  # others may share the axis
                if each.figure is axes.figure and each.has_data():
                    self._note_scales(each)

        return set_scale

    def _note_scales(self, axes: Axes) -> None:
        scales = {"x": axes.get_xscale(), "y": axes.get_yscale()}
        self.log_axes[self._pictures[axes]] = "".join(n for n in scales if scales[n] == "log")

    def _spy(self, method: Callable[..., Any], kind: str, read: Reader) -> Callable[..., Any]:
        def draw(axes: Axes, *args: Any, **named: Any) -> Any:
            is_colour_bar = axes.get_label() == "<colorbar>"
            if self._drawing or self._paused() or is_colour_bar:
                return method(axes, *args, **named)
            if not axes.has_data():  # new, or cleared
                self._pictures.pop(axes, None)
            self._drawing = True
            try:
                drawn = method(axes, *args, **named)
            finally:
                self._drawing = False
            with self._own_work():
                binning = binning_of(*drawn[:2]) if kind == "histogram" else {}
                for data in read(Drawn(drawn, args, named)):
                    self._add(axes, kind, [np.asarray(part) for part in data], binning)
            return drawn

        return draw

    def _add(self, axes: Axes, kind: str, data: list[Any], binning: dict[str, Any]) -> None:
        if not data[-1].size:
            return
        if axes not in self._pictures:
            self._count += 1
            self._pictures[axes] = self._count
        copies = [snapshot(part, abridge=True) for part in data]
        self.series.append(PlottedSeries(kind, self._pictures[axes], copies, binning))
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


def _coordinates(artist: Any, data: tuple[Any, ...]) -> Any:
    """Each coordinate in the arguments of one of ``_SETTERS``."""
    if isinstance(artist, PathCollection | Polygon):
        return np.transpose(data[0])
    return data[0] if isinstance(artist, Line3D) and not data[1:] else data


def _without_new_ticks(method: Callable[..., None]) -> Callable[..., None]:
    """``Figure.clear`` gives new ticks to the axes that it discards: a third of a frame's time."""

    def clear(*args: Any, **named: Any) -> None:
        with replaced(Axis, "clear", lambda axis: None):
            method(*args, **named)

    return clear


def _check_format(path: Any, **named: Any) -> None:
    """Stands in for ``plt.savefig``. Octave's side saves no figure either."""
    suffix = named.get("format") or Path(path).suffix[1:].lower() or "png"
    if suffix not in plt.gcf().canvas.get_supported_filetypes():
        raise ValueError(f"matplotlib cannot save a figure as {suffix}")
