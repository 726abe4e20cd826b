"""Turn the records that a job wrote into outcomes. They are untrusted."""

import re

import numpy as np

from pyported.errors import InputError
from pyported.runners import limits
from pyported.runners.model import CUT_SHORT, Failure, Outcome
from pyported.values import Value
from pyported.values.binary import decode_variables
from pyported.values.predicates import is_cell

MAX_MESSAGE = 500

# Octave 7 gives the cause after the place, and Octave 10 before it.
_PARSE_ERROR = re.compile(r"(.*?) near line (\d+)(?:, column \d+)? (?:of|in) file (.+)\s*(.*)")
_POSITION = re.compile(r" near line \d+, column \d+")


def read_outcomes(data: bytes, count: int, box: str) -> list[Outcome]:
    """Outcomes for the first calls. There are fewer than ``count`` if the job stopped early."""
    outcomes: list[Outcome] = []
    if not data or not count:
        return outcomes
    try:
        for label, record in decode_variables(data):
            outcomes.append(_outcome(label, record, f"{box}/code/"))
            if len(outcomes) == count:
                break
    except InputError as error:
        too_large = f"it is larger than {limits.DISK // limits.MIB} MiB"
        cause = too_large if len(data) >= limits.DISK else str(error)
        unreadable = Outcome(error=Failure(f"the result cannot be read: {cause}", CUT_SHORT))
        outcomes += [unreadable] * (count - len(outcomes))
    return outcomes


def _outcome(label: str, record: Value, code: str) -> Outcome:
    if is_cell(record):
        return Outcome(tuple(record.flat), mutated_or_odd_type=label == "mutated_or_odd_type")
    match record:
        case {
            "message": str(message),
            "identifier": str(identifier),
            "files": np.ndarray() as files,
            "lines": np.ndarray() as lines,
        } if lines.dtype == float:
            message = message[: 4 * MAX_MESSAGE]
            places = list(zip(files.flat[:300], lines.flat[:300], strict=False))
            if parse_error := _PARSE_ERROR.match(message):
                before, number, path, after = parse_error.groups()
                places.insert(0, (path.strip("' "), float(number)))
                message = after if before == "parse error" and after else before
                identifier = "Octave:parse-error"
            file, line = _innermost(places, code)
            message = _POSITION.sub("", message).replace(code, "")[:MAX_MESSAGE]
            return Outcome(error=Failure(message, identifier[:100], file, line))
    raise InputError("it is not a result")


def _innermost(places: list[tuple[Value, float]], code: str) -> tuple[str, int]:
    for file, line in places:
        if isinstance(file, str) and (path := file.replace("\\", "/")).startswith(code):
            return path.removeprefix(code)[:MAX_MESSAGE], int(line) if 0 < line < 1e9 else 0
    return "", 0
