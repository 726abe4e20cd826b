"""Tell the name of a built-in assignment from the path of an instructor's own."""

import os
from dataclasses import replace
from pathlib import Path

from pyported.assignments import Assignment, load_assignment
from pyported.assignments.loading import FILE_NAME, assignment_file
from pyported.course.outline import COURSE
from pyported.errors import AssignmentError

BUILT_IN = tuple(COURSE.functions)
_PREFIX = "course:"


def find_assignment(name: str | os.PathLike[str]) -> Path:
    """The folder of the assignment that a user named.

    ``course:ex2`` is the built-in one, and ``./ex2`` or any Path is a folder. A bare ``ex2`` is the
    built-in one too, unless the current folder has an ``ex2/assignment.py``: then it could mean
    either, and AssignmentError is raised. It is also raised if there is no such assignment.
    """
    if isinstance(name, str):
        exercise = name.lower().removeprefix(_PREFIX)
        if exercise in BUILT_IN:
            if Path(name, FILE_NAME).is_file():
                raise AssignmentError(
                    f"{name} could be your folder or the built-in exercise. Write ./{name} for "
                    f"your folder, or {_PREFIX}{exercise} for the built-in exercise."
                )
            return Path(__file__).resolve().with_name(exercise)
    return assignment_file(name).parent


def open_assignment(name: str | os.PathLike[str]) -> Assignment:
    """Load the assignment that ``find_assignment`` finds.

    One that has a built-in exercise's name and grades its functions belongs to the course, even if
    it does not say so. The handouts and drafts that release 0.1.0 wrote do not.
    """
    assignment = load_assignment(find_assignment(name))
    graded = {function.name for function in assignment.functions}
    is_exercise = graded.issubset(COURSE.functions.get(assignment.name, ()))
    if is_exercise and not assignment.course and not graded.issubset(COURSE.shared):
        return replace(assignment, course=COURSE)
    return assignment


def spell_folder(folder: Path) -> str:
    """How to write this folder in a command, so that it cannot be taken for a built-in exercise."""
    if str(folder).lower().removeprefix(_PREFIX) in BUILT_IN:
        return f"./{folder}"
    return str(folder)
