"""Stored cases with their outputs: what a handout has in the place of solutions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numpy.random import Generator

from pyported.assignments import Case
from pyported.assignments.model import Cases
from pyported.values import Value


@dataclass(frozen=True)
class Sample:
    case: Case
    expected: tuple[Value, ...]
    starter: tuple[Value, ...] = ()
    # By the mistake's key. One that crashes on this case has no entry.
    mistaken: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)


class _LookUp:
    """Stands where a function would. It knows a case by its identity, as handles have no other."""

    def __init__(self, outputs: Mapping[int, tuple[Value, ...]]) -> None:
        self._outputs = outputs

    def outputs_for(self, args: tuple[Value, ...]) -> tuple[Value, ...]:
        return self._outputs[id(args)]

    def __call__(self, *args: Value) -> Value:
        raise LookupError("a handout knows the outputs of its own sample cases only")


class Samples:
    """One function's samples, in a list for each of its parts."""

    def __init__(self, *parts: Sequence[Sample]) -> None:
        self._parts = parts
        self._by_case = {id(sample.case.args): sample for part in parts for sample in part}
        self.solution = _LookUp({key: each.expected for key, each in self._by_case.items()})
        self.starter = _LookUp({key: each.starter for key, each in self._by_case.items()})

    def cases(self, part: int = 0) -> Cases:
        def stored(rng: Generator) -> list[Case]:
            return [sample.case for sample in self._parts[part]]

        return stored

    def wrong(self, mistake: str) -> _LookUp:
        known = self._by_case.items()
        return _LookUp({key: s.mistaken[mistake] for key, s in known if mistake in s.mistaken})
