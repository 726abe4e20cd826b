"""Put the lines of an original beside the lines of its Python that stand for them.

The Python may be anyone's, so this goes by what the lines say and not by how they were made.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyported.values import Array

_WORD = re.compile(r"[^\W\d]\w*|\d+\.?\d*")
_COMMENT = re.compile(r"\s*[%#]")
# What each language says in its own way. Words that only one of them has count for nothing.
_SYNONYMS = {
    **dict.fromkeys(("disp", "fprintf", "printf", "display"), "print"),
    **dict.fromkeys(("elseif", "case"), "elif"),
    "function": "def",
    "otherwise": "else",
    "catch": "except",
    "error": "raise",
}
_LEAST_LIKENESS = 0.3
_REACH = 40  # how far from its expected place a line's match is looked for
_STRETCH = 150  # lines of the original that are aligned at a time


class Row(NamedTuple):
    """Lines that stand side by side, as indices from 0. Either side may be empty."""

    original: range
    python: range


class _Line(NamedTuple):
    words: frozenset[str]
    first: str
    is_comment: bool


def aligned(original: Sequence[str], python: Sequence[str]) -> list[Row]:
    """Rows that hold every line once, in order. Each but the first starts with matching lines."""
    left, right = _lines(original, python), _lines(python, original)
    starts = [(0, 0), *(pair for pair in _matches(left, right) if pair != (0, 0))]
    ends = [*starts[1:], (len(left), len(right))]
    return [Row(range(a, b), range(c, d)) for (a, c), (b, d) in zip(starts, ends, strict=True)]


def _words(text: str) -> list[str]:
    return [_SYNONYMS.get(word, word).rstrip("_") for word in _WORD.findall(text)]


def _lines(texts: Sequence[str], others: Sequence[str]) -> list[_Line]:
    common = set(_words("\n".join(others)))
    lines = []
    for text in texts:
        words = [word for word in _words(text) if word in common]
        lines.append(_Line(frozenset(words), "".join(words[:1]), bool(_COMMENT.match(text))))
    return lines


def _likenesses(left: Sequence[_Line], right: Sequence[_Line]) -> Array:
    """For each pair: the share of their words that both have, more if they start alike."""
    words = set[str]().union(*(line.words for line in left))
    has_left, has_right = (
        np.array([[word in line.words for word in words] for line in side], float)
        for side in (left, right)
    )
    shared = has_left @ has_right.T

    def pairwise(compare: np.ufunc, fact: Callable[[_Line], int]) -> Array:
        return np.asarray(compare.outer(list(map(fact, left)), list(map(fact, right))))

    either = pairwise(np.add, lambda line: len(line.words)) - shared
    likeness: Array = shared / np.maximum(either, 1)
    likeness += 0.25 * pairwise(np.equal, lambda line: hash(line.first)) * (shared > 0)
    likeness[~pairwise(np.equal, lambda line: line.is_comment)] *= 0.8
    return likeness


def _matches(left: Sequence[_Line], right: Sequence[_Line]) -> Iterator[tuple[int, int]]:
    """Long files are aligned a stretch at a time, so that the time is linear in their length."""
    i = j = 0
    while i < len(left) and j < len(right):
        is_last = len(left) - i <= _STRETCH
        width = _REACH + 2 * _STRETCH * max(1, (len(right) - j) // (len(left) - i))
        pairs = _best_pairs(left[i : i + _STRETCH], right[j : j + width])
        sure = [(a, b) for a, b in pairs if is_last or a < _STRETCH - _REACH]
        yield from ((i + a, j + b) for a, b in sure)
        if is_last:
            return
        i, j = i + _STRETCH - _REACH, j + (sure[-1][1] + 1 if sure else 0)


def _best_pairs(left: Sequence[_Line], right: Sequence[_Line]) -> list[tuple[int, int]]:
    """The pairs, in order on both sides, whose likenesses have the greatest sum."""
    gains = _likenesses(left, right) - _LEAST_LIKENESS
    best = np.zeros((len(left) + 1, len(right) + 1))  # for the lines from each pair on
    for i in reversed(range(len(left))):
        from_here = np.maximum(best[i + 1, :-1], best[i + 1, 1:] + gains[i])
        best[i, :-1] = np.maximum.accumulate(from_here[::-1])[::-1]
    pairs, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        gain = gains[i, j]
        if gain > 0 and best[i + 1, j + 1] + gain >= best[i, j] - 1e-9:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif best[i, j] == best[i + 1, j]:
            i += 1
        else:
            j += 1
    return pairs
