"""From a submission to its Result."""

import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pyported.assignments import Assignment
from pyported.check.answer import Answer
from pyported.check.context import Context
from pyported.check.copies import ScoredVersion, choose, misnamed_scripts, misplaced
from pyported.check.course_folders import CourseFolders
from pyported.check.embedded_code import EmbeddedCode
from pyported.check.octave_answer import OctaveAnswer
from pyported.check.octave_files import is_octave, octave_copies
from pyported.check.python_answer import PythonAnswer
from pyported.check.python_files import PythonFiles
from pyported.check.scoring import Scoring, Unexplained, missing
from pyported.check.submission import (
    MAX_CODE_CHARACTERS,
    Copy,
    Submission,
    Version,
    stem_of,
    versions,
)
from pyported.errors import InputError, PyportedError
from pyported.files.mentions import first_name
from pyported.files.text import decode_text
from pyported.files.tree import Withheld
from pyported.results import Note, NoteKind, Result, Verdict
from pyported.runners import Runner
from pyported.syntax.octave import main_header
from pyported.syntax.python import loose

if TYPE_CHECKING:
    from pyported.check.repair.explainer import Explainer

_NEVER_RUN = Withheld.because("this assignment never runs")


class Checker:
    """Grades submissions to one assignment on the cases of one seed, by default its own.

    It works out the expected values once, so reuse it for a class. With ``strict``, edge cases cost
    points. With ``explains``, a failure that no listed mistake fits is searched for a repair.
    A ``context`` of the same assignment and seed lends the values that it has worked out.
    """

    def __init__(
        self,
        assignment: Assignment,
        runner: Runner,
        seed: int | None = None,
        strict: bool = False,
        explains: bool = False,
        context: Context | None = None,
    ) -> None:
        self.assignment = assignment
        self.seed = assignment.seed if seed is None else seed
        self.strict = strict
        self._explains = explains
        self._context = context or Context(assignment, runner, self.seed)
        self._names = {loose(function.name) for function in assignment.functions}
        if assignment.course:
            self._names |= CourseFolders(assignment.course).every_function

    def check(self, submission: Submission) -> Result:
        """Grade every version of the answer that the submission holds, and report the best.

        Raises InputError if the submission cannot be checked, AssignmentError if the assignment is
        at fault, and RunnerError if the sandbox fails. None of these is ever scored.
        """
        handed_in = submission.files
        files = {path: handed_in[path] for path in handed_in if not self.assignment.ignores(path)}
        files |= {path: _NEVER_RUN for path in handed_in if path not in files and is_octave(path)}
        embedded = EmbeddedCode(files, self._names)
        files = embedded.files
        python = PythonFiles(files)
        notes = [Note(NoteKind.NEEDS_PERSON, problem) for problem in python.problems]
        copies = find_copies(files, python, self._names)
        copies += python_scripts(python, self.assignment)
        scored, unexplained = [], {}
        for version, is_intended in versions(self.assignment, copies):
            verdicts, unexplained[id(version)] = self._score(files, python, version)
            scored.append(ScoredVersion(version, is_intended, verdicts))
        if not scored:
            parts = [part for function in self.assignment.functions for part in missing(function)]
            scored = [ScoredVersion({}, True, parts)]
        best, others = choose(scored)
        if self._explains and (failed := unexplained.get(id(best.version))):
            with self._context.runner.one_author(), np.errstate(all="ignore"):
                best = replace(best, verdicts=self._explained(best.verdicts, failed))
        absent = [f.name for f in self.assignment.functions if f.name not in best.version]
        notes += [*others, *misplaced(absent, handed_in, python.with_idle_cells(), copies)]
        if scripts := [f for f in self.assignment.functions if f.script and f.name in absent]:
            notes += misnamed_scripts(scripts, self._other_scripts(files, python, best.version))
        if len(best.attempted) < len(self.assignment.functions):
            notes += [Note(NoteKind.NEEDS_PERSON, problem) for problem in embedded.problems]
        return embedded.restored(self._result(best, notes))

    def _other_scripts(
        self, files: Mapping[str, bytes], python: PythonFiles, version: Version
    ) -> dict[str, str]:
        """The code of each file that may be a script, but for those graded as one or given out."""
        octave = {path: decode_text(data) for path, data in files.items() if is_octave(path)}
        texts = {path: text for path, text in octave.items() if not main_header(text)}
        texts |= python.with_idle_cells()
        graded = {
            copy.path for name, copy in version.items() if self._context.functions[name].script
        }
        return {
            path: text[:MAX_CODE_CHARACTERS]
            for path, text in texts.items()
            if path not in graded and first_name(path) not in self._context.helpers
        }

    def _explained(
        self, verdicts: Sequence[Verdict], failed: Sequence[Unexplained]
    ) -> list[Verdict]:
        try:
            return self._explainer.explained(verdicts, failed)
        except PyportedError:
            raise
        except Exception as error:  # the scores are settled, so a fault here must not cost them
            warnings.warn(f"the search for a cause failed: {error!r}", stacklevel=1)
            return list(verdicts)

    @cached_property
    def _explainer(self) -> "Explainer":
        from pyported.check.repair.explainer import Explainer  # slow to load, and often not needed

        return Explainer(self._context, self.seed, self.strict)

    def _score(
        self, files: Mapping[str, bytes], python: PythonFiles, version: Version
    ) -> tuple[list[Verdict], list[Unexplained]]:
        answer: Answer
        if next(iter(version.values())).language == "octave":
            answer = OctaveAnswer(self._context, files, version)
        else:
            answer = PythonAnswer(self._context, files, python, version)
        self._context.runner.start(answer.language)
        for name in version:
            if answer.language not in self._context.cases(self._context.functions[name]).languages:
                language = answer.language.title()
                raise InputError(
                    f"{name} cannot be checked in {language}: "
                    f"the assignment's cases for it have a Handle with no {language} text"
                )
        with self._context.runner.one_author(), np.errstate(all="ignore"):
            scoring = Scoring(self._context, answer, version, self.strict)
            return scoring.verdicts(), scoring.unexplained

    def _result(self, scored: ScoredVersion, notes: list[Note]) -> Result:
        version = scored.version
        languages = {copy.language for copy in version.values()}
        return Result(
            assignment=self.assignment.name,
            score=scored.score,
            max_score=round(self.assignment.max_score, 9),
            parts=tuple(scored.verdicts),
            language="".join(languages),
            files=tuple(sorted({copy.path for copy in version.values()})),
            notes=tuple(notes),
            seed=self.seed,
            strict=self.strict,
            versions=self._context.runner.versions(languages),
        )


def python_scripts(python: PythonFiles, assignment: Assignment) -> Iterator[Copy]:
    """The Python files and notebooks that are named after one of the assignment's scripts."""
    scripts = {loose(function.name) for function in assignment.functions if function.script}
    for path in python.texts if scripts else ():
        name, text = stem_of(path), python.texts[path]
        if loose(name) in scripts:
            slow_imports = ("scipy.optimize",) if "scipy" in text else ()
            yield Copy("python", path, name, None, text, slow_imports=slow_imports)


def find_copies(
    files: Mapping[str, bytes], python: PythonFiles, names: Collection[str]
) -> list[Copy]:
    """Every definition, in either language, of the functions with these loose names."""
    return [*octave_copies(files, names), *python.copies(names)]
