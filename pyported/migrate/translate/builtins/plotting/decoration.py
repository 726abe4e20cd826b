"""Titles, labels, text and legends."""

from pyported.migrate.kinds import Form, Type
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    STYLING,
    PlotCall,
    PlotSteps,
    PlotTable,
    graphics_call,
    is_text,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.tex import label, labels
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    constant,
    list_code,
    source_name,
    statement,
)
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import flattened
from pyported.migrate.translate.emit.ops.graphics import role_of

table = PlotTable()

_TEXT_PROPERTIES = {name: name for name in ("color", "fontsize", "fontweight", "rotation")}
_TEXT_PROPERTIES |= {"horizontalalignment": "ha", "verticalalignment": "va"}
_TEXT_PROPERTIES |= {"backgroundcolor": "backgroundcolor", "fontangle": "fontstyle"}
_TEXT_WORDS = {"middle": "center", "cap": "top", "demi": "semibold"}
_LOCATIONS = {
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
    "northeast": "upper right",
    "northwest": "upper left",
    "southeast": "lower right",
    "southwest": "lower left",
}
_LEGEND_OPTIONS = STYLING | {"location", "numcolumns", "textcolor"}
# matplotlib's legend puts these after all else, and has no entry for contours.
_OUT_OF_ORDER = frozenset("bar barh _bar_groups hist histogram stem errorbar".split())
_IN_ORDER = frozenset(
    """plot semilogx semilogy loglog step stairs line fplot scatter fill patch area fill_between
    quiver xline yline axvline axhline""".split()
)


def text_keywords(plot: PlotCall, given: dict[str, Code]) -> dict[str, Code]:
    for name, value in given.items():
        if word := word_of(value):
            given[name] = constant(_TEXT_WORDS.get(word, word))
    given.pop("interpreter", None)
    return plot.keywords(given, _TEXT_PROPERTIES)


def _interpreter(given: dict[str, Code]) -> str:
    return word_of(given.get("interpreter", constant("tex")))


@table.decorating("title subtitle sgtitle suptitle xlabel ylabel zlabel")
def _axis_label(plot: PlotCall) -> Code | PlotSteps:
    if not plot.args:
        raise plot.refuse("without a text")
    lines = 2 if plot.name == "title" and len(plot.args) % 2 == 0 else 1  # with a subtitle
    given = plot.pairs(plot.args[lines:], _TEXT_PROPERTIES)
    text = label(plot.args[0], _interpreter(given))
    if lines == 2:
        text = code("{} + '\\n' + {}", text, label(plot.args[1], _interpreter(given)))
    style = text_keywords(plot, given)
    if plot.handle and role_of(plot.handle) == "legend":
        return code("{}.set_title({})", plot.handle, text)
    if plot.handle and role_of(plot.handle) == "layout" and plot.name != "subtitle":
        return plot.result(graphics_call(f"plt.gcf().sup{plot.name}", text, **style), "text")
    if plot.name == "subtitle":
        text = code("{}.get_title() + '\\n' + {}", plot.axes, text)
    if plot.name in ("sgtitle", "suptitle"):
        return plot.result(graphics_call("plt.suptitle", text, **style), "text")
    if plot.name == "zlabel":
        plot.make_current()
        return context.if_3d(plot.call, "set_zlabel", text, **style)
    return plot.result(plot.setting(plot.name.removeprefix("sub"), text, **style), "text")


@table.decorating("text")
def _text(plot: PlotCall) -> Code | PlotSteps:
    count = next((k for k, arg in enumerate(plot.args) if not arg.kind.is_number), 0)
    if count not in (2, 3):
        raise plot.refuse()
    place, words = plot.args[:count], plot.args[count]
    given = plot.pairs(plot.args[count + 1 :], _TEXT_PROPERTIES)
    interpreter, units = _interpreter(given), word_of(given.pop("units", constant("data")))
    style = text_keywords(plot, given)
    if units == "normalized":
        style["transform"] = code("{}.transAxes", plot.axes)
    elif units != "data":
        plot.leave_out(f"a text placed in {units or 'other units'}")
        return []

    def written(*args: Code) -> Code:
        if count == 3:
            return plot.projected("3d", "text", *args, **style)
        return plot.pyplot("text", *args, **style)

    if all(part.kind.is_scalar for part in place):
        return plot.result(written(*place, label(words, interpreter)), "text")
    if plot.nargout:
        raise plot.refuse("at several places, with an output")
    point, caption = (Code(source_name(plot.call.scope.unused_name(x))) for x in ("point", "words"))
    points = graphics_call("zip", *map(flattened, place))
    if any(part.kind.is_scalar for part in place):
        points = graphics_call("np.broadcast", *map(flattened, place))
    if is_text(words) and words.kind.form is not Form.MATRIX:
        each = written(code("*{}", point), label(words, interpreter))
        return [statement("for {} in {}: {}", point, points, each)]
    captions, each = labels(words, interpreter), written(code("*{}", point), caption)
    return [statement("for {}, {} in zip({}, {}): {}", point, caption, points, captions, each)]


@table.decorating("legend")
def _legend(plot: PlotCall) -> Code | PlotSteps:
    args, handles = list(plot.args), []
    if plot.handle and role_of(plot.handle) != "axes":
        handles = [plot.handle if plot.handle.kind.rank else list_code(plot.handle)]
        plot.handle = None
    elif args and args[0].kind.type is Type.GRAPHICS:  # after the axes
        handles = [args.pop(0) if args[0].kind.rank else list_code(args.pop(0))]
    words = list(map(word_of, args))
    if words in (["off"], ["hide"]):
        return code("{}.remove()", plot.pyplot("legend", list_code()))
    if words in (["boxon"], ["boxoff"], ["left"], ["right"]):
        plot.leave_out(f"legend {words[0]}")
        return []
    count = next((k for k, word in enumerate(words[:-1]) if word in _LEGEND_OPTIONS), len(args))
    given = plot.pairs(args[count:])
    entries = [arg for arg in args[:count] if not arg.kind.is_number and arg.text != "show"]
    if any(arg.kind.is_number for arg in args[:count]):
        plot.leave_out("the legend's place, which is given as a number")
    style = legend_keywords(plot, dict(given))
    if not entries:
        past = context.history(plot.call)
        if past and "legend" in past.called and not plot.nargout:
            return legend_settings(plot, code("{}.get_legend()", plot.axes), style)
        style |= {"handles": handles[0]} if handles else {}
        return plot.result(plot.pyplot("legend", **style), "legend")
    if not handles and _needs_ordering(plot):
        handles = [graphics_call("_in_drawing_order", plot.axes)]
    texts = _entries(plot, entries, _interpreter(given))
    return plot.result(plot.pyplot("legend", *handles, texts, **style), "legend")


def _entries(plot: PlotCall, entries: list[Code], interpreter: str) -> Code:
    if len(entries) == 1 and not is_spread(entries[0]):
        return labels(entries[0], interpreter)
    if any(x.kind.type is not Type.TEXT and not is_spread(x) for x in entries):
        raise plot.refuse("with these entries")
    return list_code(*(x if is_spread(x) else label(x, interpreter) for x in entries))


def legend_keywords(plot: PlotCall, given: dict[str, Code]) -> dict[str, Code]:
    given.pop("interpreter", None)
    style = _location(plot, word_of(given.pop("location"))) if "location" in given else {}
    return style | plot.keywords(given, {"fontsize": "fontsize", "numcolumns": "ncols"})


def _location(plot: PlotCall, word: str) -> dict[str, Code]:
    side = word.removesuffix("outside")
    if side != word:
        plot.leave_out("the legend's place outside the axes")
    return {"loc": constant(_LOCATIONS.get(side, "best"))}


def legend_settings(plot: PlotCall, legend: Code, style: dict[str, Code]) -> PlotSteps:
    """Change a legend that exists."""
    steps: PlotSteps = []
    if "loc" in style:
        steps.append(code("{}.set_loc({})", legend, style.pop("loc")))
    if "fontsize" in style:
        steps.append(code("plt.setp({}.get_texts(), size={})", legend, style.pop("fontsize")))
    plot.leave_out_properties(style)
    return steps


def _needs_ordering(plot: PlotCall) -> bool:
    def may_follow(names: frozenset[str]) -> bool:
        if plot.named_axes:
            return context.mentions(plot.call, names)
        return context.may_follow(plot.call, names, names)

    is_mixed = may_follow(_OUT_OF_ORDER) and may_follow(_IN_ORDER)
    return is_mixed or may_follow(frozenset({"contour", "contourf"}))
