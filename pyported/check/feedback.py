"""Put what went wrong on a part into words."""

import hashlib
import keyword
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from pyported.assignments import Function
from pyported.check.answer import Answer, CallingConvention
from pyported.check.case_text import case_text
from pyported.check.cases import PartRun
from pyported.check.submission import Copy
from pyported.observe.effects import Effect, effect_difference
from pyported.observe.task import UNSET
from pyported.results import Counterexample, Diagnosis, Note, NoteKind, Verdict
from pyported.runners import Language
from pyported.syntax.python import loose
from pyported.values import Handle, Row, Value
from pyported.values.compare import class_difference, plain
from pyported.values.containers import children, is_container
from pyported.values.convert import to_octave
from pyported.values.predicates import is_numeric_array
from pyported.values.text import describe
from pyported.values.tolerance import Tolerance

MAX_SHOWN_ELEMENTS = 60
MAX_SHOWN_CHARACTERS = 2000
_MAX_HASHED_ELEMENTS = 200
# A script sets its own sizes, so a right one with plain loops may need minutes here.
_SLOW_SCRIPT = Note(
    NoteKind.NEEDS_MATLAB, "MATLAB runs loops far faster than Octave, so it may finish there."
)


def describe_failure(
    verdict: Verdict, run: PartRun, answer: Answer, convention: CallingConvention
) -> Verdict:
    """Add the status, the smallest failing case and what went wrong on it."""
    cases, function = run.cases, run.cases.function
    number = smallest_failure(run)
    call, outcome, expected = cases.calls[number], run.outcomes[number], cases.expected[number]
    at = cases.positions[0]
    actual, start, wanted = "", 0, "an error"
    if outcome.timeout:
        message = f"It did not finish within {function.seconds:g} seconds."
        verdict = replace(verdict, status="timeout", message=message)
        if function.script and answer.language == "octave":
            verdict = replace(verdict, notes=(*verdict.notes, _SLOW_SCRIPT))
    elif outcome.error:
        error = answer.explain(outcome.error)
        verdict = replace(verdict, status="error", message=error.message, line=error.line)
        verdict = replace(verdict, file=error.file or verdict.file)
    elif number in cases.raising:
        verdict = replace(verdict, status="fail", message="It must raise an error here.")
        actual = "no error"
    elif not cases.answered(outcome):
        returned = "too few outputs" if outcome.values else "nothing"
        message = f"It returns {returned}. Expected: {', '.join(function.task.outputs)}"
        verdict = replace(verdict, status="error", message=message)
    else:
        at, message = _first_difference(run, number, answer.language)
        tolerance = cases.tolerance(number)
        start = _first_wrong_element(tolerance, expected[at], outcome.values[at])
        actual = _shown(convention, run, number, at, outcome.values[at], start)
        notes = _rule_notes(run)
        verdict = replace(verdict, status="fail", message=message, notes=(*verdict.notes, *notes))
    inputs, line = case_text(function, call, convention, answer.language)
    if number not in cases.raising:
        wanted = _shown(convention, run, number, at, expected[at], start)
    counterexample = Counterexample(inputs, function.outputs[at], wanted, actual, line)
    return replace(verdict, counterexample=counterexample, behaviour=behaviour(run))


def _rule_notes(run: PartRun) -> list[Note]:
    """A note that holds the grade, if only errors in the part's rule stand against the answer."""
    error = None
    for number in run.costly:
        if not (error := run.cases.rule_failure(number, run.outcomes[number])):
            break
    if error is None:
        return []
    message = f"The assignment's rule could not judge this result: {type(error).__name__}."
    return [Note(NoteKind.NEEDS_PERSON, message)]


def smallest_failure(run: PartRun) -> int:
    """The number of the failed case whose arguments have the fewest elements."""
    # After a call that stops the job, the later ones were not made.
    stop = next((n for n in run.costly if run.outcomes[n].cut_short), len(run.outcomes))
    made = (number for number in run.costly if number <= stop)
    return min(made, key=run.cases.sizes.__getitem__)


def _first_difference(run: PartRun, number: int, language: Language) -> tuple[int, str]:
    """The position of the first output that is wrong on a case, and a message about it."""
    cases = run.cases
    expected, outcome = cases.expected[number], run.outcomes[number]
    total = len(cases.drawn if run.right_inside_task else cases.ordinary)
    count = f"on {sum(wrong < total for wrong in run.wrong)} of {total} cases"
    for at in cases.positions:
        if cases.differs(expected[at], outcome.values[at], number):
            message = f"{cases.function.outputs[at]} is wrong {count}."
            got, wanted = outcome.values[at], expected[at]
            if isinstance(got, Effect):
                found = effect_difference(wanted, got, cases.tolerance(number))
                return at, f"It gets the {cases.function.outputs[at]} wrong {count}. {found}"
            if isinstance(got, str) and got == UNSET:
                return at, f"It does not set {cases.function.outputs[at]}."
            given, right = (_described(each, language) for each in (got, wanted))
            if describe(plain(got)) != describe(plain(wanted)) and given != right:
                message += f" Here it is {given}, not {right}."
            elif cases.part.classes and (other := class_difference(wanted, got)):
                place = cases.function.outputs[at] + other.where
                message += f" The class of {place} must be {other.expected}."
            return at, message
    return cases.positions[0], f"The result is not accepted {count}."


def _described(value: Value, language: Language) -> str:
    if language == "python" and isinstance(value, list | tuple):
        return f"a {type(value).__name__} of length {len(value)}"
    return describe(value)


def _first_wrong_element(tolerance: Tolerance, expected: Value, actual: Value) -> int:
    want, got = plain(expected), plain(actual)
    if not (is_numeric_array(want) and is_numeric_array(got)):
        return 0
    if want.shape != got.shape or not want.size:
        return 0
    return int(np.argmin(tolerance.accepts(want, got).ravel(order="F")))


def _elements(value: Value) -> int:
    """How many elements a literal would show, with those inside cells, structs and handles."""
    if isinstance(value, Handle):
        value = value.captured
    count = math.prod(size or 1 for size in getattr(value, "shape", ()))
    if count <= MAX_SHOWN_ELEMENTS and is_container(value):
        return sum(map(_elements, children(value)))
    return count


def _shown(
    convention: CallingConvention, run: PartRun, number: int, at: int, value: Value, start: int
) -> str:
    """Output ``at`` as the student would write it. A long array is cut to 8 from ``start``."""
    function = run.cases.function
    if _elements(value) > MAX_SHOWN_ELEMENTS:
        if not is_numeric_array(flat := plain(value)):
            return describe(value)
        excerpt = flat.ravel(order="F")[start : start + 8]
        text = convention.output_text(run.cases.calls[number], at, excerpt)
        skipped = "element" if start == 1 else f"{start} elements"
        place = f"has, after its first {skipped}," if start else "starts"
        return f"{describe(value)} that {place} {text}"
    if function.outputs[at] in function.rows and isinstance(value, np.ndarray) and value.ndim == 1:
        value = Row(value)
    return convention.output_text(run.cases.calls[number], at, value)[:MAX_SHOWN_CHARACTERS]


@lru_cache(maxsize=32)  # students with equal results share a run
def behaviour(run: PartRun) -> str:
    """A hash of the rounded outputs and the errors, by which reports group equal answers."""
    digest = hashlib.blake2b(digest_size=6)
    for outcome in run.outcomes[: len(run.cases.ordinary)]:
        if not run.cases.answered(outcome):
            digest.update((outcome.error.message if outcome.error else "").encode())
            continue
        for value in run.cases.graded(outcome.values):
            digest.update("".join(_rounded_text(value)).encode(errors="replace"))
    return digest.hexdigest()


def _rounded_text(value: Value) -> Iterator[str]:
    """The size, kind and contents of a plain value, with its numbers rounded."""
    yield describe(value)
    if isinstance(value, str):
        yield value
    elif is_container(value):
        if isinstance(value, Mapping):
            value = {name: value[name] for name in sorted(value, key=str)}
        for child in islice(children(value), _MAX_HASHED_ELEMENTS):
            yield from _rounded_text(plain(child))
    elif isinstance(value, np.ndarray):
        first = value.ravel()[:_MAX_HASHED_ELEMENTS]
        if value.dtype.kind in "fc":
            yield " ".join(f"{number:.5g}" for number in (np.round(first, 9) + 0.0).tolist())
        else:
            yield str(first.tolist())


def edge_notes(run: PartRun, strict: bool, mistake: Diagnosis | None) -> list[Note]:
    """A note on each kind of edge case failed, by an answer that is right inside the task."""
    edges = dict.fromkeys(run.cases.drawn[number].edge for number in run.wrong)
    hint = f" {mistake.message}" if mistake else ""
    cost = "" if strict else " This costs nothing."
    return [
        Note(NoteKind.EDGE_CASE, f"It goes wrong on an edge case: {e}.{hint}{cost}") for e in edges
    ]


def orientation_notes(run: PartRun) -> list[Note]:
    """A note on each output of an Octave answer that is a row for a column, or the reverse."""
    cases, notes = run.cases, []
    if not cases.returning:
        return []
    last = cases.returning[-1]
    for at in cases.positions:
        name, expected = cases.function.outputs[at], cases.expected[last][at]
        actual = run.outcomes[last].values[at]
        if not isinstance(actual, np.ndarray) or not isinstance(expected, np.ndarray):
            continue
        in_octave = to_octave(Row(expected) if name in cases.function.rows else expected)
        shape = in_octave.shape if isinstance(in_octave, np.ndarray) else ()
        if actual.shape != shape and actual.shape == shape[::-1] and 1 in shape:
            got, wanted = ("row", "column") if shape[1] == 1 else ("column", "row")
            message = f"{name} is a {got} where a {wanted} is expected. This costs nothing."
            notes.append(Note(NoteKind.ORIENTATION, message))
    return notes


def signature_note(function: Function, copy: Copy) -> Note | None:
    """A note if the student's function has too many or too few parameters, or another order."""
    if copy.parameters is None or function.script:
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
        names = (f"{name}_" if keyword.iskeyword(name) else name for name in function.inputs)
        inputs = ", ".join(names)
        expected = f"{function.name}({inputs}), returning {', '.join(function.outputs)}"
    return Note(
        NoteKind.SIGNATURE,
        f"Yours is {copy.name}({', '.join(copy.parameters)}). Expected: {expected}",
    )
