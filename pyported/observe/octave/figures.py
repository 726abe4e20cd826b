"""Work out from Octave's graphics calls what was drawn, and on which picture."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyported.observe.model import CHANGE, PlottedSeries
from pyported.observe.octave.plotted import binning_of, in_plain_form, leading_numbers, series_of
from pyported.observe.snapshot import is_handle, snapshot
from pyported.runners.plotting import ALL_ARRANGING, ALL_DRAWING
from pyported.values import Array, Value

_WHOLE = (1.0, 1.0, 1.0)  # as arguments of subplot
_LOGARITHMIC = {"semilogx": "x", "semilogy": "y", "loglog": "xy"}
_ADDING = ("line", "patch", "surface", "xline", "yline")  # these never replace a picture


class Site(NamedTuple):
    """A line of a file, and the function that it calls there."""

    file: str
    line: int
    callee: str
    occurrence: int = 0  # which of that line's calls of it, from 0


class GraphicsCall(NamedTuple):
    name: str
    args: Sequence[Value]
    stack: Sequence[Site]  # outermost first
    handle: float = 0.0  # what the call gave


@dataclass
class _Axes:
    figure: float  # its number
    is_whole: bool  # they fill their figure
    hold: bool = False
    picture: int = 0  # none while they are empty
    logarithmic: frozenset[str] = frozenset()
    drawn: set[float] = field(default_factory=set)  # the handles of what the picture holds
    right: "_Axes | None" = None  # those of the right-hand y axis


@dataclass
class _Figure:
    axes: dict[tuple[float, ...], _Axes] = field(default_factory=dict)  # by their places
    current: _Axes | None = None
    left: _Axes | None = None  # while the current axes are those of a right-hand y axis


class OctaveFigures:
    """Follows a run's graphics calls as Octave's figures would. ``hold`` is its state at the start.

    A picture is all that is seen together on one pair of axes, until it is cleared or replaced.
    """

    def __init__(self, calls: Sequence[GraphicsCall] = (), hold: bool = False) -> None:
        self.series: list[PlottedSeries] = []
        self.log_axes: dict[int, str] = {}
        self.entered_holding: set[str] = set()  # functions that were called with hold on
        self.are_numbered = False  # the code chose a figure by its number or its handle
        self.replacements: Counter[Site] = Counter()  # how often each line drew over a picture
        self.replacing_subplots: set[Site] = set()  # those of the lines that did so in a subplot
        self.replacing_named: set[Site] = set()  # those that did so on axes that they were given
        self._figures: dict[float, _Figure] = {}  # the current one is last
        self._handles: dict[float, _Axes | float] = {}  # to axes, or to a figure's number
        self._drawn_by: dict[float, tuple[str, _Axes]] = {}  # for the handle of each series
        self._points: dict[float, list[Array]] = {}  # of each animated line and each surface
        self._count = 0
        previous: Sequence[Site] = ()
        if hold:
            self._axes.hold = True
        for call in calls:
            if call.stack and self._follow(call, previous):
                previous = call.stack

    def _follow(self, call: GraphicsCall, previous: Sequence[Site]) -> bool:
        """Says whether the call draws or arranges."""
        handles, args = _given_handles(call)
        call = call._replace(args=args)
        target = self._handles.get(handles[0]) if handles else None
        named = target if isinstance(target, _Axes) else None
        if call.name == "set":
            self._set(call.args, handles)
        elif call.name == "delete":
            self._delete(handles)
        elif call.name == "addpoints" and handles:
            self._add_points(handles[0], leading_numbers(call.args))
        elif call.name == "right side":  # of the `plotyy` just before
            self._handles[call.handle] = self._axes.right or self._axes
        elif call.name in ("gca", "newplot"):
            self._handles[call.handle] = self._axes
        elif call.name == "gcf":
            self._handles[call.handle] = self._number
        elif call.name in ALL_DRAWING or call.name in ALL_ARRANGING:
            site = _first_new(call.stack, previous)
            if self._figures and self._figure.current and self._figure.current.hold:
                callers = call.stack.index(site) + 1
                self.entered_holding |= {each.file for each in call.stack[callers:]}
            if call.name in ALL_DRAWING:
                self._draw(call, site, named)
            elif call.name in ("figure", "close", "clf", "tiledlayout"):
                self._arrange_figures(call, target if isinstance(target, float) else None)
            else:
                self._arrange_axes(call, site, named, handles)
            return True
        return False

    @property
    def _number(self) -> float:
        if not self._figures:
            self._figures[1.0] = _Figure()
        return next(reversed(self._figures))

    @property
    def _figure(self) -> _Figure:
        return self._figures[self._number]

    @property
    def _axes(self) -> _Axes:
        return self._figure.current or self._choose_place(_WHOLE)

    def _axes_among(self, handles: Sequence[float]) -> list[_Axes]:
        """If none is known to be a handle of axes, the current axes are meant."""
        named = [axes for axes in map(self._handles.get, handles) if isinstance(axes, _Axes)]
        return named or [self._axes]

    def _choose_place(self, place: tuple[float, ...]) -> _Axes:
        figure = self._figure
        figure.current = figure.axes.setdefault(place, _Axes(self._number, place == _WHOLE))
        figure.left = None
        return figure.current

    def _arrange_figures(self, call: GraphicsCall, target: float | None) -> None:
        numbers = [float(arg.flat[0]) for arg in leading_numbers(call.args) if arg.size]
        numbers = numbers if target is None else [target]
        if call.name == "figure":
            self.are_numbered |= bool(numbers)
            unused = min(set(range(1, len(self._figures) + 2)) - self._figures.keys())
            self._choose_figure(numbers[0] if numbers else float(unused))
            self._handles[call.handle] = self._number
        elif call.name == "close":
            known = list(self._figures)
            closes_all = any(isinstance(arg, str) for arg in call.args)
            for number in known if closes_all else numbers or known[-1:]:
                self._figures.pop(number, None)
        elif call.name == "clf" and numbers:
            self._figures[numbers[0]] = _Figure()
        else:
            self._figures[self._number if target is None else target] = _Figure()

    def _choose_figure(self, number: float) -> None:
        self._figures[number] = self._figures.pop(number, _Figure())

    def _arrange_axes(
        self, call: GraphicsCall, site: Site, named: _Axes | None, handles: Sequence[float]
    ) -> None:
        words = [arg.lower() for arg in call.args if isinstance(arg, str)]
        match call.name:
            case "hold":
                for axes in self._axes_among(handles):
                    axes.hold = words != ["off"] if words else not axes.hold
            case "cla":
                axes = named or self._axes
                axes.picture, axes.logarithmic = 0, frozenset()
            case "yyaxis":
                self._choose_side(is_right=words == ["right"])
            case _ if named:
                self._choose_figure(named.figure)
                self._figure.current = named
            case "subplot":
                self._choose_subplot(call.args, site)
            case _:
                self._choose_place((call.handle,))  # new axes
        if call.name in ("subplot", "axes", "nexttile"):
            self._handles[call.handle] = self._axes

    def _choose_side(self, is_right: bool) -> None:
        figure, axes = self._figure, self._axes
        if is_right and not figure.left:
            axes.right = axes.right or _Axes(axes.figure, False, axes.hold)
            figure.left, figure.current = axes, axes.right
        elif figure.left and not is_right:
            figure.left, figure.current = None, figure.left

    def _choose_subplot(self, args: Sequence[Value], site: Site) -> None:
        given = leading_numbers(args) or leading_numbers(args[1:2])  # or "position", [...]
        numbers = [float(number) for arg in given for number in arg.flat]
        if len(numbers) == 1:  # subplot(221)
            numbers = [float(digit) for digit in f"{numbers[0]:.0f}"]
        # Subplots take the place of a picture that filled the figure.
        if not self._choose_place(tuple(numbers)).is_whole:
            whole = self._figure.axes.pop(_WHOLE, None)
            if whole and whole.picture:
                self.replacements[site] += 1

    def _draw(self, call: GraphicsCall, site: Site, named: _Axes | None) -> None:
        axes = named or self._axes
        if not axes.hold and call.name not in _ADDING:
            if axes.picture:
                self.replacements[site] += 1
                self.replacing_subplots.update([] if axes.is_whole else [site])
                self.replacing_named.update([site] if named else [])
            axes.picture, axes.logarithmic = 0, frozenset()
        if not axes.picture:
            axes.drawn.clear()
        axes.drawn.add(call.handle)
        self._drawn_by[call.handle] = call.name, axes
        if ALL_DRAWING[call.name] == "surface":
            self._points[call.handle] = next(iter(series_of(call.name, call.args)), [])
        if call.name != "plotyy":
            self._add_all(axes, call.name, call.args)
            return
        names = [str(name) if str(name) in ALL_DRAWING else "plot" for name in call.args[4:]]
        names = names or ["plot"]
        self._handles[call.handle], axes.right = axes, _Axes(axes.figure, False)
        self._add_all(axes, names[0], call.args[:2])
        self._add_all(axes.right, names[-1], call.args[2:4])

    def _add_all(self, axes: _Axes, name: str, args: Sequence[Value]) -> None:
        axes.logarithmic |= set(_LOGARITHMIC.get(name, ""))
        name, args = in_plain_form(name, args)
        for data in series_of(name, args):
            self._add(axes, ALL_DRAWING[name], data, binning_of(name, args))
        self._note_scales(axes)

    def _add_points(self, handle: float, numbers: list[Array]) -> None:
        known = self._points.get(handle) or [np.zeros(0)] * len(numbers)
        pairs = zip(known, numbers, strict=False)
        self._points[handle] = [np.append(old, new.real.ravel(order="F")) for old, new in pairs]
        for coordinate in self._points[handle]:
            self.series.append(PlottedSeries(CHANGE, 0, [snapshot(coordinate, abridge=True)]))

    def _delete(self, handles: Sequence[float]) -> None:
        """Deleting the last series ends a picture, as clearing does."""
        for handle in handles:
            if isinstance(number := self._handles.get(handle), float):
                self._figures.pop(number, None)
            elif handle in self._drawn_by:
                _, axes = self._drawn_by[handle]
                axes.drawn.discard(handle)
                axes.picture = axes.picture if axes.drawn else 0

    def _add(
        self, axes: _Axes, kind: str, data: list[Array], binning: Mapping[str, Value] = {}
    ) -> None:
        if not data[-1].size:
            return
        if not axes.picture:
            self._count += 1
            axes.picture = self._count
        copies = [snapshot(part, abridge=True) for part in data]
        self.series.append(PlottedSeries(kind, axes.picture, copies, dict(binning)))

    def _set(self, args: Sequence[Value], handles: Sequence[float]) -> None:
        given = {name.lower(): value for name, value in pairwise(args) if isinstance(name, str)}
        for name, scale in given.items():
            if len(name) > 2 and name[0] in "xy" and "scale".startswith(name[1:]):
                is_log = isinstance(scale, str) and scale.lower() == "log"
                for axes in self._axes_among(handles):
                    others = axes.logarithmic - {name[0]}
                    axes.logarithmic = others | {name[0]} if is_log else others
                    self._note_scales(axes)
        makers = {self._drawn_by[handle][0] for handle in handles if handle in self._drawn_by}
        if makers & {"bar", "barh"}:
            given.pop("cdata", None)  # of bars, it is only their colours
        if "zdata" in given and handles and handles[0] in self._points.keys() & self._drawn_by:
            grid = [*self._points[handles[0]][:2], np.real(np.asarray(given.pop("zdata")))]
            self._add(self._drawn_by[handles[0]][1], "surface", grid)  # matplotlib draws it anew
        for name in ("xdata", "ydata", "zdata", "cdata"):
            if name in given:
                self.series.append(PlottedSeries(CHANGE, 0, [snapshot(given[name], abridge=True)]))

    def _note_scales(self, axes: _Axes) -> None:
        if axes.picture:
            self.log_axes[axes.picture] = "".join(sorted(axes.logarithmic))


def _given_handles(call: GraphicsCall) -> tuple[list[float], Sequence[Value]]:
    """The handles that a call acts on, given first or as its "Parent", and its other arguments."""
    args = call.args
    if args and is_handle(args[0]):
        return np.ravel(np.asarray(args[0])).tolist(), args[1:]
    for position, (name, value) in enumerate(pairwise(args)):
        if isinstance(name, str) and name.lower() == "parent" and is_handle(value):
            return np.ravel(np.asarray(value)).tolist(), [*args[:position], *args[position + 2 :]]
    return [], args


def _first_new(stack: Sequence[Site], previous: Sequence[Site]) -> Site:
    """The outermost line at which this stack parts from the previous call's.

    An inner line would be a poorer choice, since a helper may have other callers.
    """
    for site, before in zip(stack, previous, strict=False):
        if site != before:
            return site
    return stack[0]
