"""Spell Octave's literals and anonymous functions so that MATLAB reads them too."""

from pyported.syntax.lexer import scan
from pyported.syntax.strings import unquote
from pyported.values.text import octave_literal

_SPELLINGS = {"!": "~", "!=": "~=", "**": "^", ".**": ".^"}


def portable(code: str) -> str:
    """The code with single quotes, and with MATLAB's spelling of each operator."""
    pieces, copied = [], 0
    for token in scan(code):
        spelt = (
            octave_literal(unquote(token.text))
            if token.kind == "STRING"
            else _SPELLINGS.get(token.text)
        )
        if spelt:
            pieces += [code[copied : token.start], spelt]
            copied = token.end
    return "".join([*pieces, code[copied:]])
