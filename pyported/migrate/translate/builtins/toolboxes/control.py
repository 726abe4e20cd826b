"""The matrices of linear control systems."""

from pyported.migrate.kinds import Form, Type
from pyported.migrate.translate.builtins.common import MATRIX
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.convert import as_matrix, as_number, flattened
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_TEMPLATES = {
    "ctrb": "np.hstack([np.linalg.matrix_power({0}, k) @ {1} for k in range(len({0}))])",
    "obsv": "np.vstack([{1} @ np.linalg.matrix_power({0}, k) for k in range(len({0}))])",
    "lyap": "scipy.linalg.solve_continuous_lyapunov({0}, -{1})",
    "dlyap": "scipy.linalg.solve_discrete_lyapunov({0}, {1})",
    "care": "scipy.linalg.solve_continuous_are({0}, {1}, {2}, {3})",
    "dare": "scipy.linalg.solve_discrete_are({0}, {1}, {2}, {3})",
    "lqr": "np.linalg.solve({3}, {1}.T @ scipy.linalg.solve_continuous_are({0}, {1}, {2}, {3}))",
}


def _matrices(call: BuiltinCall, values: list[Code]) -> list[Code]:
    given = [as_matrix(as_number(value)) for value in values]
    if any(x.kind.type not in (Type.INT, Type.FLOAT) or x.kind.rank > 2 for x in given):
        raise call.refuse("of other than real matrices")
    return [call.scope.temporary(each, "matrix") for each in given]


def _gain(call: BuiltinCall, gain: Code) -> Code:
    """A system with one input has a row of gains."""
    if call.args[1].kind.form is Form.COLUMN:
        return code("{}[0]", gain, kind=MATRIX.shaped(Form.ROW))
    return gain


@table.builtin(*_TEMPLATES)
def _of_matrices(call: BuiltinCall) -> Code:
    template = _TEMPLATES[call.name]
    given = _matrices(call, call.takes(4 if "{3}" in template else 2))
    if call.name in ("ctrb", "obsv"):
        given[0] = call.scope.temporary(finite(given[0]), "system")
    elif call.name.endswith("lyap"):
        is_symmetric = code("np.array_equal({0}, {0}.T)", given[1])
        call.scope.assume(call.node, is_symmetric, "the second matrix must be symmetric")
    result = code(template, *given, kind=MATRIX)
    return _gain(call, result) if call.name == "lqr" else result


@table.builtin("place")
def _place(call: BuiltinCall) -> Code:
    *system, poles = call.takes(3)
    if system[1].kind.form is not Form.COLUMN:
        raise call.refuse("with several inputs, for which many gains place the same poles")
    template = "scipy.signal.place_poles({}, {}, {}).gain_matrix"
    return _gain(call, code(template, *_matrices(call, system), flattened(as_number(poles))))


@table.builtin("acker")
def _acker(call: BuiltinCall) -> Code:
    *system, poles = call.takes(3)
    if system[1].kind.form is not Form.COLUMN:
        raise call.refuse("with several inputs")
    given = *_matrices(call, system), flattened(as_number(poles))
    return code("_ackermann({}, {}, {})", *given, kind=MATRIX.shaped(Form.ROW))
