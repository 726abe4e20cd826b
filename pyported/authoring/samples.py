"""Stored cases with their outputs: a handout has these instead of solutions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numpy.random import Generator

from pyported.assignments import Case
from pyported.assignments.model import Cases, StoredOutputs
from pyported.values import Value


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
