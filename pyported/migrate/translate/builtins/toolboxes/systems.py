"""Transfer functions as values, and their responses."""

from pyported.compat.graphics import is_line_format, short_format
from pyported.migrate.kinds import FLOAT, NOTHING, SYSTEM, Form, Type, outputs
from pyported.migrate.translate.builtins.common import COLUMN, ROW, several
from pyported.migrate.translate.builtins.context import real_if_traced_so, require
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.builtins.operands import floats, reals, vector
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.toolboxes.transfer import ROOTS
from pyported.migrate.translate.emit.code import Code, call_code, code, list_code
from pyported.migrate.translate.emit.ops.convert import as_scalar, flattened, require_rank
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_Curve = tuple[Code, list[str]]  # a system, and the format of its line if one is given


def _system(call: BuiltinCall, position: int = 0) -> Code:
    if call.args[position].kind.type is not Type.SYSTEM:
        raise call.refuse("of other than a transfer function")
    return call.args[position]


def _numbers(call: BuiltinCall, value: Code) -> Code:
    """One real number, or a vector of them."""
    if require_rank(value).kind.rank > 1 or value.kind.form is Form.EMPTY:
        raise call.refuse("of a matrix or of []")
    return reals(floats(value))


@table.builtin("tf")
def _tf(call: BuiltinCall) -> Code:
    given = call.takes(1, 2)
    if call.text(0) == "s" and not given[1:]:
        return code("_TransferFunction([1, 0])", kind=SYSTEM)
    if not given[1:] and given[0].kind.type is Type.SYSTEM:
        return given[0]
    if not given[1:] and not given[0].kind.is_scalar:
        raise call.refuse("of several gains")
    return call_code("_TransferFunction", *(_coefficients(call, x) for x in given), kind=SYSTEM)


def _coefficients(call: BuiltinCall, value: Code) -> Code:
    numbers = _numbers(call, value)
    is_listed = value.parts and all(part.kind.is_scalar for part in value.parts)
    if value.kind.type not in (Type.INT, Type.FLOAT):
        return numbers
    return list_code(*value.parts) if is_listed else value


@table.builtin("zpk")
def _zpk(call: BuiltinCall) -> Code:
    *roots, gain = (require_rank(floats(arg)) for arg in call.takes(3))
    if gain.kind.rank or any(each.kind.rank > 1 for each in roots):
        raise call.refuse("of a matrix")
    template = "_TransferFunction({2} * np.poly({0}), np.poly({1}))"
    return code(template, *map(flattened, roots), gain, kind=SYSTEM)


@table.builtin("pid")
def _pid(call: BuiltinCall) -> Code:
    gains = [as_scalar(reals(floats(arg))) for arg in call.takes(2, 3)]
    require(call, "{} != 0", gains[1], message="the integral gain must not be 0")
    return code("_TransferFunction({}, [1, 0])", list_code(*gains[2:], *gains[:2]), kind=SYSTEM)


@table.builtin("series", "parallel", "feedback")
def _connection(call: BuiltinCall) -> Code:
    given = call.takes(1, 3) if call.name == "feedback" else call.takes(2)
    are_systems = [each.kind.type is Type.SYSTEM for each in given]
    if not any(are_systems[:2]) or any(x.kind.rank for x in given):
        raise call.refuse("of other than transfer functions and gains")
    if call.name != "feedback":
        return binary("*" if call.name == "series" else "+", given[0], given[1])
    if not all(x.kind.type in (Type.SYSTEM, Type.INT, Type.FLOAT) for x in given):
        raise call.refuse("with these options")
    sign = [call.word(2, -1, 1)] if given[2:] else []
    return call_code("_feedback", *given[:2], *sign, kind=SYSTEM)


@table.builtin("pole", "zero", floats=True)
def _roots(call: BuiltinCall) -> Code:
    call.takes(1)
    found = _roots_of(_system(call), "den" if call.name == "pole" else "num")
    return real_if_traced_so(call, found, call.seen)


def _roots_of(system: Code, part: str) -> Code:
    return code("np.roots({}[{}])", system, part, kind=ROOTS)


@table.builtin("dcgain", floats=True)
def _dcgain(call: BuiltinCall) -> Code:
    call.takes(1)
    return code("_dcgain({})", _system(call), kind=FLOAT)


@table.builtin("tfdata", floats=True)
def _tfdata(call: BuiltinCall) -> Code:
    call.takes(2)
    if call.text(1) not in ("v", "vector"):
        raise call.refuse("without the option 'v'")
    system = call.scope.temporary(_system(call), "system")
    require(call, "{}['num'].any()", system, message="the numerator must not be 0")
    return several(*(code("{}[{}].copy()", system, x, kind=ROW) for x in ("num", "den")))


def _curves(call: BuiltinCall, grid: str) -> tuple[list[_Curve], Code]:
    """The systems with their formats, and the ``grid`` of times or frequencies that comes last."""
    *args, last = call.takes(1, 20)
    if not (args and last.kind.is_number and last.kind.is_vector):
        raise call.refuse(f"without a vector of {grid}, as each library chooses its own")
    curves: list[_Curve] = []
    for position, arg in enumerate(args):
        if curves and arg.text and is_line_format(arg.text) and not curves[-1][1]:
            curves[-1][1].append(short_format(arg.text)[0])
        else:
            curves.append((call.scope.temporary(_system(call, position), "system"), []))
    if call.nargout and (curves[1:] or curves[0][1]):
        raise call.refuse("of several systems, with outputs")
    return curves, _numbers(call, last)


def _labels(title: str, across: str, up: str) -> list[Code]:
    texts = {"title": title, "xlabel": across, "ylabel": up}
    steps = [call_code(f"plt.{name}", text) for name, text in texts.items() if text]
    return [*steps, code("plt.grid(True)")]


def _line(function: str, curve: _Curve, x: Code, y: Code) -> Code:
    system, style = curve
    label = {"label": str(system)} if system.is_variable else {}
    return call_code(f"plt.{function}", x, y, *style, kind=NOTHING, **label)


def _legend(curves: list[_Curve]) -> list[Code]:
    return [code("plt.legend()")] if curves[1:] else []


@table.builtin("step", "impulse", floats=True)
def _time_response(call: BuiltinCall) -> Code | list[Code]:
    curves, times = _curves(call, "times")
    times = call.scope.temporary(finite(times), "grid") if curves[1:] else finite(times)
    steps = []
    for curve in curves:
        found = call_code("_time_response", code(f"scipy.signal.{call.name}"), curve[0], times)
        t, y = call.scope.unpacked(found, times=COLUMN, response=COLUMN)
        if call.nargout:
            return several(y, t)
        steps.append(_line("plot", curve, t, y))
    return [*steps, *_labels(f"{call.name.title()} Response", "Time [s]", ""), *_legend(curves)]


@table.builtin("lsim", floats=True)
def _lsim(call: BuiltinCall) -> Code | list[Code]:
    given = [finite(vector(_numbers(call, arg))) for arg in call.takes(3)[1:]]
    if not all(arg.kind.is_vector for arg in call.args[1:]):
        raise call.refuse("of other than a signal and its times")
    found = call_code("_lsim", _system(call), *given)
    t, y = call.scope.unpacked(found, times=COLUMN, response=COLUMN)
    if call.nargout:
        return several(y, t)
    lines = [code("plt.plot({}, {})", t, y), code("plt.plot({}, {}, color='gray')", t, given[0])]
    return [*lines, *_labels("Linear Simulation Results", "Time [s]", "")]


@table.builtin("bode", floats=True)
def _bode(call: BuiltinCall) -> Code | list[Code]:
    curves, given = _curves(call, "frequencies")
    w = call.scope.temporary(given, "frequencies")
    if call.nargout:
        return call_code("_bode", curves[0][0], w, kind=outputs(COLUMN, COLUMN, w.kind))
    gains, phases = [], []
    for curve in curves:
        found = code("_bode({}, {})[:2]", curve[0], w)
        gain, phase = call.scope.unpacked(found, gain=COLUMN, phase=COLUMN)
        gains.append(_line("semilogx", curve, w, code("20 * np.log10({})", gain)))
        phases.append(_line("semilogx", curve, w, phase))
    upper = [*gains, *_labels("Bode Diagram", "", "Magnitude [dB]"), *_legend(curves)]
    lower = [*phases, *_labels("", "Frequency [rad/s]", "Phase [deg]")]
    return [code("plt.subplot(2, 1, 1)"), *upper, code("plt.subplot(2, 1, 2)"), *lower]


@table.builtin("pzmap")
def _pzmap(call: BuiltinCall) -> list[Code]:
    call.takes(1)
    if call.nargout:
        raise call.refuse("with outputs")
    system, steps = call.scope.temporary(_system(call), "system"), []
    for part, name, marker in ("den", "poles", "x"), ("num", "zeros", "o"):
        points = call.scope.temporary(_roots_of(system, part), name)
        steps.append(code("plt.plot({0}.real, {0}.imag, {1})", points, marker))
    return [*steps, *_labels("Pole-Zero Map", "Real Axis", "Imaginary Axis")]
