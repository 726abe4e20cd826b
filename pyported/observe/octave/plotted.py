"""The series that one of Octave's drawing functions makes of its arguments."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile

import numpy as np

from pyported.compat.graphics import is_line_format
from pyported.observe.series import arrows, columns, counted_grid, full_grid
from pyported.runners.plotting import ALL_DRAWING
from pyported.values import Array, Value
from pyported.values.predicates import is_numeric_array

Series = Iterable[list[Array]]

_USUAL_BINS = {"hist": 10, "rose": 20}


def series_of(name: str, args: Sequence[Value]) -> Series:
    """The coordinates of each series that ``name(args)`` draws."""
    numbers = [np.real(part) for part in leading_numbers(args)]
    if not numbers:
        return []
    match ALL_DRAWING[name]:
        case "line" if name not in _BY_NAME:
            return _lines(name, args)
        case "bar" | "horizontal bar":
            return _bars(numbers, _has_word(args, "stacked"))
        case "filled area":
            return _stacked_areas(numbers)
        case "polygon":
            return (line for shape in _shapes(args, 2) for line in columns(shape))
        case kind:
            return (_BY_NAME.get(name) or _BY_KIND[kind])(numbers)


def binning_of(name: str, args: Sequence[Value]) -> dict[str, Value]:
    """What the arguments of a histogram settle about its bins. Empty for any other plot."""
    numbers = leading_numbers(args)
    if ALL_DRAWING[name] != "histogram" or not numbers:
        return {}
    values, rest = np.real(numbers[0]).astype(float), args[len(numbers) :]
    named = {str(key).lower(): value for key, value in zip(rest[::2], rest[1::2], strict=False)}
    bins = next(iter(numbers[1:]), named.get("numbins", named.get("binedges")))
    if bins is None and name == "histogram":
        return {}  # each library chooses its own
    bins = np.ravel(_USUAL_BINS[name] if bins is None else np.asarray(bins))
    if bins.size != 1:
        return {"bins": bins.size - 1.0, "edges": bins} if name == "histogram" else {}
    binning: dict[str, Value] = {"bins": float(bins[0])}
    if name == "hist" and values.size and np.isfinite(values).all():
        binning["total"] = float(values.size)
        if values.min() < values.max():
            binning["edges"] = np.linspace(values.min(), values.max(), int(abs(bins[0])) + 1)
    return binning


def in_plain_form(name: str, args: Sequence[Value]) -> tuple[str, Sequence[Value]]:
    """The call of a simpler function that draws the same, with its coordinates first."""
    if name in ("line", "patch") and args and isinstance(args[0], str):
        args = [*_named_coordinates(args), "k"]
    numbers = leading_numbers(args)
    # The colour follows the coordinates. It is a word if an odd number of arguments is left.
    if name == "fill3" or (name == "patch" and len(numbers) + (len(args) - len(numbers)) % 2 == 4):
        outlines = (line for shape in _shapes(args, 3) for line in columns(shape))
        return "plot3", [np.append(part, part[0]) for line in outlines for part in line]
    if name == "zplane":
        return "plot", [
            part for points in _zeros_and_poles(numbers) for part in (points.real, points.imag)
        ]
    if name in ("compass", "feather") and len(numbers) == 1:
        return name, [np.real(numbers[0]), np.imag(numbers[0])]
    return name, args


def _zeros_and_poles(numbers: list[Array]) -> list[Array]:
    """Rows hold the coefficients of polynomials, which are padded to one length."""
    length = max((np.atleast_2d(part).shape[1] for part in numbers), default=0)
    if length == 1 or not all(np.isfinite(part).all() for part in numbers):
        return numbers
    return [np.roots(np.pad(part.ravel(), (0, max(length - part.size, 0)))) for part in numbers]


def _named_coordinates(args: Sequence[Value]) -> list[Value]:
    given = {str(name).lower(): value for name, value in zip(args[::2], args[1::2], strict=False)}
    if not {"faces", "vertices"} <= given.keys():
        return [given[f"{axis}data"] for axis in "xyz" if f"{axis}data" in given]
    faces, vertices = (np.atleast_2d(np.asarray(given[name])) for name in ("faces", "vertices"))
    if not np.isin(faces, np.arange(1, len(vertices) + 1)).all():
        return []
    return list(vertices[faces.T.astype(int) - 1].transpose(2, 0, 1))


def _shapes(args: Sequence[Value], size: int) -> Iterator[list[Array]]:
    """The coordinates in ``x, y, colour, x, y, colour`` and so on."""
    while len(leading_numbers(args)) >= size:
        yield [np.real(part) for part in leading_numbers(args)[:size]]
        args = args[size + 1 :]


def leading_numbers(args: Sequence[Value]) -> list[Array]:
    return [np.asarray(arg) for arg in takewhile(is_numeric_array, args)]


def _has_word(args: Sequence[Value], word: str) -> bool:
    return any(isinstance(arg, str) and arg.lower() == word for arg in args)


def _lines(name: str, args: Sequence[Value]) -> Iterator[list[Array]]:
    """Split arguments such as ``x, y, "r", x, z`` into the coordinates of each line."""
    size = 3 if name in ("plot3", "comet3", "line", "ezplot3", "fplot3") else 2
    if name.startswith("comet"):
        args = args[:size]
    group: list[Array] = []
    rest = iter(args)
    for arg in rest:
        if is_numeric_array(arg):
            group.append(arg)
        elif isinstance(arg, str) and not is_line_format(arg):
            next(rest, None)  # a property's value
        if group and (len(group) == size or not is_numeric_array(arg)):
            yield from columns(group)
            group = []
    if group:
        yield from columns(group)


def _x_and_y(numbers: list[Array]) -> list[list[Array]]:
    """A single number after a vector is a width or a base, and no coordinate."""
    has_x = len(numbers) > 1 and (numbers[1].size != 1 or numbers[0].size == 1)
    return list(columns(numbers[: 1 + has_x]))


def _bars(numbers: list[Array], is_stacked: bool) -> Series:
    """The bars of a group share 0.8 of the least distance between groups."""
    found = _x_and_y(numbers)
    if is_stacked or len(found) < 2:
        return found
    width = 0.8 * min(np.diff(np.sort(found[0][0])), default=1) / len(found)
    middle = (len(found) - 1) / 2
    return [[x + (k - middle) * width, y] for k, (x, y) in enumerate(found)]


def _stacked_areas(numbers: list[Array]) -> Series:
    found = _x_and_y(numbers)
    tops = np.cumsum([y for _, y in found], axis=0)
    return [[x, top] for (x, _), top in zip(found, tops, strict=True)]


def _surface(numbers: list[Array]) -> Series:
    if len(numbers) >= 3:
        return [full_grid(*numbers[:3])]
    x, y = counted_grid(numbers[0])
    return [full_grid(x, y, numbers[0])]


def _error_bars(numbers: list[Array]) -> Series:
    """The points, and the lengths of the bars below and above them."""
    if len(numbers) == 2:
        numbers = [np.arange(1.0, numbers[0].size + 1), *numbers]
    x, y, *errors = map(np.ravel, numbers[:4])
    return [[x, y, *(np.resize(error, y.shape) for error in errors[:1] + errors[-1:])]]


def _rays(numbers: list[Array]) -> Series:
    """From the origin, in polar coordinates."""
    tips = (numbers[0] + 1j * numbers[1]).ravel(order="F")
    return [[np.full(2, np.angle(tip)), np.array([0, abs(tip)])] for tip in tips]


def _arrows_along_a_line(numbers: list[Array]) -> Series:
    u, v = (part.ravel(order="F") for part in numbers[:2])
    return [[np.arange(1.0, len(u) + 1), np.zeros(len(u)), u, v]]


def _each_number(numbers: list[Array]) -> Series:
    return [[np.asarray(number)] for number in numbers[0].flat]


_BY_KIND: dict[str, Callable[[list[Array]], Series]] = {
    "stem": lambda numbers: columns(numbers[:2]),
    "scatter": lambda numbers: [numbers[:2]],
    "quiver": lambda numbers: [arrows(numbers)],
    "image": lambda numbers: [[numbers[2 if len(numbers) > 2 else 0]]],
    "histogram": lambda numbers: [[numbers[0].ravel(order="F")]],
    "pie": lambda numbers: [numbers[:1]],
    "box plot": lambda numbers: [numbers[:1]],
    "bar in space": lambda numbers: [[numbers[0].ravel(order="F")]],
    "sparsity pattern": lambda numbers: [numbers[:2]],
    "triangulation": lambda numbers: [[numbers[0], *(x.ravel(order="F") for x in numbers[1:4])]],
    "line with error bars": _error_bars,
    **dict.fromkeys(["surface", "contour", "coloured grid"], _surface),
    **dict.fromkeys(["vertical line", "horizontal line"], _each_number),
}
_BY_NAME: dict[str, Callable[[list[Array]], Series]] = {
    "scatter3": lambda numbers: [numbers[:3]],
    "stem3": lambda numbers: [numbers[:3]],
    "quiver3": lambda numbers: [numbers[:6]],
    "compass": _rays,
    "feather": _arrows_along_a_line,
    "rose": lambda numbers: [[numbers[0].ravel() % (2 * np.pi)]],
}
