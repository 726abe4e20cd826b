"""Files."""

import ast
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from pyported.compat.formatting import unescape
from pyported.migrate.kinds import (
    BOOL,
    FLOAT,
    INT,
    NOTHING,
    SIZED_INTEGERS,
    TEXT,
    UNKNOWN,
    Form,
    Kind,
    Property,
    Type,
    outputs,
)
from pyported.migrate.translate.builtins.common import (
    COLUMN,
    MATRIX,
    ROW,
    is_option,
    written_options,
)
from pyported.migrate.translate.builtins.context import is_compared, is_widened_first, require
from pyported.migrate.translate.builtins.operands import (
    doubles,
    line,
    matrix,
    only_doubles,
    reals,
    whole,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Trait, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_matrix,
    as_scalar,
    flattened,
    in_form,
)
from pyported.migrate.translate.emit.ops.operators import binary, saturated
from pyported.migrate.translate.emit.ops.strings import transposed_text
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.emit.variables import bind

table = BuiltinTable()

FILE = Kind(Type.FILE)
_PRECISIONS = {
    **dict.fromkeys(("uchar", "unsigned char", "char"), "u1"),
    **{name.value: f"{name[0]}{int(name.lstrip('uint')) // 8}" for name in SIZED_INTEGERS},
    **{"float32": "f4", "single": "f4", "float64": "f8", "double": "f8"},
}

_APPENDING: dict[str, Any] = {"mode": "a"}
_ORIGINS: dict[str | int, int] = {"bof": 0, "cof": 1, "eof": 2, -1: 0, 0: 1, 1: 2}
_AS_TEXT = {"encoding": "utf-8", "errors": "surrogateescape", "newline": ""}

table.define("fileread", "s", "Path({}).read_bytes().decode(errors='surrogateescape')", TEXT)
table.define("frewind", "*", "{}.seek(0)", NOTHING)
table.define("ftell", "*", "{}.tell()", INT)
table.define("fgetl", "*", "_read_line({})", TEXT)
table.define("fgets", "*", "_read_line({}, keep_newline=True)", TEXT)
table.define("feof", "*", "{0}.tell() >= Path({0}.name).stat().st_size", BOOL)
table.define("isfile", "s", "Path({}).is_file()", BOOL)
table.define("isfolder", "s", "Path({}).is_dir()", BOOL)
table.define("mkdir", "s", "Path({}).mkdir(parents=True, exist_ok=True)", NOTHING)
table.define("pwd", "", "str(Path.cwd())", TEXT)
table.define("stdout", "", "sys.stdout", Kind(Type.STREAM), trait=Trait.STDOUT)
table.define("stderr", "", "sys.stderr", Kind(Type.STREAM))
table.define("ispc", "", "sys.platform == 'win32'", BOOL)
table.define("ismac", "", "sys.platform == 'darwin'", BOOL)
table.define("isunix", "", "sys.platform != 'win32'", BOOL)
table.define("filesep", "", "'/'", TEXT)


@table.builtin("fullfile")
def _fullfile(call: BuiltinCall) -> Code:
    return call_code("_joined_path", *map(line, call.takes(1, 99)), kind=TEXT)


@table.builtin("fileparts")
def _fileparts(call: BuiltinCall) -> Code:
    return code("_path_parts({})", line(*call.takes(1)), kind=outputs(TEXT, TEXT, TEXT))


@table.builtin("fopen")
def _fopen(call: BuiltinCall) -> Code:
    path, *given = map(line, call.takes(1, 2))
    mode = (call.text(1) or "").replace("t", "").replace("b", "") if given else "r"
    if mode not in ("r", "w", "a", "r+", "w+", "a+"):
        raise call.refuse("in a mode that is not written out")
    modes = [] if mode == "r" else [mode]
    if call.nargout > 1:
        return call_code("_open_with_message", path, *modes, kind=outputs(FILE, TEXT))
    if is_compared(call):  # Octave gives -1 for a file that does not open
        return call_code("_open", path, *modes, kind=FILE)
    if "r" in mode:  # a file may hold bytes that are not UTF-8
        return call_code("open", path, *modes, kind=FILE, **_AS_TEXT)
    return call_code("open", path, *modes, encoding="utf-8", newline="", kind=FILE)


@table.builtin("fclose")
def _fclose(call: BuiltinCall) -> Code | list[Code]:
    [file] = call.takes(1)
    if file.kind.type is Type.TEXT:
        # Python closes by itself a file that no variable holds.
        held = {k: x for k, x in call.scope.bindings.items() if x.kind.type is Type.FILE}
        if file.text != "all" or call.nargout or any(x.may_be_unset for x in held.values()):
            raise call.refuse("of all files here")
        return [code("{}.close()", call.scope.read(name)) for name in held]
    return code("{}.close() or 0", file, kind=INT) if call.nargout else code("{}.close()", file)


@table.builtin("fwrite")
def _fwrite(call: BuiltinCall) -> Code | list[Code]:
    file, values = call.takes(2, 3)[:2]
    dtype = _PRECISIONS[call.word(2, *_PRECISIONS)]
    if file.kind.type is not Type.FILE or call.nargout:
        raise call.refuse("to the screen, or with an output")
    if values.kind.type is Type.TEXT and dtype == "u1":
        return code("{}.write({})", file, line(values))
    values = flattened(reals(values))
    if not dtype.startswith("f"):
        values = saturated(values, Type(np.dtype(dtype).name))
    data = code("{}.astype({}).tobytes()", values, f"<{dtype}")
    return [code("{}.flush()", file), code("{}.buffer.write({})", file, data)]


@table.builtin("csvwrite", "dlmwrite")
def _write_table(call: BuiltinCall) -> Code:
    path, values, *rest = call.takes(2, 7 if call.name == "dlmwrite" else 2)
    appends = call.text(2) == "-append"
    options = {"delimiter": rest[0]} if len(rest) == 1 and not appends else None
    options = options or written_options(call, 2 + appends, "delimiter", "precision")
    delimiter = options.get("delimiter", constant(",")).text
    precision = options.get("precision", constant(16))
    layout = precision.text or f"%.{precision.number}g"
    if (delimiter or "%")[0] in "%-" or not re.fullmatch(r"%([1-9]\d*)?(\.\d+)?[feg]", layout):
        raise call.refuse("with this delimiter or precision")
    more = _APPENDING if appends else {}
    more = more | {"layout": layout[1:]} if "precision" in options else more
    values = matrix(reals(doubles(values)))
    return call_code("_write_table", line(path), values, unescape(delimiter or ""), **more)


@table.builtin("writematrix")
def _write_matrix(call: BuiltinCall) -> Code:
    values, path = call.takes(2)
    require_text_file(call, path)
    return code("_write_table({}, {}, ',', '.15g')", path, matrix(reals(only_doubles(values))))


@table.builtin("readmatrix", floats=True)
def _read_matrix(call: BuiltinCall) -> Code:
    [path] = call.takes(1)
    require_text_file(call, path)
    return _as_seen(call, code("_read_matrix({})", path, kind=MATRIX), call.seen or MATRIX)


def require_text_file(call: BuiltinCall, path: Code) -> None:
    endings = ".txt", ".csv", ".dat"
    if path.text is not None and not path.text.lower().endswith(endings):
        raise call.refuse("for anything but a text file")
    if path.text is None:
        message = f"{call.name} needs a text file"
        require(call, f"{{}}.lower().endswith({endings})", line(path), message=message)


@table.builtin("fseek")
def _fseek(call: BuiltinCall) -> Code:
    file, offset = call.takes(2, 3)[:2]
    origin = _ORIGINS[call.word(2, *_ORIGINS)]
    return code("_seek({}, {}, {})", file, whole(offset), origin, kind=INT)


@table.builtin("fread", floats=True)
def _fread(call: BuiltinCall) -> Code:
    file, *rest = call.takes(1, 5)
    if rest and rest[-1].text in ("*char", "char=>char", "uint8=>char"):
        return _read_characters(call, file, rest[:-1])
    count = rest[0] if rest else code("np.inf", kind=FLOAT, origin=Trait.INFINITY)
    rows = None
    if len(count.parts) == 2:
        rows, columns = call.scope.temporary(as_count(count.parts[0]), "rows"), count.parts[1]
        count = columns if columns.origin is Trait.INFINITY else binary("*", rows, columns)
    if not count.kind.is_scalar or any(arg.text is None for arg in rest[1::2]):
        raise call.refuse("with a size or an option that is not written out")
    precision = _PRECISIONS[call.word(2, *_PRECISIONS)]
    call.word(3, 0)
    is_little = call.word(4, "l", "ieee-le", "n", "native", "b", "ieee-be") not in ("b", "ieee-be")
    order = "<" if is_little else ">"
    limit = -1 if count.origin is Trait.INFINITY else as_count(count)
    numbers = code("_read_numbers({}, {}, {})", file, order + precision, limit, kind=COLUMN)
    if rows:
        numbers = code("_not_empty({}).reshape(({}, -1), order='F')", numbers, rows, kind=MATRIX)
        return code("{}[0]", numbers, kind=ROW) if rows.number == 1 else numbers
    return as_scalar(numbers) if count.number == 1 else numbers


def _read_characters(call: BuiltinCall, file: Code, size: list[Code]) -> Code:
    """The rest of a file: a column of characters or, with the size ``[1, Inf]``, a row."""
    text = code("_ascii({}.read())", file, kind=TEXT)
    match [part.number or part.origin for each in size for part in each.parts or [each]]:
        case [] | [Trait.INFINITY]:
            return transposed_text(text)
        case [1, Trait.INFINITY]:
            return text
    raise call.refuse("of a given number of characters")


@table.builtin("save")
def _save(call: BuiltinCall) -> Code | list[Code]:
    options = {arg.text for arg in call.args if is_option(arg)}
    path, *names = [arg for arg in call.takes(1, 99) if not is_option(arg)]
    wanted = [name.text or "" for name in names] or list(call.scope.bindings)
    if not set(wanted) <= call.scope.bindings.keys() or options & {"-append", "-struct"}:
        raise call.refuse("of anything but variables that are named one by one")
    arrays = [_to_save(call, call.scope.read(name)) for name in wanted]
    if "-ascii" in options:
        if not names:
            raise call.refuse("as text, of variables that are not named")
        return _save_as_text(path, arrays, options)
    call.note("assumed", "save writes a MAT file, which load reads in both languages")
    saved = _by_name(dict(zip(wanted, arrays, strict=True)))
    return code("scipy.io.savemat({}, {}, appendmat=False)", path, saved)


def _save_as_text(path: Code, arrays: list[Code], options: set[str | None]) -> list[Code]:
    """One array after another."""
    layout = ".16e" if "-double" in options else ".8e"
    style = ("\t", layout) if "-tabs" in options else (" ", layout, " ")
    steps: list[Code] = []
    for array in arrays:
        rows = code("np.atleast_2d({})", reals(doubles(array)))
        steps.append(call_code("_write_table", path, rows, *style, **_APPENDING if steps else {}))
    return steps


def _to_save(call: BuiltinCall, value: Code) -> Code:
    """A column is made 2-D, as a 1-D array would be saved as a row."""
    kind = value.kind
    if kind.type is Type.TEXT:
        return value
    if kind.type is Type.STRUCT and kind.is_scalar and kind.fields:
        count = constant(len(kind.fields))
        require(call, "len({}) == {}", value, count, message=f"{value} must have {count} fields")
        fields = {x: code("{}[{}]", value, x, kind=inner) for x, inner in kind.fields}
        return _by_name({name: _to_save(call, field) for name, field in fields.items()}, kind)
    if kind.type is Type.CELL and kind.is_vector and (kind.item or UNKNOWN).type is Type.TEXT:
        template = "[{}]" if kind.form is Form.ROW else "[[text] for text in {}]"
        return code(f"np.array({template}, dtype=object)", value, kind=kind)
    if not kind.is_number:
        raise call.refuse("of handles, struct arrays, or cells of other than texts")
    return as_matrix(value) if kind.form is Form.COLUMN else value


def _by_name(values: dict[str, Code], kind: Kind = NOTHING) -> Code:
    """A dict for ``savemat``, in which Python's integers are floats."""
    floats = [as_float(x) if x.kind.type is Type.INT else x for x in values.values()]
    return Code(ast.Dict(list(map(ast.Constant, values)), [x.node for x in floats]), kind)


def _as_seen(call: BuiltinCall, value: Code, seen: Kind) -> Code:
    """Convert what ``load`` gives, in which every array is 2-D, to the form that was traced."""
    if seen.type is Type.TEXT:
        return value.having(seen)
    if not seen.is_number:
        widened = call.scope.module.fields.widened(seen)
        ranks = call.scope.module.fields.ranks(widened)
        keywords = {"ranks": ast.parse(repr(ranks), mode="eval").body} if ranks else {}
        return call_code("natural", value, kind=widened, **keywords)
    if seen.rank > 1:
        return value.having(seen)
    return in_form(value.having(seen.shaped(Form.MATRIX)), seen)


@table.builtin("csvread", "dlmread", floats=True)
def _read_table(call: BuiltinCall) -> Code:
    path, *rest = call.takes(1, 3 if call.name == "csvread" else 4)
    delimiter = "," if call.name == "csvread" else unescape(call.text(1) or "")
    corner = list(map(whole, rest if call.name == "csvread" else rest[1:]))
    is_written = call.name == "csvread" or not rest or rest[0].text is not None
    if len(corner) == 1 or len(delimiter) > 1 or not is_written:
        raise call.refuse("with a range, or with this delimiter")
    options = [constant(delimiter)] if delimiter or corner else []
    numbers = call_code("_read_table", line(path), *options, *corner, kind=MATRIX)
    return _as_seen(call, numbers, call.seen or MATRIX)


@table.builtin("xlsread", "readcell")
def _read_workbook(call: BuiltinCall) -> Code:
    path = line(*call.takes(1))
    texts = Kind(Type.CELL, Form.MATRIX, item=TEXT)
    cells = Kind(Type.CELL, Form.MATRIX, item=UNKNOWN)
    if call.name == "readcell":
        return code("xlsread({})[2]", path, kind=cells)
    return code("xlsread({})", path, kind=outputs(MATRIX, texts, cells))


def _holds_single(kind: Kind) -> bool:
    inner = [kind.item, *(field for _, field in kind.fields)]
    return kind.has(Property.SINGLE) or any(each and _holds_single(each) for each in inner)


@table.builtin("load", floats=True)
def _load(call: BuiltinCall) -> Code | Sequence[ast.stmt]:
    args = [arg for arg in call.args if not is_option(arg)]
    if not args:
        raise call.refuse()
    loaded = call_code("load", *map(line, args), kind=MATRIX)
    if call.nargout:
        if _holds_single(call.seen or MATRIX):
            raise call.refuse("of numbers in single precision, with an output")
        return _as_seen(call, loaded, call.seen or MATRIX)
    seen = call.scope.seen(call.node, "loaded")
    if seen is None:
        raise call.refuse("on a line that never ran, as what it defines is unknown")
    if seen.type is not Type.STRUCT:
        if args[0].text is None:
            raise call.refuse("into a variable named after a file whose name is not written out")
        name = re.sub(r"\W", "_", PurePosixPath(args[0].text).stem)
        return [bind(call.scope, call.node, name, _as_seen(call, loaded, seen))]
    # A workspace that was saved whole also holds what the probes left in it.
    unread = {"ans"} - call.scope.usage.names
    fields = [(x, kind) for x, kind in seen.fields if x not in unread and not x.startswith("__")]
    if len(fields) > 1:
        is_taken = "data" in call.scope.bindings or seen.field("data")
        loaded = call.scope.temporary(loaded, "loaded" if is_taken else "data")
    steps = []
    for name, kind in fields:
        value = code("{}[{}]", loaded, name)
        if _holds_single(kind):
            if not (kind.type is Type.FLOAT and is_widened_first(call, name)):
                raise call.refuse(f"of {name} in single precision, unless `double` takes it first")
            value = code("{}.astype(float)", value)
        value = _as_seen(call, value, kind)
        steps.append(bind(call.scope, call.node, name, value))
    return steps
