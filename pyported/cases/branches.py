"""Candidates that may reach other lines of a function, made from the literals in its code."""

import re
import string
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product

import numpy as np

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.edges import MAX_PLACES, place_name, replaced
from pyported.cases.literals import octave_literals
from pyported.syntax import tree
from pyported.values import Array, Leaf, Value
from pyported.values.predicates import is_numeric_array
from pyported.values.walk import leaves

MAX_CANDIDATES = 600
MAX_LITERAL_NUMBERS = 12
COMMON_NUMBERS = (0.0, 1.0, -1.0, 2.0, 0.5, 1e-9, 1e3)
ENLARGEMENT = 20  # for a number, and for the length of a text
# Code that tests how a text ends often asks for enough letters before the ending.
LONG_WORD = string.ascii_lowercase


def branch_candidates(args: Args, names: Sequence[str], code: tree.Node) -> list[Case]:
    """``args`` with one thing changed in each candidate. ``names`` are the parameters.

    Most reach no new line, so run them with line coverage and keep the few that do.
    """
    numbers, words = _literals(code)
    candidates = chain(
        _other_argument_lists(args, names, [*numbers, *words]),
        (
            Case(*replaced(args, place, value), edge=f"an unusual {place_name(place, names)}")
            for place, leaf in islice(leaves(args), 2 * MAX_PLACES)
            for value in _unusual_values(leaf, numbers, words)
        ),
    )
    return list(islice(candidates, MAX_CANDIDATES))


def _literals(code: tree.Node) -> tuple[list[float], list[str]]:
    """The numbers and the single words that the code may compare its arguments with."""
    found = octave_literals(code)
    return (
        list(dict.fromkeys([*COMMON_NUMBERS, *found.numbers[:MAX_LITERAL_NUMBERS]])),
        [text for text in found.words if re.fullmatch(r"[\w-]{1,20}", text)],
    )


def _other_argument_lists(
    args: Args, names: Sequence[str], literals: Sequence[Value]
) -> Iterator[Case]:
    """With fewer arguments, an empty one, or one more: the usual ways to get a default."""
    for count in range(len(args)):
        yield Case(*args[:count], edge=f"{count} arguments")
    for position, name in enumerate(names[: len(args)]):
        yield Case(*args[:position], np.zeros((0, 0)), *args[position + 1 :], edge=f"{name} empty")
    if len(args) < len(names):
        for value in literals:
            yield Case(*args, value, edge=f"{names[len(args)]} given")


def _unusual_values(leaf: Leaf, numbers: Sequence[float], words: Sequence[str]) -> Sequence[Value]:
    if isinstance(leaf, str):
        endings = [start + word for start, word in product(["", leaf, LONG_WORD], words)]
        return [*endings, " ".join([leaf] * ENLARGEMENT), f"{leaf} ."]
    if not is_numeric_array(leaf) or leaf.dtype.kind not in "bf":
        return []
    if leaf.dtype == bool:
        return [~leaf]
    if leaf.size == 1:
        return [np.full_like(leaf, number) for number in [*numbers, ENLARGEMENT * leaf.item()]]
    scaled = [-leaf, 0 * leaf, 1000 * leaf, leaf / 1000]
    return [*scaled, leaf[::-1], leaf[1:], leaf[:, 1:], *_partly_zero(leaf)]


def _partly_zero(array: Array) -> Iterator[Array]:
    """With zeros in the first element, the first row, the first column or the last row."""
    for part in np.s_[:1, :1], np.s_[:1], np.s_[:, :1], np.s_[-1:]:
        copy = array.copy()
        copy[part] = 0
        yield copy
