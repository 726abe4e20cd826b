"""Test a wrong gradient against the slope of the student's own cost."""

import numpy as np

from pyported.check.answer import CallingConvention
from pyported.check.cases import PartRun
from pyported.results import Diagnosis
from pyported.runners import Call
from pyported.values import Value
from pyported.values.compare import plain

_STEP = 1e-5
_CLEARLY_APART = 1e-3


def inconsistent_gradient(run: PartRun, convention: CallingConvention) -> Diagnosis | None:
    cases = run.cases
    if not cases.function.gradient or 1 not in cases.positions:
        return None
    wrong = [number for number in run.wrong if number in cases.ordinary]
    calls, claimed = [], []
    for number in wrong:
        if not cases.answered(run.outcomes[number]):
            return None
        args, gradient = cases.drawn[number].args, plain(run.outcomes[number].values[1])
        at = _parameters_position(run)
        if at is None or not _is_real(gradient) or gradient.size != args[at].size:
            return None
        direction = np.cos(np.arange(gradient.size))
        claimed.append(direction @ gradient.ravel())
        for step in (_STEP, -_STEP):
            calls.append(Call((*args[:at], args[at] + step * direction, *args[at + 1 :])))
    costs = [plain(outcome.values[0]) for outcome in convention.run(calls) if outcome.values]
    if not calls or len(costs) < len(calls) or not all(_is_real(J) and J.ndim == 0 for J in costs):
        return None
    slopes = (np.array(costs[::2]) - np.array(costs[1::2])) / (2 * _STEP)
    if not np.all(np.abs(slopes - claimed) > _CLEARLY_APART * np.abs(slopes) + 1e-8):
        return None
    cost, gradient_name = cases.function.outputs[:2]
    return Diagnosis(
        "gradient_inconsistent",
        f"{gradient_name} is not the derivative of your own {cost}. Compare them term by term.",
    )


def _parameters_position(run: PartRun) -> int | None:
    """The first vector argument that has the gradient's size on every case."""
    cases = run.cases
    for at in range(len(cases.function.inputs)):
        if all(
            isinstance(case.args[at], np.ndarray) and case.args[at].shape == (np.size(expected[1]),)
            for case, expected in zip(cases.drawn, cases.expected, strict=True)
        ):
            return at
    return None


def _is_real(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == float
