"""Interpolation, signals, integrals, optimizers, sparse matrices and images."""

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    several,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus, tuple_code
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_int,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_INTERPOLANTS = {
    "linear": "scipy.interpolate.make_interp_spline({0}, {1}, k=1)",
    "spline": "scipy.interpolate.CubicSpline({0}, {1})",
    "pchip": "scipy.interpolate.PchipInterpolator({0}, {1})",
}

table.define("speye", "n", "np.eye({})", MATRIX, floats=True)
table.define("speye", "nn", "np.eye({}, {})", MATRIX, floats=True)
table.define(
    "spdiags", "Mvnn", "scipy.sparse.dia_array(({}.T, {}), shape=({}, {})).toarray()", MATRIX
)
table.define("hamming hanning blackman bartlett", "n", "np.{name}({})", COLUMN)
table.delegate("full", "x", lambda x: x)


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


@table.builtin("sparse")
def _sparse(call: BuiltinCall) -> Code:
    call.note("assumed", "a sparse matrix is held as a full one")
    args = call.takes(1, 6)
    if len(args) == 1:
        return args[0]
    if len(args) == 2:
        return code("np.zeros(({}, {}))", *map(as_count, args), kind=MATRIX)
    rows, columns = (plus(as_int(flattened(arg)), -1) for arg in args[:2])
    if args[2].kind.is_scalar:
        values = code("np.full(len({}), {}, dtype=float)", rows, args[2])
    else:
        values = flattened(args[2])
    shape = {"shape": tuple_code(*map(as_count, args[3:5]))} if len(args) > 3 else {}
    entries = code("({}, ({}, {}))", values, rows, columns)
    made = call_code("scipy.sparse.coo_array", entries, kind=MATRIX, **shape)
    kind = MATRIX.of(values.kind.type) if values.kind.is_number else MATRIX
    return code("{}.toarray()", made, kind=kind)


@table.builtin("imread")
def _imread(call: BuiltinCall) -> Code:
    kind = call.seen or Kind(Type.UINT8, Form.ARRAY, 3)
    return code("np.array(Image.open({}))", as_text(*call.takes(1)), kind=kind)


@table.builtin("imwrite")
def _imwrite(call: BuiltinCall) -> Code:
    image, path = call.takes(2)
    if image.kind.type is not Type.UINT8:
        image = code("saturate(255 * {}, np.uint8)", image)
    return code("Image.fromarray({}).save({})", image, as_text(path))
