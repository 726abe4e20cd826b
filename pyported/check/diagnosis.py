"""Name the mistake behind wrong answers, from their behaviour alone."""

import hashlib
from collections.abc import Sequence

import numpy as np

from pyported.assignments import Mistake
from pyported.assignments.reference import Reference, attempt
from pyported.check.cases import PartCases, PartRun
from pyported.check.patterns import general_mistake
from pyported.results import Diagnosis
from pyported.runners import Outcome
from pyported.values.predicates import is_blank

# Code that cannot even be read or found has none of the listed mistakes.
_NEVER_RAN = frozenset(
    {"Octave:parse-error", "Octave:undefined-function", "SyntaxError", "NameError", "ImportError"}
)
_PLACEHOLDERS = frozenset({"pyported:not-attempted", "NotImplementedError"})
_MOST_REMEMBERED = 10_000


class MistakeCatalogue:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._behaviours: dict[PartCases, list[tuple[Mistake, PartRun]]] = {}
        self._fitted: dict[tuple[PartCases, bytes], dict[str, str]] = {}

    def known_mistake(self, run: PartRun, all_parts: Sequence[PartRun] = ()) -> Diagnosis | None:
        """The assignment's own mistake that does what this answer does on every case."""
        fitting = self._fitting(run)
        if any(run.outcomes[number].error for number in run.wrong):
            # Many mistakes crash alike, so it has to explain the function's other parts too.
            for other in all_parts:
                if not other.right_inside_task:
                    fitting = {id: fitting[id] for id in fitting.keys() & self._fitting(other)}
        # With two that the cases cannot tell apart, either might be false.
        return Diagnosis(*fitting.popitem()) if len(fitting) == 1 else None

    def diagnose(self, run: PartRun, all_parts: Sequence[PartRun]) -> Diagnosis | None:
        return self.known_mistake(run, all_parts) or general_mistake(run)

    def _fitting(self, run: PartRun) -> dict[str, str]:
        """Remembered, as a class makes the same few mistakes again and again."""
        key = run.cases, _fingerprint(run)
        if key in self._fitted:
            return dict(self._fitted[key])
        fitting = self._search(run)
        if key[1] and len(self._fitted) < _MOST_REMEMBERED:
            self._fitted[key] = dict(fitting)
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
        if cases not in self._behaviours:
            function, calls = cases.function, cases.calls
            self._behaviours[cases] = [
                (mistake, cases.compare(self._reference.err(function, mistake, calls)))
                for mistake in function.mistakes
            ]
        return self._behaviours[cases]


def _fingerprint(run: PartRun) -> bytes:
    """Equal only for exactly the same numbers on every case. Empty for any other answer."""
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


def is_untouched(run: PartRun) -> bool:
    """Whether it does what the starter file does."""
    cases = run.cases
    return all(_like_starter(cases, n, run.outcomes[n]) for n in cases.ordinary)


def _like_starter(cases: PartCases, number: int, outcome: Outcome) -> bool:
    if outcome.error:
        # Some Python starters are no more than `return J`, with J assigned nowhere.
        unset = [f"NameError: name {name!r} is not defined" for name in cases.function.outputs]
        return outcome.error.identifier in _PLACEHOLDERS or outcome.error.message in unset
    if not cases.answered(outcome):
        return outcome.returned and not outcome.values
    if all(is_blank(outcome.values[at]) for at in cases.positions):
        return True
    if cases.function.starter is None:
        return False
    starter = attempt(cases.function.starter, cases.calls[number]).values
    compared = [at for at in cases.positions if at < len(starter)]
    return bool(compared) and not any(
        cases.differs(starter[at], outcome.values[at]) for at in compared
    )
