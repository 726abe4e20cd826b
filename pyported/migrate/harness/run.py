"""Run one trial of the translated code in this process."""

import ast
import builtins
import copy
import importlib
import io
import json
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from pyported.compat import GLOBALS

from . import codec
from .lines import Lines, section_starts
from .model import RECORDED, Attempt, Observation, Trial
from .replay import Replay, replaced
from .snapshot import snapshot


class OutOfTime(BaseException):
    """Not an Exception, so that the translated code's own handlers let it pass."""


def serve(folder: str, request: str) -> str:
    """The sandbox's way in."""
    trial, draws, data = codec.loads(request)
    return codec.dumps(attempt(Path(folder), trial, draws, data))


def attempt(folder: Path, trial: Trial, draws: bool, data: Sequence[str]) -> Attempt:
    """Run in a scratch folder that holds the ``data`` files. ``draws`` if the code may plot."""
    run = _Run(folder.resolve(), trial)
    vars(GLOBALS).clear()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name in data:
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, scratch / name)
        stack.enter_context(chdir(scratch))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(_importing_from(run.folder))
        if draws:
            run.watch_figures(stack)
        return run.finish()


class _Run:
    def __init__(self, folder: Path, trial: Trial) -> None:
        self.folder = folder
        self.trial = trial
        self.replay = Replay(trial.expected)
        self.lines = Lines(folder)
        self.figures: Any = None
        self.printed = io.StringIO()
        self.answers = iter(trial.answers)
        self.outputs: list[Any] = []
        self.changed: list[int] = []
        self.sections: list[dict[str, Any]] = []
        self.redrawn: list[int] = []

    def watch_figures(self, stack: ExitStack) -> None:
        from .figures import Figures

        self.figures = Figures(lambda: self.replay.searching)
        self.figures.install(stack)

    def finish(self) -> Attempt:
        error, deliberate, pictures = "", False, []
        try:
            with ExitStack() as stack:
                self.replay.install(stack)
                stack.enter_context(redirect_stdout(self.printed))
                stack.enter_context(replaced(builtins, "input", self._answer))
                stack.enter_context(_time_limit(self.trial.seconds))
                self.lines.install(stack)
                self._call() if self.trial.function else self._script()
            if self.figures and not self.trial.function:
                pictures = self.figures.rendered()
        except (Exception, OutOfTime, SystemExit) as problem:
            error, deliberate = self._describe(problem)
        observed = Observation(
            self.outputs,
            self.sections,
            [self.printed.getvalue()],
            self.figures.marks if self.figures else [],
            self.replay.searches,
            self.trial.expected.draws[: self.replay.drawn],
            error,
            deliberate,
            self.changed,
        )
        return Attempt(observed, self.lines.run(), pictures, self.redrawn)

    def _answer(self, prompt: object = "") -> str:
        return next(self.answers, "")

    def _call(self) -> None:
        trial = self.trial
        args = copy.deepcopy(trial.args)
        returned = getattr(importlib.import_module(trial.module), trial.function)(*args)
        values = returned if isinstance(returned, tuple) else [returned]
        self.outputs = [snapshot(value) for value in values]
        self.changed = [
            position
            for position, (before, after) in enumerate(zip(trial.args, args, strict=True))
            if codec.dumps(snapshot(before)) != codec.dumps(snapshot(after))
        ]

    def _script(self) -> None:
        path = self.folder / f"{self.trial.module}.py"
        text = _script_text(path)
        statements = ast.parse(text).body
        namespace: dict[str, Any] = {"__name__": "__main__", "__file__": str(path)}
        drawn_on = self.figures.drawn_on if self.figures else []
        ends = [*section_starts(text), sys.maxsize]
        expected = self.trial.expected.sections
        for number, end in enumerate(ends):
            section = [statement for statement in statements if statement.lineno < end]
            del statements[: len(section)]
            earlier = len(drawn_on)
            exec(compile(ast.Module(section, []), path, "exec"), namespace)
            wanted = expected[-1:] if end == sys.maxsize else expected[number : number + 1]
            self.sections.append(self._variables(namespace, wanted[0] if wanted else ()))
            if set(drawn_on[:earlier]) & set(drawn_on[earlier:]):
                self.redrawn.append(number)

    def _variables(self, namespace: dict[str, Any], wanted: Container[str]) -> dict[str, Any]:
        return {
            name: snapshot(namespace[own] + offset if offset else namespace[own], abridge=True)
            for name, (own, offset) in self.trial.variables.items()
            if own in namespace and name in wanted
        }

    def _describe(self, problem: BaseException) -> tuple[str, bool]:
        frames = traceback.extract_tb(problem.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == self.folder]
        line = (own[-1].line or "") if own else ""
        cause = f"{type(problem).__name__}: {problem}"
        if isinstance(problem, OutOfTime):
            cause = f"no end after {self.trial.seconds:g} s"
        return f"{cause}, at `{line}`" if line else cause, line.startswith(("raise ", "assert "))


def _script_text(path: Path) -> str:
    """The script or, if it was written as a notebook, the code of its cells."""
    if path.exists():
        return path.read_text(encoding="utf-8")
    cells = json.loads(path.with_suffix(".ipynb").read_text(encoding="utf-8"))["cells"]
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return "\n".join(text for text in code if not text.startswith("%"))


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Modules are imported anew for each trial, so that none keeps state from the one before."""
    places = [str(folder), str(folder / RECORDED)]
    names = {path.stem for place in places for path in Path(place).glob("*.py")}

    def is_ours(name: str) -> bool:
        return Path(getattr(sys.modules.get(name), "__file__", None) or "").is_relative_to(folder)

    hidden = {name: sys.modules.pop(name) for name in names if is_ours(name)}
    try:
        with replaced(sys, "path", places + sys.path):
            yield
    finally:
        for name in filter(is_ours, names):
            del sys.modules[name]
        sys.modules.update(hidden)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    if not hasattr(signal, "setitimer"):
        yield
        return

    def stop(*_: object) -> None:
        raise OutOfTime

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
