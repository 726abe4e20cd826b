"""Work out from Octave's graphics calls what was drawn, and on which picture."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyported.compat.graphics import LINE_PROPERTIES
from pyported.migrate.harness.model import Mark
from pyported.migrate.harness.snapshot import snapshot
from pyported.values import Value

_KINDS = {
    **dict.fromkeys(["plot", "plot3", "line", "stairs", "semilogx", "semilogy", "loglog"], "line"),
    **dict.fromkeys(["imagesc", "image", "imshow"], "image"),
    **dict.fromkeys(["scatter", "scatter3"], "scatter"),
    **dict.fromkeys(["contour", "contourf"], "contour"),
    **dict.fromkeys(["surf", "mesh"], "surface"),
    **{"stem": "stem", "bar": "bar", "hist": "histogram", "quiver": "quiver"},
}
_ARRANGING = ("figure", "subplot", "hold", "clf", "cla", "close")
_GIVING_HANDLES = ("gca", "gcf", "title", "xlabel", "ylabel", "legend", "text", "colorbar")
WATCHED = (*_KINDS, *_ARRANGING, *_GIVING_HANDLES, "print")

# A line that replaces a picture more often than this is an animation: it gets no new figures.
_MOST_NEW_FIGURES = 3
_WHOLE = (1.0, 1.0, 1.0)  # as arguments of subplot


class Site(NamedTuple):
    """A line of a file, and the function that it calls there."""

    file: str
    line: int
    callee: str


class Clearing(NamedTuple):
    command: str
    figure: int = 0


class GraphicsCall(NamedTuple):
    name: str
    args: Sequence[Value]
    stack: Sequence[Site]  # outermost first


@dataclass
class _Axes:
    hold: bool = False
    picture: int = 0  # none while they are empty


@dataclass
class _Figure:
    axes: dict[tuple[float, ...], _Axes] = field(default_factory=dict)
    place: tuple[float, ...] = _WHOLE


class Pictures:
    def __init__(self, calls: Sequence[GraphicsCall], hold: bool) -> None:
        self.marks: list[Mark] = []
        self.entered_holding: set[str] = set()  # functions that were called with hold on
        self._figures: dict[float, _Figure] = {}  # the current one is last
        self._count = 0
        self._has_numbers = False
        self._replacing: Counter[Site] = Counter()
        self._in_subplots: set[Site] = set()
        previous: Sequence[Site] = ()
        if hold:
            self._axes.hold = True
        for call in calls:
            if not call.stack or call.name not in (*_KINDS, *_ARRANGING):
                continue
            if self._figures and self._axes.hold:
                callers = call.stack.index(_first_new(call.stack, previous)) + 1
                self.entered_holding |= {site.file for site in call.stack[callers:]}
            if call.name in _KINDS:
                self._draw(call, previous)
            else:
                self._arrange(call, previous)
            previous = call.stack

    @property
    def clearings(self) -> dict[Site, Clearing]:
        """Where Octave drew over a picture, and the command that makes matplotlib start afresh."""

        def command(site: Site, position: int) -> Clearing:
            if site in self._in_subplots:
                return Clearing("cla")
            if self._replacing[site] > (1 if self._has_numbers else _MOST_NEW_FIGURES):
                return Clearing("clf")
            # Far from the numbers that the code itself gives to its figures.
            return Clearing("figure", 100 * position if self._has_numbers else 0)

        return {site: command(site, position) for position, site in enumerate(self._replacing, 1)}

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
                self._has_numbers |= bool(numbers)
                unused = min(set(range(1, len(self._figures) + 2)) - self._figures.keys())
                number = numbers[0] if numbers else unused
                self._figures[number] = self._figures.pop(number, _Figure())
            case "subplot":
                digits = [float(digit) for digit in f"{numbers[0]:.0f}"] if numbers else []
                self._figure.place = tuple(digits if len(numbers) == 1 else numbers)
                # Subplots take the place of a picture that filled the figure.
                if self._figure.place != _WHOLE and self._figure.axes.pop(_WHOLE, _Axes()).picture:
                    self._replacing.update([_first_new(call.stack, previous)])
            case "hold":
                self._axes.hold = words != ["off"] if words else not self._axes.hold
            case "cla":
                self._axes.picture = 0
            case "clf":
                self._figure.axes, self._figure.place = {}, _WHOLE
            case "close":
                for number in list(self._figures) if words else numbers or list(self._figures)[-1:]:
                    self._figures.pop(number, None)

    def _draw(self, call: GraphicsCall, previous: Sequence[Site]) -> None:
        axes, figure = self._axes, self._figure
        is_subplot = figure.place != _WHOLE
        if axes.picture and not axes.hold and call.name != "line":
            site = _first_new(call.stack, previous)
            self._replacing[site] += 1
            self._in_subplots |= {site} if is_subplot else set()
            axes.picture = 0
        for data in _data(call):
            if data[-1].size:
                if not axes.picture:
                    self._count += 1
                    axes.picture = self._count
                self.marks.append(
                    Mark(_KINDS[call.name], axes.picture, snapshot(data, abridge=True))
                )


def _first_new(stack: Sequence[Site], previous: Sequence[Site]) -> Site:
    """The outermost line that has drawn nothing yet, as a helper may serve other uses too."""
    for site, before in zip(stack, previous, strict=False):
        if site != before:
            return site
    return stack[0]


def _leading_numbers(args: Sequence[Value]) -> list[Value]:
    count = next((k for k, arg in enumerate(args) if not _is_numeric(arg)), len(args))
    return list(args[:count])


def _is_numeric(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biufc"


def _data(call: GraphicsCall) -> Iterator[list[Value]]:
    numbers = _leading_numbers(call.args)
    match _KINDS[call.name]:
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


def _groups(args: Sequence[Value], size: int) -> Iterator[list[Value]]:
    group: list[Value] = []
    rest = iter(args)
    for arg in rest:
        if _is_numeric(arg):
            group.append(arg)
        elif isinstance(arg, str) and arg.lower() in LINE_PROPERTIES:
            next(rest, None)
        if group and (len(group) == size or not _is_numeric(arg)):
            yield group
            group = []
    if group:
        yield group


def _series(group: list[Value]) -> Iterator[list[Value]]:
    """A matrix is a line for each column or, if only that fits the vector beside it, each row."""
    parts = [part.ravel() if part.size in (0, *part.shape) else part for part in group]
    if len(parts) == 1:
        [y] = parts
        parts = [y.real, y.imag] if np.iscomplexobj(y) else [np.arange(1.0, len(y) + 1), y]
    length = min(parts, key=np.ndim).shape[0]
    tables = [np.real(part if len(part) == length else part.T) for part in parts]
    for column in range(max(table.shape[1] if table.ndim > 1 else 1 for table in tables)):
        yield [table[:, column % table.shape[1]] if table.ndim > 1 else table for table in tables]
