"""Stop a piece of Python inside its own process. The sandbox can only end a whole job."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, so that the code's own ``except`` does not swallow it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after so much CPU time, or never for 0. An outer limit waits meanwhile."""
    if not hasattr(signal, "setitimer") or not (seconds or signal.getitimer(signal.ITIMER_PROF)[0]):
        yield
        return

    def stop(*_: object) -> None:
        raise OutOfTime

    before = signal.signal(signal.SIGPROF, stop)
    outer = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *outer)
        signal.signal(signal.SIGPROF, before)
