"""Draw fresh arguments with the structure of recorded ones."""

from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.redraw.arguments import fresh
from pyported.cases.redraw.handles import shifted
from pyported.cases.redraw.tables import within_tables
from pyported.values import Handle

__all__ = ["fresh", "redrawn"]


def redrawn(args: Args, rng: Generator, caution: float) -> Args:
    """Like ``fresh``, but varying handles too.

    The nearer ``caution`` is to 1, the likelier it is that the sizes, the handles and some
    arguments stay as they are.
    """
    keep = [position for position in range(len(args)) if rng.random() < caution / 3]
    resize = rng.random() > caution
    new = within_tables(args, fresh(args, rng, resize, keep))
    if rng.random() > caution:
        shift = float(rng.choice([-1, 1]) * rng.integers(5, 50) / 100)
        new = tuple(shifted(arg, shift) if isinstance(arg, Handle) else arg for arg in new)
    return new
