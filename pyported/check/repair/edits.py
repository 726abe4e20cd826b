"""An edit of a student's text, and the kinds of slip that edits mend."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple, Protocol

_TOKEN = re.compile(r"\d+\.\d+|\w+|[<>=!~+\-*/]=|\.[*/^]|\S")


class Slip(StrEnum):
    """All that a student is told about an edit, apart from its line."""

    OPERATOR = "an operator"
    COMPARISON = "a comparison"
    CONDITION = "the condition"
    BOUND = "an index or a bound"
    CONSTANT = "a constant"
    VARIABLE = "which variable is used"
    BRACKETS = "the brackets"
    TRANSPOSE = "a transpose"
    DIMENSION = "the dimension that a function works along"
    CALL = "a function call"
    RESULT = "what is returned"
    EXPRESSION = "an expression"
    NESTING = "which block the line belongs to"
    ORDER = "the order of the lines"
    FLOW = "where the code goes next"
    STRAY = "whether the line is needed"
    MISSING = "whether a line is missing"
    UNHANDLED = "whether a special case is missing"


class Edit(NamedTuple):
    """``text[start:end]`` becomes ``new``."""

    start: int
    end: int
    new: str
    slip: Slip
    line: int  # where the student should look
    cost: float = 1  # about how many tokens change; more for an unlikely edit
    summary: str = ""  # if the old and the new text would not say it well
    anchor: int = 0  # a line that has to run for it to matter, if that is not ``line``

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def described(self, text: str) -> str:
        old, new = one_line(text[self.start : self.end]), one_line(self.new)
        if self.summary:
            return self.summary
        if old and new:
            return f"`{old}` to `{new}`"
        return f"delete `{old}`" if old else f"add `{new}`"


class Code(Protocol):
    """One version of a student's file, with the functions in it that a graded one may run."""

    @property
    def text(self) -> str:
        """The whole file."""

    @property
    def size(self) -> int:
        """How many tokens those functions have, without their comments."""

    def edits(self) -> Iterator[Edit]:
        """Every single edit that is worth a try."""

    def after(self, edit: Edit) -> "Code | None":
        """The edited version, or None if it cannot be read."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def tokens(text: str) -> list[str]:
    """Words, numbers and signs: near enough to either language's tokens to measure an edit."""
    return _TOKEN.findall(text)


def renamed(text: str, places: Iterable[tuple[int, int]], name: str, line: int) -> Edit:
    """One edit that puts ``name`` in each of these spans, as for a name that is never set."""
    spans = sorted(places)
    between = (text[one[1] : other[0]] for one, other in pairwise(spans))
    new = name + "".join(piece + name for piece in between)
    summary = f"`{text[slice(*spans[0])]}` to `{name}`"
    return Edit(spans[0][0], spans[-1][1], new, Slip.VARIABLE, line, 1, summary)


def operator_edits(
    text: str, start: int, end: int, others: Iterable[str], slip: Slip
) -> Iterator[Edit]:
    """Edits of the operator that stands between these two places, among brackets and spaces."""
    found = re.search(r"[^\s()](?:[^()\n]*[^\s()])?", text[start:end])
    if found:
        first, last = start + found.start(), start + found.end()
        line = text.count("\n", 0, first) + 1
        for other in others:
            if other != found[0]:
                spaced = f" {other} " if other[0].isalpha() or other[0] == "." else other
                is_spaced = text[first - 1] == " " == text[last]
                yield Edit(first, last, other if is_spaced else spaced, slip, line)
