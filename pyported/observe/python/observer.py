"""Run a Python function or script in this process, and note what it does."""

import ast
import builtins
import copy
import importlib
import io
import json
import re
import shutil
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from pyported.observe.model import Observation, PythonRun
from pyported.observe.python import replaced
from pyported.observe.python.coverage import LineCoverage
from pyported.observe.python.written_files import files_here, take_written_files
from pyported.observe.snapshot import snapshot
from pyported.runners.time_limit import OutOfTime, time_limit
from pyported.values.fingerprint import fingerprint

SECTION = re.compile(r"^# %%(?= |$)", re.MULTILINE)

# Given a script's namespace and the number of the section that has just ended (from 0, or -1 for
# the last), the variables to note.
VariableChooser: TypeAlias = Callable[[dict[str, Any], int], dict[str, Any]]


@dataclass(frozen=True)
class PythonObserver:
    """Observes the modules in ``folder``, an absolute path.

    Each run imports them anew, and starts in a scratch folder with copies of the ``data`` files.
    An error, or using more than ``seconds`` of CPU, ends the run and is part of the observation.
    """

    folder: Path
    data: Sequence[str] = ()
    answers: Sequence[str] = ()  # typed in turn whenever the code calls `input`
    seconds: float = 10.0
    plots: bool = False  # whether to note plots, for which matplotlib must be loaded
    is_paused: Callable[[], bool] = lambda: False  # while it is true, no plot is noted
    subfolders: Sequence[str] = ()  # to import from as well
    renders: bool = True  # whether a script's figures become pictures
    earlier: Sequence[Sequence[Any]] = ()  # the arguments of calls to make first, unobserved

    def call(self, module: str, function: str, args: Sequence[Any], **keywords: Any) -> PythonRun:
        """Call the function with a copy of ``args``."""

        def load() -> Any:
            return partial(getattr(importlib.import_module(module), function), **keywords)

        return self.load_and_call(load, args)

    def load_and_call(self, load: Callable[[], Any], args: Sequence[Any]) -> PythonRun:
        """The same for the function that ``load`` gives. The loading is observed too."""
        given = copy.deepcopy(args)
        before = list(map(fingerprint, given))

        def work(run: PythonRun, drawn_on: list[Any]) -> None:
            function = load()
            with redirect_stdout(io.StringIO()):
                for others in self.earlier:
                    function(*copy.deepcopy(others))
            returned = function(*given)
            values = returned if isinstance(returned, tuple) else [returned]
            run.observed.outputs.extend(map(snapshot, values))
            changed = (at for at, arg in enumerate(given) if fingerprint(arg) != before[at])
            run.observed.changed_arguments.extend(changed)

        return self._observe(work, render=False)

    def script(
        self, module: str, choose: VariableChooser, edit: Callable[[str], str] = str
    ) -> PythonRun:
        """Run ``module.py``, or else ``module.ipynb``, one ``# %%`` section at a time.

        A ``module`` that ends in ``.ipynb`` is a file that holds a notebook's code as text.
        ``edit`` changes the text before it runs.
        """
        path = self.folder / (module if module.endswith(".ipynb") else f"{module}.py")
        namespace: dict[str, Any] = {"__name__": "__main__", "__file__": str(path)}

        def work(run: PythonRun, drawn_on: list[Any]) -> None:
            sections = _sections(edit(_script_text(path)))
            for number, section in enumerate(sections):
                earlier = len(drawn_on)
                is_last = _exits(section, path, namespace) or section is sections[-1]
                chosen = choose(namespace, -1 if is_last else number)
                copies = {name: snapshot(value, abridge=True) for name, value in chosen.items()}
                run.observed.sections.append(copies)
                if set(drawn_on[:earlier]) & set(drawn_on[earlier:]):
                    run.redrawn.append(number)
                if is_last:
                    break
            for value in namespace.values():  # as the end of a process would
                if isinstance(value, io.IOBase) and not value.closed:
                    value.flush()

        return self._observe(work, render=self.renders)

    def _observe(self, work: Callable[[PythonRun, list[Any]], None], render: bool) -> PythonRun:
        """``work`` adds to the run's record. It also gets the figure of each series so far."""
        run, coverage, printed = PythonRun(Observation()), LineCoverage(self.folder), io.StringIO()
        answers, figures = iter(self.answers), None
        error, deliberate, raised_in = "", False, ""
        files: dict[str, Any] = {}
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for name in self.data:
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / name, scratch / name)
            stack.enter_context(chdir(scratch))
            stack.callback(take_written_files, files_here(), files)
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.enter_context(np.errstate(all="ignore"))
            stack.enter_context(_importing_from(self.folder, self.subfolders))
            if self.plots:
                from pyported.observe.python.figures import PythonFigures

                figures = PythonFigures(self.is_paused)
                figures.install(stack)
            try:
                with (
                    redirect_stdout(printed),
                    replaced(builtins, "input", lambda prompt="": next(answers, "")),
                    time_limit(self.seconds),
                    coverage.measuring(),
                ):
                    work(run, figures.drawn_on if figures else [])
                if figures and render:
                    run.pictures.extend(figures.rendered())
            except (Exception, OutOfTime, SystemExit) as problem:
                error, deliberate = self._describe(problem)
                raised_in = Path(traceback.extract_tb(problem.__traceback__)[-1].filename).stem
        observed = replace(
            run.observed,
            printed=[printed.getvalue()],
            marks=figures.series if figures else [],
            error=error,
            deliberate=deliberate,
            files={path: snapshot(contents) for path, contents in files.items()},
            log_axes=figures.log_axes if figures else {},
        )
        return replace(run, observed=observed, lines=coverage.lines(), raised_in=raised_in)

    def _describe(self, problem: BaseException) -> tuple[str, bool]:
        """The message with its place, and whether the code there raises an error on purpose."""
        frames = traceback.extract_tb(problem.__traceback__)
        own = [frame for frame in frames if self.folder in Path(frame.filename).parents]
        cause = f"{type(problem).__name__}: {problem}"
        if isinstance(problem, OutOfTime):
            cause = f"no end after {self.seconds:g} s"
        if not own or not (line := own[-1].line):
            return cause, False
        is_deliberate = line.startswith(("raise ", "assert "))
        callers = [frame for frame in own if frame.filename != own[-1].filename]
        if callers and line.startswith("raise "):  # which would only repeat the message
            line = callers[-1].line or line
        return f"{cause}, at `{line}`", is_deliberate


def _exits(section: ast.Module, path: Path, namespace: dict[str, Any]) -> bool:
    """Run the section, and say whether it ends the script early, with no error."""
    try:
        exec(compile(section, path, "exec"), namespace)
    except SystemExit as ending:
        if ending.code:
            raise
        return True
    return False


def _script_text(path: Path) -> str:
    """The script or, if it was written as a notebook, the code of its cells."""
    if path.exists():
        return path.read_text(encoding="utf-8")
    cells = json.loads(path.with_suffix(".ipynb").read_text(encoding="utf-8"))["cells"]
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return "\n".join(text for text in code if not text.startswith("%"))


def _sections(text: str) -> list[ast.Module]:
    starts = [text.count("\n", 0, found.start()) + 1 for found in SECTION.finditer(text)]
    sections = [ast.Module([], []) for _ in range(len(starts) + 1)]
    for statement in ast.parse(text).body:
        sections[sum(start <= statement.lineno for start in starts)].body.append(statement)
    return sections


@contextmanager
def _importing_from(folder: Path, subfolders: Sequence[str]) -> Iterator[None]:
    """The folder's modules are imported anew, so that none keeps state from an earlier run."""
    places = [folder, *((folder / name).resolve() for name in subfolders)]
    names = {path.stem for place in places for path in place.glob("*.py")}
    names |= {path.parent.name for place in places for path in place.glob("*/__init__.py")}

    def take_ours() -> dict[str, Any]:
        named = (name for name in sys.modules if name.partition(".")[0] in names)
        files = {name: Path(getattr(sys.modules[name], "__file__", None) or "") for name in named}
        ours = (name for name, file in files.items() if any(map(file.is_relative_to, places)))
        return {name: sys.modules.pop(name) for name in ours}

    hidden = take_ours()
    try:
        with replaced(sys, "path", [*map(str, places), *sys.path]):
            yield
    finally:
        take_ours()
        sys.modules.update(hidden)
