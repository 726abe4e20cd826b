"""Polynomials, and the differences, filters and transforms of sampled values."""

from pyported.migrate.kinds import FLOAT, INT, SIZED_INTEGERS, Form, Kind, Type
from pyported.migrate.translate.builtins.axes import along
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, ROW, complex_if, several
from pyported.migrate.translate.builtins.context import is_argument_of, real_if_traced_so, require
from pyported.migrate.translate.builtins.guards import (
    checked,
    finite_argument,
    not_single,
    with_elements,
)
from pyported.migrate.translate.builtins.magnitudes import is_finite
from pyported.migrate.translate.builtins.operands import (
    doubles,
    floats,
    matrix,
    narrowed,
    not_empty,
    only_doubles,
    reals,
    vector,
    whole,
    widened,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, tuple_code
from pyported.migrate.translate.emit.ops.convert import (
    as_float,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

table.define("polyint", "f", "np.polyint(_not_empty({}))", ROW, floats=True)
table.define("polyint", "fr", "np.polyint(_not_empty({}), k=float({}))", ROW, floats=True)
table.define("polyder", "f", "_polyder({})", ROW, floats=True)
table.define("polyder", "ff", "_polyder(np.convolve({}, {}))", ROW, floats=True)
table.define("polyvalm", "fF", "_matrix_polyval({}, {})", MATRIX, floats=True)


@table.builtin("polyval", floats=True)
def _polyval(call: BuiltinCall) -> Code:
    p, x = (doubles(arg) for arg in call.takes(2, 4)[:2])
    kind = complex_if(x.kind.of(Type.FLOAT), p.kind, x.kind)
    call.ignore(2)  # only the second output needs the report on the fit
    if call.is_given(3):
        x = code("({0} - {1}[0]) / {1}[1]", x, vector(reals(call.args[3])), kind=kind)
    x = as_float(x) if p.kind.type is Type.INT or x.kind.rank else x
    is_plain = is_finite(call, 1) and not call.is_given(3) and kind.type is Type.FLOAT
    return call_code("np.polyval" if is_plain else "_polyval", flattened(p), x, kind=kind)


@table.builtin("polyfit", floats=True)
def _polyfit(call: BuiltinCall) -> Code:
    x, y = (flattened(only_doubles(arg)) for arg in call.takes(3)[:2])
    if call.args[2].kind.type is Type.BOOL:
        raise call.refuse("with a mask for its terms")
    degree, kind = whole(call.args[2]), complex_if(ROW, x.kind, y.kind)
    x = call.scope.temporary(x, "points")
    if len(x.parts) <= (degree.number or len(x.parts)):
        # With too few points Octave lowers the degree, and NumPy spreads the coefficients.
        require(
            call, "len({}) > {}", x, degree, message="polyfit needs more points than its degree"
        )
    scaling = code("np.array([np.mean({0}), np.std({0}, ddof=1)])", x, kind=ROW)
    if call.nargout > 2:
        scaling = call.scope.temporary(scaling, "scaling")
        x = call.scope.temporary(code("({0} - {1}[0]) / {1}[1]", x, scaling, kind=ROW), "scaled")
    fit = code("np.polyfit({}, {}, {})", x, finite_argument(call, 1, y), degree, kind=kind)
    if call.nargout < 2 or (1 in call.unused and call.nargout == 2):
        return several(fit, constant(None))
    if kind.type is Type.COMPLEX or call.args[1].kind.rank != 1:
        raise call.refuse("of complex numbers or a matrix, with a report")
    fit = call.scope.temporary(fit, "coefficients")
    fields = {"yf": y.kind.of(Type.FLOAT), "X": MATRIX, "R": MATRIX, "C": MATRIX}
    report = Kind(Type.STRUCT, fields=tuple((fields | {"df": INT, "normr": FLOAT}).items()))
    details = call_code("_polyfit_report", as_float(x), y, fit, kind=report)
    return several(fit, details, scaling)


@table.builtin("roots", floats=True)
def _roots(call: BuiltinCall) -> Code:
    roots = code("np.roots({})", flattened(narrowed(floats(*call.takes(1)))), kind=COLUMN)
    return real_if_traced_so(call, roots, call.seen)


@table.builtin("poly", floats=True)
def _poly(call: BuiltinCall) -> Code:
    array = require_rank(floats(*call.takes(1)))
    kind = complex_if(ROW, array.kind)
    return code(
        "np.atleast_1d(np.poly({}))", array if array.kind.rank else flattened(array), kind=kind
    )


@table.builtin("legendre", floats=True)
def _legendre(call: BuiltinCall) -> Code:
    x = require_rank(reals(floats(call.takes(2)[1])))
    if x.kind.rank > 1:
        raise call.refuse("of a matrix")
    degree = code("_within({}, 1, 50)", whole(call.args[0]), kind=INT)
    degree = call.scope.temporary(degree, "degree")
    orders = "np.arange({0} + 1)[:, None]" if x.kind.rank else "np.arange({0} + 1)"
    template = f"scipy.special.lpmv({orders}, {{0}}, _within(_finite({{1}}), -1, 1))"
    return code(template, degree, not_empty(x), kind=MATRIX if x.kind.rank else COLUMN)


@table.builtin("conv", floats=True)
def _conv(call: BuiltinCall) -> Code:
    x, y = (require_rank(widened(arg)) for arg in call.takes(2, 3)[:2])
    shape = call.word(2, "full", "same", "valid")
    kind = complex_if(FLOAT.shaped(_form_of_convolution(call, x, y, shape)), x.kind, y.kind)
    x, y = vector(as_float(x) if y.kind.type is Type.INT else x), vector(y)
    if not (y.parts and all(part.number for part in y.parts)):
        x = finite_argument(call, 0, x)  # to Octave, a weight of 0 hides Inf and NaN
    templates = {
        "full": "np.convolve({0}, {1})",
        "same": "np.convolve({0}, {1})[len({1}) // 2 :][: len({0})]",
        "valid": "np.convolve({0}, {1})[len({1}) - 1 : len({0})]",
    }
    return code(templates[shape], x, y, kind=kind)


def _form_of_convolution(call: BuiltinCall, x: Code, y: Code, shape: str) -> Form:
    """That of the first vector or, for the full result, of the longer."""
    forms = [side.kind.form for side in (x, y) if side.kind.is_vector] or [Form.ROW]
    if shape != "full" or len(set(forms)) == 1:
        return forms[0]
    form = call.seen.form if call.seen and call.seen.is_vector else forms[0]
    test = "len({}) > len({})" if form is forms[0] else "len({}) <= len({})"
    require(call, test, x, y, message=f"the {form.value} given to conv must be the longer")
    return form


@table.builtin("conv2", "filter2", floats=True)
def _conv2(call: BuiltinCall) -> Code:
    arrays = [floats(widened(arg)) for arg in call.takes(2, 4) if arg.kind.type is not Type.TEXT]
    shapes = ("same", "full", "valid") if call.name == "filter2" else ("full", "same", "valid")
    shape = call.word(len(arrays), *shapes)
    kind = complex_if(MATRIX, *(array.kind for array in arrays))
    match call.name, arrays:
        case "conv2", [image, kernel]:
            kernel = matrix(kernel)
        case "conv2", [down, across, image]:
            kernel = code("np.outer({}, {})", vector(down), vector(across))
        case "filter2", [kernel, image]:
            kernel = code("np.flip({})", matrix(kernel))
        case _:
            raise call.refuse()
    options = [] if shape == "full" else [shape]
    return call_code("_conv2", matrix(image), kernel, *options, kind=kind)


@table.builtin("deconv", floats=True)
def _deconv(call: BuiltinCall) -> Code:
    dividend, divisor = (vector(floats(arg)) for arg in call.takes(2))
    if dividend.kind.form is not divisor.kind.form or not call.args[1].kind.is_vector:
        raise call.refuse("of anything but two rows or two columns")
    kind = complex_if(dividend.kind.of(Type.FLOAT), dividend.kind, divisor.kind)
    operands = (finite_argument(call, k, each) for k, each in enumerate([dividend, divisor]))
    both = code("scipy.signal.deconvolve({}, {})", *operands)
    if call.nargout > 1:
        both = call.scope.temporary(both, "division")
    # Of a shorter dividend SciPy's quotient is empty, and Octave's is 0.
    quotient = code(
        "np.resize({0}[0], max(len({1}) - len({2}), 0) + 1)", both, dividend, divisor, kind=kind
    )
    return several(quotient, code("{}[1]", both, kind=kind))


@table.builtin("filter", probed_argument=2, floats=True)
def _filter(call: BuiltinCall) -> Code:
    numerator, denominator, signal = (doubles(arg) for arg in call.takes(3, 5)[:3])
    coefficients = [x if x.kind.is_scalar else flattened(x) for x in (numerator, denominator)]
    samples = signal if require_rank(signal).kind.rank else flattened(signal)
    operand = along(call, not_empty(as_float(samples)), *call.args[4:], position=2)
    sources = [arg.kind for arg in call.args[:4]]
    kind = complex_if(operand.array.kind.of(Type.FLOAT), *sources)
    axis = {"axis": operand.axis} if operand.axis else {}
    if operand.is_trivial:
        raise call.refuse("along a dimension of size 1")
    if call.nargout < 2 and not call.is_given(3):
        result = call_code("scipy.signal.lfilter", *coefficients, operand.array, kind=kind, **axis)
        return as_scalar(result) if signal.kind.is_scalar else result
    if axis:
        raise call.refuse("of a matrix, with the filter's state")
    state = code("np.zeros(max(np.size({}), np.size({})) - 1)", *coefficients)
    if call.is_given(3):
        state = flattened(floats(call.args[3]))
    samples = with_elements(call, 2, operand.array)  # of none, SciPy forgets the state
    both = call_code("scipy.signal.lfilter", *coefficients, samples, zi=state)
    if call.nargout > 1:
        both = call.scope.temporary(both, "filtered")
    result = code("{}[0]", both, kind=kind)
    final = code("{}[1]", both, kind=kind.shaped(Form.COLUMN))
    return several(as_scalar(result) if signal.kind.is_scalar else result, final)


@table.builtin("detrend", floats=True)
def _detrend(call: BuiltinCall) -> Code:
    values = reals(floats(call.takes(1, 2)[0]))
    if not values.kind.is_vector:
        raise call.refuse("of anything but a vector")
    is_constant = call.word(1, "linear", "constant", 1, 0) in ("constant", 0)
    template = "{0} - np.mean({0})" if is_constant else "scipy.signal.detrend({})"
    return code(template, finite_argument(call, 0, values), kind=values.kind)


@table.builtin("gradient", probed_argument=0, floats=True)
def _gradient(call: BuiltinCall) -> Code:
    values, *spacings = (require_rank(only_doubles(arg)) for arg in call.takes(1, 3))
    kind = complex_if(values.kind.of(Type.FLOAT), values.kind)
    if values.kind.rank not in (1, 2) or len(spacings) > values.kind.rank:
        raise call.refuse()
    if values.kind.rank == 1:
        return _slopes(values, spacings, None, kind)
    if call.nargout > 1 and len(spacings) == 1 and not spacings[0].kind.is_scalar:
        raise call.refuse("of a matrix, with one vector for both directions")
    # Octave's first output goes along the rows.
    across = _slopes(values, spacings[:1], 1, kind)
    return several(across, _slopes(values, spacings[-1:], 0, kind))


def _slopes(values: Code, spacing: list[Code], axis: int | None, kind: Kind) -> Code:
    options = {} if axis is None else {"axis": axis}
    if not spacing or spacing[0].kind.is_scalar:
        return call_code("np.gradient", values, *map(reals, spacing), kind=kind, **options)
    # Between uneven points Octave divides plain differences, and NumPy weighs them.
    steps = code("np.gradient({})", vector(reals(spacing[0])))
    template = "{} / {}[:, None]" if axis == 0 else "{} / {}"
    return code(template, call_code("np.gradient", values, kind=kind, **options), steps, kind=kind)


@table.builtin("fft", "ifft", probed_argument=0, floats=True)
def _fourier(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    samples = doubles(array) if options else widened(array)
    if array.kind.type in SIZED_INTEGERS:  # one of them would keep its class
        samples = checked(call, samples, "np.size({}) != 1", message="fft needs several integers")
    operand = along(call, not_empty(samples), *options[1:])
    length = {"n": whole(options[0])} if call.is_given(1) else {}
    if operand.is_trivial:
        if length:
            raise call.refuse("along a dimension of size 1")
        return as_float(only_doubles(array))
    samples = operand.array
    if length and samples.kind.form is Form.ROW and not options[1:]:
        samples = not_single(call, 0, samples)
    samples, kind = finite_argument(call, 0, samples), samples.kind.of(Type.COMPLEX)
    result = operand.applied(f"np.fft.{call.name}", kind, samples, **length)
    return _as_octave_holds(call, result)


@table.builtin("fft2", "ifft2", floats=True)
def _fourier_of_matrix(call: BuiltinCall) -> Code:
    array, *sizes = call.takes(1) if len(call.args) < 3 else call.takes(3)
    shape = [tuple_code(*map(whole, sizes))] if sizes else []
    kind = MATRIX.of(Type.COMPLEX)
    samples = finite_argument(call, 0, matrix(widened(array)))
    result = call_code(f"np.fft.{call.name}", samples, *shape, kind=kind)
    return _as_octave_holds(call, result)


def _as_octave_holds(call: BuiltinCall, transform: Code) -> Code:
    """An inverse transform is real if the spectrum is symmetric, where NumPy's is complex."""
    was_real = call.seen is not None and call.seen.type is not Type.COMPLEX
    is_inverse = call.name.startswith("i") and not is_argument_of(call, "abs", "real")
    return reals(transform) if was_real and is_inverse else transform


@table.builtin("interpft", floats=True)
def _interpft(call: BuiltinCall) -> Code:
    values, count = reals(floats(call.takes(2)[0])), whole(call.args[1])
    if not values.kind.is_vector:
        raise call.refuse("of anything but a vector")
    require(call, "1 < len({}) <= {}", values, count, message="interpft must not drop points")
    samples = finite_argument(call, 0, values)
    return code("scipy.signal.resample({}, {})", samples, count, kind=values.kind.of(Type.FLOAT))


@table.builtin("fftshift", "ifftshift")
def _fftshift(call: BuiltinCall) -> Code:
    array = require_rank(call.takes(1, 2)[0])
    if not array.kind.is_number:
        raise call.refuse("of text or cells")
    if call.args[1:]:
        operand = along(call, array, call.args[1])
        if operand.is_trivial:
            return array
        axes = [operand.axis] if operand.axis else []
        return call_code(f"np.fft.{call.name}", operand.array, *axes, kind=operand.array.kind)
    return code(f"np.fft.{call.name}({{}})", array, kind=array.kind) if array.kind.rank else array


@table.builtin("unwrap", probed_argument=0, floats=True)
def _unwrap(call: BuiltinCall) -> Code:
    operand = along(call, floats(reals(*call.takes(1))))
    if operand.is_trivial:
        return operand.array
    # Far beyond these limits, the two round the multiples of 2 pi differently.
    angles = code("_within({}, -1e9, 1e9)", finite_argument(call, 0, operand.array))
    return operand.applied("np.unwrap", operand.array.kind, angles)
