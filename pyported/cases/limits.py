"""Which calls stay inside the task that the instructor's own calls show."""

from collections import Counter
from collections.abc import Sequence

from pyported.assignments import Case
from pyported.cases import Args, Solved
from pyported.cases.properties import SharedProperties
from pyported.cases.solution import Solution
from pyported.values import Value
from pyported.values.text import case_literal
from pyported.values.walk import element_count

MAX_MODELS = 200
MAX_REJECTION = 3  # elements, in a result such as false or -1 that says "bad input"


class TaskLimits:
    """A call is inside the task if it has every property that the ``own`` calls share.

    There is one exception. If they give one result for bad input in two places, such as false for
    a negative day and for a vector of years, then checking the input is part of the task. Any other
    number of the wrong kind that gets this result is then inside it too.
    """

    def __init__(self, solution: Solution, own: Sequence[Solved]) -> None:
        self._solution = solution
        # If a loop made very many calls, an even sample of the later ones stands for them.
        self.models = [*own[:MAX_MODELS], *own[MAX_MODELS :: max(1, len(own) // MAX_MODELS)]]
        returning = [each for each in self.models if not each.case.raises]
        self.returning = self.raising = self._shared_by(returning)
        if len(returning) < len(self.models):
            self.raising = self._shared_by(self.models)
        self.rejection = self._rejection(returning)  # as a literal, or "" if there is none
        self.accepted = [each for each in returning if not self.rejects(each)]

    def case(self, args: Args, values: tuple[Value, ...]) -> Case:
        """A drafted case, on which the solution gives ``values``, or none if it raises an error."""
        broken = (self.returning if values else self.raising).broken_by(args)
        if broken and self._is_rejection(values) and self.returning.kinds_broken_by(args):
            broken = ""
        edge = broken and f"unlike the task's calls, in which {broken}"
        return Case(*args, edge=edge, drafted=True, raises=not values)

    def rejects(self, solved: Solved) -> bool:
        """Whether the solution took the case for bad input."""
        return solved.case.raises or self._is_rejection(solved.values)

    def _is_rejection(self, values: tuple[Value, ...]) -> bool:
        return bool(self.rejection) and _brief(values) == self.rejection

    def _shared_by(self, cases: Sequence[Solved]) -> SharedProperties:
        calls = [each.case.args for each in cases]
        return SharedProperties(
            calls, self._solution.function.task.case_inputs, self._solution.literals
        )

    def _rejection(self, cases: Sequence[Solved]) -> str:
        results = [_brief(each.values) for each in cases]
        for result, count in Counter(filter(None, results)).most_common(2):
            if 1 < count < len(cases):
                pairs = list(zip(cases, results, strict=True))
                good = self._shared_by([each for each, got in pairs if got != result])
                bad = (each.case.args for each, got in pairs if got == result)
                spoilt = {frozenset(key[1:] for key in good.kinds_broken_by(args)) for args in bad}
                if len(spoilt - {frozenset()}) > 1:
                    return result
        return ""


def _brief(values: tuple[Value, ...]) -> str:
    """The outputs as a literal if they are small enough to be a rejection, and else ""."""
    return case_literal(values) if values and element_count(values) <= MAX_REJECTION else ""
