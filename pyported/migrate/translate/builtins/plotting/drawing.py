"""The functions that draw data."""

import ast

from pyported.compat.graphics import LINE_PROPERTIES, short_format
from pyported.migrate.kinds import Form, Type
from pyported.migrate.translate.builtins.plotting.options import (
    graphics_call,
    is_text,
    keywords,
    split_data,
    whole,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Trait, code, constant, list_code
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_LINE_FUNCTIONS = {"plot3": "axes3d().plot", "line": "plt.plot", "stairs": "plt.step"}
_CONTOUR_PROPERTIES = {"linewidth": "linewidths", "linestyle": "linestyles"}
_CONTOUR_PROPERTIES |= {"color": "colors", "linecolor": "colors"}


@table.graphics("plot", "semilogx", "semilogy", "loglog", "plot3", "line", "stairs")
def _lines(call: BuiltinCall) -> Code:
    function = _LINE_FUNCTIONS.get(call.name, f"plt.{call.name}")
    rest = list(call.args)
    passed_on = rest.pop().node if rest and is_spread(rest[-1]) else None
    positional: list[Code] = []
    style = {"where": constant("post")} if call.name == "stairs" else {}
    while rest and not is_text(rest[0]):
        positional += _coordinates(_take_data(rest, 3 if call.name == "plot3" else 2))
        if rest and is_text(rest[0]) and not _is_property(rest[0]):
            line_format, legend = _line_format(rest.pop(0))
            positional += line_format
            style |= legend
    if not positional:
        raise call.refuse()
    drawn = graphics_call(function, *positional, **style | keywords(call, rest, LINE_PROPERTIES))
    if passed_on:
        assert isinstance(drawn.node, ast.Call)
        drawn.node.keywords.append(ast.keyword(None, graphics_call("line_style", passed_on).node))
    return drawn


def _take_data(args: list[Code], most: int) -> list[Code]:
    """Remove and give the coordinates of one line from the front of ``args``."""
    data: list[Code] = []
    while args and not is_text(args[0]) and len(data) < most:
        data.append(args.pop(0))
    return data


def _is_property(name: Code) -> bool:
    return (name.text or "").lower() in LINE_PROPERTIES


def _line_format(given: Code) -> tuple[list[Code], dict[str, Code]]:
    """A format such as ``"r--;data;"`` as matplotlib's arguments and keywords."""
    if not given.text:
        return [given], {}
    text, legend = short_format(given.text)
    return [constant(text)] if text else [], {"label": constant(legend)} if legend else {}


def _coordinates(data: list[Code]) -> list[Code]:
    if len(data) == 1:
        [y] = data
        if y.kind.type is Type.COMPLEX:
            return [code("{}.real", y), code("{}.imag", y)]
        return [constant(1) if y.kind.is_scalar else _counting(y), y]
    x, y, *others = map(_real, data)
    if y.kind.form is Form.MATRIX and x.kind.is_vector:
        return [x, code("series({}, {})", y, x), *others]
    if x.kind.form is Form.MATRIX and y.kind.is_vector:
        return [code("series({}, {})", x, y), y, *others]
    return [x, y, *others]


def _real(value: Code) -> Code:
    is_complex = value.kind.type is Type.COMPLEX
    return code("{}.real", value, kind=value.kind.of(Type.FLOAT)) if is_complex else value


def _counting(values: Code) -> Code:
    """Octave's default x counts from 1."""
    return code("np.arange(1, len({}) + 1)", values)


@table.graphics("stem", "bar")
def _upright(call: BuiltinCall) -> Code:
    data, rest = split_data(call)
    if len(data) not in (1, 2):
        raise call.refuse()
    if call.name == "stem":
        data = list(map(_real, data))
    elif not all(part.kind.is_vector for part in data):
        raise call.refuse()
    if rest:
        call.note("dropped", f"the style of {call.name} is left out")
    return graphics_call(f"plt.{call.name}", *_coordinates(data))


@table.graphics("hist")
def _hist(call: BuiltinCall) -> Code:
    values, *bins = call.takes(1, 2)
    if call.nargout or not values.kind.is_vector or (bins and not bins[0].kind.is_scalar):
        raise call.refuse("with outputs, a matrix or given centres")
    count = bins[0] if bins else constant(10)
    return graphics_call("plt.hist", values, bins=whole(count))


@table.graphics("scatter", "scatter3")
def _scatter(call: BuiltinCall) -> Code:
    count = 3 if call.name == "scatter3" else 2
    data, rest = split_data(call)
    if not count <= len(data) <= count + 2:
        raise call.refuse()
    given = zip("sc", data[count:], strict=False)
    style = {name: value for name, value in given if value.kind.form is not Form.EMPTY}
    while rest and not _is_property(rest[0]):
        text, _ = short_format(rest.pop(0).text or "")
        for letter in "" if text == "filled" else text:
            style["c" if letter in "kbcgmrwy" else "marker"] = constant(letter)
    style |= keywords(call, rest, {"linewidth": "linewidths", "markeredgecolor": "edgecolors"})
    function = "axes3d().scatter" if count == 3 else "plt.scatter"
    return graphics_call(function, *data[:count], **style)


@table.graphics("quiver")
def _quiver(call: BuiltinCall) -> Code:
    return graphics_call("plt.quiver", *call.takes(4), angles=constant("xy"))


@table.graphics("contour", "contourf")
def _contour(call: BuiltinCall) -> Code:
    data, rest = split_data(call)
    if call.nargout or len(data) not in (1, 2, 3, 4):
        raise call.refuse()
    style = {"levels": _levels(data.pop())} if len(data) % 2 == 0 else {}
    if len(rest) % 2:
        call.note("dropped", f"the line style of {call.name} is left out")
        rest = rest[1:]
    style |= keywords(call, rest, _CONTOUR_PROPERTIES)
    return graphics_call(f"plt.{call.name}", *_grid(data), **style)


def _levels(levels: Code) -> Code:
    """Sorted and without repeats, as matplotlib needs: in Octave ``[1, 1]`` is one level."""
    if levels.kind.is_scalar:
        return whole(levels)
    numbers = [part.number for part in levels.parts if part.number is not None]
    if numbers and len(numbers) == len(levels.parts):
        return list_code(*sorted(set(numbers)))
    return levels if levels.origin is Trait.INCREASING else code("np.unique({})", levels)


def _grid(data: list[Code]) -> list[Code]:
    if len(data) == 3:
        return data
    [heights] = data
    return [*(code("np.arange(1, {}.shape[{}] + 1)", heights, axis) for axis in (1, 0)), heights]


@table.graphics("surf", "mesh")
def _surface(call: BuiltinCall) -> Code:
    data, rest = split_data(call)
    if len(data) not in (1, 3):
        raise call.refuse()
    x, y, z = _grid(data)
    grid: list[Code | ast.expr] = [x, y]
    if x.kind.form is not Form.MATRIX:
        grid = [ast.Starred(code("np.meshgrid({}, {})", x, y).node)]
    style = keywords(call, rest, {})
    if call.name == "mesh":
        return graphics_call("axes3d().plot_wireframe", *grid, z, **style)
    return graphics_call("axes3d().plot_surface", *grid, z, cmap=constant("viridis"), **style)


@table.graphics("imagesc", "image", "imshow")
def _image(call: BuiltinCall) -> Code:
    data, rest = split_data(call)
    if len(rest) % 2:  # the limits may come last
        data.append(rest.pop())
    if len(data) not in (1, 2):
        raise call.refuse("with coordinates")
    style = keywords(call, rest, {})
    if len(data) == 2 and data[1].kind.form is not Form.EMPTY:
        ends = data[1].parts or [code("{}[{}]", data[1], k) for k in range(2)]
        style |= {"vmin": ends[0], "vmax": ends[1]}
    style |= {"cmap": constant("gray")} if call.name == "imshow" else {"aspect": constant("auto")}
    pixels = data[0]
    if pixels.kind.rank < 2:
        is_column = pixels.kind.form is Form.COLUMN
        pixels = code("np.reshape({}, (-1, 1))" if is_column else "np.atleast_2d({})", pixels)
    return graphics_call("plt.imshow", pixels, **style)
