"""Attack what a file's Python may assume: its arguments' types and ranks, or its constants."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pyported.migrate.model import FileVerdict
from pyported.migrate.trace import Source
from pyported.migrate.verify.comparer import Comparer, Comparison
from pyported.migrate.verify.inputs import FunctionInputs, Input
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.port import PythonCode
from pyported.report.migration import FileNote
from pyported.runners import SCRIPT
from pyported.syntax import tree

_MOST_CONSTANTS = 4
_SLOWEST_SCRIPT = 1.0  # in seconds of CPU
_SECONDS_WHEN_CHANGED = 5.0


def with_types_attacked(
    verdict: FileVerdict, draft: PythonCode, inputs: FunctionInputs, comparer: Comparer
) -> FileVerdict:
    """Note each type or rank for which a function silently gives another value than Octave."""
    compared = comparer.compare(draft, inputs.of_other_types())
    if not (silent := [each.input.case.edge for each in compared if _is_silent(each)]):
        return verdict
    note = FileNote("assumed", f"it gives other values than Octave for {', '.join(silent)}")
    return replace(verdict, notes=(*verdict.notes, note))


def with_constants_changed(
    verdict: FileVerdict, draft: PythonCode, item: Input, octave: OctaveRunner, comparer: Comparer
) -> FileVerdict:
    """Run a quick script again with each of its first constants changed, in both languages."""
    name = item.function
    if not item.run or item.run.seconds > _SLOWEST_SCRIPT:
        return verdict
    [first] = comparer.compare(draft, [item])
    edits = _edits(octave.sources[name], draft.texts[name], first.test.trial.variables)
    for number, (label, original, python) in zip(range(_MOST_CONSTANTS), edits, strict=False):
        edited = Source.parse(f"{name}_changed_{number}.m", original)
        octave.add(edited)
        [run] = octave.observe(edited.name, [SCRIPT], _SECONDS_WHEN_CHANGED, item.run.seed)
        if run.observed.error:
            continue
        [again] = comparer.compare(draft.with_text(name, python), [replace(item, run=run)])
        if _is_silent(again):
            return replace(verdict, status="differs", reason=f"{label}, {again.difference}")
    return verdict


def _is_silent(comparison: Comparison) -> bool:
    return comparison.differs and not comparison.python.observed.error


def _edits(
    source: Source, python: str, variables: Mapping[str, tuple[str, int]]
) -> Iterator[tuple[str, str, str]]:
    """For each number that both scripts assign once: a label, and both texts with another."""
    in_python = _python_constants(python)
    for name, number in _octave_constants(source).items():
        own, offset = variables.get(name, ("", 0))
        if offset or own not in in_python or in_python[own].value != number.value:
            continue
        # A whole number becomes a fraction, which an integer array or a range would lose.
        value = abs(number.value)
        new = f"{value + 0.5 if value.is_integer() else 1.5 * value:.12g}"
        original = source.text[: number.span.start] + new + source.text[number.span.end :]
        yield f"with {name} changed to {new}", original, _with_constant(python, in_python[own], new)


def _octave_constants(source: Source) -> dict[str, tree.Number]:
    constants: dict[str, tree.Number] = {}
    for statement in source.tree.body:
        match statement:
            case tree.Assign((tree.Name(name),), "=", tree.Number() as number):
                constants.setdefault(name, number)
    return constants


def _python_constants(python: str) -> dict[str, ast.Constant]:
    try:
        module = ast.parse(python)
    except SyntaxError:  # a notebook's text need not be plain Python
        return {}
    stores = Counter(
        node.id
        for node in ast.walk(module)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    constants = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(int() | float()) as number):
                if stores[name] == 1 and not isinstance(number.value, bool):
                    constants[name] = number
    return constants


def _with_constant(python: str, number: ast.Constant, new: str) -> str:
    lines = python.encode().split(b"\n")  # columns count bytes
    line = lines[number.lineno - 1]
    lines[number.lineno - 1] = (
        line[: number.col_offset] + new.encode() + line[number.end_col_offset :]
    )
    return b"\n".join(lines).decode()
