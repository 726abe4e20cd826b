"""Give a verdict on each part of one version of an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyported.assignments import Function
from pyported.check import feedback
from pyported.check.answer import Answer, CallingConvention
from pyported.check.cases import PartRun
from pyported.check.context import Context
from pyported.check.diagnosis import is_untouched
from pyported.check.effort import has_arithmetic
from pyported.check.gradients import inconsistent_gradient
from pyported.check.submission import Version
from pyported.results import Diagnosis, Note, NoteKind, Verdict


@dataclass(frozen=True)
class _FunctionRun:
    convention: CallingConvention
    run: Sequence[PartRun]  # one for each part


class Scoring:
    def __init__(self, context: Context, answer: Answer, version: Version, strict: bool) -> None:
        self._context = context
        self._answer = answer
        self._version = version
        self._strict = strict
        self._own: dict[str, _FunctionRun] = {}

    def verdicts(self) -> list[Verdict]:
        functions = self._context.assignment.functions
        # All the student's own runs come first, as they can share a process.
        for function in functions:
            if function.name in self._version:
                own = self._best(function, self._answer.conventions(function))
                assert own
                self._own[function.name] = own
                if self._passes(function):
                    own.convention.accept()
        return [verdict for function in functions for verdict in self._verdicts(function)]

    def _passes(self, function: Function) -> bool:
        own = self._own.get(function.name)
        return own is not None and all(run.passes(self._strict) for run in own.run)

    def _verdicts(self, function: Function) -> list[Verdict]:
        if function.name not in self._own:
            return missing(function)
        lent = [] if self._passes(function) else self._faulty_foundations(function)
        helped = self._best(function, self._answer.conventions(function, lent)) if lent else None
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
            run.wrong or any(outcome.mutated_or_odd_type for outcome in run.outcomes)
            for run in self._own[function.name].run
        )

    def _best(
        self, function: Function, conventions: Iterable[CallingConvention]
    ) -> _FunctionRun | None:
        """One convention has to serve for all of a function's cases."""
        paper, attempts = self._context.cases(function), []
        for convention in conventions:
            outcomes = convention.run(paper.calls)
            attempts.append(_FunctionRun(convention, paper.compare(outcomes)))
            if all(run.passes(self._strict) for run in attempts[-1].run):
                return attempts[-1]
            unreadable = all(o.error and o.error.identifier == "SyntaxError" for o in outcomes)
            if unreadable or outcomes[-1].timeout or all(map(is_untouched, attempts[-1].run)):
                break
        if len(attempts) < 2:
            return next(iter(attempts), None)
        return max(attempts, key=self._merit)

    def _merit(self, attempt: _FunctionRun) -> tuple[int, ...]:
        failed = [run for run in attempt.run if not run.passes(self._strict)]
        return (
            -len(failed),
            sum(bool(self._context.catalogue.known_mistake(run)) for run in failed),
            -sum(len(run.wrong) for run in failed),
            sum(m.cases.answered(outcome) for m in failed for outcome in m.outcomes),
        )

    def _verdict(
        self, own: _FunctionRun, helped: _FunctionRun | None, at: int, lent: Sequence[Function]
    ) -> Verdict:
        """Of the run with borrowed code only a pass or a mistake's name is told, so none leaks."""
        run = own.run[at]
        function, part = run.cases.function, run.cases.part
        copy = self._version[function.name]
        notes = own.convention.notes()
        verdict = Verdict(
            part.name, function.name, "pass", part.points, part.points, file=copy.path
        )
        if run.right_inside_task:
            hint = self._diagnose(own, at) if run.wrong and not self._strict else None
            notes += feedback.edge_notes(run, self._strict, hint)
            notes += feedback.orientation_notes(run) if copy.language == "octave" else []
        if run.passes(self._strict):
            return replace(verdict, notes=tuple(notes))
        if helped and helped.run[at].passes(self._strict):
            message = (
                f"This goes wrong only through {self._files_of(lent)}, so it keeps its points."
            )
            return replace(verdict, notes=(*notes, Note(NoteKind.CARRIED_FORWARD, message)))
        telling = helped or own
        untouched = is_untouched(telling.run[at])
        # A misspelt output or a forgotten `return` looks untouched too, but in every part.
        if untouched and not (all(map(is_untouched, telling.run)) and has_arithmetic(copy)):
            message = "It still does what the starter file does."
            return replace(verdict, status="not_attempted", score=0, message=message)
        if helped and feedback.behaviour(helped.run[at]) != feedback.behaviour(run):
            message = (
                f"Correct {self._files_of(lent)} first. This part fails even when that is right."
            )
            notes.append(Note(NoteKind.CARRIED_FORWARD, message))
        signature = feedback.signature_note(function, copy)
        verdict = replace(
            verdict,
            score=0,
            notes=(*notes, signature) if signature else tuple(notes),
            mistake=None if signature or untouched else self._diagnose(telling, at),
        )
        return feedback.describe_failure(verdict, run, self._answer, own.convention)

    def _diagnose(self, attempt: _FunctionRun, at: int) -> Diagnosis | None:
        run = attempt.run[at]
        if any(run.outcomes[number].cut_short for number in run.costly):
            return None  # a name has to explain every case, and some were never run
        named = self._context.catalogue.diagnose(run, attempt.run)
        return named or inconsistent_gradient(run, attempt.convention)

    def _files_of(self, functions: Sequence[Function]) -> str:
        suffix = ".m" if self._answer.language == "octave" else ""
        return " or ".join(function.name + suffix for function in functions)


def missing(function: Function) -> list[Verdict]:
    message = f"No file defines it. Expected: {function.signature}"
    return [
        Verdict(part.name, function.name, "missing", 0, part.points, message=message)
        for part in function.parts
    ]
