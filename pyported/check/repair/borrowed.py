"""Edits that take an expression or a line from the reference, with the student's names in it.

Only pieces that are short, or close to what the student wrote, are taken: a repair must not put
the reference's method in the place of the student's.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice, permutations
from math import inf, perm
from typing import NamedTuple

from pyported.check.repair.edits import Slip, tokens

MAX_CHANGED_TOKENS = 9
MAX_LINE_TOKENS = 12
_MAX_NAMINGS = 30  # of one piece
_NEAREST = 8  # pieces tried in one place
_SHORT = 5  # a shorter expression shows no method, so it gains no call but a plain one
_PLAIN_CALLS = frozenset("len range list abs size numel length zeros ones isempty".split())
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_CALLED = re.compile(r"([A-Za-z_]\w*)\(")

LINE = "line"  # the role of a whole statement
GUARD = "guard"  # that of an opening `if` which deals with a special case
TEXT = "text"  # that of a string
TEST = "test"  # that of a condition, or of one of its clauses
ITEMS = "items"  # that of what a loop goes through, or of a range that is an index
VALUE = "value"  # that of any other expression
SLIPS = {TEXT: Slip.TEXT, TEST: Slip.CONDITION, ITEMS: Slip.BOUND}  # else it is an expression


class Pieces(NamedTuple):
    """The parts of a reference function."""

    texts: tuple[tuple[str, str], ...] = ()  # each with its role, such as TEST or LINE
    header: tuple[str, ...] = ()  # its parameters, then any named outputs
    variables: tuple[str, ...] = ()
    source: str = ""  # its whole file


class _Piece(NamedTuple):
    """One of the texts, as it stands to a student's function."""

    text: str
    is_code: bool  # and not a string, whose words are no names
    unknown: tuple[str, ...]  # the variables for which the student may have any name
    others: frozenset[tuple[str, int]]  # its other tokens
    size: int  # in tokens


def called_in(code: str) -> frozenset[str]:
    return frozenset(_CALLED.findall(code))


def borrowed_for(
    pieces: Pieces, header: Sequence[str], variables: Sequence[str], called: frozenset[str]
) -> "Borrowed":
    """For a function with these names. Most versions of one function share them."""
    return _shared(pieces, tuple(header), tuple(variables), called)


class Borrowed:
    """The reference's pieces, in every way that a student's function could name their variables."""

    def __init__(
        self,
        pieces: Pieces,
        header: Sequence[str],
        variables: Sequence[str],
        called: frozenset[str],
    ) -> None:
        self._known = {*called, *variables, *_PLAIN_CALLS}
        self._fixed = dict(zip(pieces.header, header, strict=False))
        self._free = tuple(name for name in variables if name not in header) or tuple(variables)
        self._by_role: dict[str, list[_Piece]] = defaultdict(list)
        for role, text in pieces.texts:
            self._by_role[role].append(_piece(role, text, pieces.variables, self._fixed))
        self.near = cache(self._near)
        self.lines = cache(self._lines)
        self._named = cache(self._namings)

    def _near(self, role: str, old: str) -> list[tuple[int, str]]:
        """The pieces that could replace ``old``, each after how many tokens it changes."""
        own, found = _bag(old), set()
        present = tuple(name for name in self._free if (name, 0) in own)
        for piece in self._by_role[role]:
            at_best = min(len(piece.others & own) + piece.size - len(piece.others), len(own))
            if _change(role, piece.size, len(own), at_best) > MAX_CHANGED_TOKENS:
                continue
            has_few = perm(len(self._free), len(piece.unknown)) <= _MAX_NAMINGS
            for text in self._named(piece, self._free if has_few else present):
                changed = _change(role, piece.size, len(own), len(_bag(text) & own))
                if changed <= MAX_CHANGED_TOKENS and (
                    len(own) >= _SHORT or self._calls_known(text)
                ):
                    found.add((int(changed), text))
        return sorted(found)[:_NEAREST]

    def _lines(self, is_last: bool) -> list[str]:
        """The short statements that call nothing new.

        One that is last in a function must build on the student's result, and not overwrite it.
        """
        short = self._all_named(e for e in self._by_role[LINE] if e.size <= MAX_LINE_TOKENS)
        return [t for t in short if self._calls_known(t) and not (is_last and _overwrites(t))]

    def guards(self) -> list[str]:
        return self._all_named(self._by_role[GUARD])

    def _all_named(self, pieces: Iterable[_Piece]) -> list[str]:
        return list(dict.fromkeys(t for piece in pieces for t in self._named(piece, self._free)))

    def _namings(self, piece: _Piece, choices: tuple[str, ...]) -> list[str]:
        """The piece with some of ``choices`` for its own variables."""
        # A name may stay as it is, as both started from one starter file.
        others = tuple(name for name in piece.unknown if name not in self._free)
        return [
            _renamed(piece.text, {**self._fixed, **dict(zip(unknown, names, strict=True))})
            if piece.is_code
            else piece.text
            for unknown in dict.fromkeys([others, piece.unknown])
            for names in islice(permutations(choices, len(unknown)), _MAX_NAMINGS)
        ]

    def _calls_known(self, text: str) -> bool:
        return self._known.issuperset(_CALLED.findall(text))


_shared = lru_cache(maxsize=16)(Borrowed)


def _overwrites(line: str) -> bool:
    target, assigns, value = line.partition(" = ")
    return line.startswith("return") or bool(assigns and target not in _NAME.findall(value))


def _piece(role: str, text: str, variables: Collection[str], fixed: Mapping[str, str]) -> _Piece:
    if role == TEXT:
        return _Piece(text, False, (), _bag(text), len(_bag(text)))
    unknown = [n for n in dict.fromkeys(_NAME.findall(text)) if n in variables and n not in fixed]
    bag = _bag(_renamed(text, {**fixed, **dict.fromkeys(unknown, "_")}))
    others = frozenset(each for each in bag if each[0] != "_")
    return _Piece(text, True, tuple(unknown), others, len(bag))


def _change(role: str, new: int, old: int, shared: int) -> float:
    """How many tokens change, given the counts of tokens. Infinite if too few are shared."""
    changed = max(new - shared, old - shared, 1)
    is_short_test = role == TEST and new <= _SHORT
    return changed if is_short_test or changed <= max(3, shared + 2) else inf


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda found: names.get(found[0], found[0]), text)


@lru_cache(maxsize=8192)
def _bag(text: str) -> frozenset[tuple[str, int]]:
    """The tokens as a set in which repeats count."""
    counts = Counter(tokens(text))
    return frozenset((token, n) for token, count in counts.items() for n in range(count))
