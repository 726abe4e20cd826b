"""No rounding can change a prediction's winner, and every training problem has a sharp optimum."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.course.arrays import with_ones
from pyported.course.network import forward
from pyported.values import Array


@partial(anchored, seeded=1, slack=5)
def one_vs_all(rng: Generator) -> Iterator[Case]:
    """With so much regularisation, any optimiser is at the optimum within a few steps."""
    for rows, columns, classes in (5, 1, 3), (8, 2, 4), (14, 3, 12):
        X, y = draw.design(rng, rows, columns + 1)[:, 1:], draw.labels(rng, rows, classes)
        yield Case(X, y, classes, float(rng.choice([2.3, 3.1, 3.7])))


def _spread(rng: Generator, scores: Array, count: int) -> list[int]:
    """Rows with clear winners, in turn from each class. Empty unless the last and two more win."""
    lead, winners = draw.lead(scores), scores.argmax(axis=1)
    clear = (lead > 0.05) & (lead < 0.3)  # but near enough for a small slip to change the winner
    classes = np.unique(winners[clear])[::-1]
    if len(classes) < 3 or classes[0] != scores.shape[1] - 1:
        return []
    turns = rng.permutation(np.resize(classes, count))
    return [rng.choice(np.flatnonzero(clear & (winners == label))) for label in turns]


@anchored
def predict_one_vs_all(rng: Generator) -> Iterator[Case]:
    for rows, columns, classes in (5, 2, 4), (12, 4, 3), (24, 3, 12):
        chosen: list[int] = []
        while not chosen:
            all_theta = draw.decimals(rng, classes, columns + 1, high=1.5)
            pool = draw.decimals(rng, 30 * rows, columns)
            chosen = _spread(rng, with_ones(pool) @ all_theta.T, rows)
        yield Case(all_theta, pool[chosen])
    yield Case(np.array([[0.5, -1], [0.5, 1], [-3, 0.2]]), draw.NEAR_ZERO[:, None])


@anchored
def predict(rng: Generator) -> Iterator[Case]:
    for rows, columns, hidden, classes in (5, 2, 4, 3), (12, 3, 5, 4), (24, 4, 6, 12):
        chosen: list[int] = []
        while not chosen:
            Theta1 = draw.decimals(rng, hidden, columns + 1)
            Theta2 = draw.decimals(rng, classes, hidden + 1)
            pool = draw.decimals(rng, 30 * rows, columns)
            *_, scores = forward(Theta1, Theta2, pool)
            chosen = _spread(rng, scores, rows)
        yield Case(Theta1, Theta2, pool[chosen])
    Theta2 = np.array([[0.5, -2, 2], [0.5, 2, -2], [-3, 0.2, 0.4]])
    yield Case(np.array([[0.3, 1], [0.3, -1]]), Theta2, draw.NEAR_ZERO[:, None])
