"""Seeded arguments for the forms of built-ins. A variable's name picks its generator.

A name may end in a digit, as ``row2`` does, for another value of the same sort. All the values of
one `Draw` share their sizes ``m`` and ``n``, so they fit each other.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from pyported.values import Row


@dataclass(frozen=True)
class Draw:
    """One way to choose all of a call's arguments."""

    numbers: str  # a key of _NUMBERS
    m: int
    n: int

    @property
    def is_ordinary(self):
        """On an ordinary draw a translation must not raise an error."""
        return self.numbers == "plain" and min(self.m, self.n) > 1


def _with(rng, values, specials):
    """``values``, with about a third of them replaced, and the first for half of the arrays."""
    replaced = rng.random(values.shape) < 0.35
    replaced.flat[:1] |= rng.random() < 0.5
    return np.where(replaced, rng.choice(specials, values.shape), values)


def _plain(rng, shape):
    return np.round(rng.uniform(-9, 9, shape), 3) + 1e-4


# No size lies between ten million and ten billion, where an array would fit in memory only just.
_LARGE = [1234567, -7654321, 20000000001, 3e12 + 7, -4e13, 9e15]
_NUMBERS = {
    "plain": _plain,
    "ties": lambda rng, shape: rng.integers(-2, 4, shape).astype(float),
    "whole": lambda rng, shape: rng.integers(1, 30, shape).astype(float),
    "halves": lambda rng, shape: rng.integers(-7, 7, shape) + 0.5,
    "tenths": lambda rng, shape: rng.integers(-12, 13, shape) / 10,
    "negative": lambda rng, shape: -np.abs(_plain(rng, shape)),
    "zeros": lambda rng, shape: np.zeros(shape),
    "some NaN": lambda rng, shape: _with(rng, _plain(rng, shape), [np.nan]),
    "all NaN": lambda rng, shape: np.full(shape, np.nan),
    "infinite": lambda rng, shape: _with(rng, _plain(rng, shape), [np.inf, -np.inf]),
    "large": lambda rng, shape: rng.choice(_LARGE, shape),
    "tiny": lambda rng, shape: _plain(rng, shape) * 1e-7,
}
# The first is traced. Python gets the whole numbers as integers.
DRAWS = (
    Draw("plain", 3, 4),
    Draw("plain", 5, 3),
    *(Draw(numbers, 4, 5) for numbers in _NUMBERS if numbers != "plain"),
    *(Draw("plain", m, n) for m, n in [(1, 4), (3, 1), (1, 1), (3, 0), (0, 3), (0, 0)]),
)
AS_INTEGERS = ("ties", "whole", "large")

_TEXTS = {
    "plain": ["Hello, big World", "a big, odd Word", "one two", "Big bang 42", "x1, y2"],
    "ties": ["aaa baaab", "aa", "a", "abab  abab"],
    "whole": ["12", "3 4 5", "101"],
    "halves": ["  padded\t ", " ", "tab\tand\nline\n"],
    "tenths": ["1.5e3", "-0.25", "1,5", "Inf", "1e", "2i", "0x1F", "infinity"],
    "negative": ["100% a\\nb", "$1 (x.*)", 'it\'s "so"'],
    "zeros": [""],
    "tiny": ["café Über", "\u00a0naïve\u2003", "Straße 5 µm", "١٢ é"],
}
_WORDS = {
    "plain": ["big", "o", "Wor", ", "],
    "ties": ["aa", "a", "ab"],
    "halves": [" ", "\t"],
    "negative": ["\\n", ".", "%", "$1"],
    "zeros": [""],
    "tiny": ["é", "ß", "\u00a0"],
}
_ITEMS = ["pear", "fig", "Apple", "big", "date", "figs", "kiwi ", "o"]


class _Maker:
    """Each public method is the generator of the variables of its name."""

    def __init__(self, rng, draw):
        self._rng, self._draw, self._m, self._n = rng, draw, draw.m, draw.n

    def _numbers(self, *shape):
        return _NUMBERS[self._draw.numbers](self._rng, shape)

    def _is_plain(self):
        return self._draw.numbers == "plain"

    def _positive(self, *shape):
        """Positive when traced, and anything later."""
        return np.abs(self._numbers(*shape)) if self._is_plain() else self._numbers(*shape)

    def _naturals(self, *shape):
        if self._is_plain():
            return self._rng.integers(1, 12, shape).astype(float)
        return self._numbers(*shape)

    def _complex(self, *shape):
        values = self._numbers(*shape).astype(complex)
        if self._draw.numbers != "negative":
            values.imag = np.nan_to_num(self._numbers(*shape), posinf=1, neginf=-1)
        return values if np.any(values.imag) else values.real  # as Octave holds them

    def _text(self, choices):
        if not self._n:
            return ""
        text = str(self._rng.choice(choices.get(self._draw.numbers, choices["plain"])))
        return text[:1] if self._n == 1 else text

    def num(self):
        return self._numbers(1)[0]

    def row(self):
        return Row(self._numbers(self._n))

    def col(self):
        return self._numbers(self._n)

    def mat(self):
        return self._numbers(self._m, self._n)

    def tall(self):
        return self._numbers(self._n + 2, self._n)

    def wide(self):
        return self._numbers(self._n, self._n + 2)

    def cube(self):
        return self._numbers(self._m, self._n, 2)

    def square(self):
        """Well conditioned, unless it is all zeros or holds NaN or Inf."""
        values = self._numbers(self._n, self._n)
        return values + np.diag(np.abs(values).sum(axis=1) * 2)

    def spd(self):
        """Symmetric and positive definite when traced, and not always later."""
        values = self.square()
        return values if self._draw.numbers in ("halves", "whole") else values + values.T

    def triple(self):
        return self._numbers(3)

    def triples(self):
        return self._numbers(3, self._n)

    def pos(self):
        return self._positive(1)[0]

    def posrow(self):
        return Row(self._positive(self._n))

    def posmat(self):
        return self._positive(self._m, self._n)

    def unit(self):
        """Between 0 and 1 when traced."""
        return Row(self._positive(self._n) / 10)

    def nat(self):
        return self._naturals(1)[0]

    def natrow(self):
        return Row(self._naturals(self._n))

    def natcol(self):
        return self._naturals(self._n)

    def natmat(self):
        return self._naturals(self._m, self._n)

    def count(self):
        """Always small and whole, and at least 2 on an ordinary draw."""
        awkward = {"zeros": 0, "negative": -1, "ties": 1, "large": 9}
        return awkward.get(self._draw.numbers, int(self._rng.integers(2, 4)))

    def dim(self):
        return 1 + DRAWS.index(self._draw) % 2

    def places(self):
        """A column of ``n`` indices, each from 1 to 3."""
        return self._rng.integers(1, 4, self._n).astype(float)

    def grid(self):
        """An uneven increasing row, but a decreasing one where the numbers are negative."""
        steps = np.cumsum(self._rng.integers(1, 9, self._n) / 2) - 4
        return Row(steps[::-1].copy() if self._draw.numbers == "negative" else steps)

    def cnum(self):
        return self._complex(1)[0]

    def crow(self):
        return Row(self._complex(self._n))

    def ccol(self):
        return self._complex(self._n)

    def cmat(self):
        return self._complex(self._m, self._n)

    def csquare(self):
        return self.square() + 1j * np.nan_to_num(self._numbers(self._n, self._n), 0, 0, 1, -1) / 8

    def flag(self):
        return np.bool_(self.num() > 0)

    def mask(self):
        return Row(self._numbers(self._n) > 0)

    def maskmat(self):
        return self.mat() > 0

    def bytes(self):
        return Row(self._rng.choice([0, 1, 7, 100, 200, 255], self._n).astype(np.uint8))

    def text(self):
        return self._text(_TEXTS)

    def word(self):
        return self._text(_WORDS)

    def texts(self):
        items = _ITEMS if self._is_plain() else ["fig", "", "aa", " Fig "]
        if self._draw.numbers == "tiny":
            items = ["é", "Été", "fig", "zoë\u00a0"]
        chosen = self._rng.choice(items, self._n, replace=not self._is_plain())
        return list(map(str, chosen))

    def items(self):
        """A cell of rows of numbers."""
        return [Row(self._numbers(2 + k % 2)) for k in range(self._n)]

    def record(self):
        return {"mass": self.num(), "axis": self.col(), "name": self.text()}


GENERATORS = [name for name in vars(_Maker) if not name.startswith("_")]
VARIABLE = re.compile(rf"(?<![\w.%\\@])(?:{'|'.join(GENERATORS)})\d?\b")


@cache
def argument(name, draw, seed):
    """The value of the variable ``name``, which the caller must not change."""
    rng = np.random.default_rng([seed, DRAWS.index(draw), zlib.crc32(name.encode())])
    with np.errstate(all="ignore"):
        return getattr(_Maker(rng, draw), name.rstrip("0123456789"))()
