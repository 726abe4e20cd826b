"""A function's cases with their expected outputs, and the comparison of an answer with them."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyported.assignments import Case, Function, Part, draw_cases
from pyported.assignments.error_location import located_errors
from pyported.assignments.reference import Reference
from pyported.check.failed_rules import answer_explains
from pyported.check.rules import broken_rule
from pyported.errors import RunnerError
from pyported.observe.effects import Effect, effect_difference
from pyported.runners import Call, Job, Outcome
from pyported.values import Handle, OctaveValue, Value
from pyported.values.compare import class_difference, difference, plain
from pyported.values.convert import to_python
from pyported.values.predicates import is_cell, is_numeric_array
from pyported.values.tolerance import Tolerance

_MOST_REMEMBERED = 256


@dataclass(frozen=True, eq=False)
class PartCases:
    """One part's cases for one seed. A case's number is its place in ``drawn``."""

    function: Function
    part: Part
    drawn: Sequence[Case]  # the ordinary cases, then the edge cases
    expected: Sequence[tuple[Value, ...]]  # the reference's outputs on each

    @cached_property
    def positions(self) -> tuple[int, ...]:
        """Which of the function's outputs the part grades, counted from 0."""
        return tuple(map(self.function.outputs.index, self.part.outputs or self.function.outputs))

    @cached_property
    def calls(self) -> list[Call]:
        """A call for each case, which asks a function for no more outputs than the part needs.

        A script sets all its variables anyway, so one run of it serves every part.
        """
        count = len(self.function.outputs) if self.function.script else max(self.positions) + 1
        return [Call(case.args, count) for case in self.drawn]

    @cached_property
    def ordinary(self) -> range:
        """The numbers of the cases inside the task: all but the edge cases."""
        return range(sum(not case.edge for case in self.drawn))

    @cached_property
    def raising(self) -> frozenset[int]:
        """The numbers of the cases that must raise an error. They have no expected outputs."""
        return frozenset(number for number, case in enumerate(self.drawn) if case.raises)

    @cached_property
    def returning(self) -> list[int]:
        """The numbers of the cases inside the task that have expected outputs."""
        return [number for number in self.ordinary if number not in self.raising]

    @cached_property
    def sizes(self) -> list[int]:
        """The elements in each case's arguments. Text, a struct or a handle counts as one."""
        return [sum(getattr(plain(arg), "size", 1) for arg in case.args) for case in self.drawn]

    def graded(self, values: tuple[Value, ...]) -> tuple[OctaveValue, ...]:
        """Those of a call's outputs that the part grades, in the form that a Rule gets."""
        return tuple(plain(values[position]) for position in self.positions)

    def answered(self, outcome: Outcome) -> bool:
        """Whether the call returned every output that the part grades."""
        return len(outcome.values) > max(self.positions)

    def agrees(self, number: int, expected: tuple[Value, ...], outcome: Outcome) -> bool:
        """Whether the part's rule or tolerance accepts the outcome of a case as ``expected``."""
        if not expected:
            return outcome.raised
        if not self.answered(outcome):
            return False
        if self.part.rule is None:
            pairs = ((expected[at], outcome.values[at]) for at in self.positions)
            return not any(self.differs(*pair, number) for pair in pairs)
        return self._try_rule(number, expected, outcome.values) is True

    def rule_failure(self, number: int, outcome: Outcome) -> BaseException | None:
        """The error that the rule raises on this outcome, unless the outcome's form explains it."""
        expected = self.expected[number]
        if not (self.part.rule and expected and self.answered(outcome)):
            return None
        error = self._try_rule(number, expected, outcome.values)
        if isinstance(error, bool):
            return None
        is_explained = answer_explains(error, self.graded(expected), self.graded(outcome.values))
        return None if is_explained else error

    def _try_rule(
        self, number: int, expected: tuple[Value, ...], actual: tuple[Value, ...]
    ) -> bool | BaseException:
        """Raises if the rule fails on the solution's own outputs too, or the machine fails it."""
        try:
            return self._apply_rule(number, expected, actual)
        except (Exception, SystemExit) as error:
            with located_errors(self.part.rule):
                self._apply_rule(number, self.expected[number], self.expected[number])
            if isinstance(error, OSError):
                raise RunnerError(f"the rule of {self.part.name!r} failed: {error}") from error
            return error

    def _apply_rule(
        self, number: int, expected: tuple[Value, ...], actual: tuple[Value, ...]
    ) -> bool:
        assert self.part.rule
        case = self.drawn[number]
        # Other answers share these values, and a rule may sort one in place.
        outputs = deepcopy((self.graded(expected), self.graded(actual)))
        judged = tuple(map(to_python, case.args)), *outputs
        with np.errstate(all="ignore"):
            if case.slack != 1:
                return bool(self.part.rule(*judged, case.slack))
            return bool(self.part.rule(*judged))

    def tolerance(self, number: int) -> Tolerance:
        """The part's tolerance on this case."""
        return self.function.tolerance(self.part, self.drawn[number])

    def differs(self, expected: Value, actual: Value, number: int | None = None) -> bool:
        tolerance = self.part.tolerance if number is None else self.tolerance(number)
        if isinstance(actual, Effect):
            return bool(effect_difference(expected, actual, tolerance))
        if is_cell(actual) and actual.size and is_numeric_array(plain(expected)):
            return True  # numbers in a cell are of no use to the code that calls it
        if self.part.classes and class_difference(expected, actual):
            return True
        return difference(expected, actual, tolerance) is not None

    def compare(self, outcomes: Sequence[Outcome]) -> "PartRun":
        """Find the wrong ones among the outcomes of ``calls``."""
        wrong = [
            number
            for number, outcome in enumerate(outcomes)
            if not self.agrees(number, self.expected[number], outcome)
        ]
        return PartRun(self, outcomes, wrong)


@dataclass(frozen=True, eq=False)
class PartRun:
    """What one implementation did on each of a part's cases."""

    cases: PartCases
    outcomes: Sequence[Outcome]
    wrong: Sequence[int]  # the numbers of the failed cases, in order
    broken_rule: str = ""  # a sentence on what it uses or fails to use, against the task's rules

    @property
    def right_inside_task(self) -> bool:
        """Whether it failed no case, or only edge cases."""
        return not self.wrong or self.wrong[0] not in self.cases.ordinary

    @property
    def costly(self) -> Sequence[int]:
        """The failed cases inside the task, or else the failed edge cases."""
        return [number for number in self.wrong if number in self.cases.ordinary] or self.wrong

    def passes(self, strict: bool) -> bool:
        """Whether it earns the part's points. With ``strict``, edge cases count too."""
        if self.broken_rule:
            return False
        return not self.wrong if strict else self.right_inside_task

    def share_of_points(self, strict: bool) -> float:
        """What it earns although it fails: nothing, unless the part gives partial credit."""
        part = self.cases.part
        if not part.partial or self.broken_rule:
            return 0
        counted = range(len(self.outcomes)) if strict else self.cases.ordinary
        passed = sum(number not in self.wrong for number in counted)
        # Rounded down, so that a failing answer never gets all the points.
        return math.floor(100 * part.points * passed / len(counted) + 1e-9) / 100


class FunctionCases:
    """The cases of all a function's parts, as one job.

    Edge cases come last in ``calls``, so that a hang on one of them leaves no ordinary case unrun.
    """

    def __init__(self, function: Function, reference: Reference, seed: int) -> None:
        self.function = function
        self.parts = list(_draw_parts(function, reference, seed))
        slots = [(part, number) for part in self.parts for number in range(len(part.drawn))]
        slots.sort(key=lambda slot: slot[1] not in slot[0].ordinary)
        self._calls = {_call_key(part, number): part.calls[number] for part, number in slots}
        self.calls = tuple(self._calls.values())
        ordinary = {_call_key(part, number) for part in self.parts for number in part.ordinary}
        self.ordinary_calls = self.calls[: len(ordinary)]
        self.job = function.job(function.name, self.calls)  # encoded once for a class
        self._compared: dict[tuple[int, ...], list[PartRun]] = {}  # by the outcomes' identities

    @cached_property
    def fullest_job(self) -> Job:
        """Of the calls of each case, only the one that asks for the most outputs."""
        fullest = {id(call.args): call for call in self.calls}
        for call in self.calls:
            if call.nargout > fullest[id(call.args)].nargout:
                fullest[id(call.args)] = call
        return replace(self.job, calls=tuple(fullest.values()))

    @cached_property
    def languages(self) -> set[str]:
        """The languages that can run these cases: every Handle argument has a text in them."""
        handles = [arg for call in self.calls for arg in call.args if isinstance(arg, Handle)]
        return {name for name in ("octave", "python") if all(getattr(h, name) for h in handles)}

    def compare(self, outcomes: Sequence[Outcome]) -> list[PartRun]:
        """Split the outcomes of ``calls`` by part, and find the wrong ones."""
        if not all(outcome.is_shared for outcome in outcomes):
            return self._compare(outcomes)
        # The runs keep their outcomes alive, so no other object can come to have these identities.
        key = tuple(map(id, outcomes))
        if key not in self._compared:
            if len(self._compared) == _MOST_REMEMBERED:
                del self._compared[next(iter(self._compared))]
            self._compared[key] = self._compare(outcomes)
        return self._compared[key]

    def _compare(self, outcomes: Sequence[Outcome]) -> list[PartRun]:
        by_call = dict(zip(self._calls, outcomes, strict=True))
        runs = [
            part.compare([by_call[_call_key(part, number)] for number in range(len(part.drawn))])
            for part in self.parts
        ]
        inside_task = (run.outcomes[number] for run in runs for number in run.cases.ordinary)
        if broken := broken_rule(self.function, inside_task):
            return [replace(run, broken_rule=broken) for run in runs]
        return runs


def _call_key(cases: PartCases, number: int) -> tuple[int, int]:
    """The same for two parts that make the same call of a case, which is then made once."""
    return id(cases.drawn[number]), cases.calls[number].nargout


def _draw_parts(function: Function, reference: Reference, seed: int) -> Iterator[PartCases]:
    # Parts with the same generator share their Case objects, which lets Python call each once.
    drawn: dict[object, list[Case]] = {}
    solved: dict[object, Sequence[tuple[Value, ...]]] = {}
    for part in function.parts:
        if part.cases not in drawn:
            drawn[part.cases] = draw_cases(function, part, seed)
        cases = sorted(drawn[part.cases], key=lambda case: bool(case.edge))
        unsolved = PartCases(function, part, cases, expected=())
        calls = tuple(_call_key(unsolved, number) for number in range(len(cases)))
        if calls not in solved:
            solved[calls] = reference.solve(function, unsolved.calls, unsolved.raising)
        yield replace(unsolved, expected=solved[calls])
