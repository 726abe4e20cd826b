"""Octave text to a tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.util import cache_from_source
from typing import Any

import lark

from pyported.syntax import tree
from pyported.syntax.blocks import arrange
from pyported.syntax.builder import Builder
from pyported.syntax.dialect import declared_dialect
from pyported.syntax.errors import ParseError
from pyported.syntax.lexer import Token, tokenize

# Deep enough for real code, and shallow enough for any walk of the tree to be recursive.
MAX_DEPTH = 120
MAX_CHARACTERS = 2_000_000

GRAMMAR = files("pyported.syntax").joinpath("octave.lark").read_text(encoding="utf-8")


class ReadyTokens(lark.lexer.Lexer):
    """Stands where Lark expects a lexer: the "text" it is given is our list of tokens."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> lark.Lark:
    # Lark keeps its tables beside the bytecode, as making them takes longer than most commands.
    tables = f"{cache_from_source(__file__)}.lark"
    return lark.Lark(GRAMMAR, parser="lalr", lexer=ReadyTokens, transformer=Builder(), cache=tables)


def parse(text: str, file: str = "") -> tree.File:
    try:
        if len(text) > MAX_CHARACTERS:
            raise ParseError(f"the file is longer than {MAX_CHARACTERS:,} characters", 1)
        result = replace(_build(arrange(tokenize(text))), dialect=declared_dialect(text))
        _check(result)
    except ParseError as error:
        raise ParseError(error.reason, error.line, file) from None
    return result


def parse_expression(text: str) -> tree.Expression:
    # In parentheses, "a -1" is not a command.
    match parse(f"({text})").body:
        case (tree.ExpressionStatement(value),):
            return value
    raise ParseError("one expression is expected", 1)


def _build(tokens: list[Token]) -> tree.File:
    parser: Any = _parser().parse_interactive()
    token = Token("", "", 0, 1)
    try:
        for token in tokens:
            parser.feed_token(token)
        result: tree.File = parser.feed_token(token._replace(kind="$END"))
    except lark.UnexpectedToken:
        found = f"'{token.text}'" if token.text.strip() else "the end of the line"
        raise ParseError(f"syntax error at {found}", token.line) from None
    return result


def _check(file: tree.File) -> None:
    level: list[tree.Node] = [file]
    for _ in range(MAX_DEPTH):
        below = []
        for parent in level:
            for child in tree.children(parent):
                if isinstance(child, tree.Ignored) and isinstance(parent, tree.Matrix | tree.Cell):
                    raise ParseError("a lone '~' belongs left of '='", child.line)
                below.append(child)
        if not below:
            return
        level = below
    raise ParseError(f"the code is nested more than {MAX_DEPTH} deep", level[0].line)
