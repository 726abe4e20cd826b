"""A part's cases with their expected outputs, and the marking of answers to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyported.assignments import Case, Function, Part, draw_cases
from pyported.assignments.reference import Reference
from pyported.runners import Call, Job, Outcome
from pyported.values import Handle, Value
from pyported.values.compare import difference, plain
from pyported.values.convert import to_python
from pyported.values.predicates import is_cell, is_numeric_array


@dataclass(frozen=True, eq=False)
class Question:
    function: Function
    part: Part
    cases: Sequence[Case]  # those inside the task first
    expected: Sequence[tuple[Value, ...]]

    @cached_property
    def positions(self) -> tuple[int, ...]:
        return self.function.positions(self.part)

    @cached_property
    def calls(self) -> list[Call]:
        return [Call(case.args, max(self.positions) + 1) for case in self.cases]

    @cached_property
    def ordinary(self) -> range:
        """The numbers of the cases inside the task."""
        return range(sum(not case.edge for case in self.cases))

    def graded(self, values: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(plain(values[position]) for position in self.positions)

    def answered(self, outcome: Outcome) -> bool:
        return len(outcome.values) > max(self.positions)

    def agrees(self, number: int, expected: tuple[Value, ...], outcome: Outcome) -> bool:
        """Whether, on the case with this number, the outcome passes for ``expected``."""
        if not self.answered(outcome):
            return False
        if self.part.rule is None:
            return not any(self.differs(expected[at], outcome.values[at]) for at in self.positions)
        arguments = tuple(map(to_python, self.cases[number].args))
        try:
            with np.errstate(all="ignore"):
                return bool(
                    self.part.rule(arguments, self.graded(expected), self.graded(outcome.values))
                )
        except Exception:
            return False  # an answer of a size or kind that the rule cannot even work with

    def differs(self, expected: Value, actual: Value) -> bool:
        if is_cell(actual) and actual.size and is_numeric_array(plain(expected)):
            return True  # numbers in a cell are of no use to the code that calls it
        return difference(expected, actual, self.part.tolerance) is not None

    def mark(self, outcomes: Sequence[Outcome]) -> "Marks":
        wrong = [
            number
            for number, outcome in enumerate(outcomes)
            if not self.agrees(number, self.expected[number], outcome)
        ]
        return Marks(self, outcomes, wrong)


@dataclass(frozen=True)
class Marks:
    question: Question
    outcomes: Sequence[Outcome]
    wrong: Sequence[int]  # the numbers of the cases failed

    @property
    def right_inside_task(self) -> bool:
        return not self.wrong or self.wrong[0] not in self.question.ordinary

    @property
    def costly(self) -> Sequence[int]:
        """The failed cases inside the task, or else the failed edge cases."""
        return [number for number in self.wrong if number in self.question.ordinary] or self.wrong

    def passes(self, strict: bool) -> bool:
        return not self.wrong if strict else self.right_inside_task


def set_questions(function: Function, reference: Reference, seed: int) -> list[Question]:
    questions = []
    drawn: dict[object, list[Case]] = {}
    for part in function.parts:
        if part.cases not in drawn:
            drawn[part.cases] = draw_cases(function, part, seed)
        cases = sorted(drawn[part.cases], key=lambda case: bool(case.edge))
        calls = Question(function, part, cases, []).calls
        questions.append(Question(function, part, cases, reference.solve(function, calls)))
    return questions


class Paper:
    """All the calls of one function. Edge cases come last, so that one that hangs costs no more."""

    def __init__(self, function: Function, questions: Sequence[Question]) -> None:
        self.function = function
        self.questions = questions
        slots = [(q, number) for q in questions for number in range(len(q.cases))]
        self._slots = sorted(slots, key=lambda slot: slot[1] not in slot[0].ordinary)
        self.calls = tuple(question.calls[number] for question, number in self._slots)
        self.job = Job(function.name, self.calls, function.seconds)  # encoded once for a class

    @cached_property
    def languages(self) -> set[str]:
        """Those in which every function among the arguments is written out."""
        handles = [arg for call in self.calls for arg in call.args if isinstance(arg, Handle)]
        return {name for name in ("octave", "python") if all(getattr(h, name) for h in handles)}

    def mark(self, outcomes: Sequence[Outcome]) -> list[Marks]:
        by_slot = dict(zip(self._slots, outcomes, strict=True))
        return [
            question.mark([by_slot[question, number] for number in range(len(question.cases))])
            for question in self.questions
        ]
