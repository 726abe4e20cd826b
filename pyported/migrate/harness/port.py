"""Load a function of a port as ``check`` loads a student's, and give it Octave's outputs."""

import builtins
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pyported.runners.loader import Project

from .model import PortCall, Trial


def port_function(folder: Path, trial: Trial, port: PortCall, plots: bool) -> Callable[..., Any]:
    """What the trial calls. Of each file, only the statements that the function needs are run."""

    def load(path: str, name: str, **supplied: Any) -> Callable[..., Any]:
        project = Project(folder, path, supplied)
        project.draws = plots
        project.builtins["input"] = builtins.input
        return project.function(name)

    called = {name: load(*place) for name, place in port.called.items()}
    called |= {name: _given_counts(called[name], at) for name, at in port.counts.items()}
    function = load(port.path, trial.function, **called)
    gradient = load(*port.gradient) if port.gradient else None

    def call(*args: Any) -> tuple[Any, ...]:
        returned = function(*args)
        outputs = list(returned) if isinstance(returned, tuple) else [returned]
        if gradient:
            second = gradient(*args)
            outputs.append(second[-1] if isinstance(second, tuple) else second)
        return _in_octave_terms(outputs[port.skipped :], port)

    return call


def _given_counts(function: Callable[..., Any], positions: list[int]) -> Callable[..., Any]:
    """A translated caller holds a count as a float, where a person's code passes an int."""
    return lambda *args: function(*(int(x) if k in positions else x for k, x in enumerate(args)))


def _in_octave_terms(outputs: list[Any], port: PortCall) -> tuple[Any, ...]:
    for position, value in enumerate(outputs):
        if position in port.counted_from_zero:
            outputs[position] = np.add(value, 1)
        elif position in port.reordered and np.size(value) == port.reordered[position].size:
            outputs[position] = np.ravel(value)[port.reordered[position]]
    return tuple(outputs)
