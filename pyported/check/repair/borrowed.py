"""Edits that take an expression or a line from the reference, with the student's names in it.

Only pieces that are short, or close to what the student wrote, are taken: a repair must not put
the reference's method in the place of the student's.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice, permutations
from typing import NamedTuple

from pyported.check.repair.edits import tokens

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


class Pieces(NamedTuple):
    """The parts of a reference function."""

    texts: tuple[tuple[str, str], ...] = ()  # each with its role, such as "test" or LINE
    header: tuple[str, ...] = ()  # its parameters, then any named outputs
    variables: tuple[str, ...] = ()
    source: str = ""  # its whole file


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
        self._by_role: dict[str, dict[str, frozenset[tuple[str, int]]]] = defaultdict(dict)
        self.near = cache(self._near)
        fixed = dict(zip(pieces.header, header, strict=False))
        free = [name for name in variables if name not in header] or list(variables)
        for role, text in pieces.texts:
            for named in [text] if role == TEXT else _namings(text, pieces.variables, fixed, free):
                self._by_role[role][named] = _bag(named)

    def _near(self, role: str, old: str) -> list[tuple[int, str]]:
        """The pieces that could replace ``old``, each after how many tokens it changes."""
        own, found = _bag(old), []
        for text, bag in self._by_role[role].items():
            changed = max(len(bag - own), len(own - bag), 1)
            is_short_test = role == "test" and len(bag) <= _SHORT
            is_alike = is_short_test or changed <= max(3, len(bag & own) + 2)
            is_close = is_alike and changed <= MAX_CHANGED_TOKENS
            if is_close and (len(own) >= _SHORT or self._calls_known(text)):
                found.append((changed, text))
        return sorted(found)[:_NEAREST]

    def lines(self, is_last: bool) -> list[str]:
        """The short statements that call nothing new.

        One that is last in a function must build on the student's result, and not overwrite it.
        """
        short = (t for t, bag in self._by_role[LINE].items() if len(bag) <= MAX_LINE_TOKENS)
        return [t for t in short if self._calls_known(t) and not (is_last and _overwrites(t))]

    def guards(self) -> list[str]:
        return list(self._by_role[GUARD])

    def _calls_known(self, text: str) -> bool:
        return self._known.issuperset(_CALLED.findall(text))


_shared = lru_cache(maxsize=16)(Borrowed)


def _overwrites(line: str) -> bool:
    target, assigns, value = line.partition(" = ")
    return line.startswith("return") or bool(assigns and target not in _NAME.findall(value))


def _namings(
    text: str, variables: Collection[str], fixed: Mapping[str, str], free: Sequence[str]
) -> Iterator[str]:
    unknown = [n for n in dict.fromkeys(_NAME.findall(text)) if n in variables and n not in fixed]
    alike = {name: name for name in unknown if name in free}
    if alike:  # as both started from one starter file
        others = [name for name in unknown if name not in alike]
        for names in islice(permutations(free, len(others)), _MAX_NAMINGS):
            yield _renamed(text, {**fixed, **dict(zip(others, names, strict=True))})
    for names in islice(permutations(free, len(unknown)), _MAX_NAMINGS):
        yield _renamed(text, {**fixed, **dict(zip(unknown, names, strict=True))})


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda found: names.get(found[0], found[0]), text)


@lru_cache(maxsize=8192)
def _bag(text: str) -> frozenset[tuple[str, int]]:
    """The tokens as a set in which repeats count."""
    counts = Counter(tokens(text))
    return frozenset((token, n) for token, count in counts.items() for n in range(count))
