"""From the download to the output folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pyported.assignments import Assignment
from pyported.errors import InputError, SetupError
from pyported.files.output_folder import PRIVATE, OutputFolder
from pyported.grade.listings import listings
from pyported.grade.pool import WorkerPool, usable_cores
from pyported.grade.schedule import class_seed, grade_all
from pyported.grade.sources import assignment_files, digest, package_files
from pyported.grade.store import ResultStore
from pyported.grade.worker import GradingSettings
from pyported.lms.download import open_download
from pyported.lms.gradebook import Gradebook, read_gradebook
from pyported.lms.model import HandIn, Lms, name_words
from pyported.report import class_files
from pyported.report.class_results import (
    Absentee,
    Attention,
    ClassResults,
    StudentResult,
    file_names,
)
from pyported.runners import find_octave


@dataclass(frozen=True)
class GradebookRequest:
    path: Path
    column: str | None = None
    out_of: float | None = None
    replace: bool = False  # the grades that are already in the column

    @property
    def output(self) -> str:
        return f"gradebook{self.path.suffix or '.csv'}"


def grade_class(
    source: Path,
    assignment: Assignment,
    output: Path,
    settings: GradingSettings,
    *,
    jobs: int | None = None,
    lms: str | None = None,
    gradebook: GradebookRequest | None = None,
    progress: Callable[[int, int], object],
) -> ClassResults:
    """Grade the download ``source``, and write the reports into the folder ``output``.

    The gradebook and the output folder are checked first, so that their errors waste no grading.
    """
    if _holds_input(output.resolve(), source.resolve(), assignment.folder.resolve()):
        raise InputError(f"{output} holds the input: name a folder of its own for the output")
    book = gradebook and read_gradebook(
        gradebook.path, assignment.name, gradebook.column, gradebook.out_of
    )
    elsewhere = [source, output, assignment.folder, *([gradebook.path] if gradebook else [])]
    with (
        open_download(source, lms=lms, without=elsewhere) as (system, download),
        OutputFolder(output, journal="grade") as folder,
        ResultStore(folder.private) as store,
    ):
        hand_ins = download.hand_ins
        names = book.names(system, hand_ins) if book else [hand_in.name for hand_in in hand_ins]
        stems = file_names([(hand_in.name, hand_in.id) for hand_in in hand_ins])
        folder.check([*class_files.names(stems), *([gradebook.output] if gradebook else [])])
        seed = settings.seed if settings.seed is not None else store.seed
        seed = class_seed(hand_ins) if seed is None else seed
        store.keep_seed(seed)
        settings = replace(settings, seed=seed)
        salt = _fingerprint(assignment, settings, elsewhere)

        students: dict[int, StudentResult] = {}
        progress(0, len(hand_ins))
        with WorkerPool(settings, jobs or usable_cores()) as pool:
            for reviewed in grade_all(hand_ins, pool, store, salt):
                place, hand_in = reviewed.place, hand_ins[reviewed.place]
                student = students[place] = StudentResult(
                    hand_in.id,
                    names[place],
                    stems[place],
                    reviewed.result,
                    late=hand_in.late,
                    submitted=hand_in.submitted,
                    doubts=reviewed.doubts,
                    remarks=reviewed.remarks,
                    reused=reviewed.reused,
                )
                code = listings(reviewed.result, reviewed.tree, reviewed.doubts)
                class_files.write_student(folder, student, code)
                progress(len(students), len(hand_ins))

        in_order = [students[place] for place in sorted(students)]
        graded = ClassResults(
            assignment.name,
            assignment.title,
            [(part.name, part.points) for each in assignment.functions for part in each.parts],
            seed,
            system.TITLE,
            in_order,
            attention=[Attention(each, doubt) for each in in_order for doubt in each.doubts],
            unattributed=[entry.path for entry in download.unattributed],
            output=output,
        )
        if gradebook and book:
            graded = _fill_gradebook(graded, folder, gradebook, book, system, hand_ins)
        else:
            graded = replace(graded, attention=[*graded.attention, *_namesakes(graded.students)])
        class_files.write_class(folder, graded)
        folder.remove_stale()
    return graded


def _holds_input(output: Path, source: Path, assignment: Path) -> bool:
    """The output folder is not read as part of the download, so it must hold nobody's work."""
    is_new_to_us = output.is_dir() and not (output / PRIVATE).exists()
    is_someones = output.is_relative_to(source) and is_new_to_us and any(output.iterdir())
    return is_someones or output in (source, assignment)


def _fingerprint(assignment: Assignment, settings: GradingSettings, without: Sequence[Path]) -> str:
    """A digest of all that a result depends on, other than the submission."""
    octave = ""
    with suppress(SetupError):
        executable = find_octave(settings.octave).executable
        octave = f"{executable} {executable.stat().st_size}"
    choices = f"{assignment.name} {settings.seed} {settings.strict} {octave}"
    return digest(assignment_files(assignment, without), digest(package_files(), choices))


def _namesakes(students: Sequence[StudentResult]) -> Iterator[Attention]:
    counts = Counter(name_words(student.name) for student in students)
    anonymous = len(counts) == 1 and len(students) > 2
    for student in students:
        if (count := counts[name_words(student.name)]) > 1 and not anonymous:
            yield Attention(student, f"{count} students have this name: enter their grades by id")


def _fill_gradebook(
    graded: ClassResults,
    folder: OutputFolder,
    request: GradebookRequest,
    book: Gradebook,
    system: Lms,
    hand_ins: Sequence[HandIn],
) -> ClassResults:
    scores = [student.score for student in graded.students]
    filled = book.fill(system, hand_ins, scores, graded.max_score, replace=request.replace)
    folder.write(request.output, filled.contents)
    where = f"the column {book.column.title!r}, out of {book.maximum or graded.max_score:g}"
    problems = [Attention(graded.students[place], problem) for place, problem in filled.problems]
    return replace(
        graded,
        attention=[*graded.attention, *problems],
        absent=[Absentee(member.known_as, member.name) for member in filled.absent],
        gradebook=folder.path / request.output,
        gradebook_summary=f"{filled.written} written to {where}",
    )
