"""Sparse matrices.

The value of one is always written ``A.toarray()``, so every rule that knows nothing of them is
right. The operations here look inside that call, and keep their result sparse in the same way.
"""

import ast

from pyported.migrate.kinds import Form, Kind, Type, wider_type
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.subscripts import Subscript, subscripted

_FLOATING = (Type.FLOAT, Type.COMPLEX)


def in_full(matrix: Code, type_: Type = Type.FLOAT) -> Code:
    """The value of SciPy's sparse array ``matrix``, which must hold floats or complex numbers."""
    return code("{}.toarray()", matrix, kind=Kind(type_, Form.MATRIX), has_floats=True)


def inside(value: Code) -> Code | None:
    """SciPy's array, if ``value`` is a sparse matrix."""
    match value.node:
        case ast.Call(ast.Attribute(matrix, "toarray"), [], []) if value.kind.type in _FLOATING:
            return Code(matrix, value.kind, has_floats=True)
    return None


def as_lists(matrix: Code) -> Code:
    """A copy of SciPy's array in the format that is quick to change."""
    match matrix.node:
        case ast.Call(ast.Attribute(inner, "tocsr"), [], []):
            matrix = Code(inner)
    return code("{}.tolil(copy=True)" if matrix.is_variable else "{}.tolil()", matrix)


def transposed(value: Code, conjugate: bool) -> Code | None:
    if not (matrix := inside(value)):
        return None
    is_complex = conjugate and matrix.kind.type is Type.COMPLEX
    return in_full(code("{}.T.conj()" if is_complex else "{}.T", matrix), matrix.kind.type)


def binary(op: str, left: Code, right: Code, seen_square: bool) -> Code | None:
    """``left op right``, or None if it needs full matrices."""
    first, second = inside(left), inside(right)
    plain = (Type.INT, *_FLOATING)
    if not (first or second) or left.kind.type not in plain or right.kind.type not in plain:
        return None
    type_ = wider_type(left.kind.type, right.kind.type)
    if first and second and op in ("+", "-", "*", ".*"):
        symbol = {"*": "@", ".*": "*"}.get(op, op)
        return in_full(code(f"{{}} {symbol} {{}}", first, second), type_)
    if first and op == "\\":
        return _solution(first, right, type_) if seen_square else None
    if first and right.kind.is_scalar:
        return _with_number(op, first, right, type_)
    if second and left.kind.is_scalar and op in ("*", ".*"):
        return in_full(code("{} * {}", left, second), type_)
    return _product_with_full(left, right, type_) if op == "*" else None


def _product_with_full(left: Code, right: Code, type_: Type) -> Code | None:
    first, second = inside(left), inside(right)
    full, vector = (right, Form.COLUMN) if first else (left, Form.ROW)
    if full.kind.form not in (vector, Form.MATRIX):
        return None
    kind = Kind(type_, full.kind.form)
    return code("{} @ {}", first or left, second or right, kind=kind, has_floats=True)


def _with_number(op: str, matrix: Code, number: Code, type_: Type) -> Code | None:
    if op in ("*", ".*", "/", "./"):
        return in_full(code(f"{{}} {op[-1]} {{}}", matrix, number), type_)
    if op == "^" and number.number in (2, 3, 4) and matrix.is_variable:
        return in_full(code(" @ ".join(["{0}"] * int(number.number or 0)), matrix), type_)
    return None


def _solution(matrix: Code, values: Code, type_: Type) -> Code | None:
    """Unlike ``spsolve``, ``splu`` raises an error for a singular matrix."""
    if values.kind.form not in (Form.COLUMN, Form.MATRIX):
        return None
    if type_ is not matrix.kind.type:
        matrix = code("{}.astype(complex)", matrix)
    template = "scipy.sparse.linalg.splu({}.tocsc()).solve({})"
    return code(template, matrix, values, kind=Kind(type_, values.kind.form), has_floats=True)


def indexed(value: Code, indices: list[Subscript]) -> Code | None:
    """An element, a row, a column or a block of a sparse matrix."""
    matrix = inside(value)
    if matrix is None or len(indices) != 2:
        return None
    if not matrix.is_variable:
        matrix = code("{}.tocsr()", matrix)
    rows, columns = indices
    if rows.mode == columns.mode == "one":
        return subscripted(matrix, rows.code, columns.code, kind=value.kind.shaped(Form.SCALAR))
    whole = Code(ast.Slice())
    if rows.mode != "all":
        matrix = subscripted(matrix, _several(rows), whole, kind=value.kind)
    if columns.mode != "all":
        matrix = subscripted(matrix, whole, _several(columns), kind=value.kind)
    block = in_full(matrix, value.kind.type)
    if "one" not in (rows.mode, columns.mode):
        return block
    form = Form.ROW if rows.mode == "one" else Form.COLUMN
    return code("{}.ravel()", block, kind=value.kind.shaped(form))


def _several(index: Subscript) -> Code:
    """SciPy's versions differ on what a single index gives, but not on a list of one."""
    return code("[{}]", index.code) if index.mode == "one" else index.flat()
