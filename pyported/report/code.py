"""Colour source code for a page, a line at a time."""

import html
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markupsafe import Markup
    from pygments.lexer import Lexer

# Past these, code is shown plain: a lexer's time grows faster than the length of a line.
_MOST_CHARACTERS = 100_000
_LONGEST_LINE = 2_000
# What can be coloured alone: a line, or the lines that one comment or string spans.
_PASSAGES = {
    "octave": re.compile(r"[ \t]*[%#]\{[ \t]*\n(?s:.*?)(?:[%#]\}.*?\n|\Z)|.*\n"),
    "python": re.compile(
        r"""(?:\#.*|\"{3}(?s:.*?)\"{3}|'{3}(?s:.*?)'{3}|"[^"\n]*"|'[^'\n]*'|\\\n(?!\Z)|.)*+\n"""
    ),
}
# The first of these that a token's type starts with gives its class in base.css.
_CLASSES = {
    "Token.Comment": "comment",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "numeral",
    "Token.Name.Builtin": "function",
    "Token.Name.Function": "function",
}


def listing(
    text: str, language: str, marks: Mapping[int, str] | None = None, anchor: str = ""
) -> "Markup":
    """Code with line numbers. Each line in ``marks`` stands out, with its remark if it has one.

    With an ``anchor``, such a line can be linked to as ``anchor-number``.
    """
    from markupsafe import Markup

    lines = []
    for number, line in enumerate(coloured_lines(text.rstrip(), language), start=1):
        attributes = ""
        if marks and number in marks:
            attributes = ' class="highlighted"' + (f' id="{anchor}-{number}"' if anchor else "")
            attributes += f' data-remark="{html.escape(marks[number])}"' if marks[number] else ""
        lines.append(f"<span{attributes}>{line}\n</span>")
    return Markup(f'<pre class="listing">{"".join(lines)}</pre>')


def coloured_lines(text: str, language: str) -> tuple[str, ...]:
    """Each line as HTML. ``language`` is "octave", "python", or empty for plain text."""
    plain = text.split("\n")
    if not language or len(text) > _MOST_CHARACTERS or max(map(len, plain)) > _LONGEST_LINE:
        return tuple(map(html.escape, plain))
    passages = _PASSAGES[language].findall(f"{text}\n")
    return tuple(line for passage in passages for line in _coloured(passage, language))


@lru_cache(maxsize=10_000)  # a class shares most of its lines
def _coloured(passage: str, language: str) -> tuple[str, ...]:
    lines = [""]
    for _, kind, token in _lexer(language).get_tokens_unprocessed(passage):
        name = _class_of(kind)
        for number, piece in enumerate(html.escape(token).split("\n")):
            if number:
                lines.append("")
            lines[-1] += f'<i class="{name}">{piece}</i>' if name and piece else piece
    return tuple(lines[:-1])


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)


@cache
def _class_of(kind: object) -> str:
    return next((name for start, name in _CLASSES.items() if repr(kind).startswith(start)), "")
