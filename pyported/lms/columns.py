"""Choose the gradebook's column for an assignment. Where it is not plain, the teacher says."""

import re
from collections.abc import Sequence

from pyported.errors import InputError
from pyported.lms.model import Column, ordered_words

_SHORT_FOR = {"exercise": "ex", "homework": "hw", "pset": "ps"}
# Words of a title that do not make it another assignment's.
_NEUTRAL = frozenset(
    "assignment autograded autograder code coding ex grade grades hw mark marks matlab octave "
    "points programming pts python score".split()
)


def choose_column(
    header: Sequence[str], columns: Sequence[Column], assignment: str, topic: str
) -> Column:
    """The one column that is named after the assignment, whose title is ``topic``.

    Raises InputError, with the choices, if there is none or another may be meant.
    """
    if len(same := _titled(header, columns, assignment)) == 1:
        return same[0]
    name, subject = _terms(assignment), _terms(topic)
    likely = [column for column in columns if _mentions(column, name) or _mentions(column, subject)]
    candidates = likely or columns
    if len(candidates) == 1:
        expected = {*name, *subject} if likely else set()
        if set(_terms(candidates[0].title)) <= expected | _NEUTRAL:
            return candidates[0]
    raise _undecided(header, candidates, f"it is not plain which column is for {assignment}")


def named_column(header: Sequence[str], columns: Sequence[Column], title: str) -> Column:
    """The one column with this title, in any letter case. Raises InputError, with the choices."""
    fitting = _titled(header, columns, title)
    if len(fitting) == 1:
        return fitting[0]
    cause = "several columns are" if fitting else "no column for grades is"
    raise _undecided(header, fitting or columns, f"{cause} titled {title!r}")


def _titled(header: Sequence[str], columns: Sequence[Column], title: str) -> list[Column]:
    wanted = ordered_words(title)
    return [column for column in columns if header[column.index] == title] or [
        column
        for column in columns
        if wanted in (ordered_words(column.title), ordered_words(header[column.index]))
    ]


def _terms(title: str) -> tuple[str, ...]:
    """The same for ``ex2``, ``Ex. 02`` and ``Exercise 2``."""
    terms = re.findall(r"\d+|[^\d ]+", " ".join(ordered_words(title)))
    return tuple(_SHORT_FOR.get(term, term.lstrip("0") or "0") for term in terms)


def _mentions(column: Column, wanted: tuple[str, ...]) -> bool:
    """Whether the title holds these terms in a row, as ``Homework ex2`` does, but not ``ex2.2``."""
    pattern = rf"(?<!\S){re.escape(' '.join(wanted))}(?!\S| \d)"
    return bool(wanted and re.search(pattern, " ".join(_terms(column.title))))


def _undecided(header: Sequence[str], columns: Sequence[Column], cause: str) -> InputError:
    if not columns:
        return InputError("it has no column for grades: add the assignment, and export again")
    choices = ", ".join(repr(header[column.index]) for column in columns)
    return InputError(f"{cause}. Say with --column where the grades go: {choices}")
