"""One worker process: a Runner and a Checker, which it applies to one submission after another."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, TypeAlias

from pyported.errors import AssignmentError, InputError, PyportedError, RunnerError, SetupError
from pyported.results import Result

if TYPE_CHECKING:
    from pyported.check import Checker

Files: TypeAlias = Mapping[str, bytes]
Answer: TypeAlias = Result | PyportedError

# With one of these no submission can be graded, so they stop the class.
FATAL = (SetupError, AssignmentError)
JUDGING_SECONDS = 120  # of computing, so that a busy machine does not count


@dataclass(frozen=True)
class Settings:
    assignment: str  # its folder: each worker loads it for itself
    seed: int | None = None
    strict: bool = False
    octave: str | None = None
    trusted: bool = False


def serve(connection: "Connection[Answer, Files]", settings: Settings) -> None:
    _follow_parent()
    from pyported.assignments import load_assignment
    from pyported.check import Checker
    from pyported.runners import Runner

    with suppress(EOFError, ConnectionError):
        try:
            with Runner(octave=settings.octave, trusted=settings.trusted) as runner:
                assignment = load_assignment(settings.assignment)
                checker = Checker(assignment, runner, seed=settings.seed, strict=settings.strict)
                while True:
                    connection.send(_answer(checker, connection.recv()))
        except PyportedError as error:
            connection.send(error if isinstance(error, FATAL) else SetupError(str(error)))


def _answer(checker: "Checker", files: Files) -> Answer:
    from pyported.check import Submission

    if sys.platform != "win32":
        # Reading and judging happen outside the sandbox. If they never end, this signal ends us.
        signal.setitimer(signal.ITIMER_PROF, JUDGING_SECONDS)
    try:
        return checker.check(Submission(files=files))
    except FATAL:
        raise
    except InputError as error:
        return InputError(str(error))
    except Exception as error:  # a fault of ours must cost neither a point nor the class
        return RunnerError(str(error) if isinstance(error, RunnerError) else repr(error))


def _follow_parent() -> None:
    """End when the parent says so or dies, or when judging has taken too long."""
    if sys.platform != "win32":
        os.setsid()  # Ctrl-C must not reach a student's code, where it would look like a crash
        for ending in signal.SIGTERM, signal.SIGPROF:
            signal.signal(ending, lambda *_: sys.exit())  # so that the runner clears up
    parent = multiprocessing.parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
