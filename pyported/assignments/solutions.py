"""An assignment's files: its reference solutions and what it gives to students."""

from collections.abc import Iterable
from pathlib import Path

from pyported.assignments.model import Assignment
from pyported.files.own_files import read_file, walk
from pyported.files.tree import is_code
from pyported.runners import Program


def helper_files(assignment: Assignment) -> dict[str, bytes]:
    """The files that students are given, by file name. Data in a subfolder keeps its path."""
    files = _read(assignment, assignment.helpers)
    for place in assignment.helpers if assignment.format > 1 else ():
        folder = assignment.folder / place
        for file in walk(folder):
            name = file.relative_to(folder).as_posix()
            if name not in files and not is_code(name):
                files[name] = read_file(file)
    return files


def solution_files(assignment: Assignment) -> dict[str, bytes]:
    """By file name; where two folders have the same name, the earlier one counts."""
    return _read(assignment, assignment.solutions)


def octave_solution(assignment: Assignment) -> Program:
    """The solutions and helpers together, ready to run in Octave."""
    files = helper_files(assignment) | solution_files(assignment)
    return Program("octave", {name: files[name] for name in files if not name.endswith(".py")})


def _read(assignment: Assignment, places: Iterable[str | Path]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for place in places:
        path = assignment.folder / place
        for file in walk(path, depth=1) if path.is_dir() else [path]:
            if file.name not in files and file.is_file():
                files[file.name] = read_file(file)
    return files
