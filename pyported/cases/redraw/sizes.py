"""Choose new sizes for a call, keeping the relations between the recorded ones."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import combinations_with_replacement, permutations

from numpy.random import Generator

# Larger sizes shrink to about this, so that a failing case can be read.
READABLE = 9


def new_sizes(
    sizes: Mapping[int, int], counts: Collection[int], held: Collection[int], rng: Generator
) -> dict[int, int]:
    """Map each old size, and each count that a size is made from, to a new one.

    ``sizes`` maps each size in use to the least that it may become, and those in ``held`` stay.
    ``counts`` are the whole-number arguments, such as the ``n`` of a vector of length ``n * n``.
    Sizes keep their order, so a tall matrix stays tall and different sizes stay different.
    """
    chosen = {size: size for size in held}
    free_counts = {count for count in counts if count > 1}
    previous = 1
    for size in sorted({*sizes, *held}):
        if size not in chosen:
            smaller = sorted(known for known in {*chosen, *free_counts} if known < size)
            new = partial(_new_count, chosen=chosen, rng=rng)
            derived = _derived(size, smaller, new) or 0
            # Beside a pair, 3 = 2 + 1 and 4 = 2 * 2 are mostly chance, and would never change.
            if derived == size <= 4 and 2 in held and rng.random() < 0.7:
                derived = 0
            above = max(previous, sizes[size] - 1)
            chosen[size] = derived if derived >= sizes[size] else _independent(size, above, rng)
        previous = max(previous, chosen[size])
    return chosen


def _new_count(count: int, chosen: dict[int, int], rng: Generator) -> int:
    if count not in chosen:
        chosen[count] = _independent(count, 1, rng)
    return chosen[count]


def _derived(size: int, smaller: list[int], new: Callable[[int], int]) -> int | None:
    """The new size, if the old one is one more than another or counts unrolled matrices.

    ``new`` gives the new value of one of the ``smaller`` sizes and counts.
    """
    smaller = smaller[-8:]
    if size - 1 in smaller:
        return new(size - 1) + 1
    for a, b in combinations_with_replacement(smaller, 2):
        if size == a * b:
            return new(a) * new(b)
    for a, b, c in permutations(smaller, 3):
        for extra in (1, 0):
            if size == _elements_of_chain(a, b, c, extra):
                return _elements_of_chain(new(a), new(b), new(c), extra)
    return None


def _elements_of_chain(a: int, b: int, c: int, extra: int) -> int:
    """The elements of two matrices that map a vector of length ``a`` to ``b``, and that to ``c``.

    The matrix of an affine map has one ``extra`` column, and that of a linear map has none.
    """
    return b * (a + extra) + c * (b + extra)


def _independent(size: int, above: int, rng: Generator) -> int:
    """A readable size greater than ``above``."""
    if size >= 8 and size.bit_count() == 1:  # a power of 2 stays one, as an FFT needs
        return 1 << max(above.bit_length(), int(rng.integers(2, 5)))
    low = max(above + 1, min(size - 1, READABLE - 4), 2)
    return int(rng.integers(low, low + 4))
