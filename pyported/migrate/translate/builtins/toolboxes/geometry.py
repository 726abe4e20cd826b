"""Polygons, scattered points, and fields on a grid."""

from pyported.migrate.kinds import FLOAT, Form, Type, outputs
from pyported.migrate.translate.builtins.common import MATRIX, several
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.builtins.operands import floats, reals, vector
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_scalar, require_rank
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()


def _numbers(call: BuiltinCall, least: int, most: int | None = None) -> list[Code]:
    return [finite(require_rank(reals(floats(arg)))) for arg in call.takes(least, most)]


@table.builtin("polyarea", floats=True)
def _polyarea(call: BuiltinCall) -> Code:
    x, y = map(vector, _numbers(call, 2))
    return code("abs({0} @ (np.roll({1}, -1) - np.roll({1}, 1))) / 2", x, y, kind=FLOAT)


@table.builtin("inpolygon")
def _inpolygon(call: BuiltinCall) -> Code:
    x, y, *corners = _numbers(call, 4)
    kind = x.kind.of(Type.BOOL)
    if x.kind.form is not y.kind.form:
        raise call.refuse("of coordinates in two shapes")
    return call_code("_inpolygon", x, y, *map(vector, corners), kind=outputs(kind, kind))


@table.builtin("griddata", floats=True)
def _griddata(call: BuiltinCall) -> Code:
    *known, across, down = _numbers(call, 5)
    if across.kind.form is not down.kind.form or across.kind.rank not in (0, 2):
        raise call.refuse("at other than one place or a grid of them")
    if across.kind.rank:
        require(call, "min({}.shape) > 1", across, message="a grid needs several rows and columns")
    found = call_code("_griddata", *map(vector, known), across, down)
    return found.having(across.kind.of(Type.FLOAT))


@table.builtin("del2", floats=True)
def _del2(call: BuiltinCall) -> Code:
    values, *steps = _numbers(call, 1, 3)
    if values.kind.form is not Form.MATRIX or any(step.kind.rank for step in steps):
        raise call.refuse("of other than a matrix with even steps")
    return call_code("_del2", values, *map(as_scalar, steps), kind=MATRIX)


@table.builtin("divergence", "curl", floats=True)
def _of_plane_field(call: BuiltinCall) -> Code:
    *grid, u, v = given = _numbers(call, 2, 4)
    if len(given) == 3 or any(each.kind.form is not Form.MATRIX for each in given):
        raise call.refuse("of other than a field over a plane")
    steps = [constant(1)] * 2
    if grid:
        steps = [code("_even_step({}[0])", grid[0]), code("_even_step({}[:, 0])", grid[1])]
    if call.name == "divergence":
        template = "np.gradient({0}, {2}, axis=1) + np.gradient({1}, {3}, axis=0)"
        return code(template, u, v, *steps, kind=MATRIX)
    template = "np.gradient({1}, {2}, axis=1) - np.gradient({0}, {3}, axis=0)"
    curl = code(template, u, v, *steps, kind=MATRIX)
    if call.nargout < 2:  # Octave then gives the angular velocity
        return code("({}) / 2", curl, kind=MATRIX)
    curl = call.scope.temporary(curl, "curl")
    return several(curl, code("{} / 2", curl, kind=MATRIX))
