"""Polynomials, and the differences, filters and transforms of sampled values."""

from pyported.migrate.kinds import Kind, Type
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    ROW,
    complex_if,
    like_first,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.convert import flattened, require_rank
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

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


@table.builtin("fftshift", "ifftshift")
def _fftshift(call: BuiltinCall) -> Code:
    array = require_rank(*call.takes(1))
    return code(f"np.fft.{call.name}({{}})", array, kind=array.kind) if array.kind.rank else array


@table.builtin("roots")
def _roots(call: BuiltinCall) -> Code:
    kind = complex_if(COLUMN, call.seen or Kind(Type.COMPLEX))
    return code("np.roots({})", flattened(*call.takes(1)), kind=kind)


@table.builtin("filter")
def _filter(call: BuiltinCall) -> Code:
    numerator, denominator, signal = call.takes(3)
    coefficients = (x if x.kind.is_scalar else flattened(x) for x in (numerator, denominator))
    samples = signal if require_rank(signal).kind.rank else flattened(signal)
    kind = complex_if(like_first(signal.kind), numerator.kind, denominator.kind, signal.kind)
    axis = {"axis": 0} if signal.kind.rank > 1 else {}
    return call_code("scipy.signal.lfilter", *coefficients, samples, kind=kind, **axis)
