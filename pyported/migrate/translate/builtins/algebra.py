"""Linear algebra."""

from pyported.migrate.kinds import BOOL, FLOAT, INT, Form, Kind, Property, Type, outputs
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    complex_if,
    like_first,
    several,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import (
    as_float,
    as_matrix,
    as_number,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

table.define("det", "M", "np.linalg.det({})", FLOAT, floats=True)
table.define("trace", "M", "np.trace({})", FLOAT)
table.define("rank", "M", "np.linalg.matrix_rank({})", INT)
table.define("cond", "M", "np.linalg.cond({})", FLOAT, floats=True)
table.define("cond", "Mx", "np.linalg.cond({}, {})", FLOAT, floats=True)
table.define("expm logm sqrtm orth", "F", "scipy.linalg.{name}({})", MATRIX, floats=True)
table.define("null", "F", "scipy.linalg.null_space({})", MATRIX, floats=True)
table.define("issymmetric", "M", "np.array_equal({0}, {0}.T)", BOOL)
table.define("cross", "vv", "np.cross({}, {})", like_first)
table.define("blkdiag", "MM", "scipy.linalg.block_diag({}, {})", MATRIX)
table.define("blkdiag", "MMM", "scipy.linalg.block_diag({}, {}, {})", MATRIX)
table.define("corr corrcoef", "M", "np.corrcoef({}, rowvar=False)", MATRIX)
table.define("corr", "vv", "np.corrcoef({}, {})[0, 1]", FLOAT)
table.define("corrcoef", "vv", "np.corrcoef({}, {})", MATRIX)


def _matrix(call: BuiltinCall, most: int = 1) -> tuple[Code, Kind]:
    """The first argument, and the kind of a matrix made from it."""
    matrix = as_matrix(as_number(call.takes(1, most)[0]))
    return matrix, complex_if(MATRIX, matrix.kind)


@table.builtin("inv", "inverse", "pinv", floats=True)
def _inverse(call: BuiltinCall) -> Code:
    matrix, kind = _matrix(call)
    if call.args[0].kind.is_scalar and call.name != "pinv":
        return code("np.divide(1, {})", call.args[0], kind=kind.shaped(Form.SCALAR))
    if call.name == "pinv":
        # Octave's tolerance grows with the size, and so does NumPy's with rtol=None.
        return code("np.linalg.pinv({}, rtol=None)", matrix, kind=kind)
    return code("np.linalg.inv({})", matrix, kind=kind)


@table.builtin("norm", probed_argument=0, floats=True)
def _norm(call: BuiltinCall) -> Code:
    array, *options = call.takes(1, 3)
    array = require_rank(as_number(array))
    if array.kind.is_scalar:
        return code("abs({})", array, kind=FLOAT)
    word = (options[-1].text or "").lower() if options else ""
    if word in ("rows", "columns", "cols"):
        order, kind = options[:-1], FLOAT.shaped(Form.COLUMN if word == "rows" else Form.ROW)
        return call_code(
            "np.linalg.norm", as_matrix(array), *order, axis=int(word == "rows"), kind=kind
        )
    if word == "fro" or (array.kind.rank == 1 and (not options or options[0].number == 2)):
        return code("np.linalg.norm({})", array, kind=FLOAT)
    if word not in ("", "inf") or len(options) > 1:
        raise call.refuse()
    p = options[0] if options else constant(2)
    if word == "inf":
        p = code("np.inf")
    seen_as_row = any(kind.form is Form.ROW for kind in call.scope.each_seen(call.nodes[0]))
    if array.kind.rank == 2 and seen_as_row and options:
        array = code("{0}[0] if len({0}) == 1 else {0}", array)
    return code("np.linalg.norm({}, {})", array, p, kind=FLOAT)


@table.builtin("kron")
def _kron(call: BuiltinCall) -> Code:
    x, y = (require_rank(as_number(arg)) for arg in call.takes(2))
    kind = complex_if(MATRIX, x.kind, y.kind)
    if x.kind.is_vector and x.kind.form is y.kind.form:
        return code("np.kron({}, {})", as_float(x), y, kind=kind.shaped(x.kind.form))
    return code("np.kron({}, {})", as_float(as_matrix(x)), as_matrix(y), kind=kind)


@table.builtin("cov")
def _cov(call: BuiltinCall) -> Code:
    array = require_rank(call.takes(1, 2)[0])
    if len(call.args) == 2 and call.number(1) not in (0, 1):
        raise call.refuse("of two arrays, which Octave's versions treat differently")
    ddof = int(call.number(1) != 1)
    if array.kind.rank < 2:
        return code("np.var({}, ddof={})", array, ddof, kind=FLOAT)
    return code("np.atleast_2d(np.cov({}, rowvar=False, ddof={}))", array, ddof, kind=MATRIX)


@table.builtin("chol", floats=True)
def _chol(call: BuiltinCall) -> Code:
    matrix, kind = _matrix(call, 2)
    template = "np.linalg.cholesky({})" if call.text(1) == "lower" else "scipy.linalg.cholesky({})"
    return code(template, matrix, kind=kind)


@table.builtin("svd", probed_argument=0, floats=True)
def _svd(call: BuiltinCall) -> Code:
    matrix, kind = _matrix(call, 2)
    if call.nargout < 2:
        return code("np.linalg.svd({}, compute_uv=False)", matrix, kind=COLUMN)
    is_full = len(call.args) == 1
    seen = call.scope.seen(call.nodes[0])
    parts = code(
        "np.linalg.svd({})" if is_full else "np.linalg.svd({}, full_matrices=False)", matrix
    )
    parts = call.scope.temporary(parts, "factors")
    diagonal = code("np.diag({}.S)", parts, kind=MATRIX)
    if is_full and (seen is None or seen.has(Property.NOT_SQUARE)):
        diagonal = code("scipy.linalg.diagsvd({0}.S, len({0}.U), len({0}.Vh))", parts, kind=MATRIX)
    right = code("{}.Vh.conj().T" if kind.type is Type.COMPLEX else "{}.Vh.T", parts, kind=kind)
    return several(code("{}.U", parts, kind=kind), diagonal, right)


@table.builtin("eig", probed_argument=0, floats=True)
def _eig(call: BuiltinCall) -> Code:
    matrix, kind = _matrix(call)
    seen = call.scope.each_seen(call.nodes[0])
    symmetric = {not each.has(Property.ASYMMETRIC) for each in seen}
    # Octave's eigenvalues come sorted if the matrix is symmetric.
    general, special = ("eigvals", "eigvalsh") if call.nargout < 2 else ("eig", "eigh")
    template = f"np.linalg.{special if True in symmetric else general}({{0}})"
    if True in symmetric and (False in symmetric or call.scope.function):
        # Given any other matrix, eigh would read one triangle of it and not complain.
        matrix = call.scope.temporary(matrix, "matrix")
        template += f" if is_symmetric({{0}}) else np.linalg.{general}({{0}})"
    result = kind if symmetric == {True} else complex_if(kind, call.seen or Kind(Type.COMPLEX))
    if call.nargout < 2:
        return code(template, matrix, kind=result.shaped(Form.COLUMN))
    parts = call.scope.temporary(code(template, matrix), "eigen")
    values = code("np.diag({}.eigenvalues)", parts, kind=result)
    return several(code("{}.eigenvectors", parts, kind=result), values)


@table.builtin("qr", floats=True)
def _qr(call: BuiltinCall) -> Code:
    matrix, kind = _matrix(call, 2)
    if call.nargout != 2:
        raise call.refuse(f"with {call.nargout} outputs")
    mode = {"mode": "complete"} if len(call.args) == 1 else {}
    return call_code("np.linalg.qr", matrix, kind=outputs(kind, kind), **mode)


@table.builtin("lu", floats=True)
def _lu(call: BuiltinCall) -> Code:
    matrix, kind = _matrix(call)
    if call.nargout < 2:
        raise call.refuse("with one output")
    if call.nargout == 2:
        return code("scipy.linalg.lu({}, permute_l=True)", matrix, kind=outputs(kind, kind))
    parts = call.scope.temporary(code("scipy.linalg.lu({})", matrix), "factors")
    lower, upper = (code("{}[{}]", parts, k, kind=kind) for k in (1, 2))
    return several(lower, upper, code("{}[0].T", parts, kind=MATRIX))


@table.builtin("conv2")
def _conv2(call: BuiltinCall) -> Code:
    image, kernel = (as_float(as_matrix(as_number(arg))) for arg in call.takes(2, 3)[:2])
    kind = complex_if(MATRIX, image.kind, kernel.kind)
    mode = call.text(2) if len(call.args) == 3 else "full"
    if mode == "same":
        # Of an even kernel, Octave and SciPy take different elements for the centre.
        kernel = call.scope.temporary(kernel, "kernel")
        kernel = code("np.pad({0}, [(0, 1 - n % 2) for n in {0}.shape])", kernel)
    if mode is None:
        raise call.refuse()
    return code("scipy.signal.convolve2d({}, {}, mode={})", image, kernel, mode, kind=kind)


@table.builtin("conv")
def _conv(call: BuiltinCall) -> Code:
    x, y = (require_rank(as_number(arg)) for arg in call.takes(2, 3)[:2])
    form = next((side.kind.form for side in (x, y) if side.kind.is_vector), Form.ROW)
    form = call.seen.form if call.seen and call.seen.is_vector else form
    kind = complex_if(FLOAT.shaped(form), x.kind, y.kind)
    full = code("np.convolve({}, {})", as_float(flattened(x)), flattened(y), kind=kind)
    if len(call.args) == 2 or call.text(2) == "full":
        return full
    if call.text(2) != "same":
        raise call.refuse()
    return code("{}[len({}) // 2 :][: len({})]", full, flattened(y), flattened(x), kind=kind)
