"""Add a repair or a condition, and a smaller counterexample, to the verdicts on failing parts."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from pyported.assignments import Function
from pyported.check import feedback
from pyported.check.answer import CallingConvention
from pyported.check.cases import PartCases, PartRun
from pyported.check.context import Context
from pyported.check.octave_answer import OctaveConvention
from pyported.check.python_answer import PythonConvention
from pyported.check.repair import shrink
from pyported.check.repair.borrowed import Pieces
from pyported.check.repair.conditions import Example, condition, facts_about
from pyported.check.repair.edits import Code
from pyported.check.repair.fresh import ENOUGH, fresh_cases
from pyported.check.repair.octave_edits import OctaveCode, octave_pieces
from pyported.check.repair.octave_trials import OctaveTrials
from pyported.check.repair.python_edits import PythonCode, python_pieces
from pyported.check.repair.python_trials import PythonTrials
from pyported.check.repair.search import Candidate, Search
from pyported.check.repair.trials import Probe, Trials, WholeRuns
from pyported.check.scoring import Unexplained
from pyported.check.submission import Copy, is_notebook
from pyported.files.notebooks import place_in_notebook
from pyported.files.text import decode_text
from pyported.results import Note, NoteKind, Repair, Verdict
from pyported.runners import Language
from pyported.syntax.octave import main_header
from pyported.syntax.python import loose, read_top_level

MAX_CODE_SIZE = 1500  # tokens in the functions that are searched
_MOST_PROBES = {"octave": 10, "python": 24}  # of the graded cases, and of the fresh ones


class Explainer:
    """Serves a whole class, and works out what it needs of the assignment only once."""

    def __init__(self, context: Context, seed: int, strict: bool) -> None:
        self._context = context
        self._strict = strict
        self._fresh = cache(lambda cases: fresh_cases(context, cases, seed))
        self._limits = cache(shrink.task_limits)
        self._facts = cache(_facts)
        self._pieces = cache(self._read_pieces)

    def explained(
        self, verdicts: Sequence[Verdict], failed: Sequence[Unexplained]
    ) -> list[Verdict]:
        """The verdicts, with what was found on each of the ``failed`` parts. No score changes."""
        by_name = {verdict.name: verdict for verdict in verdicts}
        searches: dict[str, tuple[Search | None, list[Candidate]]] = {}
        for part in failed:
            name, function = part.run.cases.part.name, part.run.cases.function
            verdict = by_name[name]
            if verdict.status == "not_attempted" and not _has_loop(part.copy):
                continue
            fresh = self._fresh(part.run.cases)
            if len(fresh.drawn) >= ENOUGH:
                if function.name not in searches:
                    searches[function.name] = self._search(part), []
                if found := self._repair(part, fresh, *searches[function.name]):
                    verdict = _with_repair(verdict, part.copy, found)
                elif note := self._condition(part, fresh):
                    verdict = replace(verdict, notes=(*verdict.notes, note))
            if verdict.counterexample:
                verdict = self._with_smaller_case(verdict, part)
            by_name[name] = verdict
        return list(by_name.values())

    def _read_pieces(self, name: str, language: Language) -> Pieces:
        function = self._context.functions[name]
        if not (found := self._context.reference.source(function, language)):
            return Pieces()
        text = decode_text(found[0].files[found[1]])
        if language == "octave":
            return octave_pieces(text, _given(function))
        return python_pieces(text, "" if function.script else name)

    def _search(self, part: Unexplained) -> Search | None:
        copy, convention, function = part.copy, part.judged.convention, part.run.cases.function
        pieces = self._pieces(function.name, copy.language)
        # Rules such as a forbidden function need the harness, but only for the proof.
        is_plain = replace(function.task, watched=frozenset()).is_plain
        text = re.sub(r"\r\n?", "\n", copy.code)
        code: Code
        trials: Trials = WholeRuns(convention, copy)
        if isinstance(convention, OctaveConvention):
            code = OctaveCode(text, pieces, _given(function))
            if is_plain and not convention.dialect and (header := main_header(text)):
                trials = OctaveTrials(convention, header.name)
        else:
            assert isinstance(convention, PythonConvention)
            replaced = {loose(name) for name in convention.overrides}
            code = PythonCode(text, "" if function.script else copy.name, pieces, replaced)
            is_direct = not (convention.gradient or convention.skipped)
            if is_plain and is_direct and not any(each.rule for each in function.parts):
                trials = PythonTrials(convention)
        with suppress(RecursionError):  # code can be nested more deeply than we can walk
            if 0 < code.size <= MAX_CODE_SIZE:
                return Search(code, trials)
        return None

    def _repair(
        self, part: Unexplained, fresh: PartCases, search: Search | None, found: list[Candidate]
    ) -> Candidate | None:
        """``found`` holds the repairs of the function's earlier parts, and gains this one's."""
        run, convention = part.judged.parts[part.at], part.judged.convention
        every = self._context.cases(run.cases.function)
        kept = [at for at, each in enumerate(part.judged.parts) if each.passes(self._strict)]

        def proves(text: str) -> bool:
            outcomes = convention.revised(text).run([*every.calls, *fresh.calls])
            runs = every.compare(outcomes[: len(every.calls)])
            passes = all(runs[at].passes(self._strict) for at in (*kept, part.at))
            return passes and not fresh.compare(outcomes[len(every.calls) :]).wrong

        for earlier in found:
            if proves(earlier.code.text):
                return earlier
        most = _MOST_PROBES[part.copy.language]
        counted = range(len(run.outcomes)) if self._strict else run.cases.ordinary
        failing = [number for number in counted if number in run.wrong][: most * 2 // 3]
        numbers = [*failing, *(number for number in counted if number not in run.wrong)][:most]
        probes = [Probe(run.cases, number) for number in numbers]
        probes += [Probe(fresh, number) for number in fresh.ordinary[: most // 2]]
        if repair := search and search.repair(probes, proves):
            found.append(repair)
            return repair
        return None

    def _condition(self, part: Unexplained, fresh: PartCases) -> Note | None:
        run = part.judged.parts[part.at]
        counted = range(len(run.outcomes)) if self._strict else run.cases.ordinary
        if any(o.cut_short for o in run.outcomes) or set(counted) <= set(run.wrong):
            return None
        again = fresh.compare(part.judged.convention.run(fresh.calls))
        if any(outcome.cut_short for outcome in again.outcomes):
            return None
        graded, new = self._examples(run)[: len(counted)], self._examples(again)
        if not (found := condition(graded, new)):
            return None
        tried = len(graded) + len(new)
        return Note(NoteKind.CONDITION, f"Of {tried} cases tried, it fails only when {found}.")

    def _examples(self, run: PartRun) -> list[Example]:
        return [Example(facts, n in run.wrong) for n, facts in enumerate(self._facts(run.cases))]

    def _with_smaller_case(self, verdict: Verdict, part: Unexplained) -> Verdict:
        run, function = part.run, part.run.cases.function
        number = feedback.smallest_failure(run)
        is_ordinary = number in run.cases.returning and not run.outcomes[number].cut_short
        if not is_ordinary or not function.task.is_plain or run.cases.part.rule:
            return verdict
        convention: CallingConvention = part.own.convention
        smaller = shrink.shrunk(self._context, run, number, convention, self._limits(run.cases))
        if not smaller:
            return verdict
        described = feedback.describe_failure(verdict, smaller, part.answer, convention)
        return replace(described, notes=verdict.notes, behaviour=verdict.behaviour)


def _has_loop(copy: Copy) -> bool:
    """Whether a Python function shows some work of the student's, unlike a starter."""
    definition = read_top_level(copy.code, copy.path).definition(copy.name)
    nodes = ast.walk(definition) if isinstance(definition, ast.FunctionDef) else ()
    return any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)


def _facts(cases: PartCases) -> list[frozenset[str]]:
    return [facts_about(cases.function.inputs, case.args) for case in cases.drawn]


def _given(function: Function) -> tuple[str, ...]:
    return (*function.inputs, *function.task.outputs)


def _with_repair(verdict: Verdict, copy: Copy, found: Candidate) -> Verdict:
    original = found.steps[0][0]
    old, new = original.split("\n"), found.code.text.split("\n")
    first = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    first = min(first, len(old) - 1, len(new) - 1)
    while len(old) > first + 1 < len(new) and old[-1] == new[-1]:
        del old[-1], new[-1]
    summary = "; ".join(sorted(edit.described(text) for text, edit in found.steps))
    repair = Repair(copy.path, first + 1, "\n".join(old[first:]), "\n".join(new[first:]), summary)
    places = []
    for line, slip in found.slips():
        place = place_in_notebook(original, line) if is_notebook(copy.path) else f"line {line}"
        places.append(f"at {place}, check {slip}")
    changes = "One small change makes" if len(found.steps) == 1 else "A few small changes make"
    note = Note(NoteKind.SLIP, f"{changes} this pass: {'; '.join(places)}.")
    return replace(verdict, repair=repair, notes=(*verdict.notes, note))
