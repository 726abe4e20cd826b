"""Share submissions among worker processes, and replace any worker that fails.

Workers are plain subprocesses. ``multiprocessing`` would run the caller's script again in each,
and with an executor from a library one dead worker fails the submissions of all the others.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from pyported.errors import RunnerError
from pyported.grade.reads import FilesRead
from pyported.grade.worker import FATAL, Files, GradingSettings, Reply

TRIES = 2
_EARLY_WORKERS = 2
_SECONDS_TO_END = 5
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# A worker imports from the same places as we do.
_START = "import sys; sys.path[:] = sys.argv[2:]; from pyported.grade.worker import main; main()"


class _WorkerProcess:
    """Our end of ``worker.main``."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, str(os.getpid()), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | dict(os.environ),
            # Ctrl-C must not reach a student's code, where it would look like a crash.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self.files_read: FilesRead = frozenset()

    def write(self, request: GradingSettings | Files) -> None:
        with suppress(OSError):  # the worker has gone, and reading its reply will tell why
            pickle.dump(request, self._requests)
            self._requests.flush()

    def ask(self, files: Files) -> Reply:
        self.write(files)
        try:
            message: tuple[Reply, FilesRead] = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            return RunnerError("its worker process died, or took too long to judge it")
        reply, self.files_read = message
        return reply

    def dismiss(self) -> None:
        with suppress(OSError):
            self._requests.close()

    def reap(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_SECONDS_TO_END)
        self.process.kill()
        self.process.wait()
        self.dismiss()
        self._replies.close()


class _Task(NamedTuple):
    key: str
    files: Files
    worker: _WorkerProcess
    tries: int


class WorkerPool:
    """Use it in a ``with`` block, from any one thread."""

    def __init__(self, size: int) -> None:
        self._settings: GradingSettings | None = None
        self._size = size
        self.files_read: FilesRead = frozenset()  # by the assignment's code, for the replies so far
        self._workers: list[_WorkerProcess] = []
        self._tasks: dict[Future[Reply], _Task] = {}
        self._threads = ThreadPoolExecutor(size)  # each only waits for a worker's reply

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.dismiss()
        for worker in self._workers:
            worker.reap()
        self._threads.shutdown()

    def start_early(self) -> None:
        """Let a few workers load while the caller finds out what they are to grade."""
        self._workers += [_WorkerProcess() for _ in range(min(self._size, _EARLY_WORKERS))]

    @contextmanager
    def grading(self, settings: GradingSettings) -> Iterator[None]:
        """Submit in this block, of which there is one. The workers begin to end as it closes."""
        self._settings = settings
        for worker in self._workers:
            worker.write(settings)
        try:
            yield
        finally:
            for task in self._tasks.values():
                task.worker.process.terminate()
            for worker in self._idle():
                worker.dismiss()

    def submit(self, key: str, files: Files) -> list[tuple[str, Reply]]:
        """Wait for a free worker, give it the files, and return what finished meanwhile."""
        finished = []
        while len(self._tasks) >= self._size:
            finished += self._collect()
        self._send(key, files, tries=1)
        return finished

    def drain(self) -> Iterator[tuple[str, Reply]]:
        """Wait for the submissions that are still being graded."""
        while self._tasks:
            yield from self._collect()

    def _collect(self) -> list[tuple[str, Reply]]:
        """Wait for one reply. The list is empty if the submission went to another worker."""
        future = wait(self._tasks, return_when=FIRST_COMPLETED).done.pop()
        task, reply = self._tasks.pop(future), future.result()
        self.files_read |= task.worker.files_read
        if isinstance(reply, FATAL):
            raise reply
        if isinstance(reply, RunnerError):
            task.worker.dismiss()
            task.worker.reap()
            self._workers.remove(task.worker)
            if task.tries < TRIES:
                self._send(task.key, task.files, task.tries + 1)
                return []
        return [(task.key, reply)]

    def _send(self, key: str, files: Files, tries: int) -> None:
        if not self._idle():
            assert self._settings
            self._workers.append(_WorkerProcess())
            self._workers[-1].write(self._settings)
        worker = self._idle()[0]
        self._tasks[self._threads.submit(worker.ask, files)] = _Task(key, files, worker, tries)

    def _idle(self) -> list[_WorkerProcess]:
        busy = {task.worker for task in self._tasks.values()}
        return [worker for worker in self._workers if worker not in busy]
