"""Candidates that may reach other lines of a function, made from the literals in its code."""

import re
import string
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product

import numpy as np
from numpy.random import Generator

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.edges import MAX_PLACES, place_name, replaced
from pyported.cases.literals import octave_literals, reads_pairs
from pyported.syntax import tree
from pyported.values import Array, Leaf, Value
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.walk import Place, as_held, leaves, map_leaves

# The first words of the label of a case that only a test of types or sizes should accept.
MISFIT = "the wrong type for"

MAX_CANDIDATES = 600
MAX_LITERAL_NUMBERS = 16
COMMON_NUMBERS = (0.0, 1.0, -1.0, 2.0, 0.5, 1e-9, 1e3)
ENLARGEMENT = 20  # for a number, and for the length of a text
# Code that tests how a text ends often asks for enough letters before the ending.
LONG_WORD = string.ascii_lowercase
_ALPHABETS = (string.ascii_uppercase, string.digits, string.punctuation, string.printable[:95])


def branch_candidates(args: Args, names: Sequence[str], code: tree.Node) -> list[Case]:
    """``args`` with one thing changed in each candidate. ``names`` are the parameters.

    Most reach no new line, so run them with line coverage and keep the few that do.
    """
    numbers, words = _literals(code)
    places = list(islice(leaves(args), 2 * MAX_PLACES))
    numbers += [number for _, leaf in places for number in _numbers_in(leaf)]
    candidates = chain(
        _fewer_arguments(args, code),
        # Where a name is due, no caller gives a number.
        _other_argument_lists(args, names, words if reads_pairs(code) else [*numbers, *words]),
        _named_options(args, words) if reads_pairs(code) else (),
        (
            Case(*replaced(args, place, value), edge=f"an unusual {place_name(place, names)}")
            for place, leaf in places
            for value in _unusual_values(leaf, numbers, words)
        ),
    )
    return list(islice(candidates, MAX_CANDIDATES))


def mixed_candidates(args: Args, code: tree.Node, rng: Generator, count: int) -> Iterator[Case]:
    """``args`` with many of their numbers near the code's own, for tests that look at several."""
    numbers, _ = _literals(code)

    def mixed(place: Place, leaf: Leaf) -> Value:
        if not is_numeric_array(leaf) or leaf.dtype != float or not leaf.size:
            return leaf
        fitting = [n for n in numbers if n.is_integer()] if is_whole(leaf) else numbers
        return np.where(rng.random(leaf.shape) < 0.6, rng.choice(fitting, leaf.shape), leaf)

    return (Case(*map_leaves(mixed, args), edge="unusual numbers") for _ in range(count))


def misfit_candidates(args: Args, names: Sequence[str]) -> Iterator[Case]:
    """``args`` with one of another type or rank, for code that tests for that."""
    for position, arg in enumerate(as_held(args)):
        misfits: list[Value] = [np.full((1, 1), 7.0)]
        if is_numeric_array(arg) and arg.ndim == 2:
            misfits = [np.hstack([arg, arg]), np.vstack([arg, arg]), arg[:1, :1], "text"]
        for value in misfits:
            changed = (*args[:position], value, *args[position + 1 :])
            yield Case(*changed, edge=f"{MISFIT} {place_name((position,), names)}")


def _literals(code: tree.Node) -> tuple[list[float], list[str]]:
    """The numbers and the single words that the code may compare its arguments with."""
    found = octave_literals(code)
    written = list(dict.fromkeys(found.compared + found.numbers))[:MAX_LITERAL_NUMBERS]
    beside = [number + step for number in found.compared[:MAX_LITERAL_NUMBERS] for step in (1, -1)]
    return (
        list(dict.fromkeys([*COMMON_NUMBERS, *written, *beside, 2 * max(written, default=0.0)])),
        [text for text in found.words if re.fullmatch(r"[\w-]{1,20}|\W", text)],
    )


def _numbers_in(leaf: Leaf) -> list[float]:
    """Those that another argument may be compared with: two elements, and the length."""
    if not is_numeric_array(leaf) or leaf.dtype != float or not leaf.size:
        return []
    return [float(leaf.flat[0]), float(leaf.flat[-1]), float(leaf.size), leaf.size + 1.0]


def _fewer_arguments(args: Args, code: tree.Node) -> Iterator[Case]:
    """Only for code that looks for them. In other code, a missing ``e`` is Euler's number."""
    if any(map(_allows_fewer, tree.walk(code))):
        for count in reversed(range(len(args))):
            yield Case(*args[:count], edge=f"{count} arguments")


def _allows_fewer(node: tree.Node) -> bool:
    if isinstance(node, tree.Parameter):
        return node.default is not None or node.name == "varargin"
    if isinstance(node, tree.Name):
        return node.id in ("nargin", "exist")
    return isinstance(node, tree.ArgumentsBlock)


def _other_argument_lists(
    args: Args, names: Sequence[str], literals: Sequence[Value]
) -> Iterator[Case]:
    """With an empty argument, which often asks for a default, or with one more."""
    for position, name in enumerate(names[: len(args)]):
        yield Case(*args[:position], np.zeros((0, 0)), *args[position + 1 :], edge=f"{name} empty")
    if len(args) < len(names) or "varargin" in names:
        for value in literals:
            yield Case(*args, value, edge=f"{place_name((len(args),), names)} given")


def _named_options(args: Args, words: Sequence[str]) -> Iterator[Case]:
    """With one more name-value pair. Numbers come first, since text also passes for numbers."""
    values: list[Value] = [np.full((1, 1), 2.5), np.zeros((1, 1)), *words]
    for value, name in islice(product(values, words), MAX_CANDIDATES // 4):
        yield Case(*args, name, value, edge=f"the option {name}")


def _unusual_values(leaf: Leaf, numbers: Sequence[float], words: Sequence[str]) -> Sequence[Value]:
    if isinstance(leaf, str):
        endings = [start + word for start, word in product(["", leaf, LONG_WORD], words)]
        others = [leaf + leaf[::-1], leaf[:1], leaf.upper(), leaf.lower(), *_ALPHABETS]
        letters = [chr(int(number)) for number in numbers if 32 <= number < 127]
        return [*endings, " ".join([leaf] * ENLARGEMENT), f"{leaf} .", *others, *letters]
    if not is_numeric_array(leaf) or leaf.dtype.kind not in "bf" or not leaf.size:
        return []
    if leaf.dtype == bool:
        return [~leaf]
    if leaf.size == 1:
        others = [ENLARGEMENT * leaf.item(), -leaf.item(), leaf.item() + 1]
        return [np.full_like(leaf, number) for number in dict.fromkeys([*numbers, *others])]
    scaled = [-leaf, 0 * leaf, 1000 * leaf, leaf / 1000, leaf - np.round(np.median(leaf), 1)]
    ordered = [np.flip(leaf), np.sort(leaf, axis=None).reshape(leaf.shape), leaf + np.flip(leaf)]
    resized = [leaf[1:], leaf[:, 1:], leaf.flat[:1].reshape(1, 1), leaf.swapaxes(0, 1)]
    return [*scaled, *ordered, leaf[::-1], np.ones_like(leaf), *_partly_zero(leaf), *resized]


def _partly_zero(array: Array) -> Iterator[Array]:
    """With zeros in the first element, the first row, the first column or the last row."""
    for part in np.s_[:1, :1], np.s_[:1], np.s_[:, :1], np.s_[-1:]:
        copy = array.copy()
        copy[part] = 0
        yield copy
