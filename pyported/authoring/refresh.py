"""Keep a draft's cases in step with its drivers."""

from pyported.assignments import Assignment
from pyported.errors import AssignmentError
from pyported.files.own_files import list_files, read_file
from pyported.files.tree import MAX_FILES
from pyported.runners import Runner


def refresh_cases(assignment: Assignment, runner: Runner) -> None:
    """If the tests or the solutions have changed, record their calls again and rewrite cases/.

    Call it before any case is drawn. Raises AssignmentError if a new call cannot be a case.
    """
    if not assignment.drivers:
        return
    from pyported.authoring.case_files import MADE_FROM, cases_path  # slow to load

    for driver in assignment.drivers:
        if not (assignment.folder / driver).is_file():
            raise AssignmentError(
                f"the driver {driver} is not in {assignment.folder}: "
                "put it there, or take it off the list"
            )
    digest = _digest(assignment)
    stale = {}
    for function in assignment.functions:
        path = assignment.folder / cases_path(function.name)
        text = read_file(path) if path.is_file() else b""
        if MADE_FROM.encode() in text and digest.encode() not in text:
            stale[function.name] = path
    if stale:
        from pyported.authoring.rerecording import record_again  # slow to load

        record_again(assignment, runner, stale, digest)


def _digest(assignment: Assignment) -> str:
    from pyported.authoring.case_files import TESTS, digest_of

    folder = assignment.folder
    paths = {folder / driver for driver in assignment.drivers}
    for place in (TESTS, *assignment.solutions, *assignment.helpers):
        paths.update(
            list_files(folder / place, MAX_FILES, ()).values() if (folder / place).is_dir() else ()
        )
    code_and_data = [path for path in paths if path.suffix != ".pyc"]
    return digest_of([(path.name, read_file(path)) for path in code_and_data], assignment.drivers)
