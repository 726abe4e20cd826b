"""The commands ``check``, ``grade``, ``migrate`` and ``verify``, as functions that return records.

They print nothing, set no signal handler, and may be called from any thread. All of them raise:

- ArgumentError, if an argument is out of range.
- InputError, if a file or folder is missing, unreadable or past a limit, or if a file that
  pyported did not write is in the way of the output. AssignmentError is one such error.
- SetupError, if Octave or the sandbox is missing.
- OSError, if the system refuses a read or a write.

A wrong answer, or a translation that differs, is no error: it is in the record.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pyported.cores import usable_cores
from pyported.errors import ArgumentError, InputError
from pyported.report.class_results import ClassResults, StudentResult
from pyported.report.migration import FileSummary, Migration
from pyported.report.terminal import CheckResult
from pyported.syntax.dialect import DIALECT_NAMES, Dialect

if TYPE_CHECKING:
    from pyported.assignments import Assignment
    from pyported.runners import Runner

__all__ = [
    "CheckResult",
    "ClassResults",
    "FileSummary",
    "Migration",
    "StudentResult",
    "check",
    "grade",
    "migrate",
    "verify",
]

StrPath: TypeAlias = str | os.PathLike[str]

MOST_POINTS = 1_000_000
MOST_SECONDS = 86_400

# Each function imports what it alone needs, so that no command waits for the others' code.


def check(
    path: StrPath,
    assignment: StrPath | None = None,
    *,
    strict: bool = False,
    seed: int | None = None,
    octave: StrPath | None = None,
    trusted: bool = False,
) -> CheckResult:
    """Check one student's code against the reference, and name the mistake.

    Args:
        path: A folder, a zip, or one ``.m`` file, ``.py`` file or notebook.
        assignment: "ex1" to "ex8", or an assignment's folder. A Path is always a folder.
            By default, the built-in exercise that the code answers.
        strict: Let edge cases cost points.
        seed: Draw the cases from this seed, not the assignment's.
        octave: The Octave to use. By default $OCTAVE_EXECUTABLE, else the one on the PATH.
        trusted: Run the code without a sandbox, with all your own rights.

    Raises:
        RunnerError: pyported or Octave failed, so nothing was scored.
    """
    from pyported.authoring.refresh import refresh_cases
    from pyported.check import Checker, Submission
    from pyported.course import open_assignment
    from pyported.course.detection import exercises_answered
    from pyported.files.tree import read_tree
    from pyported.results import Note, NoteKind
    from pyported.runners import Runner

    _require_whole("seed", seed, least=0)
    tree = read_tree(_existing(path))
    submission = Submission(tree.files)
    assignment = assignment or _only_exercise(path, exercises_answered(submission), tree.problems)
    loaded = open_assignment(assignment)
    with Runner(octave, trusted) as runner:
        refresh_cases(loaded, runner)
        result = Checker(loaded, runner, seed, strict, explains=True).check(submission)
    unread = (Note(NoteKind.NEEDS_PERSON, problem) for problem in tree.problems)
    return replace(CheckResult(**vars(result)), notes=(*result.notes, *unread))


def grade(
    source: StrPath | None,
    assignment: StrPath,
    output: StrPath,
    *,
    gradebook: StrPath | None = None,
    column: str | None = None,
    out_of: float | None = None,
    replace_grades: bool = False,
    lms: str | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    strict: bool | None = None,
    student: str | None = None,
    octave: StrPath | None = None,
    trusted: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> ClassResults:
    """Grade a class, from the LMS download to the gradebook.

    ``output`` keeps the class. A later call adds its download to that class, grades only what has
    changed, and applies ``overrides.csv``. It keeps the last ``gradebook``, ``seed`` and ``strict``
    unless it is given others. ``assignment``, ``octave`` and ``trusted`` are as for ``check``.

    Args:
        source: An LMS's bulk download, zipped or not, or a folder with a folder for each student.
            None adds nobody to the class.
        output: The folder for the grades, the feedback and the report.
        gradebook: Your LMS's export. The file to upload goes to ``output``.
        column: The title of the gradebook's column, if it is not plain which.
        out_of: Scale the gradebook's grades to this, not to the column's maximum.
        replace_grades: Replace grades that the column already has.
        lms: The download's layout, such as "canvas". By default it is recognised.
        jobs: How many worker processes to run. By default, one a core.
        seed: Draw the cases from this seed. By default ``output``'s, else one no student can know.
        strict: Let edge cases cost points.
        student: Grade again only the student with this id or name, and return only their results.
        progress: Called with the number of submissions done and the number in all.
    """
    from pyported.grade.pool import WorkerPool

    _require_whole("seed", seed, least=0)
    _require_whole("jobs", jobs, least=1)
    _require_positive("out_of", out_of, most=MOST_POINTS)
    if not gradebook and (column or out_of or replace_grades):
        raise ArgumentError("--column, --out-of and --replace-grades need --gradebook")
    export = _existing_file(gradebook) if gradebook else None
    download = None if source is None else _existing(source)
    chosen = None if student is None else str(student)
    with WorkerPool(jobs or usable_cores()) as pool:
        if download and not chosen:
            pool.start_early()  # so that they load at the same time as the imports below
        from pyported.authoring.refresh import refresh_cases
        from pyported.course import open_assignment
        from pyported.grade.run import GradebookRequest, GradingRequest, grade_class
        from pyported.grade.worker import GradingSettings
        from pyported.runners import Runner

        book = GradebookRequest(export, column, out_of, replace_grades) if export else None
        loaded = open_assignment(assignment)
        with Runner(octave, trusted) as runner:
            refresh_cases(loaded, runner)
        return grade_class(
            GradingRequest(download, Path(output), lms, book, strict, chosen),
            loaded,
            GradingSettings(loaded.folder, loaded.course, seed, bool(strict), octave, trusted),
            pool,
            progress or _ignore,
        )


def migrate(
    source: StrPath,
    output: StrPath,
    assignment: StrPath | None = None,
    *,
    scripts: StrPath | Iterable[StrPath] = (),
    calls: str | Iterable[str] = (),
    functions_only: bool = False,
    notebook: bool = False,
    starter: bool = False,
    dialect: Dialect | None = None,
    answers: str | Iterable[str] = (),
    seconds: float = 120,
    seed: int = 0,
    octave: StrPath | None = None,
    trusted: bool = False,
    progress: Callable[[str], object] | None = None,
) -> Migration:
    """Translate Octave code to NumPy, and compare the two by running them.

    ``octave`` and ``trusted`` are as for ``check``.

    Args:
        source: A ``.m`` file, a folder or a zip.
        output: The folder for the Python, its tests and the report.
        assignment: Take inputs from "ex1" to "ex8", or from an assignment's folder.
        scripts: Take inputs from these scripts' calls. By default, from the folder's scripts.
        calls: Take inputs from these calls, written in Octave, such as ``"f([1 2 3])"``.
        functions_only: Leave out scripts, and what the assignment's functions do not need.
        notebook: Write scripts as Jupyter notebooks.
        starter: Also write the students' version, to the folder ``starter`` in ``output``.
        dialect: Read the code as "matlab", "octave" or "octave-7", where those differ.
        answers: What to type at each call of ``input``, in order.
        seconds: How long Octave may compute for one script.
        seed: Draw inputs from this seed.
        progress: Called with a few words as each step begins, perhaps from several threads.

    Raises:
        RunnerError: The process that runs Octave or Python failed.
    """
    source = _existing(source)
    options = _checked_options(scripts, calls, functions_only, answers, seconds, seed, dialect)
    with _own_code_runner(octave, trusted) as runner:
        from pyported.migrate.pipeline import MigrationSettings
        from pyported.migrate.project import migrate_source

        settings = MigrationSettings(
            _opened(assignment), notebook=notebook, starter=starter, **options
        )
        return migrate_source(runner, source, Path(output), settings, progress or _ignore)


def verify(
    source: StrPath,
    python: StrPath,
    assignment: StrPath | None = None,
    *,
    output: StrPath = "verification",
    scripts: StrPath | Iterable[StrPath] = (),
    calls: str | Iterable[str] = (),
    functions_only: bool = False,
    dialect: Dialect | None = None,
    answers: str | Iterable[str] = (),
    seconds: float = 120,
    seed: int = 0,
    octave: StrPath | None = None,
    trusted: bool = False,
    progress: Callable[[str], object] | None = None,
) -> Migration:
    """Compare Python that anyone wrote with its Octave original, by running both.

    The other arguments and the errors are as for ``migrate``.

    Args:
        python: The port: a folder, a zip or one file. It is only read.
        output: The folder for the report and the tests.
    """
    source, python = _existing(source), _existing(python)
    options = _checked_options(scripts, calls, functions_only, answers, seconds, seed, dialect)
    with _own_code_runner(octave, trusted) as runner:
        from pyported.migrate.pipeline import MigrationSettings
        from pyported.migrate.port_pipeline import verify_port

        settings = MigrationSettings(_opened(assignment), **options)
        return verify_port(runner, source, python, Path(output), settings, progress or _ignore)


def _checked_options(
    scripts: StrPath | Iterable[StrPath],
    calls: str | Iterable[str],
    functions_only: bool,
    answers: str | Iterable[str],
    seconds: float,
    seed: int,
    dialect: Dialect | None,
) -> dict[str, Any]:
    """The settings that ``migrate`` and ``verify`` share."""
    _require_whole("seed", seed, least=0)
    _require_positive("seconds", seconds, most=MOST_SECONDS)
    if dialect not in (None, *DIALECT_NAMES):
        raise ArgumentError(f"dialect must be one of {', '.join(DIALECT_NAMES)}, not {dialect!r}")
    scripts = [scripts] if isinstance(scripts, str | os.PathLike) else scripts
    return {
        "scripts": [_existing_file(script) for script in scripts],
        "calls": [calls] if isinstance(calls, str) else list(calls),
        "functions_only": functions_only,
        "answers": [answers] if isinstance(answers, str) else list(map(str, answers)),
        "seconds": seconds,
        "seed": seed,
        "dialect": dialect,
    }


@contextmanager
def _own_code_runner(octave: StrPath | None, trusted: bool) -> Iterator["Runner"]:
    from pyported.runners.shared import SharedRunner

    with SharedRunner(octave, trusted) as runner:
        runner.start("octave")  # while the translator is being imported
        yield runner


def _opened(assignment: StrPath | None) -> "Assignment | None":
    from pyported.course import open_assignment

    return open_assignment(assignment) if assignment else None


def _only_exercise(path: StrPath, found: list[str], problems: Iterable[str]) -> str:
    if len(found) == 1:
        return f"course:{found[0]}"
    if found:
        raise InputError(f"{path} could answer {', '.join(found)}: choose one, as in -a {found[0]}")
    cause = " ".join([*problems, ""])
    raise InputError(
        f"{path} holds no function of ex1..ex8. {cause}For your own assignment, add -a FOLDER."
    )


def _existing(path: StrPath) -> Path:
    if not os.fspath(path) or not Path(path).exists():
        raise InputError(f"{os.fspath(path)!r} does not exist")
    return Path(path)


def _existing_file(path: StrPath) -> Path:
    if _existing(path).is_dir():
        raise InputError(f"{path} is a folder, not a file")
    return Path(path)


def _require_whole(name: str, value: int | None, least: int) -> None:
    if value is not None and not (isinstance(value, int) and value >= least):
        raise ArgumentError(f"{name} must be an int, {least} or more, not {value!r}")


def _require_positive(name: str, value: float | None, most: float) -> None:
    if value is not None and not (isinstance(value, int | float) and 0 < value <= most):
        raise ArgumentError(f"{name} must be above 0 and at most {most:,}, not {value!r}")


def _ignore(*_: object) -> None:
    pass
