"""Transfer functions, as their numerators and denominators."""

from pyported.migrate.kinds import FLOAT, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import COLUMN, ROW, several
from pyported.migrate.translate.builtins.context import parent, real_if_traced_so, require
from pyported.migrate.translate.builtins.guards import at_least, finite
from pyported.migrate.translate.builtins.operands import floats, reals, vector, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.convert import as_scalar, flattened, require_rank
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

ROOTS = Kind(Type.COMPLEX, Form.COLUMN, data_dependent=True)
_QUOTIENT = Kind(Type.FLOAT, Form.ROW, data_dependent=True)


def _polynomials(call: BuiltinCall, most: int = 2) -> list[Code]:
    return [finite(vector(floats(reals(arg)))) for arg in call.takes(2, most)[:2]]


def with_real_roots(call: BuiltinCall, results: Code, **kinds: Kind) -> Code:
    """The outputs. Later code takes a complex one as real if it always was when traced."""
    step = parent(call)
    if call.nargout < 2 or not isinstance(step, tree.Assign):
        raise call.refuse("with fewer than two outputs")
    parts = call.scope.unpacked(results, **kinds)
    for k, target in enumerate(step.targets[: len(parts)]):
        if isinstance(target, tree.Name) and parts[k].kind.type is Type.COMPLEX:
            parts[k] = real_if_traced_so(call, parts[k], call.scope.seen(step, target.id))
    return several(*parts)


def zeros_poles_and_gain(call: BuiltinCall, results: Code) -> Code:
    return with_real_roots(call, results, zeros=ROOTS, poles=ROOTS, gain=FLOAT)


@table.builtin("residue", "residuez")
def _residue(call: BuiltinCall) -> Code:
    function = "_partial_fractions" if call.name == "residue" else "_residuez"
    results, powers = call_code(function, *_polynomials(call)), COLUMN.of(Type.INT)
    return with_real_roots(
        call, results, residues=ROOTS, poles=ROOTS, quotient=_QUOTIENT, powers=powers
    )


@table.builtin("tf2zp")
def _tf2zp(call: BuiltinCall) -> Code:
    return zeros_poles_and_gain(call, call_code("_tf2zp", *_polynomials(call)))


@table.builtin("buttap")
def _buttap(call: BuiltinCall) -> Code:
    call.takes(1)
    return zeros_poles_and_gain(call, code("scipy.signal.buttap({})", at_least(call, 0, 1)))


@table.builtin("zp2tf", floats=True)
def _zp2tf(call: BuiltinCall) -> Code:
    *roots, gain = (require_rank(floats(arg)) for arg in call.takes(3))
    if any(each.kind.rank > 1 for each in roots):
        raise call.refuse("of a matrix")
    template = "_real_part(np.atleast_1d(np.poly({})))"
    b, a = (code(template, finite(flattened(each)), kind=ROW) for each in roots)
    gain = finite(as_scalar(reals(gain)))
    require(call, "{} != 0", gain, message="the gain must not be 0")
    return several(code("{} * {}", gain, b, kind=ROW), a)


@table.builtin("grpdelay", floats=True)
def _grpdelay(call: BuiltinCall) -> Code:
    if not call.nargout or (call.args[2:] and not call.args[2].kind.is_scalar):
        raise call.refuse("without outputs, or at given frequencies")
    given = *_polynomials(call, 3), *map(whole, call.args[2:])
    return call_code("_group_delay", *given, kind=outputs(COLUMN, COLUMN))


@table.builtin("impz", floats=True)
def _impz(call: BuiltinCall) -> Code:
    b, a = _polynomials(call, 3)
    if call.args[2:] and not call.args[2].kind.is_scalar:
        raise call.refuse("at given times")
    count = at_least(call, 2, 2) if call.args[2:] else code("_decay_length({}, {})", b, a)
    count = call.scope.temporary(count, "samples")
    template = "scipy.signal.lfilter({}, {}, scipy.signal.unit_impulse({}))"
    response = code(template, b, a, count, kind=COLUMN)
    times = code("np.arange({}, dtype=float)", count, kind=ROW)
    if not call.nargout:
        return code("plt.plot({}, {}, '^r')", times, response)
    return several(response, times)


@table.builtin("rat", floats=True)
def _rat(call: BuiltinCall) -> Code:
    given = [require_rank(floats(reals(arg))) for arg in call.takes(1, 2)]
    if call.nargout < 2 or any(each.kind.rank for each in given):
        raise call.refuse("of several numbers, or as text")
    return call_code("_rat", *given, kind=outputs(FLOAT, FLOAT))
