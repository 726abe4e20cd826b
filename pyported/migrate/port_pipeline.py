"""Verify a port: the stages of a migration, with somebody else's Python in the draft's place."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pyported.cases.edges import smaller_cases
from pyported.check.python_files import PythonFiles
from pyported.errors import InputError
from pyported.files.output_folder import OutputFolder
from pyported.migrate.harness.port_files import read_port
from pyported.migrate.model import FileVerdict, MigratedCourse, MigratedFolder
from pyported.migrate.output import REPORT, summarize, verification_files
from pyported.migrate.output.layout import port_laid_out
from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.migrate.sources import Folder
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.coverage import add_covering_inputs, lines_run, unreached_lines
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.port import Port, PortConvention
from pyported.migrate.verify.port_faults import FaultFinder
from pyported.migrate.verify.port_results import renamed_results
from pyported.migrate.verify.state import from_zero
from pyported.migrate.verify.verdicts import Evidence, simplest, verdicts
from pyported.report.migration import FileNote, Migration
from pyported.runners import Runner

_INPUTS_FOR_CONVENTION = 4
_SHRINKING_ROUNDS = 3


def verify_port(
    runner: Runner,
    source: Path,
    python: Path,
    output: Path,
    settings: MigrationSettings,
    progress: Callable[[str], object],
) -> Migration:
    """Compare the code in ``python`` with that in ``source``, and write the report and tests."""
    code, files = read_port(python)
    if not code.texts:
        raise InputError(next(iter(code.problems), f"{python} holds no .py file or notebook"))
    project = settings.project(runner, source, output)
    with OutputFolder(output, journal="verified") as target:
        target.check([REPORT])

        def verified(folder: Folder) -> list[MigratedFolder]:
            pipeline = PortPipeline(runner, folder, settings, progress)
            return port_laid_out(folder, pipeline.verify(code, files))

        folders = [place for places in runner.map(verified, project.folders) for place in places]
        octave = runner.version("octave")
        course = MigratedCourse(source.resolve().name, folders, project.passed_over, octave)
        target.write_all(verification_files(course, output, python))
    return summarize(course, output, port=python)


class PortPipeline(Pipeline):
    """The verification of one folder's port.

    1. Gather inputs, as a migration does. No port was made from them, so all of them test it.
    2. Choose each function's calling convention: the first under which it is equal to Octave.
       For a script, find the indices that count from 0.
    3. Compare, and add inputs for the lines that none ran, in either language. A port may lack a
       branch altogether, which only the original's coverage shows.
    4. Shrink an input that differs, find the line at fault, and give each file its verdict.
    """

    def verify(self, code: PythonFiles, files: Mapping[str, bytes]) -> MigratedFolder:
        self._trace_originals()
        self._progress("Comparing the Python with Octave")
        port = Port(self._folder, code, files, self.input_set, self.translate)
        for run in self.comparer.compare(
            port, [i for i in self.scripts.values() if i.has_returned]
        ):
            if renamed := renamed_results(run, self._folder, port, self._python):
                port = port.with_renamed(run.input.function, renamed)
        names = [name for name in self.functions if port.can_run(name)]
        for name in names:
            port = port.with_convention(name, self._best_convention(port, name))
        for script in filter(self._folder.is_script, port.copies):
            own = (each for each in self._compare(port) if each.input.function == script)
            runs = [(each.test.trial.expected, each.python.observed) for each in own]
            port = port.with_indices_of(script, runs)
        covered = lines_run(self._compare(port))
        add_covering_inputs(self._python, self.input_set, port, names, covered)
        unreached = {name: self._unreached(port, name) for name in names}
        for name in names:
            self._shrink(port, name)
        return self._conclude_port(port, unreached)

    def _compare(self, port: Port, name: str = "") -> list[Comparison]:
        """On the inputs of one function, or of every file."""
        inputs = self.input_set[name].kept if name else self._inputs()
        return self.comparer.compare(port, [i for i in inputs if port.can_run(i.function)])

    def _best_convention(self, port: Port, name: str) -> PortConvention:
        """If it is equal under none: the one with most equal inputs, and then fewest errors."""
        direct = [item for item in self.input_set[name].returning if item.entry == name]
        inputs = [item for item in direct if item.is_ordinary][-_INPUTS_FOR_CONVENTION:]
        scores = []
        for convention, comparisons in self._tried_conventions(port, name, inputs):
            differing = [each.python.observed for each in comparisons if each.differs]
            if not differing:
                return convention
            scores.append((len(differing), sum(bool(run.error) for run in differing), convention))
        return min(scores, key=lambda score: score[:2])[2]

    def _tried_conventions(
        self, port: Port, name: str, inputs: Sequence[Input]
    ) -> Iterator[tuple[PortConvention, list[Comparison]]]:
        for first in port.possible_conventions(name, inputs):
            related = [first]
            for convention in related:
                comparisons = self.comparer.compare(port.with_convention(name, convention), inputs)
                yield convention, comparisons
                runs = [each.python.observed for each in comparisons]
                related += [c for c in port.variants(name, convention, runs) if c not in related]

    def _unreached(self, port: Port, name: str) -> list[int]:
        """The lines of the original that ran neither when traced nor on an input that is equal."""
        source, trace = self._folder.sources[name], self._trace
        if unreached_lines(source, trace):
            equal = [each.input for each in self._compare(port, name) if each.is_equal]
            trace |= self._trace_inputs(name, [i for i in equal if i not in self._traced])
        return unreached_lines(source, trace)

    def _shrink(self, port: Port, name: str) -> None:
        """Add smaller and rounder inputs, for as long as they still differ."""
        inputs, model = self.input_set[name], None
        for _ in range(_SHRINKING_ROUNDS):
            comparisons = self.comparer.compare(port, inputs.kept + inputs.attacks)
            differing = [each for each in comparisons if each.differs]
            if not differing or simplest(differing).input is model:
                return
            model = simplest(differing).input
            inputs.add(smaller_cases(model.case), model.origin)

    def _conclude_port(self, port: Port, unreached: Mapping[str, list[int]]) -> MigratedFolder:
        folder, comparisons = self._folder, self._compare(port)
        for name in filter(port.can_run, self.functions):
            zeroed = list(from_zero(self.input_set[name], folder, self._octave))
            runs = self.comparer.compare(port, zeroed)
            if all(each.is_equal for each in runs):  # or else the port may start at another number
                comparisons += runs
        evidence = replace(self._evidence(port, comparisons, ()), unreached=unreached)
        files = [
            replace(
                self._file(name, self._located(name, verdict, evidence, port), evidence, name),
                is_translated=port.can_run(name),
                port_file=port.paths.get(name, ""),
            )
            for name, verdict in verdicts(evidence).items()
        ]
        used = {each.input.entry for each in comparisons} - {*folder.wanted}
        callers = {name: port.texts[name] for name in sorted(used)}
        if any(convention.lent for convention in port.conventions.values()):
            callers |= {each.module: each.text for each in port.lendable.values()}
        return MigratedFolder(folder.place, files, folder.data, callers)

    def _located(
        self, name: str, verdict: FileVerdict, evidence: Evidence, port: Port
    ) -> FileVerdict:
        """The verdict with the port's line, if it differs and that is found."""
        own = evidence.comparisons_of(name)
        if verdict.status != "differs":
            return verdict
        shown = simplest([each for each in own if each.differs])
        finder = FaultFinder(port, self._octave, self._python, self.comparer)
        if not (fault := finder.find(shown, own)):
            return verdict
        note = FileNote("cause", f"{port.paths[name]}, line {fault.line}: {fault.evidence}")
        return replace(verdict, line=fault.line, notes=(note, *verdict.notes))
