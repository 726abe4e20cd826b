"""Octave text to tokens.

This does the part of Octave's syntax that a grammar cannot: a quote is a transpose or a string, a
space in brackets may be a comma, ``end`` may be an index, and ``hold on`` is a command. It never
raises: what it cannot read becomes an ``ERROR`` token, and it goes on.

In a file that declares MATLAB's dialect, double quotes make a ``STRING_SCALAR`` with no escapes,
``f(Name=value)`` has an ``OPTION``, and ``a--b`` has two signs.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pyported.syntax.dialect import declared_dialect


class Token(NamedTuple):
    kind: str
    text: str  # empty for a comma or separator that is only implied
    start: int
    line: int

    @property
    def type(self) -> str:
        """What Lark calls the kind."""
        return self.kind

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def end_line(self) -> int:
        """Strings and block comments may run over several lines."""
        text = self.text
        return self.line + len(NEWLINE.findall(text)) if "\n" in text or "\r" in text else self.line


def _kinds(**spellings: str) -> dict[str, str]:
    return {text: kind for kind, texts in spellings.items() for text in texts.split()}


KEYWORDS = _kinds(
    IF="if",
    ELSEIF="elseif",
    ELSE="else",
    SWITCH="switch",
    CASE="case",
    OTHERWISE="otherwise",
    FOR="for parfor",
    WHILE="while",
    DO="do",
    UNTIL="until",
    TRY="try",
    CATCH="catch",
    PROTECT="unwind_protect",
    CLEANUP="unwind_protect_cleanup",
    FUNCTION="function",
    JUMP="break continue return",
    DECLARE="global persistent",
    END="end endif endswitch endfor endparfor endwhile endfunction"
    " end_try_catch end_unwind_protect",
    CLASSDEF="classdef",
)
OPERATORS = _kinds(
    ASSIGN="=",
    UPDATE=r"+= -= *= /= \= ^= **= |= &= .+= .-= .*= ./= .\= .^= .**=",
    OROR="||",
    ANDAND="&&",
    OR="|",
    AND="&",
    COMPARE="< <= == != ~= >= >",
    COLON=":",
    ADD="+ - .+ .-",
    MULTIPLY=r"* / \ .* ./ .\ ",
    NOT="! ~",
    POWER="^ ** .^ .**",
    TRANSPOSE="' .'",
    INCREMENT="++ --",
    AT="@",
    DOT=".",
    COMMA=",",
    SEMICOLON=";",
    LPAREN="(",
    RPAREN=")",
    LBRACKET="[",
    RBRACKET="]",
    LBRACE="{",
    RBRACE="}",
)
# Not code: the grammar never sees these in the middle of a statement.
TRIVIA = frozenset({"COMMENT", "BLOCK_COMMENT", "CONTINUATION"})
SEPARATORS = frozenset({"NEWLINE", "COMMA", "SEMICOLON"})
# The keywords that may follow a statement with no separator between.
CLOSERS = frozenset({"END", "ELSEIF", "ELSE", "CASE", "OTHERWISE", "UNTIL", "CATCH", "CLEANUP"})

_ATOMS = frozenset({"NAME", "NUMBER", "STRING", "STRING_SCALAR", "LAST"})
_ENDS_VALUE = _ATOMS | {"TRANSPOSE", "RPAREN", "RBRACKET", "RBRACE"}
_STARTS_VALUE = _ATOMS | {"LBRACKET", "AT", "NOT"}
_TAKES_HEADER = frozenset({"IF", "ELSEIF", "SWITCH", "CASE", "FOR", "WHILE", "FUNCTION"})
_OPENS_BLOCK = frozenset({"ELSE", "OTHERWISE", "DO", "TRY", "CATCH", "PROTECT", "CLEANUP"})
_NEVER_COMMANDS = frozenset({"e", "pi", "I", "i", "Inf", "inf", "J", "j", "NaN", "nan"})

NEWLINE = re.compile(r"\r\n?|\n")
_OPERATOR = "|".join(map(re.escape, sorted(OPERATORS, key=len, reverse=True)))
_SINGLE_QUOTED = r"'(?:[^'\r\n]|'')*+'"
_DOUBLE_OPENED = r'"(?:\.\.\.[ \t]*(?:\r\n?|\n)|[^"\\\r\n]|""|\\\r\n|\\[\s\S])*+'
_DOUBLE_QUOTED = _DOUBLE_OPENED + '"'
_TOKEN = re.compile(
    rf"""[ \t\ufeff]*+(?:
      (?P<name>[A-Za-z_][A-Za-z0-9_]*)
    | (?P<newline>\r\n?|\n)
    | (?P<comment>[%\#][^\r\n]*)
    | (?P<number>(?:0[xX][0-9a-fA-F][0-9a-fA-F_]*|0[bB][01][01_]*)(?:[su](?:8|16|32|64))?
        | (?:[0-9][0-9_]*(?:\.(?![*/\\^']|\.\.)(?:[0-9][0-9_]*)?)?|\.[0-9][0-9_]*)
          (?:[eEdD][-+]?[0-9]+)?[ijIJ]?)
    | (?P<continuation>\.\.\.[^\r\n]*|\\[ \t]*+(?:[%\#][^\r\n]*+)?(?=[\r\n]))
    | (?P<string>{_DOUBLE_QUOTED})
    | (?P<operator>{_OPERATOR})
    | (?P<other>{_DOUBLE_OPENED}|[\s\S])
    )""",
    re.VERBOSE,
)
_STRING = re.compile(_SINGLE_QUOTED)
_STRING_SCALAR = re.compile(r'"(?:[^"\r\n]|"")*+"')
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_BLOCK_MARK = re.compile(r"[\r\n][ \t]*[%#]([{}])[ \t]*(?=[\r\n]|\Z)")
# After a name that starts a statement: a space, then neither "(", "=" nor a spaced operator.
_COMMAND = re.compile(rf"[ \t]++(?![(,;%#\r\n]|\Z|=(?!=)|\.\.\.|(?!')(?>{_OPERATOR})\s)")
_NEXT_WORD = re.compile(r"[ \t]+([A-Za-z]\w*)")
_NEXT_IS_ASSIGN = re.compile(r"[ \t]*=")
_NEXT_IS_ONE_EQUALS = re.compile(r"[ \t]*=(?!=)")
# What follows `arguments` where it opens a block.
_ARGUMENTS_KIND = re.compile(
    r"(?:[ \t]*\((?:[ \t,]|Input|Output|Repeating)+\))?(?=[ \t]*[\r\n%#,;])"
)
WORD_PIECE = re.compile(
    rf"{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|(?!\.\.\.)[^'\"%#;\r\n]",
)


def tokenize(text: str) -> list[Token]:
    return list(scan(text))


def scan(text: str) -> Iterator[Token]:
    """The tokens one by one, so that a caller who wants only the first few can stop early."""
    return _Lexer(text).run()


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.line = 1
        self.tokens: list[Token] = []
        # What we are inside, innermost last: "(" or index braces, "[" or a cell's braces, the
        # "parameters" of an anonymous function, or its "body", where spaces separate nothing.
        self.nesting: list[str] = []
        self.previous = "NEWLINE"  # the kind of the last token of code
        self.after_value = False
        self.spaced = False
        self.statement_starts = True
        self.header = ""  # the keyword whose condition or signature we are in
        self.header_ends_at_paren = False
        self.is_matlab = declared_dialect(text) == "matlab"
        self.before_body = False  # a function has begun, but none of its statements has
        self.in_arguments = False

    def run(self) -> Iterator[Token]:
        readers: dict[str, Callable[[str], None]] = {
            "name": self.name,
            "newline": self.newline,
            "comment": self.comment,
            "number": lambda text: self.code("NUMBER", text),
            "continuation": self.continuation,
            "string": lambda text: self.quoted("STRING", text),
            "operator": self.operator,
            "other": lambda text: self.quoted("ERROR", text),
        }
        while found := _TOKEN.match(self.text, self.position):
            group = found.lastgroup or ""
            start = found.start(group)
            self.spaced = self.spaced or start > self.position
            self.position = start
            already_given = len(self.tokens)
            if self.is_matlab and found[group][0] == '"':
                self.string_scalar()
            else:
                readers[group](found[group])
            yield from self.tokens[already_given:]

    @property
    def in_matrix(self) -> bool:
        return bool(self.nesting) and self.nesting[-1] == "["

    def emit(self, kind: str, text: str) -> None:
        self.tokens.append(Token(kind, text, self.position, self.line))
        self.position += len(text)

    def code(self, kind: str, text: str) -> None:
        if self.after_value:
            self.imply_separator(kind, text)
        if self.statement_starts and not self.in_arguments and kind not in SEPARATORS:
            self.before_body = kind == "FUNCTION"
        self.emit(kind, text)
        self.previous = kind
        self.after_value = kind in _ENDS_VALUE or (kind == "INCREMENT" and self.after_value)
        self.spaced = self.statement_starts = False

    def imply_separator(self, kind: str, text: str) -> None:
        """Mark where one value ends and the next thing starts, in ``[a -b]`` or ``if a b``."""
        if self.in_matrix:
            if self.spaced and self.starts_element(kind, text):
                self.emit("COMMA", "")
                self.after_value = False
        elif self.header and not self.nesting and (kind in _STARTS_VALUE or text in KEYWORDS):
            self.end_header()

    def starts_element(self, kind: str, text: str) -> bool:
        if kind in ("ADD", "INCREMENT") and text[0] != ".":
            return not self.text.startswith((" ", "\t"), self.position + len(text))
        return kind in _STARTS_VALUE or kind in ("LPAREN", "LBRACE")

    def end_header(self) -> None:
        self.emit("COMMA", "")
        self.header = ""
        self.after_value = False

    def name(self, text: str) -> None:
        after = self.position + len(text)
        opens_arguments = text == "arguments" and self.before_body and self.statement_starts
        if opens_arguments and (kind := _ARGUMENTS_KIND.match(self.text, after)):
            self.in_arguments = True
            self.code("ARGUMENTS", text + kind[0])
        elif self.is_matlab and self.names_option(after):
            self.code("OPTION", text)
        elif self.previous == "DOT" or text not in KEYWORDS:
            self.identifier(text)
        elif self.nesting and self.nesting != ["body"] and text == "end":
            self.code("LAST", text)
        else:
            self.keyword(text)

    def names_option(self, after: int) -> bool:
        """Whether the name that ends at ``after`` is that of ``f(Name=value)``."""
        in_call = self.nesting[-1:] == ["("] and self.previous in ("LPAREN", "COMMA")
        in_own_header = self.header in ("FOR", "FUNCTION") and len(self.nesting) == 1
        if not in_call or (in_own_header and self.header_ends_at_paren):
            return False
        return bool(_NEXT_IS_ONE_EQUALS.match(self.text, after))

    def string_scalar(self) -> None:
        found = _STRING_SCALAR.match(self.text, self.position)
        self.code("STRING_SCALAR" if found else "ERROR", found[0] if found else self.rest_of_line())

    def identifier(self, text: str) -> None:
        after = self.position + len(text)
        if self.in_arguments:
            is_command = False
        elif self.statement_starts:
            is_command = text not in _NEVER_COMMANDS and bool(_COMMAND.match(self.text, after))
        elif self.header and self.after_value and not self.nesting:
            word = _NEXT_WORD.match(self.text, after)  # if (x) hold on
            is_command = word is not None and word[1] not in KEYWORDS
        else:
            is_command = False
        self.code("NAME", text)
        if is_command:
            self.command_words()

    def keyword(self, text: str) -> None:
        kind = KEYWORDS[text]
        self.leave_anonymous_function()
        self.code(kind, text)
        self.in_arguments = False
        self.header = kind if kind in _TAKES_HEADER else ""
        self.header_ends_at_paren = kind == "FUNCTION"
        self.statement_starts = kind in _OPENS_BLOCK

    def command_words(self) -> None:
        """Read to the end of the statement. Brackets and quotes keep spaces inside a word."""
        end, depth = self.position, 0
        while True:
            piece = WORD_PIECE.match(self.text, end)
            text = piece[0] if piece else ""
            if text and (depth > 0 or text not in (" ", "\t", ",")):
                depth += (text in "([{") - (text in ")]}")
                end += len(text)
                continue
            if end > self.position:
                self.multiline("WORD", self.text[self.position : end])
            if text in (" ", "\t"):
                self.position += 1
            elif self.text.startswith("...", end):
                self.continuation(self.rest_of_line())
            else:
                break
            end = self.position
        self.after_value = False

    def rest_of_line(self) -> str:
        found = _REST_OF_LINE.match(self.text, self.position)
        return found[0] if found else ""

    def multiline(self, kind: str, text: str) -> None:
        self.emit(kind, text)
        self.line += len(NEWLINE.findall(text))

    def quoted(self, kind: str, text: str) -> None:
        self.code(kind, text)
        self.line += len(NEWLINE.findall(text))

    def operator(self, text: str) -> None:
        kind = OPERATORS[text]
        is_suffix = self.after_value and not (self.spaced and self.in_matrix)
        if text == "'" and not is_suffix:
            found = _STRING.match(self.text, self.position)
            self.code("STRING" if found else "ERROR", found[0] if found else self.rest_of_line())
        elif kind == "INCREMENT" and self.is_matlab:
            self.code("ADD", text[0])
        elif text in ("(", "[", "{"):
            opens_validators = self.in_arguments and not self.nesting
            self.open_bracket(kind, text, is_suffix and not opens_validators)
        elif text in (")", "]", "}"):
            self.close_bracket(kind, text)
        elif text in (",", ";"):
            self.leave_anonymous_function()
            self.separator(kind, text)
        else:
            self.code(kind, text)

    def open_bracket(self, kind: str, text: str, is_suffix: bool) -> None:
        if text == "(":
            inside = "parameters" if self.previous == "AT" else "("
            self.header_ends_at_paren |= self.previous == "FOR"
        else:
            inside = "(" if text == "{" and is_suffix else "["
        self.code(kind, text)
        self.nesting.append(inside)

    def close_bracket(self, kind: str, text: str) -> None:
        self.leave_anonymous_function()
        self.code(kind, text)
        if self.nesting and self.nesting.pop() == "parameters":
            self.leave_anonymous_function()  # one that this is the body of ends where this does
            self.nesting.append("body")
            self.after_value = False
        elif self.header and self.header_ends_at_paren and text == ")" and not self.nesting:
            self.header_ends_at_paren = False
            if not _NEXT_IS_ASSIGN.match(self.text, self.position):
                self.end_header()

    def leave_anonymous_function(self) -> None:
        if self.nesting and self.nesting[-1] == "body":
            self.nesting.pop()

    def separator(self, kind: str, text: str) -> None:
        self.code(kind, text)
        if not self.nesting:
            self.statement_starts = True
            self.header = ""

    def newline(self, text: str) -> None:
        if self.nesting[-2:] in (["body"], ["[", "body"]):
            self.leave_anonymous_function()
        if not self.nesting:
            self.separator("NEWLINE", text)
        elif self.in_matrix:
            self.separator("SEMICOLON", text)
        else:
            self.position += len(text)
        self.line += 1

    def continuation(self, text: str) -> None:
        self.emit("CONTINUATION", text)
        self.skip_newline()
        self.spaced = True

    def skip_newline(self) -> None:
        if found := NEWLINE.match(self.text, self.position):
            self.position = found.end()
            self.line += 1

    def comment(self, text: str) -> None:
        last = self.tokens[-1] if self.tokens else None
        own_line = last is None or last.line < self.line
        if text[1:].rstrip(" \t") == "{":
            self.multiline("BLOCK_COMMENT", self.text[self.position : self.block_comment_end()])
        else:
            self.emit("COMMENT", text)
        if own_line and not self.statement_starts:
            self.skip_newline()  # a line of comment does not end a continued statement

    def block_comment_end(self) -> int:
        depth = 1
        for mark in _BLOCK_MARK.finditer(self.text, self.position):
            depth += 1 if mark[1] == "{" else -1
            if depth == 0:
                return mark.end()
        return len(self.text)
