"""What every submission to one assignment is checked with."""

from pyported.assignments import Assignment, Function
from pyported.assignments.reference import Reference
from pyported.assignments.solutions import helper_files
from pyported.check.cases import FunctionCases
from pyported.check.diagnosis import MistakeCatalogue
from pyported.runners import Runner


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

    def cases(self, function: Function) -> FunctionCases:
        """The function's cases for this seed, with the reference's outputs."""
        if function.name not in self._cases:
            self._cases[function.name] = FunctionCases(function, self.reference, self._seed)
        return self._cases[function.name]
