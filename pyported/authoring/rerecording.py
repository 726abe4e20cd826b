"""Write the cases of a draft again, after its drivers or its solutions have changed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from runpy import run_path

from pyported.assignments import Assignment, Case, Function
from pyported.assignments.error_location import located_errors
from pyported.authoring import case_files
from pyported.authoring.definitions import Definition, graded_definitions
from pyported.authoring.driver_calls import (
    DriverCalls,
    cases_file,
    fault_notes,
    replayed_calls,
    run_drivers,
    size_notes,
    stop_note,
)
from pyported.authoring.materials import Materials, with_drivers
from pyported.authoring.search import needed_from_loops
from pyported.cases.limits import TaskLimits
from pyported.cases.own import OwnCases
from pyported.cases.select import Selector
from pyported.cases.solution import Solution
from pyported.errors import AssignmentError
from pyported.files.text import decode_text
from pyported.files.whole_file import write_whole
from pyported.recording.driver import SECONDS
from pyported.runners import Runner


def record_again(
    assignment: Assignment, runner: Runner, stale: Mapping[str, Path], digest: str
) -> None:
    """Run the drivers and the drafted calls, and write the ``stale`` files of cases, by function.

    Raises AssignmentError, and writes nothing, if a call is lost that was not lost before.
    """
    folder = assignment.folder
    drivers = [folder / path for path in assignment.drivers]
    suffix = drivers[0].suffix
    drafted = [
        path
        for path in [folder / case_files.TESTS / f"{case_files.DRAFTED}{suffix}"]
        if path.exists()
    ]
    folders = [folder / place for place in (*assignment.solutions, *assignment.helpers)]
    folders = [path for path in (*folders, *(driver.parent for driver in drivers)) if path.is_dir()]
    files = with_drivers(Materials(folders, suffix), [*drivers, *drafted])
    found = graded_definitions(assignment, suffix)
    if missing := stale.keys() - found.keys():
        raise AssignmentError(f"{folder}: no {suffix} solution defines {min(missing)}")
    definitions = list(found.values())
    seconds = max(SECONDS, *(function.seconds for function in assignment.functions))
    own, fresh = (
        run_drivers(runner, files, [path.name for path in paths], definitions, seconds)
        for paths in (drivers, drafted)
    )
    rewritten = {}
    for function in assignment.functions:
        if path := stale.get(function.name):
            recording = _Recording(runner, function, found[function.name], path)
            rewritten[path] = recording.contents(own, fresh, digest)
    for path, data in rewritten.items():
        write_whole(path, data, replace=True)


class _Recording:
    """One function's new file of cases."""

    def __init__(
        self, runner: Runner, function: Function, definition: Definition, path: Path
    ) -> None:
        self.runner = runner
        self.function = function
        self.definition = definition
        self.path = path
        self.old_text = decode_text(path.read_bytes())
        with located_errors(path):
            self.old_cases: Sequence[Case] = run_path(str(path)).get("RECORDED", ())
        self.notes: list[str] = []

    def contents(self, by_drivers: DriverCalls, drafted: DriverCalls, digest: str) -> bytes:
        name = self.function.name
        solution = Solution(self.runner, by_drivers.program, self.definition.file, self.function)
        own = self.replayed(solution, by_drivers)
        if not own.every:
            raise AssignmentError(f"{self.path.parents[1]}: the drivers no longer call {name}")
        cases = [each.case for each in (*own.kept, *needed_from_loops(solution, own))]
        self.notes += size_notes(own, len(cases), by_drivers.unrecorded[name])
        # What counts as an edge case follows from the instructor's calls as they now are.
        limits = TaskLimits(solution, own.every)
        selector = Selector(known=(each.case.args for each in (*own.kept, *own.repeated)))
        solution = Solution(self.runner, drafted.program, self.definition.file, self.function)
        for case, values in self.replayed(solution, drafted, only_outermost=True).kept:
            if selector.is_new(case.args):
                cases.append(limits.case(case.args, values))
        return cases_file(self.definition, cases, digest, self.notes)

    def replayed(
        self, solution: Solution, ran: DriverCalls, only_outermost: bool = False
    ) -> OwnCases:
        for driver, failure in ran.stops.items():
            self.require_known(
                stop_note(driver, failure, with_line=False), stop_note(driver, failure)
            )
        calls = [c for c in ran.calls.get(self.function.name, ()) if c.site or not only_outermost]
        own = replayed_calls(solution, calls, self.old_cases)
        for note in fault_notes(self.definition, own):
            self.require_known(note, note)
        return own

    def require_known(self, note: str, message: str) -> None:
        """A loss that ``init`` reported may stay. A new one must not pass unseen."""
        if case_files.as_comment(note) not in self.old_text:
            tests = self.path.parents[1] / case_files.TESTS
            raise AssignmentError(f"{tests}: {message} Correct that call, or delete it.")
        self.notes.append(note)
