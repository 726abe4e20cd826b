"""From the download to the output folder, by way of the class that the folder holds."""

import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pyported.assignments import Assignment
from pyported.errors import InputError
from pyported.files.output_folder import PRIVATE, OutputFolder
from pyported.grade import batches, decide, uploads
from pyported.grade.class_store import (
    FileStore,
    GradebookChoice,
    StoredClass,
    Work,
    load_class,
    save_class,
)
from pyported.grade.directory import Directory
from pyported.grade.first_release import read_released_class
from pyported.grade.listings import language_of, student_files
from pyported.grade.overrides import Overrides, offer_file, read_overrides
from pyported.grade.pool import WorkerPool
from pyported.grade.schedule import class_seed, grade_all
from pyported.grade.sources import digest, fingerprint, release_digest
from pyported.grade.store import ResultStore
from pyported.grade.worker import GradingSettings
from pyported.lms.download import SYSTEMS, layout_of, open_download, require_known
from pyported.lms.feedback_zip import UPLOAD_PLACES
from pyported.lms.gradebook import Gradebook, parse_gradebook
from pyported.lms.table import read_table_bytes
from pyported.report import class_files
from pyported.report.class_results import FEEDBACK_ZIP, OVERRIDES, ClassResults


@dataclass(frozen=True)
class GradebookRequest:
    path: Path
    column: str | None = None
    out_of: float | None = None
    replace: bool = False  # the grades that are already in the column


@dataclass(frozen=True)
class GradingRequest:
    """What one run is asked to do. Whatever is None stays as the folder's class has it."""

    source: Path | None
    output: Path
    lms: str | None = None
    gradebook: GradebookRequest | None = None
    strict: bool | None = None
    student: str | None = None  # the only one to grade


def grade_class(
    request: GradingRequest,
    assignment: Assignment,
    settings: GradingSettings,
    pool: WorkerPool,
    progress: Callable[[int, int], object],
) -> ClassResults:
    """Join the download to the folder's class, grade what has changed, and write every report.

    The gradebook, the overrides and the output folder are checked first, so that their errors
    waste no grading. After any InputError the reports and the class are as they were.
    """
    require_known(request.lms)
    source, output = request.source, request.output
    if _holds_input(output.resolve(), source and source.resolve(), assignment.folder.resolve()):
        raise InputError(f"{output} holds the input: name a folder of its own for the output")
    if not (source or (output / PRIVATE).is_dir()):
        raise InputError(f"{output} holds no class yet: name the download to grade")
    with (
        OutputFolder(output, journal="grade") as folder,
        ResultStore(folder.private) as store,
        FileStore(folder.private) as files,
    ):
        run = _Run(request, assignment, folder, store, files)
        book = run.choose_gradebook()
        run.join_download(book)
        overrides = run.read_decisions(book)
        run.check_folder()
        run.grade(settings, pool, progress)
        return run.publish(book, overrides)


class _Run:
    """The steps of one run, in their order. Each leaves the class so far in ``stored``."""

    def __init__(
        self,
        request: GradingRequest,
        assignment: Assignment,
        folder: OutputFolder,
        store: ResultStore,
        files: FileStore,
    ) -> None:
        self.request, self.assignment = request, assignment
        self.folder, self.store, self.files = folder, store, files
        self.parts = [(part.name, part.points) for f in assignment.functions for part in f.parts]
        self.before = load_class(folder) or read_released_class(folder, store, files)
        _refuse_another_assignment(self.before, assignment, folder.path)
        given = [request.source, request.gradebook and request.gradebook.path]
        inputs = {*self.before.inputs, *(str(path.resolve()) for path in given if path)}
        self.stored = replace(
            self.before,
            assignment=assignment.name,
            functions=tuple(function.name for function in assignment.functions),
            strict=self.before.strict if request.strict is None else request.strict,
            inputs=tuple(sorted(inputs)),
        )
        self.batch: list[Work] = []
        self.replaced: list[str] = []
        self.absent: list[Work] = []  # those who handed in nothing, but have an override
        self.chosen = ""  # the stem of the only student to grade
        self.reused: set[str] = set()
        self.news: list[str] = []
        self.seed = 0

    def choose_gradebook(self) -> Gradebook | None:
        """The given export, else the last one. A new export keeps the last column and scale."""
        given, last = self.request.gradebook, self.before.gradebook
        if not given:
            return self._open_gradebook(last) if last else None
        export = self.files.put(read_table_bytes(given.path))
        choice = GradebookChoice(str(given.path), export, given.column, given.out_of, given.replace)
        if last and given.column is None:
            with suppress(InputError):  # this export may not have that column
                out_of = given.out_of or last.out_of
                return self._open_gradebook(replace(choice, column=last.column, out_of=out_of))
        return self._open_gradebook(choice)

    def _open_gradebook(self, choice: GradebookChoice) -> Gradebook:
        names = self.assignment.name, self.assignment.title
        export = self.files.get(choice.export)
        book = parse_gradebook(export, choice.name, names, choice.column, choice.out_of)
        self.stored = replace(self.stored, gradebook=replace(choice, column=book.heading))
        return book

    def join_download(self, book: Gradebook | None) -> None:
        works = (
            self._read_download(self.request.source) if self.request.source else self.before.works
        )
        joined = batches.join(works, self.batch, self.files, book)
        if not joined.works:
            raise InputError(f"{self.folder.path} holds no class yet: name the download to grade")
        works, self.replaced = joined.works, joined.replaced
        if self.request.student is not None:
            self.chosen = _directory(works, book).find(self.request.student)
            others = [work for work in self.before.works if work.stem != self.chosen]
            works = batches.in_order([*others, *(w for w in works if w.stem == self.chosen)])
        elif joined.outdated:
            self.news.append(
                f"{len(joined.outdated)} in this download have handed in again since, and keep "
                "their later work."
            )
        sources = {work.source for work in works}
        strays = {path: own for path, own in self.stored.unattributed.items() if path in sources}
        self.stored = replace(self.stored, works=tuple(works), unattributed=strays)

    def _read_download(self, source: Path) -> Sequence[Work]:
        """Read the batch, and return the works that it joins."""
        path, lms = str(source.resolve()), self.request.lms
        elsewhere = [self.folder.path, self.assignment.folder, *map(Path, self.stored.inputs)]
        files_only = [each for each in elsewhere if str(each) not in self.before.layouts]
        named = lms or self.before.layouts.get(path) or None
        with open_download(source, lms=named, without=files_only) as (system, download):
            self.batch = [batches.read_work(each, path, self.files) for each in download.hand_ins]
        strays = [entry.path for entry in download.unattributed]
        self.stored = replace(
            self.stored,
            layouts={**self.stored.layouts, path: named or ""},
            unattributed={**self.stored.unattributed, path: strays},
        )
        # --lms corrects a download that was misread, whose supposed students never existed.
        return [
            work
            for work in self.before.works
            if not (lms and work.source == path and work.hand_in.layout != layout_of(system))
        ]

    def read_decisions(self, book: Gradebook | None) -> Overrides:
        absent = decide.absentees(self.stored.works, book)
        self.directory = _directory([*self.stored.works, *absent], book)
        overrides = read_overrides(self.folder.path, self.assignment, self.directory)
        named = {row.student for row in overrides.rows}
        self.absent = [work for work in absent if work.stem in named]
        return overrides

    def check_folder(self) -> None:
        stems = [work.stem for work in (*self.stored.works, *self.absent)]
        others = [self.stored.gradebook.output] if self.stored.gradebook else []
        if self._layout() in UPLOAD_PLACES:
            others.append(FEEDBACK_ZIP)
        try:
            self.folder.check([*class_files.names(stems), *others])
        except InputError as error:
            advice = f"Grades and comments of your own go in {self.folder.path / OVERRIDES}"
            raise InputError(f"{error}. {advice}") from None
        if not self.before.works and (lost := class_files.other_students(self.folder, stems)):
            raise InputError(
                f"{self.folder.path} has the feedback of {lost[0]}, but no record of the class: "
                "grade the whole class's download first, or choose another output folder"
            )

    def grade(
        self, settings: GradingSettings, pool: WorkerPool, progress: Callable[[int, int], object]
    ) -> None:
        works = {work.stem: work for work in self.stored.works}
        seed = self.store.seed if settings.seed is None else settings.seed
        self.seed = class_seed(self.batch, self.files) if seed is None else seed
        settings = replace(settings, seed=self.seed, strict=self.stored.strict)
        due = [w for w in works.values() if w.complete and self.chosen in ("", w.stem)]
        self.reused = works.keys() - {work.stem for work in due}
        for stem in self.reused:
            works[stem] = self._kept(works[stem])
        if self.chosen in self.reused:
            raise InputError("release 0.1.0 did not keep this student's files: name their download")
        elsewhere = [self.folder.path, self.assignment.folder, *map(Path, self.stored.inputs)]
        salt = fingerprint(self.assignment, settings, elsewhere)
        self.store.keep_seed(self.seed)
        progress(0, len(due))
        languages = {language_of(path, work) for work in due for path in work.files}
        with pool.grading(settings), ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(class_files.load_page_makers, languages)
            finished = grade_all(due, self.files, pool, self.store, salt, afresh=[self.chosen])
            for done, (work, reused) in enumerate(finished, start=1):
                works[work.stem] = work
                if reused:
                    self.reused.add(work.stem)
                progress(done, len(due))
        _refuse_another_download(
            [works[stem] for stem in self.replaced if stem in works], self.stored
        )
        self.stored = replace(self.stored, works=tuple(works.values()))

    def _kept(self, work: Work) -> Work:
        """Work that this run does not grade. Its result stands only if it is of the same test."""
        result = work.result
        if not result:
            return work
        same_parts = [(part.name, part.max_score) for part in result.parts] == self.parts
        if same_parts and (result.seed, result.strict) == (self.seed, self.stored.strict):
            return work
        if self.chosen:
            raise InputError(
                "the assignment's parts, --seed or --strict have changed, which concerns the "
                "whole class: leave out --student"
            )
        doubt = (
            "it was graded with other parts, another seed or strictness: grade its download again"
        )
        return replace(work, result=None, doubts=(doubt,))

    def publish(self, book: Gradebook | None, overrides: Overrides) -> ClassResults:
        stored, works = self.stored, batches.in_order([*self.stored.works, *self.absent])
        hand_ins = [work.hand_in for work in works]
        students = decide.student_results(
            works, book, self.directory, sum(points for _, points in self.parts), self.reused
        )
        graded = ClassResults(
            self.assignment.name,
            self.assignment.title,
            self.parts,
            self.seed,
            SYSTEMS[self._layout()].TITLE,
            students,
            unattributed=[path for paths in stored.unattributed.values() for path in paths],
            output=self.folder.path,
            news=self.news,
            hints={
                (f.name, each.id): each.hint
                for f in self.assignment.functions
                for each in f.mistakes
            },
        )
        decided, changed = decide.revisions_decided(
            overrides, stored.decided, self.before.works, stored.works
        )
        graded = decide.decide(graded, self.assignment, overrides, stored.decided, changed)
        outputs = {}
        if book and (choice := stored.gradebook):
            graded, outputs[choice.output] = uploads.with_gradebook(
                graded, hand_ins, book, choice.output, choice.replace
            )
        else:
            graded = replace(
                graded, attention=[*graded.attention, *decide.namesakes(graded.students)]
            )
        graded, feedback = uploads.with_feedback_zip(graded, hand_ins, book)

        save_class(self.folder, replace(stored, decided=decided))
        self.folder.write_all(outputs | ({FEEDBACK_ZIP: feedback} if feedback else {}))
        self._write_students(works, graded)
        class_files.write_class(self.folder, graded)
        self.folder.remove_stale()
        offer_file(self.folder.path)
        return graded.only(self.chosen) if self.chosen else graded

    def _layout(self) -> str:
        return uploads.main_layout([work.hand_in for work in self.stored.works])

    def _write_students(self, works: Sequence[Work], graded: ClassResults) -> None:
        """Colouring code takes longer than grading it, so only pages that change are drawn."""
        for work, page in zip(works, class_files.student_pages(graded), strict=True):
            shown = replace(page, student=replace(page.student, reused=False, result=None))
            stamp = digest({}, json.dumps([release_digest(), work, shown], default=vars))
            class_files.write_student(
                self.folder, page, partial(student_files, work, self.files), stamp
            )


def _directory(works: Sequence[Work], book: Gradebook | None) -> Directory:
    """Each student as the download has them, and as the gradebook does."""
    stems = [work.stem for work in works]
    hand_ins = [*(work.hand_in for work in works), *decide.as_in_gradebook(works, book)]
    return Directory(zip(stems * 2, hand_ins, strict=True))


def _holds_input(output: Path, source: Path | None, assignment: Path) -> bool:
    """The output folder is not read as part of the download, so it must hold nobody's work."""
    is_new_to_us = output.is_dir() and not (output / PRIVATE).exists()
    if source and output.is_relative_to(source) and is_new_to_us and any(output.iterdir()):
        return True
    return output in (source, assignment)


def _refuse_another_assignment(stored: StoredClass, assignment: Assignment, output: Path) -> None:
    """An assignment is an edit of the folder's if it has the same name and shares a function."""
    names = {function.name for function in assignment.functions}
    is_renamed = stored.assignment and stored.assignment != assignment.name
    if is_renamed or (stored.functions and names.isdisjoint(stored.functions)):
        raise InputError(
            f"{output} holds the grades of another assignment, {stored.assignment} "
            f"({', '.join(stored.functions)}): choose another output folder"
        )


def _refuse_another_download(replaced: Iterable[Work], stored: StoredClass) -> None:
    """Next week's download, graded as this week's, would take the place of everybody's work."""
    had_answers = [
        work for work in replaced if work.result and work.earlier and work.earlier[-1].answered
    ]
    if len(had_answers) > 1 and not any(map(batches.answered, had_answers)):
        raise InputError(
            "this download seems to be another assignment's: it has no function of "
            f"{stored.assignment} "
            f"for {len(had_answers)} students whose earlier work had. Nothing was changed"
        )
