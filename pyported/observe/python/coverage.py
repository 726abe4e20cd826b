"""Line coverage of the modules in one folder, at little cost in speed."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from pathlib import Path
from types import CodeType, FrameType
from typing import Any


def untraced(function: Callable[..., Any]) -> Callable[..., Any]:
    """A library's function with tracing off: tracing its many inner calls would only slow it."""

    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        with _tracing(None):
            return function(*args, **named)

    return call


@contextmanager
def _tracing(tracer: Any) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(before)


def module_of(path: str) -> str:
    """The name under which a file's lines are noted, from its path in the folder."""
    return Path(path).as_posix().lstrip("/").removesuffix(".py")


class LineCoverage:
    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._unseen: dict[CodeType, set[int]] = {}
        self._seen: defaultdict[str, set[int]] = defaultdict(set)

    def measuring(self) -> AbstractContextManager[None]:
        return _tracing(self._on_call)

    def lines(self) -> dict[str, list[int]]:
        """The lines that have run, by module."""
        return {
            module_of(file.removeprefix(self._folder)): sorted(lines)
            for file, lines in self._seen.items()
        }

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if not code.co_filename.startswith(self._folder):
            return None
        if code not in self._unseen:
            self._unseen[code] = {line for *_, line in code.co_lines() if line}
            if code.co_name not in ("<module>", "<lambda>"):
                self._unseen[code].discard(code.co_firstlineno)
        unseen, seen = self._unseen[code], self._seen[code.co_filename]

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line":
                unseen.discard(frame.f_lineno)
                seen.add(frame.f_lineno)
                frame.f_trace_lines = bool(unseen)  # once all are seen, it runs at full speed
            return on_line

        return on_line if unseen else None
