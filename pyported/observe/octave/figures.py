"""Work out from Octave's graphics calls what was drawn, and on which picture."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from pyported.compat.graphics import LINE_PROPERTIES
from pyported.observe.model import PlottedSeries
from pyported.observe.snapshot import snapshot
from pyported.runners.plotting import ARRANGING, DRAWING
from pyported.values import Array, Value
from pyported.values.predicates import is_numeric_array

_WHOLE = (1.0, 1.0, 1.0)  # as arguments of subplot
_LOGARITHMIC = {"semilogx": "x", "semilogy": "y", "loglog": "xy"}


class Site(NamedTuple):
    """A line of a file, and the function that it calls there."""

    file: str
    line: int
    callee: str


class GraphicsCall(NamedTuple):
    name: str
    args: Sequence[Value]
    stack: Sequence[Site]  # outermost first


@dataclass
class _Axes:
    hold: bool = False
    picture: int = 0  # none while they are empty
    logarithmic: frozenset[str] = frozenset()


@dataclass
class _Figure:
    axes: dict[tuple[float, ...], _Axes] = field(default_factory=dict)
    place: tuple[float, ...] = _WHOLE


class OctaveFigures:
    """Follows a run's graphics calls as Octave's figures would. ``hold`` is its state at the start.

    A picture is all that is seen together on one pair of axes, until it is cleared or replaced.
    """

    def __init__(self, calls: Sequence[GraphicsCall] = (), hold: bool = False) -> None:
        self.series: list[PlottedSeries] = []
        self.log_axes: dict[int, str] = {}
        self.entered_holding: set[str] = set()  # functions that were called with hold on
        self.are_numbered = False  # the code chose a figure by its number
        self.replacements: Counter[Site] = Counter()  # how often each line drew over a picture
        self.replacing_subplots: set[Site] = set()  # those of the lines that did so in a subplot
        self._figures: dict[float, _Figure] = {}  # the current one is last
        self._count = 0
        previous: Sequence[Site] = ()
        if hold:
            self._axes.hold = True
        for call in calls:
            if call.stack and call.name == "set":
                self._set_scales(call.args)
            if not call.stack or call.name not in (*DRAWING, *ARRANGING):
                continue
            if self._figures and self._axes.hold:
                callers = call.stack.index(_first_new(call.stack, previous)) + 1
                self.entered_holding |= {site.file for site in call.stack[callers:]}
            if call.name in DRAWING:
                self._draw(call, previous)
            else:
                self._arrange(call, previous)
            previous = call.stack

    @property
    def _figure(self) -> _Figure:
        if not self._figures:
            self._figures[1] = _Figure()
        return next(reversed(self._figures.values()))

    @property
    def _axes(self) -> _Axes:
        return self._figure.axes.setdefault(self._figure.place, _Axes())

    def _arrange(self, call: GraphicsCall, previous: Sequence[Site]) -> None:
        numbers = [float(arg.flat[0]) for arg in _leading_numbers(call.args) if arg.size]
        words = [arg for arg in call.args if isinstance(arg, str)]
        match call.name:
            case "figure":
                self._choose_figure(numbers)
            case "subplot":
                self._choose_subplot(numbers, _first_new(call.stack, previous))
            case "hold":
                self._axes.hold = words != ["off"] if words else not self._axes.hold
            case "cla":
                self._axes.picture, self._axes.logarithmic = 0, frozenset()
            case "clf":
                self._figure.axes, self._figure.place = {}, _WHOLE
            case "close":
                known = list(self._figures)
                for number in known if words else numbers or known[-1:]:
                    self._figures.pop(number, None)

    def _choose_figure(self, numbers: list[float]) -> None:
        self.are_numbered |= bool(numbers)
        unused = min(set(range(1, len(self._figures) + 2)) - self._figures.keys())
        number = numbers[0] if numbers else unused
        self._figures[number] = self._figures.pop(number, _Figure())

    def _choose_subplot(self, numbers: list[float], site: Site) -> None:
        if len(numbers) == 1:  # subplot(221)
            numbers = [float(digit) for digit in f"{numbers[0]:.0f}"]
        self._figure.place = tuple(numbers)
        # Subplots take the place of a picture that filled the figure.
        if self._figure.place != _WHOLE and self._figure.axes.pop(_WHOLE, _Axes()).picture:
            self.replacements[site] += 1

    def _draw(self, call: GraphicsCall, previous: Sequence[Site]) -> None:
        axes = self._axes
        if axes.picture and not axes.hold and call.name != "line":
            site = _first_new(call.stack, previous)
            self.replacements[site] += 1
            if self._figure.place != _WHOLE:
                self.replacing_subplots.add(site)
            axes.picture = 0
        if not axes.hold and call.name != "line":
            axes.logarithmic = frozenset()
        axes.logarithmic |= set(_LOGARITHMIC.get(call.name, ""))
        for data in _data(call):
            if data[-1].size:
                if not axes.picture:
                    self._count += 1
                    axes.picture = self._count
                copies = [snapshot(part, abridge=True) for part in data]
                self.series.append(PlottedSeries(DRAWING[call.name], axes.picture, copies))
        self._note_scales()

    def _set_scales(self, args: Sequence[Value]) -> None:
        """Handles are not told apart, so any is taken for the current axes."""
        words = [arg.lower() if isinstance(arg, str) else "" for arg in args]
        for name, scale in pairwise(words):
            if name in ("xscale", "yscale"):
                others = self._axes.logarithmic - {name[0]}
                self._axes.logarithmic = others | {name[0]} if scale == "log" else others
                self._note_scales()

    def _note_scales(self) -> None:
        if self._axes.picture:
            self.log_axes[self._axes.picture] = "".join(sorted(self._axes.logarithmic))


def _first_new(stack: Sequence[Site], previous: Sequence[Site]) -> Site:
    """The outermost line at which this stack parts from the previous call's.

    An inner line would be a poorer choice, since a helper may have other callers.
    """
    for site, before in zip(stack, previous, strict=False):
        if site != before:
            return site
    return stack[0]


def _leading_numbers(args: Sequence[Value]) -> list[Array]:
    return [np.asarray(arg) for arg in takewhile(is_numeric_array, args)]


def _data(call: GraphicsCall) -> Iterator[list[Array]]:
    """The coordinates of each series that the call draws."""
    numbers = _leading_numbers(call.args)
    match DRAWING[call.name]:
        case _ if not numbers:
            return
        case "line":
            for group in _groups(call.args, 3 if call.name == "plot3" else 2):
                yield from _series(group)
        case "stem" | "bar":
            yield from _series([np.real(part) for part in numbers[:2]])
        case "scatter":
            yield numbers[: 3 if call.name == "scatter3" else 2]
        case "quiver":
            yield numbers[:4]
        case "image" | "histogram":
            yield numbers[:1]
        case _:
            rows, columns = numbers[0].shape[:2]
            counted = [np.arange(1.0, columns + 1), np.arange(1.0, rows + 1), numbers[0]]
            x, y, z = numbers[:3] if len(numbers) >= 3 else counted
            yield [*((x, y) if x.shape == z.shape else np.meshgrid(x.ravel(), y.ravel())), z]


def _groups(args: Sequence[Value], size: int) -> Iterator[list[Array]]:
    """Split arguments such as ``x, y, "r", x, z`` into the coordinates of each plot."""
    group: list[Array] = []
    rest = iter(args)
    for arg in rest:
        if is_numeric_array(arg):
            group.append(arg)
        elif isinstance(arg, str) and arg.lower() in LINE_PROPERTIES:
            next(rest, None)
        if group and (len(group) == size or not is_numeric_array(arg)):
            yield group
            group = []
    if group:
        yield group


def _series(group: list[Array]) -> Iterator[list[Array]]:
    """A matrix gives a line for each column, or for each row if only the rows fit the vector."""
    parts = [part.ravel() if part.size in (0, *part.shape) else part for part in group]
    if len(parts) == 1:
        [y] = parts
        parts = [y.real, y.imag] if np.iscomplexobj(y) else [np.arange(1.0, len(y) + 1), y]
    length = min(parts, key=np.ndim).shape[0]
    tables = [np.real(part if len(part) == length else part.T) for part in parts]
    tables = [table[:, None] if table.ndim == 1 else table for table in tables]
    for column in range(max(table.shape[1] for table in tables)):
        yield [table[:, column % table.shape[1]] for table in tables]
