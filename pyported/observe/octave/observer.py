"""Run Octave code in the sandbox, and turn what the stand-ins noted into observations."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files as package_files
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from pyported.observe.model import (
    BLOCKS,
    CURVE_POINTS,
    GENERATORS,
    GRAPHICS_HANDLE,
    GRID_POINTS,
    HANDLE_STEP,
    LARGEST_ARRAY,
    SOLVERS,
    TICK,
    Observation,
    Search,
    SolverCall,
)
from pyported.observe.octave.figures import GraphicsCall, OctaveFigures, Site
from pyported.observe.snapshot import is_handle, snapshot
from pyported.observe.task import MAX_FILE_BYTES
from pyported.optimize.catalog import OPTIMIZERS
from pyported.runners import Call, Failure, Job, Outcome, Program, Runner, read_outcome
from pyported.runners.matlab.library import as_written
from pyported.runners.plotting import ALL_ARRANGING, ALL_DRAWING, RETURNING_HANDLES
from pyported.syntax.octave import code_tokens
from pyported.values import Array, Value
from pyported.values.containers import cell_row
from pyported.values.fingerprint import fingerprint
from pyported.values.text import octave_literal

# Put this statement in a script wherever its variables are to be noted. Its end needs none.
END_OF_SECTION = "__watch_section__ (); "

_MAX_STOPS = 2
_MAX_MESSAGE = 300
_RAISES = frozenset({"error", "assert", "print_usage", "narginchk", "validateattributes", "throw"})
_DISPLAYED_CLASSES = (
    *("cell", "char", "double", "logical", "single", "struct", "tf"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)
_SHOWING_THE_MANUAL = ("doc", "help", "lookfor")
_CONSTANTS = {
    "BLOCKS": BLOCKS,
    "CURVE_POINTS": CURVE_POINTS,
    "GENERATORS": octave_literal(cell_row(GENERATORS)),
    "GRAPHICS_HANDLE": GRAPHICS_HANDLE,
    "GRID_POINTS": GRID_POINTS,
    "HANDLE_STEP": HANDLE_STEP,
    "LARGEST_ARRAY": LARGEST_ARRAY,
    "MAX_FILE_BYTES": MAX_FILE_BYTES,
    "TICK": TICK,
}
_GRAPHICS = """\
function varargout = {0} (varargin)
  varargout = __watch_{1}__ ("{0}", nargout, varargin);
end
"""
_OF_FUNCTIONS = ("ez", "fcontour", "fimplicit", "fmesh", "fplot", "fsurf")
# For each graphics function, the stand-in that notes its calls.
_WATCHERS = {
    **dict.fromkeys([*ALL_DRAWING, *ALL_ARRANGING, *RETURNING_HANDLES, "print"], "graphics"),
    **{name: "curve" for name in ALL_DRAWING if name.startswith(_OF_FUNCTIONS)},
    **dict.fromkeys(["addpoints", "animatedline", "newplot"], "graphics"),
    **dict.fromkeys(["axis", "get", "ginput", "xlim", "xticks", "ylim", "yticks"], "reading"),
    "hist": "hist",
}
# An optimizer is noted only where the code calls it by this other name.
_OPTIMIZER = """\
function varargout = __watch_{0}__ (varargin)
  varargout = __watch_search__ ("{0}", {1:d}, nargout, varargin{{:}});
end
"""
# So is a solver.
_SOLVER = """\
function varargout = __watch_{0}__ (varargin)
  varargout = __watch_solver__ ("{0}", "{1}", nargout, varargin);
end
"""


@dataclass(frozen=True)
class OctaveRun:
    """An observation of Octave code, and what only that language's observer knows."""

    observed: Observation
    figures: OctaveFigures = field(default_factory=OctaveFigures)
    seconds: float = 0.0  # of CPU
    seed: int = 0
    ended: bool = True  # by returning or by an error, rather than by a limit


@dataclass(frozen=True)
class OctaveObserver:
    """Observes calls of the functions and scripts in ``files``.

    Plots count only if they are drawn from ``sources``, which maps the name of each function or
    script under study to its text. ``answers`` are typed in turn whenever the code calls ``input``.
    """

    runner: Runner
    files: Mapping[str, bytes]
    sources: Mapping[str, str]
    answers: Sequence[str] = ()

    def observe(
        self, job: Job, seeds: Sequence[int], batch_size: int | None = None, hold: bool = False
    ) -> list[OctaveRun]:
        """A run for each call, with its own seed for random numbers. ``SCRIPT`` runs a script.

        ``batch_size`` is as for ``Runner.run_each``. With ``hold``, each call starts with hold on.
        """
        program = Program("octave", stand_ins() | dict(self.files))
        watched = watched_job(job, seeds, self.answers)
        outcomes = self.runner.run_each(program, watched, batch_size, _MAX_STOPS)
        runs = [
            self._read(outcome, seed, job.seconds, hold)
            for outcome, seed in zip(outcomes, seeds, strict=False)
        ]
        untried = OctaveRun(Observation(error="not tried"), ended=False)
        return runs + [untried] * (len(job.calls) - len(runs))

    def _read(self, outcome: Outcome, seed: int, seconds: float, hold: bool) -> OctaveRun:
        if not outcome.returned:
            error = outcome.error.message if outcome.error else f"no end after {seconds:g} s"
            return OctaveRun(Observation(error=error), seed=seed, ended=False)
        seen: Any = outcome.values[0]
        events = defaultdict(list)
        for event in seen["events"].flat:
            kind, *details = event.flat
            events[kind].append(details)
        figures = OctaveFigures(self._graphics_calls(events["graphics"]), hold)
        result = read_outcome(seen["record"])
        error, deliberate = self._describe(result.error) if result.error else ("", False)
        observed = Observation(
            outputs=[snapshot(value) for value in result.values],
            sections=_changes([snapshot(variables) for [variables] in events["section"]]),
            printed=[text for [text] in events["print"] if isinstance(text, str)],
            marks=figures.series,
            searches=[_search(*details) for details in events["search"]],
            draws=np.ravel(seen["draws"]),
            distributions=_joined(np.reshape(seen["distributions"], (-1, 4))),
            error=error,
            deliberate=deliberate,
            displayed=[snapshot(value) for [value] in events["display"] if not is_handle(value)],
            files={path: snapshot(contents) for path, contents in seen["files"].items()},
            globals={name: snapshot(value) for name, value in seen["globals"].items()},
            log_axes=figures.log_axes,
            solutions=[_solution(*details) for details in events["solution"]],
            readings=[snapshot(value) for [value] in events["reading"]],
        )
        return OctaveRun(observed, figures, seen["seconds"].item(), seed)

    def _graphics_calls(self, events: Sequence[Any]) -> list[GraphicsCall]:
        stacks = [self._frames(name, callers, places) for name, _, callers, places, _ in events]
        # Staging may shift a line's columns, so only their order tells its calls apart.
        columns = defaultdict(list)
        for site, column in sorted({frame for stack in stacks for frame in stack}):
            columns[site].append(column)
        calls = []
        for (name, args, *_, handle), stack in zip(events, stacks, strict=True):
            sites = [site._replace(occurrence=columns[site].index(at)) for site, at in stack]
            calls.append(GraphicsCall(name, list(args.flat), sites, handle.item()))
        return calls

    def _frames(self, name: str, callers: Any, places: Any) -> list[tuple[Site, int]]:
        """The lines that led to a call, outermost first, each with its column."""
        frames, callee = [], name
        for (file, function), (line, column) in zip(callers.T, places.T, strict=True):
            caller = PurePosixPath(as_written(file)).stem
            if caller in self.sources:
                frames.append((Site(caller, int(line), callee), int(column)))
            local_name = function.rpartition(">")[2]
            callee = local_name if local_name.isidentifier() else caller
        return frames[::-1]

    def _describe(self, failure: Failure) -> tuple[str, bool]:
        """The message with its place, and whether the code there raises an error on purpose."""
        message = " ".join(failure.message.split())[:_MAX_MESSAGE] or " "
        places = (place for place in failure.stack if "__watch" not in place[0])
        file, line = next(places, ("", 0))
        if file not in self.files:
            return message, False
        lines = self.sources.get(file.removesuffix(".m"), "").split("\n")
        return f"{file}, line {line}: {message}", raises_on_purpose("".join(lines[line - 1 : line]))


def raises_on_purpose(line: str) -> bool:
    """Whether a line of Octave is there to raise an error."""
    return any(token.text in _RAISES for token in code_tokens(line))


@cache
def stand_ins() -> dict[str, bytes]:
    """The files that take the place of Octave's plotting, printing, random numbers and input."""
    texts = {f"{name}.m": _GRAPHICS.format(name, watcher) for name, watcher in _WATCHERS.items()}
    for name, optimizer in OPTIMIZERS.items():
        texts[f"__watch_{name}__.m"] = _OPTIMIZER.format(name, optimizer.needs_gradient)
    texts |= {f"__watch_{name}__.m": _SOLVER.format(name, sort) for name, sort in SOLVERS.items()}
    texts |= {f"{name}.m": f"function {name} (varargin)\nend\n" for name in _SHOWING_THE_MANUAL}
    for file in package_files(__package__).joinpath("stand_ins").iterdir():
        texts[file.name] = file.read_text(encoding="utf-8")
        for constant, value in _CONSTANTS.items():
            texts[file.name] = texts[file.name].replace(constant, str(value))
    # Octave prefers its own disp to one on the path, but not to a method of the value's class.
    for name in ("disp.m", "display.m"):
        text = texts.pop(name)
        texts |= {f"@{class_name}/{name}": text for class_name in _DISPLAYED_CLASSES}
    return {name: text.encode() for name, text in texts.items()}


def watched_job(job: Job, seeds: Sequence[int], answers: Sequence[str], nargout: int = 1) -> Job:
    """The job, for a program that has the stand-ins. With ``nargout=0`` nothing is reported."""
    calls = [
        Call((job.function, call.nargout, list(answers), seed, *call.args), nargout)
        for call, seed in zip(job.calls, seeds, strict=True)
    ]
    return Job("__watch_run__", calls, job.seconds)


def _changes(sections: list[Any]) -> list[dict[str, Value]]:
    """Each section keeps only the variables that it changed. The last section keeps them all."""
    changes = []
    before: Mapping[str, object] = {}
    for section in sections[:-1]:
        now = {name: fingerprint(value) for name, value in section.items()}
        changes.append({name: section[name] for name in now if now[name] != before.get(name)})
        before = now
    return changes + sections[-1:]


def _joined(calls: Array) -> Array:
    """``Observation.distributions``, from a row for each call that starts with its own count."""
    rows = np.column_stack([np.cumsum(calls[:, 0]), calls[:, 1:]])
    is_last = np.ones(len(rows), bool)
    is_last[:-1] = np.any(rows[:-1, 1:] != rows[1:, 1:], axis=1)
    return rows[is_last]


def _search(start: Value, options: Value, at_start: Any, cost: Value, outputs: Any) -> Search:
    first, last = (list(map(snapshot, cell.flat)) for cell in (at_start, outputs))
    return Search(snapshot(start), snapshot(options), first, snapshot(cost), snapshot(cost), last)


def _solution(
    name: str, tolerance: Any, inner: Any, points: Any, values: Any, answer: Any
) -> SolverCall:
    return SolverCall(name, np.ravel(tolerance), inner.item(), points, values, list(answer.flat))
