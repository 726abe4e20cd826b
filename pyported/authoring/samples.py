"""Stored cases with their outputs: a handout has these instead of solutions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numpy.random import Generator

from pyported.assignments import Case, Function
from pyported.assignments.model import Cases, StoredOutputs
from pyported.observe.task import UNSET
from pyported.values import Value
from pyported.values.compare import plain
from pyported.values.predicates import is_numeric_array
from pyported.values.text import describe


def has_one_answer(function: Function) -> bool:
    """Whether no case can differ from another, so that a sample would give the answer away."""
    return not function.task.case_inputs


def form_of(value: Value) -> str:
    """What a handout tells of an output that it must not show."""
    if isinstance(value, str) and value == UNSET:
        return UNSET
    return describe(plain(value)) if is_numeric_array(plain(value)) else "text or other data"


def same_form(args: object, expected: Sequence[Value], actual: Sequence[Value]) -> bool:
    """The Rule for outputs of which only the ``form_of`` is stored."""
    return list(expected) == list(map(form_of, actual))


@dataclass(frozen=True)
class Sample:
    case: Case
    expected: tuple[Value, ...]
    starter: tuple[Value, ...] = ()
    # By the mistake's key. One that crashes on this case has no entry.
    mistaken: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)


class Samples:
    """One function's samples, in a list for each of its parts."""

    def __init__(self, *parts: Sequence[Sample]) -> None:
        self._parts = parts
        self._by_case = {id(sample.case.args): sample for part in parts for sample in part}
        self.solution = StoredOutputs({key: each.expected for key, each in self._by_case.items()})
        self.starter = StoredOutputs({key: each.starter for key, each in self._by_case.items()})

    def cases(self, part: int = 0) -> Cases:
        def stored(rng: Generator) -> list[Case]:
            return [sample.case for sample in self._parts[part]]

        return stored

    def wrong(self, mistake: str) -> StoredOutputs:
        known = self._by_case.items()
        return StoredOutputs(
            {key: s.mistaken[mistake] for key, s in known if mistake in s.mistaken}
        )
