"""Point at the line of an instructor's own code where something went wrong."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyported.errors import AssignmentError


def place_of(function: object) -> str:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else "assignment.py"


@contextmanager
def blamed(source: object) -> Iterator[None]:
    """Report any exception at its last line in the file ``source``, or the one defining it."""
    try:
        yield
    except Exception as error:
        code = getattr(getattr(source, "func", source), "__code__", None)
        file = str(source) if isinstance(source, Path) else code and code.co_filename
        lines = [
            at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == file
        ]
        cause = str(error)
        if isinstance(error, SyntaxError):
            file, lines, cause = error.filename, [error.lineno], error.msg
        elif not isinstance(error, AssignmentError):
            cause = f"{type(error).__name__}: {error}"
        place = f"{file}, line {lines[-1]}" if lines else place_of(source)
        remedy = "" if isinstance(error, AssignmentError) else " (correct that line)"
        raise AssignmentError(f"{place}: {cause}{remedy}") from error
