"""Spell Octave's literals and anonymous functions so that MATLAB reads them too."""

import re

from pyported.syntax.lexer import scan
from pyported.syntax.strings import quote, unquote

_SPELLINGS = {"!": "~", "!=": "~=", "**": "^", ".**": ".^"}


def portable(code: str) -> str:
    """The code with single quotes, and with MATLAB's spelling of each operator."""
    pieces, copied = [], 0
    for token in scan(code):
        spelt = _text(unquote(token.text)) if token.kind == "STRING" else _SPELLINGS.get(token.text)
        if spelt:
            pieces += [code[copied : token.start], spelt]
            copied = token.end
    return "".join([*pieces, code[copied:]])


def _text(text: str) -> str:
    pieces = [
        f"char({ord(piece)})" if piece < " " else quote(piece)
        for piece in re.findall(r"[\x00-\x1f]|[^\x00-\x1f]+", text)
    ]
    return f"[{' '.join(pieces)}]" if len(pieces) > 1 else "".join(pieces) or "''"
