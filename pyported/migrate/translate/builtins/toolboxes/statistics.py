"""Probability distributions, the shape of a sample, and distances between observations."""

from typing import NamedTuple

from pyported.migrate.kinds import FLOAT, Form, Type
from pyported.migrate.translate.builtins.common import MATRIX, ROW
from pyported.migrate.translate.builtins.context import assume, require
from pyported.migrate.translate.builtins.guards import finite, with_elements
from pyported.migrate.translate.builtins.operands import whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_matrix, as_number
from pyported.migrate.translate.emit.ops.operators import binary, broadcast
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()


class _Distribution(NamedTuple):
    name: str  # in scipy.stats
    arguments: str  # SciPy's, from Octave's parameters {1}, {2}
    has_defaults: bool = False  # the parameters may be left out
    density: str = "pdf"
    first_positive: int = 1  # the parameters from this one on must be above 0


_DISTRIBUTIONS = {
    "norm": _Distribution("norm", "{1}, {2}", has_defaults=True, first_positive=2),
    "unif": _Distribution("uniform", "{1}, {2} - {1}", has_defaults=True, first_positive=3),
    "exp": _Distribution("expon", "scale={1}"),
    "t": _Distribution("t", "{1}"),
    "chi2": _Distribution("chi2", "{1}"),
    "f": _Distribution("f", "{1}, {2}"),
    "gam": _Distribution("gamma", "{1}, scale={2}"),
    "beta": _Distribution("beta", "{1}, {2}"),
    "wbl": _Distribution("weibull_min", "{2}, scale={1}"),
    "logn": _Distribution("lognorm", "{2}, scale=np.exp(_no_inf({1}))", first_positive=2),
    "rayl": _Distribution("rayleigh", "scale={1}"),
    "geo": _Distribution("geom", "{1}, loc=-1", density="pmf"),
    "bino": _Distribution("binom", "{1}, {2}", density="pmf", first_positive=3),
    "poiss": _Distribution("poisson", "{1}", density="pmf"),
}
# Outside these magnitudes, Octave's search for a quantile stops short of it.
_RESOLVED = {"tinv": "0, 500", "finv": "1e-6, 1e6", "betainv": "1e-6, 1 - 1e-6"}
# Elsewhere, one library gives NaN and the other a number.
_PLACES = {
    **dict.fromkeys(("fpdf", "poisscdf"), "_no_inf({0})"),
    **{"raylpdf": "_not_negative(_no_inf({0}))", "geocdf": "_bits({0})"},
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
    # At a scale or a shape of 0 or Inf, Octave gives the limit and SciPy NaN.
    for parameter in given[distribution.first_positive :]:
        if (parameter.number or 0) <= 0:
            template = "{} not in (0, np.inf)"
            if not parameter.kind.is_scalar:
                template = "not np.isin({}, (0, np.inf)).any()"
            assume(
                call,
                template,
                parameter,
                message=f"this parameter of {call.name} must not be 0 or Inf",
            )
    place = _PLACES.get(call.name, "{0}")
    if call.name in ("betapdf", "fpdf"):  # with other shapes, the two differ at the ends
        given[1:] = [code("_within({}, 0, 1e9)", shape) for shape in given[1:]]
    template = f"{function}({place}, {distribution.arguments})"
    if limits := _RESOLVED.get(call.name):
        template = f"_resolved({template}, {limits})"
    return code(template, *given, kind=kind.of(Type.FLOAT))


@table.builtin("normrnd", "unifrnd", floats=True)
def _random(call: BuiltinCall) -> Code:
    first, second, *size = _real(call, call.takes(2, 4))
    if not (first.kind.is_scalar and second.kind.is_scalar):
        raise call.refuse("with arrays of parameters")
    generator = tree.Name("randn" if call.name == "normrnd" else "rand")
    drawn = call.expressions.value(tree.Index(generator, call.nodes[2:], span=call.node.span))
    spread = second if call.name == "normrnd" else binary("-", second, first)
    require(call, "{} >= 0", spread, message=f"the spread of {call.name} must not be negative")
    call.ignore(*range(2, 2 + len(size)))
    return binary("+", finite(first), binary("*", spread, drawn))


@table.builtin("mvnrnd", floats=True)
def _mvnrnd(call: BuiltinCall) -> Code:
    mean, covariance, count = _real(call, call.takes(3))
    if not mean.kind.is_vector or covariance.kind.form is not Form.MATRIX:
        raise call.refuse("of other than one mean and a matrix of covariances")
    template = "np.random.randn({2}, len({0})) @ scipy.linalg.cholesky({1}) + {0}"
    return code(template, finite(mean), covariance, whole(count), kind=MATRIX)


def _sample(call: BuiltinCall, count: int) -> tuple[Code, Code]:
    """A vector of observations, then the last argument."""
    values, last = (_real(call, call.takes(count))[k] for k in (0, -1))
    if not values.kind.is_vector or last.kind.form not in (Form.SCALAR, Form.ROW, Form.COLUMN):
        raise call.refuse("of other than a vector")
    require(call, "len({}) > 1", values, message="there must be several observations")
    return finite(values), last


@table.builtin("quantile", "prctile", floats=True)
def _quantile(call: BuiltinCall) -> Code:
    values, levels = _sample(call, 2)
    function = "np.quantile" if call.name == "quantile" else "np.percentile"
    kind = FLOAT.shaped(values.kind.form) if levels.kind.rank else FLOAT
    return call_code(function, values, levels, kind=kind, method="hazen")


@table.builtin("skewness", "kurtosis", floats=True)
def _moment(call: BuiltinCall) -> Code:
    values, _ = _sample(call, 1)
    template = "scipy.stats.kurtosis({}, fisher=False)"
    return code("scipy.stats.skew({})" if call.name == "skewness" else template, values, kind=FLOAT)


@table.builtin("mvnpdf", floats=True)
def _mvnpdf(call: BuiltinCall) -> Code:
    points, mean, covariance = map(finite, _real(call, call.takes(3)))
    forms = [each.kind.form for each in (points, mean, covariance)]
    if forms not in ([Form.MATRIX, Form.ROW, Form.MATRIX], [Form.ROW, Form.ROW, Form.MATRIX]):
        raise call.refuse("of other than rows, one mean and a matrix of covariances")
    require(call, "np.allclose({0}, {0}.T)", covariance, message="covariances must be symmetric")
    density = code("scipy.stats.multivariate_normal({}, {}).pdf({})", mean, covariance, points)
    if points.kind.is_vector:
        return density.having(FLOAT)
    return code("np.reshape({}, len({}))", density, points, kind=FLOAT.shaped(Form.COLUMN))


@table.builtin("iqr", floats=True)
def _iqr(call: BuiltinCall) -> Code:
    values, _ = _sample(call, 1)
    return code("np.ptp(np.quantile({}, [0.25, 0.75], method='hazen'))", values, kind=FLOAT)


@table.builtin("mad", floats=True)
def _mad(call: BuiltinCall) -> Code:
    values, _ = _sample(call, len(call.takes(1, 2)))
    centre = "np.median" if call.word(1, 0, 1) else "np.mean"
    return code(f"{centre}(np.abs({{0}} - {centre}({{0}})))", values, kind=FLOAT)


@table.builtin("geomean", "harmmean", floats=True)
def _other_mean(call: BuiltinCall) -> Code:
    values, _ = _sample(call, 1)
    require(call, "np.all({} > 0)", values, message="the observations must be positive")
    return code(f"scipy.stats.{call.name[0]}mean({{}})", values, kind=FLOAT)


@table.builtin("regress", floats=True)
def _regress(call: BuiltinCall) -> Code:
    y, design = map(finite, _real(call, call.takes(2)))
    if y.kind.form is not Form.COLUMN or design.kind.form is not Form.MATRIX:
        raise call.refuse("of other than a column and a matrix")
    return binary("\\", design, y)


@table.builtin("pdist", "pdist2", floats=True)
def _distances(call: BuiltinCall) -> Code:
    count = 1 if call.name == "pdist" else 2
    points = [finite(as_matrix(each)) for each in _real(call, call.takes(count, count + 1)[:count])]
    metric = call.word(count, *_METRICS).replace("chebychev", "chebyshev")
    if count == 1:
        rows = with_elements(call, 0, *points)
        return code("scipy.spatial.distance.pdist({}, {})", rows, constant(metric), kind=ROW)
    return code("scipy.spatial.distance.cdist({}, {}, {})", *points, metric, kind=MATRIX)


@table.builtin("squareform")
def _squareform(call: BuiltinCall) -> Code:
    [distances] = _real(call, call.takes(1))
    if distances.kind.form not in (Form.ROW, Form.COLUMN, Form.MATRIX):
        raise call.refuse()
    call.scope.assume(call.node, code("np.size({})", distances), "there must be some distances")
    kind = MATRIX if distances.kind.is_vector else ROW
    return code("scipy.spatial.distance.squareform({})", distances, kind=kind)
