"""Trials of a plain Octave function, many candidates to a job."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.resources import files

import numpy as np

from pyported.cases.loops import octave_checks
from pyported.check.octave_answer import OctaveConvention
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.octave_edits import OctaveCode
from pyported.check.repair.octave_text import Scope
from pyported.check.repair.trials import Baseline, Probe, Scorer, Tried, error_lines
from pyported.runners import Call, Failure, Job, Outcome
from pyported.syntax import tree
from pyported.values import Array, Value
from pyported.values.containers import cell_of
from pyported.values.predicates import is_cell, is_numeric_array

_SERVER = "__pyported_trials__"
_MARK = "__pyported_line__"
_FILES = {
    f"{_SERVER}.m": files(__package__).joinpath(f"{_SERVER}.m").read_bytes(),
    f"{_MARK}.m": f"function {_MARK} (n)\nglobal __pyported_lines__\n"
    "__pyported_lines__(n) = 1;\n".encode(),
}
_BASELINE_STEPS = 3000
_LEAST_STEPS = 100
_DEFINING = 150  # the work of defining a candidate, in calls and operations
_CALLING = 40

_Insertions = Iterable[tuple[int, str]]


class OctaveTrials:
    """Trials whose work is the number of calls and operations, as Octave's profiler counts them."""

    budget: float = 300_000
    batch = 60

    def __init__(self, convention: OctaveConvention, name: str) -> None:
        self._name = name  # in the function's header, which need not be that of its file
        self._convention = convention
        self._scorer = Scorer()
        program = convention.program
        self._program = replace(program, files={**program.files, **_FILES}, usual_names=False)

    def baseline(self, code: Code, probes: Sequence[Probe]) -> Baseline | None:
        assert isinstance(code, OctaveCode)
        marked = [
            _definition(scope, [*_marks(scope), *octave_checks(scope.node, _BASELINE_STEPS)])
            for scope in code.scopes
        ]
        match self._run(marked, [(0, "")], probes, [1] * len(probes), watch=True):
            case [records, lines, work] if is_cell(lines) and is_numeric_array(work):
                if lines.size == work.size == len(probes):
                    tried = self._scorer.of_outcomes(_outcomes(records, 1, probes), probes, 0)
                    ran = [_with_continuations(code, each) for each in lines.flat]
                    crashes, main = error_lines(tried.records[0]), code.scopes[0]
                    if not any(crashes):
                        positions = probes[0].cases.positions
                        graded = [name for at, name in enumerate(main.outputs) if at in positions]
                        idle = main.lines_for_others(graded)
                        ran = [each - idle for each in ran]
                    costs = (np.nan_to_num(abs(work.ravel())) + _CALLING).tolist()
                    return Baseline(tried.scores[0], ran, crashes, costs)
        return None

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        assert isinstance(code, OctaveCode)
        ended = [work for work, crash in zip(known.work, known.crashes, strict=True) if not crash]
        steps = int(_LEAST_STEPS + max(ended, default=0))
        checks = [octave_checks(scope.node, steps) for scope in code.scopes]
        candidates = []
        for edit in edits:
            at = max(n for n, each in enumerate(code.scopes) if each.node.span.start <= edit.start)
            candidates.append((at + 1, _definition(code.scopes[at], checks[at], edit)))
        definitions = list(map(_definition, code.scopes, checks))
        records = self._run(definitions, candidates, probes, known.crashes, watch=False)
        if not records:
            return self._scorer.of_outcomes([()] * len(edits), probes, self.budget / 2)
        outcomes = _outcomes(records[0], len(edits), probes)
        work = sum(_DEFINING + sum(known.work[: len(made)]) for made in outcomes)
        return self._scorer.of_outcomes(outcomes, probes, work)

    def _run(
        self,
        definitions: Sequence[str],
        candidates: Sequence[tuple[int, str]],
        probes: Sequence[Probe],
        may_crash: Sequence[int],
        watch: bool,
    ) -> tuple[Value, ...]:
        cases = [
            (probe.call.args, probe.call.nargout, bool(crashes))
            for probe, crashes in zip(probes, may_crash, strict=True)
        ]
        args = self._name, tuple(definitions), _columns(candidates), _columns(cases), watch
        job = Job(_SERVER, [Call(args, 3)], self._convention.function.seconds)
        [[outcome]] = self._convention.answer.context.runner.run(self._program, [job])
        return outcome.values


def _columns(rows: Sequence[Sequence[Value]]) -> Array:
    return cell_of([item for row in rows for item in row], (len(rows), len(rows[0]))).T


def _marks(scope: Scope) -> _Insertions:
    return ((each.span.start, f"{_MARK}({each.line}); ") for each in scope.statements)


def _with_continuations(code: OctaveCode, marked: Value) -> frozenset[int]:
    """The lines of the statements that ran, with the tests of their ``elseif`` and ``case``."""
    first = set(np.ravel(marked).tolist()) if is_numeric_array(marked) else set()
    lines: set[int] = set()
    for statement in (each for scope in code.scopes for each in scope.statements):
        if statement.line in first:
            parts = [
                *tree.children(statement),
                *(c.test for c in getattr(statement, "clauses", ())),
            ]
            lines.add(statement.line)
            for part in (each for each in parts if isinstance(each, tree.Expression)):
                lines.update(range(part.line, part.span.end_line + 1))
    return frozenset(lines)


def _definition(scope: Scope, insertions: _Insertions, edit: Edit | None = None) -> str:
    """A function's text for ``eval``, on the lines that it has in its file."""
    changes = [(place, place, text) for place, text in insertions]
    if edit:
        changes = [each for each in changes if not edit.start < each[0] < edit.end]
        changes.append(edit[:3])
    pieces, done = ["\n" * (scope.node.line - 1)], scope.node.span.start
    for start, end, new in sorted(changes, key=lambda change: change[0]):
        pieces += scope.text[done:start], new
        done = max(done, end)
    return "".join([*pieces, scope.text[done : scope.node.span.end], "\n"])


def _outcomes(records: Value, count: int, probes: Sequence[Probe]) -> list[list[Outcome]]:
    """For each candidate, the outcomes of the calls that were made."""
    if not is_cell(records) or records.shape != (count, len(probes)):
        return [[] for _ in range(count)]
    outcomes: list[list[Outcome]] = []
    for row in records:
        outcomes.append([])
        for record in row:
            if is_cell(record):
                outcomes[-1].append(Outcome(tuple(record.flat)))
            elif is_numeric_array(record) and record.size == 1 and record.dtype == float:
                line = int(np.clip(np.nan_to_num(record.item()), 0, 1e9))
                outcomes[-1].append(Outcome(error=Failure("", line=line)))
    return outcomes
