"""Match a wrong answer with one of the assignment's known mistakes, by its behaviour alone."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pyported.assignments import Mistake
from pyported.assignments.reference import Reference
from pyported.check.cases import PartCases, PartRun
from pyported.results import Diagnosis

# Code that cannot even be read or found has none of the listed mistakes.
_NEVER_RAN = frozenset(
    {"Octave:parse-error", "Octave:undefined-function", "SyntaxError", "NameError", "ImportError"}
)
_MOST_REMEMBERED = 10_000


class MistakeCatalogue:
    """Runs each known mistake once, and compares students' answers with those runs."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._mistake_runs: dict[PartCases, list[tuple[Mistake, PartRun]]] = {}
        self._remembered: dict[tuple[PartCases, bytes], dict[str, str]] = {}

    def known_mistake(self, run: PartRun, all_parts: Sequence[PartRun] = ()) -> Diagnosis | None:
        """The one known mistake that does what this answer does on every case, if there is one."""
        fitting = self._fitting(run)
        if any(run.outcomes[number].error for number in run.wrong):
            # Many mistakes crash alike, so a crash is named only if the other parts fit too.
            for other in all_parts:
                if not other.right_inside_task:
                    fitting = {id: fitting[id] for id in fitting.keys() & self._fitting(other)}
        # If the cases cannot tell two mistakes apart, naming either might be false.
        return Diagnosis(*next(iter(fitting.items()))) if len(fitting) == 1 else None

    def _fitting(self, run: PartRun) -> dict[str, str]:
        """The hints of the mistakes that fit, by id. A class repeats a few, so they are cached."""
        key = run.cases, _fingerprint(run)
        if key in self._remembered:
            return self._remembered[key]
        fitting = self._search(run)
        if key[1] and len(self._remembered) < _MOST_REMEMBERED:
            self._remembered[key] = fitting
        return fitting

    def _search(self, run: PartRun) -> dict[str, str]:
        numbers = range(len(run.outcomes)) if run.right_inside_task else run.cases.ordinary
        if not any(run.cases.answered(run.outcomes[number]) for number in numbers):
            return {}  # a crash on every case fits too many causes
        return {
            mistake.id: mistake.hint
            for mistake, model in reversed(self._runs_of_mistakes(run.cases))
            if _behave_alike(model, run, numbers)
        }

    def _runs_of_mistakes(self, cases: PartCases) -> list[tuple[Mistake, PartRun]]:
        if cases not in self._mistake_runs:
            function, calls = cases.function, cases.calls
            self._mistake_runs[cases] = [
                (mistake, cases.compare(self._reference.run_mistake(function, mistake, calls)))
                for mistake in function.mistakes
            ]
        return self._mistake_runs[cases]


@lru_cache(maxsize=32)  # each run is asked about several times
def _fingerprint(run: PartRun) -> bytes:
    """A hash of the exact outputs on every case. Empty unless they are all real numbers."""
    digest = hashlib.blake2b()
    for outcome in run.outcomes:
        if not run.cases.answered(outcome):
            return b""
        for value in run.cases.graded(outcome.values):
            if not isinstance(value, np.ndarray) or value.dtype != float:
                return b""
            digest.update(str(value.shape).encode() + value.tobytes())
    return digest.digest()


def _behave_alike(model: PartRun, run: PartRun, numbers: range) -> bool:
    """Whether, among these cases, both fail the same ones, and in the same way."""
    failed = [number for number in run.wrong if number in numbers]
    if failed != [number for number in model.wrong if number in numbers]:
        return False
    for number in failed:
        modelled, outcome = model.outcomes[number], run.outcomes[number]
        if modelled.error:
            alike = outcome.error is not None and outcome.error.identifier not in _NEVER_RAN
        else:
            answered = run.cases.answered(modelled)
            alike = answered and run.cases.agrees(number, modelled.values, outcome)
        if not alike:
            return False
    return True
