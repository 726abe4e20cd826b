"""Zeros and minima."""

import ast
from dataclasses import replace
from itertools import zip_longest

from pyported.migrate.kinds import BOOL, FLOAT, INT, TEXT, UNKNOWN, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, several
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.operands import doubles, reals
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.solvers.problem import (
    UNREAD,
    CallbackParameter,
    as_vector,
    callback,
    caution,
    numbers,
    one_number,
    set_options,
    unknowns,
)
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    constant,
    source_name,
    tuple_code,
)
from pyported.migrate.translate.emit.handles import function_value
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_int,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.python.nodes import NamedLambda
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.optimize.catalog import OPTIMIZERS
from pyported.optimize.options import SPELLINGS

table = BuiltinTable()

_STRUCT = Kind(Type.STRUCT)
_OUTPUT_KINDS = {
    "number": FLOAT,
    "integer": INT,
    "vector": COLUMN,
    "matrix": MATRIX,
    "report": _STRUCT,
}
_DEFAULT_NARGOUT = 3  # of an optimizer that takes nargout
_SPELLINGS = {spelling.lower(): name for spelling, name in SPELLINGS.items()}
_LIMITS = {"MaxIter": "maxiter", "MaxFunEvals": "maxfun"}

table.define("optimget", "**", "optimget({}, {})", UNKNOWN)
table.define(
    "optimget",
    "***",
    "optimget({}, {}, {})",
    lambda _o, _n, default: default.of(Type.FLOAT) if default.is_number else default,
)


@table.builtin("optimset")
def _optimset(call: BuiltinCall) -> Code:
    older = call.args[:1] if call.args and call.args[0].kind.type is Type.STRUCT else []
    return _with_options(older, call.args[len(older) :])


@table.builtin("optimoptions")
def _optimoptions(call: BuiltinCall) -> Code:
    """MATLAB's form of `optimset`, which starts with the solver or with older options."""
    if len(call.args) < 3:
        raise call.refuse("without options")
    first, *pairs = call.args
    for k, name in enumerate(pairs[:-1]):
        word = (name.text or "").lower()
        if word in ("functiontolerance", "specifyobjectivegradient"):
            pairs[k] = constant("TolFun" if word == "functiontolerance" else "GradObj")
        if pairs[k].text == "GradObj" and pairs[k + 1].kind.is_number:
            pairs[k + 1] = code("'on' if {} else 'off'", pairs[k + 1], kind=TEXT)
    return _with_options([first] if first.kind.type is Type.STRUCT else [], pairs)


def _with_options(older: list[Code], pairs: list[Code]) -> Code:
    kind = older[0].kind if older else _STRUCT
    for name, value in zip(pairs[::2], pairs[1::2], strict=False):
        if known := _SPELLINGS.get((name.text or "").lower()):
            kind = kind.with_field(known, value.kind)
    return call_code("optimset", *older, *pairs, kind=kind)


@table.builtin(*OPTIMIZERS)
def _optimizer(call: BuiltinCall) -> Code:
    if len(call.nodes) < 2:
        raise call.refuse()
    optimizer = OPTIMIZERS[call.name]
    function = function_value(call.expressions, call.nodes[0])
    start, *rest = call.expressions.arguments(call.nodes[1:])
    point = require_rank(start).kind.of(Type.FLOAT)
    kinds = [point if output == "point" else _OUTPUT_KINDS[output] for output in optimizer.outputs]
    count = {}
    if optimizer.takes_nargout:
        kinds = kinds[: max(call.nargout, 1)]
        count = {} if len(kinds) == _DEFAULT_NARGOUT else {"nargout": len(kinds)}
    kind = outputs(*kinds) if len(kinds) > 1 else point
    return call_code(call.name, function, start, *rest, kind=kind, **count)


def _options(call: BuiltinCall, position: int) -> dict[str, Code]:
    """SciPy is asked for full precision, so most options no longer matter."""
    if call.nodes[position + 1 :] and call.name != "fminsearch":
        raise call.refuse("with arguments after its options")
    if not call.unused.issuperset(range(3, call.nargout)):
        raise call.refuse("with its count of iterations as an output")
    given = call.expressions.arguments(call.nodes[position : position + 1])
    return set_options(call, given[0], ["OutputFcn", "ComplexEqn"]) if given else {}


def _real_numbers(call: BuiltinCall, count: int) -> list[Code]:
    given = numbers(call, 1, count)
    if any(each.kind.type is Type.COMPLEX or each.kind.rank > 1 for each in given):
        raise call.refuse("of complex numbers or of a matrix")
    return given


def _named(call: BuiltinCall, function: Code) -> Code:
    """The function in a form that is short to repeat."""
    if call.scope.prelude is None or not isinstance(function.node, ast.Lambda):
        return function
    name = source_name(call.scope.unused_name("residual"))
    call.scope.prelude.append(NamedLambda([name], function.node))
    return Code(name, function.kind)


def _with_value(
    call: BuiltinCall, root: Code, function: Code, finish: str, kind: Kind, flag: Code
) -> Code:
    """The root, the function's value there, and the flag. ``finish`` is a template for the two."""
    if call.nargout < 2:
        return code(finish, root, kind=kind, has_floats=True)
    root = call.scope.temporary(root, "root")
    seen = function.kind.items[0]
    value = seen.of(Type.FLOAT) if seen.is_vector and not kind.is_scalar else kind
    at_root = code(finish, call_code(function, root), kind=value)
    return several(code(finish, root, kind=kind, has_floats=True), at_root, flag, UNREAD)


def _flag(call: BuiltinCall, has_converged: Code) -> Code:
    if call.nargout > 2:
        caution(call, "The flag is 1 if SciPy converged, and else 0. Octave's has more values.")
    return as_int(has_converged.having(BOOL))


@table.builtin("fzero")
def _fzero(call: BuiltinCall) -> Code:
    [start], _ = _real_numbers(call, 1), _options(call, 2)
    function = callback(call, [CallbackParameter("x")], one_number)
    if start.kind.is_scalar or call.nargout > 1:
        function = _named(call, function)
    if start.kind.is_scalar:
        ends = [code("*_bracket({}, {})", function, start)]
    else:
        ends = list(start.parts) if len(start.parts) == 2 else [code("*{}[:2]", start)]
    caution(call, "If the bracket holds several zeros, SciPy may find another than fzero.")
    root = call_code("scipy.optimize.brentq", function, *ends, xtol=1e-15)
    if call.nargout > 2:  # at a pole or a jump, Octave's flag is -5
        root = call.scope.temporary(root, "root")
        require(call, "abs({}({})) < 1e-6", function, root, message="fzero must find a zero")
    return _with_value(call, root, function, "{}", FLOAT, constant(1))


@table.builtin("fsolve")
def _fsolve(call: BuiltinCall) -> Code:
    [start], _ = _real_numbers(call, 1), _options(call, 2)
    function = callback(call, [unknowns("x", start)], _as_residuals)
    if function.kind.items[0].type is Type.COMPLEX:
        raise call.refuse("of a complex function")
    function = _named(call, function) if call.nargout > 1 else function
    caution(call, "If there are several solutions, SciPy may find another than Octave.")
    root = code("scipy.optimize.fsolve({}, {})", function, as_vector(start))
    has_converged = constant(True)
    if call.nargout > 2:
        template = "scipy.optimize.fsolve({}, {}, full_output=True)"
        found = call.scope.temporary(code(template, function, as_vector(start)), "solution")
        root, has_converged = code("{}[0]", found), code("{}[2] == 1", found)
    finish = "np.ravel({})[0]" if call.nargout > 1 else "{}[0]"
    kind = start.kind.of(Type.FLOAT)
    return _with_value(
        call, root, function, finish if kind.is_scalar else "{}", kind, _flag(call, has_converged)
    )


def _as_residuals(result: Code) -> Code:
    return flattened(result) if result.kind.rank > 1 else result


def _minimum(
    call: BuiltinCall, name: str, *args: Code, kind: Kind, **keywords: float | Code
) -> Code:
    caution(call, f"If there are several minima, SciPy may find another than {call.name}.")
    point = "{}[0]" if name == "fmin" and kind.is_scalar else "{}"
    keywords["disp"] = False
    if call.nargout < 2:
        found = call_code(f"scipy.optimize.{name}", *args, kind=kind, **keywords)
        return code(point, found, kind=kind, has_floats=True)
    found = call_code(f"scipy.optimize.{name}", *args, kind=kind, **keywords, full_output=True)
    if point == "{}" and call.nargout == 2:
        return code("{}[:2]", found, kind=outputs(kind, FLOAT))
    found = call.scope.temporary(found, "minimum")
    flag = _flag(call, code("{}[{}] == 0", found, 4 if name == "fmin" else 2))
    return several(
        code(point, code("{}[0]", found), kind=kind), code("{}[1]", found, kind=FLOAT), flag, UNREAD
    )


@table.builtin("fminbnd")
def _fminbnd(call: BuiltinCall) -> Code:
    ends, _ = map(as_scalar, _real_numbers(call, 2)), _options(call, 3)
    function = callback(call, [CallbackParameter("x")], one_number)
    return _minimum(call, "fminbound", function, *ends, kind=FLOAT, xtol=1e-8)


@table.builtin("fminsearch")
def _fminsearch(call: BuiltinCall) -> Code:
    [start], options = _real_numbers(call, 1), _options(call, 2)
    extra = call.expressions.arguments(call.nodes[3:])
    function = callback(call, [unknowns("x", start)], one_number, extra)
    limits = {_LIMITS[name]: as_count(options[name]) for name in _LIMITS if name in options}
    kind = start.kind.of(Type.FLOAT)
    return _minimum(call, "fmin", function, as_vector(start), kind=kind, xtol=1e-8, **limits)


@table.builtin("lsqcurvefit", "lsqnonlin")
def _least_squares(call: BuiltinCall) -> Code:
    count = 3 if call.name == "lsqcurvefit" else 1
    start, *data = (doubles(each) for each in numbers(call, 1, count))
    bounds = call.expressions.arguments(call.nodes[count + 1 : count + 3])
    _options(call, count + 3)
    if start.kind.rank > 1 or any(each.kind.type is Type.COMPLEX for each in (start, *data)):
        raise call.refuse("of complex numbers or of a matrix")

    def residuals(result: Code) -> Code:
        return _as_residuals(binary("-", result, data[1]) if data else result)

    function = callback(call, [unknowns("p", start)], residuals, data[:1])
    options: dict[str, Code | float] = {"ftol": 1e-14}
    if any(each.kind.form is not Form.EMPTY for each in bounds):
        given = zip_longest(bounds, (code("-np.inf"), code("np.inf")))
        ends = (x if x and x.kind.form is not Form.EMPTY else free for x, free in given)
        options["bounds"] = tuple_code(*ends)
    caution(call, "If there are several best fits, SciPy may find another than Octave.")
    fit = call_code(
        "scipy.optimize.least_squares", function, as_vector(start), kind=UNKNOWN, **options
    )
    fit = call.scope.temporary(fit, "fit") if call.nargout > 1 else fit
    point = code("{}.x[0]" if start.kind.is_scalar else "{}.x", fit, kind=start.kind.of(Type.FLOAT))
    found = [replace(point, has_floats=True), code("2 * {}.cost", fit, kind=FLOAT)]
    if data and data[1].kind.is_vector:
        found.append(code("{}.fun", fit, kind=data[1].kind.of(Type.FLOAT), has_floats=True))
    return several(*found)


@table.builtin("lsqnonneg", floats=True)
def _lsqnonneg(call: BuiltinCall) -> Code:
    design, wanted = (reals(doubles(arg)) for arg in call.takes(2))
    if design.kind.form is not Form.MATRIX or wanted.kind.form is not Form.COLUMN:
        raise call.refuse("of other than a matrix and a column")
    message = "the columns must be independent, or many answers are best"
    require(call, "0 < np.linalg.matrix_rank({0}) == {0}.shape[1]", design, message=message)
    return code("scipy.optimize.nnls({}, {})[0]", design, wanted, kind=COLUMN)
