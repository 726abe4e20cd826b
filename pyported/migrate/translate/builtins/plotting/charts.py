"""Bars, histograms, pies and filled shapes."""

from pyported.migrate.kinds import Form, Type, outputs
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, ROW, several
from pyported.migrate.translate.builtins.context import assume, require
from pyported.migrate.translate.builtins.guards import checked, finite
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    elements,
    graphics_call,
    is_data,
    is_text,
    listed,
    whole,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.lines import coordinates, real, take_format
from pyported.migrate.translate.builtins.plotting.tex import labels
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, tuple_code
from pyported.migrate.translate.emit.ops.convert import as_matrix, flattened, require_rank
from pyported.migrate.translate.emit.ops.ranges import steps_of

table = PlotTable()

PATCH_PROPERTIES = {name: name for name in ("facecolor", "edgecolor", "linewidth", "linestyle")}
PATCH_PROPERTIES |= {"facealpha": "alpha", "displayname": "label"}
_BAR_WORDS = ("grouped", "stacked", "hist", "histc")
_NORMALIZATIONS: dict[str, dict[str, Code]] = {
    "count": {},
    "pdf": {"density": constant(True)},
    "cumcount": {"cumulative": constant(True)},
    "cdf": {"density": constant(True), "cumulative": constant(True)},
}


def _patch_style(plot: PlotCall, rest: list[Code]) -> dict[str, Code]:
    """A colour, if one comes first, and the properties."""
    colour = take_format(rest).get("color")
    if len(rest) % 2 and is_text(rest[0]):
        colour = rest.pop(0)
    style = _patch_keywords(plot, plot.pairs(rest, PATCH_PROPERTIES))
    return ({"facecolor": colour} if colour else {}) | style


def _patch_keywords(plot: PlotCall, given: dict[str, Code]) -> dict[str, Code]:
    style = plot.keywords(given, PATCH_PROPERTIES)
    return {name: x for name, x in style.items() if word_of(x) not in ("flat", "interp")}


def _x_and_y(plot: PlotCall, data: list[Code]) -> tuple[list[Code], list[Code]]:
    """The coordinates, and the single numbers that follow them."""
    if not data:
        raise plot.refuse("without numbers")
    kinds = [require_rank(part).kind for part in data]
    count = 2 if kinds[1:] and (kinds[0].is_scalar or not kinds[1].is_scalar) else 1
    if count == 2 and (kinds[0].rank > 1 or kinds[0].is_scalar != kinds[1].is_scalar):
        raise plot.refuse("with coordinates of these shapes")
    if count < len(data) == 2 and plot.call.scope.function:  # or the second would be the height
        data = [plot.temporary(data[0], "values"), data[1]]
        assume(plot.call, "np.size({}) != 1", data[0], message=f"{plot.name} needs several values")
    return coordinates(plot, list(map(real, data[:count]))), data[count:]


@table.plotting("bar barh")
def _bar(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    (x, y), share = _x_and_y(plot, data)
    words = [word_of(arg) for arg in rest]
    style = _patch_style(plot, [arg for arg in rest if word_of(arg) not in _BAR_WORDS])
    if "histc" in words or plot.nargout > 1:
        raise plot.refuse("with edges, or with two outputs")
    share = [constant(1)] if "hist" in words else share
    steps = steps_of(x)
    is_by_one = len(data) - len(share) <= 1 or x.kind.is_scalar or bool(steps and steps.step == 1)
    axis = "x" if plot.name == "bar" else "y"
    # Octave puts a tick at each bar, and the labels that are set later belong to those ticks.
    has_labels = context.mentions(plot.call, (f"'{axis}ticklabel", f"{axis}ticklabels"))
    x = plot.temporary(x, "places") if has_labels or not is_by_one else x
    after = [plot.setting(f"{axis}ticks", listed(x))] if has_labels else []
    if y.kind.rank == 2:
        bar = code(f"{{}}.{plot.name}", plot.named_axes or code("plt"))
        options = {"stacked": constant(True)} if "stacked" in words else {}
        drawn = graphics_call("_bar_groups", bar, x, y, **options, **style)
        return plot.result(drawn, "groups", after)
    if not is_by_one:
        share = [_bar_width(x, *share[:1])]
    return plot.result(plot.pyplot(plot.name, x, y, *share[:1], **style), "bars", after)


def _bar_width(x: Code, share: Code | None = None) -> Code:
    least_gap = code("min(abs(np.diff({})), default=1)", x)
    if share and share.number == 1:
        return least_gap
    return code("{} * {}", share or 0.8, least_gap)


@table.plotting("hist")
def _hist(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    if len(data) not in (1, 2) or require_rank(data[0]).kind.rank not in (1, 2):
        raise plot.refuse("of one number, or with a total")
    if data[0].kind.rank == 2:
        return _hist_of_columns(plot, data)
    values, bins = data[0], require_rank(data[1]) if data[1:] else constant(10)
    counted = call_code("_hist", *data, kind=outputs(ROW, ROW))
    if plot.nargout:
        return counted
    style = {"edgecolor": constant("k")} | _patch_style(plot, rest)
    if bins.kind.is_scalar:
        values = plot.temporary(values, "values")
        edges = call_code("_bin_edges", values, *map(whole, data[1:]))
        return plot.pyplot("hist", values, bins=edges, **style)
    both = plot.temporary(counted, "histogram")
    centres = code("{}[1]", both)
    return plot.pyplot(
        "bar", centres, code("{}[0]", both), _bar_width(centres, constant(1)), **style
    )


def _hist_of_columns(plot: PlotCall, data: list[Code]) -> Code | PlotSteps:
    """Each column is counted in the same bins."""
    values = plot.temporary(data[0], "values")
    require(plot.call, "min({}.shape) > 1", values, message="hist needs several rows and columns")
    centres = plot.temporary(code("{}[1]", call_code("_hist", values, *data[1:])), "centres")
    require(plot.call, "len({}) > 1", centres, message="hist needs several bins")
    template = "np.column_stack([_hist(column, {})[0] for column in {}.T])"
    counts = code(template, centres, values, kind=MATRIX)
    if plot.nargout:
        return several(counts, centres.having(COLUMN))
    return graphics_call("_bar_groups", code("{}.bar", plot.axes), centres, counts)


@table.plotting("rose")
def _rose(plot: PlotCall) -> Code:
    angles, *bins = plot.takes(1, 2)
    if plot.nargout or not angles.kind.is_vector or not all(x.kind.is_scalar for x in bins):
        raise plot.refuse("with outputs, of a matrix, or with the centres of its bins")
    turn = code("2 * np.pi")
    count, circle = whole(bins[0]) if bins else 20, tuple_code(0, turn)
    return plot.projected("polar", "hist", code("{} % ({})", angles, turn), count, circle)


@table.plotting("boxplot")
def _boxplot(plot: PlotCall) -> Code:
    values, *rest = plot.takes(1, 9)
    plot.style(rest, {})
    if plot.nargout or not values.kind.is_number or require_rank(values).kind.rank not in (1, 2):
        raise plot.refuse("with outputs, or of other than a matrix")
    return plot.pyplot("boxplot", finite(values))  # matplotlib draws no box if there is a NaN


@table.plotting("bar3")
def _bars_in_space(plot: PlotCall) -> Code:
    heights, *rest = plot.takes(1, 2)
    if any(x.kind.rank for x in rest):
        raise plot.refuse("with places, or with a style")
    if rest:
        plot.leave_out("the width of the bars")
    if plot.nargout or not heights.kind.is_number or require_rank(heights).kind.rank not in (1, 2):
        raise plot.refuse("with an output, or of other than a matrix")
    heights = (
        heights.having(heights.kind.shaped(Form.COLUMN)) if heights.kind.rank == 1 else heights
    )
    heights = plot.temporary(as_matrix(real(heights)), "heights")
    corners = code("*np.indices({}.T.shape).reshape(2, -1) + 0.6", heights)
    return plot.projected("3d", "bar3d", corners, 0, 0.8, 0.8, flattened(heights))


@table.plotting("histogram")
def _histogram(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    if len(data) not in (1, 2):
        raise plot.refuse()
    values = flattened(data[0])
    given = plot.pairs(rest)
    bins = data[1] if data[1:] else given.pop("numbins", None) or given.pop("binedges", None)
    style = {"bins": constant("auto"), "edgecolor": constant("k")}
    if bins:
        style["bins"] = whole(bins) if require_rank(bins).kind.is_scalar else bins
    elif width := given.pop("binwidth", None):
        values = plot.temporary(values, "values")
        edges = "{1} * np.arange(np.floor({0}.min() / {1}), np.ceil({0}.max() / {1}) + 1)"
        style["bins"] = code(edges, values, width)
    else:
        plot.comment("Matplotlib chooses its own bins.")
    if limits := given.pop("binlimits", None):
        style["range"] = listed(limits)
    scale = word_of(given.pop("normalization", constant("count")))
    if scale == "probability":
        values = plot.temporary(values, "values")
        style["weights"] = code("np.full(len({0}), 1 / len({0}))", values)
    elif scale not in _NORMALIZATIONS:
        raise plot.refuse("with this normalization")
    style |= _NORMALIZATIONS.get(scale, {}) | plot.keywords(given, PATCH_PROPERTIES)
    drawn = plot.pyplot("hist", values, **style)
    return plot.result(code("{}[2]", drawn) if plot.nargout else drawn, "bars")


@table.plotting("pie pie3")
def _pie(plot: PlotCall) -> Code:
    shares, *rest = plot.takes(1, 3)
    if plot.nargout or not shares.kind.is_vector:
        raise plot.refuse("with an output, or of a matrix")
    shares = plot.temporary(shares, "shares")
    style = {"autopct": constant("%.0f%%")}
    for arg in rest:
        if arg.kind.type is Type.CELL:
            del style["autopct"]
            style["labels"] = labels(arg)
        else:
            style["explode"] = code("0.1 * ({} != 0)", arg)
    if plot.name == "pie3":
        plot.leave_out("the depth of the pie")
    # Shares that add up to less than 1 leave a gap.
    return plot.pyplot("pie", shares, **style, startangle=90, normalize=code("sum({}) > 1", shares))


@table.plotting("area")
def _area(plot: PlotCall) -> Code | PlotSteps:
    data, rest = plot.split()
    (x, y), base = _x_and_y(plot, data)
    if y.kind.is_scalar or (y.kind.rank == 2 and base):
        raise plot.refuse()
    style = _patch_style(plot, rest)
    if y.kind.rank == 2:
        return plot.result(plot.pyplot("stackplot", x, code("{}.T", y), **style), "patches")
    return plot.result(plot.pyplot("fill_between", x, y, *base[:1], **style), "patch")


@table.plotting("fill fill3 patch")
def _fill(plot: PlotCall) -> Code | PlotSteps:
    if plot.args and is_text(plot.args[0]):
        corners, given = _named_corners(plot)
        return _polygons(plot, corners, _patch_keywords(plot, given))
    rest, drawn = list(plot.args), []
    while rest and not is_text(rest[0]):
        count = next((k for k, arg in enumerate(rest) if is_text(arg)), len(rest))
        size = (
            3 if plot.name == "fill3" or (plot.name == "patch" and _has_heights(rest, count)) else 2
        )
        if count < size or not all(map(is_data, rest[:count])):
            raise plot.refuse()
        drawn.append((rest[:size], _face_colour(plot, rest[size : size + 1])))
        del rest[: size + 1]
    if len(drawn) != 1 and (plot.nargout or not drawn):
        raise plot.refuse("of several shapes, with an output")
    style = _patch_keywords(plot, plot.pairs(rest, PATCH_PROPERTIES))
    if len(drawn) == 1:
        return _polygons(plot, drawn[0][0], drawn[0][1] | style)
    steps = (_polygons(plot, corners, colour | style) for corners, colour in drawn)
    return [step for each in steps for step in ([each] if isinstance(each, Code) else each)]


def _has_heights(args: list[Code], numbers: int) -> bool:
    """Whether the third argument of `patch` is z. The colour is a word if an odd number follow."""
    return numbers + (len(args) - numbers) % 2 == 4


def _face_colour(plot: PlotCall, given: list[Code]) -> dict[str, Code]:
    if not given:
        raise plot.refuse("without a colour")
    [colour] = given
    if is_text(colour):
        return {"facecolor": take_format(given).get("color", colour)}
    if colour.kind.form is Form.ROW and len(colour.parts) in (0, 3):
        return {"facecolor": tuple_code(*colour.parts) if elements(colour) else colour}
    plot.leave_out(f"the colouring of {plot.name} by value")
    return {}


def _named_corners(plot: PlotCall) -> tuple[list[Code], dict[str, Code]]:
    """The coordinates that `patch` is given as properties, and its other properties."""
    given = plot.pairs(plot.args, ("faces", "vertices", *PATCH_PROPERTIES))
    if given.pop("facevertexcdata", None) or given.pop("cdata", None):
        plot.leave_out("the colouring of patch by value")
    if {"xdata", "ydata"} <= given.keys():
        return [given.pop(f"{axis}data") for axis in "xyz" if f"{axis}data" in given], given
    if not {"faces", "vertices"} <= given.keys():
        raise plot.refuse("without coordinates")
    vertices = plot.temporary(as_matrix(given.pop("vertices")), "vertices")
    faces = plot.temporary(code("_indices({}).T", as_matrix(given.pop("faces"))), "faces")
    count = 3 if context.mentions(plot.call, ["view", "zlabel", "zlim"]) else 2
    require(
        plot.call,
        "{}.shape[1] == {}",
        vertices,
        constant(count),
        message=f"a vertex must have {count} coordinates",
    )
    return [code("{}[{}, {}]", vertices, faces, k, kind=MATRIX) for k in range(count)], given


def _polygons(plot: PlotCall, corners: list[Code], style: dict[str, Code]) -> Code | PlotSteps:
    if len(corners) == 2:
        style = {"edgecolor": constant("k")} | style
        return plot.result(plot.pyplot("fill", *coordinates(plot, corners), **style), "patches")
    if len({require_rank(each).kind.rank for each in corners}) > 1:
        raise plot.refuse("of a matrix and a vector")
    if corners[0].kind.rank == 2:  # of one row, Octave draws one polygon
        message = "the corners must have several rows"
        corners[0] = checked(plot.call, corners[0], "len({}) > 1", message=message)
    plot.make_current()
    axes = context.projected_axes(plot.call, "3d")
    return plot.result(graphics_call("_fill3", axes, *map(real, corners), **style), "surface")


@table.decorating("rectangle")
def _rectangle(plot: PlotCall) -> Code | PlotSteps:
    given = plot.pairs(plot.args, ("position", "curvature"))
    if "position" not in given:
        raise plot.refuse("without a position")
    box = given.pop("position")
    box = box if elements(box) else plot.temporary(box, "box")
    x, y, width, height = elements(box) or [code("{}[{}]", box, k) for k in range(4)]
    curvature = given.pop("curvature", None)
    style = {"facecolor": constant("none"), "edgecolor": constant("k")}
    style |= plot.keywords(given, PATCH_PROPERTIES)
    shape = graphics_call("plt.Rectangle", tuple_code(x, y), width, height, **style)
    if curvature and [part.number for part in curvature.parts] == [1, 1]:
        centre = code("({} + {} / 2, {} + {} / 2)", x, width, y, height)
        shape = graphics_call("Ellipse", centre, width, height, **style)
    elif curvature:
        plot.leave_out("the curvature of rectangle")
    added = graphics_call(code("{}.add_patch", plot.axes), shape)
    return plot.result(added, "patch", [code("{}.autoscale_view()", plot.axes)])
