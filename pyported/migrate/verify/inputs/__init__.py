"""The inputs on which a function is traced and checked."""

from collections.abc import Sequence

from pyported.assignments import Assignment
from pyported.migrate.verify.inputs.answers import guessed_answers
from pyported.migrate.verify.inputs.callers import Callers
from pyported.migrate.verify.inputs.function_inputs import FunctionInputs, Input
from pyported.migrate.verify.octave_runner import OctaveRunner

__all__ = ["FunctionInputs", "Input", "InputSet"]


class InputSet(dict[str, FunctionInputs]):
    """The inputs of a folder's functions, by name. Each function starts with none."""

    def __init__(self, octave: OctaveRunner, assignment: Assignment | None, seed: int) -> None:
        self.callers = Callers(octave)
        self._octave = octave
        self._graded = {each.name: each for each in assignment.functions} if assignment else {}
        self._seed = seed

    def answer_lists(self, name: str) -> list[Sequence[str]]:
        """What to type in each run of a file. The first list is used wherever no other is named."""
        if guessed := guessed_answers(self._octave, name):
            self._octave.guessed_answers[name] = guessed[0]
        return [*guessed] or [self._octave.answers_for(name)]

    def guessed_answers(self, name: str) -> Sequence[str]:
        return self._octave.guessed_answers.get(name, ())

    def global_setting(self, name: str) -> str:
        return self._octave.global_settings.get(name, "")

    def __missing__(self, name: str) -> FunctionInputs:
        graded = self._graded.get(name)
        self[name] = FunctionInputs(name, graded, self._octave, self.callers, self._seed)
        return self[name]
