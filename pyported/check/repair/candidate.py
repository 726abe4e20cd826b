"""A version of a student's code, and the edits that led to it."""

from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher

from pyported.check.repair.edits import Code, Edit, Slip, tokens

MAX_EDITS = 3
# A repair may change this share of the code's tokens, and a few more if it borrows none.
_OWN_WORK, _SPARE_TOKENS = 0.4, 10


@dataclass(frozen=True)
class Candidate:
    code: Code
    parent: "Candidate | None" = None
    edit: Edit | None = None

    @property
    def steps(self) -> list[tuple[str, Edit]]:
        """Each edit, after the text that it was made to."""
        if not (self.parent and self.edit):
            return []
        return [*self.parent.steps, (self.parent.code.text, self.edit)]

    @property
    def cost(self) -> float:
        return sum(edit.cost for _, edit in self.steps)

    @property
    def is_readable(self) -> bool:
        return not self.code.error_line and self.code.size > 0

    def edited(self, edit: Edit) -> "Candidate":
        return Candidate(self.code.with_text(edit.applied(self.code.text)), self, edit)

    def without(self, number: int) -> "Candidate | None":
        """The version that its other edits give. None if one of them changes this edit's text."""
        if not (self.parent and self.edit):
            return None
        text, dropped = self.steps[number]
        if number == len(self.steps) - 1:
            return self.parent
        start = dropped.start
        for _, between in self.steps[number + 1 : -1]:
            start += (len(between.new) - between.end + between.start) * (between.end <= start)
        edit, old = self.edit, text[dropped.start : dropped.end]
        if edit.start >= start + len(dropped.new):
            shift, lines = len(old) - len(dropped.new), old.count("\n") - dropped.new.count("\n")
            edit = edit._replace(
                start=edit.start + shift, end=edit.end + shift, line=max(edit.line + lines, 1)
            )
        elif edit.end > start:
            return None
        parent = self.parent.without(number)
        return parent and parent.edited(edit)

    def joined(self) -> "Candidate":
        """The same version, with one edit where a later one only changes an earlier one's text."""
        if not (self.parent and self.edit):
            return self
        parent = self.parent.joined()
        first, before = parent.edit, parent.parent
        if not (first and before) or first.summary or self.edit.summary:
            return Candidate(self.code, parent, self.edit)
        if (self.edit.start, self.edit.end) != (first.start, first.start + len(first.new)):
            return Candidate(self.code, parent, self.edit)
        slip = first.slip if first.slip is self.edit.slip else Slip.EXPRESSION
        return Candidate(self.code, before, first._replace(new=self.edit.new, slip=slip))

    def keeps_the_method_of(self, original: Code) -> bool:
        """Whether it is still the student's own work."""
        old, new = Counter(tokens(original.text)), Counter(tokens(self.code.text))
        changed = max((old - new).total(), (new - old).total())
        spare = 0 if any(edit.is_borrowed for _, edit in self.steps) else _SPARE_TOKENS
        return changed <= _OWN_WORK * original.size + spare

    def added_lines(self) -> set[int]:
        """The lines that its edits put in. To edit those as well would be to write new code."""
        added = (edit.new for _, edit in self.steps if edit.start == edit.end)
        new = {line.strip() for text in added for line in text.split("\n")}
        new -= {line.strip() for text, _ in self.steps[:1] for line in text.split("\n")} | {""}
        return {n for n, line in enumerate(self.code.text.split("\n"), 1) if line.strip() in new}

    def slips(self) -> list[tuple[int, Slip, bool]]:
        """The line of each edit in the student's own text, its kind, and whether it recurs."""
        original, places = self.steps[0][0], set()
        added: dict[str, int] = {}  # the text of each new line, and the line that it was told at
        for text, edit in self.steps:
            own = text.split("\n")[edit.line - 1].strip()
            line = added.get(own) or _line_in(original, text, edit.line)
            if edit.start == edit.end and "\n" in edit.new:
                added |= {new.strip(): line for new in edit.new.split("\n") if new.strip()}
            places.add((line, edit.slip, edit.is_repeated))
        return sorted(places)


def _line_in(original: str, edited: str, line: int) -> int:
    """The line of ``original`` that a line of ``edited`` is, or stands in the place of."""
    old, new = ([each.strip() for each in text.split("\n")] for text in (original, edited))
    if old.count(new[line - 1]) == 1:
        return old.index(new[line - 1]) + 1
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if new_start < line <= new_end:
            return max(min(start + line - new_start, end), 1)
    return line
