"""Keep the ends of an interval a whole number of steps apart.

Right answers treat what is left over in different ways: they drop it, round it or step short.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.places import real_numbers
from pyported.values import Array, Value
from pyported.values.predicates import is_numeric_array, is_whole


def is_multiple(numbers: Array, step: float) -> bool:
    counts = numbers / step
    return bool(np.allclose(counts, counts.round(), rtol=0, atol=1e-9))


def with_whole_steps(recorded: Args, drawn: Args, steps: Iterable[int], rng: Generator) -> Args:
    """``drawn`` with a round number for each step, and multiples of it where ``recorded`` has.

    ``steps`` are positions. A step that is a whole number stays as it was drawn.
    """
    for position in steps:
        old = real_numbers(recorded[position]) if position < len(recorded) else None
        if old is None or old.size != 1 or is_whole(old) or not 0 < old[0] < math.inf:
            continue
        exact = 2.0 ** math.floor(math.log2(old[0]))  # no sum of these has a rounding error
        step = float(rng.choice([old[0], old[0] / 2, 2 * old[0], exact, 2 * exact]))
        on_grid = [_like(*pair, old[0], step) for pair in zip(recorded, drawn, strict=True)]
        on_grid[position] = np.full_like(np.asarray(drawn[position]), step)
        drawn = tuple(on_grid)
    return drawn


def _like(model: Value, value: Value, old_step: float, step: float) -> Value:
    numbers = real_numbers(model)
    if numbers is None or numbers.size > 2 or not is_multiple(numbers, old_step):
        return value
    if not is_numeric_array(value) or is_whole(value):
        return value
    return np.round(np.round(value / step) * step, 12)
