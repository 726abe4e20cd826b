"""Cases that were not graded. A repair or a condition counts only if it holds on these too."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, permutations

import numpy as np

from pyported.assignments import Case, draw_cases
from pyported.cases import Solved
from pyported.cases.properties import SharedProperties
from pyported.cases.select import Selector
from pyported.cases.solution import Solution
from pyported.cases.vetting import FreshCases
from pyported.check.cases import PartCases
from pyported.check.context import Context
from pyported.check.repair.shrink import cut_to, solvable
from pyported.errors import AssignmentError
from pyported.runners import Outcome

WANTED = 40
ENOUGH = 5  # with fewer, nothing is claimed
_OTHER_SEEDS = 6
_MOST_SMALL = 24
_PAIRED = 6
_CUTS = 20  # that are looked at, for each size


def fresh_cases(
    context: Context, graded: PartCases, limits: SharedProperties, seed: int
) -> PartCases:
    """New cases inside the task, with their expected outputs. There may be none.

    They come from the part's generator on other seeds or, where its cases are fixed, are drawn as
    ``init`` draws them. The smallest inputs come first, as repairs often break on those alone.
    """
    selector = Selector(known=(case.args for case in graded.drawn))
    fresh = replace(graded, drawn=(), expected=())
    with suppress(AssignmentError):  # a fault on a seed that nobody grades with
        seeds = range(seed + 1, seed + 1 + _OTHER_SEEDS)
        drawn = chain.from_iterable(draw_cases(graded.function, graded.part, n) for n in seeds)
        new = (case for case in drawn if not case.edge and selector.is_new(case.args))
        cases = list(islice(new, WANTED))
        if len(cases) < len(graded.ordinary) or len(cases) < ENOUGH:
            drafted = _drafted(context, _widest_like(context, graded), seed)
            cases += [case for case in drafted if selector.is_new(case.args)]
        fresh = solved(context, graded, cases)
        least = [case for case in _smallest(graded, limits) if selector.is_new(case.args)]
        small = solvable(context, graded, least[:_MOST_SMALL])
        fresh = replace(
            fresh, drawn=[*small.drawn, *cases], expected=[*small.expected, *fresh.expected]
        )
    return fresh


def _widest_like(context: Context, graded: PartCases) -> PartCases:
    """Of the parts with these cases, the one with most outputs. What is drawn for it serves all."""
    parts = context.cases(graded.function).parts
    alike = (each for each in parts if each.part.cases == graded.part.cases)
    return max(alike, key=lambda each: max(each.positions))


def _smallest(graded: PartCases, limits: SharedProperties) -> Iterator[Case]:
    """The graded cases cut down to no element, one and two, as far as the task allows that."""
    if not graded.returning or graded.part.rule:
        return
    for size in 0, 1, 2:
        cuts = (
            graded.drawn[number].with_args(args)
            for number in graded.returning
            for args in cut_to(graded.drawn[number].args, size)
        )
        inside = (case for case in islice(cuts, _CUTS) if not limits.broken_by(case.args))
        yield from islice(inside, _MOST_SMALL // 2 if size else 2)


def is_needed(context: Context, graded: PartCases, limits: SharedProperties, position: int) -> bool:
    """Whether two calls that differ only in this argument are known to have different results."""
    numbers = [n for n in graded.returning if position < len(graded.drawn[n].args)]
    for number, other in permutations(numbers[:_PAIRED], 2):
        args, value = graded.drawn[number].args, graded.drawn[other].args[position]
        changed = (*args[:position], value, *args[position + 1 :])
        if not limits.broken_by(changed):
            for expected in solvable(context, graded, [Case(*changed)]).expected:
                if not graded.agrees(number, graded.expected[number], Outcome(expected)):
                    return True
    return False


def solved(context: Context, like: PartCases, cases: Sequence[Case]) -> PartCases:
    """The same part with other cases. Raises AssignmentError if the reference fails on one."""
    unsolved = replace(like, drawn=cases, expected=())
    if not cases:
        return unsolved
    expected = context.reference.solve(like.function, unsolved.calls, unsolved.raising)
    return replace(unsolved, expected=expected)


@lru_cache(maxsize=16)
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
