"""Point at the line of an instructor's own code where something went wrong."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType

from pyported.errors import AssignmentError


def _code_of(function: object) -> CodeType | None:
    return getattr(getattr(function, "func", function), "__code__", None)


def _file_of(source: object) -> Path | None:
    """The file itself, or the one that a generator from ``stored_cases`` reads."""
    return source if isinstance(source, Path) else getattr(source, "cases_file", None)


def place_of(function: object) -> str:
    """The file and line where a function, or the one inside a ``partial``, is defined."""
    if file := _file_of(function):
        return str(file)
    code = _code_of(function)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else "assignment.py"


@contextmanager
def located_errors(source: object) -> Iterator[None]:
    """Turn any exception into an AssignmentError that names a line of the instructor's code.

    ``source`` is a file's Path, or a function in that file. The line is the traceback's last there.
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, AssignmentError) and hasattr(source, "cases_file"):
            raise  # it names that file already
        code = _code_of(source)
        file = str(source) if isinstance(source, Path) else code and code.co_filename
        lines = [
            at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == file
        ]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename:
            file, lines, cause = error.filename, [error.lineno], error.msg
        elif not isinstance(error, AssignmentError):
            cause = f"{type(error).__name__}: {error}"
        place = f"{file}, line {lines[-1]}" if lines else place_of(source)
        remedy = "" if isinstance(error, AssignmentError) else " (correct that line)"
        raise AssignmentError(f"{place}: {cause}{remedy}") from error
