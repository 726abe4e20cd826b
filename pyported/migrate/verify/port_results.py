"""Results that a port may hold under other names, or where they cannot be compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyported.migrate.harness.judge import comparable_globals, gap
from pyported.migrate.sources import Folder
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.inputs.function_inputs import is_function
from pyported.migrate.verify.port import Port, uncompared_variables
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.migrate.verify.script_results import unused_results
from pyported.migrate.verify.state import assigned_globals, has_persistent
from pyported.observe.snapshot import is_handle
from pyported.values.walk import leaves


def renamed_results(
    run: Comparison, folder: Folder, port: Port, python: PythonRunner
) -> dict[str, str]:
    """For each result that the port's script lacks, a variable of its own that has that value."""
    name, trial = run.input.function, run.test.trial
    if run.python.observed.error or not (lacking := _uncompared_results(run, folder)):
        return {}
    taken = {own for own, _ in trial.variables.values()}
    others = sorted(port.variables_of(name) - taken)
    # The harness notes the variables that Octave has.
    expected = replace(trial.expected, sections=[dict.fromkeys(others, np.zeros(0))])
    probe = replace(trial, expected=expected, variables={own: (own, 0) for own in others})
    [found] = python.run(port, [replace(run.test, trial=probe, renders=False)])
    values = found.observed.sections[-1] if found.observed.sections else {}
    renamed = {}
    for result in lacking:
        wanted = trial.expected.sections[-1][result]
        for own in [own for own in values if not gap(wanted, values[own])][:1]:
            renamed[result] = own
            del values[own]
    return renamed


def what_was_not_compared(name: str, folder: Folder, own: Sequence[Comparison]) -> str:
    """For a port that is equal in all that was compared: what else the original gives, if any."""
    if folder.is_script(name):
        if not (lacking := _uncompared_results(own[0], folder)):
            return ""
        if is_function(own[0].test.trial.expected.sections[-1][lacking[0]]):
            return f"nothing calls the handle {lacking[0]}"
        return f"the Python has no variable with the name or the value of {', '.join(lacking)}"
    equal = [each for each in own if each.is_equal]
    outputs = tuple(value for each in equal for value in each.test.trial.expected.outputs)
    if any(is_function(leaf) for _, leaf in leaves(outputs)):
        return "a function that it returns inside a struct or a cell could not be called"
    compared = {n for c in equal for n in comparable_globals(c.test.trial, c.python.observed)}
    if unseen := [each for each in assigned_globals(name, folder) if each not in compared]:
        return f"the global {unseen[0]} is not in the Python's module, or has no first value"
    if has_persistent(name, folder) and not any(each.input.earlier for each in equal):
        return "it has persistent variables, and could not be compared in a series of calls"
    return ""


def _uncompared_results(run: Comparison, folder: Folder) -> list[str]:
    trial, script = run.test.trial, folder.sources[run.input.function].tree
    if not trial.expected.sections:
        return []
    values = trial.expected.sections[-1]
    compared = {name for name in trial.variables if not is_function(values.get(name, ""))}
    results = unused_results(script, compared | uncompared_variables(script))
    return [name for name in results if name in values and not is_handle(values[name])]
