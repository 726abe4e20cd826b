"""Plots of functions and formulas, through evenly spaced points."""

from dataclasses import replace

from pyported.migrate.kinds import FLOAT, Form, Type
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    elements,
)
from pyported.migrate.translate.builtins.plotting.fields import surface
from pyported.migrate.translate.builtins.plotting.lines import line_keywords, real, take_format
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, source_name
from pyported.migrate.translate.emit.handles import function_argument
from pyported.migrate.translate.formulas import as_function
from pyported.observe.model import CURVE_POINTS, GRID_POINTS
from pyported.syntax import tree

table = PlotTable()


def _functions(plot: PlotCall, most: int) -> tuple[list[tree.Expression], list[Code]]:
    """The functions that the call starts with, and its other arguments."""
    found: list[tree.Expression] = []
    for node, arg in zip(plot.nodes[:most], plot.args, strict=False):
        # After the first function, fplot takes text for a style.
        if isinstance(node, tree.String) and (not found or plot.name.startswith("ez")):
            function = as_function(node.value)
            if function is None:
                raise plot.refuse(f"of the formula {node.value!r}")
            found.append(replace(function, span=node.span))
        elif arg.kind.type is Type.HANDLE or (not found and arg.kind.type is Type.UNKNOWN):
            found.append(node)
        else:
            break
    if not found or plot.handle or plot.nargout > 1:
        raise plot.refuse("of something other than a function")
    return found, plot.args[len(found) :]


def _take_limits(plot: PlotCall, rest: list[Code]) -> tuple[list[Code], list[Code]]:
    """Remove the leading numbers. Gives the ends of the first variable, and of a second one."""
    first = [constant(-5), constant(5)]
    if plot.name.startswith("ez"):
        is_one_turn = plot.name in ("ezplot3", "ezpolar")
        first = [constant(0) if is_one_turn else code("-2 * np.pi"), code("2 * np.pi")]
    second = first
    if rest and rest[0].kind.is_number and rest[0].kind.rank:
        limits = rest.pop(0)
        first = list(elements(limits)[:2]) or [code("*{}[:2]", limits)]
        second = list(elements(limits)[-2:]) or [code("*{}[-2:]", limits)]
    while rest and rest[0].kind.is_number:  # a tolerance, or a number of points
        if rest.pop(0).kind.rank:
            raise plot.refuse("with two vectors of limits")
    return first, second


def _has_two_variables(plot: PlotCall, function: tree.Expression) -> bool:
    if isinstance(function, tree.AnonymousFunction):
        return len(function.parameters) == 2
    return len(plot.args[0].kind.fields) == 2


@table.plotting("fplot ezplot fplot3 ezplot3 ezpolar")
def _curve(plot: PlotCall) -> Code | PlotSteps:
    is_in_space = plot.name.endswith("3")
    functions, rest = _functions(plot, 3 if is_in_space else 2)
    if _has_two_variables(plot, functions[0]):
        return _over_a_plane(plot)
    if is_in_space and len(functions) < 3:
        raise plot.refuse()
    ends, _ = _take_limits(plot, rest)
    x = plot.temporary(call_code("np.linspace", *ends, CURVE_POINTS, kind=COLUMN), "points")
    style = take_format(rest) | line_keywords(plot, rest)
    if style.get("linestyle", x).text == "-":
        del style["linestyle"]
    values = [real(_values_at(plot, *each, x)) for each in zip(functions, plot.args, strict=False)]
    data = values if values[1:] else [x, *values]
    if is_in_space or plot.name == "ezpolar":
        drawn = plot.projected("3d" if is_in_space else "polar", "plot", *data, **style)
        return plot.result(drawn, "lines")
    return plot.result(plot.pyplot("plot", *data, **style), "lines")


def _values_at(plot: PlotCall, function: tree.Expression, given: Code, x: Code) -> Code:
    results = given.kind.items
    if results and results[0].form is Form.ANY and results[0].is_number:  # element by element
        return function_argument(plot.call.expressions, function, [x])
    point = _variable(plot, "point")
    return code("[{} for {} in {}]", _value_at(plot, function, point), point, x)


def _variable(plot: PlotCall, name: str) -> Code:
    return Code(source_name(plot.call.scope.unused_name(name)), FLOAT)


def _value_at(plot: PlotCall, function: tree.Expression, *point: Code) -> Code:
    with plot.call.scope.collecting(None):
        return real(function_argument(plot.call.expressions, function, list(point)))


@table.plotting("ezsurf ezsurfc ezmesh ezmeshc ezcontour ezcontourf fsurf fmesh fcontour fimplicit")
def _over_a_plane(plot: PlotCall) -> Code | PlotSteps:
    [function], rest = _functions(plot, 1)
    if not _has_two_variables(plot, function) and not isinstance(function, tree.FunctionHandle):
        raise plot.refuse("of other than one function of two variables")
    x, y = (
        plot.temporary(call_code("np.linspace", *ends, GRID_POINTS, kind=COLUMN), name)
        for ends, name in zip(_take_limits(plot, rest), ("across", "up"), strict=True)
    )
    a, b = _variable(plot, "a"), _variable(plot, "b")
    template = "np.array([[{} for {} in {}] for {} in {}])"
    heights = code(template, _value_at(plot, function, a, b), a, x, b, y, kind=MATRIX)
    heights = plot.temporary(heights, "heights")
    if rest:
        plot.leave_out(f"the style of {plot.name}")
    sort = plot.name.removeprefix("ez").removeprefix("f")
    if sort.startswith(("surf", "mesh")):
        return surface(plot, sort, [x, y, heights], [])
    if sort.startswith("contour"):
        return plot.result(plot.pyplot(sort, x, y, heights), "contours")
    return plot.result(plot.pyplot("contour", x, y, heights, levels=code("[0]")), "contours")
