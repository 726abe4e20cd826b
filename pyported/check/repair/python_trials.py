"""Trials of a plain Python function, many candidates to a job."""

import ast
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyported.check.python_answer import PythonConvention
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.python_batch import run_batch
from pyported.check.repair.python_edits import PythonCode
from pyported.check.repair.python_text import last_line
from pyported.check.repair.sketch import NOT_RUN
from pyported.check.repair.trials import Baseline, Probe, Scorer, Tried, error_lines
from pyported.runners import Call, Job
from pyported.runners.loader import HARNESS
from pyported.values import Array, Value
from pyported.values.compare import plain

_BASELINE_STEPS = 5000
_LEAST_STEPS = 400
_COMPILING = 400  # the work of defining a candidate, in steps
_CALLING = 40


class PythonTrials:
    """Trials whose work is the number of lines run."""

    budget: float = 1_500_000
    batch = 100

    def __init__(self, convention: PythonConvention) -> None:
        self._convention = convention
        self._scorer = Scorer(self._as_returned)
        self._program = replace(convention.answer.program, preload=convention.copy.slow_imports)
        self._overrides = {**convention.overrides, HARNESS: run_batch}

    def _as_returned(self, probe: Probe, at: int) -> Value:
        name = probe.cases.function.outputs[at]
        return self._convention.layout.to_student(name, plain(probe.expected[at]), probe.call.args)

    def baseline(self, code: Code, probes: Sequence[Probe]) -> Baseline | None:
        found = self._run(code, [""], probes, [1] * len(probes), _BASELINE_STEPS, with_lines=True)
        if found is None:
            return None
        records, ran = found
        lines = [frozenset(int(n) for n in each.split(",") if n.isdecimal()) for each in ran]
        scores = self._scorer.of_records(records[0, :, :3], probes)
        steps = np.where(records[0, :, 0] == NOT_RUN, 0, records[0, :, 3])
        if len(lines) != len(probes):
            return None
        return Baseline(scores, lines, error_lines(records[0]), (steps + _CALLING).tolist())

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        spans, candidates = _spans(code), []
        for edit in edits:
            start, end = next(span for span in spans if span[0] <= edit.start <= span[1])
            edited = code.text[start : edit.start] + edit.new + code.text[edit.end : end]
            candidates.append(_at_its_line(code.text, start, edited))
        limit = int(_LEAST_STEPS + 4 * max(known.work))
        may_crash = [
            bool(line) or score == 0
            for line, score in zip(known.crashes, known.scores, strict=True)
        ]
        found = self._run(code, candidates, probes, may_crash, limit, with_lines=False)
        if found is None:
            return self._scorer.of_outcomes([()] * len(edits), probes, self.budget / 2)
        records, steps = found[0][..., :3], found[0][..., 3]
        work = _COMPILING * len(edits) + (steps[steps >= 0] + _CALLING).sum()
        return Tried(self._scorer.of_records(records, probes), records, work)

    def _run(
        self,
        code: Code,
        candidates: list[str],
        probes: Sequence[Probe],
        may_crash: Sequence[int],
        step_limit: int,
        with_lines: bool,
    ) -> tuple[Array, list[str]] | None:
        copy, layout = self._convention.copy, self._convention.layout
        count = len(layout.function.outputs)
        definitions = [_at_its_line(code.text, a, code.text[a:b]) for a, b in _spans(code)]
        cases = [
            (layout.arguments(probe.call.args), count, probe.cases.positions, bool(crashes))
            for probe, crashes in zip(probes, may_crash, strict=True)
        ]
        call = Call((definitions, candidates, cases, step_limit, with_lines), 2)
        job = Job(f"{copy.path}:{copy.name}", [call], layout.function.seconds, self._overrides)
        [[outcome]] = self._convention.answer.context.runner.run(self._program, [job])
        match outcome.values:  # the student's code could have forged them
            case [np.ndarray() as records, str(ran)] if records.dtype == float:
                if records.shape == (len(candidates) * len(probes), 4):
                    records = np.nan_to_num(records)
                    return records.reshape(len(candidates), len(probes), 4), ran.split(" ")
        return None


def _spans(code: Code) -> list[tuple[int, int]]:
    """The whole lines of each function, decorators included."""
    assert isinstance(code, PythonCode)
    spans = []
    for function in code.functions:
        node = function.node
        assert isinstance(node, ast.FunctionDef)
        first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
        spans.append((function.line_start(first), function.line_start(last_line(node) + 1)))
    return sorted(spans)


def _at_its_line(text: str, start: int, definition: str) -> str:
    return "\n" * text.count("\n", 0, start) + definition
