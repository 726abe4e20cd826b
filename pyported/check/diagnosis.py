"""Name the mistake behind wrong answers, from their behaviour alone."""

import hashlib
from collections.abc import Sequence

import numpy as np

from pyported.assignments import Mistake
from pyported.assignments.reference import Reference, attempt
from pyported.check.patterns import general_mistake
from pyported.check.question import Marks, Question
from pyported.results import Diagnosis
from pyported.runners import Outcome
from pyported.values.predicates import is_blank

# Code that cannot even be read or found has none of the listed mistakes.
NEVER_RAN = frozenset(
    {"Octave:parse-error", "Octave:undefined-function", "SyntaxError", "NameError", "ImportError"}
)
_PLACEHOLDERS = frozenset({"pyported:not-attempted", "NotImplementedError"})
_MOST_REMEMBERED = 10_000


class Catalogue:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._behaviours: dict[Question, list[tuple[Mistake, Marks]]] = {}
        self._fitted: dict[tuple[Question, bytes], dict[str, str]] = {}

    def known_mistake(self, marks: Marks, all_parts: Sequence[Marks] = ()) -> Diagnosis | None:
        """The assignment's own mistake that does what this answer does on every case."""
        fitting = self._fitting(marks)
        if any(marks.outcomes[number].error for number in marks.wrong):
            # Many mistakes crash alike, so it has to explain the function's other parts too.
            for other in all_parts:
                if not other.right_inside_task:
                    fitting = {id: fitting[id] for id in fitting.keys() & self._fitting(other)}
        # With two that the cases cannot tell apart, either might be false.
        return Diagnosis(*fitting.popitem()) if len(fitting) == 1 else None

    def diagnose(self, marks: Marks, all_parts: Sequence[Marks]) -> Diagnosis | None:
        return self.known_mistake(marks, all_parts) or general_mistake(marks)

    def _fitting(self, marks: Marks) -> dict[str, str]:
        """Remembered, as a class makes the same few mistakes again and again."""
        key = marks.question, _fingerprint(marks)
        if key in self._fitted:
            return dict(self._fitted[key])
        fitting = self._search(marks)
        if key[1] and len(self._fitted) < _MOST_REMEMBERED:
            self._fitted[key] = dict(fitting)
        return fitting

    def _search(self, marks: Marks) -> dict[str, str]:
        cases = range(len(marks.outcomes)) if marks.right_inside_task else marks.question.ordinary
        if not any(marks.question.answered(marks.outcomes[number]) for number in cases):
            return {}  # crashing on everything is no signature
        return {
            mistake.id: mistake.hint
            for mistake, wrong in reversed(self._of(marks.question))
            if _same(wrong, marks, cases)
        }

    def _of(self, question: Question) -> list[tuple[Mistake, Marks]]:
        if question not in self._behaviours:
            function, calls = question.function, question.calls
            self._behaviours[question] = [
                (mistake, question.mark(self._reference.err(function, mistake, calls)))
                for mistake in function.mistakes
            ]
        return self._behaviours[question]


def _fingerprint(marks: Marks) -> bytes:
    """Equal only for exactly the same numbers on every case. Empty for any other answer."""
    digest = hashlib.blake2b()
    for outcome in marks.outcomes:
        if not marks.question.answered(outcome):
            return b""
        for value in marks.question.graded(outcome.values):
            if not isinstance(value, np.ndarray) or value.dtype != float:
                return b""
            digest.update(str(value.shape).encode() + value.tobytes())
    return digest.digest()


def _same(wrong: Marks, marks: Marks, cases: Sequence[int]) -> bool:
    question = marks.question
    if [n for n in wrong.wrong if n in cases] != [n for n in marks.wrong if n in cases]:
        return False
    for number in marks.wrong:
        model, outcome = wrong.outcomes[number], marks.outcomes[number]
        if number not in cases:
            continue
        if model.error:
            if not outcome.error or outcome.error.identifier in NEVER_RAN:
                return False
        elif not (question.answered(model) and question.agrees(number, model.values, outcome)):
            return False
    return True


def is_untouched(marks: Marks) -> bool:
    """Whether it does what the starter file does."""
    question = marks.question
    return all(_like_starter(question, n, marks.outcomes[n]) for n in question.ordinary)


def _like_starter(question: Question, number: int, outcome: Outcome) -> bool:
    if outcome.error:
        # Some Python starters are no more than `return J`, with J assigned nowhere.
        unset = [f"NameError: name {name!r} is not defined" for name in question.function.outputs]
        return outcome.error.identifier in _PLACEHOLDERS or outcome.error.message in unset
    if not question.answered(outcome):
        return outcome.returned and not outcome.values
    if all(is_blank(outcome.values[at]) for at in question.positions):
        return True
    if question.function.starter is None:
        return False
    starter = attempt(question.function.starter, question.calls[number]).values
    compared = [at for at in question.positions if at < len(starter)]
    return bool(compared) and not any(
        question.differs(starter[at], outcome.values[at]) for at in compared
    )
