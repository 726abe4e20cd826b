"""``set`` and ``get``: the properties of axes, and of what is drawn on them."""

from collections.abc import Callable

from pyported.compat.graphics import LINE_PROPERTIES
from pyported.migrate.translate.builtins.plotting import axes, context, decoration
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    graphics_call,
    is_text,
    leave_out_call,
    listed,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.charts import PATCH_PROPERTIES
from pyported.migrate.translate.builtins.plotting.colours import colour_limits
from pyported.migrate.translate.builtins.plotting.fields import SURFACE_PROPERTIES
from pyported.migrate.translate.builtins.plotting.lines import real
from pyported.migrate.translate.builtins.plotting.tex import label
from pyported.migrate.translate.emit.code import Code, code, constant, tuple_code
from pyported.migrate.translate.emit.ops.convert import flattened
from pyported.migrate.translate.emit.ops.graphics import handle_kind, role_of

table = PlotTable()

_BY_ROLE = {
    **dict.fromkeys(["line", ""], LINE_PROPERTIES),
    **dict.fromkeys(["bars", "patch"], PATCH_PROPERTIES),
    "surface": SURFACE_PROPERTIES,
    "points": {"markerfacecolor": "facecolor", "markeredgecolor": "edgecolor"},
    "contours": {"linewidth": "linewidth"},
}
_READINGS = {
    **{f"{axis}lim": f"np.sort(plt.{axis}lim())" for axis in "xy"},
    **{f"{axis}tick": f"plt.{axis}ticks()[0]" for axis in "xy"},
}
_LABELS = {"title": "{}.title", "xlabel": "{}.xaxis.label", "ylabel": "{}.yaxis.label"}
READABLE = frozenset({*_READINGS, *_LABELS})  # what `get` is translated for


def _is_word(value: Code, word: str) -> Code:
    """Whether ``value`` is that word, or the start of it."""
    if value.text is None:
        return code("{} == {}", value, word)
    return constant(word.startswith(word_of(value)))


def _scale(plot: PlotCall, axis: str, scale: Code) -> PlotSteps:
    if axis == "z":
        plot.leave_out("the scale of the z axis")
        return []
    if scale.text is not None:
        scale = constant("log" if word_of(scale) == "log" else "linear")
    return [plot.setting(f"{axis}scale", scale)]


def _direction(plot: PlotCall, axis: str, direction: Code) -> PlotSteps:
    is_reversed = _is_word(direction, "reverse")
    if axis == "z":
        return context.if_3d(plot.call, "zaxis.set_inverted", is_reversed)
    return [code(f"{{}}.{axis}axis.set_inverted({{}})", plot.axes, is_reversed)]


def _grid(plot: PlotCall, axis: str, state: Code) -> PlotSteps:
    return [plot.pyplot("grid", _is_word(state, "on"), axis=axis)] if axis != "z" else []


def _location(plot: PlotCall, axis: str, location: Code) -> PlotSteps:
    word = word_of(location)
    if word == "origin":
        side = "bottom" if axis == "x" else "left"
        return [code("{}.spines[{}].set_position('zero')", plot.axes, side)]
    return [code(f"{{}}.{axis}axis.tick_{word}()", plot.axes)] if word in ("top", "right") else []


_OF_EACH_AXIS: dict[str, Callable[[PlotCall, str, Code], PlotSteps]] = {
    "scale": _scale,
    "lim": axes.limits,
    "tick": axes.ticks,
    "ticklabel": axes.tick_labels,
    "ticklabelrotation": axes.tick_angle,
    "dir": _direction,
    "grid": _grid,
    "axislocation": _location,
}
_OF_AXES: dict[str, Callable[[PlotCall, Code], PlotSteps]] = {
    "clim": colour_limits,
    "label.string": lambda plot, text: [plot.setting("ylabel", label(text))],  # of a colour bar
    "title.string": lambda plot, text: [plot.setting("title", label(text))],
    "xlabel.string": lambda plot, text: [plot.setting("xlabel", label(text))],
    "ylabel.string": lambda plot, text: [plot.setting("ylabel", label(text))],
    "dataaspectratio": axes.aspect,
    "color": lambda plot, colour: [code("{}.set_facecolor({})", plot.axes, listed(colour))],
    "fontsize": lambda plot, size: [plot.pyplot("tick_params", labelsize=size)],
    "visible": lambda plot, state: [plot.pyplot("axis", state)],
}
_AXIS_PROPERTIES = [axis + name for axis in "xyz" for name in _OF_EACH_AXIS]


@table.decorating("set")
def _set(plot: PlotCall) -> PlotSteps:
    if plot.handle is None:
        if not plot.args:
            raise plot.refuse()
        if plot.args[0].number is not None:  # the screen, or a figure by its number
            return leave_out_call(plot.call)
        plot.handle = plot.args.pop(0)  # one that a caller passed
    handle, role = plot.handle, role_of(plot.handle)
    given = plot.pairs(plot.args, [*_AXIS_PROPERTIES, *LINE_PROPERTIES])
    if not role and given.keys() & _AXIS_PROPERTIES:
        role, plot.handle = "axes", handle.having(handle_kind("axes"))
    if role == "axes" and handle.kind.rank:
        return plot.for_each("axes", handle, lambda each: _set_axes(plot.on(each), given))
    if role == "colorbar":  # its ticks are along whichever side is the long one
        names = [name for name in ("ticks", "ticklabels") if name in given]
        steps = [code(f"{{}}.set_{name}({{}})", handle, listed(given.pop(name))) for name in names]
        return [*steps, *_set_axes(plot, given)]
    if role == "axes":
        return _set_axes(plot, given)
    if len(handle.kind.fields) > 1:  # objects of several sorts have no keywords in common
        plot.keywords(given, {})
        return []
    if role in ("figure", "layout"):
        plot.leave_out_properties(given)
        return []
    if role == "legend":
        return decoration.legend_settings(plot, handle, decoration.legend_keywords(plot, given))
    if role == "moving_surface":
        heights = given.pop("zdata", None)
        plot.keywords(given, {})
        return [code("{}.set_heights({})", handle, real(heights))] if heights else []
    style = _new_data(plot, role, given)
    if "visible" in given:
        style["visible"] = _is_word(given.pop("visible"), "on")
    if role == "text":
        style |= _text_settings(plot, given)
    else:
        known = plot.keywords(given, _BY_ROLE.get(role, {}))
        style |= {name: x for name, x in known.items() if word_of(x) not in ("flat", "interp")}
    return [graphics_call("plt.setp", handle, **style)] if style else []


def _set_axes(plot: PlotCall, given: dict[str, Code]) -> PlotSteps:
    steps: PlotSteps = []
    # Labels belong to the ticks that the same call sets, in whichever order it names them.
    for name in sorted(given, key=lambda name: name.endswith("ticklabel")):
        if name in _AXIS_PROPERTIES:
            steps += _OF_EACH_AXIS[name[1:]](plot, name[0], given[name])
        elif name in _OF_AXES:
            steps += _OF_AXES[name](plot, given[name])
    known = {*_AXIS_PROPERTIES, *_OF_AXES}
    plot.keywords({name: value for name, value in given.items() if name not in known}, {})
    return steps


def _text_settings(plot: PlotCall, given: dict[str, Code]) -> dict[str, Code]:
    style = {"text": label(given.pop("string"))} if "string" in given else {}
    if "position" in given:
        style["position"] = code("{}[:2]", given.pop("position"))
    return style | decoration.text_keywords(plot, given)


def _new_data(plot: PlotCall, role: str, given: dict[str, Code]) -> dict[str, Code]:
    """Remove from ``given`` the new coordinates of a line or the pixels of an image."""
    if role == "image" and "cdata" in given:
        return {"data": given.pop("cdata")}
    if role == "bars" and "cdata" in given:
        del given["cdata"]
        plot.leave_out("the colour of each bar")
    if role in ("points", "patch"):
        return _new_points(role, given)
    if role not in ("line", ""):
        return {}
    names: list[str] = [name for name in ("xdata", "ydata", "zdata") if name in given]
    data = {name: flattened(real(given.pop(name))) for name in names}
    if "zdata" not in data:
        return data
    if len(data) < 3:
        raise plot.refuse("of only some coordinates of a line in three dimensions")
    return {"data_3d": tuple_code(*data.values())}


def _new_points(role: str, given: dict[str, Code]) -> dict[str, Code]:
    """The same for a scatter plot or a polygon, which matplotlib moves only as a whole."""
    found = {}
    if role == "points" and "sizedata" in given:
        found["sizes"] = flattened(given.pop("sizedata"))
    if {"xdata", "ydata"} <= given.keys():
        x, y = (flattened(real(given.pop(name))) for name in ("xdata", "ydata"))
        found["offsets" if role == "points" else "xy"] = code("np.column_stack([{}, {}])", x, y)
    return found


@table.plotting("get")
def _get(plot: PlotCall) -> Code | PlotSteps:
    name = word_of(plot.args[-1]) if plot.args else ""
    if plot.handle and role_of(plot.handle) in ("axes", "colorbar") and len(plot.args) == 1:
        if name in _READINGS:
            return axes.reading(plot, _READINGS[name])
        if name in _LABELS:
            return code(_LABELS[name], plot.axes, kind=handle_kind("text"))
    if not plot.nargout:
        plot.leave_out("the listing of an object's properties")
        return []
    raise plot.refuse(f"of the property {name}" if name else "of this property")


@table.plotting("delete")
def _delete(plot: PlotCall) -> Code | PlotSteps:
    if plot.handle is None:
        [name] = plot.takes(1)
        if not is_text(name) or name.kind.rank > 1:
            raise plot.refuse("of something other than one name or a known handle")
        return plot.for_each(
            "path", code("glob({})", name), lambda x: [code("Path({}).unlink()", x)]
        )
    template = "plt.close({})" if role_of(plot.handle) == "figure" else "{}.remove()"
    if plot.handle.kind.rank:
        return plot.for_each("drawn", plot.handle, lambda each: [code(template, each)])
    return code(template, plot.handle)
