"""Run a batch of candidate Python functions. This runs in the sandbox, as a job's harness."""

import marshal
import mmap
import pickle
import re
import resource
import signal
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import compress
from operator import length_hint
from types import FrameType, FunctionType, NoneType, TracebackType
from typing import Any, NamedTuple

import numpy as np

from pyported.check.repair.sketch import ERROR, NO_RESULT, NOT_RUN, failure, sketch
from pyported.runners.loader import Project
from pyported.runners.time_limit import OutOfTime, time_limit
from pyported.values.convert import to_python

FILE = "<candidate>"
LIBRARY_CALL = 8  # in steps: it stands for work that no line shows
_MIB = 1 << 20
_STEPS_ONCE_STUCK = 1000  # code that does not end on one case will hardly end on the next
_WHILE = re.compile(r"^([ \t]*while)\b")
_FOR = re.compile(r"^([ \t]*for\b[^#\n]*?\bin)\b([^#\n]*):(?=[ \t]*(?:#|$))")


class Batch(NamedTuple):
    """A candidate is the text of one function. It is defined after all of ``definitions``."""

    definitions: Sequence[str]
    candidates: Sequence[str]
    arguments: Sequence[bytes]  # pickled, for each case
    may_crash: Sequence[bool]  # a crash on any other case ends a candidate's turn
    output_count: int
    positions: Sequence[int]  # of the graded outputs
    steps: int  # the limit for one call
    seconds: float  # for a candidate that is stuck inside one step, which no count can stop
    traced: bool  # a step is a line, and the lines are noted. Else it is a loop's pass or a call.


class Endless(BaseException):
    """Not an Exception, so that the code's own ``except`` does not swallow it."""


def run_batch(project: Project, name: str, args: Sequence[bytes]) -> tuple[Any]:
    """Returns the distinct records, a table of the calls, and the lines that ran."""
    batch = Batch(*pickle.loads(args[0]))
    copiers = list(map(copier, batch.arguments))
    namespace = project.function(name).__globals__
    counter = _Tracer(namespace) if batch.traced else _LoopCounter(namespace)
    for text in batch.definitions:
        counter.define(text)
    defined = dict(namespace)
    results = _Results(batch)
    # For each candidate and case, the number of its record and its steps. 0 is a call not made.
    table = np.zeros((len(batch.candidates), len(batch.arguments), 2))
    with little_memory(batch.definitions, batch.arguments), time_limit(batch.seconds):
        for row, text in zip(table, batch.candidates, strict=True):
            with suppress(Exception, OutOfTime):
                signal.setitimer(signal.ITIMER_PROF, batch.seconds)  # quicker than a new time limit
                counter.define(text)
                made = list(_calls(counter, namespace[name], copiers, batch, results))
                row[: len(made)] = made
            namespace.update(defined)
    ran = " ".join(",".join(map(str, each)) for each in counter.lines)
    return ((np.array(results.records, float), table.reshape(-1, 2), ran),)


class _Results:
    """The distinct records so far. Most candidates give a result that an earlier one gave."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._numbers: dict[object, int] = {}
        self.records = [failure(NOT_RUN)]

    def of_failure(self, *details: Any) -> int:
        return self._number(details, lambda: failure(*details))

    def of_value(self, returned: Any) -> int:
        key: object = len(self.records)
        if type(returned) in (list, int, bool, str, NoneType):
            with suppress(ValueError):
                key = marshal.dumps(returned)
        return self._number(key, lambda: _sketched(returned, self._batch))

    def _number(self, key: object, make: Callable[[], list[float]]) -> int:
        if key not in self._numbers:
            self.records.append([*map(float, make())])
            self._numbers[key] = len(self.records) - 1
        return self._numbers[key]


class _Tracer:
    """Counts every line, which makes the code some twenty times slower."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self.lines: list[set[int]] = []  # for each call
        self.steps = 0  # of the last call

    def define(self, text: str) -> None:
        exec(compile(text, FILE, "exec"), self._namespace)

    def call(self, function: Callable[..., Any], args: Sequence[Any], limit: int) -> Any:
        self.lines.append(lines := set())
        self.steps = own_steps = 0

        def on_line(frame: FrameType, event: str, _: object) -> Any:
            nonlocal own_steps
            if event == "line":
                lines.add(frame.f_lineno)
                own_steps += 1
                if own_steps > limit:
                    raise Endless
            return on_line

        def on_call(frame: FrameType, event: str, _: object) -> Any:
            if frame.f_code.co_filename == FILE:
                return on_line
            self.steps += LIBRARY_CALL
            return None

        sys.settrace(on_call)
        try:
            return function(*args)
        finally:
            sys.settrace(None)
            self.steps += own_steps


class _LoopCounter:
    """Counts only the passes of loops and the calls of the code's own functions, at full speed."""

    lines: Sequence[set[int]] = ()

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self.steps = 0
        self._with_count = cache(_with_count)
        namespace.update(__counted__=compress, __next__=next)

    def define(self, text: str) -> None:
        # The text is changed, and not its tree, as that would treble the cost of a candidate.
        text = "\n".join(map(self._with_count, text.split("\n")))
        made: dict[str, Any] = {}
        exec(compile(text, FILE, "exec"), self._namespace, made)
        for name, value in made.items():
            is_recursive = isinstance(value, FunctionType) and name in value.__code__.co_names
            self._namespace[name] = partial(self._counted, value) if is_recursive else value

    def _counted(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if not next(self._namespace["__steps__"], 0):
            raise Endless
        return function(*args, **kwargs)

    def call(self, function: Callable[..., Any], args: Sequence[Any], limit: int) -> Any:
        """Each loop ends by itself once the steps are used up."""
        self._namespace["__steps__"] = left = iter(range(1, limit + 1))
        try:
            return function(*args)
        finally:
            self.steps = limit - length_hint(left)
            if self.steps == limit:
                raise Endless


def _with_count(line: str) -> str:
    line = _FOR.sub(r"\1 __counted__((\2), __steps__):", line)
    return _WHILE.sub(r"\1 __next__(__steps__, 0) and ", line)


def _calls(
    counter: _Tracer | _LoopCounter,
    function: Callable[..., Any],
    copiers: Sequence[Callable[[], Any]],
    batch: Batch,
    results: _Results,
) -> Iterator[tuple[int, int]]:
    steps = batch.steps
    for copy, may_crash in zip(copiers, batch.may_crash, strict=True):
        try:
            yield results.of_value(counter.call(function, copy(), steps)), counter.steps
            continue
        except (Endless, MemoryError, RecursionError):
            steps = min(steps, _STEPS_ONCE_STUCK)
            number = results.of_failure(NOT_RUN)
        except (Exception, SystemExit) as error:
            lines = [0, *(each.tb_lineno for each in own_frames(error))]
            number = results.of_failure(ERROR, lines[-1], isinstance(error, NameError))
        yield number, counter.steps
        if not may_crash:
            return


def _sketched(returned: Any, batch: Batch) -> list[float]:
    several = isinstance(returned, tuple) or (isinstance(returned, list) and batch.output_count > 1)
    outputs = returned if several else [returned]
    if returned is None or len(outputs) <= max(batch.positions):
        return failure(NO_RESULT)
    return sketch([outputs[at] for at in batch.positions])


def own_frames(error: BaseException) -> list[TracebackType]:
    """The part of an error's traceback that is in the student's code, outermost first."""
    frames, trace = [], error.__traceback__
    while trace:
        frames += [trace] if trace.tb_frame.f_code.co_filename == FILE else []
        trace = trace.tb_next
    return frames


def copier(arguments: bytes) -> Callable[[], Any]:
    """What gives a fresh copy of these pickled arguments, as Python code gets them."""
    values = pickle.loads(arguments)
    try:
        return partial(pickle.loads, pickle.dumps(to_python(values)))  # the quickest deep copy
    except (pickle.PicklingError, AttributeError):
        return partial(to_python, values)


@contextmanager
def little_memory(definitions: Sequence[str], arguments: Sequence[bytes]) -> Iterator[None]:
    """A loop that doubles a list would fill the memory long before its steps ran out."""
    may_use_arrays = any("np." in text or "import" in text for text in definitions)
    may_use_arrays |= any(b"numpy" in each for each in arguments)
    spare = (64 if may_use_arrays else 4) * _MIB + 50 * max(map(len, arguments))
    before = resource.getrlimit(resource.RLIMIT_DATA)
    try:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_data_size(before) + spare, before[1]))
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _data_size(limits: tuple[int, int]) -> int:
    """How much this process has mapped: the least limit under which it can map more."""

    def can_map(mebibytes: int) -> bool:
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * _MIB, limits[1]))
            mmap.mmap(-1, _MIB, mmap.MAP_PRIVATE).close()
        except (OSError, MemoryError):
            return False
        except ValueError:
            return True  # it is above the hard limit
        finally:
            resource.setrlimit(resource.RLIMIT_DATA, limits)
        return True

    return bisect_left(range(4096), True, lo=1, key=can_map) * _MIB
