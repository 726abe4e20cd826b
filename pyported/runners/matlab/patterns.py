"""Regular expressions for calls, which spare plain Octave the lexer and the parser.

They may match too much, as in a comment. They miss only calls nested more than eight deep.
"""

from collections.abc import Iterable

_NESTED = r"[^()\[\]]"
for _ in range(8):
    _NESTED = rf"(?:[^()\[\]]|[(\[]{_NESTED}*+[)\]])"
_ARGUMENT = rf"(?:(?!,){_NESTED})*+"


def call(names: Iterable[str], after: int = 0, or_after: int = 0) -> str:
    """The start of a call, up to the argument that follows ``after`` to ``or_after`` others."""
    skipped = rf"(?:{_ARGUMENT},){{{after},{max(after, or_after)}}}" if after else ""
    return rf"\b(?:{'|'.join(sorted(names))}) *\({skipped}(?:\s|\.\.\.)*+"
