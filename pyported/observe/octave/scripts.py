"""Adapt a script's text to a task. Its line numbers stay, and a syntax error stays one."""

from collections.abc import Collection, Iterator
from itertools import chain

from pyported.syntax.lexer import TRIVIA, Token, scan

_OPENERS = frozenset({"IF", "SWITCH", "FOR", "WHILE", "DO", "TRY", "PROTECT", "FUNCTION"})
_SEPARATORS = frozenset({"NEWLINE", "SEMICOLON", "COMMA"})
_BRACKETS = {"LPAREN": 1, "LBRACKET": 1, "LBRACE": 1, "RPAREN": -1, "RBRACKET": -1, "RBRACE": -1}
# These can set a variable without naming it.
_SETTERS = frozenset({"eval", "evalc", "load", "run", "source"})
_DISTANT_SETTERS = frozenset({"global", "assignin", "evalin"})

_Line = list[Token]  # the tokens between two separators


def without_own_inputs(text: str, given: Collection[str]) -> str:
    """The script, skipping a first line such as ``n = 5`` for each variable that a case gives."""
    unread, skipped = set(given), []
    for first, *rest in _top_level(text):
        if first[0].text in ("clear", "clearvars"):
            continue
        words = [token.text for token in first]
        if "=" in words:
            at = words.index("=")
            targets = set(words[:at]) - {"[", ",", "]"}
            if targets <= unread and set(given).isdisjoint(words[at:]):
                skipped.append((first[0].start, first[-1].end))
        unread -= {token.text for token in chain(first, *rest)}
    for start, end in reversed(skipped):
        text = f"{text[:start]}if false, {text[start:end]}; end{text[end:]}"
    return text


def without_ending(text: str, wanted: Collection[str], scripts: Collection[str]) -> str:
    """The script with a ``return`` where nothing after it can change the ``wanted`` variables.

    What follows only shows them, perhaps with graphics that Octave or the sandbox lacks. A call of
    one of the other ``scripts`` may set any variable.
    """
    if any(word in text for word in _DISTANT_SETTERS):
        return text
    setters = _SETTERS.union(scripts)
    ending = None
    for statement in reversed(list(_top_level(text))):
        if any(_may_set(line, wanted, setters) for line in statement):
            return text if ending is None else f"{text[:ending]} return; {text[ending:]}"
        ending = statement[0][0].start
    return text


def _may_set(line: _Line, wanted: Collection[str], setters: Collection[str]) -> bool:
    words, kinds = [token.text for token in line], [token.kind for token in line]
    if any(word in setters for word in words):
        return True
    assignments = [at for at, kind in enumerate(kinds) if kind in ("ASSIGN", "UPDATE")]
    targets = words if "INCREMENT" in kinds else words[: max(assignments, default=0)]
    return any(word in wanted for word in targets)


def _top_level(text: str) -> Iterator[list[_Line]]:
    """Each statement outside the functions, with all the lines of its block if it has one."""
    statement: list[_Line] = []
    depth = 0
    for line in _lines(text):
        statement.append(line)
        depth += sum((t.kind in _OPENERS) - (t.kind in ("END", "UNTIL")) for t in line)
        depth += depth > 0 and [token.text for token in line] == ["arguments"]
        if depth <= 0:
            if statement[0][0].kind != "FUNCTION":
                yield statement
            statement = []


def _lines(text: str) -> Iterator[_Line]:
    line: _Line = []
    nesting = 0
    for token in scan(text):
        nesting += _BRACKETS.get(token.kind, 0)
        if token.kind in _SEPARATORS and nesting <= 0:
            if line:
                yield line
            line = []
        elif token.kind not in TRIVIA:
            line.append(token)
    if line:
        yield line
