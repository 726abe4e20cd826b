"""Reading text and files by a template."""

import re
from dataclasses import replace

from pyported.compat.formatting import unescape
from pyported.migrate.kinds import FLOAT, TEXT, Form, Kind, Type, join_all, outputs
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, TEXTS, written_options
from pyported.migrate.translate.builtins.context import is_at_least
from pyported.migrate.translate.builtins.files import require_text_file
from pyported.migrate.translate.builtins.operands import doubles, line, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Part, Trait, call_code, code
from pyported.migrate.translate.emit.ops.convert import in_form
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_CONVERSION = re.compile(r"%(\*?)(?:[1-9]\d*(?=l?[dfges]))?(?:l(?=[fge]))?([dfgesc])")
_COLUMNS = {"f": COLUMN, "d": COLUMN.of(Type.INT32), "s": TEXTS.shaped(Form.COLUMN)}


@table.builtin("sscanf", "fscanf", floats=True)
def _scan(call: BuiltinCall) -> Code:
    source, _, *size = call.takes(2, 3)
    template = unescape(call.text(1) or "")
    letters = {letter for skip, letter in _CONVERSION.findall(template) if not skip}
    if not letters or set(_CONVERSION.sub("", template)) & set("%\\"):
        raise call.refuse("with this template, or with one that is not written out")
    size = [each for each in map(doubles, size) if each.origin is not Trait.INFINITY]
    is_text, has_text = letters <= set("sc"), bool(letters & set("sc"))
    if size and has_text and not (is_text and size[0].kind.is_scalar):
        raise call.refuse("of text into a matrix, or of a given count of texts and numbers")
    if call.name == "fscanf" and template == "%c" and not size:
        return code("{}.read()", source, kind=TEXT)
    if size and not is_at_least(call, 2, 1) and not size[0].parts:
        size = [code("_positive({})", size[0], kind=size[0].kind)]
    source = line(source) if call.name == "sscanf" else source
    values = call_code(f"_{call.name}", source, template, *size)
    return values.having(TEXT) if is_text else _in_shape(call, values, size)


def _in_shape(call: BuiltinCall, numbers: Code, size: list[Code]) -> Code:
    column = replace(COLUMN, data_dependent=True)
    if call.number(2) == 1:
        return numbers.having(FLOAT)
    if not size or (size[0].number or 0) > 1:
        return numbers.having(column)
    if size[0].kind.is_scalar:
        return code("np.atleast_1d({})", numbers, kind=column)
    if len(size[0].parts) != 2:
        raise call.refuse("with sizes that are not written out")
    if size[0].parts[0].number == 1:
        return code("{}.ravel()", numbers, kind=column.shaped(Form.ROW))
    return numbers.having(MATRIX)


@table.builtin("textscan", "textread")
def _text_columns(call: BuiltinCall) -> Code:
    source, _, *_ = call.takes(2, 6)
    options = written_options(call, 2, "delimiter", "headerlines")
    letters, delimiter = _layout(call, options.get("delimiter"))
    if call.name == "textread":
        text = code("Path({}).read_bytes().decode()", line(source))
    elif source.kind.type is Type.FILE:
        text = code("{}.read()", source)
    else:
        text = line(source)
    more: dict[str, Part] = {"delimiter": delimiter} if delimiter else {}
    if "headerlines" in options:
        more["skipped"] = whole(options["headerlines"])
    kinds = tuple(replace(_COLUMNS[letter], data_dependent=True) for letter in letters)
    kind = Kind(Type.CELL, Form.ROW, item=join_all(kinds), items=kinds)
    if call.name == "textread":
        if max(call.nargout, 1) != len(kinds):
            raise call.refuse("with fewer outputs than columns")
        kind = outputs(*kinds)
    return call_code("_text_columns", text, letters, kind=kind, **more)


def _layout(call: BuiltinCall, given: Code | None) -> tuple[str, str]:
    """The letter of each column, and the delimiter: none for blanks."""
    template = call.text(1) or ""
    delimiter = unescape(given.text or "") if given else ""
    if not given and re.fullmatch(r"%[fd](, ?%[fd])+", template):
        template, delimiter = template.replace(",", ""), ","
    if not re.fullmatch(r"( *%[fds])+ *", template) or (given and len(delimiter) != 1):
        raise call.refuse("with this template or delimiter")
    return re.sub("[% ]", "", template), delimiter.strip(" ")


@table.builtin("importdata", floats=True)
def _import_data(call: BuiltinCall) -> Code:
    [path] = call.takes(1)
    require_text_file(call, path)
    loaded, seen = code("_import_data(Path({}).read_text('utf-8'))", path), call.seen
    if seen and seen.is_number:
        return in_form(code("_as_matrix({})", loaded, kind=MATRIX), seen)
    if seen is None or seen.type is not Type.STRUCT:
        raise call.refuse("of anything but numbers, with or without a heading")
    fields = {"data": MATRIX, "textdata": TEXTS.shaped(Form.COLUMN), "colheaders": TEXTS}
    return loaded.having(Kind(Type.STRUCT, fields=tuple(fields.items())))
