"""Text. Many of these functions also work on each text in a cell array."""

import re
from dataclasses import replace

from pyported.compat.formatting import unescape
from pyported.migrate.kinds import BOOL, INT, TEXT, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import (
    PLACES,
    TEXTS,
    for_each,
    several,
    written_options,
)
from pyported.migrate.translate.builtins.context import assume, require
from pyported.migrate.translate.builtins.guards import at_least, checked, with_elements
from pyported.migrate.translate.builtins.operands import line, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import (
    Code,
    Occurrences,
    call_code,
    code,
    constant,
    list_code,
    raw_string,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.concatenation import (
    cell_code,
    concatenated,
    is_spread,
    listed,
)
from pyported.migrate.translate.emit.ops.convert import is_character
from pyported.migrate.translate.emit.ops.strings import from_codes, joined_text
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal

table = BuiltinTable()

ROWS_OF_TEXT = TEXT.shaped(Form.MATRIX)
_CASES = {"lower": "lower", "tolower": "lower", "upper": "upper", "toupper": "upper"}
# For a text, or for each text in a cell array.
_ON_EACH = {
    "strtrim": ("{}.strip()", TEXT),
    "strip": ("{}.strip()", TEXT),
    "deblank": ("{}.rstrip(' \\t\\n\\v\\f\\r\\0')", TEXT),
    "reverse": ("{}[::-1]", TEXT),
    "strlength": ("len({})", INT),
}
_CHARACTER_TESTS = {
    **{f"is{name}": f"{{}}.is{name}()" for name in "space alpha digit upper lower alnum".split()},
    "isletter": "{}.isalpha()",
    "isascii": "{}.isascii()",
    "ispunct": "'!' <= {0} <= '~' and not {0}.isalnum()",
}
_CATEGORIES = {name: f"is{name}" for name in "alpha digit upper lower alnum punct space".split()}
_CATEGORIES |= {"alphanum": "isalnum", "wspace": "isspace"}

table.define("newline", "", "'\\n'", TEXT)


def for_each_text(value: Code, template: str, *more: Code, kind: Kind = TEXT) -> Code:
    """``template`` applied to a text, or to each text in a cell array."""
    if value.kind.type is not Type.CELL:
        return code(template, line(value), *more, kind=kind)
    is_table = value.kind.rank == 2
    items = code("{}.flat", value, kind=value.kind.shaped(Form.ROW)) if is_table else value
    results = code("[{} for text in {}]", code(template, code("text"), *more), texts(items))
    if kind.is_number and kind.is_scalar and not kind.nullable:
        results = code(f"np.array({{}}, dtype={kind.type})", results, kind=value.kind.of(kind.type))
    else:
        cells = Kind(Type.CELL, value.kind.form, item=kind)
        results = code("_as_table({})" if is_table else "{}", results, kind=cells)
    return code("{}.reshape({}.shape)", results, value, kind=results.kind) if is_table else results


def in_one_list(value: Code) -> Code:
    """A table of cells as a column of them, and anything else as it is."""
    if value.kind.type is not Type.CELL or value.kind.rank != 2:
        return value
    return code("list({}.T.flat)", value, kind=value.kind.shaped(Form.COLUMN), shared=True)


def texts(value: Code) -> Code:
    """A list of the texts in a cell array, or of one text."""
    if value.kind.type is not Type.CELL:
        return list_code(line(value), kind=TEXTS)
    item = value.kind.item
    holds_text = item is None or item.type in (Type.TEXT, Type.UNKNOWN) or item.form is Form.EMPTY
    if not (value.kind.is_list and holds_text):
        raise Refusal(f"`{value}` where a row or column of texts is needed")
    return value


@table.builtin("blanks")
def _blanks(call: BuiltinCall) -> Code:
    call.takes(1)
    return code("' ' * {}", at_least(call, 0, 0), kind=TEXT)


@table.builtin(*_CASES)
def _in_case(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    template = f"{{}}.{_CASES[call.name]}()"
    if value.kind.is_number and value.kind.type is not Type.BOOL:
        return value
    if value.kind.type is Type.TEXT and value.kind.rank > 1:
        return code("[{} for row in {}]", code(template, code("row")), value, kind=value.kind)
    return for_each_text(value, template, kind=value.kind if is_character(value) else TEXT)


@table.builtin(*_ON_EACH)
def _on_each(call: BuiltinCall) -> Code:
    [value], (template, kind) = call.takes(1), _ON_EACH[call.name]
    if call.name == "strtrim" and value.kind.type is Type.TEXT and value.kind.rank > 1:
        return code("_trimmed_rows({})", value, kind=value.kind)
    return for_each_text(value, template, kind=kind)


@table.builtin(*_CHARACTER_TESTS, "isstrprop")
def _character_test(call: BuiltinCall) -> Code:
    value, *sort = call.takes(2 if call.name == "isstrprop" else 1)
    name = _CATEGORIES[call.word(1, *_CATEGORIES)] if sort else call.name
    value, template = line(value), _CHARACTER_TESTS[name]
    if is_character(value):
        return code(template, value, kind=BOOL)
    each = "np.array([{} for c in {}], dtype=bool)"
    return code(each, code(template, code("c")), value, kind=Kind(Type.BOOL, Form.ROW))


def _is_not_empty(call: BuiltinCall, pattern: Code) -> bool:
    """Python finds an empty pattern everywhere, and Octave nowhere."""
    if pattern.text is not None or is_character(pattern):
        return pattern.text != ""
    message = f"{pattern} must not be empty"
    return pattern.is_variable and assume(call, "{} != ''", pattern, message=message)


@table.builtin("strfind")
def _strfind(call: BuiltinCall) -> Code:
    value, pattern = call.takes(2)[0], line(call.args[1])
    if value.kind.type is Type.CELL:
        each = "[_strfind(text, {1}) for text in {0}]"
        return code(each, texts(value), pattern, kind=Kind(Type.CELL, value.kind.form, item=PLACES))
    found = Occurrences(line(value), pattern)
    is_plain = bool(pattern.text) or is_character(pattern)
    return code("_strfind({}, {})", *found, kind=PLACES, origin=found if is_plain else None)


@table.builtin("findstr")
def _findstr(call: BuiltinCall) -> Code:
    """It looks for the shorter text in the longer."""
    texts = map(line, call.takes(2))
    return code("_strfind(*sorted([{}, {}], key=len, reverse=True))", *texts, kind=PLACES)


@table.builtin("index", "rindex")
def _index(call: BuiltinCall) -> Code:
    text, pattern = map(line, call.takes(2))
    template = "{0}.find({1}) + 1" if call.name == "index" else "{0}.rfind({1}) + 1"
    return code(template + ("" if pattern.text else " if {1} else 0"), text, pattern, kind=INT)


@table.builtin("startsWith", "endsWith", "contains", "matches")
def _has_part(call: BuiltinCall) -> Code:
    value, wanted = call.takes(2, 4 if call.name in ("contains", "matches") else 2)[:2]
    if call.name in ("contains", "matches"):
        test = "{1} in {0}" if call.name == "contains" else "{0} == {1}"
        if written_options(call, 2, "ignorecase") and call.word(3, 0, 1):
            test = test.replace("}", "}.lower()")
            value = code("_ascii({})", value, kind=value.kind)
        if wanted.kind.type is Type.CELL:
            test = f"any({test.replace('{1}', 'part')} for part in {{1}})"
            return for_each_text(value, test, texts(wanted), kind=BOOL)
        return for_each_text(value, test, line(wanted), kind=BOOL)
    # Octave drops the blanks at the end of a text that is not in a cell.
    if wanted.kind.type is Type.CELL:
        wanted = tuple_code(*wanted.parts) if wanted.parts else code("tuple({})", texts(wanted))
    else:
        wanted = _without_end_blanks(wanted)
    if value.kind.type is not Type.CELL and not (call.name == "startsWith" and wanted.text):
        value = _without_end_blanks(value)
    return for_each_text(value, f"{{}}.{call.name.lower()}({{}})", wanted, kind=BOOL)


def _without_end_blanks(text: Code) -> Code:
    if text.text is not None:
        return constant(text.text.rstrip(" "))
    return code("{}.rstrip(' ')", line(text), kind=TEXT)


@table.builtin("strrep")
def _strrep(call: BuiltinCall) -> Code:
    value, old, new = call.takes(3)[0], *map(line, call.args[1:])
    pattern = old.text or ""
    may_overlap = any(pattern.endswith(pattern[:k]) for k in range(1, len(pattern)))
    if is_character(old) or (pattern and not may_overlap):
        return for_each_text(value, "{}.replace({}, {})", old, new)
    return for_each_text(value, "_strrep({}, {}, {})", old, new)


@table.builtin("replace", "erase", "count")
def _on_each_match(call: BuiltinCall) -> Code:
    value, *rest = call.takes(3 if call.name == "replace" else 2)
    choices = [part.text or "" for part in rest[0].parts if rest[0].kind.type is Type.CELL]
    if call.name == "erase" and choices and all(len(each) == 1 for each in choices):
        removed = raw_string(f"[{re.escape(''.join(choices))}]")
        return for_each_text(value, "re.sub({1}, '', {0})", removed)
    old, *new = map(line, rest)
    if not _is_not_empty(call, old):
        raise call.refuse("of a pattern that may be empty")
    if call.name == "count":
        return for_each_text(value, "{}.count({})", old, kind=INT)
    return for_each_text(value, "{}.replace({}, {})", old, *(new or [constant("")]))


@table.builtin("extractAfter", "extractBefore")
def _extract(call: BuiltinCall) -> Code:
    value, marker = call.takes(2)
    is_after = call.name == "extractAfter"
    if marker.kind.is_number:
        template = "{0}[_within({1}, 0, len({0})) :]"
        if not is_after:
            template = "{0}[: _within({1}, 1, len({0}) + 1) - 1]"
        return for_each_text(value, template, whole(marker))
    template = "{0}.partition({1})[2]" if is_after else "{0}[: max({0}.find({1}), 0)]"
    return for_each_text(value, template, line(marker))


@table.builtin("substr")
def _substr(call: BuiltinCall) -> Code:
    text, start, length = line(call.takes(3)[0]), *map(whole, call.args[1:])
    template = "{0}[_within({1}, 1, len({0})) - 1 :][: _within({2}, 1, len({0}) - {1} + 1)]"
    return code(template, text, start, length, kind=TEXT)


@table.builtin("strcmp", "strcmpi", "strncmp", "strncmpi")
def _strcmp(call: BuiltinCall) -> Code:
    first, second, *length = call.takes(3 if "n" in call.name else 2)
    if second.kind.type is Type.CELL and first.kind.type is not Type.CELL:
        first, second = second, first
    if first.kind.type is not Type.CELL and (first.kind.is_number or second.kind.is_number):
        call.ignore(1, 2)
        return constant(False)
    lower = ".lower()" if call.name.endswith("i") else ""
    template = f"{{0}}{lower} == {{1}}{lower}"
    if length:
        template = f"{{0}}[:{{2}}]{lower} == {{1}}[:{{2}}]{lower}"
    if first.kind.item and first.kind.item.type is not Type.TEXT:
        template = f"isinstance({{0}}, str) and {template}"
    counts = [at_least(call, 2, 1)] if length else []
    if second.kind.type is not Type.CELL:
        return for_each_text(first, template, line(second), *counts, kind=BOOL)
    if first.kind.form is not second.kind.form:
        raise call.refuse("of a row of cells with a column")
    test = code(template, code("a"), code("b"), *counts)
    each = "np.array([{} for a, b in zip({}, {}, strict=True)], dtype=bool)"
    return code(each, test, texts(first), texts(second), kind=first.kind.of(Type.BOOL))


@table.builtin("cstrcat")
def _cstrcat(call: BuiltinCall) -> Code:
    return concatenated([constant(""), *map(line, call.takes(1, 99))], Form.ROW)


@table.builtin("strcat", "append")
def _strcat(call: BuiltinCall) -> Code:
    args = call.takes(1, 99)
    strips = call.name == "strcat" and (len(args) > 1 or is_spread(args[0]))
    pieces, items = [], []
    cells: list[Code] = []
    for arg in args:
        if is_spread(arg):
            pieces.append(_joined_list(call, line(arg), strips))
        elif arg.kind.type is not Type.CELL:
            pieces.append(_without_end_blanks(arg) if strips else line(arg))
        elif len(arg.parts) == 1:  # as {" "}, which keeps its blanks
            pieces.append(line(arg.parts[0]))
        else:
            items.append(code(f"text{len(cells) + 1}" if cells else "text", kind=TEXT))
            cells.append(texts(arg))
            pieces.append(items[-1])
    joined = joined_text(pieces)
    if not cells:
        has_cell = any(arg.kind.type is Type.CELL for arg in args)
        return cell_code([[joined]]) if has_cell else joined
    if len({cell.kind.form for cell in cells}) > 1:
        raise call.refuse("of a row of cells with a column")
    return for_each(joined, items, cells, TEXTS.shaped(cells[0].kind.form))


def _joined_list(call: BuiltinCall, values: Code, strips: bool) -> Code:
    """The texts of ``c{:}`` as one."""
    items = listed([values])
    if not strips:
        return code("''.join({})", items, kind=TEXT)
    if len(call.args) == 1:  # a text that is alone keeps its blanks
        items = checked(call, items, "len({}) > 1", message="strcat needs several texts")
    return code("''.join(text.rstrip(' ') for text in {})", items, kind=TEXT)


def _delimiter(value: Code) -> Code:
    """Octave resolves escapes in a delimiter, whichever quotes it has."""
    if value.text is not None:
        return constant(unescape(value.text))
    return code("_without_escapes({})", line(value), kind=TEXT)


@table.builtin("strjoin")
def _strjoin(call: BuiltinCall) -> Code:
    items, *between = call.takes(1, 2)
    delimiter = _delimiter(between[0]) if between else constant(" ")
    return code("{}.join({})", delimiter, texts(items), kind=TEXT)


@table.builtin("strsplit")
def _strsplit(call: BuiltinCall) -> Code:
    text, *rest = call.takes(1, 4)
    if len(rest) == 2:
        raise call.refuse()
    call.word(2, "CollapseDelimiters")
    collapses = call.word(3, 1, 0)
    if not rest:
        return code("re.split({}, {})", raw_string(r"\s+"), line(text), kind=TEXTS)
    given = rest[0].parts or rest[:1]
    delimiters = list(map(_delimiter, given))
    if all(each.text for each in delimiters):
        longest_first = sorted((each.text or "" for each in delimiters), key=len, reverse=True)
        choices = "|".join(re.escape(each).replace("\\ ", " ") for each in longest_first)
        if collapses:
            choices = f"{choices}+" if len("".join(longest_first)) == 1 else f"(?:{choices})+"
        return code("re.split({}, {})", choices, line(text), kind=TEXTS)
    if delimiters[1:]:
        raise call.refuse("with several delimiters that are not written out")
    if not collapses:
        return code("{}.split({})", line(text), *delimiters, kind=TEXTS)
    return code("_split({}, {})", line(text), *delimiters, kind=TEXTS)


@table.builtin("ostrsplit")
def _ostrsplit(call: BuiltinCall) -> Code:
    text, separators = map(line, call.takes(2, 3)[:2])
    drops_empty = {"drop_empty": True} if call.word(2, 0, 1) else {}
    return call_code("_split_at_any", text, separators, kind=TEXTS, **drops_empty)


@table.builtin("split")
def _split(call: BuiltinCall) -> Code:
    text, *delimiter = map(line, call.takes(1, 2))
    kind = TEXTS.shaped(Form.COLUMN)
    if not delimiter:
        return code("re.split({}, {})", raw_string(r"(?a)\s+"), text, kind=kind)
    return code("{}.split({})", text, *delimiter, kind=kind)


@table.builtin("splitlines")
def _splitlines(call: BuiltinCall) -> Code:
    pattern = raw_string(r"\r\n|\n|\r")
    return code("re.split({}, {})", pattern, line(*call.takes(1)), kind=TEXTS.shaped(Form.COLUMN))


@table.builtin("join")
def _join(call: BuiltinCall) -> Code:
    items, *between = call.takes(1, 2)
    if items.kind.type is not Type.CELL:
        raise call.refuse("of anything but a cell array")
    delimiter = line(between[0]) if between else constant(" ")
    return code("[{}.join({})]", delimiter, with_elements(call, 0, texts(items)), kind=TEXTS)


@table.builtin("pad")
def _pad(call: BuiltinCall) -> Code:
    value, width = call.takes(2, 3)[0], whole(call.args[1])
    template = "{}.ljust({})" if call.word(2, "right", "left") == "right" else "{}.rjust({})"
    return for_each_text(value, template, width)


@table.builtin("strtok")
def _strtok(call: BuiltinCall) -> Code:
    return call_code("_strtok", *map(line, call.takes(1, 2)), kind=outputs(TEXT, TEXT))


@table.builtin("strmatch")
def _strmatch(call: BuiltinCall) -> Code:
    start, items = line(call.takes(2, 3)[0]), call.args[1]
    if items.kind.type is not Type.CELL:
        raise call.refuse("in anything but a cell array")
    call.word(2, "exact")
    if not (start.text or "").strip():
        require(call, "{}.strip() != ''", start, message="strmatch needs a text that is not blank")
    test = "text.rstrip(' ') == {}" if call.args[2:] else "text.startswith({})"
    template = f"np.flatnonzero([{test} for text in {{}}]) + 1"
    return code(template, _without_end_blanks(start), texts(items), kind=PLACES.shaped(Form.COLUMN))


@table.builtin("char", "strvcat")
def _char(call: BuiltinCall) -> Code:
    args = call.takes(1, 99)
    if len(args) == 1 and is_spread(args[0]):
        args = [listed(args).having(replace(TEXTS, item=args[0].kind))]
    if len(args) == 1 and args[0].kind.type is Type.TEXT:
        return args[0]
    if len(args) == 1 and args[0].kind.type is not Type.CELL:
        if args[0].kind.type is Type.BOOL:
            raise call.refuse("of logical values")
        return from_codes(args[0])
    rows = texts(args[0]) if len(args) == 1 else list_code(*map(line, args))
    if call.name == "strvcat":
        rows = code("[row for row in {} if row]", rows)
    if len(args) == 1 and call.seen and call.seen.form is not Form.MATRIX:
        return code("_only({})", rows, kind=TEXT)
    return code("_padded({})", rows, kind=ROWS_OF_TEXT)


@table.builtin("cellstr")
def _cellstr(call: BuiltinCall) -> Code:
    [value] = call.takes(1)
    if value.kind.type is Type.CELL:
        return texts(value)
    is_rows = value.kind.type is Type.TEXT and value.kind.rank > 1
    rows = value if is_rows else texts(value)
    return code("[row.rstrip(' ') for row in {}]", rows, kind=TEXTS.shaped(Form.COLUMN))


@table.builtin("convertStringsToChars")
def _as_characters(call: BuiltinCall) -> Code:
    """Code that makes a string is refused, so no value here is one."""
    return several(*call.takes(1, 99))


@table.builtin("validatestring")
def _validatestring(call: BuiltinCall) -> Code:
    text, choices = call.takes(2)
    if choices.kind.type is not Type.CELL:
        raise call.refuse("of other than a cell of texts")
    return code("_completed({}, {})", line(text), texts(choices), kind=TEXT)
