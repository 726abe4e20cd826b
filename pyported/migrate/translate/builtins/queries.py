"""Questions about a value's size and type."""

import ast
from functools import reduce

from pyported.migrate.kinds import BOOL, INT, SIZED_INTEGERS, Form, Kind, Type
from pyported.migrate.translate.builtins.common import several
from pyported.migrate.translate.builtins.context import made_by
from pyported.migrate.translate.builtins.guards import at_least
from pyported.migrate.translate.builtins.operands import doubles, matrix, reals
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Occurrences, code, constant, list_code, plus
from pyported.migrate.translate.emit.ops.concatenation import concatenated
from pyported.migrate.translate.emit.ops.convert import as_matrix, as_number, require_rank
from pyported.migrate.translate.emit.ops.operators import binary, short_circuit
from pyported.migrate.translate.emit.ops.sizes import element_count, shape_code, sizes
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal

table = BuiltinTable()

_NUMERIC = (Type.INT, Type.FLOAT, Type.COMPLEX, *SIZED_INTEGERS)
# The types that each test accepts, and the same test on a value whose type varies.
_TYPE_TESTS = {
    "ischar": ((Type.TEXT,), "isinstance({}, str)"),
    "isstr": ((Type.TEXT,), "isinstance({}, str)"),
    "iscell": ((Type.CELL,), "isinstance({}, list)"),
    "isstruct": ((Type.STRUCT,), "isinstance({}, dict)"),
    "is_function_handle": ((Type.HANDLE,), "callable({})"),
    "islogical": ((Type.BOOL,), "np.asarray({}).dtype == bool"),
    "isbool": ((Type.BOOL,), "np.asarray({}).dtype == bool"),
    "isnumeric": (_NUMERIC, "not isinstance({0}, list) and np.asarray({0}).dtype.kind in 'iufc'"),
    "isfloat": (
        (Type.INT, Type.FLOAT, Type.COMPLEX),
        "np.asarray({}).dtype in (int, float, complex)",
    ),
    "isinteger": (
        SIZED_INTEGERS,
        "np.asarray({0}).dtype.kind in 'iu' and np.asarray({0}).dtype != int",
    ),
}
_CLASSES = {
    **dict.fromkeys((Type.INT, Type.FLOAT, Type.COMPLEX), "double"),
    **{type_: type_.value for type_ in (Type.CELL, Type.STRUCT, *SIZED_INTEGERS)},
    Type.BOOL: "logical",
    Type.TEXT: "char",
    Type.HANDLE: "function_handle",
}
_CLASS_TESTS = {
    "numeric": "isnumeric",
    "float": "isfloat",
    "double": "isfloat",
    "integer": "isinteger",
    "logical": "islogical",
    "char": "ischar",
    "cell": "iscell",
    "struct": "isstruct",
    "function_handle": "is_function_handle",
}

table.delegate("isstring isStringScalar", "*", lambda _: constant(False))
table.delegate("numel", "*", element_count)
table.delegate("rows height", "*", lambda x: sizes(x)[0])
table.delegate("columns width", "*", lambda x: sizes(x)[1])
table.delegate("isscalar", "*", lambda x: binary("==", element_count(x), constant(1)))


@table.builtin("isreal", "iscomplex")
def _is_real(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type in (Type.CELL, Type.STRUCT, Type.HANDLE, Type.MAP):
        return constant(False)
    if value.kind.type is Type.TEXT:
        return constant(call.name == "isreal")
    if made_by(call, 0) == "complex":
        raise call.refuse("of what complex() made")
    # Octave drops an imaginary part that is all zeros, and NumPy does not.
    template = "np.all(np.isreal({}))" if call.name == "isreal" else "np.any(np.iscomplex({}))"
    return code(template, value, kind=BOOL)


@table.builtin("iscellstr")
def _iscellstr(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type not in (Type.CELL, Type.UNKNOWN):
        return constant(False)
    test = "all(isinstance(item, str) for item in {0}" + (".flat)" if value.kind.rank > 1 else ")")
    is_known = value.kind.type is Type.CELL
    return code(test if is_known else f"isinstance({{0}}, list) and {test}", value, kind=BOOL)


@table.builtin("ndims")
def _ndims(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.form is not Form.ANY and value.kind.rank <= 2:
        return constant(2)
    # Octave drops the last dimensions if their size is 1.
    template = "max([2] + [k for k, n in enumerate(np.shape({}), 1) if n != 1])"
    return code(template, value, kind=INT)


@table.builtin("size")
def _size(call: BuiltinCall) -> Code:
    value, *axis = call.takes(1, 2)
    if value.kind.form is Form.ANY and not axis and call.nargout <= 1:
        return code("np.shape({})", value, kind=Kind(Type.SHAPE, Form.ANY))
    lengths = sizes(value)
    numbers = [part.number or 0 for each in axis for part in each.parts or [each]]
    if numbers and all(number >= 1 for number in numbers):
        chosen = [lengths[int(k) - 1] if k <= len(lengths) else constant(1) for k in numbers]
        return several(*chosen) if call.nargout > 1 else concatenated(chosen, Form.ROW)
    if axis:
        return code("{}[{}]", shape_code(lengths), plus(at_least(call, 1, 1), -1), kind=INT)
    if call.nargout <= 1:
        listed = shape_code(lengths) if value.kind.rank > 1 else list_code(*lengths)
        return Code(code("np.array({})", listed).node, Kind(Type.INT, Form.ROW), tuple(lengths))
    lengths += [constant(1)] * (call.nargout - len(lengths))
    last = reduce(lambda a, b: binary("*", a, b), lengths[call.nargout - 1 :])
    each = several(*lengths[: call.nargout - 1], last)
    # Unpacking the shape reads best, unless it would hide that a size is 1.
    return Code(shape_code(list(each.parts)).node, each.kind) if value.kind.rank > 1 else each


@table.builtin("length")
def _length(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if require_rank(value).kind.rank < 2:
        return element_count(value)
    if value.kind.type is Type.TEXT:
        return code("max({0}, {1}) if {1} else 0", *sizes(value), kind=INT)
    return code("_length({})", value, kind=INT)


@table.builtin("isempty")
def _isempty(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type is Type.UNKNOWN:
        return code(
            "not (len({0}) if isinstance({0}, str | list) else np.size({0}))", value, kind=BOOL
        )
    is_dict = value.kind.type is Type.STRUCT and value.kind.is_scalar
    if is_dict and value.kind.nullable:
        return code("len({}) == 0", value, kind=BOOL)
    if value.kind.is_scalar:
        return code("np.size({}) == 0", value, kind=BOOL)
    if isinstance(value.origin, Occurrences):
        return code("{1} not in {0}", *value.origin, kind=BOOL)
    return code("{} == 0", element_count(value), kind=BOOL)


@table.builtin("size_equal")
def _size_equal(call: BuiltinCall) -> Code:
    first, second = (shape_code(sizes(arg)) for arg in call.takes(2))
    call.ignore(1)  # the size of one number is known
    return code("{} == {}", first, second, kind=BOOL)


@table.builtin("isrow", "iscolumn", "isvector", "issquare", "ismatrix")
def _has_shape(call: BuiltinCall) -> Code:
    rows, columns, *more = sizes(*call.takes(1))
    if more or call.name == "ismatrix":
        return constant(not more)
    is_row, is_column = binary("==", rows, constant(1)), binary("==", columns, constant(1))
    tests = {"isrow": is_row, "iscolumn": is_column, "issquare": binary("==", rows, columns)}
    return tests.get(call.name) or short_circuit("||", is_row, is_column)


def _type_test(name: str, value: Code) -> Code:
    types, template = _TYPE_TESTS[name]
    kind = value.kind
    # A variable may hold a type that the trace never saw, and `fgetl` gives text or -1...
    may_vary = value.shared or (kind.type is Type.TEXT and isinstance(value.node, ast.Call))
    is_certain = kind.type is not Type.UNKNOWN and not may_vary
    # ...so they are tested at run time, unless Python's type would give the wrong answer.
    is_list = kind.is_list or (kind.type is Type.TEXT and kind.rank > 1)
    misleads = is_list or kind.type in (Type.CELL, Type.MAP, *SIZED_INTEGERS)
    if kind.type is Type.STRUCT:
        misleads = kind.rank > 0
    if name == "iscell" and kind.type is Type.CELL:
        misleads = not kind.is_list
    if is_certain or misleads:
        return constant(kind.type in types)
    return code(template, value, kind=BOOL)


@table.builtin(*_TYPE_TESTS)
def _is_of_type(call: BuiltinCall) -> Code:
    return _type_test(call.name, *call.takes(1))


@table.builtin("isa")
def _isa(call: BuiltinCall) -> Code:
    value, _ = call.takes(2)
    name = call.word(1, *_CLASS_TESTS, *(type_.value for type_ in SIZED_INTEGERS))
    if name in _CLASS_TESTS:
        return _type_test(_CLASS_TESTS[name], value)
    if value.kind.type is Type.UNKNOWN:
        raise call.refuse("of this class")
    return constant(value.kind.type == name)


@table.builtin("class")
def _class(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type not in _CLASSES:
        raise call.refuse("of a value whose class varies")
    return constant(_CLASSES[value.kind.type])


@table.builtin("isequal")
def _isequal(call: BuiltinCall) -> Code:
    first, *others = call.takes(2, 9)
    call.ignore(*range(1, 9))  # values of different classes may be known to differ
    return reduce(lambda a, b: short_circuit("&&", a, b), (_equal(first, x) for x in others))


@table.builtin("isequaln")
def _equal_with_nan(call: BuiltinCall) -> Code:
    sides = [matrix(doubles(arg)) for arg in call.takes(2)]
    return code("np.array_equal({}, {}, equal_nan=True)", *map(reals, sides), kind=BOOL)


def _equal(first: Code, second: Code) -> Code:
    kinds = first.kind, second.kind
    if any(kind.type is Type.TEXT and kind.rank > 1 for kind in kinds):
        if any(kind.type is not Type.TEXT for kind in kinds):
            raise Refusal("isequal of text in several rows with anything but text")
        return code("_text_rows({}) == _text_rows({})", first, second, kind=BOOL)
    if {kind.form for kind in kinds} == {Form.ROW, Form.COLUMN} and any(k.is_list for k in kinds):
        return code("len(_not_empty({0})) == 1 and is_equal({0}, {1})", first, second, kind=BOOL)
    if _compared_as(first.kind) and _compared_as(first.kind) == _compared_as(second.kind):
        return code("{} == {}", first, second, kind=BOOL)
    if any(kind.type in (Type.CELL, Type.STRUCT, Type.UNKNOWN) for kind in kinds):
        return code("is_equal({}, {})", first, second, kind=BOOL)
    sides = [as_number(first), as_number(second)]
    if Form.EMPTY in (kind.form for kind in kinds):
        sides = list(map(_apart_from_brackets, [first, second], sides))
    elif sides[0].kind.form is not sides[1].kind.form:
        sides = [as_matrix(side) for side in sides]
    return code("np.array_equal({}, {})", *sides, kind=BOOL)


def _apart_from_brackets(value: Code, numbers: Code) -> Code:
    """Python's empty vector may stand for ``[]`` or for a row of no elements, which is unequal."""
    kind = value.kind
    if not kind.is_number or kind.form is Form.EMPTY or (kind.nullable and not kind.data_dependent):
        return numbers
    return code("_not_empty({})", numbers, kind=kind) if kind.rank else numbers


def _compared_as(kind: Kind) -> str | None:
    """The sort of value, if Python's ``==`` of two of that sort means the same as ``isequal``."""
    if kind.is_number:
        return "number" if kind.is_scalar and not kind.nullable else None
    if kind.is_list and kind.item and kind.item.type is Type.TEXT:
        return "texts"
    return "text" if kind.type is Type.TEXT else None
