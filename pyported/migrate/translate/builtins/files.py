"""Files."""

import ast
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from pyported.migrate.kinds import BOOL, FLOAT, NOTHING, SIZED_INTEGERS, TEXT, Form, Kind, Type
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, is_option
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, Trait, call_code, code
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_matrix,
    as_scalar,
    in_form,
)
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.emit.variables import bind

table = BuiltinTable()

FILE = Kind(Type.FILE)
_PRECISIONS = {
    **dict.fromkeys(("uchar", "unsigned char"), "u1"),
    **{name.value: f"{name[0]}{int(name.lstrip('uint')) // 8}" for name in SIZED_INTEGERS},
    **{"float32": "f4", "single": "f4", "float64": "f8", "double": "f8"},
}

# Octave's text is bytes, and Latin-1 is the encoding that gives each byte one character.
table.define("fileread", "s", "Path({}).read_bytes().decode('latin-1')", TEXT)
table.define("fclose", "*", "{}.close()", NOTHING)
table.define("frewind", "*", "{}.seek(0)", NOTHING)
table.define("fgetl", "*", "read_line({})", TEXT)
table.define("fgets", "*", "read_line({}, keep_newline=True)", TEXT)
table.define("feof", "*", "{0}.tell() >= Path({0}.name).stat().st_size", BOOL)
table.define("stdout", "", "sys.stdout", Kind(Type.STREAM), trait=Trait.STDOUT)
table.define("stderr", "", "sys.stderr", Kind(Type.STREAM))
table.define("filesep", "", "'/'", TEXT)
table.define("fullfile", "ss", "str(Path({}, {}))", TEXT)
table.define("fullfile", "sss", "str(Path({}, {}, {}))", TEXT)


@table.builtin("fopen")
def _fopen(call: BuiltinCall) -> Code:
    path, *mode = call.takes(1, 2)
    if "fread" in call.scope.usage.names:
        return code("open({}, 'rb')", as_text(path), kind=FILE)
    letters = (call.text(1) or "").replace("t", "").replace("b", "") if mode else "r"
    if letters not in ("r", "w", "a"):
        raise call.refuse("in this mode")
    modes = [] if letters == "r" else [letters]
    return call_code("open", as_text(path), *modes, encoding="latin-1", newline="", kind=FILE)


@table.builtin("fscanf")
def _fscanf(call: BuiltinCall) -> Code:
    file, _, *count = call.takes(2, 3)
    conversion = (call.text(1) or "").strip()
    if not re.fullmatch("%[scdfg]", conversion) or (count and not count[0].kind.is_scalar):
        raise call.refuse("with more than one conversion, or into a matrix")
    numbers = FLOAT if call.number(2) == 1 else COLUMN
    kind = TEXT if conversion in ("%s", "%c") else numbers
    if conversion == "%c" and (not count or count[0].origin is Trait.INFINITY):
        return code("{}.read()", file, kind=kind)
    return call_code("fscanf", file, conversion, *count, kind=kind)


@table.builtin("fread", floats=True)
def _fread(call: BuiltinCall) -> Code:
    file, *rest = call.takes(1, 5)
    count = rest[0] if rest else code("np.inf", kind=FLOAT, origin=Trait.INFINITY)
    precision = _PRECISIONS.get(call.text(2) or "") if len(rest) > 1 else "u1"
    if precision is None or not count.kind.is_scalar or (rest[2:] and call.number(3) != 0):
        raise call.refuse("into a matrix, with a skip or at this precision")
    order = ">" if call.text(4) in ("b", "ieee-be") else "<"
    limit = -1 if count.origin is Trait.INFINITY else as_count(count)
    numbers = code(
        "np.fromfile({}, {}, {}).astype(float)", file, order + precision, limit, kind=COLUMN
    )
    return as_scalar(numbers) if count.number == 1 else numbers


@table.builtin("save")
def _save(call: BuiltinCall) -> Code:
    options = {arg.text for arg in call.args if is_option(arg)}
    path, *names = [arg for arg in call.takes(1, 99) if not is_option(arg)]
    wanted = [name.text or "" for name in names] or list(call.scope.bindings)
    if not set(wanted) <= call.scope.bindings.keys() or options & {"-append", "-struct"}:
        raise call.refuse("of anything but variables that are named one by one")
    arrays = [_to_save(call, name) for name in wanted]
    if "-ascii" in options and len(arrays) == 1:
        return code("np.savetxt({}, np.atleast_2d({}), '%.8e')", path, arrays[0])
    call.note("assumed", "save writes a MAT file, which load reads in both languages")
    floats = [as_float(array) if array.kind.type is Type.INT else array for array in arrays]
    saved = ast.Dict([ast.Constant(name) for name in wanted], [array.node for array in floats])
    return code("scipy.io.savemat({}, {}, appendmat=False)", path, saved)


def _to_save(call: BuiltinCall, name: str) -> Code:
    """A variable's value. A column is made 2-D, as a 1-D array would be saved as a row."""
    value = call.scope.read(name)
    if value.kind.type is Type.TEXT:
        return value
    if not value.kind.is_number:
        raise call.refuse("of cells, structs or handles")
    return as_matrix(value) if value.kind.form is Form.COLUMN else value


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


@table.builtin("load", "csvread", "dlmread", floats=True)
def _load(call: BuiltinCall) -> Code | Sequence[ast.stmt]:
    args = [arg for arg in call.args if not is_option(arg)]
    if not args or (call.name != "load" and len(args) > 1):
        raise call.refuse()
    loaded = code("load({})", as_text(args[0]), kind=MATRIX)
    if call.nargout:
        return _as_seen(call, loaded, call.seen or MATRIX)
    seen = call.scope.seen(call.node, "loaded")
    if seen is None:
        raise call.refuse("on a line that never ran, as what it defines is unknown")
    if seen.type is not Type.STRUCT:
        if args[0].text is None:
            raise call.refuse("into a variable named after a file whose name is not written out")
        name = re.sub(r"\W", "_", PurePosixPath(args[0].text).stem)
        return [bind(call.scope, call.node, name, _as_seen(call, loaded, seen))]
    if len(seen.fields) > 1:
        is_taken = "data" in call.scope.bindings or seen.field("data")
        loaded = call.scope.temporary(loaded, "loaded" if is_taken else "data")
    steps = []
    for name, kind in seen.fields:
        value = _as_seen(call, code("{}[{}]", loaded, name), kind)
        steps.append(bind(call.scope, call.node, name, value))
    return steps
