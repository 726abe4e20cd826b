"""Set up the search for one student's function, and prove what it finds."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from pyported.check.answer import CallingConvention
from pyported.check.cases import PartCases
from pyported.check.context import Context
from pyported.check.octave_answer import OctaveConvention
from pyported.check.python_answer import PythonConvention
from pyported.check.repair.borrowed import Pieces
from pyported.check.repair.candidate import MAX_EDITS, Candidate
from pyported.check.repair.edits import Code, Edit, undefined_name
from pyported.check.repair.octave_edits import OctaveCode
from pyported.check.repair.octave_trials import OctaveTrials
from pyported.check.repair.python_edits import PythonCode
from pyported.check.repair.python_trials import PythonTrials
from pyported.check.repair.scores import Probe
from pyported.check.repair.search import Goal, Search
from pyported.check.repair.trials import Trials, WholeRuns
from pyported.check.repair.unreadable import first_slip, readable_versions
from pyported.check.scoring import Unexplained
from pyported.runners import Call, Failure, Outcome
from pyported.syntax.octave import main_header
from pyported.syntax.python import loose
from pyported.values.compare import plain
from pyported.values.predicates import is_scalar

MAX_CODE_SIZE = 1500  # tokens in the functions that are searched
MAX_FILE_SIZE = 200_000  # characters, as each version that is followed is parsed whole
_MOST_PROBES = {"octave": 8, "python": 14}  # of the graded cases; half as many are fresh
_MOST_READINGS = 8  # of code that does not parse


class Repairer:
    """Repairs the failing parts of the function that ``first`` is a part of."""

    def __init__(self, context: Context, first: Unexplained, pieces: Pieces, strict: bool) -> None:
        self._context = context
        self._copy = first.copy
        self._function = first.run.cases.function
        self._convention = _without_skipping(first)
        self._strict = strict
        self._found: list[Candidate] = []
        self._given_up: set[tuple[int, ...]] = set()  # the outputs of each part with no repair
        errors = [outcome.error for outcome in first.run.outcomes if outcome.error]
        self._undefined = frozenset(filter(None, map(undefined_name, errors)))
        self._is_unreadable = any(map(_is_about_syntax, errors))
        self.code = self._read(re.sub(r"\r\n?", "\n", first.copy.code), pieces)

    def _read(self, text: str, pieces: Pieces) -> Code:
        if not isinstance(self._convention, PythonConvention):
            must_be_function = self._is_unreadable and not self._function.script
            task = self._function.task
            scalars = _scalar_inputs(self._context.cases(self._function).calls)
            return OctaveCode(text, pieces, task, must_be_function, self._undefined, scalars)
        name = "" if self._function.script else self._copy.name
        given = self._function.inputs if self._function.script else ()
        supplied = {loose(each) for each in (*self._convention.overrides, *given)}
        return PythonCode(text, name, pieces, supplied, self._undefined)

    @cached_property
    def readings(self) -> list[Candidate]:
        """The code itself or, if it does not parse, the nearest versions that do."""
        with suppress(RecursionError):  # code can be nested more deeply than we can walk
            if len(self.code.text) > MAX_FILE_SIZE:
                return []
            if bool(self.code.error_line) != self._is_unreadable:
                return []  # the two parsers disagree, or the error is in another file
            versions = islice(readable_versions(self.code), _MOST_READINGS)
            return [each for each in versions if 0 < each.code.size <= MAX_CODE_SIZE]
        return []

    def first_slip(self) -> Edit | None:
        """If the code does not parse, and has no readings: an edit that mends its first error."""
        with suppress(RecursionError):
            if (
                self._is_unreadable
                and len(self.code.text) <= MAX_FILE_SIZE
                and self.code.error_line
            ):
                return first_slip(self.code)
        return None

    @cached_property
    def _search(self) -> Search:
        return Search(self.readings[0], self._trials)

    @cached_property
    def _trials(self) -> Trials:
        convention, start = self._convention, self.readings[0]
        if start.steps:
            convention = convention.revised(start.code.text)
        # Rules such as a forbidden function need the harness, but only for the proof.
        task = replace(self._function.task, watched=frozenset())
        if isinstance(convention, OctaveConvention) and replace(task, script=False).is_plain:
            is_script = not main_header(start.code.text)
            if is_script == task.script:
                return OctaveTrials(convention)
        if task.is_plain and isinstance(convention, PythonConvention):
            has_rule = any(part.rule for part in self._function.parts)
            if not (convention.gradient or convention.skipped or has_rule):
                return PythonTrials(convention)
        return WholeRuns(convention, self._copy)

    def repair(self, part: Unexplained, fresh: PartCases) -> Candidate | None:
        """A proven repair. One that an earlier part needed is preferred."""
        if not self.readings:
            return None
        goal = self._goal(part, fresh)
        found = next(self._known(goal), None)
        doubtful = len(found.steps) if found else 0
        outputs = part.run.cases.positions
        if not (found or outputs in self._given_up) and len(self.readings[0].steps) < MAX_EDITS:
            found = self._search.repair(goal)
            doubtful = len(found.steps) - 1 if found else 0  # it failed before its last edit
        found = found and self._without_spare_edits(found, doubtful, goal)
        if not found:
            self._given_up.add(outputs)
        elif found not in self._found:
            self._found.append(found)
        return found

    def _known(self, goal: Goal) -> Iterator[Candidate]:
        """The repairs of earlier parts, and the readings, that reach this goal."""
        for each in *self._found, *(reading for reading in self.readings if reading.steps):
            if self._reaches(each, goal):
                yield each

    def _without_spare_edits(self, repair: Candidate, count: int, goal: Goal) -> Candidate:
        """Less any of its first ``count`` edits that this part does not need."""
        for number in reversed(range(count)):
            shorter = repair.without(number) if len(repair.steps) > 1 else None
            if shorter and shorter.is_readable and self._reaches(shorter, goal):
                repair = shorter
        return repair

    def _reaches(self, version: Candidate, goal: Goal) -> bool:
        known = self._trials.baseline(version.code, goal.probes, is_patient=True)
        return bool(known and known.scores.min() == 1 and goal.proves(version.code.text))

    def _goal(self, part: Unexplained, fresh: PartCases) -> Goal:
        run, most = part.judged.parts[part.at], _MOST_PROBES[self._copy.language]
        counted = range(len(run.outcomes)) if self._strict else run.cases.ordinary
        failing = _spread([number for number in counted if number in run.wrong], most * 2 // 3)
        passing = _spread([n for n in counted if n not in run.wrong], most - len(failing))
        probes = [Probe(run.cases, number) for number in (*failing, *passing)]
        probes += [Probe(fresh, number) for number in _spread(list(fresh.ordinary), most // 2)]
        every = [
            *map(partial(Probe, run.cases), counted),
            *map(partial(Probe, fresh), fresh.ordinary),
        ]
        return Goal(
            probes,
            [each for each in every if each not in probes],
            self.prover(part, fresh),
            not any(run.outcomes[n].cut_short for n in counted),
        )

    def prover(self, part: Unexplained, fresh: PartCases) -> Callable[[str], bool]:
        """Whether a text passes the part, the parts that passed before and the fresh cases."""
        every = self._context.cases(self._function)
        kept = [at for at, each in enumerate(part.judged.parts) if each.passes(self._strict)]
        # Edge cases come last. Unless they count, a repair may hang on one: leave them out.
        calls = every.calls if self._strict else every.ordinary_calls
        left_out = [Outcome()] * (len(every.calls) - len(calls))

        def proves(text: str) -> bool:
            outcomes = self._convention.revised(text).run([*calls, *fresh.calls])
            runs = every.compare([*outcomes[: len(calls)], *left_out])
            passes = all(runs[at].passes(self._strict) for at in (*kept, part.at))
            return passes and not fresh.compare(outcomes[len(calls) :]).wrong

        return proves


def _scalar_inputs(calls: Sequence[Call]) -> frozenset[int]:
    """The positions at which every call passes a single number."""
    columns = enumerate(zip(*(call.args for call in calls), strict=False))
    return frozenset(at for at, args in columns if all(is_scalar(plain(arg)) for arg in args))


def _is_about_syntax(error: Failure) -> bool:
    kinds = "Octave:parse-error", "SyntaxError", "IndentationError", "TabError"
    return error.identifier in kinds or error.message.startswith("invalid call to script")


def _without_skipping(part: Unexplained) -> CallingConvention:
    """A tuple whose length varies is one wrong result, and holds no extra outputs to skip."""
    convention, outcomes = part.judged.convention, part.judged.parts[part.at].outcomes
    lengths = {len(outcome.values) for outcome in outcomes if outcome.returned}
    if isinstance(convention, PythonConvention) and len(lengths) > 1:
        return replace(convention, skipped=0)
    return convention


def _spread(numbers: list[int], count: int) -> list[int]:
    """At most ``count`` of them, evenly apart."""
    count = min(count, len(numbers))
    return [numbers[at * len(numbers) // count] for at in range(count)]
