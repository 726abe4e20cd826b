"""Add a repair, or else causes and a condition, to the verdicts on failing parts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from pyported.cases.loops import with_limited_loops
from pyported.check import feedback
from pyported.check.cases import PartCases, PartRun
from pyported.check.context import Context
from pyported.check.repair import likeness, shrink
from pyported.check.repair.borrowed import Pieces
from pyported.check.repair.candidate import Candidate
from pyported.check.repair.causes import Causes
from pyported.check.repair.conditions import Example, condition, facts_about
from pyported.check.repair.fresh import ENOUGH, fresh_cases, is_needed
from pyported.check.repair.octave_edits import octave_pieces
from pyported.check.repair.python_edits import python_pieces
from pyported.check.repair.repairer import Repairer
from pyported.check.repair.symptoms import items_of, symptom
from pyported.check.scoring import Unexplained
from pyported.check.submission import Copy, is_notebook
from pyported.files.notebooks import place_in_notebook
from pyported.files.text import decode_text
from pyported.results import Note, NoteKind, Repair, Verdict
from pyported.runners import Language
from pyported.syntax import ParseError

_MOST_CAUSES = 2
_MOST_REMEMBERED = 2000
_LOOP_STEPS = 20_000  # on a fresh case, for code whose loops all ended on the graded ones


class Explanation(NamedTuple):
    """What was found on one failing part."""

    smaller: PartRun | None  # the run with a smaller counterexample
    repair: Repair | None
    notes: Sequence[Note]

    def fits(self, copy: Copy) -> bool:
        """Whether the lines that its repair quotes are this file's, comments and all."""
        if not self.repair:
            return True
        before = self.repair.before.split("\n")
        lines = re.split(r"\r\n?|\n", copy.code)
        return lines[self.repair.line - 1 :][: len(before)] == before


class Explainer:
    """Serves a whole class. It works out what it needs of the assignment only once, and shares
    its work among answers that are alike."""

    def __init__(self, context: Context, seed: int, strict: bool) -> None:
        self._context = context
        self._strict = strict
        self._limits = cache(shrink.task_limits)
        self._shrinker = cache(lambda cases: shrink.Shrinker(context, cases, self._limits(cases)))
        self._fresh = cache(lambda cases: fresh_cases(context, cases, self._limits(cases), seed))
        self._is_needed = cache(
            lambda cases, at: is_needed(context, cases, self._limits(cases), at)
        )
        self._examples = cache(_examples)
        self._pieces = cache(self._read_pieces)
        self._explanations: dict[tuple[PartCases, bytes], Explanation] = {}
        self._searched: dict[object, list[likeness.Step]] = {}

    def explained(
        self, verdicts: Sequence[Verdict], failed: Sequence[Unexplained]
    ) -> list[Verdict]:
        """The verdicts, with what was found on each of the ``failed`` parts. No score changes."""
        by_name = {verdict.name: verdict for verdict in verdicts}
        for name, group in groupby(failed, lambda part: part.run.cases.function.name):
            # A part with more outputs needs more of the code, so its repair may serve the others.
            parts = sorted(group, key=lambda part: -max(part.run.cases.positions))
            pieces = self._pieces(name, parts[0].copy.language)
            repairer = Repairer(self._context, parts[0], pieces, self._strict)
            digest = likeness.all_that_runs(parts[0])
            for part in parts:
                verdict, key = by_name[part.run.cases.part.name], (part.run.cases, digest)
                found = self._explanations.get(key)
                if not (found and found.fits(part.copy)):
                    found = self._explanation(verdict, part, repairer)
                    if len(self._explanations) < _MOST_REMEMBERED:
                        self._explanations[key] = found
                by_name[verdict.name] = _with_explanation(verdict, part, found)
        return list(by_name.values())

    def _explanation(self, verdict: Verdict, part: Unexplained, repairer: Repairer) -> Explanation:
        smaller = self._with_smaller_case(part)
        fresh = self._fresh(part.run.cases)
        # With no fresh cases, as in a task with no inputs, a wrong edit could hit the one answer.
        if len(fresh.drawn) >= ENOUGH and (found := self._repair(part, fresh, repairer)):
            found = found.joined()
            return Explanation(smaller, _as_repair(part.copy, found), [_slip(part.copy, found)])
        runs = self._runs(part, fresh)
        causes = self._causes(part, smaller or part.run, repairer, runs)
        notes = [Note(NoteKind.CAUSE, _in_its_cells(part.copy, each)) for each in causes]
        is_told = verdict.mistake and verdict.mistake.id.startswith("only_for")
        if len(runs) > 1 and not is_told:
            notes += self._condition(*runs)
        return Explanation(smaller, None, notes)

    def _read_pieces(self, name: str, language: Language) -> Pieces:
        function = self._context.functions[name]
        if not (found := self._context.reference.source(function, language)):
            return Pieces()
        text = decode_text(found[0].files[found[1]])
        if language == "octave":
            return octave_pieces(text, function.task)
        return python_pieces(text, "" if function.script else name)

    def _repair(self, part: Unexplained, fresh: PartCases, repairer: Repairer) -> Candidate | None:
        """Code with one outline is searched once. Each answer is proven among its own files."""
        if not repairer.readings or repairer.code.error_line:
            return repairer.repair(part, fresh)
        key = part.run.cases, repairer.code.outline, likeness.behaviours(part.judged)
        if key in self._searched:
            if not self._searched[key]:
                return None
            again = likeness.replayed(self._searched[key], repairer.code)
            if again and repairer.prover(part, fresh)(again.code.text):
                return again
        found = repairer.repair(part, fresh)
        self._searched[key] = likeness.steps_of(found) if found else []
        return found

    def _runs(self, part: Unexplained, fresh: PartCases) -> list[PartRun]:
        """The graded run, and then one on the fresh cases if that could show anything."""
        run = part.judged.parts[part.at]
        counted = run.outcomes if self._strict else run.outcomes[: len(run.cases.ordinary)]
        if any(each.cut_short for each in counted) or not any(e.returned for e in run.outcomes):
            return []
        if len(fresh.drawn) < ENOUGH:
            return [run]
        with suppress(ParseError, SyntaxError, RecursionError):
            file = "answer.m" if part.copy.language == "octave" else "answer.py"
            limited = with_limited_loops(file, part.copy.code, _LOOP_STEPS)
            convention = part.judged.convention
            if limited != part.copy.code and not is_notebook(part.copy.path):
                convention = convention.revised(limited)
            again = fresh.compare(convention.run(fresh.calls))
            if not any(outcome.cut_short for outcome in again.outcomes):
                return [run, again]
        return []

    def _causes(
        self, part: Unexplained, shown: PartRun, repairer: Repairer, runs: Sequence[PartRun]
    ) -> list[str]:
        if not repairer.readings:
            edit = repairer.first_slip()
            return [f"Line {edit.line} cannot be read: check {edit.slip}."] if edit else []
        if (nearest := repairer.readings[0]).steps:
            return [f"It can be read after a change: {_places(nearest)}."]
        # What a run with the reference's help returns is not for the student to see.
        is_own = _fails_alike(part.run, part.judged.parts[part.at])
        matters = partial(self._is_needed, part.run.cases)
        found = Causes(part, shown, repairer.code, matters, is_own).sentences()
        sentences = list(dict.fromkeys(found))[:_MOST_CAUSES]
        if runs and part.own is part.judged and len(sentences) < _MOST_CAUSES:
            as_text = partial(part.own.convention.output_text, part.run.cases.calls[0])
            sentences += filter(None, [symptom(runs, as_text)])
        return sentences

    def _condition(self, run: PartRun, again: PartRun) -> list[Note]:
        graded, fresh = (
            [
                example._replace(fails=n in each.wrong)
                for n, example in enumerate(self._examples(each.cases))
            ]
            for each in (run, again)
        )
        graded = graded if self._strict else graded[: len(run.cases.ordinary)]
        if not (found := condition(graded, fresh)):
            return []
        tried = len(graded) + len(fresh)
        return [Note(NoteKind.CONDITION, f"Of {tried} cases tried, it fails only when {found}.")]

    def _with_smaller_case(self, part: Unexplained) -> PartRun | None:
        run, function = part.run, part.run.cases.function
        number = feedback.smallest_failure(run)
        # Code that hangs on one input may hang on a smaller one too.
        ends = not any(outcome.cut_short for outcome in run.outcomes)
        is_ordinary = number in run.cases.returning and ends
        if not is_ordinary or not function.task.is_plain or run.cases.part.rule:
            return None
        return self._shrinker(run.cases).shrunk(run, number, part.own.convention)


def _with_explanation(verdict: Verdict, part: Unexplained, found: Explanation) -> Verdict:
    notes = (*verdict.notes, *found.notes)
    if found.smaller or verdict.status == "not_attempted":
        shown, behaviour = found.smaller or part.run, feedback.behaviour(part.run)
        verdict = feedback.describe_failure(verdict, shown, part.answer, part.own.convention)
        verdict = replace(verdict, behaviour=behaviour)
    return replace(verdict, repair=found.repair, notes=notes)


def _fails_alike(own: PartRun, helped: PartRun) -> bool:
    """Whether both runs give the same results, or stop in one way on the counterexample."""
    number = feedback.smallest_failure(own)
    error = own.outcomes[number].error
    stops_alike = error is not None and error == helped.outcomes[number].error
    return stops_alike or feedback.behaviour(own) == feedback.behaviour(helped)


def _examples(cases: PartCases) -> list[Example]:
    examples = []
    for case, expected in zip(cases.drawn, cases.expected, strict=True):
        result = [items_of(expected[at]) for at in cases.positions if expected]
        is_unchanged = len(result) == 1 and any(result[0] == items_of(arg) for arg in case.args)
        facts = facts_about(cases.function.inputs, case.args)
        examples.append(Example(facts, False, None if is_unchanged else repr(result)))
    return examples


def _in_its_cells(copy: Copy, sentence: str) -> str:
    """With each "line 7" as its place in the notebook, if the code is in one."""

    def place(found: re.Match[str]) -> str:
        words = place_in_notebook(copy.code, int(found[2]))
        return words.capitalize() if found[1] == "L" else words

    return re.sub(r"\b([Ll])ine (\d+)", place, sentence) if is_notebook(copy.path) else sentence


def _places(found: Candidate) -> str:
    by_place: dict[str, list[str]] = defaultdict(list)
    for line, slip, is_repeated in found.slips():
        by_place[f"at line {line}{' and where that recurs' * is_repeated}"].append(slip)
    return "; ".join(f"{place}, check {', and '.join(slips)}" for place, slips in by_place.items())


def _as_repair(copy: Copy, found: Candidate) -> Repair:
    original = found.steps[0][0]
    old, new = original.split("\n"), found.code.text.split("\n")
    first = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    first = min(first, len(old) - 1, len(new) - 1)
    while len(old) > first + 1 < len(new) and old[-1] == new[-1]:
        del old[-1], new[-1]
    summary = "; ".join(sorted({edit.described(text) for text, edit in found.steps}))
    return Repair(copy.path, first + 1, "\n".join(old[first:]), "\n".join(new[first:]), summary)


def _slip(copy: Copy, found: Candidate) -> Note:
    changes = "One small change makes" if len(found.steps) == 1 else "A few small changes make"
    return Note(NoteKind.SLIP, _in_its_cells(copy, f"{changes} this pass: {_places(found)}."))
