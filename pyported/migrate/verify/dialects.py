"""Whether the original would have given other results, had it been read in another dialect."""

from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.harness.judge import comparable_files
from pyported.migrate.model import FileVerdict
from pyported.migrate.sources import Folder
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.model import Observation
from pyported.report.migration import FileNote
from pyported.runners.matlab.readings import ambiguity, readings
from pyported.syntax.dialect import DIALECT_NAMES
from pyported.values import Value
from pyported.values.compare import difference


def with_dialect_checked(
    verdict: FileVerdict,
    name: str,
    folder: Folder,
    octave: OctaveRunner,
    inputs: Sequence[Input],
    seconds: float,
) -> FileVerdict:
    """The verdict on a file that was read as Octave, given its results in the other dialects."""
    involved = filter(None, map(folder.sources.get, [name, *folder.callees(name)]))
    places = {source: place for source in involved if (place := ambiguity(source.text))}
    runs = [(item, item.run) for item in inputs if item.run and item.run.ended]
    if not places or not runs:
        return verdict
    source, (line, reason) = next(iter(places.items()))
    cause = f"{folder.originals[source.name][0]}, line {line}: {reason}"
    for dialect in filter(None, readings([source.text for source in places])):
        for item, run in runs:
            [again] = octave.observe(item.entry, [item.call], seconds, run.seed, dialect)
            if _tells_apart(run.observed, again.observed):
                problem = (
                    f"{cause}. Read as {DIALECT_NAMES[dialect]}, it gives other results. "
                    "Say which is meant with --dialect"
                )
                return replace(verdict, status="unchecked", reason=problem)
    if verdict.status == "refused" or all(run.observed.error for _, run in runs):
        return verdict
    note = FileNote("assumed", f"{cause}. It was read as Octave: no input gave another result")
    return replace(verdict, notes=(*verdict.notes, note))


def _tells_apart(first: Observation, other: Observation) -> bool:
    """Whether the other run is a different result. A failure in it is no result."""
    if other.error:
        return other.deliberate and not first.error
    if first.error or "".join(first.printed) != "".join(other.printed):
        return True
    return bool(difference(_values(first), _values(other)))


def _values(observed: Observation) -> Value:
    plotted = [series.data for series in observed.marks]
    return {
        "outputs": observed.outputs,
        "variables": observed.sections[-1:],
        "plotted": plotted,
        "displayed": observed.displayed,
        "written": dict.fromkeys(observed.files, "") | comparable_files(observed),
    }
