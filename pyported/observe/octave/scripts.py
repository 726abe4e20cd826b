"""Adapt a script's text to a task. Its line numbers stay, and a syntax error stays one."""

from collections.abc import Collection, Iterator
from itertools import accumulate, chain

from pyported.syntax.lexer import Token
from pyported.syntax.octave import BRACKET_DEPTH, block_depth_change, statements_in
from pyported.syntax.splicing import Splice, spliced

# These can set a variable without naming it.
_SETTERS = frozenset({"eval", "evalc", "load", "run", "source"})
_DISTANT_SETTERS = frozenset({"global", "assignin", "evalin"})

_Line = list[Token]  # the tokens between two separators


def without_own_inputs(text: str, given: Collection[str]) -> str:
    """The script, skipping a first line such as ``n = 5`` for each variable that a case gives."""
    unread = set(given)
    splices: list[Splice] = []
    for first, *rest in _top_level(text):
        if first[0].text in ("clear", "clearvars"):
            continue
        words = [token.text for token in first]
        if "=" in words:
            at = words.index("=")
            targets = set(words[:at]) - {"[", ",", "]"}
            needs_no_input = set(given).isdisjoint(words[at:])
            if needs_no_input and targets <= unread:
                start, end = first[0].start, first[-1].end
                splices.append((start, end, f"if false, {text[start:end]}; end"))
            elif needs_no_input and words[0] == "[":
                splices += _ignoring(first[:at], unread)
        unread -= {token.text for token in chain(first, *rest)}
    return spliced(text, splices)


def _ignoring(targets: _Line, names: Collection[str]) -> Iterator[Splice]:
    """Put ``~`` in the place of each of these names in a list such as ``[n, k]``."""
    depths = accumulate(BRACKET_DEPTH.get(token.text, 0) for token in targets[1:])
    neighbours = zip(targets, targets[1:], targets[2:], depths, strict=False)
    for before, token, after, depth in neighbours:
        is_alone = before.kind in ("LBRACKET", "COMMA") and after.kind in ("COMMA", "RBRACKET")
        if depth == 0 and is_alone and token.text in names:
            yield token.start, token.end, "~"
        elif depth == 0 and token.kind == "COMMA" and not token.text:
            yield token.start, token.start, ","  # `[~ k]` would be a negation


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
    for line in statements_in(text):
        statement.append(line)
        depth += sum(map(block_depth_change, line))
        if depth <= 0:
            if statement[0][0].kind != "FUNCTION":
                yield statement
            statement = []
