"""E-mails use our own ``vocab.txt``: a few stems of English words among invented ones."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.course.ex6 import examples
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


def _labelled(rng: Generator, classes: tuple[str, str]) -> tuple[Array, Array]:
    rows = [[*point.split(","), label] for label in (0, 1) for point in classes[label].split()]
    table = rng.permutation(np.array(rows, dtype=float))
    return table[:, :2] / 100, table[:, 2]


def search(rng: Generator) -> Iterator[Case]:
    """The training set stays the same, so only the validation error tells the pairs apart."""
    training = _labelled(rng, examples.TRAINING)
    # `validate` tries the first answer as a constant. SMALL_C's is one that the course allows.
    for validation in examples.LARGE_SIGMA, examples.LARGE_C, examples.SMALL_C:
        yield Case(*training, *_labelled(rng, validation))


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
