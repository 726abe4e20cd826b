"""Which functions Octave code calls, told from its tokens without loading the parser."""

import re

from pyported.syntax.lexer import Token
from pyported.syntax.octave import BRACKET_DEPTH, statements_in

_CALL = re.compile(r"(?<![\w.])(\w+) *\(")
_PASSED = re.compile(r"""(?:@ *|(?:feval|fun|str2func) *\( *["'])(\w+)""")  # as a handle or text


def possible_calls(text: str) -> set[str]:
    """A quick superset of ``outside_calls``, which also has variables and words in comments."""
    return {*_CALL.findall(text), *_PASSED.findall(text)}


def outside_calls(text: str) -> set[str]:
    """The functions that a file calls with brackets or by handle, and does not define.

    A name is a variable from the statement after the one that sets it, to the end of its function.
    Calls in strings count, since ``eval`` may run them.
    """
    calls: set[str] = set()
    variables: set[str] = set()
    defined: set[str] = set()
    for statement in statements_in(text):
        names = [token.text for token in statement if token.kind == "NAME"]
        targets = _targets(statement)
        if statement[0].kind == "FUNCTION":
            defined.update(names[len(targets) :][:1])
            variables = set(names[len(targets) :])
        elif statement[0].kind == "DECLARE":
            variables.update(names)
        else:
            # A target's own brackets are no call, and nor are a field's.
            words = (token.text for token in statement if token not in targets)
            calls |= possible_calls(" ".join(words).replace(" . ", ".")) - variables
            variables.update(token.text for token in targets)
    return calls - defined


def loaded_packages(text: str) -> set[str]:
    """The packages that the code names in ``pkg load``, as a command or as a call."""
    names = set()
    for statement in statements_in(text):
        words = [token.text.strip("'\"") for token in statement if token.text not in "(,)"]
        start = words.index("pkg") if "pkg" in words else len(words)
        if words[start + 1 : start + 2] == ["load"]:
            names.update(words[start + 2 :])
    return names


def _targets(statement: list[Token]) -> list[Token]:
    """The names that a statement sets."""
    names: list[Token] = []
    depth, previous = 0, ""
    for token in statement:
        if token.kind not in ("LBRACKET", "RBRACKET"):
            depth += BRACKET_DEPTH.get(token.text, 0)
        if depth == 0 and token.kind == "ASSIGN":
            return names
        if depth == 0 and token.kind == "NAME" and previous != ".":
            names.append(token)
        previous = token.text
    return []
