"""Run candidate repairs on some cases, and score how near each comes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from pyported.cases.loops import with_limited_loops
from pyported.check.answer import CallingConvention
from pyported.check.cases import PartCases
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.sketch import ERROR, NO_RESULT, NOT_RUN, flattened, sketch
from pyported.check.submission import Copy
from pyported.runners import Call, Outcome
from pyported.syntax import ParseError
from pyported.values import Array, Value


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


class Baseline(NamedTuple):
    """What one version of the code does on each probe."""

    scores: Array
    lines: Sequence[frozenset[int] | None]  # those that ran, where that is known
    crashes: Sequence[int]  # the line of the error, or 0
    work: Sequence[float]  # in the units of ``Trials.budget``


class Tried(NamedTuple):
    """For each candidate and probe, a score from 0 to 1 and the record that it comes from."""

    scores: Array
    records: Array
    work: float


class Trials(Protocol):
    """Runs versions of one student's function. Work is counted, and never timed."""

    budget: float  # the work that one function's search may take
    batch: int  # how many candidates to run at once

    def baseline(self, code: Code, probes: Sequence[Probe]) -> Baseline | None:
        """None if the code cannot be run in this way."""

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        """Try each edit of ``code``, whose baseline on these probes is ``known``."""


class Scorer:
    """Scores records: 1 for the expected result, and less the less they resemble it."""

    def __init__(self, as_returned: Callable[[Probe, int], Value] | None = None) -> None:
        self._as_returned = as_returned or (lambda probe, at: probe.expected[at])
        self._targets: dict[Probe, tuple[float, ...]] = {}

    def of_records(self, records: Array, probes: Sequence[Probe]) -> Array:
        count, total, weighted = np.moveaxis(records, -1, 0)
        right_count, right_total, right, slack = np.array([*map(self._target, probes)]).T
        gap = np.nan_to_num(abs(weighted - right), nan=np.inf)
        has_size = count == right_count
        grades: list[tuple[Array, Array | float]] = [
            (has_size & (right_count == ERROR), 1),
            (has_size & (gap <= slack), 1),
            (has_size & (abs(total - right_total) <= slack), 0.6),
            (has_size, 0.4 + 0.1 / (1 + 5 * gap / (abs(right) + slack))),
            (count >= 0, 0.25 + 0.1 / (1 + abs(count - right_count))),
            (count == NO_RESULT, 0.2),
            (count == ERROR, 0.05 + np.clip(np.nan_to_num(total), 0, 500) / 5000),
        ]
        return np.select([fits for fits, _ in grades], [score for _, score in grades], default=0)

    def of_outcomes(
        self, outcomes: Sequence[Sequence[Outcome]], probes: Sequence[Probe], work: float
    ) -> Tried:
        """``outcomes`` has a row for each candidate, which may stop early."""
        records = np.full((len(outcomes), len(probes), 3), float(NOT_RUN))
        for row, made in enumerate(outcomes):
            for column, (outcome, probe) in enumerate(zip(made, probes, strict=False)):
                records[row, column] = _record(outcome, probe)
        scores = self.of_records(records, probes)
        for column, probe in enumerate(probes):
            if probe.cases.part.rule or probe.cases.function.effects:
                for row in np.flatnonzero(scores[:, column] > 0.2).tolist():
                    agrees = probe.cases.agrees(probe.number, probe.expected, outcomes[row][column])
                    scores[row, column] = 1 if agrees else min(scores[row, column], 0.6)
        return Tried(scores, records, work)

    def _target(self, probe: Probe) -> tuple[float, ...]:
        if probe not in self._targets:
            self._targets[probe] = ERROR, 0, 0, 1
            if probe.expected:
                outputs = [self._as_returned(probe, at) for at in probe.cases.positions]
                sizes = np.nan_to_num(abs(np.array(flattened(outputs), complex)), posinf=0)
                allowed = sum(map(probe.cases.part.tolerance.allowance, sizes.tolist()))
                slack = 2 * probe.cases.drawn[probe.number].slack * allowed + 1e-300
                self._targets[probe] = (*sketch(outputs), slack)
        return self._targets[probe]


def _record(outcome: Outcome, probe: Probe) -> tuple[float, float, float]:
    if outcome.cut_short:
        return NOT_RUN, 0, 0
    if outcome.error:
        return ERROR, outcome.error.line, 0
    if not probe.cases.answered(outcome):
        return NO_RESULT, 0, 0
    return sketch([outcome.values[at] for at in probe.cases.positions])


def error_lines(records: Array) -> list[int]:
    """For one candidate's records, the line of each error, or 0."""
    lines = np.clip(np.nan_to_num(records[:, 1]), 1, 1e9)
    return [int(line) for line in np.where(records[:, 0] == ERROR, lines, 0)]


@dataclass
class WholeRuns:
    """Trials that run each candidate as grading would. They are slow, but suit every task."""

    convention: CallingConvention
    copy: Copy
    budget: float = 60
    batch: int = 4
    _LOOP_STEPS = 2000
    _HANG = 20  # the work that a run counts as if it has to be stopped

    def __post_init__(self) -> None:
        self._scorer = Scorer()

    def baseline(self, code: Code, probes: Sequence[Probe]) -> Baseline | None:
        tried = self._run([code.text], probes)
        count = len(probes)
        work = [tried.work / count] * count
        return Baseline(tried.scores[0], [None] * count, error_lines(tried.records[0]), work)

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        return self._run([edit.applied(code.text) for edit in edits], probes)

    def _run(self, texts: Sequence[str], probes: Sequence[Probe]) -> Tried:
        file = "answer.m" if self.copy.language == "octave" else "answer.py"
        outcomes, work = [], 0
        for text in texts:
            made: list[Outcome] = []
            if work < self._HANG:
                with suppress(ParseError, SyntaxError):
                    limited = with_limited_loops(file, text, self._LOOP_STEPS)
                    made = self.convention.revised(limited).run([probe.call for probe in probes])
                work += self._HANG if any(outcome.cut_short for outcome in made) else 1
            outcomes.append(made)
        return self._scorer.of_outcomes(outcomes, probes, work)
