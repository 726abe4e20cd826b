"""Windows, filters and their responses."""

from pyported.migrate.kinds import COMPLEX, FLOAT, INT, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, ROW, complex_if, several
from pyported.migrate.translate.builtins.context import parent, require
from pyported.migrate.translate.builtins.guards import at_least, finite, finite_argument
from pyported.migrate.translate.builtins.operands import doubles, reals, vector, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.toolboxes.transfer import zeros_poles_and_gain
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_number,
    as_scalar,
    flattened,
    require_rank,
    with_floats,
)
from pyported.migrate.translate.emit.ops.operators import saturated
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_RIPPLES = {"butter": 0, "cheby1": 1, "cheby2": 1}  # how many follow the order

_WINDOWS = {
    **{name: f"np.{name}" for name in ("hamming", "hanning", "blackman", "bartlett")},
    **{name: f"scipy.signal.windows.{name}" for name in ("triang", "blackmanharris")},
    **{"hann": "np.hanning", "rectwin": "np.ones", "boxcar": "np.ones"},
}

table.define("dftmtx", "n", "scipy.linalg.dft({})", MATRIX.of(Type.COMPLEX))
table.define("db2pow", "r", "10 ** ({} / 10)", lambda x: x.of(Type.FLOAT), floats=True)
table.define("db2mag", "r", "10 ** ({} / 20)", lambda x: x.of(Type.FLOAT), floats=True)
table.define("mag2db", "r", "20 * _log10({})", lambda x: x.of(Type.FLOAT), floats=True)
table.define("pow2db", "r", "10 * _log10({})", lambda x: x.of(Type.FLOAT), floats=True)


@table.builtin(*_WINDOWS, floats=True)
def _window(call: BuiltinCall) -> Code:
    call.takes(1, 2 if call.name in ("hamming", "hann", "hanning", "blackman") else 1)
    if call.word(1, "symmetric", "periodic") == "periodic":
        longer = call_code(_WINDOWS[call.name], plus(at_least(call, 0, 2), 1), kind=COLUMN)
        return code("{}[:-1]", longer, kind=COLUMN)
    return call_code(_WINDOWS[call.name], at_least(call, 0, 1), kind=COLUMN)


def _refuse_unusual(call: BuiltinCall) -> None:
    """For the functions that take only words and real numbers, and no ``[]`` for a default."""
    for arg in call.args:
        if arg.kind.form is Form.EMPTY or arg.kind.type in (Type.BOOL, Type.COMPLEX):
            raise call.refuse("of [], logical values or complex numbers")


def _vectors(call: BuiltinCall, count: int, most: int | None = None) -> list[Code]:
    """The first ``count`` arguments as 1-D arrays of real numbers."""
    given = [require_rank(as_number(arg)) for arg in call.takes(count, most or count)[:count]]
    if any(x.kind.rank > 1 or x.kind.type not in (Type.INT, Type.FLOAT) for x in given):
        raise call.refuse("of a matrix, or of other than real numbers")
    return list(map(flattened, given))


def _signal(call: BuiltinCall, position: int) -> Code:
    signal = as_number(call.args[position])
    if not signal.kind.is_vector or signal.kind.type not in (Type.INT, Type.FLOAT, Type.COMPLEX):
        raise call.refuse("of other than a vector of numbers")
    return signal


def _assume_longer(call: BuiltinCall, signal: Code, length: int) -> None:
    """A caller may pass a vector so short that Octave takes it for something else."""
    if call.scope.function and signal.kind.is_vector and not signal.parts:
        message = f"{call.name} needs a vector of more than {length} numbers"
        call.scope.assume(call.node, code("len({}) > {}", signal, length), message)


def _like(signal: Code) -> Kind:
    return complex_if(signal.kind.of(Type.FLOAT), signal.kind)


@table.builtin("kaiser", floats=True)
def _kaiser(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    _, *beta = call.takes(1, 2)
    return code(
        "np.kaiser({}, {})", at_least(call, 0, 1), as_scalar(beta[0]) if beta else 0.5, kind=COLUMN
    )


@table.builtin(*_RIPPLES)
def _filter_design(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    count = 2 + _RIPPLES[call.name]
    _, *ripples, edges = call.takes(count, count + 2)[:count]
    words = call.args[count:]
    has_roots = call.nargout == 3 and call.name == "butter" and edges.kind.is_scalar
    if (call.nargout != 2 and not has_roots) or require_rank(edges).kind.rank > 1:
        raise call.refuse("with other outputs than a numerator and a denominator")
    is_analog = bool(words) and words[-1].text == "s"
    band = "lowpass" if edges.kind.is_scalar else "bandpass"
    if len(words) > is_analog:
        word = call.word(count, "low", "high", "stop", "bandpass", "pass")
        if edges.kind.is_scalar != (word in ("low", "high")) or words[1 + is_analog :]:
            raise call.refuse("with these options")
        band = {"high": "highpass", "stop": "bandstop"}.get(word, band)
    options = {"analog": True} if is_analog else {}
    given = [at_least(call, 0, 1), *map(as_scalar, ripples), edges]
    given += [constant(band)] if band != "lowpass" else []
    if has_roots:
        designed = call_code("scipy.signal.butter", *given, kind=ROW, **options, output="zpk")
        return zeros_poles_and_gain(call, designed)
    return call_code(f"scipy.signal.{call.name}", *given, kind=outputs(ROW, ROW), **options)


@table.builtin("fir1", floats=True)
def _fir1(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    order, edges, *rest = call.takes(2, 4)
    windows = [flattened(arg) for arg in rest if arg.kind.is_number]
    is_band = require_rank(edges).kind.is_vector
    if edges.kind.rank > 1 or len(rest) - len(windows) > 1 or windows[1:]:
        raise call.refuse()
    word = "bandpass" if is_band else "low"
    for position in (k for k, arg in enumerate(rest, 2) if not arg.kind.is_number):
        word = call.word(
            position, "bandpass", "pass", "stop", *([] if is_band else ["low", "high"])
        )
    if is_band:
        require(call, "len({}) == 2", edges, message="a band must have two edges")
    return call_code("_fir1", as_count(order), edges, word in ("low", "stop"), *windows, kind=ROW)


@table.builtin("bilinear")
def _bilinear(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    numerator, denominator = _vectors(call, 2, 3)
    if call.nargout != 2:
        raise call.refuse("with other outputs than a numerator and a denominator")
    period = as_scalar(call.takes(3)[2])  # where MATLAB takes the sampling frequency
    template = "scipy.signal.bilinear({}, {}, 1 / {})"
    return code(template, numerator, denominator, period, kind=outputs(ROW, ROW))


@table.builtin("buttord", "cheb1ord", "cheb2ord", "ellipord")
def _filter_order(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    given = call.takes(4, 5)[:4]
    is_band = call.name in ("buttord", "cheb1ord") and all(x.kind.is_vector for x in given[:2])
    if not all(each.kind.is_scalar for each in given[2 * is_band :]):
        raise call.refuse("of a band")
    options = {"analog": True} if call.args[4:] and call.word(4, "s") else {}
    function = "_ellipord" if call.name == "ellipord" else f"scipy.signal.{call.name}"
    if is_band:
        function, given = "_band_order", [code(function), *map(finite, given)]
    found = call_code(function, *given, kind=INT, **options)
    return found.having(outputs(INT, ROW if is_band else FLOAT))


@table.builtin("freqz")
def _freqz(call: BuiltinCall) -> Code | list[Code]:
    _refuse_unusual(call)
    numerator, *rest = call.takes(1, 5)
    polynomials = [require_rank(as_number(each)) for each in (numerator, *rest[:1])]
    if any(each.kind.rank > 1 for each in polynomials):
        raise call.refuse("of a matrix")
    _assume_longer(call, polynomials[0], 0)
    polynomials = [finite_argument(call, k, each) for k, each in enumerate(polynomials)]
    points, *rest = rest[1:] or [constant(512)]
    options: dict[str, Code | bool] = {}
    if rest and rest[0].kind.type is Type.TEXT:
        options["whole"] = call.word(3, "whole", "half") == "whole"
        rest.pop(0)
    if rest[1:] or not points.kind.is_number or require_rank(points).kind.rank > 1:
        raise call.refuse()
    options |= {"fs": as_scalar(rest[0])} if rest else {}
    form = points.kind.form
    if points.kind.is_scalar:  # how many frequencies, and not which
        points, form = as_count(points), Form.COLUMN
    if not call.nargout:
        if options.get("whole") or not points.kind.is_scalar:
            raise call.refuse("that draws the whole circle, or at given frequencies")
        points, options["include_nyquist"] = plus(points, 1), True
    found = call_code("scipy.signal.freqz", *polynomials, kind=COMPLEX, worN=points, **options)
    if call.nargout:
        return _response(call, found, form)
    return _drawn_response(call.scope.temporary(found, "response"), has_rate="fs" in options)


def _drawn_response(found: Code, has_rate: bool) -> list[Code]:
    frequencies = code("{}[0]" if has_rate else "{}[0] / np.pi", found)
    curves = {
        "Magnitude (dB)": code("20 * np.log10(np.abs({}[1]))", found),
        "Phase (degrees)": code("np.degrees(np.unwrap(np.angle({}[1])))", found),
    }
    steps = []
    for place, (label, values) in enumerate(curves.items(), 1):
        steps += [
            code("plt.subplot(2, 1, {})", place),
            code("plt.plot({}, {})", frequencies, values),
        ]
        steps += [code("plt.grid(True)"), code("plt.ylabel({})", label)]
    return [*steps, code("plt.xlabel({})", "Hz" if has_rate else "Frequency (pi rad/sample)")]


@table.graphics("zplane")
def _zplane(call: BuiltinCall) -> list[Code]:
    """Rows hold the coefficients of polynomials, and columns the zeros and poles themselves."""
    given = [require_rank(as_number(arg)) for arg in call.takes(2)]
    forms = {each.kind.form for each in given} - {Form.SCALAR}
    if call.nargout or forms not in ({Form.ROW}, {Form.COLUMN}):
        raise call.refuse("of other than two rows or two columns")
    given = [
        call.scope.temporary(flattened(each), name) for each, name in zip(given, "ba", strict=True)
    ]
    if forms == {Form.ROW}:
        length = code("max(len({}), len({}))", *given)
        given = [code("np.roots(np.pad({0}, (0, {1} - len({0}))))", x, length) for x in given]
    steps = []
    for points, name, marker in zip(given, ("zeros", "poles"), "ox", strict=True):
        points = call.scope.temporary(points, name)
        steps.append(code("plt.plot({0}.real, {0}.imag, {1})", points, marker))
    circle = code("plt.gca().add_patch(plt.Circle((0, 0), 1, fill=False))")
    return [*steps, circle, code("plt.axis('equal')")]


@table.builtin("filtic", floats=True)
def _filtic(call: BuiltinCall) -> Code:
    b, a, *past = map(finite, _vectors(call, len(call.takes(3, 4))))
    require(call, "{}[0] == 1", a, message="the denominator must start with 1")
    return call_code("scipy.signal.lfiltic", b, a, *past, kind=COLUMN)


@table.builtin("rectpuls", "tripuls", floats=True)
def _pulse(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    times, *given = map(as_number, call.takes(1, 2))
    width = as_scalar(given[0]) if given else constant(1)
    require(call, "{} > 0", width, message="the width of a pulse must be positive")
    template = "np.maximum(1 - 2 * np.abs({0}) / {1}, 0)"
    if call.name == "rectpuls":
        template = "1.0 * ((-{1} / 2 <= {0}) & ({0} < {1} / 2))"
    return code(template, finite(times), width, kind=times.kind.of(Type.FLOAT))


@table.builtin("audioread")
def _audioread(call: BuiltinCall) -> Code:
    [path] = call.takes(1)
    if not (path.text or ".wav").lower().endswith(".wav"):
        raise call.refuse("of other than a .wav file")
    seen = call.seen if call.nargout == 1 else None
    if isinstance(step := parent(call), tree.Assign) and isinstance(step.targets[0], tree.Name):
        seen = call.scope.seen(step, step.targets[0].id)
    kind = MATRIX if seen and seen.rank == 2 else COLUMN
    return code("_audioread({}, {})", as_text(path), kind.rank, kind=outputs(kind, FLOAT))


@table.builtin("audiowrite")
def _audiowrite(call: BuiltinCall) -> Code:
    path, samples, rate = call.takes(3)
    if not (path.text or "").lower().endswith(".wav"):
        raise call.refuse("of other than a .wav file whose name is written out")
    whole_samples = saturated(
        code("32768 * {}", finite(doubles(samples)), kind=samples.kind), Type.INT16
    )
    return code("scipy.io.wavfile.write({}, {}, {})", path, as_count(rate), whole_samples)


def _response(call: BuiltinCall, found: Code, form: Form) -> Code:
    """SciPy gives the frequencies first, and Octave last."""
    found = call.scope.temporary(found, "response") if call.nargout > 1 else found
    return several(
        code("{}[1]", found, kind=Kind(Type.COMPLEX, form), has_floats=True),
        code("{}[0]", found, kind=Kind(Type.FLOAT, form)),
    )


@table.builtin("freqs")
def _freqs(call: BuiltinCall) -> Code:
    numerator, denominator, _ = map(finite, _vectors(call, 3))
    if not call.nargout:
        raise call.refuse("that draws its own figure")
    at = finite(call.args[2])
    template = "np.polyval({0}, 1j * {2}) / np.polyval({1}, 1j * {2})"
    return code(template, numerator, denominator, at, kind=at.kind.of(Type.COMPLEX))


@table.builtin("cconv", floats=True)
def _cconv(call: BuiltinCall) -> Code:
    x, y = map(finite, _vectors(call, 2, 3))
    first = _signal(call, 0)
    _assume_longer(call, first, 1)
    counts = [at_least(call, 2, 2)] if call.args[2:] else []
    return call_code("_circular_convolution", x, y, *counts, kind=_like(first))


@table.builtin("medfilt1", floats=True)
def _medfilt1(call: BuiltinCall) -> Code:
    [values], signal = _vectors(call, 1, 2), _signal(call, 0)
    count = as_count(call.args[1]) if call.args[1:] else constant(3)
    require(call, "{} % 2", count, message="the length of the window must be odd")
    template = "scipy.ndimage.median_filter({}, {}, mode='constant')"
    return code(template, finite(with_floats(values)), count, kind=_like(signal))


@table.builtin("sgolayfilt", floats=True)
def _sgolayfilt(call: BuiltinCall) -> Code:
    [values], signal = _vectors(call, 1, 3), _signal(call, 0)
    degree, count = map(as_count, call.takes(3)[1:])
    require(call, "{} % 2", count, message="the length of the window must be odd")
    given = finite(values), count, degree
    return call_code("scipy.signal.savgol_filter", *given, kind=_like(signal))


@table.builtin("chebwin", "tukeywin", floats=True)
def _shaped_window(call: BuiltinCall) -> Code:
    _, *given = call.takes(1, 2)
    name, default = ("chebwin", 100) if call.name == "chebwin" else ("tukey", 0.5)
    shape = code("_positive({})", finite(as_scalar(reals(doubles(*given))))) if given else default
    return call_code(f"scipy.signal.windows.{name}", at_least(call, 0, 2), shape, kind=COLUMN)


@table.builtin("filtfilt", floats=True)
def _filtfilt(call: BuiltinCall) -> Code:
    (numerator, denominator), signal = _vectors(call, 2, 3), _signal(call, len(call.takes(3)) - 1)
    padding = code("3 * (max(len({}), len({})) - 1)", numerator, denominator)
    given = numerator, denominator, signal
    return call_code("scipy.signal.filtfilt", *given, kind=_like(signal), padlen=padding)


@table.builtin("xcorr")
def _xcorr(call: BuiltinCall) -> Code:
    rest = call.takes(1, 4)[1:]
    x = y = _signal(call, 0)
    scale = "none"
    if rest and rest[-1].kind.type is Type.TEXT:
        scale = call.word(len(rest), "none", "biased", "unbiased", "coeff")
        rest.pop()
    if rest and not require_rank(rest[0]).kind.is_scalar:
        y = _signal(call, 1)
        _assume_longer(call, rest.pop(0), 1)  # or else it is the largest lag
    if rest[1:]:
        raise call.refuse()
    kind = complex_if(x.kind.of(Type.FLOAT), x.kind, y.kind)
    if rest or scale != "none":
        given = finite(x), finite(y), as_count(rest[0]) if rest else constant(None), scale
        return call_code("_xcorr", *given, kind=outputs(kind, ROW.of(Type.INT)))
    count = code("len({})", x)
    if y is not x:
        count = call.scope.temporary(code("max(len({}), len({}))", x, y), "length")
        x, y = (code("np.pad({0}, (0, {1} - len({0})))", each, count) for each in (x, y))
    lags = code("np.arange(1 - {0}, {0})", count, kind=ROW.of(Type.INT))
    return several(
        code("np.correlate({}, {}, 'full')", finite(x), y if y is x else finite(y), kind=kind), lags
    )


@table.builtin("fftfilt", floats=True)
def _fftfilt(call: BuiltinCall) -> Code:
    weights, signal = map(finite, _vectors(call, 2))
    _assume_longer(call, signal, 1)
    return code("scipy.signal.lfilter({}, 1, {})", weights, signal, kind=_like(_signal(call, 1)))


@table.builtin("interp", "decimate", floats=True)
def _at_another_rate(call: BuiltinCall) -> Code:
    [signal], factor = _vectors(call, 1, 2), as_count(call.takes(2)[1])
    _assume_longer(call, signal, 1)
    return call_code(f"_{call.name}", finite(signal), factor, kind=_like(_signal(call, 0)))


@table.builtin("gausswin", floats=True)
def _gausswin(call: BuiltinCall) -> Code:
    _, *given = call.takes(1, 2)
    width = as_scalar(reals(doubles(*given))) if given else 2.5
    template = "np.exp(-0.5 * ({1} * np.linspace(-1, 1, {0})) ** 2)"
    return code(template, at_least(call, 0, 2), width, kind=COLUMN)


@table.builtin("chirp", floats=True)
def _chirp(call: BuiltinCall) -> Code:
    _refuse_unusual(call)
    times, *sweep = map(doubles, call.takes(4))
    turns = code("({1} + ({3} - {1}) / {2} * {0} / 2) * {0}", times, *map(as_scalar, sweep))
    template = "np.cos(2 * np.pi * _within({}, -1e6, 1e6))"
    return code(template, turns, kind=times.kind.of(Type.FLOAT))


@table.builtin("periodogram", floats=True)
def _periodogram(call: BuiltinCall) -> Code:
    [signal] = _vectors(call, 1, 4)
    if not call.nargout:
        raise call.refuse("that draws its own figure")
    conversions = {"window": vector, "count": as_count, "rate": as_scalar}
    options = {
        name: convert(reals(doubles(call.args[k])))
        for k, (name, convert) in enumerate(conversions.items(), 1)
        if call.is_given(k)
    }
    return call_code("_periodogram", finite(signal), kind=outputs(COLUMN, COLUMN), **options)


@table.builtin("impinvar")
def _impinvar(call: BuiltinCall) -> Code:
    given = [*map(finite, _vectors(call, 2, 3)), *(as_scalar(doubles(x)) for x in call.args[2:])]
    return call_code("_impinvar", *given, kind=outputs(ROW, ROW))


@table.builtin("hilbert", floats=True)
def _hilbert(call: BuiltinCall) -> Code:
    _vectors(call, 1)
    signal = _signal(call, 0)
    return code("scipy.signal.hilbert({})", signal, kind=signal.kind.of(Type.COMPLEX))


@table.builtin("dct", "idct", floats=True)
def _dct(call: BuiltinCall) -> Code:
    call.takes(1)
    signal = _signal(call, 0)
    return code(f"scipy.fft.{call.name}({{}}, norm='ortho')", finite(signal), kind=_like(signal))


@table.builtin("downsample", "upsample")
def _resample(call: BuiltinCall) -> Code:
    factor, signal = whole(call.takes(2, 3)[1]), _signal(call, 0)
    phase = whole(call.args[2]) if call.args[2:] else None
    if call.args[0].kind.type is Type.TEXT:
        raise call.refuse("of text")
    if phase:
        require(call, "0 <= {} < {}", phase, factor, message="the phase must be below the factor")
    if call.name == "downsample":
        if not call.scope.is_at_least(call.nodes[1], 1):
            call.scope.assume(call.node, code("{} > 0", factor), "the factor must be positive")
        template = "{0}[{2}::{1}]" if phase else "{0}[::{1}]"
        return code(template, signal, factor, phase, kind=signal.kind, view_of=signal)
    _assume_longer(call, signal, 1)
    padding = "({2}, {1} - 1 - {2})" if phase else "(0, {1} - 1)"
    template = f"np.pad({{0}}[:, None], ((0, 0), {padding})).ravel()"
    return code(template, as_float(signal), factor, phase, kind=_like(signal))


@table.builtin("square", "sawtooth", floats=True)
def _wave(call: BuiltinCall) -> Code:
    times, *shape = map(as_number, call.takes(1, 2))
    if times.kind.type is Type.COMPLEX or not all(each.kind.is_scalar for each in shape):
        raise call.refuse()
    if call.name == "square":  # its duty is a percentage
        duty = code("{} / 100", shape[0]) if shape else 0.5
        wave = code("np.where({} / (2 * np.pi) % 1 >= {}, -1.0, 1.0)", times, duty)
    else:
        wave = call_code(
            "scipy.signal.sawtooth", code("_within({}, -1e6, 1e6)", finite(times)), *shape
        )
    return code("{}" if times.kind.rank else "{}[()]", wave, kind=times.kind.of(Type.FLOAT))


@table.builtin("bitrevorder")
def _bitrevorder(call: BuiltinCall) -> Code:
    call.takes(1)
    signal = _signal(call, 0)
    template = "{0}.reshape([2] * int(np.log2(len({0})))).ravel(order='F')"
    return code(template, signal, kind=signal.kind, view_of=signal)
