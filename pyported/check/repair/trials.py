"""Ways to run candidate repairs on some cases."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from pyported.cases.loops import with_limited_loops
from pyported.check.answer import CallingConvention
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.scores import Probe, Scorer, Tried
from pyported.check.repair.sketch import ERROR
from pyported.check.submission import Copy
from pyported.runners import Outcome
from pyported.syntax import ParseError
from pyported.values import Array


class Baseline(NamedTuple):
    """What one version of the code does on each probe."""

    scores: Array
    lines: Sequence[frozenset[int] | None]  # those that ran, where that is known
    crashes: Sequence[int]  # the line of the error, or 0
    work: Sequence[float]  # in the units of ``Trials.budget``
    steps: int = 0  # the most that a call took which did end, for the limit on its candidates
    step_work: float = 0  # that of one step
    idle: Collection[int] = ()  # the lines that serve other outputs, and no crashing line
    aside: Collection[int] = ()  # those, and any others whose values no graded output needs

    def on(self, places: Sequence[int]) -> "Baseline":
        """The same for some of the probes."""
        return self._replace(
            scores=self.scores[list(places)],
            lines=[self.lines[at] for at in places],
            crashes=[self.crashes[at] for at in places],
            work=[self.work[at] for at in places],
        )

    @property
    def may_crash(self) -> list[bool]:
        """For each probe, whether the code already fails to end well on it."""
        return [
            bool(line) or not score for line, score in zip(self.crashes, self.scores, strict=True)
        ]


class Trials(Protocol):
    """Runs versions of one student's function. Work is counted, and never timed."""

    budget: float  # the work that one function's search may take
    is_quick: bool  # whether a candidate can be tried on every case before it is proven
    batch: int  # how many candidates to run at once
    starts_narrow: bool  # whether to search first among the edits that a fault or a crash points at

    def baseline(self, code: Code, probes: Sequence[Probe], is_patient: bool) -> Baseline | None:
        """None if the code cannot be run in this way.

        Be patient with code that is likely to end. Other code is stopped after a few times the
        steps that the student's own version took.
        """

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        """Try each edit of ``code``, whose baseline on these probes is ``known``."""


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
    is_quick: bool = False
    starts_narrow: bool = False
    _LOOP_STEPS = 2000
    _HANG = 20  # the work that a run counts as if it has to be stopped

    def __post_init__(self) -> None:
        self._scorer = Scorer()

    def baseline(self, code: Code, probes: Sequence[Probe], is_patient: bool) -> Baseline | None:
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
