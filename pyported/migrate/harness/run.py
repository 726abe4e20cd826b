"""Run one trial of the translated code in this process."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pyported.compat import GLOBALS
from pyported.observe.model import PythonRun
from pyported.observe.python.observer import PythonObserver

from . import codec
from .clock import ticking_clock
from .constants import with_constants
from .model import RECORDED, Trial
from .port import port_function, port_globals
from .replay import Replay


def serve(folder: str, request: str) -> str:
    """``run_trial`` for the sandbox: its other arguments and its result are in JSON."""
    return codec.dumps(run_trial(Path(folder), *codec.loads(request)))


def run_trial(
    folder: Path, trial: Trial, plots: bool, data: Sequence[str], renders: bool = True
) -> PythonRun:
    """Run the Python in ``folder`` with Octave's random numbers and optima.

    ``plots`` says whether the code may plot, and ``data`` names the files that it may read.
    """
    vars(GLOBALS).clear()
    replay = Replay(trial.expected, with_scipy=trial.port is not None)
    observer = PythonObserver(
        folder.resolve(),
        data,
        trial.answers,
        trial.seconds,
        plots,
        renders=renders,
        is_paused=lambda: replay.searching,
        subfolders=[RECORDED, str(Path(trial.module).parent), *trial.search_path],
        earlier=trial.earlier,
    )
    loaded: list[Any] = []
    with replay.installed(), ticking_clock(folder.resolve()):
        if trial.function and trial.port:
            load = partial(port_function, folder.resolve(), trial, trial.port, plots, loaded)
            run = observer.load_and_call(load, trial.args)
            run.observed.globals.update(port_globals(loaded, trial.globals))
        elif trial.function:
            keywords = {"nargout": trial.nargout} if trial.nargout else {}
            run = observer.call(trial.module, trial.function, trial.args, **keywords)
        else:
            edit = partial(with_constants, constants=trial.constants)
            run = observer.script(trial.module, partial(_variables, trial), edit)
    observed = replace(run.observed, searches=replay.searches, draws=replay.draws.drawn)
    observed = replace(observed, error=observed.error or replay.draws.error)
    solutions = replay.solutions
    observed = replace(observed, solver_gaps=solutions.gaps, solver_fault=solutions.fault)
    return replace(run, observed=observed)


def _variables(trial: Trial, namespace: dict[str, Any], section: int) -> dict[str, Any]:
    """The variables that Octave noted for this section, with Octave's names and index bases."""
    noted = next(iter(trial.expected.sections[section:]), {})
    return {
        name: np.add(namespace[own], offset) if offset else namespace[own]
        for name, (own, offset) in trial.variables.items()
        if own in namespace and name in noted
    }
