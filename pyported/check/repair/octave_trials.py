"""Trials of a plain Octave function, many candidates to a job."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.resources import files

import numpy as np

from pyported.check.octave_answer import OctaveConvention
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.octave_edits import OctaveCode
from pyported.check.repair.octave_text import Scope, is_code
from pyported.check.repair.scores import Probe, Scorer, Tried
from pyported.check.repair.trials import Baseline, error_lines
from pyported.runners import Call, Failure, Job, Outcome
from pyported.syntax import tree
from pyported.values import Array, Value
from pyported.values.containers import cell_of
from pyported.values.predicates import is_cell, is_numeric_array

_SERVER = "__pyported_trials__"
_MARK = "__pyported_line__"
_STEP = "__pyported_step__"
_TEXTS = {
    _MARK: f"function {_MARK} (n)\nglobal __pyported_lines__\n__pyported_lines__(n) = 1;\n",
    _STEP: f"function {_STEP} ()\nglobal __pyported_steps__\n"
    "if (--__pyported_steps__ < 0)\nerror ('out of steps');\nend\n",
    # Octave's own reads the help of each function that a candidate calls wrongly.
    "print_usage": "function print_usage (varargin)\nerror ('Invalid call');\n",
    "display": "function display (varargin)\n",
}
_FILES = {f"{name}.m": text.encode() for name, text in _TEXTS.items()}
_FILES[f"{_SERVER}.m"] = files(__package__).joinpath(f"{_SERVER}.m").read_bytes()
_PATIENT_STEPS = 20_000
_LEAST_STEPS = 60
_STEPS_AFTER_A_CRASH = 200  # as the code then has not shown how many it needs
_DEFINING = 150  # the work of defining a candidate, in calls and operations
_CALLING = 40
_LEAST_STEP_WORK = 10
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%(?![{}]).*")
_LOOPS = (tree.For, tree.While, tree.DoUntil)

_Insertions = Iterable[tuple[int, str]]


class OctaveTrials:
    """Trials whose work is the number of calls and operations, as Octave's profiler counts them."""

    budget: float = 500_000
    batch = 100
    is_quick = True

    def __init__(self, convention: OctaveConvention, name: str) -> None:
        self._name = name  # in the function's header, which need not be that of its file
        self._convention = convention
        self._scorer = Scorer()
        self._most = 0  # the most steps that a call of the student's own version took
        program = convention.program
        self._program = replace(program, files={**_FILES, **program.files}, usual_names=False)

    def baseline(self, code: Code, probes: Sequence[Probe], is_patient: bool) -> Baseline | None:
        assert isinstance(code, OctaveCode)
        marked = [_definition(scope, [*_marks(scope), *_checks(scope)]) for scope in code.scopes]
        limit = _PATIENT_STEPS if is_patient else _STEPS_AFTER_A_CRASH + 3 * self._most
        match self._run(marked, [(0, "")], probes, [True] * len(probes), limit, watch=True):
            case [records, lines, counts] if is_cell(lines) and is_numeric_array(counts):
                if lines.size == len(probes) and counts.shape == (2, len(probes)):
                    tried = self._scorer.of_outcomes(_outcomes(records, 1, probes), probes, 0)
                    crashes = error_lines(tried.records[0])
                    idle = _lines_for_other_parts(code, probes[0])
                    ran = [_with_continuations(code, each) for each in lines.flat]
                    work, steps = np.nan_to_num(abs(counts))
                    has_ended = tried.scores[0] > 0
                    most = int(min((steps * has_ended).max(), limit))
                    self._most = self._most or most
                    costs = (work * has_ended + _CALLING).tolist()
                    step_work = _LEAST_STEP_WORK + work.sum() / max(steps.sum(), 1)
                    return Baseline(tried.scores[0], ran, crashes, costs, most, step_work, idle)
        return None

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        assert isinstance(code, OctaveCode)
        least = _STEPS_AFTER_A_CRASH if all(known.may_crash) else _LEAST_STEPS
        steps = least + 3 * known.steps
        checks = [list(_checks(scope)) for scope in code.scopes]
        candidates = []
        for edit in edits:
            at = max(n for n, each in enumerate(code.scopes) if each.node.span.start <= edit.start)
            candidates.append((at + 1, _definition(code.scopes[at], checks[at], edit)))
        definitions = list(map(_definition, code.scopes, checks))
        records = self._run(definitions, candidates, probes, known.may_crash, steps, watch=False)
        if not records:
            return self._scorer.of_outcomes([()] * len(edits), probes, self.budget / 2)
        outcomes = _outcomes(records[0], len(edits), probes)
        work = sum(_DEFINING + sum(known.work[: len(made)]) for made in outcomes)
        work += known.step_work * steps * sum(each.timeout for made in outcomes for each in made)
        return self._scorer.of_outcomes(outcomes, probes, work)

    def _run(
        self,
        definitions: Sequence[str],
        candidates: Sequence[tuple[int, str]],
        probes: Sequence[Probe],
        may_crash: Sequence[bool],
        steps: int,
        watch: bool,
    ) -> tuple[Value, ...]:
        cases = [
            (probe.call.args, probe.call.nargout, crashes)
            for probe, crashes in zip(probes, may_crash, strict=True)
        ]
        args = self._name, tuple(definitions), _columns(candidates), _columns(cases), steps, watch
        job = Job(_SERVER, [Call(args, 3)], self._convention.function.seconds)
        [[outcome]] = self._convention.answer.context.runner.run(self._program, [job])
        return outcome.values


def _lines_for_other_parts(code: OctaveCode, probe: Probe) -> set[int]:
    main = code.scopes[0]
    graded = [name for at, name in enumerate(main.outputs) if at in probe.cases.positions]
    return main.lines_for_others(graded)


def _columns(rows: Sequence[Sequence[Value]]) -> Array:
    return cell_of([item for row in rows for item in row], (len(rows), len(rows[0]))).T


def _marks(scope: Scope) -> _Insertions:
    return ((each.span.start, f"{_MARK}({each.line}); ") for each in scope.statements)


def _checks(scope: Scope) -> _Insertions:
    """A step is a call of the function or a pass of a loop."""
    for owner in scope.node, *(each for each in scope.statements if isinstance(each, _LOOPS)):
        for first in [each for each in owner.body if is_code(each)][:1]:
            yield first.span.start, f"{_STEP}(); "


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
    text = "".join([*pieces, scope.text[done : scope.node.span.end], "\n"])
    return _COMMENT_LINE.sub("", text)  # a starter's comments are most of its text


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
            elif is_numeric_array(record) and record.size == 2 and record.dtype == float:
                line, is_undefined = map(int, np.clip(np.nan_to_num(record.ravel()), -1, 1e9))
                identifier = "Octave:undefined-function" if is_undefined else ""
                crash = Outcome(error=Failure("", identifier, line=line))
                outcomes[-1].append(Outcome(timeout=True) if line < 0 else crash)
    return outcomes
