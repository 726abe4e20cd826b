"""Run the stages of one folder's migration: trace, translate and verify."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from operator import or_
from pathlib import Path

from pyported.assignments import Assignment, Case
from pyported.errors import InputError
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.model import FileVerdict, MigratedFile, MigratedFolder
from pyported.migrate.output.starter import with_starter, without_solutions
from pyported.migrate.sources import (
    Folder,
    OctaveNames,
    Project,
    Selection,
    find_project,
    free_names,
)
from pyported.migrate.trace import Trace
from pyported.migrate.trace.figures import clearings_for
from pyported.migrate.translate.draft import Draft
from pyported.migrate.translate.workspace import make_functions_of_scripts
from pyported.migrate.verify.assumptions import with_constants_changed
from pyported.migrate.verify.comparer import Comparer, Comparison
from pyported.migrate.verify.coverage import add_covering_inputs, lines_run, unreached_lines
from pyported.migrate.verify.dialects import with_dialect_checked
from pyported.migrate.verify.excuses import ExcuseFinder
from pyported.migrate.verify.forcing import forced_comparisons
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.port import PythonCode
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.migrate.verify.unfinished import unfinished
from pyported.migrate.verify.verdicts import Evidence, verdicts
from pyported.observe.model import Observation
from pyported.recording import RecordedCall
from pyported.runners import SCRIPT, Call, Job, Runner
from pyported.runners.matlab.readings import ambiguity
from pyported.syntax.dialect import Dialect

_MOST_RETRACINGS = 3
_MOST_RETRACED = 4  # inputs of one function at a time
_PROBE_SLOWDOWN = 4  # how many times longer a run may take with probes
_SLOW_SECONDS = 0.25


@dataclass(frozen=True)
class MigrationSettings:
    """The options of ``api.migrate`` and ``api.verify``."""

    assignment: Assignment | None = None
    seed: int = 0
    seconds: float = 120.0  # for one run of a script in Octave
    answers: Sequence[str] = ()  # typed at each call of ``input``
    scripts: Sequence[Path] = ()  # the drivers, if not all of a folder's scripts
    functions_only: bool = False
    notebook: bool = False
    starter: bool = False
    dialect: Dialect | None = None  # of the files that declare none
    calls: Sequence[str] = ()  # written in Octave

    def project(self, runner: Runner, source: Path, output: Path) -> Project:
        """What ``source`` holds to work on."""
        selection = Selection(
            self.scripts, self.assignment, self.functions_only, self.dialect, self.calls
        )
        project = find_project(source, output, selection, OctaveNames(runner))
        for folder in project.folders:
            make_functions_of_scripts(folder)
        return project


class Pipeline:
    """The migration of one folder.

    1. Trace. Run the drivers, and record the calls that they make. Those calls, or the assignment's
       cases, are each function's given inputs; without them, its examples or a guess. Run them with
       probes, to learn types and shapes, and steer more to the lines that they miss. Draw fresh
       and edge inputs and attacks too, which are not traced and so can test the translation.
    2. Translate the folder from the trace, into a draft.
    3. Verify. Compare the draft with Octave on every input, and add inputs for lines that none ran.
    4. If an untraced input differs, trace it, draw new untraced ones, and go back to 2, at most
       three times. Traces of edge inputs make the Python less plain, so they are kept apart, and
       dropped at the end if the function still differs.
    5. Run scripts with other constants, give each file its verdict and, if asked, write starters.
    """

    def __init__(
        self,
        runner: Runner,
        folder: Folder,
        settings: MigrationSettings,
        progress: Callable[[str], object] = lambda step: None,
    ) -> None:
        self._folder = folder
        self._settings = settings
        self._progress = progress
        self._octave = OctaveRunner(runner, folder, settings.answers)
        self._python = PythonRunner(runner, folder)
        self.input_set = InputSet(self._octave, settings.assignment, settings.seed)
        self.comparer = Comparer(self._python, ExcuseFinder(self._octave, self.input_set))
        readable = [name for name in folder.wanted if name in folder.sources]
        self.functions = [name for name in readable if not folder.is_script(name)]
        self.scripts: dict[str, Input] = {}
        self._reruns: list[Input] = []  # of scripts, with other answers
        self._recorded: defaultdict[str, list[RecordedCall]] = defaultdict(list)  # by callee
        self._trace = Trace()
        self._edge_traces: dict[str, Trace] = {}
        self._traced: set[Input] = set()
        self._searched: set[str] = set()  # functions that have had their search for coverage

    def migrate(self) -> MigratedFolder:
        self._trace_drivers()
        self._trace_functions()
        draft, comparisons = self._translate_and_verify()
        for _ in range(_MOST_RETRACINGS):
            if not self._retrace(comparisons):
                break
            draft, comparisons = self._translate_and_verify()
        if self._drop_vain_edge_traces(draft, comparisons):
            draft, comparisons = self._translate_and_verify()
        return self._conclude(draft, comparisons)

    # 1. Trace

    def _trace_drivers(self) -> None:
        seconds = self._settings.seconds
        for name, text in self._folder.calls.items():
            self._record_written_call(name, text)
        for name in self._folder.drivers:
            self._progress(f"Running {self._folder.originals[name][0]} in Octave")
            call = SCRIPT if self._folder.is_script(name) else Call((), 0)
            lists = self.input_set.answer_lists(name)
            if call is SCRIPT and name in self._folder.wanted:
                self.scripts[name], *others = (self._trace_script(name, each) for each in lists)
                self._reruns += [item for item in others if item.has_returned]
            else:
                self._record(name, name, [call], seconds)

    def _trace_script(self, name: str, answers: Sequence[str]) -> Input:
        seconds = self._settings.seconds
        [run] = self._octave.observe(name, [SCRIPT], seconds, seed=0, answers=answers)
        if run.ended:
            self._record(name, name, [SCRIPT], _PROBE_SLOWDOWN * seconds, True, answers)
        return Input(name, "given", Case(), name, SCRIPT, run, answers)

    def _record_written_call(self, script: str, text: str) -> None:
        """Make one of the user's calls an input. Raises InputError if it fails by accident."""
        seconds = self._settings.seconds
        called = free_names(self._folder.sources[script]).intersection(self.functions)
        made, _ = self._octave.record(script, [SCRIPT], sorted(called), seconds, trace=False)
        if called and not any(made.values()):
            [run] = self._octave.observe(script, [SCRIPT], seconds)
            cause = run.observed.error.removeprefix(f"{script}.m, line 1: ") or "it calls nothing"
            if any(ambiguity(self._folder.sources[name].text) for name in called):
                cause += ". If it is MATLAB code, give --dialect matlab"
            raise InputError(f"the call {text} gives no result in Octave: {cause}")
        for name, calls in made.items():
            self._recorded[name] += calls
            self.input_set[name].named += calls

    def _trace_functions(self) -> None:
        """Callers come first, as their calls are inputs for the functions that they call."""
        uncalled = []
        for name in sorted(self.functions, key=lambda name: -len(self._folder.callees(name))):
            inputs = self.input_set[name]
            self.input_set.answer_lists(name)
            if inputs.needs_recorded_calls and not self._recorded[name]:
                self._recorded[name] = inputs.finder.examples()
            if self._recorded[name] or not inputs.needs_recorded_calls:
                self._trace |= self._trace_function(name)
            if inputs.needs_recorded_calls and not (inputs.returning or inputs.named):
                uncalled.append(name)  # or none of its calls could be made again
                self._recorded[name] = []
        for name in uncalled:
            self._recorded[name] = self._recorded[name] or self.input_set[name].finder.guess()
            if self._recorded[name]:
                self.input_set[name].is_guessed = True
                # A guess must not shape the translation of a function whose real inputs are known.
                self._trace |= _within(self._trace_function(name), uncalled)

    def _trace_function(self, name: str) -> Trace:
        """Gather the function's inputs, record the calls that it makes, and trace it."""
        self._progress(f"Running {name} in Octave")
        inputs = self.input_set[name]
        inputs.add_given(self._recorded[name])
        given = inputs.returning
        if not given:
            return Trace()
        if any(item.run and item.run.seconds > _SLOW_SECONDS for item in given):
            given = given[-1:]  # any other that then differs is traced later
        trace, steered = self._trace_inputs(name, given + inputs.add_fewer_outputs()), []
        missed = unreached_lines(self._folder.sources[name], self._trace | trace)
        if missed or inputs.returns_only_zeros:
            steered = inputs.add_steered()
            trace |= self._trace_inputs(name, steered)
        entry = given[-1].entry
        calls = [item.call for item in given[-2:] + steered if item.entry == entry]
        self._record(name, entry, calls, _PROBE_SLOWDOWN * inputs.time_limit(len(calls)))
        inputs.add_untraced()
        return trace

    def _record(
        self,
        name: str,
        entry: str,
        calls: Sequence[Call],
        seconds: float,
        trace: bool = False,
        answers: Sequence[str] | None = None,
    ) -> None:
        """Run ``name`` through ``entry``, and keep its calls to functions that need inputs."""
        functions = (other for other in self._folder.callees(name) if other in self.functions)
        callees = [other for other in functions if self.input_set[other].needs_recorded_calls]
        if callees or trace:
            made, seen = self._octave.record(entry, calls, callees, seconds, trace, answers)
            self._trace |= seen
            for callee in made:
                self._recorded[callee] += made[callee]

    def _trace_inputs(self, name: str, inputs: Sequence[Input]) -> Trace:
        self._traced.update(inputs)
        jobs = []
        for entry, group in groupby(inputs, lambda item: item.entry):
            calls = [item.call for item in group]
            seconds = _PROBE_SLOWDOWN * self.input_set[name].time_limit(len(calls))
            jobs.append(Job(entry, calls, seconds))
        return self._octave.trace(jobs)

    # 2 and 3. Translate and verify

    def translate(self) -> Draft:
        """A draft from all that has been traced so far."""
        trace = reduce(or_, self._edge_traces.values(), self._trace)
        runs = (item.run for item in self._inputs() if item.run and item.is_ordinary)
        clearings = dict(item for run in runs for item in clearings_for(run.figures).items())
        names = [*self._folder.wanted, *self.input_set.callers.names]
        return Draft(self._folder, self._octave.sources, names, trace, clearings)

    def _translate_and_verify(self) -> tuple[Draft, list[Comparison]]:
        self._progress("Translating, and comparing the Python with Octave")
        draft = self.translate()
        comparisons = self.comparer.compare(draft, self._inputs())
        translated = (name for name in self.functions if name in draft.translations)
        names = [name for name in translated if name not in self._searched]
        self._searched.update(names)
        # Steering has searched for the original's lines, so this is for those of the Python alone.
        names = [n for n in names if not unreached_lines(self._folder.sources[n], self._trace)]
        if add_covering_inputs(self._python, self.input_set, draft, names, lines_run(comparisons)):
            comparisons = self.comparer.compare(draft, self._inputs())
        return draft, comparisons

    def _inputs(self) -> list[Input]:
        scripts = [item for item in self.scripts.values() if item.run and item.run.ended]
        inputs = (self.input_set[name] for name in self.functions)
        calls = [item for each in inputs for item in each.kept + each.attacks]
        return calls + scripts + self._reruns

    # 4. Learn from what differs

    def _retrace(self, comparisons: Sequence[Comparison]) -> bool:
        """Trace inputs that differ, and draw others in their place. Say if any was traced."""
        failing = defaultdict(list)
        for item in (each.input for each in comparisons if each.differs or each.excuse == "check"):
            if item not in self._traced and item.call is not SCRIPT:
                failing[item.function].append(item)
        learnt = False
        for name, inputs in failing.items():
            if ordinary := [item for item in inputs if item.is_ordinary]:
                trace = self._trace_inputs(name, ordinary[:_MOST_RETRACED])
                self._trace |= trace
            else:
                one_of_each_edge = list({item.case.edge: item for item in inputs}.values())
                trace = self._trace_inputs(name, one_of_each_edge[:_MOST_RETRACED])
                self._edge_traces[name] = self._edge_traces.get(name, Trace()) | trace
            if trace != Trace():
                self.input_set[name].add_untraced()
                learnt = True
        return learnt

    def _drop_vain_edge_traces(self, draft: Draft, comparisons: Sequence[Comparison]) -> bool:
        """Drop those of functions that still fail, or whose callees do. Say if there were any."""
        failing = {*draft.refusals, *(each.input.function for each in comparisons if each.differs)}
        in_vain = [name for name in self._edge_traces if failing.intersection(draft.needs(name))]
        for name in in_vain:
            del self._edge_traces[name]
        return bool(in_vain)

    # 5. Conclude

    def _evidence(
        self, draft: PythonCode, comparisons: Sequence[Comparison], traced: Collection[Input]
    ) -> Evidence:
        """Add the runs of edited code: scripts with other constants, and lines that are forced."""
        equal = [c for c in comparisons if c.is_equal and c.input in self.scripts.values()]
        inputs = [item for c in equal for item in with_constants_changed(c, draft, self._octave)]
        comparisons = [*comparisons, *self.comparer.compare(draft, inputs)]
        forced = list(forced_comparisons(comparisons, draft, self._octave, self.comparer))
        known = self._folder, draft, self.input_set, self.scripts
        return Evidence(*known, traced, comparisons, forced)

    def _conclude(self, draft: Draft, comparisons: Sequence[Comparison]) -> MigratedFolder:
        folder = self._folder
        evidence = self._evidence(draft, comparisons, self._traced)
        files = []
        for name, verdict in verdicts(evidence).items():
            migrated = self._file(name, verdict, evidence, draft.modules[name])
            if translation := draft.translations.get(name):
                migrated = replace(migrated, helpers=translation.helpers, is_translated=True)
            if self._settings.starter:
                migrated = self._with_starter(migrated, draft)
            if not draft.can_run(name):
                migrated = unfinished(migrated, folder, draft, self._inputs(), self._python)
            files.append(migrated)
        if self._settings.starter:
            files = without_solutions(files, self._settings.assignment)
        tested = {test.trial.module for item in files for test in item.recordings}
        used = [name for name in self.input_set.callers.names if draft.modules.get(name) in tested]
        callers = {draft.modules[name]: draft.texts[name] for name in sorted(used)}
        return MigratedFolder(folder.place, files, folder.data, callers)

    def _with_dialect_checked(self, name: str, verdict: FileVerdict) -> FileVerdict:
        if name in self.scripts:
            inputs, seconds = [self.scripts[name]], self._settings.seconds
        elif name in self.functions:
            inputs, seconds = self.input_set[name].kept, self.input_set[name].time_limit(1)
        else:
            return verdict
        return with_dialect_checked(verdict, name, self._folder, self._octave, inputs, seconds)

    def _file(
        self, name: str, verdict: FileVerdict, evidence: Evidence, module: str
    ) -> MigratedFile:
        folder, own = self._folder, evidence.comparisons_of(name)
        script_run = own[0].python if own and folder.is_script(name) else None
        return MigratedFile(
            name,
            folder.is_script(name),
            *folder.originals[name],
            module,
            evidence.draft.texts.get(name, ""),
            self._with_dialect_checked(name, verdict),
            helpers=(),
            recordings=[each.test for each in own if not each.excuse],
            pictures=script_run.pictures if script_run else (),
            redrawn=script_run.redrawn if script_run else (),
            is_graded=self.input_set[name].graded is not None,
            is_translated=False,
        )

    def _with_starter(self, item: MigratedFile, draft: Draft) -> MigratedFile:
        def run(starter: str, tests: Sequence[RecordedTest]) -> list[Observation]:
            runs = self._python.run(draft.with_text(item.name, starter), tests)
            return [each.observed for each in runs]

        return with_starter(item, run)


def _within(trace: Trace, names: Sequence[str]) -> Trace:
    """The part of a trace that is about these files."""
    paths = {f"{name}.m" for name in names}
    return replace(
        trace,
        kinds={place: kinds for place, kinds in trace.kinds.items() if place.path in paths},
        grown=frozenset(place for place in trace.grown if place.path in paths),
    )
