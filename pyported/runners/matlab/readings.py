"""The dialects in which a program may give different results."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from itertools import pairwise

from pyported.files.mentions import without_comment_lines
from pyported.runners.matlab.library import REDUCTIONS, ROUTED, THIRD_IS_DIMENSION
from pyported.runners.matlab.patterns import call
from pyported.runners.model import Failure
from pyported.syntax.dialect import TAKES_TEXT, Dialect, declared_dialect, declaring
from pyported.syntax.lexer import TRIVIA, Token, scan

_COV_OF_TWO = "cov(x, y) is a 2x2 matrix in MATLAB and Octave 9, and a number in Octave 7"
_MATLAB_IDIOM = re.compile(r'(?m)" *\+ *[^\s"]|[\w)] *\+ *"|^[ \t]*arguments\b|\bstring\(')
_OCTAVE_SPELLINGS = frozenset("! != ** .** .+ .- do until unwind_protect".split())


def ambiguity(text: str) -> tuple[int, str] | None:
    """The first line whose meaning may depend on the dialect, and why."""
    return None if declared_dialect(text) else _matlab_ambiguity(text) or _version_ambiguity(text)


def readings(texts: Collection[str]) -> list[Dialect | None]:
    """The dialects to run these files in, the likeliest first. None leaves them as they are."""
    undeclared = [text for text in texts if not declared_dialect(text)]
    found: list[Dialect | None] = [None]
    if any(map(_version_ambiguity, undeclared)):
        found = ["octave", "octave-7"]
    if any(map(_matlab_ambiguity, undeclared)):
        is_likely = any(map(_MATLAB_IDIOM.search, undeclared))
        found.insert(0 if is_likely else len(found), "matlab")
    return found


def may_run_as_matlab(failures: Iterable[Failure]) -> bool:
    """Whether Octave refused a call of a function that has a MATLAB form here."""
    return any(_refusal().match(failure.message) for failure in failures)


def may_be_matlab(text: str) -> bool:
    """Whether the code is free of syntax that only Octave knows."""
    return _matlab_tokens(text) is not None


def read_as(dialect: Dialect | None, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """``files`` with ``dialect`` declared. Code that MATLAB cannot parse stays Octave."""
    declared = dict(files)
    for path, data in files.items():
        if dialect and path.endswith(".m"):
            text = data.decode(errors="surrogateescape")
            own = "octave" if dialect == "matlab" and not may_be_matlab(text) else dialect
            declared[path] = declaring(text, own).encode(errors="surrogateescape")
    return declared


@cache
def _refusal() -> re.Pattern[str]:
    return re.compile(rf"(?:Invalid call to )?(?:{'|'.join(ROUTED)})\b[:.]?(?! undefined)")


@cache
def _numerical() -> re.Pattern[str]:
    """A dimension that is a variable may hold several, of which Octave takes the first."""
    dimension = f"{call(REDUCTIONS - THIRD_IS_DIMENSION, 1)}|{call(THIRD_IS_DIMENSION, 2)}"
    return re.compile(rf"(?P<dimension>(?:{dimension})[A-Za-z])|\] *= *unique *\(")


def _version_ambiguity(text: str) -> tuple[int, str] | None:
    if "cov" in text and (found := re.search(call(["cov"], 1), without_comment_lines(text))):
        return _line_of(found), _COV_OF_TWO
    return None


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


# What has to be in a file, if only in a comment, for MATLAB to read it otherwise.
_SUSPECT = re.compile(r'"|[(,][\s.]*+[A-Z]\w*+ *=(?!=)|[\w)] *(?:--|\+\+) *[\w(]')


@lru_cache(maxsize=256)
def _matlab_ambiguity(text: str) -> tuple[int, str] | None:
    code = without_comment_lines(text)
    numerical = _numerical().search(code)
    tokens = _matlab_tokens(text) if numerical or _SUSPECT.search(code) else None
    if tokens is None:
        return None
    calls: list[str] = []  # for each open bracket, the token before it
    for before, token in pairwise([Token("", "", 0, 0), *tokens]):
        if token.kind in ("LPAREN", "LBRACKET", "LBRACE"):
            calls.append(before.text if token.kind == "LPAREN" else "")
        elif token.kind in ("RPAREN", "RBRACKET", "RBRACE"):
            del calls[-1:]
        elif reason := _reason(before, token, "".join(calls[-1:])):
            return token.line, reason
    if numerical and numerical["dimension"]:
        return _line_of(numerical), "MATLAB takes a vector of dimensions, and Octave only the first"
    if numerical:
        return _line_of(numerical), "unique gives its indices as columns in MATLAB"
    return None


def _reason(before: Token, token: Token, called: str) -> str:
    """Why MATLAB reads a token otherwise. ``called`` is the function whose brackets it is in."""
    if token.kind == "OPTION":
        return f"{token.text}=... passes a name and a value in MATLAB, and assigns in Octave"
    if token.kind == before.kind == "ADD" and token.start == before.end:
        return f"{before.text}{token.text} is two signs in MATLAB"
    shown = token.text[:40]
    if token.kind == "STRING_SCALAR" and called not in TAKES_TEXT:
        return f"{shown} is one string in MATLAB, and characters in Octave"
    if "ADD" in (token.kind, before.kind) and "STRING_SCALAR" in (token.kind, before.kind):
        return "+ joins strings in MATLAB, and adds character codes in Octave"
    is_format = called in ("fprintf", "error", "warning") and before.kind == "LPAREN"
    if token.kind == "STRING_SCALAR" and "\\" in token.text and not is_format:
        return f"the backslash in {shown} starts an escape only in Octave"
    return ""


def _matlab_tokens(text: str) -> list[Token] | None:
    """The code as MATLAB reads it. None if it has syntax that only Octave knows."""
    tokens = list(scan(declaring(text, "matlab")))
    for token, after in pairwise(tokens):
        is_own_end = token.kind == "END" and token.text != "end"
        is_comment = token.kind in TRIVIA and token.text[0] in "#\\"
        is_increment = token.kind == "ADD" and after.kind in ("SEMICOLON", "NEWLINE", "RPAREN")
        is_spelling = token.text in _OCTAVE_SPELLINGS and token.kind not in ("NAME", "WORD")
        if is_own_end or is_comment or is_increment or is_spelling:
            return None
        if token.kind in ("UPDATE", "ERROR"):
            return None
    return [token for token in tokens if token.kind not in TRIVIA]
