"""Values over a plane: contours, surfaces, images and arrows."""

import ast

from pyported.migrate.kinds import SIZED_INTEGERS, Form, Type, outputs
from pyported.migrate.translate.builtins.common import MATRIX
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.operands import doubles, floats
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    elements,
    graphics_call,
    is_text,
    whole,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.colours import colour_mapped, uses_colours
from pyported.migrate.translate.builtins.plotting.lines import real, take_format
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    constant,
    list_code,
    plus,
    tuple_code,
)
from pyported.migrate.translate.emit.ops import sparse
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_matrix,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.graphics import handle_kind

table = PlotTable()

_CONTOUR_PROPERTIES = {"linewidth": "linewidths", "linestyle": "linestyles"}
_CONTOUR_PROPERTIES |= {"color": "colors", "linecolor": "colors", "edgecolor": "colors"}
SURFACE_PROPERTIES = {"edgecolor": "edgecolor", "facealpha": "alpha", "linewidth": "linewidth"}
_BY_VALUE = ("flat", "interp")  # in the place of a colour
_USING_COORDINATES = """plot line text scatter contour quiver rectangle fill patch xline yline xlim
    ylim xticks yticks xlabel ylabel 'xtick 'ytick 'xlim 'ylim""".split()


def _counted(heights: Code) -> list[Code]:
    return [code("np.arange(1, {}.shape[{}] + 1)", heights, axis) for axis in (1, 0)]


def _grid(plot: PlotCall, data: list[Code]) -> list[Code]:
    """x, y and the matrix of heights. Octave's default coordinates count from 1."""
    if len(data) not in (1, 3) or data[-1].kind.form not in (Form.MATRIX, Form.ANY):
        raise plot.refuse()
    if any(part.kind.is_scalar for part in data):
        raise plot.refuse("with one number for a coordinate")
    if len(data) == 3:
        return list(map(real, data))
    heights = plot.temporary(real(data[0]), "heights")
    return [*_counted(heights), heights]


@table.plotting("contour contourf contour3")
def _contour(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    style = {"levels": _levels(data.pop())} if len(data) in (2, 4) else {}
    grid = _grid(plot, data)
    drawn_as = take_format(rest)
    given: dict[str, Code] = {
        name: drawn_as[name] for name in ("color", "linestyle") if name in drawn_as
    }
    given |= plot.pairs(rest, _CONTOUR_PROPERTIES)
    has_labels = word_of(given.pop("showtext", constant(""))) == "on"
    if levels := given.pop("levellist", None):
        style["levels"] = _levels(levels)
    style |= plot.keywords(given, _CONTOUR_PROPERTIES if plot.name != "contourf" else {})
    if "colors" in style and style["colors"].text is None:
        style["colors"] = list_code(style["colors"])
    plot.make_current()
    if plot.name == "contour3":
        drawn = plot.projected("3d", "contour", *grid, **style)
        return _with_matrix(plot, colour_mapped(plot, drawn, "contours"))
    if plot.name == "contourf" and "levels" in style and not style["levels"].kind.is_scalar:
        style["extend"] = constant("max")  # Octave fills above the last level too
    drawn = plot.pyplot(plot.name, *grid, **style)
    if has_labels:
        drawn = plot.temporary(drawn, "contours")
        plot.before(graphics_call("plt.clabel", drawn))
    is_done = has_labels and not plot.nargout
    return [] if is_done else _with_matrix(plot, plot.result(drawn, "contours"))


def _with_matrix(plot: PlotCall, drawn: Code | PlotSteps) -> Code | PlotSteps:
    """The first output, Octave's matrix of lines, is good only for `clabel`."""
    if plot.nargout < 2 or not isinstance(drawn, Code):
        return drawn
    kind = handle_kind("contours")
    drawn = plot.temporary(drawn, "contours")
    return Code(tuple_code(drawn, drawn).node, outputs(kind, kind), (drawn, drawn))


def _levels(levels: Code) -> Code:
    """Sorted and without repeats, as matplotlib needs: in Octave ``[1, 1]`` is one level."""
    if require_rank(levels).kind.is_scalar:
        return whole(levels).having(levels.kind)
    numbers = [part.number for part in levels.parts if part.number is not None]
    if numbers and len(numbers) == len(levels.parts):
        return list_code(*sorted(set(numbers)), kind=levels.kind)
    match levels.node:
        case ast.Call(ast.Attribute(_, "linspace" | "logspace"), [first, last, *_]):
            start, stop = Code(first).number, Code(last).number
            if start is not None and stop is not None and start < stop:
                return levels
    return code("np.unique({})", levels, kind=levels.kind)


@table.decorating("clabel")
def _contour_labels(plot: PlotCall) -> Code | PlotSteps:
    if plot.handle is None:
        raise plot.refuse("of a matrix")
    return plot.result(graphics_call("plt.clabel", plot.handle), "text")


@table.plotting("surf surfc surfl surface mesh meshc meshz waterfall")
def _surface(plot: PlotCall) -> Code | PlotSteps:
    return surface(plot, plot.name, *plot.split())


def surface(plot: PlotCall, sort: str, data: list[Code], rest: list[Code]) -> Code | PlotSteps:
    """What the function named ``sort`` draws, given ``data`` and then the properties ``rest``."""
    if len(data) in (2, 4):
        data.pop()
        plot.leave_out("the lighting" if sort == "surfl" else "the colouring by other values")
    x, y, z = _grid(plot, data)
    is_full = x.kind.form in (Form.MATRIX, Form.ANY)
    grid = [x, y] if is_full else [code("*np.meshgrid({}, {})", x, y)]
    if sort in ("surfc", "meshc"):
        plot.leave_out(f"the contour plot below the surface of {plot.name}")
    given = plot.pairs(rest, SURFACE_PROPERTIES)
    if word_of(given.get("edgecolor", constant(""))) in _BY_VALUE:
        del given["edgecolor"]
    face = word_of(given.get("facecolor", constant("flat")))
    if face in _BY_VALUE:
        given.pop("facecolor", None)
    is_plain = "facecolor" in given and face != "none" and sort.startswith("surf")
    style = plot.keywords(given, SURFACE_PROPERTIES | ({"facecolor": "color"} if is_plain else {}))
    if sort == "waterfall":
        drawn = plot.projected("3d", "plot_wireframe", *grid, z, cstride=0, rstride=1, **style)
        return plot.result(drawn, "surface")
    if plot.nargout and context.mentions(plot.call, ["'zdata"]):
        plot.make_current()
        axes = context.projected_axes(plot.call, "3d")
        style |= {} if is_plain else {"cmap": _colour_map(plot)}
        drawn = graphics_call("_moving_surface", axes, *grid, z, **style)
        return colour_mapped(plot, drawn, "moving_surface")
    if sort.startswith("mesh") and not uses_colours(plot):
        return plot.result(plot.projected("3d", "plot_wireframe", *grid, z, **style), "surface")
    if is_plain:
        return plot.result(plot.projected("3d", "plot_surface", *grid, z, **style), "surface")
    drawn = plot.projected("3d", "plot_surface", *grid, z, cmap=_colour_map(plot), **style)
    return colour_mapped(plot, drawn, "surface")


@table.plotting("peaks sphere cylinder")
def _example_surface(plot: PlotCall) -> Code | PlotSteps:
    """These give their coordinates, or draw them if no output is taken."""
    if plot.name == "peaks" and len(plot.args) == 2 and plot.nargout == 1:
        x, y = map(floats, plot.args)
        if x.kind.form is y.kind.form is Form.MATRIX:
            require(plot.call, "min({}.shape) > 1", x, message="a grid needs rows and columns")
            return code("_peaks_at({}, {})", x, y, kind=MATRIX)
    given = [doubles(arg) for arg in plot.takes(0, 2 if plot.name == "cylinder" else 1)]
    radii = [flattened(given.pop(0))] if given and plot.name == "cylinder" else []
    if not all(count.kind.is_scalar for count in given) or any(x.kind.rank > 1 for x in plot.args):
        raise plot.refuse("at given points")
    made = call_code(f"_{plot.name}", *radii, *map(as_count, given), kind=outputs(*[MATRIX] * 3))
    if plot.nargout:
        is_height = plot.name == "peaks" and plot.nargout == 1
        return code("{}[2]", made, kind=MATRIX) if is_height else made
    return _drawn_grid(plot, made)


@table.plotting("ellipsoid")
def _ellipsoid(plot: PlotCall) -> Code | PlotSteps:
    given = [as_scalar(doubles(arg)) for arg in plot.takes(6, 7)]
    centre, radii, counts = list_code(*given[:3]), list_code(*given[3:6]), map(as_count, given[6:])
    made = call_code("_ellipsoid", centre, radii, *counts, kind=outputs(*[MATRIX] * 3))
    return made if plot.nargout else _drawn_grid(plot, made)


def _drawn_grid(plot: PlotCall, made: Code) -> Code | PlotSteps:
    made = plot.temporary(made, "grid")
    return surface(plot, "surf", [code("{}[{}]", made, k, kind=MATRIX) for k in range(3)], [])


def _colour_map(plot: PlotCall) -> Code:
    is_chosen = context.mentions(plot.call, ["colormap"])
    return code("plt.get_cmap()") if is_chosen else constant("viridis")


@table.plotting("trisurf trimesh triplot")
def _triangulation(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    if len(data) not in (3, 4, 5) or data[0].kind.rank != 2:
        raise plot.refuse()
    triangles = code("_indices({})", data[0])
    points = [flattened(part) for part in data[1:4]]
    if len(data) == 3:
        style = take_format(rest) | plot.style(rest, {"color": "color", "linewidth": "linewidth"})
        return plot.result(plot.pyplot("triplot", *points, triangles=triangles, **style), "lines")
    if data[4:]:
        plot.leave_out("the colouring by other values")
    style = {"triangles": triangles, "cmap": _colour_map(plot)}
    drawn = plot.projected("3d", "plot_trisurf", *points, **style, **plot.style(rest, {}))
    return colour_mapped(plot, drawn, "surface")


@table.plotting("pcolor")
def _pcolor(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    style = plot.style(rest, {})
    if context.mentions(plot.call, ["'interp"]):
        style["shading"] = constant("gouraud")
    else:
        plot.comment("Each cell is centred on its point, where Octave starts it there.")
    plot.make_current()
    return plot.result(plot.pyplot("pcolormesh", *_grid(plot, data), **style), "surface")


@table.plotting("imagesc image imshow")
def _image(plot: PlotCall) -> Code | PlotSteps:
    if plot.name == "imshow" and len(plot.args) == 1 and is_text(plot.args[0]):
        drawn = plot.pyplot("imshow", code("Image.open({})", plot.args[0]), cmap="gray")
        return plot.result(drawn, "image", [plot.pyplot("axis", "off")])
    data, rest = plot.split()
    if len(rest) % 2:  # the limits may come last
        data.append(rest.pop())
    ranges = data[:2] if len(data) > 2 else []
    if not 1 <= len(data) - len(ranges) <= 2 or (ranges and plot.name == "imshow"):
        raise plot.refuse()
    pixels, *limits = data[len(ranges) :]
    pixels = real(pixels) if pixels.kind.form is Form.ANY else as_matrix(real(pixels))
    style = plot.style(rest, {"alphadata": "alpha"}) | _value_range(plot, pixels, *limits)
    if ranges or _uses_coordinates(plot):
        pixels = plot.temporary(pixels, "pixels")
        style["extent"] = _extent(plot, pixels, ranges)
    plot.make_current()
    if plot.name != "imshow":
        return plot.result(plot.pyplot("imshow", pixels, **style, aspect="auto"), "image")
    if limits and limits[0].kind.rank == 2:
        style["cmap"] = code("ListedColormap({})", limits[0])
    elif pixels.kind.rank < 3:
        style["cmap"] = constant("gray")
    drawn = plot.pyplot("imshow", pixels, **style)
    return plot.result(drawn, "image", [plot.pyplot("axis", "off")])


def _uses_coordinates(plot: PlotCall) -> bool:
    """Whether it may matter that the image's pixels count from 1."""
    call, past = plot.call, context.history(plot.call)
    if past is None or call.scope.function or context.may_call_drawing(call):
        return context.mentions(call, _USING_COORDINATES)
    is_on_a_plot = not past.called.isdisjoint(_USING_COORDINATES)
    return is_on_a_plot or context.is_followed_by(call, _USING_COORDINATES)


def _value_range(plot: PlotCall, pixels: Code, limits: Code | None = None) -> dict[str, Code]:
    """The values that get the first colour and the last. If none are given, they are its own."""
    if limits and limits.kind.rank == 2:  # a colour map, in which integers count from 0
        first = int(pixels.kind.type not in SIZED_INTEGERS)
        return {"vmin": constant(first), "vmax": plus(code("len({})", limits), first - 1)}
    is_scaled = limits.kind.form is Form.EMPTY if limits else plot.name == "imagesc"
    if is_scaled or pixels.kind.rank > 2:
        return {}
    if limits:
        limits = limits if elements(limits) else plot.temporary(limits, "limits")
        low, high = elements(limits) or [code("{}[{}]", limits, k) for k in range(2)]
        return {"vmin": low, "vmax": high}
    is_integer = pixels.kind.type in SIZED_INTEGERS
    if plot.name == "image":  # each value is a row of the colour map
        ends = (0, 255) if is_integer else (1, 256)
    else:
        ends = (0, 65535 if pixels.kind.type is Type.UINT16 else 255) if is_integer else (0, 1)
    return {"vmin": constant(ends[0]), "vmax": constant(ends[1])}


def _extent(plot: PlotCall, pixels: Code, ranges: list[Code]) -> Code:
    """The outer edges of the pixels. Octave is given their centres, with the first row on top."""
    if not ranges:
        return code("(0.5, {0}.shape[1] + 0.5, len({0}) + 0.5, 0.5)", pixels)
    x, y = (plot.temporary(flattened(part), name) for part, name in zip(ranges, "xy", strict=True))
    across = plot.temporary(code("({0}[-1] - {0}[0]) / ({1}.shape[1] - 1) / 2", x, pixels), "dx")
    down = plot.temporary(code("({0}[-1] - {0}[0]) / (len({1}) - 1) / 2", y, pixels), "dy")
    return code("({0}[0] - {2}, {0}[-1] + {2}, {1}[-1] + {3}, {1}[0] - {3})", x, y, across, down)


@table.plotting("spy")
def _spy(plot: PlotCall) -> Code:
    if plot.nargout or not plot.args or not plot.args[0].kind.is_number:
        raise plot.refuse()
    colour = take_format(plot.args[1:]).get("color")
    style = {"color": colour} if colour else {}
    return plot.pyplot(
        "spy",
        sparse.inside(plot.args[0]) or as_matrix(plot.args[0]),
        marker=".",
        markersize=4,
        **style,
    )


@table.plotting("quiver quiver3")
def _quiver(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    scale = data.pop() if len(data) % 2 else constant(1)
    if rest and word_of(rest[0]) == "off":
        scale = rest.pop(0)
    given = take_format(rest)
    rest = [arg for arg in rest if word_of(arg) != "filled"]
    given = {"color": given["color"]} if "color" in given else {}
    given |= plot.pairs(rest)
    is_to_scale = scale.number == 0 or "off" in (scale.text, given.pop("autoscale", scale).text)
    style = plot.keywords(given, {"color": "color", "displayname": "label"})
    if len(data) not in ((6,) if plot.name == "quiver3" else (2, 4)):
        raise plot.refuse()
    if plot.name == "quiver3":
        if not is_to_scale:
            plot.comment("The arrows have their full lengths, where Octave scales them to fit.")
        return plot.result(plot.projected("3d", "quiver", *data, **style), "arrows")
    if len(data) == 2:
        data[0] = plot.temporary(as_matrix(data[0]), "u")
        data = [*_counted(data[0]), data[0], as_matrix(data[1])]
    style["angles"] = constant("xy")
    if not is_to_scale:
        return plot.result(plot.pyplot("quiver", *data, **style), "arrows")
    style |= {"scale_units": constant("xy"), "scale": constant(1)}
    if (
        context.is_followed_by(plot.call, ("xlim", "ylim"))
        or data[0].kind.rank != data[2].kind.rank
    ):
        return plot.result(plot.pyplot("quiver", *data, **style), "arrows")
    # matplotlib makes room for the tails alone.
    x, y, u, v = (plot.temporary(part, name) for part, name in zip(data, "xyuv", strict=True))
    drawn = plot.pyplot("quiver", x, y, u, v, **style)
    tips = code("_make_room({}, {} + {}, {} + {})", plot.axes, x, u, y, v)
    return plot.result(drawn, "arrows", [tips])
