"""Select cases: draw candidates, drop the repeats, run the rest, and keep those that pass."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from pyported.assignments import Case
from pyported.cases import Args
from pyported.values.predicates import is_numeric
from pyported.values.text import case_literal
from pyported.values.walk import as_held, element_count, leaves

Kept = TypeVar("Kept")

MAX_MODELS = 5


class Selector:
    """Selects cases for one function. It tries no arguments twice, and never those in ``known``."""

    def __init__(self, known: Iterable[Args] = ()) -> None:
        self._tried = set(map(_key, known))

    def select(
        self,
        batches: Iterable[Iterable[Case]],
        screen: Callable[[Sequence[Case]], Iterable[Kept]],
        enough: int = 1,
    ) -> list[Kept]:
        """Screen one batch after another, until at least ``enough`` candidates have been kept.

        ``screen`` runs a batch's new candidates, and returns a record of each one to keep.
        Later batches are not read, so a generator can put its costly or cautious draws last.
        """
        kept: list[Kept] = []
        for batch in batches:
            kept += screen([case for case in batch if self.is_new(case.args)])
            if len(kept) >= enough:
                break
        return kept

    def is_new(self, args: Args) -> bool:
        """Whether these arguments have not been tried. From now on, they have."""
        key = _key(args)
        is_new = key not in self._tried
        self._tried.add(key)
        return is_new


def _key(args: Args) -> str:
    """The same text for arguments that are the same to Octave, such as ``3`` and ``[[3.0]]``."""
    return case_literal(as_held(args))


def representatives(calls: Iterable[Args]) -> list[Args]:
    """A few of the calls' arguments: the smallest of each pattern of shapes, then others."""
    by_size = sorted(calls, key=element_count)
    smallest = {_shape_pattern(args): args for args in reversed(by_size)}
    spread = by_size[:: max(1, len(by_size) // 3)]
    chosen = {id(args): args for args in [*smallest.values(), *spread]}
    return list(chosen.values())[:MAX_MODELS]


def _shape_pattern(args: Args) -> tuple[tuple[int, ...], ...]:
    """For each argument, whether each dimension has a size of 0, 1 or more."""
    return tuple(tuple(min(size, 2) for size in getattr(arg, "shape", ())) for arg in args)


def size_variety(args: Args) -> tuple[int, int]:
    """A key whose maximum is the best model for edge cases: most distinct sizes, then smallest.

    If every size is different, each one can be changed alone.
    """
    arrays = (leaf for place, leaf in leaves(args) if len(place) == 1 and is_numeric(leaf))
    sizes = {size for array in arrays for size in array.shape if size > 1}
    return len(sizes), -element_count(args)
