"""Run a batch of candidate Python functions. This runs in the sandbox, as a job's harness."""

import mmap
import pickle
import resource
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from pyported.check.repair.sketch import ERROR, NO_RESULT, NOT_RUN, sketch
from pyported.runners.loader import Project
from pyported.runners.time_limit import OutOfTime, time_limit
from pyported.values.convert import to_python

_FILE = "<candidate>"
_SPARE_MEMORY = 64 << 20
_SECONDS = 0.5  # for a candidate that is stuck inside one step, which no count can stop


class _Endless(BaseException):
    """Not an Exception, so that the code's own ``except`` does not swallow it."""


def run_batch(project: Project, name: str, args: Sequence[Any]) -> tuple[Any]:
    """Returns a record for each candidate and case, the steps of each, and the lines that ran.

    A candidate is the text of one function. It is defined after all of ``definitions``.
    """
    definitions, candidates, cases, step_limit, with_lines = args
    namespace = project.function(name).__globals__
    for text in definitions:
        exec(compile(text, _FILE, "exec"), namespace)
    defined = dict(namespace)
    copiers = [_copier(case[0]) for case in cases]
    records = np.full((len(candidates), len(cases), 4), float(NOT_RUN))
    lines: list[set[int]] = [set() for _ in cases]
    with _little_memory():
        for row, text in enumerate(candidates):
            with suppress(Exception, OutOfTime), time_limit(_SECONDS):
                exec(compile(text, _FILE, "exec"), namespace)
                for column, (_, count, positions, may_crash) in enumerate(cases):
                    call = partial(namespace[name], *copiers[column]())
                    record = _run(call, count, positions, step_limit, lines[column])
                    records[row, column] = record
                    is_lost = record[0] == NOT_RUN or (record[0] == ERROR and not may_crash)
                    if is_lost and not with_lines:
                        break
            namespace.update(defined)
    ran = " ".join(",".join(map(str, each)) for each in lines) if with_lines else ""
    return ((records.reshape(-1, 4), ran),)


def _copier(args: Any) -> Callable[[], Any]:
    try:
        return partial(pickle.loads, pickle.dumps(args))  # the quickest deep copy
    except (pickle.PicklingError, AttributeError):
        return partial(to_python, args)


def _run(
    call: Callable[[], Any], count: int, positions: Sequence[int], limit: int, lines: set[int]
) -> tuple[float, ...]:
    steps = line = 0

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps, line
        if event == "line":
            steps += 1
            lines.add(line := frame.f_lineno)
            if steps > limit:
                raise _Endless
        return on_line

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps
        steps += 8  # a library's call stands for work that no line shows
        if frame.f_code.co_filename == _FILE:
            return on_line
        return None

    sys.settrace(on_call)
    try:
        returned = call()
    except (_Endless, MemoryError, RecursionError):
        return NOT_RUN, 0, 0, steps
    except (Exception, SystemExit):
        return ERROR, line, 0, steps
    finally:
        sys.settrace(None)
    several = isinstance(returned, tuple) or (isinstance(returned, list) and count > 1)
    outputs = returned if several else [returned]
    if returned is None or len(outputs) <= max(positions):
        return NO_RESULT, 0, 0, steps
    return *sketch([outputs[at] for at in positions]), steps


@contextmanager
def _little_memory() -> Iterator[None]:
    """A loop that doubles a list would fill the memory long before its steps ran out."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (_data_size() + _SPARE_MEMORY, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _data_size() -> int:
    """About how much this process has mapped: the least limit under which it can map more."""
    hard, size = resource.getrlimit(resource.RLIMIT_DATA)[1], _SPARE_MEMORY
    while True:
        resource.setrlimit(resource.RLIMIT_DATA, (size, hard))
        with suppress(OSError):
            mmap.mmap(-1, 1 << 20, mmap.MAP_PRIVATE).close()
            return size
        size += _SPARE_MEMORY
