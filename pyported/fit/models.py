"""What differs between linear and logistic regression."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyported.errors import InputError
from pyported.fit.data import Dataset, Examples
from pyported.ports.arguments import Floats
from pyported.ports.linear import gradientDescentReg, linearRegCostFunction
from pyported.ports.logistic import costFunctionReg, logisticDescentReg, predict, sigmoid
from pyported.ports.neural import sigmoidGradient


@dataclass(frozen=True)
class Score:
    error: float  # the cost without its penalty
    accuracy: float | None


@dataclass(frozen=True)
class Model:
    name: str
    cost: Callable[[Floats, Floats, Floats, Floats | float], tuple[float, Floats]]
    descent: Callable[[Floats, Floats, Floats, float, int, Floats], tuple[Floats, Floats]]
    link: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # of the link

    def same_cost(self, one: float, other: float, y: Floats) -> bool:
        """Whether two costs agree to seven digits.

        A cost may tend to 0, so the digits are counted from a floor: 1 for a logistic model, and a
        small share of y's variance for a linear one.
        """
        floor = 1 if self is LOGISTIC else 1e-7 * (y.var() or y[0] ** 2)
        return bool(abs(one - other) <= 1e-7 * max(one, other, floor))

    def score(self, theta: Floats, examples: Examples) -> Score:
        X, y = examples.X, examples.y
        accuracy = float(np.mean(predict(theta, X) == y)) if self is LOGISTIC else None
        return Score(self.cost(theta, X, y, 0.0)[0], accuracy)


LINEAR = Model(
    name="linear",
    cost=lambda theta, X, y, lambda_: linearRegCostFunction(X, y, theta, lambda_),
    descent=gradientDescentReg,
    link=lambda z: z,
    slope=np.ones_like,
)
LOGISTIC = Model(
    name="logistic",
    cost=costFunctionReg,
    descent=logisticDescentReg,
    link=sigmoid,
    slope=sigmoidGradient,
)


def choose_model(dataset: Dataset, name: str | None) -> Model:
    """The named model; by default logistic for labels of 0 and 1, else linear."""
    if name == "linear":
        return LINEAR
    held_out = dataset.validation.y if dataset.validation else np.empty(0)
    values = np.unique(np.concatenate([dataset.training.y, held_out]))
    others = np.setdiff1d(values, [0, 1])
    place = f"{dataset.path}: {dataset.target}"
    if others.size == 0:
        if np.ptp(dataset.training.y) == 0:
            raise InputError(
                f"{place} is {dataset.training.y[0]:g} in every row; both classes must occur"
            )
        return LOGISTIC
    if name == "logistic":
        raise InputError(f"{place} must be 0 or 1 for a logistic model, but holds {others[0]:g}")
    if values.size == 2 and len(dataset.training.y) > 2:
        raise InputError(
            f"{place} is always {values[0]:g} or {values[1]:g}. If those are classes, "
            "write them as 0 and 1; if not, give --model linear"
        )
    return LINEAR
