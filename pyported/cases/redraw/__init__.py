"""Draw fresh arguments with the structure of recorded ones."""

from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.redraw.arguments import fresh
from pyported.cases.redraw.handles import shifted
from pyported.cases.redraw.preconditions import preconditions
from pyported.values import Handle

__all__ = ["fresh", "inside_task"]

MAX_TRIES = 30


def inside_task(args: Args, rng: Generator, caution: float) -> Args:
    """Like ``fresh``, but keeping the preconditions that ``args`` meet, and varying handles too.

    The nearer ``caution`` is to 1, the likelier it is that the sizes, the handles and some
    arguments stay as they are. If no draw meets the preconditions, only the handles change.
    """
    keep = [position for position in range(len(args)) if rng.random() < caution / 3]
    resize = rng.random() > caution
    wanted = preconditions(args)
    draws = (fresh(args, rng, resize, keep) for _ in range(MAX_TRIES))
    new = next((drawn for drawn in draws if wanted <= preconditions(drawn)), args)
    if rng.random() > caution:
        shift = float(rng.choice([-1, 1]) * rng.integers(5, 50) / 100)
        new = tuple(shifted(arg, shift) if isinstance(arg, Handle) else arg for arg in new)
    return new
