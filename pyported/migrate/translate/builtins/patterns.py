"""Regular expressions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pyported.compat import python_pattern, python_replacement
from pyported.migrate.kinds import INT, TEXT, Form, Kind, Type
from pyported.migrate.translate.builtins.common import PLACES, TEXTS, for_each, several
from pyported.migrate.translate.builtins.operands import line
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.text import for_each_text, texts
from pyported.migrate.translate.emit.code import Code, call_code, code, raw_string
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal

table = BuiltinTable()

_TOKENS = Kind(Type.CELL, Form.ROW, item=TEXTS)
# For each output of regexp: its value for one match and for none, and its kind for one and for all.
_OUTPUTS = {
    "start": ("found.start() + 1", "np.array([])", INT, PLACES),
    "end": ("found.end()", "np.array([])", INT, PLACES),
    "match": ("found[0]", "''", TEXT, TEXTS),
    "tokens": ("_tokens(found)", "[]", TEXTS.shaped(Form.COLUMN), _TOKENS),
}
# A group that is optional, nested or one of several choices.
_UNSURE_GROUP = re.compile(r"\)[?*{]|\||\([^)]*\(")


def _pattern(call: BuiltinCall, given: Code, options: set[str], may_be_empty: bool = False) -> Code:
    flags = "i" if "ignorecase" in options or call.name == "regexpi" else ""
    if "lineanchors" in options:
        flags += "m"
    text = line(given).text
    if text is None:
        more = [flags] if flags else []
        return call.scope.temporary(call_code("python_pattern", given, *more), "pattern")
    try:
        pattern = python_pattern(text, flags, may_be_empty)
        re.compile(pattern)
    except (re.error, KeyError) as error:
        raise call.refuse(f"with a pattern that Python reads differently ({error})") from None
    except ArithmeticError:
        raise call.refuse("with a pattern that can match no characters") from None
    return raw_string(pattern)


def _options(call: BuiltinCall, start: int, known: set[str]) -> list[str]:
    options = [(arg.text or "").lower() for arg in call.args[start:]]
    if not set(options) <= known | {"once", "ignorecase", "lineanchors"}:
        raise call.refuse("with these options")
    return options


@table.builtin("regexprep")
def _regexprep(call: BuiltinCall) -> Code:
    text, patterns, replacements, *_ = call.takes(3, 6)
    options = set(_options(call, 3, set()))
    steps = _listed(call, patterns)
    new = _listed(call, replacements)
    if len(new) not in (1, len(steps)):
        raise call.refuse("with another number of replacements than of patterns")
    for position, pattern in enumerate(steps):  # each works on the result of the one before
        if position:
            text = call.scope.temporary(text, "replaced")
        text = _replaced(call, text, pattern, new[position % len(new)], options)
    return text


def _listed(call: BuiltinCall, value: Code) -> Sequence[Code]:
    if value.kind.type is not Type.CELL:
        return [value]
    if not value.parts:
        raise call.refuse("with a cell array that is not written out")
    return value.parts


def _replaced(
    call: BuiltinCall, text: Code, pattern: Code, replacement: Code, options: set[str]
) -> Code:
    is_removal = replacement.text == "" and "once" not in options
    pattern = _pattern(call, pattern, options, may_be_empty=is_removal)
    names_groups = replacement.text is None or re.search(r"\$[1-9]", replacement.text)
    if replacement.text is None:
        replacement = code("python_replacement({})", line(replacement))
    else:
        replacement = raw_string(python_replacement(replacement.text))
    if names_groups and not _has_sure_groups(pattern):
        replacement = code("_expanding({})", replacement)
    template = "re.sub({1}, {2}, {0}, count=1)" if "once" in options else "re.sub({1}, {2}, {0})"
    return for_each_text(text, template, pattern, replacement)


def _has_sure_groups(pattern: Code) -> bool:
    """Whether Octave numbers the groups as Python does. It leaves out some that match nothing."""
    if pattern.text is None:
        return False
    if re.compile(pattern.text).groups < 2:
        return True
    if _UNSURE_GROUP.search(pattern.text) or "\\)" in pattern.text or "\\(" in pattern.text:
        return False
    try:
        for group in re.findall(r"\((?!\?[a-z]+\)).*?\)", pattern.text):
            python_pattern(group)
    except (ArithmeticError, re.error):
        return False
    return True


@table.builtin("regexp", "regexpi")
def _regexp(call: BuiltinCall) -> Code:
    text = call.takes(2, 8)[0]
    options = _options(call, 2, {*_OUTPUTS, "split", "names"})
    pattern, once = _pattern(call, call.args[1], set(options)), "once" in options
    wanted = [name for name in options if name in (*_OUTPUTS, "split", "names")] or ["start", "end"]
    has_no_groups = "tokens" in wanted and not re.compile(pattern.text or "").groups
    if once and ("split" in wanted or has_no_groups):
        raise call.refuse("with once, for split or for the tokens of no groups")
    if text.kind.type is not Type.CELL:
        return several(*(_output(name, pattern, line(text), once=once) for name in wanted))
    results = [_output(name, pattern, code("text"), once=once) for name in wanted]
    kinds = [Kind(Type.CELL, text.kind.form, item=result.kind) for result in results]
    each = zip(results, kinds, strict=True)
    return several(*(for_each(x, [code("text")], [texts(text)], kind) for x, kind in each))


def _output(name: str, pattern: Code, text: Code, *, once: bool) -> Code:
    if name == "split":
        return code("re.split({0}, {1})[:: re.compile({0}).groups + 1]", pattern, text, kind=TEXTS)
    if name == "names":
        names = re.compile(pattern.text or "").groupindex
        if not names:
            raise Refusal("regexp for the names of groups that are not written out")
        struct = Kind(Type.STRUCT, fields=tuple((each, TEXT) for each in names))
        template = "re.search({}, {})" if once else "_only(re.finditer({}, {}))"
        return code("_named_tokens({})", code(template, pattern, text), kind=struct)
    value, nothing, one, many = _OUTPUTS[name]
    if once:
        template = f"next(({value} for found in re.finditer({{}}, {{}})), {nothing})"
        return code(template, pattern, text, kind=replace(one, nullable=one.is_number))
    template = f"[{value} for found in re.finditer({{}}, {{}})]"
    if many.is_number:
        template = f"np.array({template}, dtype=int)"
    return code(template, pattern, text, kind=many)
