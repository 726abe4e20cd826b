"""Bring a value to the type or rank that its use needs."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import (
    BOOL,
    INT,
    NUMBER_TYPES,
    SIZED_INTEGERS,
    Form,
    Kind,
    Type,
)
from pyported.migrate.translate.emit.code import (
    Code,
    arguments_of,
    call_code,
    called,
    code,
    constant,
    plus,
    split_constant,
    tuple_code,
)
from pyported.migrate.translate.model import Refusal, UnknownShape

_TAKE_DTYPE = ("np.zeros", "np.ones", "np.array", "np.arange", "np.eye", "np.full")
_NOUNS = {
    Type.TEXT: "text",
    Type.HANDLE: "a function handle",
    Type.NOTHING: "a call that gives no value",
}


def require_rank(value: Code) -> Code:
    """``value``, which must have a rank that is known."""
    if value.kind.form is Form.ANY:
        raise UnknownShape(f"`{value}`, whose shape no traced run settled")
    return value


def as_number(value: Code) -> Code:
    """Text counts as its character codes."""
    kind = value.kind
    if kind.is_number or kind.type is Type.UNKNOWN:
        return value
    if kind.type is Type.TEXT and kind.form is not Form.MATRIX:
        if is_character(value):
            return code("ord({})", value, kind=INT)
        return code("character_codes({})", value, kind=Kind(Type.INT, Form.ROW))
    if kind.type is Type.FILE:
        return code("{}.fileno()", value, kind=INT)
    require_rank(value)
    raise Refusal(f"arithmetic on {_NOUNS.get(kind.type, f'a {kind.type}')}")


def is_character(value: Code) -> bool:
    one_long = value.text is not None and len(value.text) == 1
    return value.kind.type is Type.TEXT and (value.kind.is_scalar or one_long)


def as_scalar(value: Code) -> Code:
    """The one element of ``value``. At run time, more than one is an error."""
    if value.kind.is_scalar or value.kind.type is Type.UNKNOWN:
        return value
    if len(value.parts) == 1:
        return value.parts[0]
    return code("{}.item()", require_rank(value), kind=value.kind.shaped(Form.SCALAR))


def as_type(value: Code, type_: Type) -> Code:
    kind = replace(value.kind, type=type_)
    if value.kind.type == type_:
        return value
    target = code(f"np.{type_}" if type_ in SIZED_INTEGERS else type_.value)
    if value.kind.is_scalar:
        if value.number is not None and type_ in (Type.INT, Type.FLOAT):
            return constant(int(value.number) if type_ is Type.INT else float(value.number))
        return call_code(target, value, kind=kind)
    if value.kind.form is Form.ANY:
        return call_code("np.asarray", value, dtype=target, kind=kind)
    if called(value) in _TAKE_DTYPE and (type_ is not Type.INT or called(value) != "np.arange"):
        assert isinstance(value.node, ast.Call)
        others = [keyword for keyword in value.node.keywords if keyword.arg != "dtype"]
        dtype = ast.keyword("dtype", target.node)
        return Code(ast.Call(value.node.func, value.node.args, [*others, dtype]), kind)
    return code("{}.astype({})", value, target, kind=kind)


def as_int(value: Code) -> Code:
    value = as_number(value)
    if value.kind.type is Type.INT:
        return value
    if value.kind.type is Type.UNKNOWN:
        return code("int({})", value, kind=INT)
    rest, offset = split_constant(value.node)
    if rest is not None and offset and value.kind.is_whole:
        return plus(as_int(Code(rest, value.kind)), offset)
    return as_type(value, Type.INT)


def as_index(value: Code) -> Code:
    """Like ``as_int``, of a value that Octave would not accept unless it were whole."""
    return as_int(replace(value, kind=replace(value.kind, is_whole=True)))


def as_count(value: Code) -> Code:
    """A Python integer. Like Octave, this takes the first of several sizes."""
    return as_int(first_element(value))


def first_element(value: Code) -> Code:
    if value.parts:
        return value.parts[0]
    if value.kind.is_scalar or not value.kind.is_number:
        return value
    return code("{}[0]", flattened(require_rank(value)), kind=value.kind.shaped(Form.SCALAR))


def as_float(value: Code) -> Code:
    """For arithmetic that NumPy would get wrong in a narrower type."""
    narrow = value.kind.type in (Type.BOOL, Type.INT, *SIZED_INTEGERS)
    return as_type(value, Type.FLOAT) if narrow else value


def at_least(value: Code, type_: Type) -> Code:
    """``value`` in a type that can hold numbers of ``type_``."""
    if value.kind.type not in NUMBER_TYPES:
        return value
    return as_type(value, max(value.kind.type, type_, key=NUMBER_TYPES.index))


def as_bool(value: Code) -> Code:
    """Each element as true or false."""
    if value.kind.type is Type.BOOL:
        return value
    if value.number is not None:
        return constant(bool(value.number))
    value = as_number(value)
    return code("{} != 0", value, kind=value.kind.of(Type.BOOL))


def as_condition(value: Code) -> Code:
    """What ``if`` makes of ``value``: it has elements, and all are true."""
    kind = value.kind
    if kind.is_scalar and not kind.nullable:
        return value
    if called(value) == "strfind":
        return code("{1} in {0}", *arguments_of(value), kind=BOOL)
    if kind.type is Type.TEXT:
        return code("bool({})", value, kind=BOOL)
    if kind.data_dependent or kind.nullable or kind.form is Form.EMPTY:
        return code("np.size({0}) > 0 and np.all({0})", value, kind=BOOL)
    return code("np.all({})", value, kind=BOOL)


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
    match value.node:
        case ast.Attribute(inner, "T"):
            return code("{}.ravel()", inner, kind=column, shared=value.shared)
    return code("{}.ravel(order='F')", value, kind=column, shared=value.shared)


def as_matrix(value: Code) -> Code:
    """At least 2-D, in the shape that Octave has."""
    kind = require_rank(value).kind
    if kind.rank >= 2:
        return value
    matrix = replace(kind.shaped(Form.MATRIX), nullable=kind.nullable or kind.form is Form.EMPTY)
    if kind.form is Form.EMPTY:
        return code("np.empty((0, 0))", kind=matrix)
    if kind.is_scalar:
        return code("np.array([[{}]])", value, kind=matrix)
    is_row = kind.form is Form.ROW
    match value.node:
        case ast.Call(function, [size], []) if called(value) in ("np.zeros", "np.ones"):
            if not isinstance(size, ast.Attribute):
                shape = tuple_code(1, size) if is_row else tuple_code(size, 1)
                return call_code(Code(function), shape, kind=matrix)
    template = "{}[None, :]" if is_row else "{}[:, None]"
    return code(template, value, kind=matrix, shared=value.shared)


def with_rank(value: Code, rank: int) -> Code:
    """With sizes of 1 added at the end, as Octave takes them to be."""
    value = as_matrix(value)
    if value.kind.rank >= rank:
        return value
    template = "{}[..., " + ", ".join(["None"] * (rank - value.kind.rank)) + "]"
    return code(template, value, kind=value.kind.shaped(Form.ARRAY, rank), shared=value.shared)


def in_form(value: Code, wanted: Kind) -> Code:
    """``value`` with the rank of ``wanted``, if both are numbers."""
    kind = value.kind
    if kind.form is Form.EMPTY and kind.is_number and not wanted.is_number:
        return _empty(wanted) or value
    if kind.type == wanted.type and kind.is_list and wanted.rank == 2:
        table = "cell_table([{}]).T" if kind.form is Form.COLUMN else "cell_table([{}])"
        empty = kind.form is Form.EMPTY
        return code(
            "cell_table([])" if empty else table, value, kind=kind.shaped(Form.MATRIX), shared=True
        )
    if kind.type == wanted.type is Type.STRUCT and kind.is_list and wanted.is_scalar:
        if kind.form is Form.EMPTY:
            return code("{{}}", kind=wanted)
        return code("{}[0]", value, kind=kind.shaped(Form.SCALAR), shared=value.shared)
    if wanted.is_list and kind.type == wanted.type is Type.STRUCT and kind.is_scalar:
        return code("[{}]", value, kind=kind.shaped(wanted.form), shared=value.shared)
    if kind.type == wanted.type is Type.STRUCT and kind.is_scalar:
        return _with_fields_in_form(value, wanted)
    if not (kind.is_number and wanted.is_number) or wanted.form is Form.ANY:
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
    return code(
        "np.ravel({})" if kind.form is Form.ANY else "{}.ravel()",
        value,
        kind=vector,
        shared=value.shared,
    )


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
        return code("[]" if kind.is_list else "cell_table([])", kind=kind)
    templates = {Type.TEXT: "''", Type.STRUCT: "{{}}"}
    return code(templates[kind.type], kind=kind) if kind.type in templates else None
