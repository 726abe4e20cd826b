"""Figures, axes and their labels.

matplotlib never replaces a picture, so ``hold`` is dropped. Instead, `windows` clears the figure
wherever Octave was seen to replace one.
"""

from pyported.migrate.kinds import Type
from pyported.migrate.translate.builtins.common import MATRIX
from pyported.migrate.translate.builtins.plotting.options import (
    graphics_call,
    keywords,
    label,
    split_data,
    whole,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, code, constant, list_code
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_TEXT_PROPERTIES = {name: name for name in ("color", "fontsize", "fontweight", "rotation")}
_TEXT_PROPERTIES |= {"horizontalalignment": "ha", "verticalalignment": "va"}
_AXIS_WORDS = {
    **{word: f"plt.axis({word!r})" for word in ("auto", "equal", "image", "off", "on", "tight")},
    "normal": "plt.axis('auto')",
    "square": "plt.gca().set_box_aspect(1)",
    "ij": "plt.gca().yaxis.set_inverted(True)",
    "xy": "plt.gca().yaxis.set_inverted(False)",
}
_LOCATIONS = {
    "best": "best",
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
    "northeast": "upper right",
    "northwest": "upper left",
    "southeast": "lower right",
    "southwest": "lower left",
}
_COLOUR_MAPS = {"autumn", "bone", "cool", "copper", "gray", "hot", "hsv", "jet", "pink", "spring"}
_COLOUR_MAPS |= {"summer", "viridis", "winter"}

table.define("gray hsv", "", "{name}()", MATRIX)
table.define("gray hsv", "*", "{name}({})", MATRIX)


@table.graphics("hold", "drawnow", "shg", "box", "shading")
def _dropped(call: BuiltinCall) -> list[Code]:
    return []


@table.graphics("figure")
def _figure(call: BuiltinCall) -> Code:
    numbers, rest = split_data(call)
    keywords(call, rest, {})
    return graphics_call("plt.figure", *(whole(number) for number in numbers[:1]))


@table.graphics("subplot")
def _subplot(call: BuiltinCall) -> Code:
    args = call.takes(1, 3)
    if not all(arg.kind.is_scalar for arg in args):
        raise call.refuse("over several places")
    return graphics_call("plt.subplot", *map(whole, args))


@table.graphics("clf", "cla", "gca", "gcf", "colorbar")
def _same_name(call: BuiltinCall) -> Code:
    call.takes(0)
    return graphics_call(f"plt.{call.name}")


@table.graphics("close")
def _close(call: BuiltinCall) -> Code:
    return graphics_call("plt.close", *map(whole, call.takes(0, 1)))


@table.graphics("title", "xlabel", "ylabel", "zlabel")
def _axis_label(call: BuiltinCall) -> Code:
    if not call.args or call.args[0].kind.type is not Type.TEXT:
        raise call.refuse()
    function = "plt.gca().set_zlabel" if call.name == "zlabel" else f"plt.{call.name}"
    style = keywords(call, call.args[1:], _TEXT_PROPERTIES)
    return graphics_call(function, label(call.args[0]), **style)


@table.graphics("text")
def _text(call: BuiltinCall) -> Code:
    place, rest = split_data(call)
    if len(place) != 2 or not rest or not all(part.kind.is_scalar for part in place):
        raise call.refuse()
    style = keywords(call, rest[1:], _TEXT_PROPERTIES)
    return graphics_call("plt.text", *place, label(rest[0]), **style)


@table.graphics("legend")
def _legend(call: BuiltinCall) -> Code | list[Code]:
    labels, style = list(call.args), {}
    words = [(arg.text or "").lower() for arg in labels]
    if words in (["off"], ["hide"], ["boxon"], ["boxoff"]):
        call.note("dropped", f"legend {words[0]} is left out")
        return []
    if "location" in words[:-1]:
        start = words.index("location")
        style["loc"] = constant(_LOCATIONS.get(words[start + 1].removesuffix("outside"), "best"))
        del labels[start : start + 2]
    if not labels or words == ["show"]:
        return graphics_call("plt.legend", **style)
    if len(labels) == 1 and labels[0].kind.type is Type.CELL:
        return graphics_call("plt.legend", labels[0], **style)
    if any(item.kind.type is not Type.TEXT for item in labels):
        raise call.refuse("with handles")
    return graphics_call("plt.legend", list_code(*map(label, labels)), **style)


@table.graphics("axis")
def _axis(call: BuiltinCall) -> list[Code]:
    if call.nargout:
        raise call.refuse("with an output")
    steps = []
    for arg in call.args:
        if arg.kind.is_number:
            steps.append(graphics_call("plt.axis", _listed(arg)))
        elif arg.text in _AXIS_WORDS:
            steps.append(code(_AXIS_WORDS[arg.text]))
        else:
            raise call.refuse()
    return steps


def _listed(vector: Code) -> Code:
    is_flat = vector.parts and all(part.kind.is_scalar for part in vector.parts)
    return list_code(*vector.parts) if is_flat else vector


@table.graphics("xlim", "ylim", "zlim", "caxis", "xticks", "yticks")
def _limits(call: BuiltinCall) -> Code:
    [values] = call.takes(1)
    if not values.kind.is_number:
        raise call.refuse()
    if call.name == "caxis":
        return code("plt.clim(*{})", _listed(values))
    function = "plt.gca().set_zlim" if call.name == "zlim" else f"plt.{call.name}"
    return graphics_call(function, _listed(values))


@table.graphics("grid")
def _grid(call: BuiltinCall) -> Code:
    return graphics_call("plt.grid", constant(call.text(0) != "off"))


@table.graphics("view", "set")
def _appearance(call: BuiltinCall) -> list[Code]:
    if call.name == "set":
        keywords(call, call.args[1:], {})
    else:
        call.note("dropped", "view is left out")
    return []


@table.graphics("colormap")
def _colormap(call: BuiltinCall) -> Code:
    match call.nodes:
        case [tree.Name(name) | tree.String(name) | tree.Index(tree.Name(name))] if (
            name in _COLOUR_MAPS and not call.nargout
        ):
            return graphics_call("plt.set_cmap", constant(name))
    raise call.refuse("with a table of colours")


@table.graphics("print", "saveas")
def _save_figure(call: BuiltinCall) -> Code:
    args = call.args[1:2] if call.name == "saveas" else call.args
    names = [arg for arg in args if arg.kind.type is Type.TEXT and (arg.text or " ")[0] != "-"]
    if len(names) != 1:
        raise call.refuse("without one file name")
    return graphics_call("plt.savefig", names[0])
