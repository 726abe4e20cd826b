"""Polynomials, interpolation, signals, integrals and optimizers."""

from pyported.migrate.kinds import FLOAT, INT, UNKNOWN, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    ROW,
    complex_if,
    like_first,
    several,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.calls import with_one_output
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.handles import function_value
from pyported.migrate.translate.emit.ops.convert import as_count, as_scalar, flattened, require_rank
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.optimize.catalog import OPTIMIZERS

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
_INTERPOLANTS = {
    "linear": "scipy.interpolate.make_interp_spline({0}, {1}, k=1)",
    "spline": "scipy.interpolate.CubicSpline({0}, {1})",
    "pchip": "scipy.interpolate.PchipInterpolator({0}, {1})",
}

table.define("polyval", "vx", "np.polyval({}, {})", lambda _, x: x.of(Type.FLOAT))
table.define("polyfit", "vvn", "np.polyfit({}, {}, {})", ROW)
table.define("polyder polyint", "v", "np.{name}({})", ROW)
table.define("poly", "x", "np.poly({})", ROW)
table.define("deconv", "vv", "np.polydiv({}, {})[0]", like_first)
table.define("fft2 ifft2", "M", "np.fft.{name}({})", MATRIX.of(Type.COMPLEX), floats=True)
# Of a matrix, the first output goes along the rows.
table.define("gradient", "x", "np.gradient({}, axis=-1)", like_first)
table.define("gradient", "xx", "np.gradient({}, {}, axis=-1)", like_first)
table.define("unwrap", "x", "np.unwrap({}, axis=0)", like_first)
table.define("optimget", "**", "optimget({}, {})", UNKNOWN)
table.define(
    "optimget",
    "***",
    "optimget({}, {}, {})",
    lambda _o, _n, default: default.of(Type.FLOAT) if default.is_number else default,
)


@table.builtin("fftshift", "ifftshift")
def _fftshift(call: BuiltinCall) -> Code:
    array = require_rank(*call.takes(1))
    return code(f"np.fft.{call.name}({{}})", array, kind=array.kind) if array.kind.rank else array


@table.builtin("roots")
def _roots(call: BuiltinCall) -> Code:
    kind = complex_if(COLUMN, call.seen or Kind(Type.COMPLEX))
    return code("np.roots({})", flattened(*call.takes(1)), kind=kind)


@table.builtin("interp1")
def _interp1(call: BuiltinCall) -> Code:
    x, y, at, *options = call.takes(3, 5)
    extrapolates = bool(options) and options[-1].text == "extrap"
    methods = [option.text or "" for option in options[: -1 if extrapolates else None]]
    method = methods[0] if methods else "linear"
    if require_rank(y).kind.rank > 1 or methods[1:] or method not in _INTERPOLANTS:
        raise call.refuse("of a matrix, or by this method")
    template = _INTERPOLANTS[method] + ("({2})" if extrapolates else "({2}, extrapolate=False)")
    if method == "linear" and not extrapolates:
        template = "np.interp({2}, {0}, {1}, left=np.nan, right=np.nan)"
    return code(template, *_ascending(call, x, y), at, kind=at.kind.of(Type.FLOAT))


@table.builtin("spline")
def _spline(call: BuiltinCall) -> Code:
    x, y, at = call.takes(3)
    if require_rank(y).kind.rank > 1:
        raise call.refuse("of a matrix")
    curve = code(_INTERPOLANTS["spline"], *_ascending(call, x, y))
    return code("{}({})", curve, at, kind=at.kind.of(Type.FLOAT))


def _ascending(call: BuiltinCall, x: Code, y: Code) -> tuple[Code, Code]:
    """Sort the points, as Octave does: ``np.interp`` assumes that they are sorted."""
    if (steps := steps_of(x)) and steps.step > 0:
        return x, y
    x = call.scope.temporary(flattened(x), "nodes")
    order = call.scope.temporary(code("np.argsort({})", x), "order")
    return code("{}[{}]", x, order), code("{}[{}]", flattened(y), order)


@table.builtin("filter")
def _filter(call: BuiltinCall) -> Code:
    numerator, denominator, signal = call.takes(3)
    coefficients = (x if x.kind.is_scalar else flattened(x) for x in (numerator, denominator))
    samples = signal if require_rank(signal).kind.rank else flattened(signal)
    kind = complex_if(like_first(signal.kind), numerator.kind, denominator.kind, signal.kind)
    axis = {"axis": 0} if signal.kind.rank > 1 else {}
    return call_code("scipy.signal.lfilter", *coefficients, samples, kind=kind, **axis)


def _function_and_numbers(call: BuiltinCall, count: int) -> tuple[Code, list[Code]]:
    if len(call.nodes) != count:
        raise call.refuse(f"with {len(call.nodes)} arguments")
    function = function_value(call.expressions, call.nodes[0])
    return with_one_output(function), call.expressions.arguments(call.nodes[1:])


@table.builtin("integral", "quad", "quadgk", "quadcc")
def _integral(call: BuiltinCall) -> Code:
    function, limits = _function_and_numbers(call, 3)
    return code("scipy.integrate.quad({}, {}, {})[0]", function, *limits, kind=FLOAT)


@table.builtin("fzero")
def _fzero(call: BuiltinCall) -> Code:
    function, [start] = _function_and_numbers(call, 2)
    if start.kind.is_scalar:
        call.note("assumed", "from one starting point, SciPy may find another zero than Octave")
        return code("scipy.optimize.newton({}, {}, tol=1e-12)", function, start, kind=FLOAT)
    ends = start.parts or [code("*{}", flattened(start))]
    return call_code("scipy.optimize.brentq", function, *ends, xtol=1e-15, kind=FLOAT)


@table.builtin("fminbnd")
def _fminbnd(call: BuiltinCall) -> Code:
    function, limits = _function_and_numbers(call, 3)
    return code("scipy.optimize.fminbound({}, {}, {}, xtol=1e-8)", function, *limits, kind=FLOAT)


@table.builtin("fsolve")
def _fsolve(call: BuiltinCall) -> Code:
    function, [start] = _function_and_numbers(call, 2)
    call.note("assumed", "SciPy's fsolve stops at other digits than Octave's")
    root = code("scipy.optimize.fsolve({}, {})", function, start, kind=like_first(start.kind))
    return as_scalar(root) if start.kind.is_scalar else root


@table.builtin("lsode")
def _lsode(call: BuiltinCall) -> Code:
    function, (start, times) = _function_and_numbers(call, 3)
    return code("scipy.integrate.odeint({}, {}, {})", function, start, times, kind=MATRIX)


@table.builtin("freqz")
def _freqz(call: BuiltinCall) -> Code:
    numerator, *rest = call.takes(1, 3)
    if not call.nargout:
        raise call.refuse("that draws its own figure")
    denominator = rest[0] if rest else 1
    points = rest[1] if len(rest) > 1 else constant(512)
    form = points.kind.form
    if points.kind.is_scalar:  # how many frequencies, and not which
        points, form = as_count(points), Form.COLUMN
    both = call.scope.temporary(
        code("scipy.signal.freqz({}, {}, {})", numerator, denominator, points), "response"
    )
    return several(
        code("{}[1]", both, kind=Kind(Type.COMPLEX, form)),
        code("{}[0]", both, kind=Kind(Type.FLOAT, form)),
    )


@table.builtin("optimset")
def _optimset(call: BuiltinCall) -> Code:
    return call_code("optimset", *call.args, kind=_STRUCT)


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
