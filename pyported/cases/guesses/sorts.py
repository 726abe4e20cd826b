"""The sorts of value that an argument may be: the evidence for each, and how to draw one."""

from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from pyported.values import Array, Value


class Sort(Enum):
    NUMBER = auto()  # each is larger than the one before, so that two make an interval
    FRACTION = auto()  # between 0 and 1
    STEP = auto()
    TOLERANCE = auto()
    LENGTH = auto()  # the length that the vectors have
    COUNT = auto()  # 2 or 3
    ONE = auto()
    ITERATIONS = auto()
    LARGE_WHOLE = auto()
    FLAG = auto()
    VECTOR = auto()
    RISING = auto()
    INDICES = auto()
    PROBABILITIES = auto()
    INTERVAL = auto()
    SQUARE = auto()  # with a dominant diagonal, so that elimination and iteration both work
    DEFINITE = auto()
    MATRIX = auto()
    INDEX_TABLE = auto()
    IMAGE = auto()
    COLOUR_IMAGE = auto()
    MASK = auto()
    STACK = auto()  # of more than two dimensions
    TEXT = auto()
    LETTER = auto()
    WORD = auto()  # one that the code compares it with
    FILE = auto()
    FORMULA = auto()  # in x, as text
    HANDLE = auto()
    DEFAULT = auto()  # the number that the code gives it if it is left out


S = Sort
# A hint is one piece of evidence: how much it speaks for or against each sort.
Hint: TypeAlias = tuple[tuple[Sort, float], ...]

SCALARS = (S.NUMBER, S.FRACTION, S.STEP, S.TOLERANCE, S.DEFAULT, S.FLAG)
WHOLES = (S.LENGTH, S.COUNT, S.ONE, S.ITERATIONS, S.LARGE_WHOLE)
VECTORS = (S.VECTOR, S.RISING, S.INDICES, S.PROBABILITIES, S.INTERVAL)
_PICTURES = (S.IMAGE, S.COLOUR_IMAGE, S.MASK)
MATRICES = (S.MATRIX, S.SQUARE, S.DEFINITE, S.INDEX_TABLE, S.STACK, *_PICTURES)
TEXTS = (S.TEXT, S.LETTER, S.WORD, S.FILE, S.FORMULA)


def _picture(width: int, height: int, colours: int) -> bytes:
    """A file in the Netpbm format, which needs no library to write."""
    pixels = bytes(k * (k + width) % 251 for k in range(width * height * colours))
    return b"P%d %d %d 255\n" % (5 if colours == 1 else 6, width, height) + pixels


# What a function that reads a file is given: prose, a table or a picture.
SAMPLE_FILES = {
    "sample_text_a.txt": b"Four and twenty blackbirds, baked in 1 pie.\n\nA dish; set 2 BY 3!\n",
    "sample_text_b.txt": b"Seven maids, 7 mops: half a year.\nQuite a lazy job?",
    "sample_table_a.txt": b"1.5 2 -0.25\n3 4.75 6\n-2 0.5 9\n7 1 2.25\n",
    "sample_table_b.txt": b"0.5 8 1.25\n2.5 -4 3\n6 7.5 -1\n",
    "sample_text_c.txt": b"Who killed 0 robins?\nI, said the SPARROW\n",
    "sample_text_d.txt": b"  One, two: buckle my shoe.\n3 4\tknock\n\n\nPick up 56 sticks",
    "sample_text_e.txt": b"Exactly a dozen (12) quiz jobs.\n",
    "sample_table_c.txt": b"2 0.75 5\n-1.5 3 3\n4 9 0.5\n8 2 -6\n1 1.25 7\n",
    "sample_table_d.txt": b"3 1 4\n1.5 9 2\n6 5 3.5\n",
    "sample_table_e.txt": b"0.25 7 1\n8 2.5 8\n-1 8 2\n4 -5 9\n",
    **{f"sample_colour_{k}.ppm": _picture(4 + k, 9 - k // 2, 3) for k in range(1, 7)},
    **{f"sample_gray_{k}.pgm": _picture(4 + k, 9 - k // 2, 1) for k in range(1, 7)},
}
_WORDS = "Sphinx of black quartz, judge my vow: 12 Big jugs (47) fix level ZEBRA ~ noon".split()

# With no evidence at all. A sort that is not here is tried only if some hint names it.
_PRIOR = {
    **{S.NUMBER: 1.0, S.VECTOR: 0.8, S.LENGTH: 0.5, S.MATRIX: 0.2, S.SQUARE: 0.1, S.COUNT: 0.0},
    **{S.FRACTION: -0.2, S.RISING: -0.2, S.INDICES: -0.5, S.ONE: -0.6, S.TEXT: -0.7},
    **{S.DEFINITE: -0.8, S.INDEX_TABLE: -1.0, S.PROBABILITIES: -1.2, S.ITERATIONS: -1.2},
}
_UNUSUAL = -1.5


def hint(weight: float, *sorts: Sort) -> Hint:
    return tuple((sort, weight) for sort in sorts)


def ranked(hints: Iterable[Hint]) -> list[tuple[Sort, float]]:
    """The sorts with their costs, the likeliest first. A cost is the evidence that a sort lacks."""
    votes = Counter[Sort]()
    for each in sorted(hints, key=str):
        votes.update(dict(each))
    scores = {sort: _PRIOR.get(sort, _UNUSUAL) + votes[sort] for sort in Sort}
    best = max(scores.values())
    costs = ((sort, best - scores[sort]) for sort in Sort if sort in _PRIOR or votes[sort] > 0)
    return sorted(costs, key=lambda each: each[1])


def scalar(sort: Sort, rng: Generator, length: int, order: int) -> float:
    """``length`` is that of the vectors, and ``order`` counts the NUMBERs before this one."""
    draws: dict[Sort, Callable[[], float]] = {
        S.NUMBER: lambda: round(rng.uniform(0.55, 0.95) + 1.3 * order, 2),
        S.FRACTION: lambda: round(rng.uniform(0.1, 0.9), 2),
        S.STEP: lambda: rng.choice([0.1, 0.2, 0.25]),
        S.TOLERANCE: lambda: rng.choice([1e-3, 1e-4, 1e-5]),
        S.LENGTH: lambda: length,
        S.COUNT: lambda: rng.choice([2, 3]),
        S.ONE: lambda: 1,
        S.ITERATIONS: lambda: rng.choice([12, 24, 30]),
        S.LARGE_WHOLE: lambda: int(rng.integers(1000, 2400)),
        S.FLAG: lambda: int(rng.integers(2)),
    }
    return float(draws[sort]())


def array(sort: Sort, rng: Generator, shape: tuple[int, ...], largest_index: int) -> Array:
    """A vector or a matrix. Its numbers are positive, so that few functions refuse them."""
    numbers = np.round(rng.uniform(0.2, 2.9, shape), 2)
    match sort:
        case S.RISING | S.INTERVAL:
            return np.round(np.cumsum(numbers / 3 + 0.3), 2).reshape(shape)
        case S.PROBABILITIES:
            return np.asarray(numbers / numbers.sum())
        case S.INDICES | S.INDEX_TABLE:
            indices = np.resize(np.arange(1.0, largest_index + 1), numbers.size)
            return rng.permutation(indices).reshape(shape)
        case S.SQUARE:
            return np.asarray(numbers + 3 * len(numbers) * np.eye(len(numbers)))
        case S.DEFINITE:
            return np.asarray(numbers + numbers.T + 6 * len(numbers) * np.eye(len(numbers)))
        case S.IMAGE:
            return rng.integers(0, 256, shape, np.uint8)
        case S.MASK:
            return np.asarray(rng.random(shape) < 0.45)
        case S.COLOUR_IMAGE:
            return rng.integers(0, 256, (*shape, 3), np.uint8)
    return numbers


def text(sort: Sort, rng: Generator) -> Value:
    if sort is S.FORMULA:  # it has a root between the first two NUMBERs
        return f"x.^3 + sin(x) - {rng.uniform(3, 5):.1f}"
    if sort is S.LETTER:
        return str(rng.choice(list("aeiost")))
    return " ".join(rng.choice(_WORDS, rng.integers(2, 5), replace=False))
