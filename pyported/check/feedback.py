"""Put marks into words."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pyported.assignments import Function, Part
from pyported.check.answer import Answer, Reading
from pyported.check.question import Marks
from pyported.check.submission import Copy
from pyported.results import Counterexample, Diagnosis, Note, Verdict
from pyported.runners import Outcome
from pyported.syntax.python import loose
from pyported.values import Handle, Row, Value
from pyported.values.compare import plain
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell, is_numeric_array
from pyported.values.text import describe

MAX_SHOWN_ELEMENTS = 60
MAX_SHOWN_CHARACTERS = 2000


def describe_failure(verdict: Verdict, marks: Marks, answer: Answer, reading: Reading) -> Verdict:
    """Add the status, the smallest failing case and what went wrong on it."""
    question, function = marks.question, marks.question.function
    # After a call that stops the job, the later ones were not made.
    stop = next((n for n in marks.costly if marks.outcomes[n].cut_short), len(question.cases))
    number = min(
        (number for number in marks.costly if number <= stop),
        key=lambda number: sum(np.size(plain(value)) for value in question.cases[number].args),
    )
    call, outcome, expected = (
        question.calls[number],
        marks.outcomes[number],
        question.expected[number],
    )
    at = question.positions[0]
    actual, start = "", 0
    if outcome.timeout:
        message = f"It did not finish within {function.seconds:g} seconds."
        verdict = replace(verdict, status="timeout", message=message)
    elif outcome.error:
        error, notes = answer.explain(outcome.error)
        verdict = replace(verdict, status="error", message=error.message, line=error.line)
        verdict = replace(verdict, file=error.file or verdict.file, notes=(*verdict.notes, *notes))
    elif not question.answered(outcome):
        returned = "too few outputs" if outcome.values else "nothing"
        message = f"It returns {returned}. Expected: {', '.join(function.outputs)}"
        verdict = replace(verdict, status="error", message=message)
    else:
        at, message = _first_difference(marks, expected, outcome)
        start = _first_wrong_element(question.part, expected[at], outcome.values[at])
        actual = _shown(reading, marks, number, at, outcome.values[at], start)
        verdict = replace(verdict, status="fail", message=message)
    inputs, line = reading.call_text(call)
    wanted = _shown(reading, marks, number, at, expected[at], start)
    counterexample = Counterexample(inputs, function.outputs[at], wanted, actual, line)
    return replace(verdict, counterexample=counterexample, behaviour=behaviour(marks))


def _first_difference(
    marks: Marks, expected: tuple[Value, ...], outcome: Outcome
) -> tuple[int, str]:
    question = marks.question
    ordinary = not marks.right_inside_task
    total = len(question.ordinary if ordinary else question.cases)
    count = f"on {sum(number < total for number in marks.wrong)} of {total} cases"
    for at in question.positions:
        if question.differs(expected[at], outcome.values[at]):
            message = f"{question.function.outputs[at]} is wrong {count}."
            got, wanted = outcome.values[at], expected[at]
            if describe(plain(got)) != describe(plain(wanted)):
                message += f" Here it is {describe(got)}, not {describe(wanted)}."
            return at, message
    return question.positions[0], f"The result is not accepted {count}."


def _first_wrong_element(part: Part, expected: Value, actual: Value) -> int:
    want, got = plain(expected), plain(actual)
    if not (
        is_numeric_array(want) and is_numeric_array(got) and want.shape == got.shape and want.size
    ):
        return 0
    return int(np.argmin(part.tolerance.accepts(want, got).ravel(order="F")))


def _elements(value: Value) -> int:
    """Those inside cells, structs and handles too."""
    if isinstance(value, Handle):
        value = value.captured
    if isinstance(value, Mapping):
        return sum(map(_elements, value.values()))
    count = math.prod(size or 1 for size in getattr(value, "shape", ()))
    if not isinstance(value, np.ndarray) or count > MAX_SHOWN_ELEMENTS:
        return count
    if value.dtype.names:
        return sum(_elements(value[name]) for name in value.dtype.names)
    return sum(map(_elements, value.flat)) if is_cell(value) else count


def _shown(reading: Reading, marks: Marks, number: int, at: int, value: Value, start: int) -> str:
    """Of a long array, a few elements from ``start``."""
    function = marks.question.function
    if _elements(value) > MAX_SHOWN_ELEMENTS:
        if not is_numeric_array(flat := plain(value)):
            return describe(value)
        excerpt = flat.ravel(order="F")[start : start + 8]
        text = reading.output_text(marks.question.calls[number], at, excerpt)
        place = f"has, after its first {start} elements," if start else "starts"
        return f"{describe(value)} that {place} {text}"
    if function.outputs[at] in function.rows and isinstance(value, np.ndarray) and value.ndim == 1:
        value = Row(value)
    return reading.output_text(marks.question.calls[number], at, value)[:MAX_SHOWN_CHARACTERS]


def behaviour(marks: Marks) -> str:
    """The same text for answers that do the same."""
    digest = hashlib.blake2b(digest_size=6)
    for outcome in marks.outcomes[: len(marks.question.ordinary)]:
        if not marks.question.answered(outcome):
            digest.update((outcome.error.message if outcome.error else "").encode())
            continue
        for value in marks.question.graded(outcome.values):
            digest.update(describe(value).encode())
            if isinstance(value, np.ndarray) and value.dtype.kind in "fc":
                numbers = np.round(value.ravel()[:200], 9) + 0.0
                digest.update(" ".join(f"{number:.5g}" for number in numbers.tolist()).encode())
    return digest.hexdigest()


def edge_notes(marks: Marks, strict: bool, mistake: Diagnosis | None) -> list[Note]:
    edges = dict.fromkeys(marks.question.cases[number].edge for number in marks.wrong)
    hint = f" {mistake.message}" if mistake else ""
    cost = "" if strict else " This costs nothing."
    return [Note("edge_case", f"It goes wrong on an edge case: {e}.{hint}{cost}") for e in edges]


def orientation_notes(marks: Marks) -> list[Note]:
    """For Octave, where a row and a column are different things."""
    question, notes = marks.question, []
    last = question.ordinary[-1]
    for at in question.positions:
        name, expected = question.function.outputs[at], question.expected[last][at]
        actual = marks.outcomes[last].values[at]
        if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
            continue
        shape = to_octave(Row(expected) if name in question.function.rows else expected).shape
        if actual.shape != shape and actual.shape == shape[::-1] and 1 in shape:
            got, wanted = ("row", "column") if shape[1] == 1 else ("column", "row")
            message = f"{name} is a {got} where a {wanted} is expected. This costs nothing."
            notes.append(Note("orientation", message))
    return notes


def signature_note(function: Function, copy: Copy) -> Note | None:
    """If the student's parameters are other than the assignment's, or in another order."""
    if copy.parameters is None:
        return None
    theirs = [loose(name) for name in copy.parameters]
    moved = any(
        loose(name) in theirs and theirs.index(loose(name)) != at
        for at, name in enumerate(function.inputs)
    )
    if copy.takes(len(function.inputs)) and not moved:
        return None
    expected = function.signature
    if copy.language == "python":
        inputs = ", ".join(function.inputs).replace("lambda", "lambda_")
        expected = f"{function.name}({inputs}), returning {', '.join(function.outputs)}"
    return Note(
        "signature", f"Yours is {copy.name}({', '.join(copy.parameters)}). Expected: {expected}"
    )
