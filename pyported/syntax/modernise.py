"""Rewrite the spellings that Octave 7 accepts and Octave 10 rejects. Nothing else moves."""

import re
from dataclasses import dataclass

from pyported.syntax.lexer import Token, tokenize
from pyported.syntax.splicing import spliced

MODERN = {
    ".+": "+",
    ".-": "-",
    "**": "^",
    ".**": ".^",
    ".+=": "+=",
    ".-=": "-=",
    "**=": "^=",
    ".**=": ".^=",
}
# Most files hold none of these even in a comment, and need no lexing.
_SUSPECT = re.compile(r"\.[-+]|\*\*|\\[ \t]*+[%#\r\n]")


@dataclass(frozen=True)
class Change:
    line: int
    old: str
    new: str


@dataclass(frozen=True)
class Modernised:
    text: str
    changes: tuple[Change, ...] = ()


def modernise(text: str) -> Modernised:
    """``text`` with the same meaning and line numbers. Broken code is rewritten where it can be."""
    if not _SUSPECT.search(text):
        return Modernised(text)
    splices, changes = [], []
    for token in tokenize(text):
        if token.kind in ("ADD", "POWER", "UPDATE") and token.text in MODERN:
            change = Change(token.line, token.text, MODERN[token.text])
            replacement = _spaced(change.new, token, text) if token.kind == "ADD" else change.new
        elif token.kind == "CONTINUATION" and token.text[0] == "\\":
            change = Change(token.line, "\\", "...")
            # Straight after a digit, the first dot would be read as a decimal point.
            replacement = "..." if text[token.start - 1].isspace() else " ..."
        else:
            continue
        splices.append((token.start, token.start + len(change.old), replacement))
        changes.append(change)
    return Modernised(spliced(text, splices), tuple(changes))


def _spaced(sign: str, token: Token, text: str) -> str:
    """Keep ``a.--b`` from becoming ``a--b``, and ``[a .-b]`` from becoming two elements."""
    before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
    left = " " if before in ("+", "-") else ""
    right = " " if not after.isspace() and (left or before.isspace() or after in ("+", "-")) else ""
    return left + sign + right
