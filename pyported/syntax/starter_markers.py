"""The blocks that an instructor marks for students to fill in, in Octave or Python source.

A block opens at a comment such as "YOUR CODE HERE" or "BEGIN SOLUTION". It closes at one such as
"END SOLUTION", or else at a comment that is a line of ``=``.
"""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PLACEHOLDER = "YOUR CODE HERE"  # what the starters that we write say

_OPENING = re.compile(
    r"\b(?:YOUR (?:CODE|SOLUTION|ANSWER) (?:GOES |STARTS |BEGINS )?HERE"
    r"|(?:BEGIN|START)(?: OF)? (?:SOLUTION|CODE HERE|YOUR CODE))",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"\b(?:END(?: OF)? (?:SOLUTION|CODE HERE|YOUR CODE)|YOUR (?:CODE|SOLUTION|ANSWER) ENDS)",
    re.IGNORECASE,
)
# This closes an open block, but is too common a remark to mean anything elsewhere.
_END_OF_CODE = re.compile(r"\bEND(?: OF)? CODE", re.IGNORECASE)
_RULE = re.compile(r"\s*[%#][%#\s]*(=+)\s*$")


class MarkedBlock(NamedTuple):
    """Line numbers count from 0."""

    opening: int
    answer: range  # the lines after the instructions and before the closing marker
    is_closed: bool  # if not, the answer runs to the next block or to the last line


def has_marker(text: str) -> bool:
    """Whether any marker occurs, even one that makes no whole block."""
    return bool(_OPENING.search(text) or _CLOSING.search(text))


def marked_blocks(lines: Sequence[str], shortest_rule: int = 10) -> list[MarkedBlock]:
    """The blocks in order. It takes ``shortest_rule`` signs for a line of ``=`` to close one."""
    openings = [number for number, line in enumerate(lines) if _opens(line)]
    limits = [*openings[1:], len(lines)]
    return [
        _block(lines, opening, limit, shortest_rule)
        for opening, limit in zip(openings, limits, strict=False)
    ]


def blank_marked(text: str) -> str | None:
    """``text`` without the answers in its marked blocks.

    Gives None if there is no block, or if the markers do not pair up, as it is then unknown where
    an answer lies.
    """
    return _blanked(text, is_python=False)


def blank_marked_python(text: str) -> str | None:
    """Like ``blank_marked``, with a statement in each emptied suite. None if that is not Python."""
    blanked = _blanked(text, is_python=True)
    try:
        ast.parse(blanked or "")
    except SyntaxError:  # a block took the header of an `if`, say, and left its body
        return None
    return blanked


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("%", "#"))


def _closes(line: str) -> bool:
    return _is_comment(line) and bool(_CLOSING.search(line) or _END_OF_CODE.search(line))


def _opens(line: str) -> bool:
    return _is_comment(line) and bool(_OPENING.search(line)) and not _closes(line)


def _rule_length(line: str) -> int:
    rule = _RULE.match(line)
    return len(rule[1]) if rule else 0


def _block(lines: Sequence[str], opening: int, limit: int, shortest_rule: int) -> MarkedBlock:
    inside = range(opening + 1, limit)
    closings = [number for number in inside if _closes(lines[number])][:1]
    if not closings:
        # The last rule closes the block, as an answer may hold rules of its own.
        rules = [number for number in inside if _rule_length(lines[number]) >= shortest_rule]
        closings = rules[-1:]
    end = closings[0] if closings else limit
    start = opening + 1
    # Comments directly under "YOUR CODE HERE" are instructions. Under "BEGIN SOLUTION" they are
    # part of the answer.
    if "SOLUTION" not in lines[opening].upper():
        while start < end and _is_comment(lines[start]):
            start += 1
    return MarkedBlock(opening, range(start, end), bool(closings))


def _blanked(text: str, is_python: bool) -> str | None:
    lines = text.split("\n")
    blocks = marked_blocks(lines)
    paired = {number for block in blocks for number in range(block.opening, block.answer.stop + 1)}
    has_stray = any(has_marker(line) for number, line in enumerate(lines) if number not in paired)
    if has_stray or not blocks or not all(block.is_closed for block in blocks):
        return None
    kept: list[str] = []
    copied = 0
    for block in blocks:
        start, stop = block.answer.start, block.answer.stop
        kept += lines[copied:start]
        kept.append(_filler(kept, lines[start:stop], lines[stop:]) if is_python else "")
        copied = stop
    return "\n".join(kept + lines[copied:])


def _filler(before: list[str], answer: list[str], after: list[str]) -> str:
    """The line that replaces an answer: a statement, if the answer was all of a Python suite."""
    header, first, following = map(_first_code, (reversed(before), answer, after))
    if not header.endswith(":") or _indent(following) >= _indent(first):
        return ""
    is_function = header.lstrip().startswith("def ")
    return first[: _indent(first)] + ("raise NotImplementedError" if is_function else "pass")


def _first_code(lines: Iterable[str]) -> str:
    return next(filter(None, (line.partition("#")[0].rstrip() for line in lines)), "")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
