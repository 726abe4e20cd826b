"""Find cases that an answer fails if it ignores a number which is the same in all the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyported.assignments import Case
from pyported.cases import Solved
from pyported.cases.edges import place_name
from pyported.cases.fixed_numbers import FixedNumber, fixed_numbers
from pyported.cases.solution import Solution
from pyported.cases.vetting import FreshCases
from pyported.check.cases import PartCases
from pyported.values.walk import as_held

WANTED = 2  # for each number, so that no answer passes by the luck of one case
ROUNDS = 3
TRIES_TO_VALIDATE = 4


def cases_that_need(
    number: FixedNumber, solution: Solution, fresh: FreshCases, known: Sequence[Solved], tries: int
) -> list[Solved]:
    """New cases whose results depend on ``number``, if too few of those ``known`` do.

    Each round tries at most ``tries`` calls.
    """
    scored = [each for each in known if not (each.case.edge or each.case.raises)]
    missing = WANTED - len(_needing(number, solution, scored))
    found: list[Solved] = []
    for _ in range(ROUNDS):
        if len(found) >= missing:
            break
        candidates = fresh.with_another(number, scored, tries)
        found += fresh.stable(_needing(number, solution, candidates)[: 3 * WANTED])
    return found[: max(missing, 0)]


def ignorable(solution: Solution, parts: Sequence[PartCases]) -> Iterator[tuple[str, Case]]:
    """Each argument with a number that matters but never changes, and a case that changes it."""
    if any(each.part.rule or each.part.cases for each in parts):
        return  # they may be written for the assignment's own cases alone
    cases = [parts[0].drawn[at] for at in parts[0].returning]
    if solution.program.language == "octave":
        cases = [case.with_args(as_held(case.args)) for case in cases]
    if not (numbers := fixed_numbers([case.args for case in cases])):
        return
    seconds, outcomes = solution.timed([case.args for case in cases])
    solution = replace(solution, seconds=seconds)
    known = [Solved(case, got.values) for case, got in zip(cases, outcomes, strict=True)]
    fresh = FreshCases(solution, known, np.random.default_rng(1))
    for number in numbers:
        for found in cases_that_need(number, solution, fresh, known, TRIES_TO_VALIDATE)[:1]:
            yield place_name(number.address[:1], solution.function.inputs), found.case


def _needing(number: FixedNumber, solution: Solution, cases: Sequence[Solved]) -> list[Solved]:
    """The cases that the solution itself fails when it is given the fixed value."""
    changed = [each for each in cases if number.is_changed_in(each.case.args)]
    if not changed:
        return []
    outcomes = solution.run([number.restored_in(each.case.args) for each in changed])
    drawn, expected = [each.case for each in changed], [each.values for each in changed]
    function = solution.function
    judges = (PartCases(function, part, drawn, expected) for part in function.parts)
    wrong = {at for judge in judges for at in judge.compare(outcomes).wrong}
    return [changed[at] for at in sorted(wrong)]
