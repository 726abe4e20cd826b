"""Arrange the lexer's tokens so that the grammar needs no guesswork.

Each statement gets one ``SEPARATOR``, each function an ``END``, and comments and blank lines move
to the gaps between statements. Brackets and blocks that do not pair up are reported here, where
the line that opened them is known.
"""

from collections.abc import Iterator

from pyported.syntax.dialect import declared_dialect
from pyported.syntax.errors import ParseError
from pyported.syntax.lexer import CLOSERS, SEPARATORS, TRIVIA, Token

_OWN_END = {
    "if": "endif",
    "switch": "endswitch",
    "for": "endfor",
    "parfor": "endparfor",
    "while": "endwhile",
    "try": "end_try_catch",
    "unwind_protect": "end_unwind_protect",
    "function": "endfunction",
    "do": "until",
}
_BRACKETS = {"LPAREN": "RPAREN", "LBRACKET": "RBRACKET", "LBRACE": "RBRACE"}
_CLOSING_BRACKETS = frozenset(_BRACKETS.values())
# Keywords that are complete in themselves: what comes next starts a statement.
_STAND_ALONE = frozenset({"ELSE", "OTHERWISE", "DO", "TRY", "CATCH", "PROTECT", "CLEANUP", "END"})


def arrange(tokens: list[Token]) -> list[Token]:
    return list(_close_blocks(list(_separate(tokens))))


def _separate(tokens: list[Token]) -> Iterator[Token]:
    brackets: list[Token] = []
    comments: list[Token] = []  # met inside the current statement
    in_statement = False
    last = Token("NEWLINE", "", 0, 0)
    last_code = last
    blank_sent = True
    for index, token in enumerate(tokens):
        kind = token.kind
        if kind in TRIVIA:
            comments += _comment_in(token, last)
        elif kind in SEPARATORS and not brackets:
            if in_statement:
                yield _as_separator(token, last_code)
                in_statement = False
            elif kind == last.kind == "NEWLINE" and not blank_sent:
                yield Token("BLANK", "", token.start, token.line)
                blank_sent = True
        elif last.kind == "CATCH" and kind == "NAME" and _ends_statement(tokens, index + 1):
            yield token._replace(kind="ERROR_NAME")
        else:
            _check_readable(token)
            _pair_brackets(token, brackets)
            if in_statement and kind in CLOSERS:
                yield _separator_after(last_code)
            yield token
            in_statement = kind not in _STAND_ALONE
            last_code, blank_sent = token, False
        if comments and not in_statement:
            yield from comments
            comments, blank_sent = [], False
        last = token
    if brackets:
        raise ParseError(f"this '{brackets[-1].text}' is never closed", brackets[-1].line)
    if in_statement:
        yield _separator_after(last_code)
    yield from comments


def _comment_in(trivia: Token, last: Token) -> list[Token]:
    """A comment as the grammar takes it. A bare ``...`` holds none."""
    if trivia.kind == "COMMENT" and declared_dialect(trivia.text):
        return []  # the tree's File holds it
    if trivia.kind == "CONTINUATION" and not trivia.text.lstrip(".\\").strip():
        return []
    is_trailing = last.line == trivia.line and last.kind != "NEWLINE"
    return [trivia._replace(kind="TRAILING_COMMENT" if is_trailing else "COMMENT")]


def _as_separator(token: Token, last_code: Token) -> Token:
    if token.kind == "NEWLINE" or not token.text:
        return _separator_after(last_code)
    return token._replace(kind="SEPARATOR")


def _separator_after(token: Token) -> Token:
    return Token("SEPARATOR", "", token.end, token.end_line)


def _ends_statement(tokens: list[Token], index: int) -> bool:
    return index == len(tokens) or tokens[index].kind in SEPARATORS | {"COMMENT"}


def _check_readable(token: Token) -> None:
    if token.kind == "CLASSDEF":
        raise ParseError("classdef files are not supported", token.line)
    if token.kind == "ERROR" and token.text[0] in "'\"":
        raise ParseError("a string is never closed", token.line)
    if token.kind == "ERROR":
        raise ParseError(f"the character {token.text!r} cannot be used in code", token.line)


def _pair_brackets(token: Token, brackets: list[Token]) -> None:
    if token.kind in _BRACKETS:
        brackets.append(token)
    elif token.kind in _CLOSING_BRACKETS:
        if not brackets:
            raise ParseError(f"this '{token.text}' closes nothing", token.line)
        opener = brackets.pop()
        if _BRACKETS[opener.kind] != token.kind:
            raise _mismatch(opener, token)


def _mismatch(opener: Token, closer: Token) -> ParseError:
    return ParseError(
        f"'{closer.text}' cannot close the '{opener.text}' of line {opener.line}", closer.line
    )


def _opens_block(token: Token) -> bool:
    is_keyword = token.text in _OWN_END and token.kind not in ("NAME", "WORD", "OPTION")
    return is_keyword or token.kind == "ARGUMENTS"


def _close_blocks(tokens: list[Token]) -> Iterator[Token]:
    """Check each ``end``. In a file that has too few, a function ends where the next starts."""
    ends = sum(token.kind in ("END", "UNTIL") for token in tokens)
    functions_are_open = sum(map(_opens_block, tokens)) > ends
    blocks: list[Token] = []
    last = Token("END", "", 0, 1)
    for token in tokens:
        if token.kind == "FUNCTION" and functions_are_open:
            yield from _end_function(blocks, last)
        if _opens_block(token):
            blocks.append(token)
        elif token.kind in ("END", "UNTIL"):
            if not blocks:
                raise ParseError(f"this '{token.text}' closes nothing", token.line)
            opener = blocks.pop()
            is_plain_end = token.text == "end" and opener.kind != "DO"
            if not is_plain_end and token.text != _OWN_END.get(opener.text):
                raise _mismatch(opener, token)
        yield token
        last = token
    yield from _end_function(blocks, last)


def _end_function(blocks: list[Token], last: Token) -> Iterator[Token]:
    if not blocks:
        return
    opener = blocks.pop()
    if opener.kind != "FUNCTION" or blocks:
        raise ParseError(f"this '{opener.text}' is never closed", opener.line)
    yield Token("END", "", last.end, last.end_line)
