"""Turn the records that a job wrote into outcomes. The job's code could have forged them."""

import re
from dataclasses import replace

import numpy as np

from pyported.errors import InputError, RunnerError
from pyported.runners import limits
from pyported.runners.matlab.library import as_written
from pyported.runners.model import CUT_SHORT, Failure, Outcome
from pyported.values import Value
from pyported.values.binary import decode_variables
from pyported.values.predicates import is_cell

MAX_MESSAGE = 500
_MAX_FRAMES = 300

# Octave 7 gives the cause after the place, and Octave 10 before it.
_PARSE_ERROR = re.compile(r"(.*?) near line (\d+)(?:, column \d+)? (?:of|in) file (.+)\s*(.*)")
# What Octave says of an undefined function that is called through a handle or by its name.
_NO_SUCH_FUNCTION = re.compile(
    r"(?:invalid function handle, unable to find function for @|feval: function '"
    r"|\w+: invalid function NAME: )(\w+)(?:' not found)?"
)
_POSITION = re.compile(r" near line \d+, column \d+")


def read_outcomes(data: bytes, count: int) -> list[Outcome]:
    """Outcomes for the first calls. There are fewer than ``count`` if the job stopped early.

    Raises RunnerError if the server could not start the job.
    """
    outcomes: list[Outcome] = []
    if not data or not count:
        return outcomes
    doubts: tuple[str, ...] = ()
    try:
        for label, record in decode_variables(data):
            if label == "not_started":
                raise RunnerError(f"the job could not be started: {str(record)[:MAX_MESSAGE]}")
            if label == "doubts" and isinstance(record, str):
                doubts = tuple(record[: 2 * MAX_MESSAGE].split("\n"))
                continue
            outcome = read_outcome(record, label)
            outcomes.append(replace(outcome, doubts=doubts) if doubts else outcome)
            if len(outcomes) == count:
                break
    except InputError as error:
        too_large = f"it is larger than {limits.DISK // limits.MIB} MiB"
        cause = too_large if len(data) >= limits.DISK else str(error)
        unreadable = Outcome(error=Failure(f"the result cannot be read: {cause}", CUT_SHORT))
        outcomes += [unreadable] * (count - len(outcomes))
    return outcomes


def read_outcome(record: Value, label: str = "") -> Outcome:
    """What one record says: a cell of a call's outputs, or a struct that describes its error.

    The servers write such records, and so can any Octave code, with ``__pyported_call__``.
    """
    if is_cell(record):
        return Outcome(tuple(record.flat), mutated_or_odd_type=label == "mutated_or_odd_type")
    match record:
        case {
            "message": str(message),
            "identifier": str(identifier),
            "folder": str(folder),
            "files": np.ndarray() as files,
            "lines": np.ndarray() as lines,
        } if lines.dtype == float:
            frames = list(zip(files.flat[:_MAX_FRAMES], lines.flat[:_MAX_FRAMES], strict=False))
            return Outcome(error=_failure(message[: 4 * MAX_MESSAGE], identifier, folder, frames))
    raise InputError("it is not a result")


def _failure(
    message: str, identifier: str, folder: str, frames: list[tuple[Value, float]]
) -> Failure:
    """``folder`` holds the program's own files. ``frames`` are paths and lines, innermost first."""
    if parse_error := _PARSE_ERROR.match(message):
        before, number, path, after = parse_error.groups()
        frames = [(path.strip("' "), float(number)), *frames]
        message = after if before == "parse error" and after else before
        identifier = "Octave:parse-error"
    elif missing := _NO_SUCH_FUNCTION.fullmatch(message):
        message, identifier = f"'{missing[1]}' undefined", "Octave:undefined-function"
    stack = tuple(
        (as_written(own.removeprefix(folder)[:MAX_MESSAGE]), int(line) if 0 < line < 1e9 else 0)
        for file, line in frames
        if isinstance(file, str) and (own := file.replace("\\", "/")).startswith(folder)
    )
    innermost = stack[0] if stack else ("", 0)
    message = as_written(_POSITION.sub("", message).replace(folder, "")[:MAX_MESSAGE])
    return Failure(message, identifier[:100], *innermost, stack)
