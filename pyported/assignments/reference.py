"""Run an assignment's own code: its reference solutions and its known wrong ones."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from pyported.assignments.error_location import located_errors
from pyported.assignments.loading import FILE_NAME
from pyported.assignments.model import Assignment, Function, Mistake, StoredOutputs
from pyported.assignments.solutions import helper_files, octave_solution, solution_files
from pyported.errors import AssignmentError, InputError
from pyported.files.own_files import read_file
from pyported.files.text import decode_text
from pyported.runners import Call, Failure, Language, Outcome, Program, Runner
from pyported.runners.current_folder import beside_its_data
from pyported.runners.loader import Project
from pyported.runners.matlab.choice import Results, choose_dialect
from pyported.runners.octave_packages import package_advice
from pyported.syntax.python import read_top_level
from pyported.values import Value
from pyported.values.convert import from_python, to_python
from pyported.values.text import octave_literal


class Reference:
    """A Python callable runs in this process. A solution in a file runs through the runner."""

    def __init__(self, assignment: Assignment, runner: Runner) -> None:
        self._assignment = assignment
        self._runner = runner
        self._borrowed: dict[str, Callable[..., Value]] = {}

    @cached_property
    def octave(self) -> Program:
        return beside_its_data(octave_solution(self._assignment))

    def solve(
        self, function: Function, calls: Sequence[Call], raising: Container[int] = ()
    ) -> list[tuple[Value, ...]]:
        """The right outputs for each call. Those whose numbers are in ``raising`` have none.

        Raises AssignmentError if the solution fails, or raises no error where it must.
        """
        outcomes = self.outcomes(function, calls, raising)
        for number, (call, outcome) in enumerate(zip(calls, outcomes, strict=True)):
            is_solved = outcome.raised if number in raising else len(outcome.values) >= call.nargout
            if not is_solved:
                raise self._unsolved(function, call, outcome, number in raising)
        return [outcome.values for outcome in outcomes]

    def outcomes(
        self, function: Function, calls: Sequence[Call], raising: Container[int]
    ) -> list[Outcome]:
        """What the solution does. An error is an outcome on the calls in ``raising``."""
        if solution := function.solution:
            with located_errors(solution):
                return [
                    attempt(solution, call) if number in raising else _call(solution, call)
                    for number, call in enumerate(calls)
                ]
        if f"{function.name}.m" in self.octave.files:
            outcomes = self._run(self.octave, function.name, function, calls)
            if self._assignment.format > 1:
                self._require_one_reading(function, calls, outcomes)
            return outcomes
        if file := self._python_file(function):
            return self._run(self._python, f"{file.name}:{function.name}", function, calls)
        folders = ", ".join(map(str, self._assignment.solutions))
        raise AssignmentError(
            f"{self._assignment.folder / FILE_NAME}: no solution defines {function.name}: put "
            f"{function.name}.m or a .py file in {folders}"
        )

    def _require_one_reading(
        self, function: Function, calls: Sequence[Call], outcomes: Sequence[Outcome]
    ) -> None:
        """Raise AssignmentError if the expected values depend on a dialect that nobody chose."""

        def results(ran: Sequence[Outcome]) -> Results:
            return {at: list(each.values) if each.returned else None for at, each in enumerate(ran)}

        def rerun(changed: Mapping[str, bytes]) -> Results:
            program = replace(self.octave, files={**self.octave.files, **changed})
            return results(self._run(program, function.name, function, calls))

        try:
            choice = choose_dialect(self.octave.files, results(outcomes), rerun)
        except InputError as error:
            raise AssignmentError(str(error)) from None
        if choice:
            raise AssignmentError(f"{choice.cause}. {choice.remedy}")

    def source(
        self, function: Function, language: Language | None = None
    ) -> tuple[Program, str] | None:
        """The program and the file that solve the function in this language, or else in either."""
        if language != "python" and f"{function.name}.m" in self.octave.files:
            return self.octave, f"{function.name}.m"
        if language != "octave" and (file := self._python_file(function)):
            return self._python, file.name
        return None

    def run_mistake(
        self, function: Function, mistake: Mistake, calls: Sequence[Call]
    ) -> list[Outcome]:
        if callable(mistake.wrong):
            return [attempt(mistake.wrong, call) for call in calls]
        path = self._assignment.folder / mistake.wrong
        if not path.is_file():
            raise AssignmentError(f"{path} is missing: the mistake {mistake.id!r} names it")
        if path.suffix == ".m":
            files = {**self.octave.files, f"{function.name}.m": read_file(path)}
            return self._run(Program("octave", files), function.name, function, calls)
        files = {**self._python.files, "mistaken.py": read_file(path)}
        return self._run(Program("python", files), f"mistaken.py:{function.name}", function, calls)

    def python_function(self, function: Function) -> Callable[..., Value] | None:
        """The Python solution alone, without the rest of its file. None if there is none."""
        if function.solution or function.script or not (file := self._python_file(function)):
            return function.solution
        if function.name not in self._borrowed:
            file, home = file.resolve(), self._assignment.folder.resolve()
            root = home if file.is_relative_to(home) else file.parent  # it may import a helper
            project = Project(root, str(file.relative_to(root)), self._assignment.python_helpers)
            self._borrowed[function.name] = project.function(function.name)
        return self._borrowed[function.name]

    @cached_property
    def _python(self) -> Program:
        return Program("python", helper_files(self._assignment) | solution_files(self._assignment))

    def _python_file(self, function: Function) -> Path | None:
        for place in self._assignment.solutions:
            path = self._assignment.folder / place
            for file in sorted(path.glob("*.py")) if path.is_dir() else [path]:
                if function.script:
                    if file.name == f"{function.name}.py":
                        return file
                elif file.suffix == ".py" and file.is_file():
                    source = read_top_level(decode_text(file.read_bytes()), file.name)
                    if source.definition(function.name):
                        return file
        return None

    def _run(
        self, program: Program, target: str, function: Function, calls: Sequence[Call]
    ) -> list[Outcome]:
        overrides = self._assignment.python_helpers if program.language == "python" else {}
        return self._runner.run(program, [function.job(target, calls, overrides)])[0]

    def _unsolved(
        self, function: Function, call: Call, outcome: Outcome, must_raise: bool
    ) -> AssignmentError:
        place, cause = str(self._assignment.folder / FILE_NAME), "it returns too few outputs"
        if must_raise and outcome.returned:
            cause = "it raises no error"
        elif outcome.timeout:
            cause = f"it takes more than {function.seconds:g} seconds"
        elif error := outcome.error:
            cause = error.message
            place = f"{error.file}, line {error.line}" if error.file else place
            if advice := self._installation_advice(error):
                return AssignmentError(f"{place}: the solution cannot run: {advice}")
        arguments = ", ".join(map(octave_literal, call.args))[:300]
        return AssignmentError(
            f"{place}: the solution fails on {function.name}({arguments}): {cause}. "
            "Correct the solution, or the cases."
        )

    def _installation_advice(self, error: Failure) -> str:
        """What to install, if a solution failed for want of a package. Otherwise empty."""
        if error.identifier == "ModuleNotFoundError":
            return f"{error.message}. Install its package in pyported's environment."
        code = self.octave.files.get(error.file, b"") if error.file.endswith(".m") else b""
        lines = decode_text(code).split("\n")
        return package_advice(error.message, "".join(lines[error.line - 1 : error.line]))


def attempt(function: Callable[..., Value], call: Call) -> Outcome:
    """Call an instructor's Python function in this process. An exception becomes the outcome."""
    try:
        return _call(function, call)
    except (Exception, SystemExit) as error:
        return Outcome(error=Failure(str(error), type(error).__name__))


def _call(function: Callable[..., Value], call: Call) -> Outcome:
    if isinstance(function, StoredOutputs):
        outputs = function.outputs_for(call.args)
        return Outcome(outputs) if outputs else Outcome(error=Failure("no outputs are stored"))
    with np.errstate(all="ignore"):
        returned = function(*map(to_python, call.args))
    return Outcome(tuple(map(from_python, returned if isinstance(returned, tuple) else [returned])))
