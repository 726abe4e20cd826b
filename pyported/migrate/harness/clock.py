"""A clock that ticks once at each reading, as Octave's does while it is observed."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from pyported.observe.model import TICK
from pyported.observe.python import replaced

_CLOCKS = ("monotonic", "perf_counter", "process_time", "time")


@contextmanager
def ticking_clock(folder: Path) -> Iterator[None]:
    """Only the code in ``folder`` reads it. Libraries keep the real time."""
    ticks = count(1)

    def stand_in(real: Callable[[], float]) -> Callable[[], float]:
        def read() -> float:
            is_own = sys._getframe(1).f_code.co_filename.startswith(str(folder))
            return TICK * next(ticks) if is_own else real()

        return read

    with ExitStack() as stack:
        for name in _CLOCKS:
            stack.enter_context(replaced(time, name, stand_in(getattr(time, name))))
        yield
