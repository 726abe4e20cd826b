"""Load a function of a port as ``check`` loads a student's, and give it Octave's outputs."""

import builtins
import inspect
import sys
from collections import ChainMap
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from pyported.compat import GLOBALS
from pyported.observe.snapshot import snapshot
from pyported.runners.loader import Project
from pyported.values import Value

from .model import PortCall, Trial


def port_function(
    folder: Path, trial: Trial, port: PortCall, plots: bool, loaded: list[Any]
) -> Callable[..., Any]:
    """What the trial calls. Of each file, only the statements that the function needs are run.

    Each of the port's functions is added to ``loaded``.
    """

    def load(path: str, name: str, **supplied: Any) -> Callable[..., Any]:
        project = Project(folder, path, supplied)
        project.draws = plots
        project.builtins["input"] = builtins.input
        function = project.function(name)
        loaded.append(function)
        return function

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


def port_globals(functions: Sequence[Any], names: Sequence[str]) -> dict[str, Value]:
    """Those of the variables that are in ``GLOBALS``, the functions' modules, or their imports."""
    modules = [getattr(inspect.unwrap(function), "__globals__", {}) for function in functions]
    imported = (each for module in modules for each in module.values())
    # The loader keeps the port's own modules out of sys.modules, where libraries are.
    own = [
        vars(each)
        for each in imported
        if isinstance(each, ModuleType) and sys.modules.get(each.__name__) is not each
    ]
    variables = ChainMap(vars(GLOBALS), *modules, *own)
    return {name: snapshot(variables[name], abridge=True) for name in names if name in variables}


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
