"""Run an instructor's drivers, and turn their calls into cases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pyported.assignments import Case
from pyported.authoring.case_files import call_text, cases_text
from pyported.authoring.definitions import Definition, reachable
from pyported.authoring.python_handles import with_python_handles
from pyported.cases import Args
from pyported.cases.forms import ArgumentForms
from pyported.cases.own import MAX_ELEMENTS, OwnCases, own_cases
from pyported.cases.solution import Solution
from pyported.recording import RecordedCall
from pyported.recording.tasks import record_tasks
from pyported.runners import Failure, Program, Runner

MAX_SHOWN = 5  # of the calls that cannot be cases
MAX_CALL_TEXT = 100


@dataclass
class DriverCalls:
    """What some drivers did."""

    program: Program  # the files that they and the solutions need
    calls: dict[str, list[RecordedCall]] = field(default_factory=dict)  # by function
    unrecorded: Counter[str] = field(default_factory=Counter)  # of their own calls, by function
    stops: dict[str, Failure] = field(default_factory=dict)  # by driver


def run_drivers(
    runner: Runner,
    files: Mapping[str, bytes],
    drivers: Iterable[str],
    definitions: Sequence[Definition],
    seconds: float,
) -> DriverCalls:
    """Record the calls that ``drivers``, which are among ``files``, make to these functions."""
    starts = [*drivers, *(definition.file for definition in definitions)]
    ran = DriverCalls(Program(definitions[0].language, reachable(files, starts)))
    tasks = {definition.name: definition.task for definition in definitions}
    for driver in drivers:
        log = record_tasks(runner, ran.program, driver, tasks, seconds)
        ran.unrecorded.update(log.counts)
        for name, made in log.calls.items():
            ran.calls.setdefault(name, []).extend(made)
            ran.unrecorded[name] -= sum(bool(call.site) for call in made)
        if log.failure:
            ran.stops[driver] = log.failure
    return ran


def stop_note(driver: str, failure: Failure, with_line: bool = True) -> str:
    place = f" at line {failure.line}" if failure.line and with_line else ""
    cause = failure.message.strip().partition("\n")[0].rstrip(".")
    return f"{driver} stopped{place}: {cause}."


def shown(definition: Definition, args: Args) -> str:
    """The call, cut short if it is long."""
    text = call_text(definition, args)
    return text if len(text) <= MAX_CALL_TEXT else f"{text[:MAX_CALL_TEXT]}..."


def fault_notes(definition: Definition, own: OwnCases) -> list[str]:
    """A sentence on each of the first few calls that cannot be cases."""
    notes = [
        f"Left out {shown(definition, args)}, as {reason.strip().rstrip('.')}."
        for args, reason in own.faults[:MAX_SHOWN]
    ]
    if len(own.faults) > MAX_SHOWN:
        notes.append(f"Left out {len(own.faults) - MAX_SHOWN} more calls for such reasons.")
    return notes


def size_notes(own: OwnCases, kept: int, unrecorded: int) -> Iterator[str]:
    """Sentences on the calls that were too many, too large or no data. ``kept`` became cases."""
    if dropped := len(own.kept) + len(own.repeated) - kept:
        yield (
            f"Left out {dropped} of the calls that a loop makes, as they catch no small change to "
            "the solution that the others miss."
        )
    if own.untried:
        yield f"Left out {own.untried} of the calls that a loop makes, as they are large."
    if own.too_large:
        yield f"Left out {len(own.too_large)} calls with over {MAX_ELEMENTS:,} numbers."
    if unrecorded > 0:
        yield (
            f"Left out {unrecorded} calls that could not be recorded: too many or too large, with "
            "an object as an argument, or with a keyword-only one."
        )


def replayed_calls(
    solution: Solution, calls: Sequence[RecordedCall], known: Iterable[Case] = ()
) -> OwnCases:
    """The calls as cases. A handle that is in one of the ``known`` cases keeps its Python text."""
    return own_cases(solution, with_python_handles(solution, calls, known))


def cases_file(
    definition: Definition, cases: Sequence[Case], digest: str, notes: Sequence[str]
) -> bytes:
    """The contents of the function's file in cases/."""
    return cases_text(_for_both_languages(definition, cases), digest, notes).encode()


def _for_both_languages(definition: Definition, cases: Sequence[Case]) -> list[Case]:
    """An Octave function's cases in forms that suit Python answers too. Python's are exact."""
    if definition.language == "python":
        return list(cases)
    forms = ArgumentForms([RecordedCall(case.args, ()) for case in cases if not case.edge])
    return [case.with_args(forms.arguments(case.args)) for case in cases]
