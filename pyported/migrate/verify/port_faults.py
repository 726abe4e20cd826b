"""Find the line of a port that makes it differ from Octave."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from pyported.cases.loops import with_limited_loops
from pyported.check.repair.borrowed import Pieces
from pyported.check.repair.edits import Edit
from pyported.check.repair.python_edits import PythonCode as EditableCode
from pyported.migrate.harness.judge import judge
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.verify.comparer import Comparer, Comparison
from pyported.migrate.verify.port import Port
from pyported.migrate.verify.python_runner import PythonRunner

_BATCH = 120
_MOST_EDITS = 240
_MOST_EDITS_IF_SLOW = 12
_QUICK_SECONDS = 0.05  # for Octave's run
_MOST_PROOFS = 8
_LOOP_STEPS = 20_000


class PortFault(NamedTuple):
    line: int
    evidence: str


def find_fault(
    shown: Comparison,
    comparisons: Sequence[Comparison],
    port: Port,
    python: PythonRunner,
    comparer: Comparer,
) -> PortFault | None:
    """``comparisons`` are all of one file's, and ``shown`` is the simplest that differs.

    The line is the first of these: where one edit makes every input equal, where the port raises
    its error, and the first that only the inputs which differ run.
    """
    name = shown.input.function
    text, module = port.texts[name], port.modules[name]
    inputs = [each.input for each in comparisons if not each.input.constants]
    proofs = 0
    for edit in _mending_edits(shown, port, python):
        again = comparer.compare(port.with_text(name, edit.applied(text)), inputs)
        lost = sum(bool(each.excuse) for each in again) - sum(bool(c.excuse) for c in comparisons)
        if lost <= 0 and not any(each.differs for each in again):
            return PortFault(edit.line, f"one change makes it equal: {edit.described(text)}")
        if (proofs := proofs + 1) == _MOST_PROOFS:
            break
    ran = shown.python.lines.get(module, ())
    if place := re.search(r", at `(.*)`$", shown.python.observed.error):
        lines = text.split("\n")
        for line in (line for line in ran if lines[line - 1].strip() == place[1]):
            return PortFault(line, "the error arises there")
    passing = [each.python.lines.get(module, ()) for each in comparisons if each.is_equal]
    if passing and (only_failing := set(ran).difference(*passing)):
        return PortFault(min(only_failing), "only the inputs that differ run it")
    return None


def _mending_edits(shown: Comparison, port: Port, python: PythonRunner) -> Iterator[Edit]:
    """The edits after which the port is equal on this one input, the smallest first."""
    item, trial = shown.input, shown.test.trial
    name, path = item.function, PurePosixPath(port.paths[item.function])
    if item.entry != name or item.constants or not item.run:
        return
    text, ran = port.texts[name], shown.python.lines.get(port.modules[name], ())
    code = EditableCode(text, trial.function, Pieces())
    edits = {edit[:3]: edit for edit in code.edits() if (edit.anchor or edit.line) in ran}
    is_quick = item.run.seconds < _QUICK_SECONDS and not shown.test.plots and trial.function
    chosen = sorted(edits.values(), key=lambda edit: edit.cost)
    del chosen[_MOST_EDITS if is_quick else _MOST_EDITS_IF_SLOW :]
    for start in range(0, len(chosen), _BATCH):
        versions: dict[str, tuple[Edit, str]] = {}
        for number, edit in enumerate(chosen[start : start + _BATCH]):
            with suppress(SyntaxError, ValueError):
                limited = with_limited_loops("port.py", edit.applied(text), _LOOP_STEPS)
                versions[str(path.with_name(f"edited_{number}__.py"))] = edit, limited
        staged = port.with_files({file: version for file, (_, version) in versions.items()})
        runs = python.run(staged, [_in_file(shown.test, file) for file in versions])
        for (edit, _), run in zip(versions.values(), runs, strict=True):
            if not judge(trial, run.observed).difference:
                yield edit


def _in_file(test: RecordedTest, file: str) -> RecordedTest:
    assert test.trial.port is not None
    port = replace(test.trial.port, path=file)
    return replace(test, trial=replace(test.trial, module=file.removesuffix(".py"), port=port))
