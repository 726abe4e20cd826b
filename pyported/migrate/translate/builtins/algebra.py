"""Linear algebra."""

from functools import reduce

from pyported.migrate.kinds import BOOL, FLOAT, INT, Form, Kind, Property, Type, join_all, outputs
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    PLACES,
    ROW,
    complex_if,
    several,
)
from pyported.migrate.translate.builtins.context import (
    assume,
    has_several_rows,
    parent,
    real_if_traced_so,
    sole_value,
)
from pyported.migrate.translate.builtins.guards import (
    finite,
    finite_argument,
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
    widened,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_float, as_scalar, flattened, require_rank
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.python.nodes import variables_in
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()


def _trace(array: Code) -> Code:
    # Of one logical value, or of a vector, Octave's result is logical.
    array = matrix(doubles(array) if array.kind.rank == 2 else only_doubles(array))
    return code("np.trace({})", array, kind=Kind(array.kind.type))


table.delegate("trace", "*", _trace)
table.define("rank", "M", "np.linalg.matrix_rank({})", INT)
table.define("rank", "Mr", "np.linalg.matrix_rank({}, float({}))", INT)
table.define("wilkinson", "n", "_wilkinson({})", MATRIX, floats=True)
table.define("expm", "F", "scipy.linalg.expm(_finite({}))", MATRIX, floats=True)
table.define("orth", "F", "scipy.linalg.orth(_not_empty({}))", MATRIX, floats=True)
table.define("null", "F", "scipy.linalg.null_space({})", MATRIX, floats=True)
table.define("hess", "F", "scipy.linalg.hessenberg({})", MATRIX, floats=True)
table.define("sylvester", "FFF", "scipy.linalg.solve_sylvester({}, {}, {})", MATRIX, floats=True)
table.define("issymmetric", "M", "np.array_equal({0}, {0}.T)", BOOL)
table.define("ishermitian", "M", "np.array_equal({0}, {0}.conj().T)", BOOL)
table.define("istriu", "M", "not np.any(np.tril({}, -1))", BOOL)
table.define("istril", "M", "not np.any(np.triu({}, 1))", BOOL)
table.define("isdiag", "M", "np.count_nonzero({0}) == np.count_nonzero({0}.diagonal())", BOOL)


def _matrix(call: BuiltinCall, most: int = 1) -> tuple[Code, Kind]:
    """The first argument, and the kind of a matrix made from it."""
    array = matrix(doubles(call.takes(1, most)[0]))
    return array, complex_if(MATRIX, array.kind)


@table.builtin("inv", "inverse", floats=True)
def _inverse(call: BuiltinCall) -> Code:
    array, kind = _matrix(call)
    if call.args[0].kind.is_scalar:
        return code("np.divide(1, {})", call.args[0], kind=kind.shaped(Form.SCALAR))
    if _may_show_a_singular_matrix(call):
        return code("_inverse({})", array, kind=kind)
    return _of_finite(call, "inv", array, kind)


def _may_show_a_singular_matrix(call: BuiltinCall) -> bool:
    """No probe sees the value of a whole statement."""
    is_shown = isinstance(parent(call), tree.ExpressionStatement)
    return is_shown or (call.seen is not None and call.seen.has(Property.INFINITE))


@table.builtin("det", floats=True)
def _determinant(call: BuiltinCall) -> Code:
    array, kind = _matrix(call)
    return _of_finite(call, "det", array, kind.shaped(Form.SCALAR))


def _of_finite(call: BuiltinCall, name: str, array: Code, kind: Kind) -> Code:
    """A function that both libraries have. SciPy's raises an error for Inf or NaN by itself."""
    if is_finite(call, 0):
        return call_code(f"np.linalg.{name}", array, kind=kind)
    if call.scope.tries:  # the handler would take SciPy's error for one of Octave's
        return call_code(f"np.linalg.{name}", finite(array), kind=kind)
    return call_code(f"scipy.linalg.{name}", array, kind=kind)


@table.builtin("rcond", floats=True)
def _rcond(call: BuiltinCall) -> Code:
    return code("_rcond({})", matrix(floats(reals(*call.takes(1)))), kind=FLOAT)


@table.builtin("givens", "planerot", floats=True)
def _plane_rotation(call: BuiltinCall) -> Code:
    if call.name == "planerot":
        pair = call.scope.temporary(vector(floats(reals(*call.takes(1)))), "pair")
        rotation = code("_givens(*{})", pair, kind=MATRIX)
        return several(rotation, code("{} @ {}", rotation, pair, kind=COLUMN))
    rotation = call_code("_givens", *(as_scalar(reals(doubles(x))) for x in call.takes(2)))
    if call.nargout < 2:
        return rotation.having(MATRIX)
    return code("tuple({}[0])", rotation, kind=outputs(FLOAT, FLOAT))


@table.builtin("rref", floats=True)
def _rref(call: BuiltinCall) -> Code:
    array, kind = _matrix(call)
    reduced = code("_rref({})", as_float(array), kind=kind)
    if call.nargout < 2:
        return reduced
    reduced = call.scope.temporary(reduced, "reduced")
    template = "np.argmax({0}[{0}.any(axis=1)] != 0, axis=1) + 1"
    return several(reduced, code(template, reduced, kind=PLACES))


@table.builtin("rotx", "roty", "rotz", floats=True)
def _rotation(call: BuiltinCall) -> Code:
    degrees = finite_argument(call, 0, as_scalar(reals(doubles(*call.takes(1)))))
    template = "scipy.spatial.transform.Rotation.from_euler({}, {}, degrees=True).as_matrix()"
    return code(template, call.name[-1], code("_within({}, -1e4, 1e4)", degrees), kind=MATRIX)


@table.builtin("linsolve")
def _linsolve(call: BuiltinCall) -> Code:
    return binary("\\", doubles(call.takes(2)[0]), doubles(call.args[1]))


@table.builtin("schur", floats=True)
def _schur(call: BuiltinCall) -> Code:
    array, kind = _matrix(call)
    both = code("scipy.linalg.schur({})", as_float(array))
    if call.nargout < 2:
        return code("{}[0]", both, kind=kind)
    return code("{}[::-1]", both, kind=outputs(kind, kind))


@table.builtin("pinv", floats=True)
def _pinv(call: BuiltinCall) -> Code:
    array, kind = _matrix(call, 2)
    if len(call.args) == 2:
        tolerance = as_scalar(reals(doubles(call.args[1])))
        return code("scipy.linalg.pinv({}, atol={}, rtol=0)", array, tolerance, kind=kind)
    # Octave's tolerance grows with the size, and so does NumPy's with rtol=None.
    return code("np.linalg.pinv({}, rtol=None)", array, kind=kind)


@table.builtin("logm", "sqrtm", floats=True)
def _matrix_function(call: BuiltinCall) -> Code:
    array = as_float(_matrix(call)[0])
    template = "_logm({})" if call.name == "logm" else "scipy.linalg.sqrtm(_finite({}))"
    result = code(template, array, kind=MATRIX)
    return real_if_traced_so(call, result, call.seen)


def _order(call: BuiltinCall) -> Code:
    """Which norm the second argument asks for."""
    if len(call.args) < 2:
        return constant(2)
    if call.args[1].kind.is_number:
        p = as_scalar(reals(call.args[1]))
        if (p.number or 0) < 0:
            raise call.refuse("of a negative order")
        return code("_not_negative({})", p, kind=p.kind) if variables_in(p.node) else p
    word = call.word(1, "fro", "inf", "-inf")
    return constant("fro") if word == "fro" else code(word.replace("inf", "np.inf"))


@table.builtin("cond", floats=True)
def _cond(call: BuiltinCall) -> Code:
    array, _ = _matrix(call, 2)
    if _order(call).number == 2:
        return code("np.linalg.cond({})", finite_argument(call, 0, array), kind=FLOAT)
    return code("_cond({}, {})", array, _order(call), kind=FLOAT)


@table.builtin("norm", probed_argument=0, floats=True)
def _norm(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    array = require_rank(doubles(array))
    word = (options[-1].text or "").lower() if options else ""
    if word in ("rows", "columns", "cols"):
        kind = COLUMN if word == "rows" else ROW
        order = [_order(call)] if options[1:] else []
        return call_code(
            "np.linalg.norm", matrix(array), *order, axis=int(word == "rows"), kind=kind
        )
    if options[1:] or array.kind.rank > 2:
        raise call.refuse()
    p = _order(call)
    if array.kind.is_scalar:
        if p.text is None and not (p.number or 0) > 0:
            return code("np.linalg.norm([{}], {})", array, p, kind=FLOAT)
        return code("abs({})", as_float(array), kind=FLOAT)
    if p.text == "fro" or (array.kind.rank == 1 and p.number == 2):
        return code("np.linalg.norm({})", array, kind=FLOAT)
    if array.kind.rank == 2 and p.number != 2:
        array = finite_argument(call, 0, array)  # among sums, Octave passes over a later NaN
        if not has_several_rows(call, may_assume=False):
            array = code("_columns({})", array)  # one row is a vector, whose 1-norm is its sum
    return code("np.linalg.norm({}, {})", array, p, kind=FLOAT)


@table.builtin("kron", floats=True)
def _kron(call: BuiltinCall) -> Code:
    return reduce(_kronecker_product, (require_rank(widened(arg)) for arg in call.takes(2, 9)))


def _kronecker_product(x: Code, y: Code) -> Code:
    kind = complex_if(MATRIX, x.kind, y.kind)
    x = as_float(x) if y.kind.type is Type.INT else x
    if x.kind.is_vector and x.kind.form is y.kind.form:
        return code("np.kron({}, {})", x, y, kind=kind.shaped(x.kind.form))
    return code("np.kron({}, {})", matrix(x), matrix(y), kind=kind)


@table.builtin("blkdiag", floats=True)
def _blkdiag(call: BuiltinCall) -> Code:
    blocks = [matrix(floats(arg)) for arg in call.takes(1, 99)]
    kind = complex_if(MATRIX, *(block.kind for block in blocks))
    return call_code("scipy.linalg.block_diag", *blocks, kind=kind)


@table.builtin("cross")
def _cross(call: BuiltinCall) -> Code:
    x, y = (require_rank(doubles(arg)) for arg in call.takes(2, 3)[:2])
    x = as_float(x) if y.kind.type is Type.INT else x
    if x.kind.rank < 2 and y.kind.rank < 2 and len(call.args) == 2:
        kind = COLUMN if x.kind.form is y.kind.form is Form.COLUMN else ROW
        kind = complex_if(kind, x.kind, y.kind)
        return code("np.linalg.cross({}, {})", vector(x), vector(y), kind=kind)
    x, y = matrix(x), matrix(y)
    # By default Octave takes the first dimension of size 3.
    axis = constant(call.word(2, 1, 2) - 1) if call.args[2:] else code("{}.shape.index(3)", x)
    kind = complex_if(MATRIX, x.kind, y.kind)
    return code("np.linalg.cross({}, {}, axis={})", x, y, axis, kind=kind)


@table.builtin("chol", floats=True)
def _chol(call: BuiltinCall) -> Code:
    array, kind = _matrix(call, 2)
    lower = {"lower": True} if call.word(1, "upper", "lower") == "lower" else {}
    if call.nargout < 2:
        return call_code("scipy.linalg.cholesky", array, kind=kind, **lower)
    return call_code("_chol", array, kind=outputs(kind, INT), **lower)


@table.builtin("svd", floats=True)
def _svd(call: BuiltinCall) -> Code:
    array, kind = _matrix(call, 2)
    extent = call.word(1, "econ", 0) if call.args[1:] else "full"
    if call.nargout < 2:
        return code("np.linalg.svd({}, compute_uv=False)", array, kind=COLUMN)
    # With 0, only a tall matrix has its economy size.
    is_full = {"econ": constant(False), 0: code("{0}.shape[0] < {0}.shape[1]", array)}.get(extent)
    size = {"full_matrices": is_full} if is_full else {}
    # With Octave's routine of LAPACK, the vectors have Octave's signs.
    parts = call_code("scipy.linalg.svd", array, kind=kind, **size, lapack_driver="gesvd")
    left, values, right = call.scope.unpacked(parts, left=kind, singular_values=COLUMN, Vh=kind)
    template = (
        "np.diag({0})" if extent == "econ" else "scipy.linalg.diagsvd({}, {}.shape[1], len({}))"
    )
    diagonal = code(template, values, left, right, kind=MATRIX)
    right = code("{}.conj().T" if kind.type is Type.COMPLEX else "{}.T", right, kind=kind)
    return several(left, diagonal, right)


@table.builtin("eig", probed_argument=0, floats=True)
def _eig(call: BuiltinCall) -> Code:
    args = call.takes(1, 3)
    layout = "vector" if call.nargout < 2 else "matrix"
    if len(args) > 1 and args[-1].kind.type is Type.TEXT:
        args, layout = args[:-1], call.word(len(args) - 1, "vector", "matrix")
    arrays = [matrix(narrowed(doubles(arg))) for arg in args]
    if arrays[2:]:
        raise call.refuse()
    if _are_symmetric(call, args):
        values, vectors = _symmetric_problem(call, arrays)
    else:
        values, vectors = _any_problem(call, arrays)
    if layout == "matrix":
        values = code("np.diag({})", values, kind=values.kind.shaped(Form.MATRIX))
    return values if call.nargout < 2 else several(vectors, values)


def _are_symmetric(call: BuiltinCall, args: list[Code]) -> bool:
    """Assert that the matrices are symmetric, if the code builds them and they always were."""
    seen = call.scope.seen(call.nodes[0])
    if seen is None or seen.has(Property.ASYMMETRIC):
        return False
    for position, arg in enumerate(args):
        source = sole_value(call, position)
        is_listed = isinstance(source, tree.Matrix) and names_read(source)
        is_own = arg.is_variable and str(arg) not in call.scope.parameters and not is_listed
        if not is_own or arg.kind.form is not Form.MATRIX or arg.kind.type is Type.COMPLEX:
            return False
    test = "np.allclose({0}, {0}.T, rtol=1e-12, atol=0)"
    return all(assume(call, test, arg, message=f"{arg} must be symmetric") for arg in args)


def _symmetric_problem(call: BuiltinCall, arrays: list[Code]) -> tuple[Code, Code]:
    if call.nargout < 2:
        module = "scipy.linalg" if arrays[1:] else "np.linalg"
        return call_code(f"{module}.eigvalsh", *arrays, kind=COLUMN), constant(None)
    # With Octave's routine of LAPACK, the vectors have Octave's signs.
    both = call_code("scipy.linalg.eigh", *arrays, lower=False, driver="gv" if arrays[1:] else "ev")
    values, vectors = call.scope.unpacked(both, eigenvalues=COLUMN, eigenvectors=MATRIX)
    return values, vectors


def _any_problem(call: BuiltinCall, arrays: list[Code]) -> tuple[Code, Code]:
    # NumPy's rounding errors may spoil a symmetry that Octave's keep.
    seen = call.scope.each_seen(call.nodes[0])
    was_symmetric = any(not each.has(Property.ASYMMETRIC) for each in seen)
    is_computed = not isinstance(sole_value(call, 0), tree.Name | tree.Matrix)
    rounding = {"rounding": 1e-14} if was_symmetric and is_computed else {}
    function = "_generalized_eig" if arrays[1:] else "_eig"
    both = call_code(function, *arrays, kind=MATRIX, **rounding)
    values, vectors = code("{}[0]", both, kind=COLUMN), code("{}[1]", both, kind=MATRIX)
    if call.nargout > 1:
        values, vectors = call.scope.unpacked(both, eigenvalues=COLUMN, eigenvectors=MATRIX)
    values = real_if_traced_so(call, values, call.seen if call.nargout < 2 else _seen_outputs(call))
    is_real = values.kind.type is Type.FLOAT and Type.COMPLEX not in {x.kind.type for x in arrays}
    return values, real_if_traced_so(call, vectors, MATRIX if is_real else None)


def _seen_outputs(call: BuiltinCall) -> Kind | None:
    """One kind that covers all the outputs that were traced."""
    match parent(call):
        case tree.Assign(targets) as assignment:
            names = [target.id for target in targets if isinstance(target, tree.Name)]
            return join_all(x for name in names for x in call.scope.each_seen(assignment, name))
    return None


@table.builtin("qr", floats=True)
def _qr(call: BuiltinCall) -> Code:
    array, kind = _matrix(call, 2)
    is_full = len(call.args) == 1
    call.word(1, 0)
    if call.nargout < 2:
        raise call.refuse("with one output, which Octave's versions treat differently")
    if call.nargout == 2:
        mode = {"mode": "complete"} if is_full else {}
        return call_code(
            "np.linalg.qr", finite_argument(call, 0, array), kind=outputs(kind, kind), **mode
        )
    mode = {} if is_full else {"mode": "economic"}
    parts = call_code("scipy.linalg.qr", array, kind=kind, pivoting=True, **mode)
    parts = call.scope.temporary(parts, "factors")
    order = code("np.eye(len({0}[2]))[:, {0}[2]]", parts, kind=MATRIX)
    if not is_full:
        order = code("{}[2] + 1.0", parts, kind=ROW)
    return several(*(code("{}[{}]", parts, k, kind=kind) for k in (0, 1)), order)


@table.builtin("lu", floats=True)
def _lu(call: BuiltinCall) -> Code:
    array, kind = _matrix(call, 2)
    call.word(1, "vector")
    if call.args[0].kind.is_scalar:
        raise call.refuse("of one number")
    if call.nargout < 2:
        return code("scipy.linalg.lu_factor({})[0]", array, kind=kind)
    if call.nargout == 2:
        return code("scipy.linalg.lu({}, permute_l=True)", array, kind=outputs(kind, kind))
    factors = code("scipy.linalg.lu({})", array)
    swaps, lower, upper = call.scope.unpacked(factors, swaps=MATRIX, lower=kind, upper=kind)
    order = code("{}.T", swaps, kind=MATRIX)
    if call.args[1:]:
        order = code("np.argmax({}, axis=0) + 1.0", swaps, kind=ROW)
    return several(lower, upper, order)


@table.builtin("cov", probed_argument=0, floats=True)
def _cov(call: BuiltinCall) -> Code:
    x, *rest = (require_rank(not_empty(reals(doubles(arg)))) for arg in call.takes(1, 3))
    is_pair = bool(rest) and not rest[0].kind.is_scalar
    if len(rest) > 1 + is_pair or x.kind.is_scalar:
        raise call.refuse()
    x = _observations(call, x) if x.kind.rank > 1 else x
    if x.node is not call.args[0].node or x.kind.rank < 2:
        x = call.scope.temporary(with_elements(call, 0, x), "values")
    ddof = constant(0)
    if call.word(1 + is_pair, 0, 1) == 0:
        is_proven = x.kind.rank > 1 and x.node is call.args[0].node
        ddof = constant(1) if is_proven else code("1 if len({}) > 1 else 0", x)
    if is_pair:
        if call.seen is None:
            raise call.refuse("of two arrays, which Octave's versions treat differently")
        both = code("np.cov({}, {}, ddof={})", vector(x), vector(rest[0]), ddof, kind=MATRIX)
        return code("{}[0, 1]", both, kind=FLOAT) if call.seen.is_scalar else both
    if x.kind.rank < 2:
        return code("np.var({}, ddof={})", x, ddof, kind=FLOAT)
    template = "np.atleast_2d(np.cov({}, rowvar=False, ddof={}))"
    return code(template, x, ddof, kind=MATRIX)


def _observations(call: BuiltinCall, array: Code) -> Code:
    """A matrix with a variable in each column. To Octave a single row is one variable."""
    if has_several_rows(call):
        return matrix(array)
    return code("_columns({})", matrix(array), kind=array.kind)


@table.builtin("corr", "corrcoef", probed_argument=0, floats=True)
def _correlation(call: BuiltinCall) -> Code:
    x, *others = (require_rank(reals(doubles(arg))) for arg in call.takes(1, 2))
    if not others:
        if x.kind.rank < 2:
            raise call.refuse("of one vector")
        if call.name == "corrcoef":
            return _with_p_values(call, _observations(call, x))
        return code("_correlations({0}, {0})", _observations(call, x), kind=MATRIX)
    [y] = others
    if not (x.kind.rank and y.kind.rank):
        raise call.refuse("of one number")
    if call.name == "corrcoef":
        return _with_p_values(call, code("np.column_stack([{}, {}])", flattened(x), flattened(y)))
    is_pair = x.kind.rank < 2 and y.kind.rank < 2
    if is_pair and assume(call, "len({}) > 1", x, message="corr needs several observations"):
        return code("np.corrcoef({}, {})[0, 1]", x, y, kind=FLOAT)
    x, y = (code("_columns({})", matrix(side)) for side in (x, y))
    result = code("_correlations({}, {})", x, y, kind=MATRIX)
    return as_scalar(result) if is_pair else result


def _with_p_values(call: BuiltinCall, observations: Code) -> Code:
    if call.nargout > 1:
        observations = call.scope.temporary(observations, "observations")
    functions = "_corrcoef", "_correlation_p_values"
    return several(*(call_code(each, observations, kind=MATRIX) for each in functions))
