"""Interpolation in one and two dimensions."""

from pyported.migrate.kinds import FLOAT, TEXT, Form, Kind, Type
from pyported.migrate.translate.builtins.common import MATRIX, ROW, several
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.guards import (
    checked,
    finite,
    has_at_least,
    not_single,
)
from pyported.migrate.translate.builtins.magnitudes import is_finite
from pyported.migrate.translate.builtins.operands import doubles, matrix, reals, vector
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.convert import as_number, flattened, require_rank
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

# Each takes the nodes, the values, the places and whether to extrapolate.
_METHODS = {
    "linear": "scipy.interpolate.make_interp_spline({0}, {1}, k=1)({2}, extrapolate={3})",
    "spline": "scipy.interpolate.CubicSpline({0}, {1}, extrapolate={3})({2})",
    "pchip": "scipy.interpolate.PchipInterpolator({0}, {1}, extrapolate={3})({2})",
    "cubic": "scipy.interpolate.PchipInterpolator({0}, {1}, extrapolate={3})({2})",
    "nearest": "scipy.interpolate.interp1d({0}, {1}, 'nearest-up', 0, bounds_error=False)({2})",
    "previous": "scipy.interpolate.interp1d({0}, {1}, 'previous', 0, bounds_error=False)({2})",
    "next": "scipy.interpolate.interp1d({0}, {1}, 'next', 0, bounds_error=False)({2})",
}
# The arguments of interpn. With their signs changed, a place halfway goes to Octave's node.
_SURFACES = {
    "linear": "({}, {}), {}, ({}, {})",
    "nearest": "(-{}, -{}), {}, (-{}, -{}), 'nearest'",
    "spline": "({}, {}), {}, ({}, {}), 'splinef2d'",
}
_PIECES = Kind(
    Type.STRUCT,
    fields=(
        *{"form": TEXT, "breaks": ROW, "coefs": MATRIX}.items(),
        *dict.fromkeys(("pieces", "order", "dim"), FLOAT).items(),
    ),
)
_ONE_SIDED = ("previous", "next")


def _numbers(call: BuiltinCall, count: int) -> list[Code]:
    given = [as_number(arg) for arg in call.args[:count]]
    plain = (Type.INT, Type.FLOAT, Type.UNKNOWN)
    if len(given) < count or any(each.kind.type not in plain for each in given):
        raise call.refuse("of other than real numbers")
    return given


def _is_quoted(call: BuiltinCall, position: int) -> bool:
    """Whether the source has the option written out, so that a check can go before this call."""
    return any(isinstance(node, tree.String) for node in call.nodes[position : position + 1])


def _ascending(call: BuiltinCall, x: Code, y: Code) -> tuple[Code, Code]:
    """Sort the points, as Octave does: SciPy and NumPy want them sorted."""
    if (steps := steps_of(x)) and steps.step > 0:
        return x, y
    x = call.scope.temporary(flattened(x), "nodes")
    order = call.scope.temporary(code("np.argsort({})", x), "order")
    if y.kind.rank == 1:
        call.scope.assume(call.node, code("len({}) == len({})", x, y), "each node needs one value")
    return code("{}[{}]", x, order), code("{}[{}]", y, order, kind=y.kind)


def _like(at: Code, curve: Code) -> Code:
    """SciPy gives an array of no dimensions for a single place."""
    kind = at.kind.of(Type.FLOAT)
    return code("{}" if kind.rank else "{}[()]", curve, kind=kind, has_floats=True)


def _interp1_options(call: BuiltinCall) -> tuple[str, bool, Code | None]:
    """The method, whether it extrapolates, and any value for places outside the nodes."""
    options = call.args[3:]
    beyond = options.pop() if options and options[-1].kind.is_number else None
    extrapolates = bool(options) and options[-1].text == "extrap"
    methods = [name for name in _METHODS if name not in _ONE_SIDED or _is_quoted(call, 3)]
    method = call.word(3, *methods) if len(options) > extrapolates else "linear"
    if len(options) > 1 + extrapolates or (extrapolates and method in _ONE_SIDED):
        raise call.refuse("with these options")
    return method, extrapolates, beyond


@table.builtin("interp1")
def _interp1(call: BuiltinCall) -> Code:
    call.takes(3, 5)
    x, y, at = _numbers(call, 3)
    if not require_rank(x).kind.is_vector or require_rank(y).kind.rank not in (1, 2):
        raise call.refuse()
    method, extrapolates, beyond = _interp1_options(call)
    if method in _ONE_SIDED:
        require(call, "np.all(np.diff({}) > 0)", x, message="the nodes must increase")
    if y.kind.rank == 2:
        require(call, "{}.shape[1] > 1", y, message="the values must have several columns")
    if method in ("nearest", *_ONE_SIDED):
        at = finite(at)
    if beyond:
        require(call, "not np.isnan({}).any()", at, message="no place may be NaN")
    if not has_at_least(call, 0, 2):
        x = checked(call, x, "len({}) > 1", message="interp1 needs several nodes")
    y = y if is_finite(call, 1) else code("_no_inf({})", y, kind=y.kind)
    x, y = _ascending(call, x, call.scope.temporary(y, "values"))
    if method == "linear" and y.kind.rank == 1 and not extrapolates:
        outside = beyond or code("np.nan")
        kind = at.kind.of(Type.FLOAT)
        return call_code("np.interp", at, x, y, kind=kind, left=outside, right=outside)
    if y.kind.rank == 2 and (beyond or require_rank(at).kind.rank > 1):
        raise call.refuse("of a matrix, at a matrix of places or with a value for outside")
    if extrapolates and method == "nearest":
        at = code("np.clip({0}, {1}[0], {1}[-1])", at, x, kind=at.kind)
    curve = code(_METHODS[method], x, y, at, extrapolates)
    if beyond:
        template = "np.where(({0} < {1}[0]) | ({0} > {1}[-1]), {2}, {3})"
        curve = code(template, at, x, beyond, curve)
    if y.kind.rank == 1:
        return _like(at, curve)
    return curve.having(MATRIX if at.kind.rank else MATRIX.shaped(Form.ROW))


@table.builtin("spline", "pchip")
def _spline(call: BuiltinCall) -> Code:
    x, y, *places = _numbers(call, len(call.takes(2, 3)))
    if not (require_rank(x).kind.is_vector and require_rank(y).kind.is_vector):
        raise call.refuse("of a matrix")
    if not places:
        return _as_pieces(call, x, y)
    [at] = places
    if call.name == "spline" and not (y.parts and len(y.parts) == len(x.parts)):
        return _like(at, code("_spline({}, {})({})", x, y, at))
    maker = "CubicSpline" if call.name == "spline" else "PchipInterpolator"
    curve = code(f"scipy.interpolate.{maker}({{}}, {{}})", *_ascending(call, x, y))
    return _like(at, code("{}({})", curve, at))


def _as_pieces(call: BuiltinCall, x: Code, y: Code) -> Code:
    if call.name == "pchip":
        curve = code("scipy.interpolate.PchipInterpolator({}, {})", *_ascending(call, x, y))
    else:
        if not has_at_least(call, 0, 4):  # through fewer, Octave's has a lower order
            x = checked(call, x, "len({}) > 3", message="spline needs four nodes or more")
        curve = code("_spline({}, {})", x, y)
    curve = call.scope.temporary(curve, "curve")
    return code("_pieces({0}.x, {0}.c.T)", curve, kind=_PIECES)


@table.builtin("mkpp")
def _mkpp(call: BuiltinCall) -> Code:
    breaks, coefficients = _numbers(call, len(call.takes(2)))
    return code("_pieces({}, {})", vector(breaks), matrix(coefficients), kind=_PIECES)


@table.builtin("unmkpp")
def _unmkpp(call: BuiltinCall) -> Code:
    pieces = call.scope.temporary(_struct(call, *call.takes(1)), "pieces")
    fields = _PIECES.fields[1:]
    return several(*(code("{}[{}]", pieces, k, kind=kind, shared=True) for k, kind in fields))


@table.builtin("ppval")
def _ppval(call: BuiltinCall) -> Code:
    pieces, at = _struct(call, call.takes(2)[0]), reals(doubles(call.args[1]))
    return _like(at, code("_ppval({}, {})", pieces, at))


@table.builtin("ppder", "ppint")
def _calculus_of_pieces(call: BuiltinCall) -> Code:
    method = "derivative" if call.name == "ppder" else "antiderivative"
    curve = code(f"_curve({{}}).{method}()", _struct(call, *call.takes(1)))
    return code("_pieces({0}.x, {0}.c.T)", call.scope.temporary(curve, "curve"), kind=_PIECES)


def _struct(call: BuiltinCall, pieces: Code) -> Code:
    coefficients = pieces.kind.field("coefs")
    if not pieces.kind.is_scalar or coefficients is None or coefficients.rank != 2:
        raise call.refuse("of anything but one struct with a matrix of coefficients")
    if coefficients.type is not Type.FLOAT:
        raise call.refuse("of other than real numbers")
    return pieces


@table.builtin("interp2")
def _interp2(call: BuiltinCall) -> Code:
    count = 3 if len(call.takes(3, 7)) < 5 or call.args[3].kind.type is Type.TEXT else 5
    *nodes, z, across, down = (require_rank(each) for each in _numbers(call, count))
    method, beyond = call.word(count, *_SURFACES), call.args[count + 1 :]
    if z.kind.rank != 2 or {each.kind.rank for each in nodes} not in (set(), {1}, {2}):
        raise call.refuse()
    least = 4 if method == "spline" else 2
    message = f"interp2 needs {least} rows and columns or more"
    z = checked(call, z, f"min({{}}.shape) >= {least}", message=message)
    x, y = nodes or (code("np.arange({}.shape[{}]) + 1", z, axis) for axis in (1, 0))
    if not is_finite(call, count - 3):
        z = finite(z) if method == "spline" else code("_no_inf({})", z, kind=z.kind)
    if x.kind.rank == 2:
        x, y = code("{}[0]", x), code("{}[:, 0]", y)
    if method == "spline" and across.kind.is_vector:
        across = not_single(call, count - 2, across)
    down, kind = _lined_up(call, across, down)
    if beyond:
        require(call, "not np.isnan({} + {}).any()", across, down, message="no place may be NaN")
    if method != "linear":
        across, down = finite(across), finite(down)
    [outside] = beyond or [code("np.nan")]
    # Outside the nodes Octave's spline goes on, and SciPy's raises an error.
    filling = ", bounds_error=False, fill_value={}" if beyond or method != "spline" else ""
    template = f"scipy.interpolate.interpn({_SURFACES[method]}{filling})"
    values = code(template, y, x, z, down, across, outside, kind=kind, has_floats=True)
    return code("{}.item()", values, kind=kind) if kind.is_scalar else values


def _lined_up(call: BuiltinCall, across: Code, down: Code) -> tuple[Code, Kind]:
    """``down``, so that a row and a column of places span a grid; and the kind of the result."""
    form = across.kind.form
    if across.kind.is_vector and down.kind.is_vector and down.kind.form is not form:
        return code("{}[:, None]", down, kind=down.kind), MATRIX
    if down.kind.form is not form:
        raise call.refuse("at places of these shapes")
    return down, Kind(Type.FLOAT, form)
