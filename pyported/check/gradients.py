"""Test a wrong gradient against the slope of the student's own cost."""

import numpy as np

from pyported.check.answer import Reading
from pyported.check.question import Marks
from pyported.results import Diagnosis
from pyported.runners import Call
from pyported.values import Value
from pyported.values.compare import plain

_STEP = 1e-5
_CLEARLY_APART = 1e-3


def inconsistent_gradient(marks: Marks, reading: Reading) -> Diagnosis | None:
    question = marks.question
    if not question.function.gradient or 1 not in question.positions:
        return None
    wrong = [number for number in marks.wrong if number in question.ordinary]
    calls, claimed = [], []
    for number in wrong:
        if not question.answered(marks.outcomes[number]):
            return None
        args, gradient = question.cases[number].args, plain(marks.outcomes[number].values[1])
        at = _parameters_position(marks)
        if at is None or not _is_real(gradient) or gradient.size != args[at].size:
            return None
        direction = np.cos(np.arange(gradient.size))
        claimed.append(direction @ gradient.ravel())
        for step in (_STEP, -_STEP):
            calls.append(Call((*args[:at], args[at] + step * direction, *args[at + 1 :])))
    costs = [plain(outcome.values[0]) for outcome in reading.run(calls) if outcome.values]
    if not calls or len(costs) < len(calls) or not all(_is_real(J) and J.ndim == 0 for J in costs):
        return None
    slopes = (np.array(costs[::2]) - np.array(costs[1::2])) / (2 * _STEP)
    if not np.all(np.abs(slopes - claimed) > _CLEARLY_APART * np.abs(slopes) + 1e-8):
        return None
    cost, gradient_name = question.function.outputs[:2]
    return Diagnosis(
        "gradient_inconsistent",
        f"{gradient_name} is not the derivative of your own {cost}. Compare them term by term.",
    )


def _parameters_position(marks: Marks) -> int | None:
    """The first vector argument that has the gradient's size on every case."""
    question = marks.question
    for at in range(len(question.function.inputs)):
        if all(
            isinstance(case.args[at], np.ndarray) and case.args[at].shape == (np.size(expected[1]),)
            for case, expected in zip(question.cases, question.expected, strict=True)
        ):
            return at
    return None


def _is_real(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == float
