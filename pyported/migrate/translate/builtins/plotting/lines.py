"""Lines, stems and points."""

import ast

from pyported.compat.graphics import LINE_PROPERTIES, is_line_format, line_style, short_format
from pyported.migrate.kinds import Form, Kind, Property, Type, outputs
from pyported.migrate.translate.builtins.context import assume
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    elements,
    graphics_call,
    is_data,
    is_text,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.colours import colour_mapped
from pyported.migrate.translate.builtins.plotting.tex import label
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    constant,
    list_code,
    source_name,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import flattened, require_rank
from pyported.migrate.translate.emit.ops.graphics import handle_kind

table = PlotTable()

_COUNTED = Kind(Type.INT, Form.COLUMN)
_METHODS = {"semilogx": "semilogx", "semilogy": "semilogy", "loglog": "loglog", "stairs": "step"}
_SCATTER_PROPERTIES = {"linewidth": "linewidths", "markeredgecolor": "edgecolors"}
_SCATTER_PROPERTIES |= {"markerfacealpha": "alpha", "displayname": "label", "marker": "marker"}
_SCATTER_PROPERTIES |= {"sizedata": "s", "cdata": "c"}


def real(value: Code) -> Code:
    is_complex = value.kind.type is Type.COMPLEX
    return code("{}.real", value, kind=value.kind.of(Type.FLOAT)) if is_complex else value


def coordinates(plot: PlotCall, data: list[Code]) -> list[Code]:
    """The coordinates of one line, or of a line for each column of a matrix."""
    if not all(is_data(part) and part.kind.rank < 3 for part in data):
        raise plot.refuse("of other than a matrix of numbers")
    if len(data) == 3 and len({part.kind.is_scalar for part in data}) > 1:
        raise plot.refuse("of coordinates with different lengths")
    if all(part.kind.form is Form.MATRIX for part in data):
        data = _with_several_rows(plot, data)
    if len(data) == 1:
        return _of_values_alone(plot, data[0])
    parts = list(map(real, data))
    if any(part.kind.is_scalar for part in parts):  # each point is a line of its own
        return [code("[{}]", part) if part.kind.is_vector else part for part in parts]
    along = next((k for k, part in enumerate(parts) if part.kind.is_vector), None)
    has_matrix = any(part.kind.form is Form.MATRIX for part in parts)
    if along is None or not has_matrix or parts[along].kind.form is Form.COLUMN:
        return parts  # matplotlib raises an error for a matrix that has a line in each row
    parts[along] = plot.temporary(parts[along], "points")
    return [_by_columns(plot, x, parts[along]) if x.kind.rank == 2 else x for x in parts]


def _with_several_rows(plot: PlotCall, matrices: list[Code]) -> list[Code]:
    """A matrix has a line in each column, but to Octave a single row is one line."""
    if not plot.call.scope.function:
        return matrices
    first = plot.temporary(matrices[0], "curves")
    was_row = first.kind.has(Property.SOMETIMES_ROW)
    if was_row or not assume(plot.call, "len({}) != 1", first, message="a plot needs several rows"):
        template = "{0}.T if len({0}) == 1 else {0}"
        return [code(template, each, kind=each.kind) for each in (first, *matrices[1:])]
    return [first, *matrices[1:]]


def _of_values_alone(plot: PlotCall, y: Code) -> list[Code]:
    """Octave plots real values against 1, 2, 3 and so on, and complex ones in their plane."""
    if y.kind.type is Type.COMPLEX:
        y = plot.temporary(y, "values")
        return [real(y), code("{}.imag", y, kind=y.kind.of(Type.FLOAT))]
    if y.kind.is_scalar:
        return [constant(1), y]
    if elements(y):
        return [code("np.arange(1, {})", len(y.parts) + 1, kind=_COUNTED), y]
    y = plot.temporary(y, "values")
    return [code("np.arange(1, len({}) + 1)", y, kind=_COUNTED), y]


def _by_columns(plot: PlotCall, matrix: Code, along: Code) -> Code:
    matrix = plot.temporary(matrix, "curves")
    return code("{0} if len({0}) == len({1}) else {0}.T", matrix, along, kind=matrix.kind)


def take_format(rest: list[Code]) -> dict[str, Code]:
    """Remove a literal format such as ``"r--"`` from the front, and give it as keywords."""
    if not rest or rest[0].text is None or not is_line_format(rest[0].text):
        return {}
    return {name: constant(value) for name, value in line_style(rest.pop(0).text).items()}


def line_keywords(plot: PlotCall, rest: list[Code]) -> dict[str, Code]:
    style = plot.style(rest, LINE_PROPERTIES)
    if "label" in style:
        style["label"] = label(style["label"])
    if "marker" in style and style["marker"].text:
        style["marker"] = constant(short_format(style["marker"].text)[0])
    return style


@table.plotting("plot semilogx semilogy loglog plot3 line stairs polar polarplot")
def _lines(plot: PlotCall) -> Code | PlotSteps:
    if plot.nargout > 1:
        raise plot.refuse("with two outputs")
    rest = _with_coordinates_first(plot) if plot.name == "line" else list(plot.args)
    passed_on = rest.pop().node if rest and is_spread(rest[-1]) else None
    size = 3 if plot.name in ("plot3", "line") else 2
    drawn: list[Code] = []
    has_key = False
    while rest or not drawn:
        positional, style = _take_lines(plot, rest, size)
        has_key |= "label" in style
        style |= line_keywords(plot, _take_properties(rest))
        is_one_call = plot.nargout or passed_on or "label" in style or size == 3
        for arguments in [positional] if is_one_call else _each_curve(positional):
            drawn.append(_line_call(plot, arguments, style))
    if passed_on:
        assert isinstance(drawn[-1].node, ast.Call)
        options = graphics_call("line_style", passed_on)
        drawn[-1].node.keywords.append(ast.keyword(None, options.node))
    after = [plot.pyplot("legend")] if has_key else []
    if not plot.nargout:
        return [*drawn, *after]
    return plot.result(code(" + ".join(["{}"] * len(drawn)), *drawn), "lines", after)


def _each_curve(arguments: list[Code]) -> list[list[Code]]:
    """``x, y, "r", x, z`` as the arguments of two calls, which is how pyplot is usually called."""
    curves: list[list[Code]] = []
    for argument in arguments:
        if not curves or (len(curves[-1]) > 1 and not is_text(argument)):
            curves.append([])
        curves[-1].append(argument)
    return curves


def _with_coordinates_first(plot: PlotCall) -> list[Code]:
    """``line("XData", x, "YData", y)`` as ``line(x, y)``."""
    if not plot.args or not is_text(plot.args[0]):
        return list(plot.args)
    given = plot.pairs(plot.args)
    data = [given.pop(f"{axis}data") for axis in "xyz" if f"{axis}data" in given]
    if len(data) < 2:
        raise plot.refuse("without coordinates")
    return [*data, *(part for name, value in given.items() for part in (constant(name), value))]


def _take_lines(plot: PlotCall, rest: list[Code], size: int) -> tuple[list[Code], dict[str, Code]]:
    """Remove from ``rest`` as many coordinates and formats as one call of matplotlib can take."""
    positional: list[Code] = []
    while rest and not is_text(rest[0]):
        data: list[Code] = []
        while rest and not is_text(rest[0]) and len(data) < size:
            data.append(rest.pop(0))
        if any(map(is_spread, data)) or (plot.name == "plot3" and len(data) < 3):
            raise plot.refuse()
        positional += coordinates(plot, data)
        if rest and is_text(rest[0]) and rest[0].kind.rank < 2 and rest[0].text is None:
            positional.append(rest.pop(0))
        elif rest and rest[0].text is not None and is_line_format(rest[0].text):
            text, key = short_format(rest.pop(0).text or "")
            positional += [constant(text)] if text else []
            if key:
                return positional, {"label": label(constant(key))}
        if size == 3:
            break
    if not positional:
        raise plot.refuse("without coordinates")
    return positional, {}


def _take_properties(rest: list[Code]) -> list[Code]:
    count = 0
    while count < len(rest) and is_text(rest[count]):
        count += 2
    properties, rest[:] = rest[:count], rest[count:]
    return properties


def _line_call(plot: PlotCall, positional: list[Code], style: dict[str, Code]) -> Code:
    if plot.name.startswith("polar"):
        if len(plot.args) == 1 or is_text(plot.args[1]):
            raise plot.refuse("without angles")
        return plot.projected("polar", "plot", *positional, **style)
    numbers = [part for part in positional if not is_text(part)]
    if plot.name == "plot3" or (plot.name == "line" and len(numbers) == 3):
        if any(part.kind.rank > 1 for part in numbers):
            return _lines_in_space(plot, numbers, positional[3:], style)
        return plot.projected("3d", "plot", *positional, **style)
    where = {"where": constant("post")} if plot.name == "stairs" else {}
    return plot.pyplot(_METHODS.get(plot.name, "plot"), *positional, **where, **style)


def _lines_in_space(
    plot: PlotCall, data: list[Code], formats: list[Code], style: dict[str, Code]
) -> Code:
    """A line for each column."""
    plot.make_current()
    axes = context.projected_axes(plot.call, "3d")
    return graphics_call("_plot_columns", axes, *data, *formats, **style)


@table.plotting("animatedline")
def _animated_line(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    if data:
        raise plot.refuse("that starts with points")
    empty = list_code()
    return plot.result(plot.pyplot("plot", empty, empty, **line_keywords(plot, rest)), "lines")


@table.plotting("addpoints")
def _add_points(plot: PlotCall) -> Code:
    if plot.handle is None or not plot.handle.kind.rank:
        raise plot.refuse("of other than an animated line")
    points = [flattened(x) if x.kind.rank > 1 else x for x in map(real, plot.takes(2))]
    return graphics_call("_add_points", plot.handle, *points)


@table.plotting("compass feather")
def _arrows(plot: PlotCall) -> Code:
    data, rest = plot.split()
    colour = {name: value for name, value in take_format(rest).items() if name == "color"}
    if plot.nargout or rest or len(data) not in (1, 2):
        raise plot.refuse()
    tips = code("{} + 1j * {}", *map(flattened, data)) if data[1:] else flattened(data[0])
    tips = plot.temporary(finite(tips), "tips")
    if plot.name == "compass":
        ends = code("[np.angle({})] * 2", tips), code("np.outer([0, 1], np.abs({}))", tips)
        return plot.projected("polar", "plot", *ends, **colour)
    tails = code("np.arange(1, len({}) + 1)", tips), code("np.zeros(len({}))", tips)
    parts = code("{}.real", tips), code("{}.imag", tips)
    return plot.pyplot("quiver", *tails, *parts, angles="xy", scale_units="xy", scale=1, **colour)


@table.plotting("comet comet3")
def _comet(plot: PlotCall) -> Code:
    data, _ = plot.split()
    plot.leave_out(f"the animation of {plot.name}")
    if plot.name == "comet":
        return plot.pyplot("plot", *coordinates(plot, data[:2]))
    if len(data) < 3:
        raise plot.refuse()
    return plot.projected("3d", "plot", *data[:3])


@table.plotting("plotyy")
def _two_scales(plot: PlotCall) -> Code | PlotSteps:
    data = plot.takes(4, 6)[:4]
    names = [getattr(node, "name", getattr(node, "value", "")) for node in plot.nodes[4:]]
    if plot.handle or not set(names) <= {"plot", "semilogx", "semilogy", "loglog"}:
        raise plot.refuse("on given axes, or with other functions than those that draw lines")
    first, second = (names or ["plot"])[0], (names or ["plot"])[-1]
    both = plot.temporary(code("[plt.gca(), plt.gca().twinx()]"), "sides")
    left = graphics_call(code(f"{{}}[0].{first}", both), *coordinates(plot, data[:2]))
    right = graphics_call(code(f"{{}}[1].{second}", both), *coordinates(plot, data[2:]), color="C1")
    plot.before(code("plt.sca({}[0])", both))
    if plot.nargout < 2:
        plot.before(left)
        plot.before(right)
        return both.having(handle_kind("axes", is_list=True)) if plot.nargout else []
    kinds = [handle_kind(role, is_list=True) for role in ("axes", "line", "line")]
    return tuple_code(both, left, right).having(outputs(*kinds))


@table.plotting("xline yline")
def _reference_line(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    if len(data) != 1 or (plot.nargout and not data[0].kind.is_scalar):
        raise plot.refuse()
    style = {"color": constant("k")} | take_format(rest)
    caption = rest.pop(0) if len(rest) % 2 else None
    style |= line_keywords(plot, rest)
    method = "axvline" if plot.name == "xline" else "axhline"
    if not data[0].kind.is_scalar:
        place = source_name(plot.call.scope.unused_name("place"))
        if caption:
            plot.leave_out(f"the labels of {plot.name}")
        each = plot.pyplot(method, place, **style)
        return [statement("for {} in {}: {}", place, flattened(data[0]), each)]
    at, after = plot.temporary(data[0], "place") if caption else data[0], []
    if caption:
        corner = (at, 1) if plot.name == "xline" else (1, at)
        transform = code(f"{{}}.get_{plot.name[0]}axis_transform()", plot.axes)
        side = {"va": "top"} if plot.name == "xline" else {"ha": "right"}
        after = [plot.pyplot("text", *corner, label(caption), transform=transform, **side)]
    return plot.result(plot.pyplot(method, at, **style), "line", after)


@table.plotting("stem stem3")
def _stem(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    rest = [arg for arg in rest if word_of(arg) not in ("fill", "filled")]
    given = take_format(rest)
    given |= line_keywords(plot, rest)
    style = {"label": given.pop("label")} if "label" in given else {}
    for keyword, names in (("linefmt", ("color", "linestyle")), ("markerfmt", ("marker",))):
        letters = [given.pop(name).text or "" for name in names if _is_letters(given.get(name))]
        style |= {keyword: constant("".join(letters))} if letters else {}
    plot.leave_out_properties(given)
    if len(data) not in ((3,) if plot.name == "stem3" else (1, 2)):
        raise plot.refuse()
    if any(part.kind.rank > 1 for part in data):
        return _stems_of_columns(plot, data, style)
    if plot.name == "stem3":
        return plot.result(plot.projected("3d", "stem", *data, **style), "stems")
    points = coordinates(plot, list(map(real, data)))
    return plot.result(plot.pyplot("stem", *points, **style), "stems")


def _is_letters(value: Code | None) -> bool:
    """Whether a colour, a line style or a marker can be part of one of matplotlib's formats."""
    return value is not None and 0 < len(value.text or "") <= 2


def _stems_of_columns(plot: PlotCall, data: list[Code], style: dict[str, Code]) -> PlotSteps:
    if plot.nargout or plot.name == "stem3" or any(part.kind.rank > 1 for part in data[:-1]):
        raise plot.refuse("of a matrix, in this form")
    x, y = coordinates(plot, list(map(real, data)))
    x = plot.temporary(x, "places")
    return plot.for_each("column", code("{}.T", y), lambda y: [plot.pyplot("stem", x, y, **style)])


@table.plotting("errorbar")
def _errorbar(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    if len(data) not in (2, 3, 4) or any(require_rank(part).kind.rank > 1 for part in data):
        raise plot.refuse("of a matrix, or with bars along x")
    points = coordinates(plot, data[: 1 if len(data) == 2 else 2])
    errors = code("[{}, {}]", *map(flattened, data[2:])) if len(data) == 4 else data[-1]
    style = take_format(rest) | line_keywords(plot, rest)
    return plot.result(plot.pyplot("errorbar", *points, yerr=errors, capsize=3, **style), "bars")


@table.plotting("scatter scatter3")
def _scatter(plot: PlotCall) -> Code | PlotSteps:
    count = 3 if plot.name == "scatter3" else 2
    data, rest = plot.split()
    if not count <= len(data) <= count + 2 or any(x.kind.rank > 1 for x in data[:count]):
        raise plot.refuse()
    given = zip("sc", data[count:], strict=False)
    style = {name: value for name, value in given if value.kind.form is not Form.EMPTY}
    if "c" in style and style["c"].kind.form is Form.ROW and len(style["c"].parts) == 3:
        style["color"] = tuple_code(*style.pop("c").parts)
    style |= _scatter_words(rest)
    properties = plot.pairs(rest, _SCATTER_PROPERTIES)
    face = {} if {"c", "color"} & style.keys() else {"markerfacecolor": "color"}
    style |= plot.keywords(properties, _SCATTER_PROPERTIES | face)
    if count == 2:
        plot.make_current()
        return plot.result(plot.pyplot("scatter", *map(real, data[:2]), **style), "points")
    drawn = plot.projected("3d", "scatter", *data[:3], **style)
    return colour_mapped(plot, drawn, "points") if "c" in style else plot.result(drawn, "points")


def _scatter_words(rest: list[Code]) -> dict[str, Code]:
    """Remove the colour, the marker and "filled" from the front, and give them as keywords."""
    style: dict[str, Code] = {}
    while rest:
        if word_of(rest[0]) in ("fill", "filled"):
            rest.pop(0)
        elif rest[0].text is None and len(rest) % 2 and is_text(rest[0]):
            style["c"] = rest.pop(0)
        elif rest[0].text is not None and is_line_format(rest[0].text):
            style |= take_format(rest)
        else:
            break
    style.pop("linestyle", None)
    return style
