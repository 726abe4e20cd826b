"""Octave's side of a TaskHarness: the files that run a task, and the reading of what they saw."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files as package_files
from pathlib import PurePosixPath
from typing import Any

from pyported.files.text import decode_text
from pyported.observe import task as terms
from pyported.observe.model import GRAPHICS_HANDLE, HANDLE_STEP
from pyported.observe.octave.figures import GraphicsCall, OctaveFigures, Site
from pyported.observe.octave.observer import stand_ins
from pyported.observe.octave.scripts import without_ending, without_own_inputs
from pyported.observe.octave.usage import OwnCode, marker_files, with_markers
from pyported.observe.series import series_records
from pyported.observe.task import FILES, PLOTS, PRINTED, Task
from pyported.runners import Call, Job, Program
from pyported.runners.plotting import ALL_ARRANGING, DRAWING
from pyported.syntax.octave import main_header
from pyported.values import Value
from pyported.values.containers import cell_row
from pyported.values.text import octave_literal

# The .m files spell these names where they need the values.
_CONSTANTS = {
    "END_OF_PROMPT": terms.END_OF_PROMPT,
    "GRAPHICS_HANDLE": GRAPHICS_HANDLE,
    "HANDLE_STEP": HANDLE_STEP,
    "LARGEST_VARIABLE": terms.LARGEST_VARIABLE,
    "NO_HANDLE": terms.NO_HANDLE,
    "NO_MORE_ANSWERS": terms.NO_MORE_ANSWERS,
    "UNSET": terms.UNSET,
}
_GRAPHICS = """\
function varargout = {0} (varargin)
  varargout = __watch_drawing__ ("{0}", nargout, varargin);
end
"""


def prepared(task: Task, program: Program, job: Job) -> tuple[Program, Job]:
    """The program with the harness's files, and the job that calls ``__watch_task__``."""
    files = {**harness_files(task), **program.files}
    if FILES in task.effects:
        # A file left from the author's own run must not hide the one that is written now.
        stale = {path for path in program.files if "/" in path and not path.endswith(".m")}
        files = {path: files[path] for path in files.keys() - (stale - program.provided)}
    if task.script or task.watched:
        own = _own_texts(program)
        files |= {path: _adapted(task, job.function, path, own).encode() for path in own}
    settings: dict[str, Value] = {
        "name": job.function,
        "script": task.script,
        "inputs": cell_row(task.inputs),
        "outputs": cell_row(task.outputs),
        "printed": PRINTED in task.effects,
        "files": FILES in task.effects,
        "profile": bool(task.watched),
    }
    calls = []
    for call in job.calls:
        args, typed, handle_calls = task.split(call.args)
        answers = list(map(as_typed, typed))
        count = min(call.nargout, len(task.outputs))
        calls.append(Call((settings, answers, handle_calls, *args), count + 1))
    watched = replace(job, function="__watch_task__", calls=calls, harness=None)
    return replace(program, files=files), watched


def as_typed(answer: Value) -> str:
    """What a person would type to give this answer to ``input``."""
    return answer if isinstance(answer, str) else octave_literal(answer)


@cache
def harness_files(task: Task) -> dict[str, bytes]:
    """The files that run this task."""
    files = {
        name: stand_ins()[name] for name in ("__watch_files__.m", "__watch_plain__.m", "clear.m")
    }
    if PLOTS in task.effects:
        # `hist` also computes, so it stays itself and draws through `bar`.
        for name in {*DRAWING, *ALL_ARRANGING, "set"} - {"hist"}:
            files[f"{name}.m"] = _GRAPHICS.format(name).encode()
    for file in package_files(__package__).joinpath("for_tasks").iterdir():
        text = file.read_text(encoding="utf-8")
        for constant, value in _CONSTANTS.items():
            text = text.replace(constant, str(value))
        files[file.name] = text.encode()
    return files | marker_files(task.watched)


def _own_texts(program: Program) -> dict[str, str]:
    return {
        path: decode_text(data)
        for path, data in program.files.items()
        if path.endswith(".m") and path not in program.provided
    }


def _adapted(task: Task, name: str, path: str, texts: Mapping[str, str]) -> str:
    # The markers go in first, so that the keywords that we add do not count as the student's.
    text = with_markers(texts[path], task.watched)
    if task.script and PurePosixPath(path).stem == name:
        text = without_own_inputs(text, task.inputs)
        if not (task.effects or task.watched):
            named = (other for other in texts if PurePosixPath(other).stem in text)
            scripts = [PurePosixPath(each).stem for each in named if not main_header(texts[each])]
            text = without_ending(text, task.outputs, scripts)
    return text


def translated(task: Task, program: Program, seen: Any) -> Value:
    """What ``__watch_task__`` saw, in the terms in which Python's side reports it."""
    calls = [
        GraphicsCall(name, list(args.flat), [Site("", 0, name)], handle.item())
        for name, args, handle in (event.flat for event in seen["events"].flat)
    ]
    figures = OctaveFigures(calls)
    used = ""
    if task.watched:
        used = " ".join(_own_code(tuple(_own_texts(program).items())).used(seen["profile"]))
    return {**seen, "series": series_records(figures.series, figures.log_axes), "used": used}


@lru_cache(maxsize=4)  # each call of a job asks for it
def _own_code(texts: tuple[tuple[str, str], ...]) -> OwnCode:
    return OwnCode(dict(texts))
