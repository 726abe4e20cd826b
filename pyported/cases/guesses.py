"""Arguments for a function that nothing calls, guessed from its parameters' names and uses."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np

from pyported.cases import Args
from pyported.syntax import tree
from pyported.values import Array

MAX_GUESSES = 60

_COUNT_NAME = re.compile(r"[kmnpKMN]|num_?\w*|max_?\w*|\w*(size|count|iters?|steps|degree)")
_NUMBER_NAME = re.compile(r"alpha|lambda|sigma|tol\w*|eps\w*|rate|d?t|h|C")
_TAKES_SIZES = frozenset({"cell", "eye", "ones", "rand", "randn", "zeros"})


def guessed_arguments(function: tree.FunctionDefinition) -> list[Args]:
    """The likeliest guess first, then those that differ from it in one argument, in two, ..."""
    rng = np.random.default_rng(0)
    sizes = _used_as_sizes(function)
    choices = [_choices(each.name, each.name in sizes, rng) for each in function.parameters]
    return list(islice(_variations(choices), MAX_GUESSES))


def _used_as_sizes(function: tree.FunctionDefinition) -> set[str]:
    """Such as ``rows`` and ``n`` in ``zeros(rows, n + 1)``, but not ``x`` in ``ones(size(x))``."""
    names: set[str] = set()
    for node in tree.walk(function):
        match node:
            case tree.Index(tree.Name(called), args) if called in _TAKES_SIZES:
                for arg in args:
                    parts = list(tree.walk(arg))
                    if not any(isinstance(part, tree.Index) for part in parts):
                        names.update(part.id for part in parts if isinstance(part, tree.Name))
    return names


def _choices(name: str, is_size: bool, rng: np.random.Generator) -> list[Array]:
    """Values for one parameter, the likeliest first."""

    def numbers(*shape: int) -> Array:
        return np.round(rng.uniform(0.1, 0.9, shape), 2)

    count, number, column = np.full((1, 1), 3.0), numbers(1, 1), numbers(5, 1)
    matrix = numbers(5, 5) + 4 * np.eye(5)
    if is_size or _COUNT_NAME.fullmatch(name):
        return [count, column, matrix]
    if _NUMBER_NAME.fullmatch(name):
        return [number, column, matrix]
    if name[0].isupper():
        return [matrix, column, count]
    return [column, count, matrix, column.T]


def _variations(choices: Sequence[Sequence[Array]]) -> Iterator[Args]:
    for count in range(len(choices) + 1):
        for varied in combinations(range(len(choices)), count):
            yield from product(*(c[1:] if k in varied else c[:1] for k, c in enumerate(choices)))
