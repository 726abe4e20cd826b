"""Arithmetic, comparisons and logic."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import eq, ge, gt, le, lt, ne

import numpy as np

from pyported.migrate.kinds import (
    BOOL,
    SIZED_INTEGERS,
    SYSTEM,
    UNKNOWN,
    Form,
    Kind,
    Property,
    Type,
    form_with,
    wider_type,
)
from pyported.migrate.translate.emit.code import (
    Code,
    Origin,
    Ratio,
    Steps,
    Trait,
    add,
    any_floats,
    code,
    constant,
    grouped,
    plus,
    split_constant,
)
from pyported.migrate.translate.emit.ops import sparse
from pyported.migrate.translate.emit.ops.convert import (
    as_bool,
    as_condition,
    as_float,
    as_matrix,
    as_number,
    as_scalar,
    as_type,
    flattened,
    is_character,
    may_be_nan,
    require_rank,
    with_floats,
    with_rank,
)
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.ops.strings import transposed_text
from pyported.migrate.translate.model import Refusal

COMPARISONS = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}
_OPPOSITES: dict[type, type] = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_OPPOSITES_BOTH_WAYS: dict[type, type] = {**_OPPOSITES, **{v: k for k, v in _OPPOSITES.items()}}
_LARGEST_SAFE_FACTOR = 2**15


def broadcast(*values: Code) -> tuple[list[Code], Kind]:
    """Operands that NumPy lines up as Octave does, and the kind of an element-wise result."""
    operands = [as_number(value) for value in values]
    kind = _broadcast_kind([operand.kind for operand in operands])
    if kind.form is Form.ARRAY:
        return [x if x.kind.is_scalar else with_rank(x, kind.rank) for x in operands], kind
    if len(_array_forms(x.kind for x in operands) - {Form.EMPTY}) > 1:
        # NumPy takes a 1-D array for a row, so a column needs its second dimension.
        is_column = [require_rank(x).kind.form is Form.COLUMN for x in operands]
        return [as_matrix(x) if is_column[k] else x for k, x in enumerate(operands)], kind
    return operands, kind


def _array_forms(kinds: Iterable[Kind]) -> set[Form]:
    return {kind.form for kind in kinds if kind.type is not Type.UNKNOWN} - {Form.SCALAR}


def _broadcast_kind(kinds: list[Kind]) -> Kind:
    forms, types = _array_forms(kinds), [kind.type for kind in kinds]
    if not forms and Type.UNKNOWN in types:
        return UNKNOWN
    forms = forms - {Form.EMPTY} or forms or {Form.SCALAR}
    form, dimensions = Form.MATRIX, 0
    if Form.ARRAY in forms:
        form, dimensions = Form.ARRAY, max(kind.rank for kind in kinds)
    elif len(forms) == 1:
        [form] = forms
    type_ = reduce(wider_type, (Type.FLOAT if t is Type.UNKNOWN else t for t in types), Type.BOOL)
    data_dependent = any(kind.data_dependent and kind.form is form for kind in kinds)
    return Kind(type_, form, dimensions, data_dependent=data_dependent)


def unary(op: str, operand: Code) -> Code:
    """``-x``, ``+x`` or ``!x``"""
    if op == "!":
        return negation(operand)
    if operand.kind.type is Type.SYSTEM:
        return code(f"{op}{{}}", operand, kind=SYSTEM) if op == "-" else operand
    if op == "-" and (matrix := sparse.inside(operand)):
        return sparse.in_full(code("-{}", matrix), operand.kind.type)
    operand = as_number(operand)
    if operand.kind.type is Type.BOOL:
        operand = as_type(operand, Type.INT if operand.kind.is_scalar else Type.FLOAT)
    if op == "+":
        return operand
    if operand.number is not None:
        return constant(-operand.number)
    if operand.kind.type in SIZED_INTEGERS:
        return binary("-", constant(0), operand)
    kind = replace(operand.kind.of(operand.kind.type), is_whole=operand.kind.is_whole)
    return code("-{}", operand, kind=kind, origin=Trait.NEGATION)


def negation(operand: Code) -> Code:
    """``!operand``"""
    operand = as_bool(operand) if may_be_nan(operand) else operand
    kind = operand.kind.of(Type.BOOL)
    match operand.node:
        case ast.Constant(bool() as value):
            return constant(not value)
        case ast.Compare(left, [op], right) if type(op) in _OPPOSITES_BOTH_WAYS:
            opposite = ast.Compare(left, [_OPPOSITES_BOTH_WAYS[type(op)]()], right)
            return Code(opposite, kind, origin=Trait.COMPARISON)
    if operand.kind.is_scalar and operand.kind.type is not Type.TEXT:
        return code("not {}", operand, kind=BOOL, origin=Trait.NEGATION)
    if operand.kind.type is Type.BOOL and kind.form is not Form.ANY:
        return code("~{}", operand, kind=kind)
    return code("np.logical_not({})", as_number(operand), kind=kind)


def transposed(value: Code, conjugate: bool = False) -> Code:
    """The transpose. A vector is 1-D in Python, so only its kind changes."""
    kind = require_rank(value).kind
    if kind.type is Type.SYSTEM:
        raise Refusal("the transpose of a transfer function")
    if turned := sparse.transposed(value, conjugate):
        return turned
    if conjugate and kind.type is Type.COMPLEX:
        value = code("np.conj({})", value, kind=kind)
    if kind.type is Type.TEXT and not is_character(value):
        return transposed_text(value)
    if kind.rank < 2:
        flipped = {Form.ROW: Form.COLUMN, Form.COLUMN: Form.ROW}.get(kind.form, kind.form)
        return replace(value, kind=replace(kind, form=flipped))
    match value.node:
        case ast.Attribute(inner, "T"):
            return replace(value, node=inner, parts=())
    return code("{}.T", value, kind=kind, view_of=value)


def short_circuit(op: str, left: Code, right: Code) -> Code:
    """``&&`` or ``||``. Its operands are conditions, and the result need only serve as one."""
    decisive = op == "||"
    for one, other in ((left, right), (right, left)):
        if isinstance(one.node, ast.Constant) and isinstance(one.node.value, bool):
            if one.node.value != decisive:
                return other
            may_fail = any(isinstance(x, ast.Subscript | ast.Call) for x in ast.walk(other.node))
            if one is left or (isinstance(other.node, ast.Compare) and not may_fail):
                return one
    operator = ast.Or() if decisive else ast.And()
    match left.node:
        case ast.BoolOp(inner, values) if type(inner) is type(operator):
            return Code(ast.BoolOp(operator, [*values, right.node]), BOOL)
    return Code(ast.BoolOp(operator, [left.node, right.node]), BOOL)


def binary(
    op: str, left: Code, right: Code, seen: Kind | None = None, is_positive: bool = False
) -> Code:
    """``left op right``

    ``seen`` is the traced kind of the divisor in a division, or of the result of a power.
    ``is_positive`` says that the base of a power is proven not to be negative.
    """
    if Type.SYSTEM in (left.kind.type, right.kind.type) and op in ("+", "-", "*", "/", "^"):
        return code(f"{{}} {op.replace('^', '**')} {{}}", left, right, kind=SYSTEM)
    if kept_sparse := sparse.binary(
        op, left, right, bool(seen and not seen.has(Property.NOT_SQUARE))
    ):
        return kept_sparse
    if op in COMPARISONS:
        return _comparison(op, left, right)
    if op in ("&&", "||"):
        return short_circuit(op, *(as_bool(as_condition(side)) for side in (left, right)))
    if op in ("&", "|"):
        (left, right), kind = broadcast(as_bool(left), as_bool(right))
        must_run = any(isinstance(node, ast.Call) for node in ast.walk(right.node))
        if kind.is_scalar and not must_run:
            return short_circuit(op * 2, left, right)
        return code(f"{{}} {op} {{}}", left, right, kind=kind.of(Type.BOOL))
    left, right = as_number(left), as_number(right)
    if sized := {left.kind.type, right.kind.type} & set(SIZED_INTEGERS):
        right = as_float(right)
        if right.kind.is_scalar and right.number is None:  # as a divisor, it may be 0
            right = right.having(replace(right.kind, data_dependent=True))
        return saturated(binary(op, as_float(left), right), sized.pop())
    if op == "*":
        return _product(left, right)
    if op in ("/", "\\"):
        return _division(op, left, right, seen)
    if op == "^" and not (_is_scalar(left) and _is_scalar(right)):
        return _matrix_power(left, right, seen)
    if op in ("^", ".^"):
        return _power(left, right, seen, is_positive)
    if op == ".\\":
        return _elementwise("/", right, left)
    return _elementwise(op.lstrip("."), left, right)


def saturated(value: Code, type_: Type) -> Code:
    """``value`` rounded and clipped to one of Octave's integer classes."""
    limits = np.iinfo(type_.value)
    if isinstance(value.number, int) and limits.min <= value.number <= limits.max:
        return code(f"np.{type_}({{}})", int(value.number), kind=value.kind.of(type_))
    return code(f"_saturate({{}}, np.{type_})", value, kind=value.kind.of(type_))


def _is_scalar(value: Code) -> bool:
    return value.kind.is_scalar or value.kind.type is Type.UNKNOWN


def _comparison(op: str, left: Code, right: Code) -> Code:
    template = f"{{}} {op} {{}}"
    if is_character(left) and is_character(right):
        return code(template, left, right, kind=BOOL)
    if left.kind.type is Type.FILE and right.number is not None and right.number <= 3:
        # Octave's file number is -1 if the file did not open, and otherwise 3 or more.
        if_failed, if_open = (COMPARISONS[op](number, right.number) for number in (-1, 3))
        if if_failed != if_open == COMPARISONS[op](4, right.number):
            return code("{} is None" if if_failed else "{} is not None", left, kind=BOOL)
    (left, right), kind = broadcast(left, right)
    if kind.type is Type.COMPLEX and op not in ("==", "!="):
        left, right = code("_compared({}, {})", left, right, kind=kind.of(Type.FLOAT)), constant(0)
    if left.number is not None and right.number is not None:
        return constant(COMPARISONS[op](left.number, right.number))
    if left.kind.type == right.kind.type is Type.INT:
        (_, first), (rest, second) = split_constant(left.node), split_constant(right.node)
        if first > 0 and left.number is None and (rest is None or second > 0):
            left, right = plus(left, -first), plus(right, -first)
        elif first > 0 and left.number is None and op in ("<=", ">"):
            left, template = plus(left, -1), "{} < {}" if op == "<=" else "{} >= {}"
    data_dependent = kind.data_dependent and not kind.is_scalar
    kind = replace(kind.of(Type.BOOL), data_dependent=data_dependent)
    return code(template, left, right, kind=kind, origin=Trait.COMPARISON)


def _elementwise(op: str, left: Code, right: Code) -> Code:
    if left.kind.type == right.kind.type is Type.BOOL and op != "/":
        # NumPy would add them as "or", and refuses to subtract them.
        left = as_type(left, Type.INT)
    if op == "*":
        left, right = _factors(left, right)
    (left, right), kind = broadcast(left, right)
    if op in "*/" and not right.kind.is_scalar:
        left = grouped(left, ast.MatMult)
    if op == "/":
        kind = replace(kind, type=wider_type(kind.type, Type.FLOAT))
        if kind.is_scalar and (right.kind.data_dependent or right.number == 0):
            # Python's own numbers raise an error for this, where Octave gives Inf or NaN.
            return code("np.divide({}, {})", left, right, kind=kind)
        ratio = Ratio(left, right) if left.kind.type is right.kind.type is Type.INT else None
        return code("{} / {}", left, right, kind=kind, has_floats=True, origin=ratio)
    if op != "*" and left.kind.type == right.kind.type is Type.INT:
        return _integer_sum(left, right, 1 if op == "+" else -1, kind)
    whole = all(x.kind.is_whole or x.kind.type in (Type.INT, Type.BOOL) for x in (left, right))
    kind = replace(kind, is_whole=whole and kind.type is Type.FLOAT)
    is_scaled = left.number is not None or right.number is not None
    origin: Origin | None = Trait.PRODUCT if op == "*" and not is_scaled else None
    if op != "*" and isinstance(left.origin, Ratio) and isinstance(right.number, int):
        step = right.number if op == "+" else -right.number
        origin = left.origin._replace(offset=left.origin.offset + step)
    return code(f"{{}} {op} {{}}", left, right, kind=kind, origin=origin)


def _factors(left: Code, right: Code) -> tuple[Code, Code]:
    """The factors, with one as floats if NumPy's integers could pass 2**63 and wrap round."""
    factors = (left, right)
    if any_floats(factors) or not {x.kind.type for x in factors} <= {Type.INT, Type.FLOAT}:
        return factors
    if abs(right.number or 0) > _LARGEST_SAFE_FACTOR:
        return left, _as_whole_float(right)
    if left.number is not None or right.number is not None:
        return _as_whole_float(left) if abs(
            left.number or 0
        ) > _LARGEST_SAFE_FACTOR else left, right
    arrays = sum(not x.kind.is_scalar for x in factors)
    is_repeated = any(x.origin is Trait.PRODUCT for x in factors)
    are_integers = all(x.kind.type is Type.INT for x in factors)
    if arrays == 2 or (is_repeated and (arrays or are_integers)):
        return _as_whole_float(left), right
    return factors


def _as_whole_float(value: Code) -> Code:
    floats = with_floats(value)
    return (
        floats.having(replace(floats.kind, is_whole=True))
        if value.kind.type is Type.INT
        else floats
    )


def _integer_sum(left: Code, right: Code, sign: int, kind: Kind) -> Code:
    if (steps := steps_of(left)) and right.kind.is_scalar:
        return steps.shifted(right, sign).written(form=kind.form)
    if (steps := steps_of(right)) and left.kind.is_scalar and sign > 0:
        moved = Steps(add(left, steps.start), add(left, steps.stop), steps.step)
        return moved.written(form=kind.form)
    if left.number is not None and right.number is not None and abs(right.number) > 1:
        return code("{} + {}" if sign > 0 else "{} - {}", left, right, kind=kind)
    return replace(add(left, right, sign), kind=kind)


def _product(left: Code, right: Code) -> Code:
    if left.kind.is_scalar or right.kind.is_scalar:
        return _elementwise("*", left, right)
    if _is_scalar(left) and _is_scalar(right):
        return _elementwise("*", left, right)
    single = [side.kind.has(Property.ONE_ELEMENT) for side in (left, right)]
    if single[0] != single[1]:
        sides = (as_scalar(left), right) if single[0] else (left, as_scalar(right))
        return _elementwise("*", *sides)
    first, second = require_rank(left).kind.form, require_rank(right).kind.form
    if first is second and left.kind.is_vector:
        return _elementwise("*", left, right)  # Octave allows this only if one has one element
    if left.kind.type == right.kind.type is Type.BOOL:
        left = as_float(left)
    left, right = _factors(left, right)
    form = form_with(many_rows=first is not Form.ROW, many_columns=second is not Form.COLUMN)
    kind = Kind(wider_type(left.kind.type, right.kind.type), form)
    kind = replace(kind, data_dependent=left.kind.data_dependent and first is not Form.ROW)
    if (first, second) == (Form.COLUMN, Form.ROW):
        return code("np.outer({}, {})", left, right, kind=kind)
    left = left if first is Form.ROW else as_matrix(left)
    right = right if second is Form.COLUMN else as_matrix(right)
    return code("{} @ {}", grouped(left, ast.Mult, ast.Div), right, kind=kind)


def _division(op: str, left: Code, right: Code, seen: Kind | None) -> Code:
    divisor, dividend = (right, left) if op == "/" else (left, right)
    if _is_scalar(divisor):
        return _elementwise("/", dividend, divisor)
    if require_rank(divisor).kind.form is not Form.MATRIX and seen and seen.is_scalar:
        return _elementwise("/", dividend, as_scalar(divisor))
    if op == "\\":
        return solution(left, right)
    return transposed(solution(transposed(right), transposed(left)))


def solution(matrix: Code, values: Code) -> Code:
    """``matrix \\ values``"""
    many_rows = require_rank(matrix).kind.form is not Form.COLUMN
    many_columns = require_rank(values).kind.form not in (Form.COLUMN, Form.SCALAR)
    type_ = wider_type(wider_type(matrix.kind.type, values.kind.type), Type.FLOAT)
    kind = Kind(type_, Form.MATRIX if many_columns else Form.COLUMN)
    if values.kind.form is not Form.COLUMN:
        values = as_matrix(values) if many_columns else flattened(values)
    result = code("_solve({}, {})", as_matrix(matrix), values, kind=kind, has_floats=True)
    if many_rows:
        return result
    # Both raise an error if the divisor is one number after all, and so leaves several rows.
    if many_columns:
        return code("{}.squeeze(0)", result, kind=kind.shaped(Form.ROW))
    return code("{}.item()", result, kind=kind.shaped(Form.SCALAR))


def _power(base: Code, exponent: Code, seen: Kind | None, is_positive: bool = False) -> Code:
    (base, exponent), kind = broadcast(*_without_overflow(base, exponent))
    if base.origin is Trait.EULER:
        return code("np.exp({})", exponent, kind=kind, has_floats=True)
    is_whole = exponent.kind.type in (Type.BOOL, Type.INT) or exponent.kind.is_whole
    is_positive = is_positive or (base.number or 0) > 0 or base.kind.type is Type.BOOL
    may_be_zero = (
        base.kind.type in (Type.BOOL, Type.INT) and base.kind.is_scalar and not base.number
    )
    if may_be_zero and is_whole and (exponent.number or 0) < 0:
        # Python's own numbers raise an error for this, where Octave gives Inf.
        return code("np.float_power({}, {})", base, exponent, kind=kind, has_floats=True)
    if is_whole or is_positive:
        kind = kind.of(Type.INT) if kind.type is Type.BOOL else kind
        return code("{} ** {}", base, exponent, kind=kind, origin=Trait.PRODUCT)
    if kind.type is Type.COMPLEX or (seen and seen.type is Type.COMPLEX):
        # NumPy may hold real numbers even where the kind is complex.
        return code("_complex_power({}, {})", base, exponent, kind=kind.of(Type.COMPLEX))
    return code("_power({}, {})", base, exponent, kind=kind, has_floats=True)


def _without_overflow(base: Code, exponent: Code) -> tuple[Code, Code]:
    """NumPy's integers overflow without a word, and refuse negative powers."""
    if any_floats([base, exponent]) or Type.COMPLEX in (base.kind.type, exponent.kind.type):
        return base, exponent
    is_range = base.kind.type is Type.INT and not base.kind.is_scalar  # which may be long
    if exponent.number in (0, 1, 2) and not is_range and base.origin is not Trait.PRODUCT:
        return base, exponent
    if exponent.number is not None:
        whole = constant(float(exponent.number))
        return base, whole.having(replace(whole.kind, is_whole=exponent.number % 1 == 0))
    return with_floats(base), exponent


def _matrix_power(base: Code, exponent: Code, seen: Kind | None) -> Code:
    base, exponent = require_rank(base), require_rank(exponent)
    if base.kind.is_vector or exponent.kind.is_vector:
        return _power(as_scalar(base), as_scalar(exponent), None)
    kind = Kind(wider_type(base.kind.type, Type.FLOAT), Form.MATRIX)
    if exponent.kind.is_scalar and exponent.kind.type is Type.INT:
        template = "np.linalg.matrix_power({}, {})"
        itself = base if exponent.number in (1, None) else None  # a first power is not copied
        return code(template, as_float(base), exponent, kind=kind, view_of=itself, has_floats=True)
    template = "scipy.linalg.fractional_matrix_power({}, {})"
    if not exponent.kind.is_scalar:
        template = "scipy.linalg.expm(_finite(np.emath.log({}) * {}))"
    if Type.COMPLEX in (kind.type, exponent.kind.type, seen and seen.type):
        return code(template, base, exponent, kind=kind.of(Type.COMPLEX), has_floats=True)
    return code(f"_real_part({template})", base, exponent, kind=kind, has_floats=True)
