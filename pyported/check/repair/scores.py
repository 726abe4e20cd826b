"""How near a candidate's result is to the expected one, from 0 to 1."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyported.check.cases import PartCases
from pyported.check.repair.sketch import (
    ABSENT,
    ERROR,
    NO_RESULT,
    NOT_RUN,
    WIDTH,
    failure,
    flattened,
    sketch,
)
from pyported.runners import Call, Outcome
from pyported.values import Array, Row, Value

RETURNS = 0.25  # the least score of a call that gives a result


class Probe(NamedTuple):
    """One case of one part."""

    cases: PartCases
    number: int

    @property
    def call(self) -> Call:
        return self.cases.calls[self.number]

    @property
    def expected(self) -> tuple[Value, ...]:
        return self.cases.expected[self.number]

    @property
    def size(self) -> int:
        """How many numbers and texts its arguments hold."""
        return int(sum(each[0] for each in _argument_sketches(self)))

    @property
    def largest_argument(self) -> list[float]:
        """Its sketch."""
        return max(_argument_sketches(self), default=failure(NOT_RUN))


class Tried(NamedTuple):
    """For each candidate and probe, a score and the record that it comes from."""

    scores: Array
    records: Array
    work: float


class Scorer:
    """Scores records. ``as_returned`` gives an expected output as the student's code holds it."""

    def __init__(self, as_returned: Callable[[Probe, int], Value] | None = None) -> None:
        self._as_returned = as_returned or (lambda probe, at: probe.expected[at])
        self._target = lru_cache(maxsize=1024)(self._make_target)

    def of_records(self, records: Array, probes: Sequence[Probe]) -> Array:
        targets = np.array([*map(self._target, probes)])
        right, (slack, backwards, unchanged) = targets[:, :WIDTH], targets[:, WIDTH:].T
        count, total, weighted = np.moveaxis(records[..., :3], -1, 0)
        has_size = count == right[:, 0]
        likeness = _likeness(records[..., 3:], right[:, 3:], slack[:, None])
        has_items = has_size & (abs(total - right[:, 1]) <= slack)
        grades: list[tuple[Array, Array | float]] = [
            (has_size & (abs(weighted - right[:, 2]) <= slack), 1),
            # Code that has stopped doing anything is no nearer, however like its result is.
            ((count > 1) & (abs(weighted - unchanged) <= slack), 0.35),
            (has_size & (count >= 0) & (abs(weighted - backwards) <= slack), 0.8),
            (has_size & (count >= 0), 0.4 + 0.1 * has_items + 0.35 * likeness),
            (count >= 0, RETURNS + 0.1 / (1 + abs(count - right[:, 0])) + 0.4 * likeness),
            (count == NO_RESULT, 0.2),
            (count == ERROR, 0.05 + np.clip(np.nan_to_num(total), 0, 500) / 5000),
        ]
        return np.select([fits for fits, _ in grades], [score for _, score in grades], default=0)

    def of_outcomes(
        self, outcomes: Sequence[Sequence[Outcome]], probes: Sequence[Probe], work: float
    ) -> Tried:
        """``outcomes`` has a row for each candidate, which may stop early."""
        records = np.full((len(outcomes), len(probes), WIDTH), float(NOT_RUN))
        for row, made in enumerate(outcomes):
            for column, (outcome, probe) in enumerate(zip(made, probes, strict=False)):
                records[row, column] = _record(outcome, probe)
        scores = self.of_records(records, probes)
        for column, probe in enumerate(probes):
            if probe.cases.part.rule or probe.cases.function.effects:
                for row in np.flatnonzero(scores[:, column] >= RETURNS).tolist():
                    agrees = probe.cases.agrees(probe.number, probe.expected, outcomes[row][column])
                    scores[row, column] = 1 if agrees else min(scores[row, column], 0.85)
        return Tried(scores, records, work)

    def _make_target(self, probe: Probe) -> list[float]:
        """The right sketch, its slack, and the weighted sums of two telling wrong results."""
        if not probe.expected:
            return [*failure(ERROR), 0, ABSENT, ABSENT]
        outputs = [self._as_returned(probe, at) for at in probe.cases.positions]
        sizes = np.nan_to_num(
            abs(np.array([n for each in outputs for n in flattened(each)], complex)), posinf=0
        )
        allowed = sum(map(probe.cases.tolerance(probe.number).allowance, sizes.tolist()))
        slack = 2 * allowed + 1e-300
        backwards = sketch([_backwards(each) for each in outputs])
        return [*sketch(outputs), slack, backwards[2], probe.largest_argument[2]]


@lru_cache(maxsize=1024)
def _argument_sketches(probe: Probe) -> list[list[float]]:
    return [sketch([arg.values if isinstance(arg, Row) else arg]) for arg in probe.call.args]


def _likeness(leading: Array, right: Array, slack: Array) -> Array:
    """The share of the first numbers that are right, with a little for those that are near."""
    gap = np.nan_to_num(abs(leading - right), nan=np.inf)
    each = np.where(gap <= slack, 1, 0.3 / (1 + 3 * gap / (abs(right) + slack)))
    counted = right != ABSENT
    likeness: Array = np.nan_to_num(each * counted).sum(-1) / np.maximum(counted.sum(-1), 1)
    return likeness


def _record(outcome: Outcome, probe: Probe) -> list[float]:
    if outcome.cut_short:
        return failure(NOT_RUN)
    if outcome.error:
        return failure(ERROR, outcome.error.line, not outcome.raised)
    if not probe.cases.answered(outcome):
        return failure(NO_RESULT)
    return sketch([outcome.values[at] for at in probe.cases.positions])


def _backwards(value: Value) -> Value:
    if isinstance(value, np.ndarray) and value.ndim:
        return value.ravel()[::-1]
    return value
