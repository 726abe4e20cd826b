"""Regular expressions."""

import re
from dataclasses import replace

from pyported.compat.formatting import unescape
from pyported.migrate.kinds import INT, TEXT, Form, Kind, Type
from pyported.migrate.translate.builtins.common import PLACES, TEXTS, several
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.text import for_each_text
from pyported.migrate.translate.emit.code import Code, code, raw_string
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_TOKENS = Kind(Type.CELL, Form.ROW, item=TEXTS)
# For each output of regexp: its value for one match and for none, and its kind for one and for all.
_OUTPUTS = {
    "start": ("found.start() + 1", "np.array([])", INT, PLACES),
    "end": ("found.end()", "np.array([])", INT, PLACES),
    "match": ("found[0]", "''", TEXT, TEXTS),
    "tokens": ("list(found.groups('') or [found[0]])", "[]", TEXTS, _TOKENS),
}


def _pattern(call: BuiltinCall, options: set[str]) -> Code:
    flags = "i" if "ignorecase" in options or call.name == "regexpi" else ""
    if "lineanchors" in options:
        flags += "m"
    text = call.text(1)
    if text is None:
        call.note("assumed", "the pattern is taken to mean the same to Python's re")
        return code("{} + {}", f"(?s{flags})", as_text(call.args[1]))
    text = re.sub(r"\(\?<(?=\w)", "(?P<", text)
    if "." in re.sub(r"\\.|\[[^\]]*\]", "", text):
        flags += "s"  # in Octave a dot matches a newline too
    try:
        matches_nothing = re.fullmatch(text, "") is not None
    except re.error as error:
        raise call.refuse(f"with a pattern that Python reads differently ({error})") from None
    if matches_nothing or "[:" in text:
        raise call.refuse("with a POSIX class, or a pattern that can match no characters")
    return raw_string(f"(?{flags}){text}" if flags else text)


def _options(call: BuiltinCall, start: int, known: set[str]) -> list[str]:
    options = [(arg.text or "").lower() for arg in call.args[start:]]
    if not set(options) <= known | {"once", "ignorecase", "lineanchors"}:
        raise call.refuse("with these options")
    return options


@table.builtin("regexprep")
def _regexprep(call: BuiltinCall) -> Code:
    text, _, replacement, *_ = call.takes(3, 6)
    options = set(_options(call, 3, set()))
    if replacement.text is None:
        replacement = code("lambda _: {}", as_text(replacement))
    else:
        plain = unescape(replacement.text).replace("\\$", "\0").replace("\\", "\\\\")
        numbered = re.sub(
            r"\$(\d)(?=(\d?))",
            lambda m: rf"\g<{m[1]}>" if m[2] or m[1] == "0" else rf"\{m[1]}",
            plain,
        )
        replacement = raw_string(numbered.replace("\0", "$"))
    template = "re.sub({1}, {2}, {0}, count=1)" if "once" in options else "re.sub({1}, {2}, {0})"
    return for_each_text(text, template, _pattern(call, options), replacement)


@table.builtin("regexp", "regexpi")
def _regexp(call: BuiltinCall) -> Code:
    text = as_text(call.takes(2, 8)[0])
    options = _options(call, 2, {*_OUTPUTS, "split"})
    pattern = _pattern(call, set(options))
    wanted = [name for name in options if name in (*_OUTPUTS, "split")] or ["start", "end"]
    return several(*(_output(name, pattern, text, once="once" in options) for name in wanted))


def _output(name: str, pattern: Code, text: Code, *, once: bool) -> Code:
    if name == "split":
        return code("re.split({0}, {1})[:: re.compile({0}).groups + 1]", pattern, text, kind=TEXTS)
    value, nothing, one, many = _OUTPUTS[name]
    if once:
        template = f"{value} if (found := re.search({{}}, {{}})) else {nothing}"
        return code(template, pattern, text, kind=replace(one, nullable=one.is_number))
    template = f"[{value} for found in re.finditer({{}}, {{}})]"
    if many.is_number:
        template = f"np.array({template}, dtype=int)"
    return code(template, pattern, text, kind=many)
