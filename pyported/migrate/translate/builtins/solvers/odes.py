"""Ordinary differential equations."""

import ast

from pyported.migrate.kinds import UNKNOWN, Form, Kind, Type, form_with, outputs
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, ROW, complex_if, several
from pyported.migrate.translate.builtins.operands import doubles, reals
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.solvers.problem import (
    CallbackParameter,
    as_vector,
    callback,
    caution,
    definition,
    named_options,
    numbers,
    set_options,
    unknowns,
    with_all_outputs,
)
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, node_of
from pyported.migrate.translate.emit.ops.convert import as_type, flattened, require_rank
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_METHODS = {"ode45": "", "ode113": "LSODA", "ode23": "RK23", "ode23s": "Radau", "ode15s": "BDF"}
_KEYWORDS = {"RelTol": "rtol", "AbsTol": "atol", "MaxStep": "max_step", "InitialStep": "first_step"}
# These change only how the solver gets to its answer, or at which times it gives it.
_IGNORED = """BDF InitialSlope JConstant JPattern Jacobian MaxOrder MassSingular MStateDependence
    MvPattern NormControl OutputSel Refine Stats Vectorized""".split()
_REFUSED = ("Mass", "NonNegative", "OutputFcn")
# Left to itself, SciPy takes too few steps for a smooth plot, and may step over a pulse.
_LEAST_STEPS = 100


@table.builtin("odeset")
def _odeset(call: BuiltinCall) -> Code:
    older = [arg for arg in call.args[:2] if arg.kind.type is Type.STRUCT]
    if len(older) > 1:
        raise call.refuse("of two structs")
    known = [*_KEYWORDS, "Events", *_IGNORED, *_REFUSED]
    given = named_options(call, call.args[len(older) :], known)
    if any(value.kind.form is Form.EMPTY for value in given.values()):
        raise call.refuse("with an empty option")
    kind = older[0].kind if older else Kind(Type.STRUCT)
    for name, value in given.items():
        kind = kind.with_field(name, value.kind)
    made = ast.Dict(list(map(node_of, given)), [value.node for value in given.values()])
    return code("{} | {}", older[0], made, kind=kind) if older else Code(made, kind)


@table.builtin(*_METHODS)
def _ode(call: BuiltinCall) -> Code:
    times, start = numbers(call, 1, 2)
    if not call.nargout or not times.kind.is_vector:
        raise call.refuse("without outputs, or without a vector of times")
    extra = call.expressions.arguments(call.nodes[3:])
    options = {}
    if extra and extra[0].kind.type is Type.STRUCT:
        options = set_options(call, call.scope.temporary(extra.pop(0), "options"), _REFUSED)
    elif extra and extra[0].kind.form is Form.EMPTY:  # no options, before the parameters
        del extra[0]
    parameters = [CallbackParameter("t"), unknowns("y", start, Form.COLUMN)]
    slope = callback(call, parameters, _as_slope, extra)
    if slope.kind.items[0].type is Type.COMPLEX and start.kind.type is not Type.COMPLEX:
        start = as_type(start, Type.COMPLEX)  # or SciPy would drop the imaginary parts
    span, keywords = _span_and_steps(call, times)
    keywords |= {_KEYWORDS[name]: options[name] for name in _KEYWORDS if name in options}
    if _METHODS[call.name]:
        keywords = {"method": constant(_METHODS[call.name])} | keywords
    problem = slope, span, as_vector(start)
    values = complex_if(COLUMN if start.kind.is_scalar else MATRIX, start.kind)
    if "Events" in options:
        events = with_all_outputs(call, options["Events"], parameters, extra)
        return _with_events(
            call, call_code("_solve_to_event", *problem, events, kind=UNKNOWN, **keywords), values
        )
    solution = call_code("scipy.integrate.solve_ivp", *problem, kind=UNKNOWN, **keywords)
    return _times_and_values(call, solution, values, slope)


def _as_slope(result: Code) -> Code:
    if result.kind.form is Form.SCALAR or result.parts:
        return as_vector(result)
    return flattened(result) if result.kind.rank > 1 else result


def _span_and_steps(call: BuiltinCall, times: Code) -> tuple[Code, dict[str, Code]]:
    """The first and last times. Octave gives its answer at just the times given, if more than 2."""
    written = definition(call, call.nodes[1])
    if len(times.parts) == 2 and all(part.kind.is_scalar for part in times.parts):
        first, last = (call.scope.temporary(part, "time") for part in times.parts)
        span, keywords = code("[{}, {}]", first, last), {}
        length = code("abs({})", last) if first.number == 0 else code("abs({} - {})", last, first)
        step = code("{} / {}", length, _LEAST_STEPS)
        if first.number is not None and last.number is not None:
            step = constant(float(f"{abs(last.number - first.number) / _LEAST_STEPS:.2g}"))
    else:
        times = call.scope.temporary(times, "times")
        span, keywords = code("({0}[0], {0}[-1])", times), {"t_eval": times}
        step = code("np.ptp({}) / {}", times, _LEAST_STEPS)
        if _has_two_numbers(call, written):
            span, keywords = times, {}
        elif call.scope.function or not _is_spaced(written):  # a caller may make it two
            keywords["t_eval"] = code("{0} if len({0}) > 2 else None", times)
    chosen = "steps" if _is_spaced(written) else "times"
    caution(call, f"SciPy chooses other {chosen} than {call.name}, with the same tolerances.")
    return span, keywords | {"max_step": step}


def _has_two_numbers(call: BuiltinCall, node: tree.Expression) -> bool:
    items = [item for row in node.rows for item in row] if isinstance(node, tree.Matrix) else []
    names = [
        inner.id for item in items for inner in tree.walk(item) if isinstance(inner, tree.Name)
    ]
    bindings = call.scope.bindings
    is_plain = not any(isinstance(inner, tree.Range | tree.Index) for inner in tree.walk(node))
    are_numbers = all(bindings[x].kind.is_scalar if x in bindings else x == "pi" for x in names)
    return len(items) == 2 and is_plain and are_numbers


def _is_spaced(node: tree.Expression) -> bool:
    match node:
        case tree.Range() | tree.Index(tree.Name("linspace" | "logspace")):
            return True
        case tree.Transpose(_, inner) | tree.Matrix(((inner,),)):
            return _is_spaced(inner)
    return False


def _times_and_values(call: BuiltinCall, solution: Code, values: Kind, slope: Code) -> Code:
    if call.nargout > 2:
        raise call.refuse("with outputs for events, but no events")
    if call.scope.prelude is None:
        raise call.refuse("inside this expression")
    solution = call.scope.temporary(solution, "solution")
    if call.nargout == 2:
        template = "{}.y[0]" if values.is_vector else "{}.y.T"
        return several(code("{}.t", solution, kind=COLUMN), code(template, solution, kind=values))
    rows = values.shaped(Form.ROW if values.is_vector else Form.MATRIX)
    fields = {
        "x": code("{}.t", solution, kind=ROW),
        "y": code("{}.y[0]" if values.is_vector else "{}.y", solution, kind=rows),
        "solver": constant(call.name),
        "slope": slope,  # for deval
    }
    kind = Kind(Type.STRUCT, fields=tuple((name, value.kind) for name, value in fields.items()))
    return Code(ast.Dict(list(map(node_of, fields)), list(map(node_of, fields.values()))), kind)


@table.builtin("deval")
def _deval(call: BuiltinCall) -> Code:
    first, second = call.takes(2)
    solution, times = (first, second) if first.kind.type is Type.STRUCT else (second, first)
    rows = solution.kind.field("y")
    if rows is None or not solution.kind.field("slope") or require_rank(times).kind.rank > 1:
        raise call.refuse("of other than a solution and its times")
    form = form_with(many_rows=rows.rank > 1, many_columns=times.kind.rank > 0)
    part = {Form.SCALAR: "[0, 0]", Form.ROW: "[0]", Form.COLUMN: "[:, 0]"}.get(form, "")
    kind = Kind(rows.type, form)
    return code(
        "_deval({}, {})" + part, solution, reals(doubles(times)), kind=kind, has_floats=True
    )


def _with_events(call: BuiltinCall, solved: Code, values: Kind) -> Code:
    if call.nargout == 1:
        raise call.refuse("with events and one output")
    found = Kind(Type.FLOAT, Form.COLUMN, data_dependent=True)
    kinds = [COLUMN, values, found, found if values.is_vector else found.shaped(Form.MATRIX), found]
    if not values.is_vector:
        return solved.having(outputs(*kinds))
    solved = call.scope.temporary(solved, "solution")
    templates = ["{}[0]", "{}[1][:, 0]", "{}[2]", "{}[3][:, 0]", "{}[4]"]
    return several(*(code(x, solved, kind=kind) for x, kind in zip(templates, kinds, strict=True)))


@table.builtin("lsode")
def _lsode(call: BuiltinCall) -> Code:
    start, times = numbers(call, 1, 2)
    if call.nodes[3:] or Type.COMPLEX in (start.kind.type, times.kind.type):
        raise call.refuse()
    slope = callback(call, [unknowns("y", start, Form.COLUMN), CallbackParameter("t")], _as_slope)
    solved = code("scipy.integrate.odeint({}, {}, {})", slope, as_vector(start), flattened(times))
    return code("{}[:, 0]", solved, kind=COLUMN) if start.kind.is_scalar else solved.having(MATRIX)
