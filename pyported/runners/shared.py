"""A runner that several threads use at once, to keep every core busy with one person's code."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from pyported.cores import usable_cores
from pyported.runners.model import Job, Language, Outcome, Program
from pyported.runners.runner import Runner

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_LANES = 4  # the threads share one interpreter, which could not feed more
# How long a job waits for a busy worker before another is started: about what starting one costs.
_PATIENCE_SECONDS = {"octave": 0.05, "python": 0.5}
# After each of a job's many system calls, its thread waits this long for one that computes.
_SWITCH_SECONDS = 0.0002


class SharedRunner(Runner):
    """A ``one_source`` runner whose ``map`` uses threads.

    Each job borrows a lane, which is a plain Runner. A language has at most ``lanes`` of them.
    """

    def __init__(
        self, octave: str | os.PathLike[str] | None = None, trusted: bool = False, lanes: int = 0
    ) -> None:
        super().__init__(octave, trusted, one_source=True)
        self.lanes = lanes or min(usable_cores(), _MOST_LANES)
        self._all = defaultdict[Language, list[Runner]](list)
        self._idle = defaultdict[Language, list[Runner]](list)
        self._changed = threading.Condition()
        self._switch_seconds = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)

    def close(self) -> None:
        sys.setswitchinterval(self._switch_seconds)
        self._idle.clear()
        while self._all:
            for lane in self._all.popitem()[1]:
                lane.close()
        super().close()

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        listed = list(items)
        if self.lanes == 1 or len(listed) < 2:
            return super().map(work, listed)
        # One more thread than lanes, so that the lanes stay busy while a thread computes.
        threads = ThreadPoolExecutor(self.lanes + 1)
        try:
            return list(threads.map(work, listed))
        except KeyboardInterrupt:
            self._confinement.interrupted.set()
            raise
        finally:
            threads.shutdown(cancel_futures=True)

    def start(self, language: Language, preload: tuple[str, ...] = ()) -> None:
        with self._changed:
            if not self._all[language]:
                self._add_lane(language)
            for lane in self._idle[language][-1:]:
                lane.start(language, preload)

    def version(self, language: Language) -> str:
        with self._lane(language) as lane:
            return lane.version(language)

    def _attempt(self, program: Program, job: Job) -> list[Outcome]:
        with self._lane(program.language) as lane:
            return lane._attempt(program, job)

    @contextmanager
    def _lane(self, language: Language) -> Iterator[Runner]:
        with self._changed:
            every, idle = self._all[language], self._idle[language]
            self._changed.wait_for(lambda: idle or not every, _PATIENCE_SECONDS[language])
            if not idle and len(every) < self.lanes:
                self._add_lane(language)
            self._changed.wait_for(lambda: idle)
            lane = idle.pop()
        try:
            yield lane
        finally:
            with self._changed:
                idle.append(lane)
                self._changed.notify_all()

    def _add_lane(self, language: Language) -> None:
        lane = Runner(self._octave_path)
        lane._confinement = self._confinement
        self._all[language].append(lane)
        self._idle[language].append(lane)
