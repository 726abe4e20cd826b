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

    def edited(self, edit: Edit) -> "Candidate":
        return Candidate(self.code.with_text(edit.applied(self.code.text)), self, edit)

    def keeps_the_method_of(self, original: Code) -> bool:
        """Whether it can be read, and is still the student's own work."""
        if self.code.error_line or not self.code.size:
            return False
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
        original = self.steps[0][0]
        places = (
            (_line_in(original, text, e.line), e.slip, e.is_repeated) for text, e in self.steps
        )
        return sorted(set(places))


def _line_in(original: str, edited: str, line: int) -> int:
    """The line of ``original`` that a line of ``edited`` is, or stands in the place of."""
    old, new = ([each.strip() for each in text.split("\n")] for text in (original, edited))
    if old.count(new[line - 1]) == 1:
        return old.index(new[line - 1]) + 1
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if new_start < line <= new_end:
            return max(min(start + line - new_start, end), 1)
    return line
