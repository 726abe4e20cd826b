"""Making sparse matrices, and the functions that keep them sparse."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pyported.migrate.kinds import INT, Form, Kind, Type, outputs
from pyported.migrate.sources import free_names
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, ROW, complex_if, several
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus, tuple_code
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_index,
    as_matrix,
    as_number,
    flattened,
    require_rank,
    with_floats,
)
from pyported.migrate.translate.emit.ops.sizes import element_count
from pyported.migrate.translate.emit.ops.sparse import in_full, inside
from pyported.migrate.translate.emit.table import Builtin, BuiltinCall

table = BuiltinTable()

_MAKERS = frozenset({"sparse", "speye", "spdiags", "spalloc", "load"})
# Octave's words for which eigenvalues are wanted, as SciPy's keywords.
_WHICH: dict[str, dict[str, str | int]] = {
    "lm": {},
    "sm": {"sigma": 0},
    "la": {"which": "LA"},
    "sa": {"which": "SA"},
}


def _type_of(*values: Code) -> Type:
    return complex_if(MATRIX, *(value.kind for value in values)).type


def _numbers(call: BuiltinCall) -> Code:
    """The only argument."""
    [value] = call.takes(1)
    if value.kind.type is Type.TEXT:
        raise call.refuse("of text")
    return as_number(value)


def _floats(call: BuiltinCall, value: Code) -> Code:
    if as_number(value).kind.type not in (Type.INT, Type.FLOAT, Type.COMPLEX):
        raise call.refuse("of logical values, or of integers of a fixed size")
    return value if value.kind.type is Type.COMPLEX else with_floats(value)


def _of_size(rows: Code, columns: Code, made: Callable[[Code], Code], type_: Type) -> Code:
    """A sparse matrix or, if one of its sizes is the number 1, a plain vector."""
    matrix = in_full(made(tuple_code(as_count(rows), as_count(columns))), type_)
    if 1 not in (rows.number, columns.number):
        return matrix
    return code(
        "{}.ravel()", matrix, kind=Kind(type_, Form.ROW if rows.number == 1 else Form.COLUMN)
    )


def _zeros(shape: Code) -> Code:
    return code("scipy.sparse.csr_array({})", shape)


@table.builtin("sparse", "spalloc")
def _sparse(call: BuiltinCall) -> Code:
    args = call.takes(1, 6)
    if call.name == "spalloc" or len(args) == 2:
        call.ignore(2)  # the room to keep
        return _of_size(args[0], args[1 if args[1:] else 0], _zeros, Type.FLOAT)
    if len(args) == 1:
        is_plain = args[0].kind.type in (Type.INT, Type.FLOAT, Type.COMPLEX)
        if inside(args[0]) or args[0].kind.form is not Form.MATRIX or not is_plain:
            return _numbers(call)
        return in_full(_zeros(_floats(call, args[0])), _type_of(args[0]))
    if len(args) == 4 or (args[5:] and not args[5].kind.is_number):
        raise call.refuse()
    call.ignore(5)
    return _from_entries(call, *args[:5])


def _from_entries(call: BuiltinCall, rows: Code, columns: Code, values: Code, *size: Code) -> Code:
    places = [plus(as_index(flattened(require_rank(x))), -1) for x in (rows, columns)]
    if rows.kind.is_scalar or columns.kind.is_scalar:
        places = [code("*np.broadcast_arrays({}, {})", *places)]
    given = _floats(call, require_rank(values))
    if values.kind.is_scalar:
        count = element_count(columns if rows.kind.is_scalar else rows)
        given = code("np.ones({0})" if given.number == 1 else "np.full({}, {})", count, given)
    entries = tuple_code(given if values.kind.is_scalar else flattened(given), tuple_code(*places))

    def made(shape: Code) -> Code:
        return code("scipy.sparse.csr_array({}, shape={})", entries, shape)

    if size:
        return _of_size(size[0], size[1], made, _type_of(values))
    matrix = in_full(code("scipy.sparse.csr_array({})", entries), _type_of(values))
    if 1 not in (rows.number, columns.number):
        return matrix
    form = Form.ROW if rows.number == 1 else Form.COLUMN
    return code("{}.ravel()", matrix, kind=matrix.kind.shaped(form))


@table.builtin("speye")
def _speye(call: BuiltinCall) -> Code:
    sizes = call.takes(1, 2)
    if len(sizes) == 1 and len(sizes[0].parts) == 2:
        sizes = list(sizes[0].parts)
    if not all(size.kind.is_scalar for size in sizes):
        raise call.refuse("with its sizes in a vector")
    return in_full(call_code("scipy.sparse.eye_array", *map(as_count, sizes), format="csr"))


@table.builtin("spdiags")
def _spdiags(call: BuiltinCall) -> Code:
    diagonals, offsets, rows, columns = call.takes(4)
    if require_rank(diagonals).kind.form not in (Form.COLUMN, Form.MATRIX):
        raise call.refuse("of a row or of one number")
    data = _floats(call, diagonals)
    data = code("{}.T", data) if data.kind.rank == 2 else data
    offsets = as_index(offsets if offsets.kind.is_scalar else flattened(offsets))
    rows, columns = as_count(rows), as_count(columns)
    if str(rows) != str(columns):
        made = code("_spdiags({}, {}, {}, {})", data, offsets, rows, columns)
    else:
        made = code(
            "scipy.sparse.dia_array(({}, {}), shape=({}, {})).tocsr()", data, offsets, rows, columns
        )
    return in_full(made, _type_of(diagonals))


@table.builtin("full")
def _full(call: BuiltinCall) -> Code:
    value = _numbers(call)
    matrix = inside(value)
    return code("{}.todense()", matrix, kind=value.kind, has_floats=True) if matrix else value


@table.builtin("issparse")
def _issparse(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if inside(value) or not value.kind.is_number:
        return constant(bool(inside(value)))
    if any(free_names(source) & _MAKERS for source in call.scope.module.sources):
        raise call.refuse("of a matrix that Python may hold in full although Octave does not")
    return constant(False)


@table.builtin("nonzeros")
def _nonzeros(call: BuiltinCall) -> Code:
    value = _numbers(call)
    kind = Kind(value.kind.type, Form.COLUMN, data_dependent=True)
    if matrix := inside(value):
        values = code("{}.tocsc().sorted_indices().data", matrix, has_floats=True)
    else:
        values = flattened(value)
    return code("{0}[{0} != 0]", call.scope.temporary(values, "values"), kind=kind)


@table.builtin("spones")
def _spones(call: BuiltinCall) -> Code:
    value = _numbers(call)
    if matrix := inside(value):
        return in_full(code("({} != 0).astype(float)", matrix))
    return code("1.0 * ({} != 0)", value, kind=value.kind.of(Type.FLOAT), has_floats=True)


@table.builtin("eigs", probed_argument=0)
def _eigs(call: BuiltinCall) -> Code:
    matrix, *rest = call.takes(1, 4)
    mass = [rest.pop(0)] if rest and rest[0].kind.rank == 2 else []
    if matrix.kind.form is not Form.MATRIX or _type_of(matrix, *mass) is Type.COMPLEX or rest[2:]:
        raise call.refuse("of a function or a complex matrix, or with options")
    which: Mapping[str, str | int | Code] = {"sigma": rest[1]} if rest[1:] else {}
    if rest[1:] and not rest[1].kind.is_number:
        which = _WHICH[call.word(len(mass) + 2, *_WHICH)]
    operands = [inside(each) or _floats(call, each) for each in (matrix, *mass)]
    count = as_count(rest[0]) if rest else constant(6)
    kind = outputs(COLUMN, MATRIX)
    found = call_code("_eigs", operands[0], count, *operands[1:], kind=kind, **which)
    if call.nargout < 2:
        return code("{}[0]", found, kind=COLUMN, has_floats=True)
    call.note("assumed", "an eigenvector may have the other sign")
    found = call.scope.temporary(found, "eigen")
    return several(code("{}[1]", found, kind=MATRIX), code("np.diag({}[0])", found, kind=MATRIX))


def _nnz(call: BuiltinCall, matrix: Code) -> Code | None:
    return code("int({}.count_nonzero())", matrix, kind=INT) if len(call.args) == 1 else None


def _diag(call: BuiltinCall, matrix: Code) -> Code | None:
    if call.args[1:]:
        return None
    return code("{}.diagonal()", matrix, kind=matrix.kind.shaped(Form.COLUMN), has_floats=True)


def _sum(call: BuiltinCall, matrix: Code) -> Code | None:
    if len(call.args) != 2 or call.number(1) not in (1, 2):
        return None
    axis, kind = (0, ROW) if call.number(1) == 1 else (1, COLUMN)
    return code("{}.sum(axis={})", matrix, axis, kind=kind.of(matrix.kind.type), has_floats=True)


def _triangle(call: BuiltinCall, matrix: Code) -> Code | None:
    shifts = map(as_count, call.takes(1, 2)[1:])
    made = call_code(f"scipy.sparse.{call.name}", matrix, *shifts, format="csr")
    return in_full(made, matrix.kind.type)


def _kron(call: BuiltinCall, matrix: Code) -> Code | None:
    if len(call.args) != 2 or any(x.kind.form is not Form.MATRIX for x in call.args):
        return None
    factors = [inside(each) or _floats(call, as_matrix(each)) for each in call.args]
    return in_full(call_code("scipy.sparse.kron", *factors, format="csr"), _type_of(*call.args))


_OF_SPARSE = {"nnz": _nnz, "diag": _diag, "sum": _sum, "kron": _kron}
_OF_SPARSE |= {"tril": _triangle, "triu": _triangle}


def keeping_sparse(entries: Mapping[str, Builtin]) -> dict[str, Builtin]:
    """``entries``, in which the functions that need no full matrix do without one."""

    def rule(call: BuiltinCall) -> Code | Sequence[Code | ast.stmt]:
        matrix = next(filter(None, map(inside, call.args[: 2 if call.name == "kron" else 1])), None)
        result = matrix and call.nargout < 2 and _OF_SPARSE[call.name](call, matrix)
        return result or entries[call.name].rule(call)

    return {
        name: replace(entry, rule=rule) if name in _OF_SPARSE else entry
        for name, entry in entries.items()
    }
