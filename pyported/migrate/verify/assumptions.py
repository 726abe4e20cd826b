"""Attack what a script's Python may assume about its constants."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from pyported.assignments import Case
from pyported.migrate.harness.constants import script_constants
from pyported.migrate.trace import Source
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.port import PythonCode
from pyported.syntax import tree
from pyported.syntax.splicing import spliced

_MOST_CONSTANTS = 4
_SLOWEST_SCRIPT = 1.0  # in seconds of CPU
_SECONDS_WHEN_CHANGED = 2.0


def with_constants_changed(
    first: Comparison, draft: PythonCode, octave: OctaveRunner
) -> Iterator[Input]:
    """Runs of a quick script, each with one of its first constants changed."""
    item, name = first.input, first.input.function
    if not item.run or item.run.seconds > _SLOWEST_SCRIPT:
        return
    source = octave.sources[name]
    shared = _shared_constants(source, draft.texts[name], first.test.trial.variables)
    seconds = _SECONDS_WHEN_CHANGED + 3 * item.run.seconds
    for constant, own, number in islice(shared, _MOST_CONSTANTS):
        for value in _other_values(abs(number.value)):
            text = spliced(source.text, [(*number.span[:2], f"{value:.12g}")])
            again = item.in_edited_code(octave, {name: text}, seconds)
            if again.has_returned:
                case = Case(edge=f"{constant} changed to {value:.12g}")
                yield replace(again, origin="attack", case=case, constants={own: value})
            if again.has_returned or not (again.run and again.run.ended):
                break


def _other_values(value: float) -> list[float]:
    """A whole number becomes a fraction, which an integer array would lose, or else the next."""
    return [value + 0.5, value + 1] if value.is_integer() else [float(f"{1.5 * value:.12g}")]


def _shared_constants(
    source: Source, python: str, variables: Mapping[str, tuple[str, int]]
) -> Iterator[tuple[str, str, tree.Number]]:
    """Each number that both scripts assign: its names in Octave and Python, and its literal."""
    in_python, seen = script_constants(python), set()
    for statement in source.tree.body:
        match statement:
            case tree.Assign((tree.Name(name),), "=", tree.Number() as number) if name not in seen:
                seen.add(name)
                own, offset = variables.get(name, ("", 0))
                if not offset and own in in_python and in_python[own].value == number.value:
                    yield name, own, number
