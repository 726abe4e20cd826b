"""No two layers have the same size. One network has the digits' ten classes, one has more."""

from collections.abc import Iterator

from numpy.random import Generator

from pyported.assignments.model import Case
from pyported.course import draw
from pyported.course.anchoring import anchored
from pyported.values import Array

# Examples, inputs, hidden units, classes.
SIZES = ((4, 1, 2, 3), (7, 3, 5, 4), (11, 2, 4, 10), (13, 2, 4, 12))


def shapes(
    nn_params: Array, inputs: int, hidden: int, classes: int, *_: object
) -> list[tuple[int, int]]:
    return [(int(hidden), int(inputs) + 1), (int(classes), int(hidden) + 1)]


def _network(
    rng: Generator, size: tuple[int, int, int, int], lambda_: float, absent: int = 0
) -> Case:
    rows, inputs, hidden, classes = size
    params = draw.decimals(rng, hidden * (inputs + 1) + classes * (hidden + 1), high=0.9)
    X, y = draw.decimals(rng, rows, inputs), draw.labels(rng, rows, classes - absent)
    edge = "no example of the last class" if absent else ""
    return Case(params, inputs, hidden, classes, X, y, lambda_, edge=edge)


@anchored
def unregularised(rng: Generator) -> Iterator[Case]:
    for size in SIZES:
        yield _network(rng, size, 0.0)
    yield _network(rng, (5, 2, 3, 4), 0.0, absent=1)


@anchored
def regularised(rng: Generator) -> Iterator[Case]:
    for size in SIZES:
        yield _network(rng, size, draw.strength(rng))
