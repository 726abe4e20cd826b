"""Tell which of a course's assignments each folder of a submission answers."""

import re
from collections.abc import Sequence, Set
from functools import cache
from itertools import compress

from pyported.assignments import Course
from pyported.syntax.python import loose


class CourseFolders:
    """Judges a folder by its path and by the loose names of the functions defined in it."""

    def __init__(self, course: Course) -> None:
        self._graded = {
            name: frozenset(map(loose, functions)) for name, functions in course.functions.items()
        }
        self._shared = frozenset(map(loose, course.shared))
        self.every_function = frozenset[str]().union(*self._graded.values())
        spellings = {name: name for name in course.functions} | dict(course.aliases)
        self._patterns = [(_in_a_path(spelling), name) for spelling, name in spellings.items()]

    def answer_count(self, assignment: str, defined: Set[str]) -> int:
        """How many of the assignment's functions a folder answers.

        A shared function is no answer if it stands among another assignment's functions, with
        nothing else of this one: it was given there as a helper.
        """
        own = self._graded[assignment] & defined
        foreign = self.every_function - self._graded[assignment] - self._shared
        if own <= self._shared and not foreign.isdisjoint(defined):
            return 0
        return len(own)

    def answering(self, assignment: str, folders: Sequence[tuple[str, Set[str]]]) -> list[bool]:
        """For each folder's path and functions, whether to grade it as this assignment.

        A later assignment's folder often holds copies of an earlier one's files, so it is left out
        if the assignment's own folders hold at least half of the functions. Otherwise it may be
        the answer under a wrong name, and it is kept.
        """
        possible = [self.answer_count(assignment, defined) > 0 for _, defined in folders]
        own = [
            answers and self._belongs_to(assignment, *folder)
            for answers, folder in zip(possible, folders, strict=True)
        ]
        graded = self._graded[assignment]
        found = {name for _, defined in compress(folders, own) for name in graded & defined}
        return own if 2 * len(found) >= len(graded) else possible

    def _belongs_to(self, assignment: str, path: str, defined: Set[str]) -> bool:
        """The last assignment named in the path decides, or else the one with most functions."""
        named = [
            (match.start(), match.end(), name)
            for pattern, name in self._patterns
            for match in pattern.finditer(path)
        ]
        if named:
            return max(named)[2] == assignment
        counts = {name: len(graded & defined) for name, graded in self._graded.items()}
        return counts[assignment] == max(counts.values())


@cache
def _in_a_path(name: str) -> re.Pattern[str]:
    """``hw3`` is found in ``HW_03`` and ``my-hw3-final``, but not in ``hw31``."""
    pieces = re.findall(r"\d+|[^\W\d_]+", name) or [re.escape(name)]
    spelt = "[ _-]?".join(f"0?{piece}" if piece.isdigit() else piece for piece in pieces)
    end = r"(?!\d)" if name[-1:].isdigit() else "(?![a-z])"
    return re.compile(f"(?<![a-z]){spelt}{end}", re.IGNORECASE)
