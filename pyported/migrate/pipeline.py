"""Migrate one folder: trace, translate, check, and learn from whatever differs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from pyported.assignments import Assignment, Case
from pyported.files.output_folder import OutputFolder
from pyported.migrate.draft import Draft
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.model import Migrated, MigratedFolder
from pyported.migrate.output import output_files, planned_files, summarize
from pyported.migrate.output.starter import require_markers, with_starter
from pyported.migrate.sources import Folder, find_folders
from pyported.migrate.trace import Trace
from pyported.migrate.trace.figures import clearings_for
from pyported.migrate.verify.comparison import Comparer, Comparison
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.verdicts import verdicts
from pyported.observe.model import Observation
from pyported.recording import RecordedCall
from pyported.report.migration import Migration
from pyported.runners import SCRIPT, Call, Job, Runner

_MOST_RETRACINGS = 3
_MOST_RETRACED = 4  # inputs of one function at a time
_PROBE_SLOWDOWN = 4
_SLOW_SECONDS = 0.25


@dataclass(frozen=True)
class MigrationSettings:
    assignment: Assignment | None = None
    seed: int = 0
    seconds: float = 120.0  # for one run of a script in Octave
    answers: Sequence[str] = ()  # typed at each call of ``input``
    scripts: Sequence[Path] = ()  # the drivers, if not all of a folder's scripts
    functions_only: bool = False
    notebook: bool = False
    starter: bool = False


def migrate_source(
    runner: Runner,
    source: Path,
    output: Path,
    settings: MigrationSettings,
    progress: Callable[[str], object],
) -> Migration:
    """Migrate each folder of ``source`` that holds Octave code, and write the files."""
    notebook = settings.notebook
    found = find_folders(
        source, output, settings.scripts, settings.assignment, settings.functions_only
    )
    if settings.starter and not settings.assignment:
        require_markers(found)
    with OutputFolder(output) as target:
        target.check(planned_files(found, notebook))
        folders = [Pipeline(runner, folder, settings, progress).migrate() for folder in found]
        octave = runner.version("octave")
        title = source.resolve().name
        target.write_all(output_files(folders, title, octave, notebook, settings.starter))
    return summarize(folders, output, octave, notebook)


class Pipeline:
    def __init__(
        self,
        runner: Runner,
        folder: Folder,
        settings: MigrationSettings,
        progress: Callable[[str], object] = lambda step: None,
    ) -> None:
        self._runner = runner
        self._folder = folder
        self._settings = settings
        self._progress = progress
        self._original = OctaveRunner(runner, folder, settings.answers)
        self.input_set = InputSet(self._original, settings.assignment, settings.seed)
        self._comparer = Comparer(runner, self._original, self.input_set, settings.answers)
        readable = [name for name in folder.wanted if name in folder.sources]
        self._functions = [name for name in readable if not folder.is_script(name)]
        self.scripts: dict[str, Input] = {}
        self._trace = Trace()
        # Kept apart, as they make the Python less plain, which is worth it only if it then agrees.
        self._edge_traces: dict[str, Trace] = {}
        self._traced: set[Input] = set()
        self._explored: set[str] = set()

    def migrate(self) -> MigratedFolder:
        self._gather(self._run_drivers())
        draft, results = self._check()
        for _ in range(_MOST_RETRACINGS):
            if not self._retrace(results):
                break
            draft, results = self._check()
        if in_vain := self._retraced_in_vain(draft, results):
            for name in in_vain:
                del self._edge_traces[name]
            draft, results = self._check()
        return self._conclude(draft, results)

    def further_differences(self, batches: int = 2) -> dict[str, Comparison]:
        """After ``migrate``, try the same Python on more inputs: a test of the verdicts."""
        for name in self._functions:
            for _ in range(batches if self.input_set[name].returning else 0):
                self.input_set[name].add_untraced()
        inputs = [item for name in self._functions for item in self.input_set[name].kept]
        found = self._comparer.compare(self._draft(), inputs)
        return {result.input.function: result for result in found if result.differs}

    def _run_drivers(self) -> dict[str, list[RecordedCall]]:
        recorded: defaultdict[str, list[RecordedCall]] = defaultdict(list)
        seconds = self._settings.seconds
        for name in self._folder.drivers:
            self._progress(f"Running {self._folder.originals[name][0]} in Octave")
            call = SCRIPT if self._folder.is_script(name) else Call((), 0)
            is_wanted = call is SCRIPT and name in self._folder.wanted
            if is_wanted:
                [run] = self._original.observe(name, [call], seconds, seed=0)
                self.scripts[name] = Input(name, "given", Case(), name, call, run)
                if not run.ended:
                    continue
            callees = self._lacking_inputs(self._folder.callees(name))
            if callees or is_wanted:
                limit = seconds * (_PROBE_SLOWDOWN if is_wanted else 1)
                calls, trace = self._original.record(name, [call], callees, limit, is_wanted)
                self._trace |= trace
                for callee, made in calls.items():
                    recorded[callee] += made
        return recorded

    def _lacking_inputs(self, names: Iterable[str]) -> list[str]:
        functions = (name for name in names if name in self._functions)
        return [name for name in functions if self.input_set[name].needs_recorded_calls]

    def _gather(self, recorded: dict[str, list[RecordedCall]]) -> None:
        """Callers come first: their calls are inputs for the functions that they call."""
        order = sorted(self._functions, key=lambda name: -len(self._folder.callees(name)))
        uncalled = []
        for name in order:
            if not self.input_set[name].needs_recorded_calls or recorded[name]:
                self._trace |= self._start(name, recorded)
            else:
                uncalled.append(name)
        for name in uncalled:
            recorded[name] = recorded[name] or self.input_set[name].guess_call()
            if recorded[name]:
                self.input_set[name].is_guessed = True
                # A guess must not shape the translation of a function whose real inputs are known.
                self._trace |= _within(self._start(name, recorded), uncalled)

    def _start(self, name: str, recorded: dict[str, list[RecordedCall]]) -> Trace:
        """Find the function's inputs, and add its own calls to ``recorded``."""
        self._progress(f"Running {name} in Octave")
        self.input_set[name].add_given(recorded[name])
        given = self.input_set[name].returning
        if not given:
            return Trace()
        if any(item.run and item.run.seconds > _SLOW_SECONDS for item in given):
            given = given[-1:]  # any other that then differs is traced later
        if callees := self._lacking_inputs(self._folder.callees(name)):
            calls = [item.call for item in given if item.entry == given[-1].entry][-2:]
            limit = _PROBE_SLOWDOWN * self.input_set[name].time_limit(len(calls))
            made, _ = self._original.record(given[-1].entry, calls, callees, limit, False)
            for callee in made:
                recorded[callee] += made[callee]
        self.input_set[name].add_untraced()
        return self._traces(given)

    def _traces(self, inputs: Sequence[Input]) -> Trace:
        self._traced.update(inputs)
        jobs = []
        for (name, entry), group in groupby(inputs, lambda item: (item.function, item.entry)):
            calls = [item.call for item in group]
            jobs.append(
                Job(entry, calls, _PROBE_SLOWDOWN * self.input_set[name].time_limit(len(calls)))
            )
        return self._original.trace(jobs) if jobs else Trace()

    def _inputs(self) -> list[Input]:
        of_functions = [item for name in self._functions for item in self.input_set[name].kept]
        return of_functions + [p for p in self.scripts.values() if p.run and p.run.ended]

    def _draft(self) -> Draft:
        trace = self._trace
        for more in self._edge_traces.values():
            trace |= more
        runs = (item.run for item in self._inputs() if item.run and item.origin != "edge")
        clearings = dict(item for run in runs for item in clearings_for(run.figures).items())
        names = [*self._folder.wanted, *self.input_set.callers.names]
        return Draft(self._folder, self._original.sources, names, trace, clearings)

    def _check(self) -> tuple[Draft, list[Comparison]]:
        self._progress("Translating, and comparing the Python with Octave")
        draft = self._draft()
        results = self._comparer.compare(draft, self._inputs())
        unexplored = [
            n for n in self._functions if n in draft.translations and n not in self._explored
        ]
        self._explored.update(unexplored)
        if self._comparer.explore(draft, unexplored, results):
            results = self._comparer.compare(draft, self._inputs())
        return draft, results

    def _retrace(self, results: Sequence[Comparison]) -> bool:
        """Trace the inputs that differ, and put untraced ones in their place."""
        failing = defaultdict(list)
        for result in results:
            item = result.input
            is_new = item not in self._traced and item.call is not SCRIPT
            if result.differs and is_new and not self.input_set[item.function].is_guessed:
                failing[item.function].append(item)
        learnt = False
        for name, inputs in failing.items():
            ordinary = [item for item in inputs if item.origin != "edge"]
            kinds_of_edge = {item.case.edge: item for item in inputs}
            trace = self._traces((ordinary or list(kinds_of_edge.values()))[:_MOST_RETRACED])
            if ordinary:
                self._trace |= trace
            else:
                self._edge_traces[name] = self._edge_traces.get(name, Trace()) | trace
            if trace != Trace():
                self.input_set[name].add_untraced()
                learnt = True
        return learnt

    def _retraced_in_vain(self, draft: Draft, results: Sequence[Comparison]) -> list[str]:
        failing = {result.input.function for result in results if result.differs}
        failing |= draft.refusals.keys()
        return [name for name in self._edge_traces if failing.intersection(draft.needs(name))]

    def _conclude(self, draft: Draft, results: Sequence[Comparison]) -> MigratedFolder:
        folder = self._folder
        found = verdicts(folder, draft, self.input_set, results, self._traced, self.scripts)
        files = []
        for name in folder.wanted:
            own = [result for result in results if result.input.function == name]
            translation = draft.translations.get(name)
            migrated = Migrated(
                name,
                folder.is_script(name),
                *folder.originals[name],
                draft.modules[name],
                draft.texts[name],
                found[name],
                helpers=translation.helpers if translation else (),
                recordings=[result.recording for result in own if result.counts],
                is_translated=translation is not None,
                is_graded=self.input_set[name].graded is not None,
            )
            if migrated.is_script and own:
                attempt = own[0].attempt
                migrated = replace(migrated, pictures=attempt.pictures, redrawn=attempt.redrawn)
            if self._settings.starter:
                migrated = self._with_starter(migrated, draft)
            files.append(migrated)
        used = {result.input.entry for result in results} - {*folder.wanted}
        callers = {draft.modules[name]: draft.texts[name] for name in sorted(used)}
        return MigratedFolder(folder.place, files, folder.data, callers)

    def _with_starter(self, item: Migrated, draft: Draft) -> Migrated:
        def run(starter: str, tests: Sequence[RecordedTest]) -> list[Observation]:
            runs = draft.with_text(item.name, starter).run(self._runner, tests)
            return [each.observed for each in runs]

        return with_starter(item, run, self._settings.assignment is not None)


def _within(trace: Trace, names: Sequence[str]) -> Trace:
    paths = {f"{name}.m" for name in names}
    return replace(
        trace,
        kinds={place: kinds for place, kinds in trace.kinds.items() if place.path in paths},
        grown=frozenset(place for place in trace.grown if place.path in paths),
    )
