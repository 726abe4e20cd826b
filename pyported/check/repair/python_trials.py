"""Trials of a plain Python function, many candidates to a job."""

import ast
import pickle
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pyported.check.layouts import Layout
from pyported.check.python_answer import PythonConvention
from pyported.check.repair.edits import Code, Edit
from pyported.check.repair.python_batch import Batch, run_batch
from pyported.check.repair.python_edits import PythonCode
from pyported.check.repair.python_text import last_line
from pyported.check.repair.python_watch import HANGS, watch
from pyported.check.repair.scores import Probe, Scorer, Tried
from pyported.check.repair.sketch import NOT_RUN, WIDTH
from pyported.check.repair.trials import Baseline, error_lines
from pyported.runners import Call, Job, Outcome
from pyported.runners.loader import HARNESS
from pyported.values import Array, Value
from pyported.values.compare import plain

_LEAST_SECONDS, _MOST_SECONDS = 0.1, 2
_PATIENT_LINES, _LEAST_LINES = 100_000, 1000
_LEAST_STEPS = 150
_DEFINING = 0.35  # for each character of a candidate
_CALLING = 12
_LINE = 0.06  # run at full speed
_JOB = 1500


class PythonTrials:
    """Trials whose unit of work is about a microsecond, worked out from counts of lines."""

    budget: float = 320_000
    batch = 200
    is_quick = True
    starts_narrow = False

    def __init__(self, convention: PythonConvention) -> None:
        self._convention = convention
        self._scorer = _scorer(convention.layout.first_index, convention.layout.by_rows)
        self._most = 0  # the most lines that a call of the student's own version took
        self._pickled = cache(self._arguments)

    def _arguments(self, probe: Probe) -> bytes:
        return pickle.dumps(self._convention.layout.arguments(probe.call.args))

    def baseline(self, code: Code, probes: Sequence[Probe], is_patient: bool) -> Baseline | None:
        limit = _PATIENT_LINES if is_patient else _LEAST_LINES + 3 * self._most
        found = self._run(code, [""], probes, [True] * len(probes), limit)
        if found is None:
            return None
        [records], [steps], ran = found
        lines = [frozenset(int(n) for n in each.split(",") if n.isdecimal()) for each in ran]
        if len(lines) != len(probes):
            return None
        scores = self._scorer.of_records(records[None], probes)[0]
        ended = np.where(records[:, 0] == NOT_RUN, 0, steps)
        work = (_LINE * steps + _CALLING).tolist()
        most = int(np.clip(ended.max(), 0, limit))
        self._most = self._most or most
        return Baseline(scores, lines, error_lines(records), work, most)

    def run(
        self, code: Code, edits: Sequence[Edit], probes: Sequence[Probe], known: Baseline
    ) -> Tried:
        spans, candidates = _spans(code), []
        for edit in edits:
            start, end = next(span for span in spans if span[0] <= edit.start <= span[1])
            edited = code.text[start : edit.start] + edit.new + code.text[edit.end : end]
            candidates.append(_at_its_line(code.text, start, edited))
        limit = _LEAST_STEPS + 2 * known.steps
        found = self._run(code, candidates, probes, known.may_crash, limit, sum(known.work))
        if found is None:
            return self._scorer.of_outcomes([()] * len(edits), probes, self.budget / 2)
        records, steps, _ = found
        calls = np.where(steps >= 0, np.array(known.work) + 3 * _LINE * steps, 0)
        work = _JOB + _DEFINING * sum(map(len, candidates)) + calls.sum()
        return Tried(self._scorer.of_records(records, probes), records, work)

    def _run(
        self,
        code: Code,
        candidates: list[str],
        probes: Sequence[Probe],
        may_crash: Sequence[bool],
        limit: int,
        work: float | None = None,
    ) -> tuple[Array, Array, list[str]] | None:
        """For each candidate and probe, the record and the steps. Then the lines that ran.

        ``work`` is what the code itself took on these probes. Without it, the run is traced.
        """
        seconds = _MOST_SECONDS if work is None else _LEAST_SECONDS + 100e-6 * work
        arguments = list(map(self._pickled, probes))
        outputs = len(probes[0].cases.function.outputs), probes[0].cases.positions
        batch = Batch(
            _definitions(code),
            candidates,
            arguments,
            may_crash,
            *outputs,
            limit,
            seconds,
            work is None,
        )
        match _in_sandbox(self._convention, run_batch, tuple(batch)):
            case [np.ndarray() as records, np.ndarray() as table, str(ran)]:
                shapes = records.shape[1:], table.shape
                is_sound = shapes == ((WIDTH,), (len(candidates) * len(probes), 2))
                if is_sound and len(records) and records.dtype == table.dtype == float:
                    numbers, steps = np.nan_to_num(table).T.reshape(2, len(candidates), -1)
                    numbers = np.clip(numbers, 0, len(records) - 1).astype(int)
                    return (
                        np.nan_to_num(records)[numbers],
                        np.where(numbers, steps, -1),
                        ran.split(" "),
                    )
        return None


@cache
def _scorer(first_index: int, by_rows: bool) -> Scorer:
    """It serves every student whose code holds indices and matrices like this."""

    def as_returned(probe: Probe, at: int) -> Value:
        layout = Layout(probe.cases.function, first_index, by_rows)
        name = layout.function.outputs[at]
        return layout.to_student(name, plain(probe.expected[at]), probe.call.args)

    return Scorer(as_returned)


def watched(
    convention: PythonConvention, code: Code, call: Call, graded: Outcome
) -> tuple[list[str], set[int]]:
    """What goes wrong in one call of the code, and the lines that run.

    ``graded`` is how the call ended before. Nothing is said if it now ends in another way.
    """
    error = graded.error.identifier if graded.error else ""
    ending = HANGS if graded.cut_short or error == "MemoryError" else error
    sent = _definitions(code), pickle.dumps(convention.layout.arguments(call.args)), ending
    match _in_sandbox(convention, watch, sent):
        case [str(sentences), str(ran)]:
            return sentences.splitlines()[:2], {int(n) for n in ran.split() if n.isdecimal()}
    return [], set()


def _in_sandbox(convention: PythonConvention, harness: object, sent: object) -> tuple[Value, ...]:
    """The values that a harness gives. The student's code could have forged them."""
    copy, seconds = convention.copy, convention.layout.function.seconds
    program = replace(convention.answer.program, preload=copy.slow_imports)
    overrides = {**convention.overrides, HARNESS: harness}
    job = Job(f"{copy.path}:{copy.name}", [Call((pickle.dumps(sent),), 3)], seconds, overrides)
    [[outcome]] = convention.answer.context.runner.run(program, [job])
    return outcome.values


def _definitions(code: Code) -> list[str]:
    return [_at_its_line(code.text, start, code.text[start:end]) for start, end in _spans(code)]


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
