"""Empty the blocks that an instructor has marked for students, in Octave or Python source."""

import re

_COMMENT = re.compile(r"\s*[%#]")
_OPENS = re.compile(
    r"\s*[%#].*\b(?:YOUR CODE HERE|(?:BEGIN|START) (?:SOLUTION|CODE HERE|YOUR CODE))", re.IGNORECASE
)
_CLOSES = re.compile(r"\s*[%#].*\bEND (?:OF )?(?:SOLUTION|CODE|YOUR CODE)", re.IGNORECASE)
_RULE = re.compile(r"\s*[%#][%#\s]*={10,}\s*$")


def blank_marked(text: str) -> str | None:
    """``text`` without the code in its marked blocks, or None unless each has an end.

    A block runs from a "YOUR CODE HERE" or "BEGIN SOLUTION" comment to an "END SOLUTION" comment
    or a line of ``=``. The comments directly under "YOUR CODE HERE" are instructions, and stay.
    """
    lines = text.splitlines(keepends=True)
    starts = [n for n, line in enumerate(lines) if _OPENS.match(line) and not _CLOSES.match(line)]
    kept: list[str] = []
    copied = 0
    for start, limit in zip(starts, [*starts[1:], len(lines)], strict=False):
        inside = range(start + 1, limit)
        # The last rule, as a solution may hold rules of its own.
        ends = [n for n in inside if _CLOSES.match(lines[n])][:1]
        ends = ends or [n for n in inside if _RULE.match(lines[n])][-1:]
        if not ends:
            return None
        first_code = start + 1
        if "SOLUTION" not in lines[start].upper():
            while first_code < ends[0] and _COMMENT.match(lines[first_code]):
                first_code += 1
        kept += [*lines[copied:first_code], "\r\n" if lines[start].endswith("\r\n") else "\n"]
        copied = ends[0]
    return "".join(kept + lines[copied:]) if starts else None
