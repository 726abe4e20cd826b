"""Probability distributions, and distances between observations."""

from typing import NamedTuple

from pyported.migrate.kinds import Form, Type
from pyported.migrate.translate.builtins.common import MATRIX, ROW
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.toolboxes.checks import finite
from pyported.migrate.translate.emit.code import Code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_matrix, as_number
from pyported.migrate.translate.emit.ops.operators import broadcast
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()


class _Distribution(NamedTuple):
    name: str  # in scipy.stats
    arguments: str  # SciPy's, from Octave's parameters {1}, {2}
    has_defaults: bool = False  # the parameters may be left out
    density: str = "pdf"


_DISTRIBUTIONS = {
    "norm": _Distribution("norm", "{1}, {2}", has_defaults=True),
    "unif": _Distribution("uniform", "{1}, {2} - {1}", has_defaults=True),
    "exp": _Distribution("expon", "scale={1}"),
    "t": _Distribution("t", "{1}"),
    "chi2": _Distribution("chi2", "{1}"),
    "f": _Distribution("f", "{1}, {2}"),
    "gam": _Distribution("gamma", "{1}, scale={2}"),
    "beta": _Distribution("beta", "{1}, {2}"),
    "bino": _Distribution("binom", "{1}, {2}", density="pmf"),
    "poiss": _Distribution("poisson", "{1}", density="pmf"),
}
_METRICS = ("euclidean", "cityblock", "chebychev", "cosine")


def _real(call: BuiltinCall, values: list[Code]) -> list[Code]:
    given = list(map(as_number, values))
    if any(each.kind.type not in (Type.INT, Type.FLOAT, Type.UNKNOWN) for each in given):
        raise call.refuse("of other than real numbers")
    return given


@table.builtin(
    *(prefix + ending for prefix in _DISTRIBUTIONS for ending in ("pdf", "cdf")),
    *(f"{prefix}inv" for prefix, each in _DISTRIBUTIONS.items() if each.density == "pdf"),
    floats=True,
)
def _distribution(call: BuiltinCall) -> Code:
    distribution = _DISTRIBUTIONS[call.name[:-3]]
    method = {"pdf": distribution.density, "cdf": "cdf", "inv": "ppf"}[call.name[-3:]]
    function = f"scipy.stats.{distribution.name}.{method}"
    if len(call.args) == 1 and distribution.has_defaults:
        [x] = _real(call, call.args)
        return code(f"{function}({{}})", x, kind=x.kind.of(Type.FLOAT))
    given, kind = broadcast(*_real(call, call.takes(3 if "{2}" in distribution.arguments else 2)))
    return code(f"{function}({{0}}, {distribution.arguments})", *given, kind=kind.of(Type.FLOAT))


@table.builtin("pdist", "pdist2", floats=True)
def _distances(call: BuiltinCall) -> Code:
    count = 1 if call.name == "pdist" else 2
    points = [finite(as_matrix(each)) for each in _real(call, call.takes(count, count + 1)[:count])]
    metric = call.word(count, *_METRICS).replace("chebychev", "chebyshev")
    if count == 1:
        return code("scipy.spatial.distance.pdist({}, {})", *points, constant(metric), kind=ROW)
    return code("scipy.spatial.distance.cdist({}, {}, {})", *points, metric, kind=MATRIX)


@table.builtin("squareform")
def _squareform(call: BuiltinCall) -> Code:
    [distances] = _real(call, call.takes(1))
    if distances.kind.form not in (Form.ROW, Form.COLUMN, Form.MATRIX):
        raise call.refuse()
    call.scope.assume(call.node, code("np.size({})", distances), "there must be some distances")
    kind = MATRIX if distances.kind.is_vector else ROW
    return code("scipy.spatial.distance.squareform({})", distances, kind=kind)
