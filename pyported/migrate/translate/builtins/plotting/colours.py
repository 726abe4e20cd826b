"""Colour maps and colour bars."""

from pyported.migrate.translate.builtins.common import MATRIX
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    elements,
    graphics_call,
    word_of,
)
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import as_count, as_matrix
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = PlotTable()

# The colour maps that run straight from one colour to another.
_RAMPS = {
    "autumn": "(1, 0, 0), (1, 1, 0)",
    "cool": "(0, 1, 1), (1, 0, 1)",
    "spring": "(1, 0, 1), (1, 1, 0)",
    "summer": "(0, 0.5, 0.4), (1, 1, 0.4)",
    "winter": "(0, 0, 1), (0, 1, 0.5)",
}
_SAME_NAME = "bone copper cubehelix flag gray hot hsv jet ocean pink prism rainbow turbo viridis"
# Octave's and MATLAB's colour maps by matplotlib's names.
_NAMES = {name: name for name in (*_RAMPS, *_SAME_NAME.split())}
_NAMES |= {"default": "viridis", "parula": "viridis", "lines": "tab10"}
_USING_COLOURS = ("colorbar", "colormap", "caxis", "clim", "'clim")
# What draws by a colour map, in Python and in Octave.
_MAPPED = ("imshow", "contour", "contourf", "pcolormesh", "scatter", "sci")
_MAPPED_IN_OCTAVE = """image imagesc imshow contour contourf contour3 pcolor scatter scatter3 surf
    surfc surfl surface mesh meshc meshz trisurf trimesh""".split()

# matplotlib's maps of these names look alike, but hold other numbers.
table.define("gray hot hsv jet lines", "", "_{name}()", MATRIX, floats=True)
table.define("gray hot hsv jet lines", "n", "_{name}({})", MATRIX, floats=True)
table.define("white", "n", "np.ones(({}, 3))", MATRIX, floats=True)
table.define(
    "copper", "n", "np.minimum(_gray({}) * [1.25, 0.7812, 0.4975], 1)", MATRIX, floats=True
)
for _name, _ends in _RAMPS.items():
    table.define(_name, "n", f"np.linspace({_ends}, {{}})", MATRIX, floats=True)


def uses_colours(plot: PlotCall) -> bool:
    """Whether the program may ask for a colour bar, or change the colours."""
    return context.mentions(plot.call, _USING_COLOURS)


def colour_mapped(plot: PlotCall, drawn: Code, role: str) -> Code | PlotSteps:
    """What a method of the axes drew. pyplot must be told of it, if its colours matter later."""
    if not uses_colours(plot):
        return plot.result(drawn, role)
    drawn = plot.temporary(drawn, role)
    plot.before(graphics_call("plt.sci", drawn))
    return plot.result(drawn, role) if plot.nargout else []


def _has_colours(plot: PlotCall) -> bool:
    plot.make_current()
    if context.may_follow(plot.call, _MAPPED, _MAPPED_IN_OCTAVE):
        return True
    plot.leave_out(f"{plot.name} before any plot in colours")
    return False


@table.graphics("colormap")
def _colormap(call: BuiltinCall) -> Code | PlotSteps:
    if call.nargout or not call.nodes:
        raise call.refuse("with an output")
    if name := _map_name(call, call.nodes[-1]):
        return graphics_call("plt.set_cmap", name)
    colours = _colours(call, call.nodes[-1])
    if not colours.kind.is_number:
        return graphics_call("plt.set_cmap", colours)
    own = code("ListedColormap({}, 'own')", as_matrix(colours))
    return [code("plt.colormaps.register({}, force=True)", own), code("plt.set_cmap('own')")]


def _colours(call: BuiltinCall, node: tree.Expression) -> Code:
    """The table that `colormap` is given. matplotlib's own serves for a map with no entry here."""
    match node:
        case tree.Index(tree.Name(name), (count,)) if name not in table.entries:
            if own := _map_name(call, tree.Name(name)):
                steps = code("np.linspace(0, 1, {})", as_count(call.expressions.value(count)))
                return code("plt.get_cmap({})({})", own, steps, kind=MATRIX)
    return call.expressions.value(node)


def _map_name(call: BuiltinCall, node: tree.Expression) -> str:
    """matplotlib's name for a colour map that is given by name, or "" for any other."""
    match node:
        case tree.String(name):
            return _NAMES.get(name.lower(), "")
        case tree.Index(tree.Name("flipud"), (inner,)):
            name = _map_name(call, inner)
            return f"{name}_r" if name and not name.endswith("_r") else ""
        case tree.Index(tree.Name(), (tree.Number() as count,)) if abs(count.value) < 32:
            return ""  # the few steps are meant to be seen
        case tree.Name(name) | tree.Index(tree.Name(name), () | (tree.Number(),)):
            is_own = call.expressions.is_variable(name) or call.scope.module.defines(name)
            return "" if is_own else _NAMES.get(name, "")
    return ""


@table.decorating("colorbar")
def _colorbar(plot: PlotCall) -> Code | PlotSteps:
    words = list(map(word_of, plot.args))
    if {"off", "hide", "delete"} & set(words):
        plot.leave_out("the removal of a colour bar")
        return []
    if not _has_colours(plot):
        return []
    is_level = any(word.startswith(("south", "north", "horiz")) for word in words)
    style = {"orientation": "horizontal"} if is_level else {}
    return plot.result(graphics_call("plt.colorbar", **style), "colorbar")


@table.decorating("caxis clim")
def _colour_limits(plot: PlotCall) -> PlotSteps:
    if plot.nargout:
        raise plot.refuse("with an output")
    return colour_limits(plot, *plot.takes(1))


def colour_limits(plot: PlotCall, limits: Code) -> PlotSteps:
    if not limits.kind.is_number:  # "auto" or "manual"
        plot.leave_out("the mode of the colour limits")
        return []
    if not _has_colours(plot):
        return []
    return [graphics_call("plt.clim", *(elements(limits) or [code("*{}", limits)]))]
