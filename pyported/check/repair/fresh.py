"""Cases that were not graded. A repair or a condition counts only if it holds on these too."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from pyported.assignments import Case, draw_cases
from pyported.cases import Solved
from pyported.cases.select import Selector
from pyported.cases.solution import Solution
from pyported.cases.vetting import FreshCases
from pyported.check.cases import PartCases
from pyported.check.context import Context
from pyported.errors import AssignmentError

WANTED = 40
ENOUGH = 5  # with fewer, nothing is claimed
_OTHER_SEEDS = 6


def fresh_cases(context: Context, graded: PartCases, seed: int) -> PartCases:
    """New cases inside the task, with their expected outputs. There may be none.

    They come from the part's generator on other seeds or, where its cases are fixed, are drawn as
    ``init`` draws them.
    """
    selector = Selector(known=(case.args for case in graded.drawn))
    fresh = replace(graded, drawn=(), expected=())
    with suppress(AssignmentError):  # a fault on a seed that nobody grades with
        seeds = range(seed + 1, seed + 1 + _OTHER_SEEDS)
        drawn = chain.from_iterable(draw_cases(graded.function, graded.part, n) for n in seeds)
        new = (case for case in drawn if not case.edge and selector.is_new(case.args))
        cases = list(islice(new, WANTED))
        if len(cases) < len(graded.ordinary) or len(cases) < ENOUGH:
            cases += [
                case for case in _drafted(context, graded, seed) if selector.is_new(case.args)
            ]
        fresh = solved(context, graded, cases)
    return fresh


def solved(context: Context, like: PartCases, cases: Sequence[Case]) -> PartCases:
    """The same part with other cases. Raises AssignmentError if the reference fails on one."""
    unsolved = replace(like, drawn=cases, expected=())
    if not cases:
        return unsolved
    expected = context.reference.solve(like.function, unsolved.calls, unsolved.raising)
    return replace(unsolved, expected=expected)


def _drafted(context: Context, graded: PartCases, seed: int) -> list[Case]:
    function = graded.function
    found = None if function.solution else context.reference.source(function)
    own = [Solved(graded.drawn[number], graded.expected[number]) for number in graded.returning]
    if not found or not any(each.case.args for each in own):
        return []
    program, file = found
    overrides = context.assignment.python_helpers if program.language == "python" else {}
    solution = Solution(context.runner, program, file, function, overrides, function.seconds)
    instructors = [each for each in own if not each.case.drafted] or own
    source = FreshCases(solution, instructors, np.random.default_rng([seed, 1]))
    varied = [each for each in source.varied(WANTED) if not each.case.edge]
    cases = [*source.redrawn(WANTED // 3), *source.stable(varied)]
    return [each.case for each in cases if not each.case.edge]
