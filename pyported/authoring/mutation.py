"""Mutation testing: find the small changes to a solution that some cases do not notice."""

from collections.abc import Sequence

from pyported.assignments import Part
from pyported.cases import Solved
from pyported.cases.mutants import Mutant
from pyported.cases.solution import Solution
from pyported.check.cases import PartCases
from pyported.values.walk import element_count

SECOND_TRIED = 4  # most mutants fail any case, so one case is tried first, and then this many


class Mutation:
    """Tries cases on the mutants that are left. One is caught if it would lose a point."""

    def __init__(self, solution: Solution, mutants: Sequence[Mutant]) -> None:
        self._solution = solution
        self.survivors = list(mutants)
        self.tried = len(self.survivors)

    def run(self, cases: Sequence[Solved], parts: Sequence[Part] = ()) -> None:
        """Take the mutants that fail one of these cases off the ``survivors``."""
        rest = sorted(cases, key=_strangeness)
        first = [rest.pop(len(rest) // 4)] if rest else []  # small, but not the trivial case
        step = max(1, len(rest) // SECOND_TRIED)
        second = rest[::step]
        del rest[::step]
        for batch in (first, second, rest):
            caught = self.catching(batch, parts)
            self.survivors = [each for each in self.survivors if each not in caught]

    def catching(
        self, cases: Sequence[Solved], parts: Sequence[Part] = ()
    ) -> dict[Mutant, list[Solved]]:
        """For each survivor that fails some of the cases, those cases: the plainest first.

        They are judged by ``parts``, or else by all the function's parts.
        """
        function = self._solution.function
        drawn, expected = [each.case for each in cases], [each.values for each in cases]
        judges = [PartCases(function, part, drawn, expected) for part in parts or function.parts]
        found = {}
        runs = self._solution.run_mutants(self.survivors, [case.args for case in drawn])
        for mutant, outcomes in runs.items():
            # The calls after a hang were never made.
            made = next((at + 1 for at, got in enumerate(outcomes) if got.cut_short), None)
            wrong = {number for judge in judges for number in judge.compare(outcomes[:made]).wrong}
            if wrong:
                found[mutant] = sorted((cases[at] for at in sorted(wrong)), key=_strangeness)
        return found


def _strangeness(solved: Solved) -> tuple[bool, int]:
    return bool(solved.case.edge), element_count(solved.case.args)
