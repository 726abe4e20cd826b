"""Every prediction has a clear winner, and every training problem a sharp optimum."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.arrays import with_ones
from pyported.values import Array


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


def predict_one_vs_all(rng: Generator) -> Iterator[Case]:
    for rows, columns, classes in (5, 2, 4), (12, 4, 3), (24, 3, 12):
        chosen: list[int] = []
        while not chosen:
            all_theta = draw.decimals(rng, classes, columns + 1, high=1.5)
            pool = draw.decimals(rng, 30 * rows, columns)
            chosen = _spread(rng, with_ones(pool) @ all_theta.T, rows)
        yield Case(all_theta, pool[chosen])


def predict(rng: Generator) -> Iterator[Case]:
    for rows, columns, hidden, classes in (5, 2, 4, 3), (12, 3, 5, 4), (24, 4, 6, 12):
        chosen: list[int] = []
        while not chosen:
            Theta1 = draw.decimals(rng, hidden, columns + 1)
            Theta2 = draw.decimals(rng, classes, hidden + 1)
            pool = draw.decimals(rng, 30 * rows, columns)
            activations = 1 / (1 + np.exp(-with_ones(pool) @ Theta1.T))
            chosen = _spread(rng, with_ones(activations) @ Theta2.T, rows)
        yield Case(Theta1, Theta2, pool[chosen])
