"""What every submission to one assignment is checked with."""

from functools import cached_property

from pyported.assignments import Assignment, Function
from pyported.assignments.reference import Reference
from pyported.assignments.solutions import helper_files
from pyported.check.cases import FunctionCases
from pyported.check.diagnosis import MistakeCatalogue
from pyported.files.text import decode_text
from pyported.runners import Runner
from pyported.runners.matlab.string_inputs import makes_strings


class Context:
    """An assignment with its reference, cases and known mistakes, each worked out once."""

    def __init__(self, assignment: Assignment, runner: Runner, seed: int) -> None:
        self.assignment = assignment
        self.runner = runner
        self.reference = Reference(assignment, runner)
        self.catalogue = MistakeCatalogue(self.reference)
        self.functions = {function.name: function for function in assignment.functions}
        self.helpers = helper_files(assignment)
        self._seed = seed
        self._cases: dict[str, FunctionCases] = {}

    @cached_property
    def passes_strings(self) -> bool:
        """Whether the text in its cases may have been MATLAB strings in its drivers."""
        paths = (self.assignment.folder / driver for driver in self.assignment.drivers)
        drivers = (path for path in paths if path.suffix == ".m" and path.is_file())
        return any(makes_strings(decode_text(path.read_bytes())) for path in drivers)

    def cases(self, function: Function) -> FunctionCases:
        """The function's cases for this seed, with the reference's outputs."""
        if function.name not in self._cases:
            self._cases[function.name] = FunctionCases(function, self.reference, self._seed)
        return self._cases[function.name]
