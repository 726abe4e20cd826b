"""Find where a port first leaves the original, by the variables that have one name in both."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace

from pyported.check.repair.python_text import FunctionText
from pyported.migrate.harness.judge import value_difference
from pyported.migrate.harness.model import PortCall
from pyported.migrate.trace.model import Source, runs
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.port import Port, uncompared_variables
from pyported.migrate.verify.port_indices import indices_in_python, is_one_less
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.observe.octave.observer import END_OF_SECTION
from pyported.syntax import tree
from pyported.syntax.python import loose
from pyported.syntax.splicing import spliced
from pyported.values import Value


def first_unlike_variable(
    shown: Comparison, code: FunctionText, port: Port, octave: OctaveRunner, python: PythonRunner
) -> tuple[int, str] | None:
    """The earliest line that gives a variable its last value and another than Octave's, and how.

    ``code`` is the port's function or script, and ``shown`` a run of it that differs.
    """
    name, trial = shown.input.function, shown.test.trial
    lines = _last_assignments(code, shown.python.lines.get(port.modules[name], ()))
    if trial.function:
        wanted = _variables_in_octave(shown, octave)
        found = _variables_in_port(shown, code, lines, port, python) if wanted else {}
    else:
        wanted, found = (_last(run.sections) for run in (trial.expected, shown.python.observed))
        found = {trial.variables[each][0]: value for each, value in found.items()}
    skipped = {*uncompared_variables(octave.sources[name].tree), *trial.left_out}
    respelt = {loose(each): each for each in wanted}
    indices = indices_in_python(code.nodes)
    for own in sorted(found.keys() & lines.keys(), key=lines.__getitem__):
        original = own if own in wanted else respelt.get(loose(own))
        if not original or original in skipped:
            continue
        if own in indices and is_one_less(found[own], wanted[original]):
            continue
        if difference := value_difference(original, wanted[original], found[own]):
            return lines[own], difference
    return None


def _last(sections: list[dict[str, Value]]) -> dict[str, Value]:
    return sections[-1] if sections else {}


def _last_assignments(code: FunctionText, ran: Collection[int]) -> dict[str, int]:
    """For each variable, the last of the lines that ran and assign it or a part of it."""
    lines = {}
    for node in code.nodes:
        if not isinstance(node, ast.Assign | ast.AugAssign) or node.lineno not in ran:
            continue
        if code.enclosing(node, ast.FunctionDef) not in (None, code.node):
            continue
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            for each in target.elts if isinstance(target, ast.Tuple) else [target]:
                while isinstance(each, ast.Subscript):
                    each = each.value
                if isinstance(each, ast.Name):
                    lines[each.id] = node.lineno
    return lines


def _variables_in_octave(shown: Comparison, octave: OctaveRunner) -> dict[str, Value]:
    item = shown.input
    seconds = 1 + 3 * (item.run.seconds if item.run else 0)
    text = _noting_variables(octave.sources[item.function])
    again = item.in_edited_code(octave, {item.function: text}, seconds)
    return _last(again.run.observed.sections) if again.run else {}


def _noting_variables(source: Source) -> str:
    """The function's file, changed so that it notes its variables as it returns."""
    function = source.tree.functions[0]
    returns = (node for node in tree.walk(function) if isinstance(node, tree.Return))
    splices = [(node.span.start, node.span.start, END_OF_SECTION) for node in returns]
    for last in [node for node in function.body if runs(node)][-1:]:
        splices.append((last.span.end, last.span.end, f"; {END_OF_SECTION}"))
    return spliced(source.text, splices)


def _variables_in_port(
    shown: Comparison, code: FunctionText, names: Collection[str], port: Port, python: PythonRunner
) -> Mapping[str, Value]:
    """Run the function again, changed so that it returns those of its variables."""
    wanted = f"{{name: value for name, value in locals().items() if name in {sorted(names)}}}"
    splices = [
        (code.start(node), code.end(node), f"return {wanted}")
        for node in code.nodes
        if isinstance(node, ast.Return) and code.enclosing(node, ast.FunctionDef) is code.node
    ]
    trial = shown.test.trial
    assert trial.port is not None
    trial = replace(trial, port=PortCall(trial.port.path, trial.port.called))
    edited = port.with_text(shown.input.function, spliced(code.text, splices))
    [run] = python.run(edited, [replace(shown.test, trial=trial)])
    match run.observed.outputs:
        case [dict() as variables]:
            return variables
    return {}
