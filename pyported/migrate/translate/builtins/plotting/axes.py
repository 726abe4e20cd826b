"""Figures and axes: making them, their limits and ticks, and saving them."""

from pathlib import PurePosixPath

from pyported.migrate.kinds import FLOAT, Form, outputs
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, ROW, several
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    elements,
    graphics_call,
    is_text,
    listed,
    whole,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.tex import labels
from pyported.migrate.translate.emit.code import (
    Code,
    Trait,
    code,
    constant,
    list_code,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.convert import flattened
from pyported.migrate.translate.emit.ops.graphics import role_of
from pyported.migrate.translate.emit.table import BuiltinCall

table = PlotTable()

_AXIS_WORDS = ("auto", "equal", "image", "off", "on", "tight")
_FORMATS = {"jpeg": "jpg", "epsc": "eps", "epsc2": "eps", "eps2": "eps", "psc": "ps", "tif": "tiff"}
_FORMATS |= {name: name for name in ("png", "jpg", "pdf", "eps", "ps", "svg", "tiff")}


@table.graphics("drawnow")
def _drawnow(call: BuiltinCall) -> PlotSteps:
    return [code("plt.pause(0.01)")] if call.scope.loops else []


@table.graphics("pause")
def _pause(call: BuiltinCall) -> PlotSteps:
    """In a loop that draws, a pause shows one frame. Any other only holds up the reader."""
    past = call.scope.prelude or []
    if not (call.scope.loops and call.nodes and any(map(context.draws, past))):
        return []
    seconds = call.expressions.value(call.nodes[0])
    if not seconds.kind.is_number:
        return []
    # matplotlib takes 0 to mean for ever.
    return [code("plt.pause({})" if seconds.number else "plt.pause(max({}, 0.001))", seconds)]


@table.plotting("figure")
def _figure(plot: PlotCall) -> Code | PlotSteps:
    numbers, rest = plot.split()
    plot.leave_out_properties(plot.pairs(rest))
    chosen = [plot.handle] if plot.handle else map(whole, numbers[:1])
    return plot.result(graphics_call("plt.figure", *chosen), "figure")


@table.plotting("gca gcf")
def _current(plot: PlotCall) -> Code | PlotSteps:
    plot.takes(0)
    return plot.result(code(f"plt.{plot.name}()"), "axes" if plot.name == "gca" else "figure")


@table.plotting("clf cla")
def _clear(plot: PlotCall) -> Code:
    if plot.nargout or any(not is_text(arg) for arg in plot.args):
        raise plot.refuse()
    return code("{}.clear()", plot.handle) if plot.handle else code(f"plt.{plot.name}()")


@table.plotting("close")
def _close(plot: PlotCall) -> Code | PlotSteps:
    if plot.handle and plot.handle.kind.rank:
        return plot.for_each("figure", plot.handle, lambda x: [graphics_call("plt.close", x)])
    if plot.handle:
        return graphics_call("plt.close", plot.handle)
    if any(is_text(arg) and word_of(arg) not in ("all", "hidden", "force") for arg in plot.args):
        raise plot.refuse("of a figure by its name")
    chosen = [constant("all") if is_text(arg) else whole(arg) for arg in plot.args[:1]]
    return graphics_call("plt.close", *chosen)


@table.plotting("subplot axes")
def _subplot(plot: PlotCall) -> Code | PlotSteps:
    if plot.handle and role_of(plot.handle) != "figure":
        plot.takes(0)
        return code("plt.sca({})", plot.handle)
    if plot.args and word_of(plot.args[0]).isdigit():  # subplot 221
        plot.args[0] = constant(int(word_of(plot.args[0])))
    numbers, rest = plot.split()
    given = plot.pairs([x for x in rest if word_of(x) not in ("align", "replace")], ["position"])
    box = given.pop("position", None)
    plot.keywords(given, {})
    if plot.name == "axes" or not numbers:
        if numbers:
            return code("plt.sca({})", numbers[0])
        return plot.result(graphics_call("plt.axes", *([listed(box)] if box else [])), "axes")
    if len(numbers) not in (1, 3) or not all(each.kind.is_scalar for each in numbers[:2]):
        raise plot.refuse()
    *grid, place = numbers
    if not place.kind.is_scalar:
        place = plot.temporary(listed(place), "places")
        ends = [part.number for part in elements(numbers[-1])]
        place = code("(int(min({0})), int(max({0})))", place)
        if known := sorted(int(end) for end in ends if end is not None and None not in ends):
            place = tuple_code(known[0], known[-1])
    return plot.result(graphics_call("plt.subplot", *map(whole, grid), whole(place)), "axes")


@table.plotting("tiledlayout")
def _tiledlayout(plot: PlotCall) -> Code | PlotSteps:
    numbers, _ = plot.split()
    if len(numbers) != 2:
        raise plot.refuse("without numbers of rows and columns")
    plot.before(code("plt.clf()"))
    plot.before(statement("tiles = iter(plt.gcf().add_gridspec({}, {}))", *map(whole, numbers)))
    return plot.result(code("plt.gcf()"), "layout") if plot.nargout else []


@table.plotting("nexttile")
def _nexttile(plot: PlotCall) -> Code | PlotSteps:
    plot.takes(0)
    if "tiledlayout" not in plot.call.scope.usage.names:
        raise plot.refuse("without a tiledlayout before it")
    return plot.result(code("plt.subplot(next(tiles))"), "axes")


@table.plotting("yyaxis")
def _yyaxis(plot: PlotCall) -> PlotSteps:
    [side] = map(word_of, plot.takes(1))
    if side not in ("left", "right"):
        raise plot.refuse("of a side that is not written out")
    if plot.handle or context.history(plot.call) is None:  # they may have two sides already
        return [code("plt.sca(_y_side({}, {}))", plot.axes, side)]
    return [code("plt.twinx()")] if side == "right" else []


@table.plotting("ginput")
def _clicks(plot: PlotCall) -> Code:
    counts = plot.takes(0, 1)
    if plot.nargout > 2:
        raise plot.refuse("with the buttons as an output")
    plot.call.note("edge_case", "both languages were given the same made-up clicks")
    clicked = graphics_call("plt.ginput", whole(counts[0]) if counts else -1, timeout=0)
    is_one = bool(counts) and counts[0].number == 1
    if is_one and plot.nargout == 2:
        return code("{}[0]", clicked, kind=outputs(FLOAT, FLOAT))
    if plot.nargout == 2:
        return code("np.transpose({})", clicked, kind=outputs(COLUMN, COLUMN), has_floats=True)
    return code(
        "np.array({}[0])" if is_one else "np.array({})", clicked, kind=ROW if is_one else MATRIX
    )


def reading(plot: PlotCall, template: str) -> Code:
    """Limits or ticks that the program reads from its axes."""
    plot.make_current()
    plot.call.note("edge_case", "matplotlib chooses its own limits and ticks")
    return code(template, kind=ROW, has_floats=True)


@table.decorating("axis")
def _axis(plot: PlotCall) -> Code | PlotSteps:
    if plot.nargout:
        plot.takes(0)
        return reading(plot, "np.array(plt.axis())")
    steps: PlotSteps = []
    for arg in plot.args:
        steps += _all_limits(plot, arg) if not is_text(arg) else _axis_word(plot, word_of(arg))
    return steps


def _axis_word(plot: PlotCall, word: str) -> PlotSteps:
    if word in ("square", "image") and context.may_be_3d(plot.call):
        plot.leave_out(f"axis {word}")
        return []
    if word in _AXIS_WORDS or word == "normal":
        return [plot.pyplot("axis", "auto" if word == "normal" else word)]
    if word == "square":
        return [code("{}.set_box_aspect(1)", plot.axes)]
    if word in ("ij", "xy"):
        return [code("{}.yaxis.set_inverted({})", plot.axes, word == "ij")]
    plot.leave_out(f"axis {word}".strip())
    return []


def _all_limits(plot: PlotCall, vector: Code) -> PlotSteps:
    ends = elements(vector)
    is_plain = not (context.may_be_3d(plot.call) or _may_be_reversed(plot, "y"))
    if is_plain and len(ends) in (0, 4):
        return [plot.pyplot("axis", list_code(*map(_limit, ends)) if ends else vector)]
    if ends:
        pairs = [several(*ends[k : k + 2]) for k in range(0, len(ends), 2)]
    else:
        vector = plot.temporary(vector, "limits")
        pairs = [code(template, vector, kind=ROW) for template in ("{}[:2]", "{}[2:4]")]
        pairs += [code("{}[4:6].tolist() or None", vector, kind=ROW)]
    return [step for axis, x in zip("xyz", pairs, strict=False) for step in limits(plot, axis, x)]


def _limit(end: Code) -> Code:
    """An infinite limit is one that the data decide."""
    is_infinite = end.origin is Trait.INFINITY or str(end) == "-np.inf"
    return constant(None) if is_infinite else end


def _may_be_reversed(plot: PlotCall, axis: str) -> bool:
    in_python, in_octave = ["set_inverted"], [f"'{axis}dir"]
    if axis == "y":
        in_python += ["imshow", "spy"]
        in_octave += ["image", "imagesc", "imshow", "spy", "'ij"]
    return context.may_follow(plot.call, in_python, in_octave)


def limits(plot: PlotCall, axis: str, ends: Code) -> PlotSteps:
    """Set the limits of one axis."""
    if is_text(ends):
        is_free = word_of(ends) in ("auto", "tight")
        return [plot.pyplot("autoscale", axis=axis)] if is_free and axis != "z" else []
    given = [_limit(end) for end in elements(ends)] or [ends]
    if axis == "z":
        plot.make_current()
        return context.if_3d(plot.call, "set_zlim", *given)
    if _may_be_reversed(plot, axis):  # matplotlib takes the direction from the limits' order
        template = f"{{}}[:: -1 if {{}}.{axis}axis_inverted() else 1]"
        given = [code(template, list_code(*given) if given[1:] else ends, plot.axes)]
    return [plot.setting(f"{axis}lim", *given)]


@table.decorating("xlim ylim zlim")
def _limits(plot: PlotCall) -> Code | PlotSteps:
    if not plot.args and plot.name != "zlim":
        return reading(plot, f"np.sort(plt.{plot.name}())")
    return limits(plot, plot.name[0], *plot.takes(1))


def ticks(plot: PlotCall, axis: str, places: Code) -> PlotSteps:
    if is_text(places):
        plot.leave_out(f"the mode of the {axis} ticks")
        return []
    places = listed(places if places.kind.rank < 2 else flattened(places))
    if axis == "z":
        plot.make_current()
        return context.if_3d(plot.call, "set_zticks", places)
    return [plot.setting(f"{axis}ticks", places)]


def tick_labels(plot: PlotCall, axis: str, texts: Code) -> PlotSteps:
    shown = labels(texts)
    if texts.kind.form is Form.EMPTY or texts.text == "":
        shown = list_code()
    elif texts.text:
        shown = list_code(*texts.text.split("|"))
    if axis == "z":
        plot.make_current()
        return context.if_3d(plot.call, "set_zticklabels", shown)
    return [code(f"{{}}.set_{axis}ticklabels({{}})", plot.axes, shown)]


def tick_angle(plot: PlotCall, axis: str, angle: Code) -> PlotSteps:
    return [plot.pyplot("tick_params", axis=axis, labelrotation=angle)]


@table.decorating("xticks yticks zticks")
def _ticks(plot: PlotCall) -> Code | PlotSteps:
    if not plot.args and plot.name != "zticks":
        return reading(plot, f"plt.{plot.name}()[0]")
    return ticks(plot, plot.name[0], *plot.takes(1))


@table.decorating("xticklabels yticklabels zticklabels xtickangle ytickangle")
def _tick_labels(plot: PlotCall) -> PlotSteps:
    setter = tick_angle if plot.name.endswith("angle") else tick_labels
    return setter(plot, plot.name[0], *plot.takes(1))


@table.decorating("rticks thetaticks rlim thetalim")
def _polar_axis(plot: PlotCall) -> PlotSteps:
    [values] = plot.takes(1)
    if is_text(values):
        plot.leave_out(f"the mode of {plot.name}")
        return []
    if plot.name.endswith("ticks"):
        method = f"set_{plot.name.removesuffix('ticks')}grids"
        return [code(f"{{}}.{method}({{}})", plot.axes, listed(values))]
    if plot.name == "rlim":
        return [plot.setting("ylim", values)]
    return [plot.setting("xlim", code("np.radians({})", values))]


@table.decorating("grid")
def _grid(plot: PlotCall) -> PlotSteps:
    words = list(map(word_of, plot.args))
    if "minor" in words:
        return [plot.pyplot("minorticks_on"), plot.pyplot("grid", "off" not in words, which="both")]
    return [plot.pyplot("grid", words != ["off"])]


@table.decorating("daspect pbaspect")
def _aspect(plot: PlotCall) -> PlotSteps:
    return aspect(plot, plot.takes(1)[0], of_box=plot.name == "pbaspect")


def aspect(plot: PlotCall, ratios: Code, of_box: bool = False) -> PlotSteps:
    if is_text(ratios) or context.may_be_3d(plot.call):
        plot.leave_out("the aspect ratio")
        return []
    x, y = elements(ratios)[:2] or [code("{}[{}]", ratios, k) for k in range(2)]
    if of_box:
        return [code("{}.set_box_aspect({} / {})", plot.axes, y, x)]
    return [code("{}.set_aspect({} / {})", plot.axes, x, y)]


@table.decorating("view")
def _view(plot: PlotCall) -> PlotSteps:
    if plot.nargout:
        raise plot.refuse("with outputs")
    angles = plot.takes(1, 2)
    if len(angles) == 1 and not angles[0].kind.is_number:
        raise plot.refuse()
    if len(angles) == 1:
        usual = {2: (0, 90), 3: (-37.5, 30)}.get(int(angles[0].number or 0), ())
        angles = list(map(constant, usual) if usual else elements(angles[0]))
    plot.make_current()
    if len(angles) != 2 or not context.may_be_3d(plot.call):
        if plot.args[0].number != 2:
            plot.leave_out("the change of viewpoint")
        return []
    azimuth, elevation = angles
    # Octave's azimuth starts from the negative y axis, matplotlib's from the x axis.
    turned = code("{} - 90", azimuth) if azimuth.number is None else constant(azimuth.number - 90)
    return context.if_3d(plot.call, "view_init", elevation, turned)


@table.decorating("print saveas exportgraphics")
def _save_figure(plot: PlotCall) -> PlotSteps:
    texts = [arg for arg in plot.args if is_text(arg)]
    names = [arg for arg in texts if not word_of(arg).startswith("-")]
    if not names:
        plot.leave_out("the printing of a figure on paper")
        return []
    name, device = names[0], _device(plot, list(map(word_of, texts)))
    suffix = PurePosixPath(word_of(name)).suffix[1:]
    if (device or suffix or "png") not in _FORMATS:
        plot.leave_out(f"the saving of a figure as {device or suffix}")
        return []
    if device and name.text is not None and not suffix:
        name = constant(f"{name.text}.{_FORMATS[device]}")
    style = {"format": _FORMATS[device]} if name.text is None and device not in ("", "png") else {}
    return [graphics_call(code("{}.savefig", _figure_to_save(plot)), name, **style)]


def _device(plot: PlotCall, words: list[str]) -> str:
    """The format that the call names apart from its file's name, if any."""
    if plot.name == "saveas":
        return "".join(words[1:2])
    return next((word[2:] for word in words if word.startswith("-d")), "")


def _figure_to_save(plot: PlotCall) -> Code:
    if plot.handle and role_of(plot.handle) == "figure" and plot.handle.is_variable:
        return plot.handle
    if plot.args[0].kind.is_number:
        return code("plt.figure({})", whole(plot.args[0]))
    return code("plt")
