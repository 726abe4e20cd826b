"""Give a verdict on each part of one version of an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyported.assignments import Function
from pyported.check import feedback
from pyported.check.answer import Answer, CallingConvention
from pyported.check.cases import PartRun
from pyported.check.context import Context
from pyported.check.drafts import drafted_failures, withheld_helpers
from pyported.check.gradients import inconsistent_gradient
from pyported.check.patterns import general_mistake
from pyported.check.shifted_indices import shifted_indices
from pyported.check.starter import has_arithmetic, is_untouched, shows_work
from pyported.check.submission import Copy, Version
from pyported.results import Diagnosis, Note, NoteKind, Verdict
from pyported.runners.loader import NOT_PLOTTED


@dataclass(frozen=True)
class FunctionRun:
    """What a function did on all its cases, called in one convention."""

    convention: CallingConvention
    parts: Sequence[PartRun]


@dataclass(frozen=True)
class Unexplained:
    """Part number ``at``, which fails with no listed mistake and no doubt about its code."""

    answer: Answer
    copy: Copy
    own: FunctionRun
    judged: FunctionRun  # with the reference of any wrong function that it calls
    at: int

    @property
    def run(self) -> PartRun:
        return self.own.parts[self.at]


class Scoring:
    """Runs the student's functions, and reruns a failing one with the reference of those it uses.

    That second run carries errors forward. It has seen reference code, so feedback tells only
    whether it passed and the name of its mistake.
    """

    def __init__(self, context: Context, answer: Answer, version: Version, strict: bool) -> None:
        self._context = context
        self._answer = answer
        self._version = version
        self._strict = strict
        self._own: dict[str, FunctionRun] = {}  # with the student's code alone, by function
        self.unexplained: list[Unexplained] = []  # among the verdicts so far

    def verdicts(self) -> list[Verdict]:
        """A verdict for each part of the assignment, in its order."""
        functions = self._context.assignment.functions
        # All the student's own runs come first, as they can share a process.
        for function in functions:
            if function.name in self._version:
                own = self._best_run(function, self._answer.conventions(function))
                assert own
                self._own[function.name] = own
                if self._passes(function):
                    own.convention.accept()
        return [verdict for function in functions for verdict in self._verdicts(function)]

    def _passes(self, function: Function) -> bool:
        own = self._own.get(function.name)
        return own is not None and not self._failed(own)

    def _failed(self, run: FunctionRun) -> list[PartRun]:
        return [part for part in run.parts if not part.passes(self._strict)]

    def _verdicts(self, function: Function) -> list[Verdict]:
        if function.name not in self._own:
            return missing(function)
        helped = None
        lent = [] if self._passes(function) else self._suspect_dependencies(function)
        if lent:
            helped = self._best_run(function, self._answer.conventions(function, lent))
        own = self._own[function.name]
        verdicts = [self._verdict(own, helped, at, lent) for at in range(len(function.parts))]
        copy = self._version[function.name]
        is_blank = all(verdict.status == "not_attempted" for verdict in verdicts)
        for at, verdict in enumerate(verdicts):
            if _is_unexplained(verdict, function, copy, is_blank):
                self.unexplained.append(Unexplained(self._answer, copy, own, helped or own, at))
        return verdicts

    def _suspect_dependencies(self, function: Function) -> list[Function]:
        """Of the functions that this one uses, directly or not, those that may make it fail."""
        functions, names = self._context.assignment.functions, set(function.uses)
        for earlier in reversed(functions):
            if earlier.name in names:
                names.update(earlier.uses)
        used = [other for other in functions if other.name in names]
        failing = [other for other in used if not self._passes(other)]
        return failing or [other for other in used if self._may_break_callers(other)]

    def _may_break_callers(self, function: Function) -> bool:
        """Whether a passing function fails an edge case, changes an argument or has an odd type."""
        return not self._strict and any(
            part.wrong or any(outcome.mutated_or_odd_type for outcome in part.outcomes)
            for part in self._own[function.name].parts
        )

    def _best_run(
        self, function: Function, conventions: Iterable[CallingConvention]
    ) -> FunctionRun | None:
        """The run in the first convention that passes, or else in the one that comes closest."""
        cases = self._context.cases(function)
        runs: list[FunctionRun] = []
        for convention in conventions:
            if runs and self._cannot_do_better(convention, runs[0]):
                continue
            outcomes = convention.run(cases.calls)
            run = FunctionRun(convention, cases.compare(outcomes))
            if not self._failed(run):
                return run
            runs.append(run)
            unreadable = all(o.error and o.error.identifier == "SyntaxError" for o in outcomes)
            is_hopeless = unreadable or outcomes[-1].timeout or all(map(is_untouched, run.parts))
            if is_hopeless and not _has(NoteKind.DIALECT, convention.notes()):
                break  # no other convention would help
        if len(runs) == 1:
            return runs[0]  # ranking is slow, as it looks for mistakes
        return max(runs, key=self._closeness, default=None)

    def _cannot_do_better(self, convention: CallingConvention, first: FunctionRun) -> bool:
        """Whether listed mistakes explain the first run, and this one fails a case of each too.

        That takes a call for each failed part, where a whole run would take one for each case.
        """
        failed = self._failed(first)
        catalogue = self._context.catalogue
        if not all(run.wrong and catalogue.known_mistake(run) for run in failed):
            return False
        if any(run.cases.part.partial for run in failed):
            return False  # it could still pass more of the other cases
        probes = [(run.cases, feedback.smallest_failure(run)) for run in failed]
        outcomes = convention.run([cases.calls[number] for cases, number in probes])
        return not any(
            cases.agrees(number, cases.expected[number], outcome)
            for (cases, number), outcome in zip(probes, outcomes, strict=True)
        )

    def _closeness(self, run: FunctionRun) -> tuple[float, ...]:
        """Fewer points lost, then fewer failed parts, more named mistakes, fewer failed cases,
        fewer errors, and no plotting call left out.
        """
        failed = self._failed(run)
        lost = sum(each.cases.part.points - each.share_of_points(self._strict) for each in failed)
        return (
            -round(lost, 9),
            -len(failed),
            sum(bool(self._context.catalogue.known_mistake(part)) for part in failed),
            -sum(len(part.wrong) for part in failed),
            sum(part.cases.answered(outcome) for part in failed for outcome in part.outcomes),
            not any(NOT_PLOTTED in outcome.doubts for part in failed for outcome in part.outcomes),
        )

    def _verdict(
        self, own: FunctionRun, helped: FunctionRun | None, at: int, lent: Sequence[Function]
    ) -> Verdict:
        """The verdict on part number ``at``. ``helped`` ran with the reference of ``lent``."""
        run = own.parts[at]
        function, part = run.cases.function, run.cases.part
        copy = self._version[function.name]
        notes = self._free_notes(own, at)
        verdict = Verdict(
            part.name, function.name, "pass", part.points, part.points, file=copy.path
        )
        if run.passes(self._strict):
            return replace(verdict, notes=tuple(notes))
        if helped and helped.parts[at].passes(self._strict):
            message = f"This goes wrong only through {self._names(lent)}, so it keeps its points."
            return replace(verdict, notes=(*notes, Note(NoteKind.CARRIED_FORWARD, message)))

        judged = helped or own
        sentences = dict.fromkeys(each for outcome in run.outcomes for each in outcome.doubts)
        doubts = tuple(Note(NoteKind.NEEDS_PERSON, sentence) for sentence in sentences)
        known = self._answer.doubts(function)
        # Code that catches the error of a missing function may return what the starter does.
        untouched = is_untouched(judged.parts[at]) and not _lacks_a_function(known)
        # A misspelt output or a forgotten `return` makes real work look untouched, in every part.
        if untouched and not (all(map(is_untouched, judged.parts)) and has_arithmetic(copy)):
            message = "It still does what the starter file does."
            return replace(verdict, status="not_attempted", score=0, message=message, notes=doubts)
        notes += [*doubts, *known]
        notes += withheld_helpers(self._context, run)
        notes += shifted_indices(self._context, run, self._answer.language)
        if run.broken_rule and run.right_inside_task:
            rule = Diagnosis("broken_rule", run.broken_rule)
            message = "Its results are right, but it breaks a rule of the task."
            return replace(verdict, status="fail", score=0, message=message, mistake=rule)
        if helped and feedback.behaviour(helped.parts[at]) != feedback.behaviour(run):
            message = f"Correct {self._names(lent)} first. This part fails even when that is right."
            notes.append(Note(NoteKind.CARRIED_FORWARD, message))
        if signature := feedback.signature_note(function, copy):
            notes.append(signature)
        mistake = None if signature or untouched else self._diagnose(judged, at)
        score = max(each.parts[at].share_of_points(self._strict) for each in (own, judged))
        drafted = drafted_failures(self._context, judged.parts[at])
        verdict = replace(
            verdict, score=score, notes=tuple(notes), mistake=mistake, drafted_failures=drafted
        )
        return feedback.describe_failure(verdict, run, self._answer, own.convention)

    def _free_notes(self, own: FunctionRun, at: int) -> list[Note]:
        """Notes on older syntax, edge cases and orientation, which by default cost nothing."""
        run, notes = own.parts[at], own.convention.notes()
        if run.right_inside_task:
            hint = self._diagnose(own, at) if run.wrong and not self._strict else None
            notes += feedback.edge_notes(run, self._strict, hint)
            if self._answer.language == "octave":
                notes += feedback.orientation_notes(run)
        return notes

    def _diagnose(self, run: FunctionRun, at: int) -> Diagnosis | None:
        part = run.parts[at]
        if any(part.outcomes[number].cut_short for number in part.costly):
            return None  # a name has to explain every case, and some were never run
        return (
            self._context.catalogue.known_mistake(part, run.parts)
            or general_mistake(part)
            or inconsistent_gradient(part, run.convention)
        )

    def _names(self, functions: Sequence[Function]) -> str:
        suffix = ".m" if self._answer.language == "octave" else ""
        return " or ".join(function.name + suffix for function in functions)


def _lacks_a_function(notes: Sequence[Note]) -> bool:
    return _has(NoteKind.NEEDS_MATLAB, notes) or _has(NoteKind.NEEDS_PACKAGE, notes)


def _has(kind: NoteKind, notes: Iterable[Note]) -> bool:
    return any(note.kind is kind for note in notes)


def _is_unexplained(verdict: Verdict, function: Function, copy: Copy, is_blank: bool) -> bool:
    """``is_blank`` says that every part of the function looks untouched."""
    kinds = [note.kind for note in verdict.notes]
    if verdict.status == "pass" or NoteKind.SIGNATURE in kinds or any(k.holds_grade for k in kinds):
        return False
    if verdict.status == "not_attempted":  # Python that only lacks its `return` looks like this
        return is_blank and copy.language == "python" and not function.starter and shows_work(copy)
    listed = ["broken_rule", *(mistake.id for mistake in function.mistakes)]
    return not (verdict.mistake and verdict.mistake.id in listed)


def missing(function: Function) -> list[Verdict]:
    """The verdicts on the parts of a function that no file defines."""
    message = f"No file defines it. Expected: {function.signature}"
    if function.script:
        name = function.name
        message = f"No script has its name. Expected: {name}.m, {name}.py or {name}.ipynb"
    return [
        Verdict(part.name, function.name, "missing", 0, part.points, message=message)
        for part in function.parts
    ]
