"""E-mails use our own ``vocab.txt``: a few stems of English words among invented ones."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.values import Array, Row

VOCABULARY_SIZE = 1899

KNOWN = ("bank", "cash", "click", "deal", "gift", "help", "list", "mail", "plan", "ship", "work")
INFLECTED = ("asked", "books", "calling", "helped", "jumping", "offers", "walked", "winning")
UNKNOWN = ("fjord", "kiwi", "plum", "quartz", "yacht")
# Each of these is a piece of a vocabulary word, or has one as a piece.
OVERLAPPING = ("ban", "cashbox", "shi", "lick", "network", "planet")
FIRST_AND_LAST = ("aardvark", "zoom")


@anchored
def kernel(rng: Generator) -> Iterator[Case]:
    for size, oriented in (2, np.asarray), (3, Row), (1, np.asarray), (6, np.asarray):
        while True:
            x1, x2 = draw.decimals(rng, 2, size)
            sigma = float(rng.choice([0.7, 1.3, 1.6, 3.0]))
            distance = np.linalg.norm(x1 - x2)
            if 0.6 < distance / sigma < 2 and abs(distance - 1) > 0.15:
                break
        yield Case(oriented(x1), oriented(x2), sigma)


def _labelled(rng: Generator, first: tuple[float, float], rows: int) -> tuple[Array, Array]:
    X = np.vstack([first, [0.2, 0.9], [0.9, 0.2], draw.decimals(rng, rows - 3, 2)])
    return X, (X[:, 0] > X[:, 1]).astype(float)


def search(rng: Generator) -> Iterator[Case]:
    """The first training example is the (C, sigma) at which the stand-in classifier does best.

    The task only suggests a grid, so points depend on pairs one step from the course's answer.
    """
    far = "a best pair near the ends of the suggested range"
    for best, edge in ((3, 0.3), ""), ((1, 0.03), ""), ((0.03, 3), far):
        yield Case(*_labelled(rng, best, 4), *_labelled(rng, (0.3, 10), 14), edge=edge)


@partial(anchored, seeded=1)
def emails(rng: Generator) -> Iterator[Case]:
    def some(words: tuple[str, ...], count: int) -> list[str]:
        return [str(word) for word in rng.choice(words, size=count, replace=False)]

    early, late = sorted(some(KNOWN, 2))
    yield Case(" ".join([late, *some(UNKNOWN, 1), early, late]))
    words = [*some(INFLECTED, 2), *OVERLAPPING, *FIRST_AND_LAST]
    yield Case(" ".join([early.capitalize(), *rng.permutation(words)]) + ".")
    first, second, third = some(KNOWN, 3)
    yield Case(f"{first.upper()}, <b>{second}</b> {rng.integers(10, 99)} times!\n{third}?")
    # In Octave, two empty results side by side are 0x2, and then refuse a number beside them.
    yield Case(" ".join([*some(UNKNOWN, 2), late]), edge="two unknown words at the start")
    yield Case(" ".join(some(UNKNOWN, 2)), edge="no word of the vocabulary")


@anchored
def word_indices(rng: Generator) -> Iterator[Case]:
    def some(count: int) -> Array:
        return rng.choice(np.arange(30.0, VOCABULARY_SIZE - 1), size=count, replace=False)

    yield Case(some(2))
    yield Case(some(3)[[0, 1, 0, 2]])
    yield Case(rng.permutation([1, VOCABULARY_SIZE, *some(5)]))
