"""Write check_answers.m, which checks the sample cases in MATLAB or Octave with no install."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files as package_files
from typing import Any

import numpy as np

from pyported.authoring.samples import has_one_answer
from pyported.check.cases import FunctionCases, PartCases
from pyported.observe.effects import WrittenFiles
from pyported.observe.octave.task import as_typed
from pyported.observe.task import EFFECTS, FILES, PLOTS
from pyported.recording.tasks import driver_line
from pyported.syntax.portable import portable
from pyported.values import Value
from pyported.values.containers import cell_of
from pyported.values.convert import to_octave
from pyported.values.predicates import is_numeric_array
from pyported.values.text import octave_literal

FILE_NAME = "check_answers.m"
_LONGEST_SHOWN_CASE = 300


def plain_check(functions: Iterable[FunctionCases], given: Mapping[str, bytes]) -> bytes:
    """The file, with the cases of these functions at its end. Students get the ``given`` files."""
    lines = [
        line
        for function in functions
        if "octave" in function.languages
        for part in function.parts
        for line in _part(part, given)
    ]
    template = package_files(__package__).joinpath(FILE_NAME).read_text(encoding="utf-8")
    return "\n".join([template.rstrip(), *lines, "end", ""]).encode()


def _literal(value: Value) -> str:
    return portable(octave_literal(value))


def _part(cases: PartCases, given: Mapping[str, bytes]) -> Iterator[str]:
    function, part = cases.function, cases.part
    compared = [at for at in cases.positions if _is_compared(cases, function.outputs[at])]
    settings: dict[str, Value] = {
        "name": part.name,
        "target": function.name,
        "remark": " ".join(_remarks(cases, compared)),
        "script": function.script,
        "typed": function.typed,
        "inputs": function.inputs,
        "outputs": function.task.outputs,
        "effects": tuple(function.effects),
        "count": min(cases.calls[0].nargout, len(function.task.outputs)),
        "positions": np.array(compared) + 1.0,
        "classes": part.classes,
        "size_only": has_one_answer(function),
        "given": _changed_files(cases, given),
        "cases": [],
    }
    yield f"part = {_literal(settings)};"
    for number in cases.ordinary:
        yield f"part.cases{{end + 1}} = {_literal(_sample(cases, number, compared))};"
    yield "parts{end + 1} = part;"


def _is_compared(cases: PartCases, output: str) -> bool:
    if has_one_answer(cases.function):
        return output not in EFFECTS
    return not cases.part.rule and output != PLOTS


def _remarks(cases: PartCases, compared: Sequence[int]) -> Iterator[str]:
    """What grading asks for, and this file does not check."""
    function = cases.function
    if left := [function.outputs[at] for at in cases.positions if at not in compared]:
        yield f"Not checked here: {', '.join(left)}."
    if compared and has_one_answer(function):
        yield "Only sizes are checked here."
    if function.forbid:
        yield f"See for yourself that it does not use: {', '.join(function.forbid)}."
    if function.require:
        yield f"See for yourself that it uses: {', '.join(function.require)}."


def _sample(cases: PartCases, number: int, compared: Sequence[int]) -> Value:
    function, case = cases.function, cases.drawn[number]
    args, typed, handle_calls = function.task.split(case.args)
    text = portable(driver_line(function.name, function.task, case.args, "octave"))
    if len(text) > _LONGEST_SHOWN_CASE:
        text = f"{text[:_LONGEST_SHOWN_CASE]}..."
    return {
        "text": text,
        "args": args,
        "typed": list(map(as_typed, typed)),
        "calls": handle_calls,
        "raises": case.raises,
        "rtol": cases.tolerance(number).rtol,
        "atol": cases.tolerance(number).atol,
        "expected": [] if case.raises else [_expected(cases, number, at) for at in compared],
    }


def _changed_files(cases: PartCases, given: Mapping[str, bytes]) -> Value:
    """The name and the original bytes of each given file that the solution changes."""
    outputs = (value for values in cases.expected for value in values)
    written = {path for files in outputs if isinstance(files, WrittenFiles) for path in files}
    rows = [(path, np.frombuffer(given[path], np.uint8)) for path in sorted(written & {*given})]
    return cell_of((item for row in rows for item in row), (len(rows), 2))


def _expected(cases: PartCases, number: int, at: int) -> Value:
    value: Any = cases.expected[number][at]
    if has_one_answer(cases.function):
        held = to_octave(value)
        return np.array([held.shape if is_numeric_array(held) else ()], float)
    if cases.function.outputs[at] != FILES:
        return cases.expected[number][at]
    return cell_of((item for row in value.items() for item in row), (len(value), 2))
