"""Edits that make code parse: a bracket, an ``end``, a colon, indentation or a stray line."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice

from pyported.check.repair.candidate import MAX_EDITS, Candidate
from pyported.check.repair.edits import Code, Edit, Slip, quoted
from pyported.check.repair.python_edits import PythonCode
from pyported.syntax.lexer import CLOSERS, TRIVIA, scan

_MOST_TRIES = 250  # in all
_MOST_PARSED = 1_500_000  # characters in all those tries, so a long file gets fewer
_LONGEST_LINE = 500
_MOST_FOLLOWED = 2
_LINES_BEFORE = 3  # an open bracket is often noticed only some lines on
_CODE_LINE = re.compile(r"(?m)^[ \t]*[^%\s].*")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_OPENS_BLOCK = frozenset({"IF", "FOR", "WHILE", "SWITCH", "TRY"})
# A pattern, what it should have been, and the slip.
_TYPOS = [
    (r"(?<![\w.])(\d+(?:\.\d+)?)(?=[A-Za-z(])", r"\1*", Slip.OPERATOR),
    (r"=([<>])", r"\1=", Slip.COMPARISON),
    (r"<>", "!=", Slip.COMPARISON),
    (r"(?<![=<>!~])=(?!=)", "==", Slip.COMPARISON),
    (r"([-+*/,=]) *\1", r"\1", Slip.OPERATOR),
    (r"[-+*/,.] *(?=[;)\]]|$)", "", Slip.OPERATOR),
    (r"(?<=[\w)\]]) +(?=[\w(\[])", ", ", Slip.SYNTAX),
    (r"[\u2018\u2019]", "'", Slip.SYNTAX),
    (r"[\u2212\u2013]", "-", Slip.SYNTAX),
]
_PYTHON_TYPOS = [
    (r"(?<=[^\s:])(?= *(?:#|$))", ":", Slip.SYNTAX),
    (r"[;{] *$", ":", Slip.SYNTAX),
    (r": *$", "", Slip.SYNTAX),
    (r"\belse *if\b", "elif", Slip.SYNTAX),
    (r"\belse\b(?= *[^\s:])", "elif", Slip.SYNTAX),
    (r"\belif *:", "else:", Slip.SYNTAX),
    (r"&&", " and ", Slip.OPERATOR),
    (r"\|\|", " or ", Slip.OPERATOR),
    (r"!(?!=)", "not ", Slip.OPERATOR),
    (r"\+\+", " += 1", Slip.OPERATOR),
]
_OCTAVE_TYPOS = [(r"\belif\b", "elseif", Slip.SYNTAX)]


def readable_versions(code: Code) -> Iterator[Candidate]:
    """The code if it parses, or else versions that do, after the fewest edits."""
    if not code.error_line:
        yield Candidate(code)
        return
    level, tries = [Candidate(code)], min(_MOST_TRIES, _MOST_PARSED // (len(code.text) + 1))
    for _ in range(MAX_EDITS):
        further: list[tuple[int, Candidate]] = []
        is_found = False
        for parent in level:
            edits = sorted(set(_edits(parent.code)), key=lambda edit: (edit.cost, edit))
            for edit in islice(edits, tries):
                tries -= 1
                child = parent.edited(edit)
                if not child.code.error_line:
                    is_found = True
                    yield child
                elif (left := _lines_left(child.code)) < _lines_left(parent.code):
                    further.append((left, child))
        if is_found:
            return
        level = [child for _, child in sorted(further, key=lambda each: each[0])[:_MOST_FOLLOWED]]


def first_slip(code: Code) -> Edit | None:
    """For code that no few edits make readable: the least that gets the parser past its line."""
    tries = min(_MOST_TRIES // 5, _MOST_PARSED // (len(code.text) + 1))
    edits = (e for e in _edits(code) if e.line == code.error_line and e.slip is not Slip.STRAY)
    for edit in sorted(set(edits), key=lambda edit: (edit.cost, edit))[:tries]:
        edited = code.with_text(edit.applied(code.text))
        if edited.error_line and _lines_left(edited) < _lines_left(code):
            return edit
    return None


def _lines_left(code: Code) -> int:
    return code.text.count("\n") - code.error_line


def _edits(code: Code) -> Iterator[Edit]:
    lines = code.text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    is_python = isinstance(code, PythonCode)
    comment = "#" if is_python else ("%", "#")
    written = [
        n for n, line in enumerate(lines) if line.strip() and not line.lstrip().startswith(comment)
    ]
    near = [n for n in written if n < code.error_line][-_LINES_BEFORE:]
    for distance, n in enumerate(n for n in reversed(near) if len(lines[n]) <= _LONGEST_LINE):
        typos = _TYPOS + (_PYTHON_TYPOS if is_python else _OCTAVE_TYPOS)
        changes = [*_typos(lines[n], typos), *_brackets(lines[n])]
        changes += _indentations(lines, n, written) if is_python else []
        changes.append((0, len(lines[n]) + 1, "", Slip.STRAY, 3.5))
        for start, end, new, slip, cost in changes:
            yield Edit(starts[n] + start, starts[n] + end, new, slip, n + 1, cost + distance)
    if not is_python:
        yield from _ends(code.text, lines, starts)
        yield from _surroundings(code.text, code.error_line, starts)


_Change = tuple[int, int, str, Slip, float]  # a span of a line, its new text, the slip and the cost


def _typos(line: str, typos: list[tuple[str, str, Slip]]) -> Iterator[_Change]:
    for pattern, new, slip in typos:
        for found in re.finditer(pattern, line):
            yield *found.span(), found.expand(new), slip, 1.5 if new == ", " else 1


def _brackets(line: str) -> Iterator[_Change]:
    """A bracket dropped, closed at some later place, opened at an earlier one, or exchanged."""
    for opener, closer in _BRACKETS.items():
        surplus = line.count(opener) - line.count(closer)
        if not surplus:
            continue
        for found in re.finditer(re.escape(opener if surplus > 0 else closer), line):
            yield *found.span(), "", Slip.BRACKETS, 1.2
        if surplus > 0:
            places = [found.end() for found in re.finditer(r"[\w)\]}'](?![\w(\[.])", line)]
            for order, place in enumerate(reversed(places)):
                yield place, place, closer, Slip.BRACKETS, 1 + order / 20
            for found in re.finditer(r"[)\]}]", line):
                yield *found.span(), closer, Slip.BRACKETS, 1.1
        else:
            for found in re.finditer(r"(?<![\w.])[\w(\[]", line):
                yield found.start(), found.start(), opener, Slip.BRACKETS, 1.3


def _indentations(lines: list[str], n: int, written: list[int]) -> Iterator[_Change]:
    """The line at the depth of each line above it, or one step deeper than the last."""
    above = [_indent(lines[at]) for at in written if at < n]
    for order, indent in enumerate(dict.fromkeys([*above[::-1], "".join(above[-1:]) + "    "])):
        if indent or lines[n].lstrip().startswith("def "):  # or it would leave its function
            yield 0, len(_indent(lines[n])), indent, Slip.NESTING, 1 + order / 20


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _ends(text: str, lines: list[str], starts: list[int]) -> Iterator[Edit]:
    """An ``end`` too many or too few. The indentation says where, if it says anything."""
    words = [token for token in scan(text) if token.kind not in TRIVIA and token.text.strip()]
    open_at: list[int] = []  # the indentation of each block that has not met an `end`
    for before, token in zip([*words[:1], *words], words, strict=False):
        depth = len(_indent(lines[token.line - 1]).expandtabs())
        if before.line < token.line:
            is_due = bool(open_at) and depth + (token.kind in CLOSERS) <= open_at[-1]
            place, indent = starts[token.line - 1], " " * (open_at[-1] if is_due else depth)
            cost = 1 if is_due else 2.5 + 1 / token.line
            yield Edit(place, place, f"{indent}end\n", Slip.END, before.line, cost)
        if (before.kind, before.line, token.kind) == ("ELSE", token.line, "IF"):
            yield Edit(before.start, token.end, "elseif", Slip.SYNTAX, token.line, 0.9)
        elif token.kind in _OPENS_BLOCK:
            open_at.append(depth)
        elif token.kind == "END":
            cost = 2.6 if open_at[-1:] == [depth] else 1
            yield Edit(token.start, token.end, "", Slip.END, token.line, cost)
            if token.text != "end":
                yield Edit(token.start, token.end, "end", Slip.END, token.line, 1.1)
            del open_at[-1:]
    for last in words[-1:]:
        yield Edit(len(text), len(text), "\nend\n", Slip.END, last.line, 2)


def _surroundings(text: str, error_line: int, starts: list[int]) -> Iterator[Edit]:
    """Text before the first function or after the last, such as a pasted session or a copy."""
    error = starts[error_line - 1]
    headers = [found.start() for found in re.finditer(r"(?m)^[ \t]*function\b", text)]
    ends = [found.end() for found in re.finditer(r"(?m)^[ \t]*end(?:function)?\b.*\n", text)]
    spans = [(0, first) for first in headers[:1] if first >= error]
    spans += [(end, len(text)) for end in ends if end <= error][-1:]
    spans += [(start, len(text)) for start in headers[1:] if start == error]
    for found in re.finditer(r"(?m)^[ \t]*([^%#\s]+?) *function\b", text):
        line = text.count("\n", 0, found.start()) + 1
        yield Edit(*found.span(1), "", Slip.SYNTAX, line, 0.8)
    for start, end in spans:
        if code := _CODE_LINE.search(text, start, end):
            line = text.count("\n", 0, code.start()) + 1
            summary = f"delete the text that starts with {quoted(code[0])}"
            yield Edit(code.start(), end, "", Slip.OUTSIDE, line, 2, summary)
