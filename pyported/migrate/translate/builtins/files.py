"""Files."""

import ast
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from pyported.migrate.trace.kinds import BOOL, FLOAT, NOTHING, TEXT, Form, Kind
from pyported.migrate.translate.assigning import bind
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, define
from pyported.migrate.translate.code import Code, call_code, code, constant
from pyported.migrate.translate.convert import in_form
from pyported.migrate.translate.strings import as_text
from pyported.migrate.translate.table import BuiltinCall, builtin, provide

FILE = Kind("file")

# Octave's text is bytes, and Latin-1 is the encoding that gives each byte one character.
define("fileread", "s", "Path({}).read_bytes().decode('latin-1')", TEXT)
define("fclose", "*", "{}.close()", NOTHING)
define("frewind", "*", "{}.seek(0)", NOTHING)
define("fgetl", "*", "read_line({})", TEXT)
define("fgets", "*", "read_line({}, keep_newline=True)", TEXT)
define("feof", "*", "{0}.tell() >= Path({0}.name).stat().st_size", BOOL)
define("stdout", "", "sys.stdout", Kind("stream"))
define("stderr", "", "sys.stderr", Kind("stream"))
define("filesep", "", "'/'", TEXT)
define("fullfile", "ss", "str(Path({}, {}))", TEXT)
define("fullfile", "sss", "str(Path({}, {}, {}))", TEXT)


@builtin("fopen")
def _fopen(call: BuiltinCall) -> Code:
    path, *mode = call.takes(1, 2)
    letters = (call.text(1) or "").replace("t", "") if mode else "r"
    if letters not in ("r", "w", "a"):
        raise call.refuse("in this mode")
    modes = [] if letters == "r" else [letters]
    return call_code("open", as_text(path), *modes, encoding="latin-1", newline="", kind=FILE)


@builtin("fscanf")
def _fscanf(call: BuiltinCall) -> Code:
    file, _, *count = call.takes(2, 3)
    conversion = (call.text(1) or "").strip()
    if not re.fullmatch("%[scdfg]", conversion) or (count and not count[0].kind.is_scalar):
        raise call.refuse("with more than one conversion, or into a matrix")
    kind = TEXT if conversion in ("%s", "%c") else FLOAT if call.number(2) == 1 else COLUMN
    if conversion == "%c" and (not count or str(count[0]) == "np.inf"):
        return code("{}.read()", file, kind=kind)
    return call_code("fscanf", file, conversion, *count, kind=kind)


def _as_seen(call: BuiltinCall, value: Code, seen: Kind) -> Code:
    """Something that ``load`` gives, where every array is 2-D, in the form that the trace saw."""
    if seen.type == "text":
        return value.having(seen)
    if not seen.is_number:
        widened = call.scope.module.fields.widened(seen)
        ranks = call.scope.module.fields.ranks(widened)
        return call_code(
            "natural",
            value,
            kind=widened,
            **({"ranks": ast.parse(repr(ranks), mode="eval").body} if ranks else {}),
        )
    return (
        value.having(seen)
        if seen.rank > 1
        else in_form(value.having(seen.shaped(Form.MATRIX)), seen)
    )


@builtin("load", "csvread", "dlmread")
def _load(call: BuiltinCall) -> Code | Sequence[ast.stmt]:
    args = [arg for arg in call.args if not (arg.text or "").startswith("-")]
    if not args or (call.name != "load" and len(args) > 1):
        raise call.refuse()
    loaded = code("load({})", as_text(args[0]), kind=MATRIX)
    if call.nargout:
        return _as_seen(call, loaded, call.seen or MATRIX)
    seen = call.scope.seen(call.node, "loaded")
    if seen is None:
        raise call.refuse("on a line that never ran, as what it defines is unknown")
    if seen.type != "struct":
        if args[0].text is None:
            raise call.refuse("into a variable named after a file whose name is not written out")
        name = re.sub(r"\W", "_", PurePosixPath(args[0].text).stem)
        return [bind(call.scope, call.node, name, _as_seen(call, loaded, seen))]
    if len(seen.fields) > 1:
        loaded = call.scope.named(
            loaded,
            "data" if "data" not in call.scope.bindings and not seen.field("data") else "loaded",
        )
    return [
        bind(
            call.scope,
            call.node,
            name,
            _as_seen(call, code("{}[{}]", loaded, constant(name)), kind),
        )
        for name, kind in seen.fields
    ]


@builtin("imread")
def _imread(call: BuiltinCall) -> Code:
    kind = call.seen or Kind("uint8", Form.ARRAY, 3)
    return code("np.array(Image.open({}))", as_text(*call.takes(1)), kind=kind)


provide("Image", "from PIL import Image")
