"""Cases and tolerances that leave the seed no say in a grade.

Wherever a tolerance is put, some answer is just at it, and random cases would pass that answer with
one seed and fail it with the next. So most cases are the same for every seed, and these decide each
near miss. A few more are drawn from the seed, and held to a far wider tolerance: they only tell a
formula from a table of the fixed cases.
"""

from collections.abc import Iterator
from functools import partial, wraps
from itertools import islice

import numpy as np
from numpy.random import Generator

from pyported.assignments.model import Case, Cases, Part

# Single precision stays within a tenth of this, and so does e written to five decimals.
TOLERANCE = 1e-5
_FIXED_SEED = 0

part = partial(Part, rtol=TOLERANCE, atol=TOLERANCE)


def anchored(generate: Cases, seeded: int = 2, slack: float = 30) -> Cases:
    """All the cases of one fixed draw, then the first ``seeded`` of the seed's own draw."""

    @wraps(generate)
    def cases(rng: Generator) -> Iterator[Case]:
        yield from generate(np.random.default_rng(_FIXED_SEED))
        for case in islice(generate(rng), seeded):
            yield Case(*case.args, slack=slack)

    return cases
