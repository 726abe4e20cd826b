"""Arguments for a function that nothing calls, guessed from the names of its parameters."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np

from pyported.cases.octave_arguments import Args
from pyported.values import Value

_MOST_GUESSES = 60
_COUNT = re.compile(r"[kmnpKMN]|num_?\w*|max_?\w*|\w*(size|count|iters?|steps|degree)|L_\w+")
_NUMBER = re.compile(r"alpha|lambda|sigma|tol\w*|eps\w*|rate|d?t|h|C")


def guessed_arguments(names: Sequence[str]) -> list[Args]:
    """The likeliest first: as the names suggest, then with one or two of them otherwise."""
    rng = np.random.default_rng(0)
    choices = [_choices(name, rng) for name in names]
    return list(islice(_variations(choices), _MOST_GUESSES))


def _choices(name: str, rng: np.random.Generator) -> list[Value]:
    def numbers(*shape: int) -> Value:
        return np.round(rng.uniform(0.1, 0.9, shape), 2)

    count, number, column = np.full((1, 1), 3.0), numbers(1, 1), numbers(5, 1)
    matrix = numbers(5, 5) + 4 * np.eye(5)
    if _COUNT.fullmatch(name):
        return [count, column, matrix]
    if _NUMBER.fullmatch(name):
        return [number, column, matrix]
    return [matrix, column, count] if name[0].isupper() else [column, count, matrix, column.T]


def _variations(choices: Sequence[Sequence[Value]]) -> Iterator[Args]:
    for count in range(len(choices) + 1):
        for varied in combinations(range(len(choices)), count):
            yield from product(*(c[1:] if k in varied else c[:1] for k, c in enumerate(choices)))
