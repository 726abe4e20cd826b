"""An edit of a student's text, and the kinds of slip that edits mend."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from enum import IntEnum, StrEnum
from typing import NamedTuple, Protocol

from pyported.runners import Failure
from pyported.runners.model import UNDEFINED

_MOST_REPEATS = 4
_UNDEFINED = re.compile(
    rf"{UNDEFINED.pattern}|Invalid call to (\w+)|(?:Name|UnboundLocal)Error: [^']*'(\w+)'"
)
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
    KEPT = "whether a result is kept"
    EXPRESSION = "an expression"
    NESTING = "which block the line belongs to"
    BRANCH = "whether both branches can apply"
    ORDER = "the order of the lines"
    FLOW = "where the code goes next"
    STRAY = "whether the line is needed"
    UNNEEDED = "whether the branch is needed"
    CRASH = "why it raises an error"
    TERM = "whether a term is missing"
    SPELLING = "how a name is spelt"
    END = "that each block has one `end`"
    OUTSIDE = "the text outside the function"
    CHANGED = "a list that changes while a loop goes through it"
    TEXT = "a piece of text"
    SYNTAX = "the syntax"
    MISSING = "whether a line is missing"
    UNHANDLED = "whether a special case is missing"


class Need(IntEnum):
    """Whether an edit takes away a fault that the text alone shows."""

    NONE = 0
    LIKELY = 1  # right code has such a thing now and then
    SURE = 2  # such as a name that is never set
    TYPO = 4  # it is also all but certain that this edit is the one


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
    need: Need = Need.NONE
    is_repeated: bool = False  # it makes the same change on later lines too
    is_borrowed: bool = False  # its text is from the reference

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]

    def described(self, text: str) -> str:
        old, new = one_line(text[self.start : self.end]), one_line(self.new)
        if self.summary:
            return self.summary
        if not (old or new):
            return "change the indentation"
        if old and new:
            return f"`{old}` to `{new}`"
        return f"delete `{old}`" if old else f"add `{new}`"


class Fault(NamedTuple):
    """Something in the student's text that is almost never meant."""

    line: int  # 0 for the function as a whole
    words: str  # a sentence for the student
    edits: Sequence[Edit] = ()  # those that would take it away
    is_sure: bool = True  # if not, right code has it now and then


class Code(Protocol):
    """One version of a student's file, with the functions in it that a graded one may run."""

    @property
    def text(self) -> str:
        """The whole file."""

    @property
    def size(self) -> int:
        """How many tokens those functions have, without their comments."""

    @property
    def outline(self) -> str:
        """Equal for two files in which those functions differ only in comments and layout."""

    @property
    def unread(self) -> Mapping[int, str]:
        """The graded function's parameters that it does not read, by position."""

    @property
    def fault_count(self) -> int:
        """How many things the text alone shows to be amiss."""

    def edits(self, lines: Container[int] | None = None) -> Iterator[Edit]:
        """Every single edit that is worth a try.

        Given ``lines``, it may leave out edits of other lines, unless they are needed.
        """

    @property
    def error_line(self) -> int:
        """Where the parser gives up on those functions, or 0 if it can read them."""

    def with_text(self, text: str) -> "Code":
        """Another version of the same file."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def undefined_name(failure: Failure) -> str:
    """The name that an error may be about. Octave takes an unset ``sum`` for a wrong call."""
    found = _UNDEFINED.match(failure.message)
    return found[found.lastindex or 0] if found else ""


def quoted(code: str) -> str:
    return f"`{textwrap.shorten(code, 50, placeholder=' ...')}`"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def tokens(text: str) -> list[str]:
    """Words, numbers and signs: near enough to either language's tokens to measure an edit."""
    return _TOKEN.findall(text)


def outer_tokens(text: str) -> Iterator[str]:
    """Those that stand outside all brackets."""
    depth = 0
    for token in tokens(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if not depth:
            yield token


def together(text: str, edits: Iterable[Edit], cost: float) -> Edit:
    """One edit that makes the same change in several places. It is told as the first of them."""
    first, *others = sorted(edits)
    new, end = first.new, first.end
    for edit in others:
        if edit.start >= end:
            new, end = new + text[end : edit.start] + edit.new, edit.end
    is_repeated = any(edit.line != first.line for edit in others)
    summary = first.described(text) + (" throughout" if others else "")
    return first._replace(end=end, new=new, cost=cost, summary=summary, is_repeated=is_repeated)


def with_repeats(text: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    """The edits, and then each slip that was made more than once, mended wherever it was made."""
    alike: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for edit in edits:
        yield edit
        if edit.slip in (Slip.COMPARISON, Slip.BOUND, Slip.BRACKETS, Slip.BRANCH):
            alike[text[edit.start : edit.end], edit.new].append(edit)
    for same in alike.values():
        if 1 < len(same) <= _MOST_REPEATS:
            yield together(text, same, same[0].cost + 1.2)


def own_for_borrowed(text: str, edits: Sequence[Edit]) -> Iterator[Edit]:
    """The edits, with a plain one in the place of each borrowed expression that comes to the same.

    The plain one says more exactly what kind of slip it is. It keeps the lower of the two costs.
    """

    def result(edit: Edit) -> tuple[int, str]:
        before = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
        after = text[edit.end : text.find("\n", edit.end) + 1 or None]
        return edit.line, (before + edit.new + after).replace(" ", "")

    def is_vague(edit: Edit) -> bool:
        return edit.is_borrowed and edit.slip in (Slip.EXPRESSION, Slip.CONDITION)

    lines = {edit.line for edit in edits if is_vague(edit)}
    plain = (edit for edit in edits if edit.line in lines and not edit.is_borrowed)
    twins = {result(edit): edit for edit in sorted(plain, key=lambda edit: -edit.cost)}
    for edit in edits:
        twin = twins.get(result(edit)) if is_vague(edit) else None
        yield twin._replace(cost=min(twin.cost, edit.cost)) if twin else edit


def renamed(text: str, places: Iterable[tuple[int, int]], name: str, line: int) -> Edit:
    """One edit that puts ``name`` in each of these spans, as for a name that is never set."""
    edits = [Edit(start, end, name, Slip.VARIABLE, line) for start, end in places]
    old = text[edits[0].start : edits[0].end]
    is_typo = bool(get_close_matches(old.lower(), [name.lower()], cutoff=0.7))
    edit = together(text, edits, 0.6 if is_typo else 1)
    return edit._replace(slip=Slip.SPELLING, need=Need.TYPO) if is_typo else edit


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
