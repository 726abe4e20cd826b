"""Octave's regular expressions and replacements, as Python's `re` takes them."""

import re

from pyported.compat.formatting import unescape

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_SPELLINGS = {r"\<": r"(?<!\w)", r"\>": r"(?!\w)", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", "{,": r"\{,"}
_TOKEN = re.compile(r"\\.|\(\?<(?=\w)|\{,|\[\^?\]?(?:\[:\w+:\]|\\.|[^]])*\]|\.", re.DOTALL)
_ASSERTION = re.compile(r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)|\\[bBAZ]|(?<![\[\\])[$^]")


def python_pattern(pattern: str, flags: str = "", may_be_empty: bool = False) -> str:
    """``pattern`` with the same meaning in Python, and with ``flags`` such as ``i``.

    Octave passes over a match of no characters and Python does not. So a pattern that may have one
    raises ``ArithmeticError``, unless it ``may_be_empty``.
    """
    if "." in _TOKEN.findall(pattern):
        flags += "s"  # in Octave a dot matches a newline too
    pattern = _TOKEN.sub(_respelled, pattern)
    if not may_be_empty and re.fullmatch(_ASSERTION.sub("(?:)", pattern), ""):
        raise ArithmeticError(f"the pattern {pattern!r} can match no characters")
    return f"(?{flags}){pattern}" if flags else pattern


def _respelled(token: re.Match[str]) -> str:
    if token[0].startswith("["):
        return re.sub(r"\[:(\w+):\]", lambda name: _CLASSES[name[1]], token[0])
    return "(?P<" if token[0] == "(?<" else _SPELLINGS.get(token[0], token[0])


def python_replacement(replacement: str) -> str:
    """A replacement of ``regexprep``, in which ``$1`` is a group, as ``re.sub`` takes it."""

    def respelled(token: re.Match[str]) -> str:
        if group := token["group"]:
            is_plain = group != "0" and not token.string[token.end() :][:1].isdigit()
            return rf"\{group}" if is_plain else rf"\g<{group}>"
        character = unescape(token[0])
        return (character if len(character) == 1 else token[0][1:]).replace("\\", r"\\")

    return re.sub(r"\$(?P<group>\d)|\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|.|$)", respelled, replacement)
