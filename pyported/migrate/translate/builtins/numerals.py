"""Numbers as text, and text as numbers."""

import re

from pyported import compat
from pyported.migrate.kinds import FLOAT, TEXT, Form, Type
from pyported.migrate.translate.builtins.common import COLUMN, TEXTS
from pyported.migrate.translate.builtins.context import is_at_least, is_only_shown
from pyported.migrate.translate.builtins.formulas import anonymous_function_in
from pyported.migrate.translate.builtins.guards import at_least
from pyported.migrate.translate.builtins.operands import line, matrix, reals, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.text import ROWS_OF_TEXT, for_each_text
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_number, flattened
from pyported.migrate.translate.emit.ops.strings import fits_in_f_string, formatted, placeholder
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()


@table.builtin("sprintf")
def _sprintf(call: BuiltinCall) -> Code:
    template, *args = call.takes(1, 99)
    call.ignore(*range(1, len(call.args)))  # a template may have no place for them
    return formatted(line(template), args, for_display=is_only_shown(call))


@table.builtin("num2str", "int2str")
def _num2str(call: BuiltinCall) -> Code:
    value, *precision = call.takes(1, 2 if call.name == "num2str" else 1)
    if value.kind.type is Type.TEXT and call.name == "num2str":
        call.ignore(1)
        return value
    value = as_number(value)
    if call.name == "int2str" and value.kind.type not in (Type.INT, Type.BOOL):
        value = code("_round({})", reals(value), kind=value.kind.of(Type.FLOAT))
    is_one = (
        value.kind.is_scalar and value.kind.type is not Type.COMPLEX and not value.kind.nullable
    )
    if is_one and (text := _of_one_number(call, value, *precision)):
        return text
    return _of_any_numbers(call, value, precision)


def _of_any_numbers(call: BuiltinCall, value: Code, precision: list[Code]) -> Code:
    if value.kind.form in (Form.COLUMN, Form.MATRIX) and not (call.seen and call.seen.rank < 2):
        if value.kind.type is Type.COMPLEX:
            raise call.refuse("of several rows of complex numbers")
        layout = [_row_format(call, value, each) for each in precision]
        return call_code("number_rows", matrix(value), *layout, kind=ROWS_OF_TEXT)
    if (value.kind.type is Type.COMPLEX and (value.kind.rank or precision)) or value.kind.rank > 2:
        raise call.refuse("of several complex numbers, or of more than two dimensions")
    if precision and value.kind.rank and value.kind.type not in (Type.INT, Type.FLOAT):
        raise call.refuse("of this class, with a precision")
    if value.kind.form is Form.COLUMN:
        value = matrix(value)  # so that num2str can tell that it has several rows
    options = [line(each) if each.kind.type is Type.TEXT else whole(each) for each in precision]
    return call_code("num2str", value, *options, kind=TEXT)


def _row_format(call: BuiltinCall, value: Code, given: Code) -> Code:
    """A count of digits, or a template with one conversion and no escapes."""
    is_template = given.text is not None and given.text.count("%") == 1 and "\\" not in given.text
    if value.kind.type not in (Type.INT, Type.FLOAT) or not (is_template or given.kind.is_number):
        raise call.refuse("of several rows, with this format")
    return given if is_template else at_least(call, 1, 1)


def _of_one_number(call: BuiltinCall, value: Code, precision: Code | None = None) -> Code | None:
    """``num2str`` of a real number, if that needs nothing from pyported.compat."""
    if precision is None:
        if value.number is not None:
            return constant(compat.num2str(value.number))
        if value.kind.type is not Type.INT:
            return code("_num2str({})", value, kind=TEXT)
        return placeholder(value) if fits_in_f_string(value) else code("str({})", value, kind=TEXT)
    template = precision.text or f"%.{precision.number or 0:.0f}g"
    if precision.text is None and not precision.number:
        return None
    text = formatted(constant(template), [value], for_display=is_only_shown(call))
    may_have_blanks = re.search(r"^\s|\s$|\\|%[-+ 0#]*[1-9 ]", template)
    return code("{}.strip()", text, kind=TEXT) if may_have_blanks else text


@table.builtin("mat2str")
def _mat2str(call: BuiltinCall) -> Code:
    value, *digits = call.takes(1, 2)
    if not value.kind.is_number:
        raise call.refuse("of text")
    return call_code("mat2str", matrix(as_number(value)), *map(whole, digits), kind=TEXT)


@table.builtin("dec2bin", "dec2hex")
def _in_base(call: BuiltinCall) -> Code:
    value, *width = reals(call.takes(1, 2)[0]), *map(whole, call.args[1:])
    letter = "b" if call.name == "dec2bin" else "X"
    if not value.kind.is_scalar:
        return call_code("_digits", flattened(value), letter, *width, kind=ROWS_OF_TEXT)
    if not is_at_least(call, 0, 0):
        digits = call_code("_digits", code("[{}]", value), letter, *width)
        return code("{}[0]", digits, kind=TEXT)
    digits = code("format({}, {})", whole(value), letter, kind=TEXT)
    return code("{}.zfill({})", digits, *width, kind=TEXT) if width else digits


@table.builtin("dec2base")
def _dec2base(call: BuiltinCall) -> Code:
    if call.takes(2, 3)[0].kind.rank:
        raise call.refuse("of several numbers")
    number, base, *width = map(whole, call.args)
    digits = code("np.base_repr(_not_negative({}), {})", number, base, kind=TEXT)
    return code("{}.zfill({})", digits, *width, kind=TEXT) if width else digits


@table.builtin("bin2dec", "hex2dec", "base2dec")
def _from_base(call: BuiltinCall) -> Code:
    digits, *rest = call.takes(2 if call.name == "base2dec" else 1)
    base = whole(rest[0]) if rest else constant(2 if call.name == "bin2dec" else 16)
    if digits.kind.type is Type.CELL or digits.kind.rank > 1:
        if digits.kind.type not in (Type.CELL, Type.TEXT):
            raise call.refuse("of numbers")
        template = "np.array([_from_digits(row, {1}) for row in {0}])"
        return code(template, digits, base, kind=COLUMN, has_floats=True)
    return code("_from_digits({}, {})", line(digits), base, kind=FLOAT, has_floats=True)


@table.builtin("str2double", floats=True)
def _str2double(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type is Type.TEXT and value.kind.rank > 1:
        value = code("_not_empty({})", value, kind=TEXTS.shaped(Form.COLUMN))
    return for_each_text(value, "_str2double({})", kind=FLOAT)


@table.builtin("str2num", floats=True)
def _str2num(call: BuiltinCall) -> Code:
    [text] = call.takes(1)
    if text.kind.type is Type.TEXT and text.kind.rank > 1:
        return code("_column_in({})", code("';'.join({})", text), kind=COLUMN)
    return numbers_typed(call, line(text))


def numbers_typed(call: BuiltinCall, text: Code) -> Code:
    """The numbers or the function in ``text``, which Octave would run as code.

    Anything else raises an error.
    """
    seen = call.seen or FLOAT
    if seen.type is Type.HANDLE:
        return anonymous_function_in(call, text)
    if seen.is_scalar:
        return code("float({})", text, kind=FLOAT, has_floats=True)
    numbers = code("_numbers_in({})", text, kind=FLOAT.shaped(Form.MATRIX), has_floats=True)
    if not seen.is_vector:
        return numbers
    template = "_column_in({})" if seen.form is Form.COLUMN else "_row_in({})"
    return code(template, text, kind=FLOAT.shaped(seen.form), has_floats=True)
