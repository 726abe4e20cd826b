"""The text that ``func2str`` gives for a handle. Only one that may meet it carries its text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.sources import free_names
from pyported.migrate.trace.model import Source
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.scope import Scope
from pyported.syntax import tree

_TOKEN = re.compile(
    r"(?:\d+(?:\.(?![*/\\^'])\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?[ij]?|[A-Za-z_][\w]*(?:\.\w+)*"
    r"|\.[*/\\^']|[<>=~!]=|&&|\|\||\S"
)
_OPERATORS = frozenset(r"+ - * / \ ^ .* ./ .\ .^ < <= == != >= > & | && ||".split())
_NOT_PLAIN = re.compile(r"""[\[{"%#\n]|.@|\*\*|\+\+|--|[(,=] *'""")


def with_text(
    scope: Scope, node: tree.FunctionHandle | tree.AnonymousFunction, handle: Code
) -> Code:
    """``handle``, which keeps Octave's text of it if ``func2str`` may ask."""
    if not _may_meet_func2str(scope.source, scope.module.sources):
        return handle
    if isinstance(node, tree.AnonymousFunction):
        text = _as_octave_prints(scope.source.text[node.span.start : node.span.end])
    elif scope.module.defines(node.name):
        return handle  # Python's function has the same name
    else:
        text = node.name
    return replace(handle, node=code("_with_text({}, {})", handle, text).node)


def _may_meet_func2str(source: Source, sources: Sequence[Source]) -> bool:
    """Whether some file runs both ``source`` and ``func2str``, by itself or through others."""
    askers = {each.name for each in sources if "func2str" in each.text}
    return bool(askers) and not _with_callers(askers, sources).isdisjoint(
        _with_callers({source.name}, sources)
    )


def _with_callers(names: set[str], sources: Sequence[Source]) -> set[str]:
    callers = {each.name for each in sources if free_names(each) & names} - names
    return _with_callers(names | callers, sources) if callers else names


def _as_octave_prints(source: str) -> str | None:
    """The text with Octave's spacing. None for one with brackets, text or a handle inside."""
    if _NOT_PLAIN.search(source):
        return None
    header, _, body = source.partition(")")
    text, follows_value = "", False
    for token in _TOKEN.findall(body.replace("~", "!")):
        if follows_value and token in _OPERATORS:
            text += f" {token} "
        elif follows_value and token == "(":
            text += " ("
        else:
            text += ", " if token == "," else token
        follows_value = token not in _OPERATORS and token not in ("(", ",", ":", "!")
    return f"{''.join(header.split()).replace(',', ', ')}) {text}"
