"""One worker process: a Runner and a Checker, which it applies to one submission after another."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import psutil

from pyported.errors import AssignmentError, InputError, PyportedError, RunnerError, SetupError
from pyported.grade.reads import ReadLog
from pyported.results import Result

if TYPE_CHECKING:
    from pyported.assignments import Course
    from pyported.check import Checker

Files: TypeAlias = Mapping[str, bytes]
Reply: TypeAlias = Result | PyportedError

# After one of these errors no submission can be graded, so the whole run stops.
FATAL = (SetupError, AssignmentError)
JUDGING_SECONDS = 120  # of computing, so that a busy machine does not count
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class GradingSettings:
    """What every worker needs to check a submission."""

    assignment: Path  # its folder: each worker loads it for itself
    course: "Course | None"  # which an older assignment.py does not name
    seed: int | None = None
    strict: bool = False
    octave: str | os.PathLike[str] | None = None
    trusted: bool = False


class _Stopped(BaseException):
    """Not SystemExit, which from an assignment's code is a fault of the assignment."""


def main() -> None:
    """Read the settings, then reply to each submission until the pool closes our input.

    With each reply go the files that the assignment's code has read so far.
    """
    log = ReadLog()
    _stop_on_signal()
    threading.Thread(target=_stop_with_parent, args=[int(sys.argv[1])], daemon=True).start()
    # An assignment that prints must not write into our replies.
    with suppress(EOFError, BrokenPipeError, _Stopped), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)

        def send(reply: Reply) -> None:
            pickle.dump((reply, log.files()), replies)
            replies.flush()

        import_module("pyported.check")  # while the pool has yet to choose the settings
        gc.freeze()  # or every full collection would go through those modules again
        settings: GradingSettings = pickle.load(sys.stdin.buffer)
        log.note(str(settings.assignment / "assignment.py"))  # it may be edited as we start
        _serve(settings, send)


def _serve(settings: GradingSettings, send: Callable[[Reply], None]) -> None:
    from pyported.assignments import load_assignment
    from pyported.check import Checker
    from pyported.runners import Runner

    try:
        with Runner(settings.octave, settings.trusted, shares_outcomes=True) as runner:
            assignment = replace(load_assignment(settings.assignment), course=settings.course)
            checker = Checker(assignment, runner, settings.seed, settings.strict, explains=True)
            while True:
                send(_check(checker, pickle.load(sys.stdin.buffer)))
    except PyportedError as error:
        send(error if isinstance(error, FATAL) else SetupError(str(error)))


def _check(checker: "Checker", files: Files) -> Reply:
    from pyported.check import Submission

    if sys.platform != "win32":
        # Reading and judging happen outside the sandbox. SIGPROF stops them if they never end.
        signal.setitimer(signal.ITIMER_PROF, JUDGING_SECONDS)
    try:
        return checker.check(Submission(files=files))
    except FATAL:
        raise
    except InputError as error:
        return InputError(str(error))
    except Exception as error:  # a fault of ours must cost neither a point nor the class
        return RunnerError(str(error) if isinstance(error, RunnerError) else repr(error))


def _stop_on_signal() -> None:
    """Exit through Python, so that the runner clears up, when told to or when out of time."""

    def stop(*_: object) -> None:
        raise _Stopped

    if sys.platform != "win32":
        for ending in signal.SIGTERM, signal.SIGPROF:
            signal.signal(ending, stop)


def _stop_with_parent(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
