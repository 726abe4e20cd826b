"""Questions about Octave source that the lexer alone can answer.

They work on code with syntax errors, and do not load the parser, which grading has no time for.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pyported.syntax.lexer import SEPARATORS, TRIVIA, Token, scan
from pyported.syntax.splicing import spliced

BRACKET_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_OPENS_BLOCK = frozenset("ARGUMENTS DO FOR FUNCTION IF PROTECT SWITCH TRY WHILE".split())


class FunctionHeader(NamedTuple):
    name: str
    parameters: tuple[str, ...]  # "~" for one that is ignored
    name_start: int  # where the name is in the text


def code_tokens(text: str) -> Iterator[Token]:
    """The tokens other than comments and line ends."""
    return (token for token in _without_comments(text) if token.kind != "NEWLINE")


def statements_in(text: str) -> Iterator[list[Token]]:
    """The tokens between each two separators that are outside brackets, without comments."""
    statement: list[Token] = []
    depth = 0
    for token in scan(text):
        depth += BRACKET_DEPTH.get(token.text, 0)
        if depth <= 0 and token.kind in SEPARATORS:
            if statement:
                yield statement
            statement, depth = [], 0
        elif token.kind not in TRIVIA:
            statement.append(token)
    if statement:
        yield statement


def block_depth_change(token: Token) -> int:
    """1 for a keyword that opens a block, -1 for one that closes it, and otherwise 0."""
    return (token.kind in _OPENS_BLOCK) - (token.kind in ("END", "UNTIL"))


def words_in(text: str) -> frozenset[str]:
    """Every name that the code could call or load. Strings count too, as in ``feval("f")``."""
    return frozenset(re.findall(r"\w+", " ".join(token.text for token in code_tokens(text))))


def quoted_in(text: str) -> list[str]:
    """The string literals and the words of commands, as written but for their outer quotes."""
    tokens = (token for token in scan(text) if token.kind in ("STRING", "STRING_SCALAR", "WORD"))
    return [token.text.strip("'\"") for token in tokens]


@lru_cache(maxsize=256)  # several steps ask of each file, and a class shares many
def main_header(text: str) -> FunctionHeader | None:
    """The header that a function file starts with. A script has none."""
    tokens = _without_comments(text)
    first = next((token for token in tokens if token.kind not in SEPARATORS), None)
    return _read_header(tokens) if first and first.kind == "FUNCTION" else None


def function_names(text: str) -> list[str]:
    """The functions defined anywhere in the text, which may also hold prose or Markdown."""
    # Each line is read alone, as a stray bracket in prose would swallow the lines after it.
    headers = (main_header(line) for line in text.split("\n") if "function" in line)
    return [header.name for header in headers if header]


def functions_alone(script: str) -> dict[str, str]:
    """Each function that a script defines, as a function file whose lines keep their numbers."""
    found, depth, opener = [], 0, None
    for token in scan(script):
        if token.kind == "FUNCTION" and not opener:
            opener, depth = token, 0
        depth += block_depth_change(token)
        if opener and depth == 0:
            found.append((opener, token.end))
            opener = None
    if opener:
        found.append((opener, len(script)))
    texts = ("\n" * (first.line - 1) + script[first.start : end] + "\n" for first, end in found)
    return {header.name: text for text in texts if (header := main_header(text))}


def renamed(text: str, name: str) -> str:
    """A function file with its main function called ``name``. A script is left as it is."""
    header = main_header(text)
    if not header:
        return text
    return spliced(text, [(header.name_start, header.name_start + len(header.name), name)])


def _without_comments(text: str) -> Iterator[Token]:
    return (token for token in scan(text) if token.kind not in TRIVIA)


def _read_header(tokens: Iterator[Token]) -> FunctionHeader | None:
    """Read what follows the keyword ``function``."""
    name = None
    parameters: tuple[str, ...] = ()
    in_outputs = False
    for token in tokens:
        if token.kind == "NAME":
            name = token
        elif token.kind in ("LBRACKET", "RBRACKET"):
            in_outputs = token.kind == "LBRACKET"
        elif token.kind == "LPAREN":
            parameters = tuple(_parameters(tokens))
            break
        elif token.kind in SEPARATORS and not in_outputs:
            break
    return FunctionHeader(name.text, parameters, name.start) if name else None


def _parameters(tokens: Iterator[Token]) -> Iterator[str]:
    starts_parameter = True
    for token in takewhile(lambda token: token.kind not in ("RPAREN", "SEMICOLON"), tokens):
        if starts_parameter:
            yield token.text
        starts_parameter = token.kind == "COMMA"
