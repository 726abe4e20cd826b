"""Share submissions among worker processes, and replace any worker that fails."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Self, TypeAlias

from pyported.errors import RunnerError
from pyported.grade.worker import FATAL, Answer, Files, Settings, serve

TRIES = 2
_SECONDS_TO_END = 5
_Line: TypeAlias = "Connection[Files, Answer]"


@dataclass
class _Task:
    key: str
    files: Files
    tries: int = 0


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Workers start only when there is work for them."""

    def __init__(self, settings: Settings, size: int) -> None:
        self._settings = settings
        self._size = size
        self._workers: dict[_Line, multiprocessing.process.BaseProcess] = {}
        self._busy: dict[_Line, _Task] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end(*self._workers)

    def submit(self, key: str, files: Files) -> list[tuple[str, Answer]]:
        """Wait for a free worker, give it the files, and return what finished meanwhile."""
        finished = []
        while len(self._busy) >= self._size:
            finished += self._collect()
        self._send(_Task(key, files))
        return finished

    def drain(self) -> Iterator[tuple[str, Answer]]:
        while self._busy:
            yield from self._collect()

    def _collect(self) -> list[tuple[str, Answer]]:
        ready = wait(list(self._busy))
        line = next(line for line in self._busy if line in ready)
        task = self._busy.pop(line)
        try:
            answer = line.recv()
        except (EOFError, OSError):
            answer = RunnerError("its worker process died, or took too long to judge it")
        if isinstance(answer, FATAL):
            raise answer
        if isinstance(answer, RunnerError):
            self._end(line)
            if task.tries < TRIES:
                self._send(task)
                return []
        return [(task.key, answer)]

    def _send(self, task: _Task) -> None:
        line = next((line for line in self._workers if line not in self._busy), None)
        line = line or self._start()
        task.tries += 1
        self._busy[line] = task
        with suppress(ConnectionError):  # the worker has gone; reading its answer will tell why
            line.send(task.files)

    def _start(self) -> _Line:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=serve, args=(theirs, self._settings))
        with _inheritance():
            process.start()
            self._workers[ours] = process
        theirs.close()
        return ours

    def _end(self, *lines: _Line) -> None:
        for line in lines:
            line.close()
            if line in self._busy:
                self._workers[line].terminate()
        for line in lines:
            process = self._workers.pop(line)
            process.join(_SECONDS_TO_END)
            process.kill()
            process.join()


@contextmanager
def _inheritance() -> Iterator[None]:
    """What a worker starts with: one thread for linear algebra, and Ctrl-C ignored."""
    added = [name for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS") if name not in os.environ]
    os.environ.update(dict.fromkeys(added, "1"))
    in_charge = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if in_charge else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
        for name in added:
            del os.environ[name]
