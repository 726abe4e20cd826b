"""Give a verdict on each part of one version of an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyported.assignments import Function
from pyported.check import feedback
from pyported.check.answer import Answer, Reading
from pyported.check.context import Context
from pyported.check.diagnosis import is_untouched
from pyported.check.effort import has_arithmetic
from pyported.check.gradients import inconsistent_gradient
from pyported.check.question import Marks
from pyported.check.submission import Version
from pyported.results import Diagnosis, Note, Verdict


@dataclass(frozen=True)
class _Attempt:
    reading: Reading
    marks: Sequence[Marks]  # one for each part


class Marking:
    def __init__(self, context: Context, answer: Answer, version: Version, strict: bool) -> None:
        self._context = context
        self._answer = answer
        self._version = version
        self._strict = strict
        self._own: dict[str, _Attempt] = {}

    def verdicts(self) -> list[Verdict]:
        functions = self._context.assignment.functions
        # All the student's own runs come first, as they can share a process.
        for function in functions:
            if function.name in self._version:
                own = self._best(function, self._answer.readings(function))
                assert own
                self._own[function.name] = own
                if self._passes(function):
                    own.reading.accept()
        return [verdict for function in functions for verdict in self._verdicts(function)]

    def _passes(self, function: Function) -> bool:
        own = self._own.get(function.name)
        return own is not None and all(marks.passes(self._strict) for marks in own.marks)

    def _verdicts(self, function: Function) -> list[Verdict]:
        if function.name not in self._own:
            return missing(function)
        lent = [] if self._passes(function) else self._faulty_foundations(function)
        helped = self._best(function, self._answer.readings(function, lent)) if lent else None
        own = self._own[function.name]
        return [self._verdict(own, helped, at, lent) for at in range(len(function.parts))]

    def _faulty_foundations(self, function: Function) -> list[Function]:
        functions, names = self._context.assignment.functions, set(function.uses)
        for earlier in reversed(functions):
            if earlier.name in names:
                names.update(earlier.uses)
        used = [other for other in functions if other.name in names]
        faulty = [other for other in used if not self._passes(other)]
        return faulty or [other for other in used if self._may_spoil_callers(other)]

    def _may_spoil_callers(self, function: Function) -> bool:
        """One that passes still can: on an edge case, or by a surprise in Python."""
        return not self._strict and any(
            marks.wrong or any(outcome.mutated_or_odd_type for outcome in marks.outcomes)
            for marks in self._own[function.name].marks
        )

    def _best(self, function: Function, readings: Iterable[Reading]) -> _Attempt | None:
        """One reading has to serve for all of a function's cases."""
        paper, attempts = self._context.paper(function), []
        for reading in readings:
            outcomes = reading.run(paper.calls)
            attempts.append(_Attempt(reading, paper.mark(outcomes)))
            if all(marks.passes(self._strict) for marks in attempts[-1].marks):
                return attempts[-1]
            unreadable = all(o.error and o.error.identifier == "SyntaxError" for o in outcomes)
            if unreadable or outcomes[-1].timeout or all(map(is_untouched, attempts[-1].marks)):
                break
        if len(attempts) < 2:
            return next(iter(attempts), None)
        return max(attempts, key=self._merit)

    def _merit(self, attempt: _Attempt) -> tuple[int, ...]:
        failed = [marks for marks in attempt.marks if not marks.passes(self._strict)]
        return (
            -len(failed),
            sum(bool(self._context.catalogue.known_mistake(marks)) for marks in failed),
            -sum(len(marks.wrong) for marks in failed),
            sum(m.question.answered(outcome) for m in failed for outcome in m.outcomes),
        )

    def _verdict(
        self, own: _Attempt, helped: _Attempt | None, at: int, lent: Sequence[Function]
    ) -> Verdict:
        """Of the run with borrowed code only a pass or a mistake's name is told, so none leaks."""
        marks = own.marks[at]
        function, part = marks.question.function, marks.question.part
        copy = self._version[function.name]
        notes = own.reading.notes()
        verdict = Verdict(
            part.name, function.name, "pass", part.points, part.points, file=copy.path
        )
        if marks.right_inside_task:
            hint = self._diagnose(own, at) if marks.wrong and not self._strict else None
            notes += feedback.edge_notes(marks, self._strict, hint)
            notes += feedback.orientation_notes(marks) if copy.language == "octave" else []
        if marks.passes(self._strict):
            return replace(verdict, notes=tuple(notes))
        if helped and helped.marks[at].passes(self._strict):
            message = (
                f"This goes wrong only through {self._files_of(lent)}, so it keeps its points."
            )
            return replace(verdict, notes=(*notes, Note("carried_forward", message)))
        telling = helped or own
        untouched = is_untouched(telling.marks[at])
        # A misspelt output or a forgotten `return` looks untouched too, but in every part.
        if untouched and not (all(map(is_untouched, telling.marks)) and has_arithmetic(copy)):
            message = "It still does what the starter file does."
            return replace(verdict, status="not_attempted", score=0, message=message)
        if helped and feedback.behaviour(helped.marks[at]) != feedback.behaviour(marks):
            message = (
                f"Correct {self._files_of(lent)} first. This part fails even when that is right."
            )
            notes.append(Note("carried_forward", message))
        signature = feedback.signature_note(function, copy)
        verdict = replace(
            verdict,
            score=0,
            notes=(*notes, signature) if signature else tuple(notes),
            mistake=None if signature or untouched else self._diagnose(telling, at),
        )
        return feedback.describe_failure(verdict, marks, self._answer, own.reading)

    def _diagnose(self, attempt: _Attempt, at: int) -> Diagnosis | None:
        marks = attempt.marks[at]
        if any(marks.outcomes[number].cut_short for number in marks.costly):
            return None  # a name has to explain every case, and some were never run
        named = self._context.catalogue.diagnose(marks, attempt.marks)
        return named or inconsistent_gradient(marks, attempt.reading)

    def _files_of(self, functions: Sequence[Function]) -> str:
        suffix = ".m" if self._answer.language == "octave" else ""
        return " or ".join(function.name + suffix for function in functions)


def missing(function: Function) -> list[Verdict]:
    message = f"No file defines it. Expected: {function.signature}"
    return [
        Verdict(part.name, function.name, "missing", 0, part.points, message=message)
        for part in function.parts
    ]
