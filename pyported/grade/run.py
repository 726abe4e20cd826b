"""From the download to the output folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pyported.assignments import Assignment, load_assignment
from pyported.errors import InputError, SetupError
from pyported.files.output_folder import PRIVATE, OutputFolder
from pyported.grade.listings import listings
from pyported.grade.pool import Pool, usable_cores
from pyported.grade.schedule import Graded, class_seed, grade_all
from pyported.grade.sources import assignment_files, digest, package_files
from pyported.grade.store import Store
from pyported.grade.worker import Settings
from pyported.lms.download import open_download
from pyported.lms.gradebook import Gradebook, read_gradebook
from pyported.lms.model import Download, HandIn, Lms, name_words
from pyported.report import class_files
from pyported.report.class_results import Absentee, Attention, Roll, Row, file_names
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
    output: Path,
    settings: Settings,
    *,
    jobs: int | None = None,
    lms: str | None = None,
    gradebook: GradebookRequest | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Roll:
    """Whatever can be refused is refused before any grading starts."""
    assignment = load_assignment(settings.assignment)
    if _holds_input(output.resolve(), source.resolve(), assignment.folder.resolve()):
        raise InputError(f"{output} holds the input: name a folder of its own for the output")
    book = gradebook and read_gradebook(
        gradebook.path, assignment.name, gradebook.column, gradebook.out_of
    )
    elsewhere = [source, output, assignment.folder, *([gradebook.path] if gradebook else [])]
    with (
        open_download(source, lms=lms, without=elsewhere) as (system, download),
        OutputFolder(output, journal="grade") as folder,
        Store(folder.private) as store,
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

        rows: dict[int, Row] = {}
        progress(0, len(hand_ins))
        with Pool(settings, jobs or usable_cores()) as pool:
            for graded in grade_all(hand_ins, pool, store, salt):
                place = graded.place
                row = rows[place] = _row(hand_ins[place], names[place], stems[place], graded)
                code = listings(graded.result, graded.tree, graded.doubts)
                class_files.write_student(folder, row, code)
                progress(len(rows), len(hand_ins))

        roll = _roll(assignment, seed, system, download, [rows[place] for place in sorted(rows)])
        if gradebook and book:
            roll = _fill_gradebook(roll, folder, gradebook, book, system, hand_ins)
        else:
            roll = replace(roll, attention=[*roll.attention, *_namesakes(roll.rows)])
        class_files.write_class(folder, roll)
        folder.remove_stale()
    return roll


def _holds_input(output: Path, source: Path, assignment: Path) -> bool:
    """The output folder is left out of the download, so a student's folder must never be it."""
    is_new_to_us = output.is_dir() and not (output / PRIVATE).exists()
    is_someones = output.is_relative_to(source) and is_new_to_us and any(output.iterdir())
    return is_someones or output in (source, assignment)


def _fingerprint(assignment: Assignment, settings: Settings, without: Sequence[Path]) -> str:
    """All that a result depends on, beside the submission."""
    octave = ""
    with suppress(SetupError):
        executable = find_octave(settings.octave).executable
        octave = f"{executable} {executable.stat().st_size}"
    choices = f"{assignment.name} {settings.seed} {settings.strict} {octave}"
    return digest(assignment_files(assignment, without), digest(package_files(), choices))


def _row(hand_in: HandIn, name: str, stem: str, graded: Graded) -> Row:
    return Row(
        hand_in.id,
        name,
        stem,
        graded.result,
        late=hand_in.late,
        submitted=hand_in.submitted,
        doubts=graded.doubts,
        remarks=graded.remarks,
        reused=graded.reused,
    )


def _roll(
    assignment: Assignment, seed: int, system: Lms, download: Download, rows: list[Row]
) -> Roll:
    return Roll(
        assignment.name,
        assignment.title,
        [(part.name, part.points) for function in assignment.functions for part in function.parts],
        seed,
        system.TITLE,
        rows,
        attention=[Attention(row, doubt) for row in rows for doubt in row.doubts],
        unattributed=[entry.path for entry in download.unattributed],
    )


def _namesakes(rows: Sequence[Row]) -> Iterator[Attention]:
    counts = Counter(name_words(row.name) for row in rows)
    anonymous = len(counts) == 1 and len(rows) > 2
    for row in rows:
        if (count := counts[name_words(row.name)]) > 1 and not anonymous:
            yield Attention(row, f"{count} students have this name: enter their grades by id")


def _fill_gradebook(
    roll: Roll,
    folder: OutputFolder,
    request: GradebookRequest,
    book: Gradebook,
    system: Lms,
    hand_ins: Sequence[HandIn],
) -> Roll:
    scores = [row.score for row in roll.rows]
    filled = book.fill(system, hand_ins, scores, roll.max_score, replace=request.replace)
    folder.write(request.output, filled.contents)
    where = f"the column {book.column.title!r}, out of {book.maximum or roll.max_score:g}"
    problems = [Attention(roll.rows[place], problem) for place, problem in filled.problems]
    return replace(
        roll,
        attention=[*roll.attention, *problems],
        absent=[Absentee(member.known_as, member.name) for member in filled.absent],
        gradebook=f"{filled.written} written to {where}",
    )
