"""Text. Many of these functions also work on each text in a cell array."""

import re

from pyported.compat.formatting import unescape
from pyported.migrate.kinds import BOOL, FLOAT, INT, TEXT, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import PLACES, TEXTS
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Occurrences, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_count, is_character
from pyported.migrate.translate.emit.ops.strings import (
    as_text,
    fits_in_f_string,
    formatted,
    joined_text,
    placeholder,
)
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_METHODS = {
    "lower": "{}.lower()",
    "tolower": "{}.lower()",
    "upper": "{}.upper()",
    "toupper": "{}.upper()",
    "strtrim": "{}.strip()",
    "deblank": "{}.rstrip()",
}
_CHARACTER_TESTS = {
    "isspace": "isspace",
    "isletter": "isalpha",
    "isalpha": "isalpha",
    "isdigit": "isdigit",
    "isupper": "isupper",
    "islower": "islower",
    "isalnum": "isalnum",
}

table.define("blanks", "n", "' ' * {}", TEXT)
table.define("newline", "", "'\\n'", TEXT)
table.define("index", "ss", "{}.find({}) + 1", INT)
table.define("rindex", "ss", "{}.rfind({}) + 1", INT)
table.define("startsWith", "ss", "{}.startswith({})", BOOL)
table.define("endsWith", "ss", "{}.rstrip().endswith({})", BOOL)
table.define("substr", "snn", "{0}[{1} - 1 :][: {2}]", TEXT)
table.define("dec2bin", "n", "format({}, 'b')", TEXT)
table.define("dec2bin", "nn", "format({}, 'b').zfill({})", TEXT)
table.define("dec2hex", "n", "format({}, 'X')", TEXT)
table.define("bin2dec", "s", "int({}, 2)", INT)
table.define("hex2dec", "s", "int({}, 16)", INT)
table.define("int2str", "x", "num2str(round_half_away({}))", TEXT)
table.define("mat2str", "M", "mat2str({})", TEXT)
table.define("mat2str", "Mn", "mat2str({}, {})", TEXT)


def for_each_text(value: Code, template: str, *more: Code, kind: Kind = TEXT) -> Code:
    """``template`` applied to a text, or to each text in a cell array."""
    if value.kind.type is not Type.CELL:
        return code(template, as_text(value), *more, kind=kind)
    results = code("[{} for text in {}]", code(template, code("text"), *more), value)
    if kind.is_number:
        return code("np.array({})", results, kind=value.kind.of(kind.type))
    return results.having(Kind(Type.CELL, value.kind.form, item=kind))


@table.builtin(*_METHODS)
def _method(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.is_number and value.kind.form is not Form.EMPTY:
        return value
    keeps_length = is_character(value) and "strip" not in _METHODS[call.name]
    return for_each_text(value, _METHODS[call.name], kind=value.kind if keeps_length else TEXT)


@table.builtin(*_CHARACTER_TESTS)
def _character_test(call: BuiltinCall) -> Code:
    value, method = as_text(*call.takes(1)), _CHARACTER_TESTS[call.name]
    if is_character(value):
        return code(f"{{}}.{method}()", value, kind=BOOL)
    template = f"np.array([c.{method}() for c in {{}}], dtype=bool)"
    return code(template, value, kind=Kind(Type.BOOL, Form.ROW))


@table.builtin("strfind")
def _strfind(call: BuiltinCall) -> Code:
    found = Occurrences(*map(as_text, call.takes(2)))
    return code("strfind({}, {})", *found, kind=PLACES, origin=found)


@table.builtin("strrep")
def _strrep(call: BuiltinCall) -> Code:
    value, old, new = call.takes(3)
    return for_each_text(value, "{}.replace({}, {})", as_text(old), as_text(new))


@table.builtin("str2double", "str2num")
def _str2double(call: BuiltinCall) -> Code:
    if call.name == "str2num":
        call.note("assumed", "the text given to str2num is taken to be one number")
    return for_each_text(call.takes(1)[0], "str2double({})", kind=FLOAT)


@table.builtin("strcmp", "strcmpi", "strncmp", "strncmpi")
def _strcmp(call: BuiltinCall) -> Code:
    first, second, *length = call.takes(3 if "n" in call.name else 2)
    if second.kind.type is Type.CELL and first.kind.type is not Type.CELL:
        first, second = second, first
    if first.kind.is_number or second.kind.is_number:
        return constant(False)
    lower = ".lower()" if call.name.endswith("i") else ""
    template = f"{{0}}{lower} == {{1}}{lower}"
    if length:
        template = f"len({{0}}) >= {{2}} and {{0}}[:{{2}}]{lower} == {{1}}[:{{2}}]{lower}"
    counts = list(map(as_count, length))
    if second.kind.type is Type.CELL:
        test = code(template, code("a"), code("b"), *counts)
        each = "np.array([{} for a, b in zip({}, {}, strict=True)])"
        return code(each, test, first, second, kind=first.kind.of(Type.BOOL))
    return for_each_text(first, template, second, *counts, kind=BOOL)


@table.builtin("strcat")
def _strcat(call: BuiltinCall) -> Code:
    if any(arg.kind.type is Type.CELL for arg in call.args):
        raise call.refuse("of cell arrays")
    return joined_text([_right_stripped(as_text(arg)) for arg in call.takes(1, 99)])


def _right_stripped(text: Code) -> Code:
    if text.text is not None:
        return constant(text.text.rstrip())
    return code("{}.rstrip()", text, kind=TEXT)


def _delimiter(call: BuiltinCall, position: int) -> Code:
    """Octave resolves escapes in a delimiter, whichever quotes it has."""
    if position >= len(call.args):
        return constant(" ")
    literal = call.text(position)
    return as_text(call.args[position]) if literal is None else constant(unescape(literal))


@table.builtin("strjoin")
def _strjoin(call: BuiltinCall) -> Code:
    return code("{}.join({})", _delimiter(call, 1), call.takes(1, 2)[0], kind=TEXT)


@table.builtin("strsplit")
def _strsplit(call: BuiltinCall) -> Code:
    text, delimiter = as_text(call.takes(1, 2)[0]), _delimiter(call, 1)
    # Delimiters next to each other count as one.
    if delimiter.text is not None:
        escaped = re.escape(delimiter.text).replace("\\ ", " ")
        pattern = constant(f"{escaped}+" if len(delimiter.text) == 1 else f"(?:{escaped})+")
    else:
        pattern = code("'(?:' + re.escape({}) + ')+'", delimiter)
    return code("re.split({}, {})", pattern, text, kind=TEXTS)


@table.builtin("strtok")
def _strtok(call: BuiltinCall) -> Code:
    return call_code("strtok", *map(as_text, call.takes(1, 2)), kind=outputs(TEXT, TEXT))


@table.builtin("strmatch")
def _strmatch(call: BuiltinCall) -> Code:
    start, texts, *exact = call.takes(2, 3)
    test = "text == {}" if exact else "text.startswith({})"
    template = f"np.flatnonzero([{test} for text in {{}}]) + 1"
    if texts.kind.type is not Type.CELL:
        raise call.refuse("in anything but a cell array")
    return code(template, start, texts, kind=PLACES.shaped(Form.COLUMN))


@table.builtin("char")
def _char(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type is Type.CELL:
        if call.seen and call.seen.form is Form.MATRIX:
            template = "[text.ljust(max(map(len, {0}))) for text in {0}]"
            return code(template, value, kind=call.seen)
        return code("''.join({})", value, kind=TEXT)
    return as_text(value)


@table.builtin("cellstr")
def _cellstr(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type is Type.CELL:
        return value
    rows = value if value.kind.form is Form.MATRIX else code("[{}]", value)
    return code("[row.rstrip() for row in {}]", rows, kind=TEXTS.shaped(Form.COLUMN))


@table.builtin("num2str")
def _num2str(call: BuiltinCall) -> Code:
    value, *precision = call.takes(1, 2)
    if value.kind.type is Type.INT and value.kind.is_scalar and not precision:
        return placeholder(value) if fits_in_f_string(value) else code("str({})", value, kind=TEXT)
    gave_one_row = call.seen and call.seen.form is Form.ROW
    if value.kind.form in (Form.COLUMN, Form.MATRIX) and not gave_one_row:
        raise call.refuse("of several rows")
    return call_code("num2str", value, *precision, kind=TEXT)


@table.builtin("sprintf")
def _sprintf(call: BuiltinCall) -> Code:
    template, *args = call.takes(1, 99)
    return formatted(template, args)
