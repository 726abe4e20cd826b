"""An assignment's files: its reference solutions and what it gives to students."""

from collections.abc import Iterable
from pathlib import Path

from pyported.assignments.model import Assignment
from pyported.runners import Program


def helper_files(assignment: Assignment) -> dict[str, bytes]:
    return _read(assignment, assignment.helpers)


def solution_files(assignment: Assignment) -> dict[str, bytes]:
    """By file name; where two folders have the same name, the earlier one counts."""
    return _read(assignment, assignment.solutions)


def octave_solution(assignment: Assignment) -> Program:
    files = helper_files(assignment) | solution_files(assignment)
    return Program("octave", {name: files[name] for name in files if not name.endswith(".py")})


def _read(assignment: Assignment, places: Iterable[str | Path]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for place in places:
        path = assignment.folder / place
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            if file.is_file() and file.name not in files and not file.name.startswith("."):
                files[file.name] = file.read_bytes()
    return files
