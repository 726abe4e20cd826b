"""Bring a value to the type or rank that its use needs."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import BOOL, INT, SIZED_INTEGERS, Form, Kind, Property, Type
from pyported.migrate.translate.emit.code import (
    Code,
    Converted,
    Flattened,
    Occurrences,
    Trait,
    any_floats,
    call_code,
    code,
    constant,
    plus,
    split_constant,
    tuple_code,
)
from pyported.migrate.translate.model import Refusal, UnknownShape

_TAKE_DTYPE = ("zeros", "ones", "array", "arange", "eye", "full")
_REAL_CHECKS = {0: "_real", 1: "_as_vector", 2: "_as_matrix", None: "_as_array"}
_NOUNS = {
    Type.TEXT: "text",
    Type.HANDLE: "a function handle",
    Type.NOTHING: "a call that gives no value",
}


def require_rank(value: Code) -> Code:
    """``value`` itself. Raises `UnknownShape` if it may have any rank."""
    if value.kind.form is Form.ANY:
        raise UnknownShape(f"`{value}`, whose shape no traced run settled")
    return value


def as_number(value: Code) -> Code:
    """``value`` as numbers: text gives its character codes, and a file its number."""
    kind = value.kind
    if kind.is_number or kind.type is Type.UNKNOWN:
        return value
    if kind.type is Type.TEXT and kind.form is not Form.MATRIX:
        if is_character(value):
            return code("ord({})", value, kind=INT)
        return code("_character_codes({})", value, kind=Kind(Type.INT, Form.ROW))
    if kind.type is Type.TEXT:
        return code("_code_table({})", value, kind=Kind(Type.INT, Form.MATRIX))
    if kind.type is Type.FILE:
        return code("{}.fileno()", value, kind=INT)
    require_rank(value)
    raise Refusal(f"arithmetic on {_NOUNS.get(kind.type, f'a {kind.type}')}")


def is_character(value: Code) -> bool:
    """Whether ``value`` is text that is sure to be one character long."""
    one_long = value.text is not None and len(value.text) == 1
    return value.kind.type is Type.TEXT and (value.kind.is_scalar or one_long)


def provided(value: Code, condition: Code, message: str) -> Code:
    """``value``, which raises an error unless ``condition`` holds. It needs no statement."""
    checked = call_code("_provided", value, condition, message)
    return replace(value, node=checked.node, parts=(), origin=None)


def as_scalar(value: Code) -> Code:
    """The one element of ``value``. At run time, more than one is an error."""
    if value.kind.is_scalar or value.kind.type is Type.UNKNOWN:
        return value
    if len(value.parts) == 1:
        return value.parts[0]
    return code("{}.item()", require_rank(value), kind=value.kind.shaped(Form.SCALAR))


def as_type(value: Code, type_: Type) -> Code:
    """``value`` cast to a type of number."""
    if value.kind.type is type_:
        return value
    if value.kind.is_scalar and value.number is not None and type_ in (Type.INT, Type.FLOAT):
        return constant(int(value.number) if type_ is Type.INT else float(value.number))
    target = code(f"np.{type_}" if type_ in SIZED_INTEGERS else type_.value)
    kind = replace(value.kind, type=type_)
    origin = None if kind.form in (Form.SCALAR, Form.ANY) else Converted(value)
    has_floats = type_ is Type.FLOAT or any_floats([value])
    return Code(_cast(value, target, type_), kind, has_floats=has_floats, origin=origin)


def _cast(value: Code, target: Code, type_: Type) -> ast.expr:
    if value.kind.is_scalar:
        return call_code(target, value).node
    if value.kind.form is Form.ANY:
        return call_code("np.asarray", value, dtype=target).node
    match value.node:
        case ast.Call(ast.Attribute(ast.Name("np"), name) as function, args, keywords):
            # np.arange with dtype=int would round its step, and not its results.
            if name in _TAKE_DTYPE and (type_, name) != (Type.INT, "arange"):
                others = [keyword for keyword in keywords if keyword.arg != "dtype"]
                return ast.Call(function, args, [*others, ast.keyword("dtype", target.node)])
    return code("{}.astype({})", value, target).node


def as_int(value: Code) -> Code:
    """``value`` as integers. Any fraction is cut off."""
    value = as_number(value)
    if value.kind.type is Type.INT:
        return value
    if value.kind.type is Type.UNKNOWN:
        return code("int({})", value, kind=INT)
    rest, offset = split_constant(value.node)
    if rest is not None and offset and value.kind.is_whole:
        return plus(as_int(Code(rest, value.kind)), offset)
    return as_type(value, Type.INT)


def as_whole(value: Code) -> Code:
    """One number as a Python integer. At run time, a fraction is an error."""
    kind = as_number(value).kind
    is_whole = kind.is_whole or (value.number is not None and float(value.number).is_integer())
    if is_whole or kind.type not in (Type.FLOAT, Type.COMPLEX, Type.UNKNOWN):
        return as_int(value)
    return code("_whole({})", value, kind=INT)


def as_index(value: Code) -> Code:
    """Like ``as_int``, of a value that Octave would not accept unless it were whole."""
    return as_int(replace(value, kind=replace(value.kind, is_whole=True)))


def as_count(value: Code) -> Code:
    """A Python integer. Like Octave, this takes the first of several sizes."""
    return as_int(first_element(value))


def first_element(value: Code) -> Code:
    """``value(1)``, or ``value`` itself if it is not an array of numbers."""
    if value.parts:
        return value.parts[0]
    if value.kind.is_scalar or not value.kind.is_number:
        return value
    return code("{}[0]", flattened(require_rank(value)), kind=value.kind.shaped(Form.SCALAR))


def as_float(value: Code) -> Code:
    """``value`` as floats if it is of a narrower type, in which NumPy's arithmetic differs."""
    narrow = value.kind.type in (Type.BOOL, Type.INT, *SIZED_INTEGERS)
    return as_type(value, Type.FLOAT) if narrow else value


def with_floats(value: Code) -> Code:
    """Like ``as_float``, even where NumPy may hold integers in a value whose kind is float."""
    if value.kind.type is Type.FLOAT and not value.has_floats:
        return as_float(replace(value, kind=value.kind.of(Type.INT))).having(value.kind)
    return as_float(value)


def as_traced(value: Code) -> Code:
    """``value``, whose kind only the trace gives. At run time, other numbers are an error."""
    kind = value.kind
    if kind.type is not Type.FLOAT or kind.nullable or kind.form is Form.EMPTY:
        return value
    ndim = None if kind.form is Form.ANY or kind.has(Property.MIXED_RANKS) else kind.rank
    return replace(value, node=checked_real(value, ndim).node, has_floats=True, origin=None)


def checked_real(value: Code, ndim: int | None) -> Code:
    """``value`` as floats in ``ndim`` dimensions, or in any for None. Anything else is an error."""
    if ndim in _REAL_CHECKS:
        return call_code(_REAL_CHECKS[ndim], value)
    return call_code("_real", value, ndim)


def as_bool(value: Code) -> Code:
    """Each element as true or false."""
    if value.kind.type is Type.BOOL:
        return value
    if value.number is not None:
        return constant(bool(value.number))
    value = as_number(value)
    if may_be_nan(value):
        return code("_logical({})", value, kind=value.kind.of(Type.BOOL))
    return code("{} != 0", value, kind=value.kind.of(Type.BOOL), origin=Trait.COMPARISON)


def may_be_nan(value: Code) -> bool:
    """Python takes NaN for true, where Octave raises an error."""
    return value.kind.type in (Type.FLOAT, Type.COMPLEX, Type.UNKNOWN) and value.number is None


def as_condition(value: Code) -> Code:
    """What ``if`` makes of ``value``: it has elements, and all are true."""
    value = as_number(value) if value.kind.type is Type.TEXT else value
    kind = value.kind
    if kind.is_scalar and not kind.nullable and not may_be_nan(value):
        return value
    if isinstance(value.origin, Occurrences):
        return code("{} in {}", value.origin.pattern, value.origin.text, kind=BOOL)
    return code("_is_true({})", value, kind=BOOL)


def flattened(value: Code) -> Code:
    """The elements in Octave's order, 1-D. A vector keeps its orientation."""
    kind = value.kind
    if kind.rank == 1 and kind.form is not Form.ANY:
        return value
    column = kind.shaped(Form.COLUMN)
    if kind.is_scalar:
        return code("np.array([{}])", value, kind=column)
    if kind.form is Form.ANY:
        return code("np.ravel({}, order='F')", value, kind=column, shared=True)
    template = "{}.ravel(order='F')"
    match value.node:
        case ast.Attribute(inner, "T"):
            template, value = "{}.ravel()", replace(value, node=inner)
    return code(template, value, kind=column, view_of=value, origin=Flattened(value))


def as_matrix(value: Code) -> Code:
    """At least 2-D, in the shape that Octave has."""
    kind = require_rank(value).kind
    if kind.rank >= 2:
        return value
    matrix = replace(kind.shaped(Form.MATRIX), nullable=kind.nullable or kind.form is Form.EMPTY)
    if kind.form is Form.EMPTY:
        return code("np.empty((0, 0))", kind=matrix, has_floats=True)
    if kind.is_scalar:
        return code("np.array([[{}]])", value, kind=matrix)
    is_row = kind.form is Form.ROW
    match value.node:
        case ast.Call(ast.Attribute(ast.Name("np"), "zeros" | "ones") as function, [size], []):
            if not isinstance(size, ast.Attribute):
                shape = tuple_code(1, size) if is_row else tuple_code(size, 1)
                return code("{}({})", function, shape, kind=matrix, has_floats=True)
    template = "{}[None, :]" if is_row else "{}[:, None]"
    return code(template, value, kind=matrix, view_of=value)


def with_rank(value: Code, rank: int) -> Code:
    """``value`` with at least ``rank`` dimensions. Like Octave, this adds them at the end."""
    value = as_matrix(value)
    if value.kind.rank >= rank:
        return value
    template = "{}[..., " + ", ".join(["None"] * (rank - value.kind.rank)) + "]"
    return code(template, value, kind=value.kind.shaped(Form.ARRAY, rank), view_of=value)


def in_form(value: Code, wanted: Kind) -> Code:
    """``value`` with the rank of ``wanted``, if both are numbers, both cells or both structs."""
    kind = value.kind
    if kind.is_number and wanted.is_number:
        return _numbers_in_form(value, wanted)
    if kind.is_number and kind.form is Form.EMPTY:
        return _empty(wanted) or value
    if kind.type is wanted.type and kind.is_list and wanted.rank == 2:
        template = "_as_table({}).T" if kind.form is Form.COLUMN else "_as_table({})"
        return code(template, value, kind=kind.shaped(Form.MATRIX), shared=True)
    if kind.type is wanted.type is Type.TEXT and kind.rank < 2 == wanted.rank:
        return code("_text_rows({})", value, kind=wanted.of(Type.TEXT))
    if kind.type is wanted.type is Type.STRUCT:
        return _structs_in_form(value, wanted)
    return value


def _numbers_in_form(value: Code, wanted: Kind) -> Code:
    kind = value.kind
    if wanted.form is Form.ANY:
        return value
    if wanted.is_scalar:
        return value if kind.form in (Form.EMPTY, Form.ANY) else as_scalar(value)
    if wanted.rank >= 2:
        return with_rank(value, wanted.rank)
    if kind.rank == 1 and kind.form is not Form.ANY:
        return value
    vector = kind.shaped(wanted.form)
    if kind.is_scalar:
        return flattened(value).having(vector)
    # Unlike ravel, this raises an error if the value has several rows and columns after all.
    template = "np.ravel({})" if kind.form is Form.ANY else "_vector({})"
    return code(template, value, kind=vector, view_of=value)


def _structs_in_form(value: Code, wanted: Kind) -> Code:
    kind = value.kind
    if kind.is_list and wanted.is_scalar:
        if kind.form is Form.EMPTY:
            return code("{{}}", kind=wanted)
        return code("{}[0]", value, kind=kind.shaped(Form.SCALAR), view_of=value)
    if kind.is_scalar and wanted.is_list:
        return code("[{}]", value, kind=kind.shaped(wanted.form), view_of=value)
    return _with_fields_in_form(value, wanted) if kind.is_scalar else value


def _with_fields_in_form(value: Code, wanted: Kind) -> Code:
    keys: list[ast.expr | None] = [None]
    values, kind = [value.node], value.kind
    for name, have in value.kind.fields:
        want = wanted.field(name)
        if want and have.is_number and want.is_number and Form.EMPTY not in (have.form, want.form):
            field = code("{}[{}]", value, name, kind=have)
            if (changed := in_form(field, want)) is not field:
                keys.append(ast.Constant(name))
                values.append(changed.node)
                kind = kind.with_field(name, changed.kind)
    return Code(ast.Dict(keys, values), kind, shared=True) if len(keys) > 1 else value


def _empty(kind: Kind) -> Code | None:
    if kind.type in (Type.CELL, Type.STRUCT) and kind.rank:
        return code("[]" if kind.is_list else "_cell_table([])", kind=kind)
    templates = {Type.TEXT: "''", Type.STRUCT: "{{}}"}
    return code(templates[kind.type], kind=kind) if kind.type in templates else None
