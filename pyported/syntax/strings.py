"""Between a string and the way Octave source spells it."""

import re

_NAMED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPED = {character: f"\\{name}" for name, character in _NAMED.items()} | {
    '"': '\\"',
    "\\": "\\\\",
}
_ESCAPE = re.compile(
    r'""|(?P<joined>(?:\\|\.\.\.[ \t]*)(?:\r\n?|\n))'
    r"|\\(?:(?P<octal>[0-7]{1,3})|x(?P<hex>[0-9a-fA-F]+)|(?P<letter>.))"
)


def unquote(literal: str) -> str:
    if literal[0] == "'":
        return literal[1:-1].replace("''", "'")
    return _ESCAPE.sub(_unescape, literal[1:-1])


def _unescape(found: re.Match[str]) -> str:
    if found["joined"]:
        return ""
    if found["octal"]:
        return chr(int(found["octal"], 8) % 256)
    if found["hex"]:
        return chr(int(found["hex"][-2:], 16))
    return _NAMED.get(found["letter"], found["letter"]) if found["letter"] else '"'


def quote(value: str, mark: str = "'") -> str:
    if mark == "'" and "\n" not in value and "\r" not in value:
        return "'" + value.replace("'", "''") + "'"
    escaped = (_ESCAPED.get(c, f"\\{ord(c):03o}" if c < " " else c) for c in value)
    return '"' + "".join(escaped) + '"'
