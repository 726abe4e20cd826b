"""Regularisation and its slips, for regression and for networks."""

import numpy as np

from pyported.course.arrays import unchanged, zeroed
from pyported.course.mistake_builders import Slip, Step, alone_and_paired, paired, slip
from pyported.values import Array


def without_bias(weights: Array) -> Array:
    return zeroed(weights, np.s_[..., 0])


def regularise(
    weights: Array,
    lambda_: float,
    m: int,
    cost_weights: Step = without_bias,
    size: Step = lambda weights: np.sum(weights**2),
    cost_factor: Step = lambda lambda_, m: lambda_ / (2 * m),
    gradient_weights: Step = without_bias,
    gradient_factor: Step = lambda lambda_, m: lambda_ / m,
) -> tuple[float, Array]:
    """What one vector or matrix of weights adds to the cost and to its own gradient."""
    return (
        cost_factor(lambda_, m) * size(cost_weights(weights)),
        gradient_factor(lambda_, m) * gradient_weights(weights),
    )


PRECEDENCE = "Division and multiplication go from left to right: a/2*m is (a/2)*m."

COST_MISSING = slip(
    "cost_penalty_missing",
    "Your cost is the unregularised one: lambda has no effect on it. Is the penalty added to J?",
    cost_factor=lambda lambda_, m: 0,
)
GRADIENT_MISSING = slip(
    "gradient_penalty_missing",
    "Your gradient is the unregularised one. The penalty in the cost has a derivative too.",
    gradient_factor=lambda lambda_, m: 0,
)

SIZES = [
    slip(
        "penalty_not_squared",
        "The penalty adds up the parameters themselves, so a negative one lowers the cost.",
        size=np.sum,
    ),
    slip(
        "penalty_squared_after_sum",
        "The penalty squares the sum of the parameters, so opposite signs cancel. "
        "Which comes first, squaring or summing?",
        size=lambda weights: np.sum(weights) ** 2,
    ),
    slip(
        "penalty_norm_not_squared",
        "The penalty uses the length (norm) of the parameters. Compare that with the formula.",
        size=np.linalg.norm,
    ),
]

_COST_FACTORS = [
    slip(
        "penalty_times_m",
        f"The penalty in the cost is multiplied by m, not divided by it. {PRECEDENCE}",
        cost_factor=lambda lambda_, m: lambda_ / 2 * m,
    ),
    slip(
        "penalty_not_halved",
        "The penalty in the cost is twice too large. Check the constant in front of it.",
        cost_factor=lambda lambda_, m: lambda_ / m,
    ),
    slip(
        "penalty_not_averaged",
        "The penalty in the cost is m times too large. It is scaled by the number of examples too.",
        cost_factor=lambda lambda_, m: lambda_ / 2,
    ),
    slip(
        "penalty_divided_twice",
        "The penalty in the cost is divided by m twice. Is it inside another term's brackets?",
        cost_factor=lambda lambda_, m: lambda_ / (2 * m * m),
    ),
    slip(
        "penalty_subtracted",
        "The penalty lowers your cost, which rewards large parameters. Does a minus sign reach it?",
        cost_factor=lambda lambda_, m: -lambda_ / (2 * m),
    ),
]

_GRADIENT_FACTORS = [
    slip(
        "gradient_penalty_halved",
        "The penalty's share of the gradient is half what it should be. "
        "What happens to the 2 when you differentiate a square?",
        gradient_factor=lambda lambda_, m: lambda_ / (2 * m),
    ),
    slip(
        "gradient_penalty_not_averaged",
        "The penalty's share of the gradient is m times too large. "
        "Is it left unscaled, or added once for each example?",
        gradient_factor=lambda lambda_, m: lambda_,
    ),
    slip(
        "gradient_penalty_divided_twice",
        "The penalty's share of the gradient is divided by m twice. Check your brackets.",
        gradient_factor=lambda lambda_, m: lambda_ / (m * m),
    ),
    slip(
        "gradient_penalty_subtracted",
        "The penalty's share of the gradient has the wrong sign. "
        "Does the cost rise or fall as a parameter grows?",
        gradient_factor=lambda lambda_, m: -lambda_ / m,
    ),
]


def penalty_slips(bias: str, *selections: tuple[str, str, Step]) -> list[Slip]:
    """``selections`` are further wrong choices of which weights to penalise: id, hint, choice."""
    everything = (
        "bias_penalised",
        f"penalises {bias} too. Which parameters are exempt?",
        unchanged,
    )
    choices = [everything, *selections]
    in_cost = [
        slip(f"{id}_in_cost", f"Your cost {hint}", cost_weights=choice)
        for id, hint, choice in choices
    ]
    in_gradient = [
        slip(f"{id}_in_gradient", f"Your gradient {hint}", gradient_weights=choice)
        for id, hint, choice in choices
    ]
    return [
        COST_MISSING,
        GRADIENT_MISSING,
        slip(
            "cost_penalty_without_lambda",
            "Your cost has the same penalty whatever lambda is, even when lambda is 0.",
            cost_factor=lambda lambda_, m: 1 / (2 * m),
        ),
        *in_cost[1:],
        *in_gradient[1:],
        *alone_and_paired(in_cost[:1], [*_COST_FACTORS, *SIZES]),
        *alone_and_paired(in_gradient[:1], _GRADIENT_FACTORS),
    ]


def in_both(slips: list[Slip]) -> list[Slip]:
    """The commonest slips in the cost's penalty, each with the commonest in the gradient's."""
    named = {each.id: each for each in slips}
    in_cost = ["cost_penalty_missing", "bias_penalised_in_cost", "penalty_times_m"]
    in_gradient = ["gradient_penalty_missing", "bias_penalised_in_gradient"]
    return paired([named[id] for id in in_cost], [named[id] for id in in_gradient])
