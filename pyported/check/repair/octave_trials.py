"""Trials of an Octave function or script, many candidates to a job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files

import numpy as np

from pyported.check.octave_answer import OctaveConvention
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.octave_definitions import (
    MARK,
    SCRIPT,
    STEP,
    Definition,
    adapter,
    as_function,
    on_its_lines,
)
from pyported.check.repair.octave_edits import OctaveCode
from pyported.check.repair.octave_text import blocks_of
from pyported.check.repair.scores import Probe, Scorer, Tried
from pyported.check.repair.trials import Baseline, error_lines
from pyported.runners import Call, Failure, Job, Outcome
from pyported.runners.matlab.string_inputs import with_strings
from pyported.syntax import tree
from pyported.values import Array, Value
from pyported.values.containers import cell_of, cell_row
from pyported.values.predicates import is_cell, is_numeric_array

_SERVER = "__pyported_trials__"
_TEXTS = {
    MARK: f"function {MARK} (n)\nglobal __pyported_lines__\n__pyported_lines__(n) = 1;\n",
    STEP: f"function {STEP} ()\nglobal __pyported_steps__\n"
    "if (--__pyported_steps__ < 0)\nerror ('out of steps');\nend\n",
    # Octave's own reads the help of each function that a candidate calls wrongly.
    "print_usage": "function print_usage (varargin)\nerror ('Invalid call');\n",
    # A script keeps what it was given, and `clear all` would remove the candidate itself.
    **{name: f"function {name} (varargin)\n" for name in ("clear", "clearvars", "display")},
}
_FILES = {f"{name}.m": text.encode() for name, text in _TEXTS.items()}
_FILES[f"{_SERVER}.m"] = files(__package__).joinpath(f"{_SERVER}.m").read_bytes()
_PATIENT_STEPS = 20_000
_LEAST_STEPS = 60
_STEPS_AFTER_A_CRASH = 200  # as the code then has not shown how many it needs
# In the work of one operation:
_JOB, _CANDIDATE = 1000, 60
_DEFINING, _ADAPTING = 0.25, 6  # for each character
_CALLING = 50
_LEAST_STEP_WORK = 10


class OctaveTrials:
    """Trials whose unit of work is a call or an operation, as Octave's profiler counts them."""

    budget: float = 160_000
    batch = 64
    is_quick = True
    starts_narrow = True

    def __init__(self, convention: OctaveConvention) -> None:
        self._convention = convention
        self._scorer = Scorer()
        self._most = 0  # the most steps that a call of the student's own version took
        self._definitions = lru_cache(maxsize=4)(self._define)
        program = convention.program
        self._program = replace(program, files={**_FILES, **program.files}, usual_names=False)

    def _define(self, code: OctaveCode) -> list[Definition]:
        own = [getattr(scope.node, "name", SCRIPT) for scope in code.scopes]
        return [Definition(scope, adapter(self._convention, scope, own)) for scope in code.scopes]

    def baseline(self, code: Code, probes: Sequence[Probe], is_patient: bool) -> Baseline | None:
        assert isinstance(code, OctaveCode)
        marked = [each.marked() for each in self._definitions(code)]
        limit = _PATIENT_STEPS if is_patient else _STEPS_AFTER_A_CRASH + 3 * self._most
        match self._run(code, marked, [], probes, [True] * len(probes), limit):
            case [records, lines, counts] if is_cell(lines) and is_numeric_array(counts):
                if lines.size == len(probes) and counts.shape == (2, len(probes)):
                    tried = self._scorer.of_outcomes(_outcomes(records, 1, probes), probes, 0)
                    crashes = error_lines(tried.records[0])
                    ran = [_lines_run(code, each) for each in lines.flat]
                    work, steps = np.nan_to_num(abs(counts))
                    has_ended = tried.scores[0] > 0
                    most = int(min((steps * has_ended).max(), limit))
                    self._most = self._most or most
                    costs = (work * has_ended + _CALLING).tolist()
                    step_work = _LEAST_STEP_WORK + work.sum() / max(steps.sum(), 1)
                    main, positions = code.scopes[0], probes[0].cases.positions
                    graded = [name for at, name in enumerate(main.outputs) if at in positions]
                    idle = main.lines_for_others({*graded, *main.names_on(crashes)})
                    idle |= main.placeholder_lines()
                    known = Baseline(tried.scores[0], ran, crashes, costs, most, step_work, idle)
                    return known._replace(aside=main.lines_aside(graded))
        return None

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        assert isinstance(code, OctaveCode)
        least = _STEPS_AFTER_A_CRASH if all(known.may_crash) else _LEAST_STEPS
        steps = least + 3 * known.steps
        definitions, candidates, work = self._definitions(code), [], float(_JOB)
        for edit in edits:
            at = code.scope_number(edit.start)
            candidates.append((at, text := definitions[at].edited(edit)))
            work += _CANDIDATE + len(text) * (_DEFINING + _ADAPTING * definitions[at].is_slow(edit))
        texts = [each.text for each in definitions]
        records = self._run(code, texts, candidates, probes, known.may_crash, steps)
        if not records:
            return self._scorer.of_outcomes([()] * len(edits), probes, self.budget / 2)
        outcomes = _outcomes(records[0], len(edits), probes)
        work += sum(sum(known.work[: len(made)]) for made in outcomes)
        work += known.step_work * steps * sum(each.timeout for made in outcomes for each in made)
        return self._scorer.of_outcomes(outcomes, probes, work)

    def _run(
        self,
        code: OctaveCode,
        definitions: Sequence[str],
        candidates: Sequence[tuple[int, str]],
        probes: Sequence[Probe],
        may_crash: Sequence[bool],
        steps: int,
    ) -> tuple[Value, ...]:
        """A candidate takes the place of the definition with its number. With none, it watches."""
        main, function = code.scopes[0], self._convention.function

        def defining(at: int, text: str) -> str:
            if at == 0 and isinstance(main.node, tree.File):
                return as_function(text, main, probes[0].cases.positions)
            return on_its_lines(text)

        calls = [probe.call for probe in probes]
        if self._convention.takes_strings:
            calls = with_strings(calls, len(function.inputs))
        cases = [(c.args, c.nargout, may) for c, may in zip(calls, may_crash, strict=True)]
        # A function that stood for a variable would change what `exist` says.
        variables = [] if "exist" in code.text else [n for s in code.scopes for n in s.variables]
        batch: dict[str, Value] = {
            "name": getattr(main.node, "name", SCRIPT),
            "definitions": cell_row([defining(*each) for each in enumerate(definitions)]),
            "places": np.array([[at + 1.0 for at, _ in candidates] or [0.0]]),
            "candidates": cell_row([defining(*each) for each in candidates] or [""]),
            "variables": cell_row(variables),
        }
        call = Call((batch, _columns(cases), steps, not candidates), 3)
        runner = self._convention.answer.context.runner
        [[outcome]] = runner.run(self._program, [Job(_SERVER, [call], function.seconds)])
        return outcome.values


def _columns(rows: Sequence[Sequence[Value]]) -> Array:
    return cell_of([item for row in rows for item in row], (len(rows), len(rows[0]))).T


def _lines_run(code: OctaveCode, marked: Value) -> frozenset[int]:
    """All the lines of the statements that ran, given the first line of each."""
    first = set(np.ravel(marked).tolist()) if is_numeric_array(marked) else set()
    lines: set[int] = set()
    for statement in (each for scope in code.scopes for each in scope.statements):
        if statement.line in first:
            lines.add(statement.line)
            for part in *tree.children(statement), *_tests_made(statement, first):
                if isinstance(part, tree.Expression):
                    lines.update(range(part.line, part.span.end_line + 1))
    return frozenset(lines)


def _tests_made(statement: tree.Statement, ran: set[int]) -> Iterator[tree.Expression]:
    """The tests of an ``if`` or a ``switch``, down to the last branch that was taken."""
    clauses = getattr(statement, "clauses", ())
    branches = [*map(blocks_of, clauses), blocks_of(statement)]
    taken = [at for at, blocks in enumerate(branches) if blocks and blocks[0][0].line in ran]
    return (clause.test for clause in clauses[: max(taken, default=len(clauses)) + 1])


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
