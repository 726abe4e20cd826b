"""From a submission to its Result."""

from collections.abc import Collection, Sequence

from pyported.assignments import Assignment
from pyported.check.answer import Answer
from pyported.check.context import Context
from pyported.check.marking import Marking, missing
from pyported.check.octave_answer import OctaveAnswer
from pyported.check.octave_files import octave_copies
from pyported.check.python_answer import PythonAnswer
from pyported.check.python_files import PythonFiles
from pyported.check.submission import (
    Copy,
    Submission,
    Version,
    course_functions,
    exercises_in,
    versions,
)
from pyported.errors import InputError
from pyported.results import Note, Result, Verdict
from pyported.runners import Runner
from pyported.runners.inside.source import loose


class Checker:
    """Works out the expected values once, so reuse it for a class."""

    def __init__(
        self, assignment: Assignment, runner: Runner, seed: int | None = None, strict: bool = False
    ) -> None:
        self.assignment = assignment
        self.seed = assignment.seed if seed is None else seed
        self.strict = strict
        self._context = Context(assignment, runner, self.seed)
        self._names = {loose(function.name) for function in assignment.functions}.union(
            *course_functions().values()
        )

    def check(self, submission: Submission) -> Result:
        """Raises RunnerError if our own machinery fails, so that no such failure is scored."""
        python = PythonFiles(submission.files)
        notes = [Note("needs_person", problem) for problem in python.problems]
        found = versions(self.assignment, _copies(submission, python, self._names))
        if not found:
            parts = [part for function in self.assignment.functions for part in missing(function)]
            return self._result({}, parts, notes)
        marked = [(version, self._mark(submission, python, version)) for version in found]
        worked = [entry for entry in marked if _shows_work(entry[1])] or marked[:1]
        version, verdicts = max(worked, key=lambda entry: _score(entry[1]))
        notes += [
            _other_copy(version, verdicts, *other) for other in worked if other[0] is not version
        ]
        return self._result(version, verdicts, notes)

    def _mark(self, submission: Submission, python: PythonFiles, version: Version) -> list[Verdict]:
        answer: Answer
        if next(iter(version.values())).language == "octave":
            answer = OctaveAnswer(self._context, submission.files, version)
        else:
            answer = PythonAnswer(self._context, submission.files, python, version)
        self._context.runner.start(answer.language)
        for name in version:
            if answer.language not in self._context.paper(self._context.functions[name]).languages:
                language = answer.language.title()
                raise InputError(
                    f"{name} cannot be checked in {language}: "
                    f"the assignment's cases for it have a Handle with no {language} text"
                )
        with self._context.runner.one_author():
            return Marking(self._context, answer, version, self.strict).verdicts()

    def _result(self, version: Version, verdicts: Sequence[Verdict], notes: list[Note]) -> Result:
        languages = {copy.language for copy in version.values()}
        return Result(
            assignment=self.assignment.name,
            score=_score(verdicts),
            max_score=round(self.assignment.max_score, 9),
            parts=tuple(verdicts),
            language="".join(languages),
            files=tuple(sorted({copy.path for copy in version.values()})),
            notes=tuple(notes),
            seed=self.seed,
            strict=self.strict,
            versions=self._context.runner.versions(languages),
        )


def exercises_answered(submission: Submission) -> list[str]:
    """The built-in exercises that a submission holds answers to."""
    names = frozenset().union(*course_functions().values())
    return exercises_in(_copies(submission, PythonFiles(submission.files), names))


def _copies(submission: Submission, python: PythonFiles, names: Collection[str]) -> list[Copy]:
    return [*octave_copies(submission.files, names), *python.copies(names)]


def _score(verdicts: Sequence[Verdict]) -> float:
    return round(sum(verdict.score for verdict in verdicts), 9)


def _shows_work(verdicts: Sequence[Verdict]) -> bool:
    return any(verdict.status not in ("missing", "not_attempted") for verdict in verdicts)


def _other_copy(
    chosen: Version, verdicts: Sequence[Verdict], other: Version, other_verdicts: Sequence[Verdict]
) -> Note:
    listed = ", ".join(sorted({c.path for name, c in other.items() if c != chosen.get(name)}))
    if [verdict.score for verdict in verdicts] == [verdict.score for verdict in other_verdicts]:
        return Note("copies", f"There is another copy, which earns the same points: {listed}.")
    return Note(
        "needs_person",
        f"There are differing copies. The files graded earn {_score(verdicts):g}; "
        f"with {listed} it would be {_score(other_verdicts):g}.",
    )
