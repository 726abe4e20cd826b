"""Load an assignment from its folder."""

import os
import sys
import zlib
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from pyported.assignments.error_location import located_errors
from pyported.assignments.model import Assignment
from pyported.errors import AssignmentError
from pyported.files.text import decode_text

FILE_NAME = "assignment.py"

_HERE = Path(__file__).resolve().parent
# Inside the package when installed from a wheel, beside it in a checkout.
OCTAVE_REF = next(filter(Path.is_dir, (up / "octave_ref" for up in _HERE.parents[:2])), Path())


def assignment_file(name: str | os.PathLike[str]) -> Path:
    """The ``assignment.py`` at this path or in this folder. Raises AssignmentError if none is."""
    path = Path(os.path.realpath(name))
    file = path if path.name == FILE_NAME else path / FILE_NAME
    if not file.is_file():
        inside = next(path.glob(f"*/{FILE_NAME}"), None)
        remedy = "`pyported init` drafts one from your solutions."
        raise AssignmentError(
            f"{name} is neither a built-in assignment nor a folder with an {FILE_NAME}. "
            + (f"Did you mean {Path(name, inside.parent.name)}?" if inside else remedy)
        )
    return file


def load_assignment(name: str | os.PathLike[str]) -> Assignment:
    """Run the ``assignment.py`` at this path or in this folder, and return its ``assignment``.

    That file is the instructor's own code, so it runs in this process. Any fault in it is raised
    as an AssignmentError with its line.
    """
    file = assignment_file(name)
    module = ModuleType(f"pyported.assignments.loaded_{zlib.crc32(bytes(file))}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    with located_errors(file):
        exec(compile(decode_text(file.read_bytes()), file, "exec"), vars(module))
    assignment = getattr(module, "assignment", None)
    if not isinstance(assignment, Assignment):
        raise AssignmentError(f"{file}, line 1: end the file with `assignment = Assignment(...)`")
    assignment = replace(assignment, folder=file.parent)
    for helper in assignment.helpers:
        if not (file.parent / helper).exists():
            raise AssignmentError(
                f"{_line_naming(file, str(helper))}: the helper {helper} is not in {file.parent}: "
                "put it there, or take it off the list"
            )
    return assignment


def _line_naming(file: Path, text: str) -> str:
    lines = decode_text(file.read_bytes()).splitlines()
    return f"{file}, line {next((n for n, line in enumerate(lines, 1) if text in line), 1)}"
