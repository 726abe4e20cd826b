"""What a piece of Octave code may call, load or write, as far as its text tells."""

import re
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import pairwise

from pyported.files.mentions import without_comment_lines
from pyported.syntax.lexer import TRIVIA, Token, scan
from pyported.syntax.octave import quoted_in, words_in

_STARTS_STATEMENT = frozenset({"NEWLINE", "SEMICOLON", "COMMA", "ELSE", "TRY", "OTHERWISE", "DO"})
_OPENING = frozenset({"LPAREN", "LBRACKET", "LBRACE"})
_CLOSING = frozenset({"RPAREN", "RBRACKET", "RBRACE"})


class OctaveSource:
    """One file's text. Lexing is slow, so it is done only where a plain search finds something."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._rough_words = frozenset(re.findall(r"\w+", without_comment_lines(text)))

    def names(self, candidates: Collection[str]) -> set[str]:
        """Those candidates that occur outside comments."""
        found = {word for word in self._rough_words if word in candidates}
        return found and found & self.words

    def may_name(self, candidates: Collection[str]) -> set[str]:
        """Like ``names`` without lexing, so a comment at the end of a line counts too."""
        return {word for word in self._rough_words if word in candidates}

    @cached_property
    def quoted(self) -> list[str]:
        return quoted_in(self.text)

    def results_used(self, functions: Collection[str]) -> set[str]:
        """Those of the functions that it calls for a value, as in ``h = f(x)`` or ``g(f)``."""
        if not self.names(functions):
            return set()
        used = set()
        for statement in self._statements:
            for before, token in pairwise(statement):
                if token.kind == "NAME" and token.text in functions and before.kind != "DOT":
                    used.add(token.text)
        return used - self.variables

    def statement_at(self, line: int) -> str:
        """The text of the statements on a line, with the lines that continue them."""
        found = [each for each in self._statements if each[0].line <= line <= each[-1].line]
        return self.text[found[0][0].start : found[-1][-1].end] if found else ""

    @cached_property
    def variables(self) -> set[str]:
        """The names that it declares or gives a value."""
        return self.assigned | {
            token.text
            for statement in self._statements
            if statement[0].kind == "FUNCTION"
            for token in statement
        }

    @cached_property
    def assigned(self) -> set[str]:
        """The names that a statement gives a value, in whole or in part."""
        names = set()
        for statement in self._statements:
            if statement[0].kind == "DECLARE":
                names |= {token.text for token in statement}
            elif statement[0].kind != "FUNCTION":
                names |= _targets(statement)
        return names

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.text)

    @cached_property
    def _statements(self) -> list[list[Token]]:
        statements: list[list[Token]] = [[]]
        depth = 0
        for token in scan(self.text):
            depth += (token.kind in _OPENING) - (token.kind in _CLOSING)
            if depth <= 0 and token.kind in _STARTS_STATEMENT:
                statements.append([])
            elif token.kind not in TRIVIA:
                statements[-1].append(token)
        return [statement for statement in statements if statement]


@lru_cache(maxsize=256)
def read_source(text: str) -> OctaveSource:
    """Cached, since a whole class shares its helpers."""
    return OctaveSource(text)


def _targets(statement: list[Token]) -> set[str]:
    """The names before the statement's last ``=``, less those in subscripts."""
    targets: set[str] = set()
    seen: set[str] = set()
    depth = -1 if [token.kind for token in statement[:2]] == ["FOR", "LPAREN"] else 0
    for token in statement:
        depth += (token.kind in ("LPAREN", "LBRACE")) - (token.kind in ("RPAREN", "RBRACE"))
        if token.kind == "NAME" and depth <= 0:
            seen.add(token.text)
        elif token.kind == "ASSIGN" and depth <= 0:
            targets |= seen
    return targets
