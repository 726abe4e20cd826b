"""Run the stages of one folder's migration: trace, translate and verify."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from operator import or_
from pathlib import Path

from pyported.assignments import Assignment
from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.model import FileVerdict, MigratedFile, MigratedFolder
from pyported.migrate.output.starter import with_starter, without_solutions
from pyported.migrate.sources import (
    Folder,
    OctaveNames,
    Project,
    Selection,
    find_project,
)
from pyported.migrate.trace import Trace
from pyported.migrate.trace.figures import clearings_for
from pyported.migrate.tracing import Tracer, trace_inputs
from pyported.migrate.translate.draft import Draft
from pyported.migrate.translate.rewrites import rewrite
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
from pyported.migrate.verify.state import later_calls
from pyported.migrate.verify.unfinished import unfinished
from pyported.migrate.verify.verdicts import Evidence, verdicts
from pyported.observe.model import Observation
from pyported.runners import SCRIPT, Runner
from pyported.syntax.dialect import Dialect

_MOST_RETRACINGS = 3
_MOST_RETRACED = 4  # inputs of one function at a time
# What `real_sqrt` and the like say, and the check before an arcsine.
_NOT_REAL = re.compile(r"(?:number is complex|numbers from -?1 to (?:1|inf)\b)(?:, at `(.*)`$)?")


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
            rewrite(folder)
        return project


class Pipeline:
    """The migration of one folder.

    1. Trace the originals, and gather their inputs: see ``Tracer``.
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
        self._runner = runner
        self._folder = folder
        self._settings = settings
        self._progress = progress
        self._octave = OctaveRunner(runner, folder, settings.answers)
        self._python = PythonRunner(runner, folder)
        self.input_set = InputSet(self._octave, settings.assignment, settings.seed)
        self.comparer = Comparer(self._python, ExcuseFinder(self._octave, self.input_set))
        self.functions = folder.functions
        self.scripts: dict[str, Input] = {}
        self._reruns: list[Input] = []  # of scripts, with other answers
        self._trace = Trace()
        self._edge_traces: dict[str, Trace] = {}
        self._traced: set[Input] = set()
        self._searched: set[str] = set()  # functions that have had their search for coverage

    def migrate(self) -> MigratedFolder:
        self._trace_originals()
        draft, comparisons = self._translate_and_verify()
        for _ in range(_MOST_RETRACINGS):
            if not (self._retrace(comparisons) or self._allow_complex(draft, comparisons)):
                break
            draft, comparisons = self._translate_and_verify()
        if self._drop_vain_edge_traces(draft, comparisons):
            draft, comparisons = self._translate_and_verify()
        return self._conclude(draft, comparisons)

    # 1. Trace

    def _trace_originals(self) -> None:
        """Files that have nothing to do with each other are traced side by side."""
        shared = self._octave, self.input_set, self._settings.seconds, self._progress
        tracers = [Tracer(part, *shared) for part in self._folder.independent_parts()]
        self._runner.map(Tracer.run, tracers)
        for tracer in tracers:
            self._trace |= tracer.trace
            self._traced |= tracer.traced
            self.scripts |= tracer.scripts
            self._reruns += tracer.reruns

    def _trace_inputs(self, name: str, inputs: Sequence[Input]) -> Trace:
        self._traced.update(inputs)
        return trace_inputs(self._octave, self.input_set[name], inputs)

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

    def _allow_complex(self, draft: Draft, comparisons: Sequence[Comparison]) -> bool:
        """Mark the files whose numbers turned complex where no probe saw it. Say if any did."""
        paths = set()
        for each in (each for each in comparisons if each.differs and each.input.origin == "given"):
            if error := _NOT_REAL.search(each.python.observed.error):
                names = draft.needs(each.input.function)
                names = [name for name in names if (error[1] or "") in draft.texts[name]]
                paths |= {self._octave.sources[name].path for name in names}
        paths -= self._trace.turned_complex
        self._trace |= Trace(turned_complex=frozenset(paths))
        return bool(paths)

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
        """Add scripts with other constants, calls after other calls, and lines that are forced."""
        equal = [c for c in comparisons if c.is_equal and c.input in self.scripts.values()]
        changed = self._runner.map(
            lambda each: list(with_constants_changed(each, draft, self._octave)), equal
        )
        runnable = (self.input_set[name] for name in self.functions if draft.can_run(name))
        changed += [list(later_calls(each, self._folder, self._octave)) for each in runnable]
        comparisons = [*comparisons, *self.comparer.compare(draft, list(chain(*changed)))]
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
