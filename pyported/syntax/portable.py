"""Spell Octave's literals and anonymous functions so that MATLAB reads them too."""

from pyported.syntax.lexer import scan
from pyported.syntax.splicing import spliced
from pyported.syntax.strings import unquote
from pyported.values.text import octave_literal

_SPELLINGS = {"!": "~", "!=": "~=", "**": "^", ".**": ".^"}


def portable(code: str) -> str:
    """The code with single quotes, and with MATLAB's spelling of each operator."""
    splices = []
    for token in scan(code):
        if token.kind == "STRING":
            splices.append((token.start, token.end, octave_literal(unquote(token.text))))
        elif token.text in _SPELLINGS:
            splices.append((token.start, token.end, _SPELLINGS[token.text]))
    return spliced(code, splices)
