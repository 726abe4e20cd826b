"""Find the line of a port that makes it differ from Octave."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from pyported.cases.loops import with_limited_loops
from pyported.check.repair.borrowed import Pieces
from pyported.check.repair.edits import Edit
from pyported.check.repair.python_edits import PythonCode as EditableCode
from pyported.migrate.harness.judge import FALLS_SHORT, judge, value_difference
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.verify.comparer import Comparer, Comparison
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.port import Port
from pyported.migrate.verify.port_edits import porting_edits
from pyported.migrate.verify.port_variables import first_unlike_variable
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.optimize.catalog import OPTIMIZERS

_MOST_EDITS = 240
_BATCH_ENDS = (0, 12, 60, _MOST_EDITS)  # the first few edits often hold the one that mends
_MOST_EDITS_IF_SLOW = 12
_QUICK_SECONDS = 0.05  # for Octave's run
_MOST_PROOFS = 8
_LOOP_STEPS = 20_000


class PortFault(NamedTuple):
    line: int
    evidence: str


@dataclass(frozen=True)
class FaultFinder:
    port: Port
    octave: OctaveRunner
    python: PythonRunner
    comparer: Comparer

    def find(self, shown: Comparison, comparisons: Sequence[Comparison]) -> PortFault | None:
        """``comparisons`` are all of one file's, and ``shown`` is the simplest that differs."""
        name = shown.input.function
        own = self.port.copies[name][0].name if shown.test.trial.function else ""
        code = EditableCode(self.port.texts[name], own, Pieces())
        ran = self._lines(shown)
        return (
            _where_it_stops_short(shown, code, ran)
            or self._where_one_edit_mends(shown, comparisons, code)
            or _where_it_raises(shown, code, ran)
            or self._where_only_failures_go(shown, comparisons)
            or self._where_a_value_differs(shown, code)
        )

    def _lines(self, run: Comparison) -> Collection[int]:
        return run.python.lines.get(self.port.modules[run.input.function], ())

    def _where_one_edit_mends(
        self, shown: Comparison, comparisons: Sequence[Comparison], code: EditableCode
    ) -> PortFault | None:
        """If no edit mends every input, one will do that leaves only edge cases."""
        name, nearly = shown.input.function, None
        inputs = [each.input for each in comparisons if each.input.origin != "attack"]
        excused = sum(bool(each.excuse) for each in comparisons if each.input.is_ordinary)
        for edit in islice(self._mending_edits(shown, code), _MOST_PROOFS):
            again = self.comparer.compare(
                self.port.with_text(name, edit.applied(code.text)), inputs
            )
            if sum(bool(each.excuse) for each in again if each.input.is_ordinary) > excused:
                continue
            differing = [each.input for each in again if each.differs]
            change = edit.described(code.text)
            if not differing:
                return PortFault(edit.line, f"one change makes it equal: {change}")
            if shown.input.is_ordinary and not any(item.is_ordinary for item in differing):
                evidence = f"one change makes it equal but for edge cases: {change}"
                nearly = nearly or PortFault(edit.line, evidence)
        return nearly

    def _mending_edits(self, shown: Comparison, code: EditableCode) -> Iterator[Edit]:
        """The edits after which the port is equal on this one input, the smallest first."""
        item, trial = shown.input, shown.test.trial
        if item.constants or not item.run:
            return
        ran, path = self._lines(shown), PurePosixPath(self.port.paths[item.function])
        possible = chain(code.edits(), *map(porting_edits, code.functions))
        edits = {edit[:3]: edit for edit in possible if (edit.anchor or edit.line) in ran}
        is_quick = item.run.seconds < _QUICK_SECONDS and not shown.test.plots and trial.function
        chosen = sorted(edits.values(), key=lambda edit: edit.cost)
        del chosen[_MOST_EDITS if is_quick else _MOST_EDITS_IF_SLOW :]
        for start, stop in pairwise(_BATCH_ENDS):
            versions: dict[str, tuple[Edit, str]] = {}
            for number, edit in enumerate(chosen[start:stop]):
                with suppress(SyntaxError, ValueError):
                    limited = with_limited_loops("port.py", edit.applied(code.text), _LOOP_STEPS)
                    versions[str(path.with_name(f"edited_{number}__.py"))] = edit, limited
            staged = self.port.with_files({file: text for file, (_, text) in versions.items()})
            runs = self.python.run(staged, [_in_file(shown, file) for file in versions])
            for (edit, _), run in zip(versions.values(), runs, strict=True):
                if not judge(trial, run.observed).difference:
                    yield edit

    def _where_only_failures_go(
        self, shown: Comparison, comparisons: Sequence[Comparison]
    ) -> PortFault | None:
        passing = [self._lines(each) for each in comparisons if each.is_equal]
        if passing and (lines := set(self._lines(shown)).difference(*passing)):
            return PortFault(min(lines), "only the inputs that differ run it")
        return None

    def _where_a_value_differs(self, shown: Comparison, code: EditableCode) -> PortFault | None:
        item, trial = shown.input, shown.test.trial
        if not code.functions or shown.python.observed.error:
            return None
        main, is_direct = code.functions[0], item.entry == item.function
        if is_direct and (
            found := first_unlike_variable(shown, main, self.port, self.octave, self.python)
        ):
            return PortFault(found[0], f"it sets the first variable that differs: {found[1]}")
        outputs = zip(trial.expected.outputs, shown.python.observed.outputs, strict=False)
        returns = [
            node.lineno
            for node in main.nodes
            if isinstance(node, ast.Return) and node.lineno in self._lines(shown)
        ]
        if returns and any(value_difference("", want, got) for want, got in outputs):
            return PortFault(returns[-1], "what it returns differs")
        return None


def _where_it_stops_short(
    shown: Comparison, code: EditableCode, ran: Collection[int]
) -> PortFault | None:
    """The cost is Octave's at the start and at Octave's optimum, so the search is at fault."""
    nodes = (node for function in code.functions for node in function.nodes)
    for node in nodes if shown.difference.startswith(FALLS_SHORT) else ():
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if node.lineno in ran:
                if name == "minimize" or name in OPTIMIZERS:
                    return PortFault(node.lineno, "the cost is right, but this search stops short")
    return None


def _where_it_raises(
    shown: Comparison, code: EditableCode, ran: Collection[int]
) -> PortFault | None:
    if place := re.search(r", at `(.*)`$", shown.python.observed.error):
        lines = code.text.split("\n")
        for line in (line for line in ran if lines[line - 1].strip() == place[1]):
            return PortFault(line, "the error arises there")
    return None


def _in_file(shown: Comparison, file: str) -> RecordedTest:
    """The same test, of the port's function as ``file`` has it."""
    trial, name = shown.test.trial, shown.input.function
    port = trial.port
    assert port is not None
    if shown.input.entry == name:
        trial = replace(trial, module=file.removesuffix(".py"), port=replace(port, path=file))
    else:
        called = port.called | {name: (file, port.called[name][1])}
        trial = replace(trial, port=replace(port, called=called))
    return replace(shown.test, trial=trial)
