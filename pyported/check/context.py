"""What every submission to one assignment is checked with."""

from pyported.assignments import Assignment, Function
from pyported.assignments.reference import Reference
from pyported.assignments.solutions import helper_files
from pyported.check.diagnosis import Catalogue
from pyported.check.question import Paper, set_questions
from pyported.runners import Runner


class Context:
    def __init__(self, assignment: Assignment, runner: Runner, seed: int) -> None:
        self.assignment = assignment
        self.runner = runner
        self.reference = Reference(assignment, runner)
        self.catalogue = Catalogue(self.reference)
        self.functions = {function.name: function for function in assignment.functions}
        self.helpers = helper_files(assignment)
        self._seed = seed
        self._papers: dict[str, Paper] = {}

    def paper(self, function: Function) -> Paper:
        if function.name not in self._papers:
            questions = set_questions(function, self.reference, self._seed)
            self._papers[function.name] = Paper(function, questions)
        return self._papers[function.name]
