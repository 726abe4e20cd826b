"""Which lines of the translated modules run, and where their sections begin."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

SECTION = re.compile(r"^# %%(?= |$)", re.MULTILINE)


def section_starts(text: str) -> list[int]:
    return [text.count("\n", 0, found.start()) + 1 for found in SECTION.finditer(text)]


def unwatched(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a library's function: watching its many inner calls would only slow it."""

    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        watcher = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*args, **named)
        finally:
            sys.settrace(watcher)

    return call


class Lines:
    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._unseen: dict[CodeType, set[int]] = {}
        self._seen: defaultdict[str, set[int]] = defaultdict(set)

    def install(self, stack: ExitStack) -> None:
        stack.callback(sys.settrace, sys.gettrace())
        sys.settrace(self._on_call)

    def run(self) -> dict[str, list[int]]:
        return {Path(file).stem: sorted(lines) for file, lines in self._seen.items()}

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
                frame.f_trace_lines = bool(unseen)  # from then on it runs at full speed
            return on_line

        return on_line if unseen else None
