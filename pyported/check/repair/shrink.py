"""A smaller input on which an answer still fails, so that a person can work through it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.invariants import Invariants
from pyported.cases.literals import Literals
from pyported.cases.properties import SharedProperties
from pyported.check.answer import CallingConvention
from pyported.check.cases import PartCases, PartRun
from pyported.check.context import Context
from pyported.runners import Outcome
from pyported.values import Row, Value
from pyported.values.text import case_literal

SMALL_ENOUGH = 40  # characters of input
_ROUNDS = 4
_TRIES = 8  # in a round


def task_limits(cases: PartCases) -> SharedProperties:
    """What all the cases inside the task share, and so what a smaller one must keep."""
    calls = [cases.drawn[number].args for number in cases.returning]
    return SharedProperties(calls, cases.function.inputs, Literals([], [], [], halves=True))


class Shrinker:
    """Serves one part for a whole class, as most answers fail on the same small cases."""

    def __init__(self, context: Context, cases: PartCases, limits: SharedProperties) -> None:
        self._context = context
        self._cases = cases
        self._limits = limits
        self._invariants = Invariants([cases.drawn[number].args for number in cases.returning])
        self._next_to: dict[str, PartCases] = {}  # by the literal of the larger case

    def shrunk(self, run: PartRun, number: int, convention: CallingConvention) -> PartRun | None:
        """The run with a smaller case for failed case ``number``, if one fails alike."""
        cases, smaller = self._cases, None
        case, kind = cases.drawn[number], _kind(run.outcomes[number])
        for _ in range(_ROUNDS):
            if _length(case.args) <= SMALL_ENOUGH or not (tried := self._smaller(case)).drawn:
                break
            after = tried.compare(convention.run(tried.calls))
            at = next((n for n in after.wrong if _kind(after.outcomes[n]) == kind), None)
            if at is None:
                break
            case = tried.drawn[at]
            drawn, expected, outcomes = list(cases.drawn), list(cases.expected), list(run.outcomes)
            drawn[number], expected[number] = case, tried.expected[at]
            outcomes[number] = after.outcomes[at]
            smaller = PartRun(replace(cases, drawn=drawn, expected=expected), outcomes, run.wrong)
        return smaller

    def _smaller(self, case: Case) -> PartCases:
        """A few shorter cases inside the task, the shortest first."""
        key = f"{case.slack} {case_literal(case.args)}"
        if key not in self._next_to:
            length = _length(case.args)
            shorter = (args for args in _simpler(case.args) if _length(args) < length)
            inside = islice(filter(self._is_inside, shorter), _TRIES)
            cases = [case.with_args(each) for each in sorted(inside, key=_length)]
            self._next_to[key] = solvable(self._context, self._cases, cases)
        return self._next_to[key]

    def _is_inside(self, args: Args) -> bool:
        return self._invariants.hold_in(args) and not self._limits.broken_by(args)


def _kind(outcome: Outcome) -> object:
    return outcome.timeout, bool(outcome.values), outcome.error and outcome.error.stack[:1]


def _length(args: Args) -> int:
    return sum(len(case_literal(arg)) for arg in args)


def solvable(context: Context, like: PartCases, cases: list[Case]) -> PartCases:
    """Those of the cases for which the reference gives finite results."""
    calls = replace(like, drawn=cases).calls
    outcomes = context.reference.outcomes(like.function, calls, range(len(calls))) if calls else []
    kept = [
        (case, outcome.values)
        for case, outcome in zip(cases, outcomes, strict=True)
        if like.answered(outcome) and all(map(_is_finite, outcome.values))
    ]
    return replace(like, drawn=[case for case, _ in kept], expected=[got for _, got in kept])


def _is_finite(value: Value) -> bool:
    is_real = isinstance(value, np.ndarray | float) and np.asarray(value).dtype == float
    return not is_real or bool(np.isfinite(np.asarray(value)).all())


def _simpler(args: Args) -> Iterator[Args]:
    """The arguments with rounder numbers, or with all their sides of one length cut alike."""
    yield from (tuple(_rounded(arg, digits) for arg in args) for digits in (0, 1))
    lengths = sorted({length for arg in args for length in _shape(arg) if length > 1}, reverse=True)
    for length in lengths:
        half, places = (length + 1) // 2, range(length)
        cuts = [places[:3], places[:half], places[-half:], places[:-1], places[1:]]
        for kept in dict.fromkeys(cut for cut in cuts if len(cut) < length):
            yield tuple(_cut(arg, length, slice(kept.start, kept.stop)) for arg in args)


def cut_to(args: Args, size: int) -> Iterator[Args]:
    """The arguments with all their sides of one length cut to ``size``, from either end."""
    for length in sorted({length for arg in args for length in _shape(arg) if length > size}):
        for kept in slice(size), slice(length - size, length):
            yield tuple(_cut(arg, length, kept) for arg in args)


def _shape(value: Value) -> tuple[int, ...]:
    if isinstance(value, Row):
        return np.shape(value.values)
    return (len(value),) if isinstance(value, list | tuple) else getattr(value, "shape", ())


def _cut(value: Value, length: int, kept: slice) -> Value:
    if isinstance(value, Row):
        return Row(np.asarray(_cut(np.asarray(value.values), length, kept)))
    if isinstance(value, np.ndarray) and value.ndim:
        return value[tuple(kept if side == length else slice(None) for side in value.shape)]
    if isinstance(value, list | tuple) and len(value) == length:
        return value[kept]
    return value


def _rounded(value: Value, digits: int) -> Value:
    if isinstance(value, Row):
        return Row(np.asarray(_rounded(np.asarray(value.values), digits)))
    if isinstance(value, np.ndarray) and value.dtype == float and value.size > 1:
        return np.round(value, digits) + 0.0
    return value
