"""What a reader should know about a translated file, whatever its status."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyported.migrate.harness.judge import NEAR_ZERO
from pyported.migrate.sources import Folder, declares_variables, free_names
from pyported.migrate.translate.draft import Draft
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.octave_runner import CLOCKS
from pyported.migrate.verify.port import Port, PythonCode
from pyported.observe.model import SOLVERS
from pyported.report.migration import FileNote
from pyported.report.wording import counted

_NOTABLE_GAP = 1e-7  # a solver that is nearer than this to Octave's is equal to it


def file_notes(
    name: str, folder: Folder, draft: PythonCode, comparisons: Sequence[Comparison]
) -> tuple[FileNote, ...]:
    """``comparisons`` are those on the file's own inputs."""
    return (
        *_about_source(name, folder),
        *_about_state(name, folder, comparisons),
        *(_about_port(name, draft) if isinstance(draft, Port) else _about_lines(name, draft)),
        *_about_replays(comparisons),
        *_about_edge_cases(comparisons),
        *_about_attacks(comparisons),
        *_about_rounding(comparisons),
    )


def _about_source(name: str, folder: Folder) -> Iterator[FileNote]:
    if name in folder.borrowed:
        yield FileNote("borrowed", f"{name}.m was missing, so the assignment's was used")
    if free_names(folder.sources[name]) & CLOCKS:
        yield FileNote("random", "compared with a clock that ticks once at each reading")


def _about_state(name: str, folder: Folder, own: Sequence[Comparison]) -> Iterator[FileNote]:
    is_repeated = any(each.input.earlier for each in own)
    if not (folder.is_script(name) or is_repeated) and declares_variables(folder.sources[name]):
        yield FileNote(
            "state", "no input saw what another left in its global or persistent variables"
        )


def _about_port(name: str, port: Port) -> Iterator[FileNote]:
    used, *others = dict.fromkeys(copy.path for copy in port.copies[name])
    if others:
        yield FileNote("convention", f"the one in {used} was compared, not {', '.join(others)}")
    for original, own in port.renamed.get(name, {}).items():
        yield FileNote("convention", f"its {own} was taken for {original}")
    if name in port.conventions and (phrases := port.conventions[name].describe()):
        yield FileNote("convention", f"it was called with {'; '.join(phrases)}")
    if indices := port.counted_from_zero.get(name):
        yield FileNote("convention", f"it counts {', '.join(indices)} from 0")


def _about_lines(name: str, draft: Draft) -> Iterator[FileNote]:
    places = defaultdict(list)
    for note in draft.translations[name].notes:
        places[note.kind, note.message].append(str(note.line))
    for (kind, message), lines in places.items():
        yield FileNote(kind, f"line{'s' if lines[1:] else ''} {', '.join(lines)}: {message}")


def _about_replays(comparisons: Sequence[Comparison]) -> Iterator[FileNote]:
    in_octave = [each.test.trial.expected for each in comparisons]
    if any(observed.searches for observed in in_octave):
        yield FileNote(
            "optimizer",
            "optimizers were compared at the optimum, and the rest from Octave's answer; "
            "on its own the Python may stop at another point, of no higher cost",
        )
    gaps = [gap for each in comparisons for gap in each.python.observed.solver_gaps.items()]
    for solver, gap in dict(sorted(gaps)).items():  # the largest of each solver's
        if gap > _NOTABLE_GAP or SOLVERS[solver] == "ode":
            yield FileNote(
                "optimizer",
                f"{solver} was compared at its tolerance, and the rest from Octave's answer; on "
                f"its own SciPy's answer was up to {gap:.0e} of its size from Octave's",
            )
    if any(observed.draws.size for observed in in_octave):
        message = "compared with Octave's random draws replayed; on its own it draws others"
        yield FileNote("random", message)


def _about_edge_cases(comparisons: Sequence[Comparison]) -> Iterator[FileNote]:
    if raising := [each for each in comparisons if each.excuse == "nan_or_inf"]:
        edges = ", ".join(dict.fromkeys(each.input.case.edge for each in raising))
        error = raising[0].python.observed.error.partition(":")[0]
        message = f"with {edges}, Python raises {error} where Octave goes on with NaN or Inf"
        yield FileNote("edge_case", message)
    if blurred := next((each for each in comparisons if each.excuse == "nan_for_inf"), None):
        yield FileNote("edge_case", f"with {blurred.input.case.edge}, {blurred.difference}")
    breakdowns = (each for each in comparisons if each.excuse in ("no_minimum", "size_of_one"))
    if broken := next(breakdowns, None):
        message = f"the original breaks down with {broken.input.case.edge}: {broken.difference}"
        yield FileNote("edge_case", message)


def _about_attacks(comparisons: Sequence[Comparison]) -> Iterator[FileNote]:
    if any(each.differs for each in comparisons):
        return
    if silent := [each.input.case.edge for each in comparisons if each.excuse == "outside_port"]:
        yield FileNote("assumed", f"it gives other values than Octave for {', '.join(silent)}")


def _about_rounding(comparisons: Sequence[Comparison]) -> Iterator[FileNote]:
    own = (each for each in comparisons if each.input.origin != "attack")
    if left_out := sum(each.excuse == "rounding" for each in own):
        message = f"{counted(left_out, 'input')} left out, as rounding decides Octave's answer"
        yield FileNote("rounding", message)
    if noise := dict.fromkeys(what.strip() for c in comparisons for what in c.test.trial.left_out):
        yield FileNote("rounding", f"not compared, as rounding decides them: {', '.join(noise)}")
    if tiny := [what for each in comparisons if each.is_equal for what in each.near_zero]:
        names = ", ".join(dict.fromkeys(tiny))
        yield FileNote("rounding", f"unequal, but below {NEAR_ZERO:g} in both languages: {names}")
