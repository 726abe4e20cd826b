"""What a failure may owe to the way in which the assignment was drafted, and not to the student."""

from collections.abc import Iterator
from pathlib import Path

from pyported.check.cases import PartRun
from pyported.check.context import Context
from pyported.results import Note, NoteKind
from pyported.runners import Language
from pyported.runners.model import UNDEFINED

MAX_CALL_TEXT = 200


def drafted_failures(context: Context, run: PartRun) -> tuple[str, ...]:
    """The failed calls as the driver would make them, if ``init`` drafted every one of them."""
    made = next((at + 1 for at, got in enumerate(run.outcomes) if got.cut_short), len(run.outcomes))
    failed = [run.cases.drawn[number] for number in run.costly if number < made]
    if run.broken_rule or not all(case.drafted for case in failed):
        return ()
    from pyported.recording.tasks import driver_line  # slow to load

    language = drivers_language(context)
    function = run.cases.function
    lines = (driver_line(function.name, function.task, case.args, language) for case in failed)
    return tuple(line[:MAX_CALL_TEXT] for line in lines)


def drivers_language(context: Context) -> Language:
    in_python = any(Path(driver).suffix == ".py" for driver in context.assignment.drivers)
    return "python" if in_python else "octave"


def withheld_helpers(context: Context, run: PartRun) -> Iterator[Note]:
    """A note on each function that the answer lacks, and that the instructor has but kept back."""
    errors = (outcome.error.message for outcome in run.outcomes if outcome.error)
    for name in sorted({found[1] for found in map(UNDEFINED.match, errors) if found}):
        if name not in context.functions and f"{name}.m" in context.reference.octave.files:
            yield Note(
                NoteKind.NEEDS_PERSON,
                f"It calls {name}, which the assignment has but does not list among its helpers.",
            )
