"""The files that ``grade`` writes: the class page, the grades, and two for each student."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from pyported.files.output_folder import OutputFolder
from pyported.report import class_summary
from pyported.report.class_results import (
    FEEDBACK,
    GRADES,
    INDEX,
    ClassResults,
    StudentResult,
    page_name,
)
from pyported.report.grades_csv import grades_csv
from pyported.report.html import TEMPLATES, render_page


def names(stems: Sequence[str]) -> Iterator[str]:
    """Every file that will be written for students with these file stems."""
    yield from (INDEX, GRADES)
    for stem in stems:
        yield from (page_name(stem), _feedback_name(stem))


def other_students(folder: OutputFolder, stems: Sequence[str]) -> list[str]:
    """The stems, beside these, for which the folder has feedback of an earlier run."""
    present = {path.stem for path in (folder.path / FEEDBACK).glob("*.txt")}
    return sorted(stem for stem in present - set(stems) if folder.has_made(_feedback_name(stem)))


def write_student(
    folder: OutputFolder, student: StudentResult, listings: Mapping[str, str]
) -> None:
    """``listings`` is the student's code by path. It goes only into the teacher's page."""
    page = render_page(TEMPLATES / "student.html", student=student, listings=listings)
    folder.write(page_name(student.stem), page)
    folder.write(_feedback_name(student.stem), student.feedback)


def write_class(folder: OutputFolder, graded: ClassResults) -> None:
    folder.write(GRADES, grades_csv(graded))
    folder.write(INDEX, class_page(graded))


def class_page(graded: ClassResults) -> str:
    """The table is drawn by a script, a page at a time, so that a large class opens quickly."""
    scores = graded.scores
    return render_page(
        TEMPLATES / "class.html",
        graded=graded,
        scores=scores,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        waiting=len({item.student.stem for item in graded.attention}),
        bins=class_summary.score_bins(graded),
        parts=class_summary.part_outcomes(graded),
        mistakes=class_summary.by_mistake(graded),
        behaviours=class_summary.by_behaviour(graded),
        link=_link,
        students=[_table_row(student) for student in graded.students],
    )


def _table_row(student: StudentResult) -> dict[str, object]:
    parts = student.result.parts if student.result else ()
    return {
        "id": student.id,
        "name": student.name or student.id,
        "link": _link(student),
        "score": student.score,
        "status": student.status,
        "language": student.result.language if student.result else "",
        "late": student.late,
        "parts": [part.status for part in parts],
        "mistakes": list(dict.fromkeys(part.mistake.id for part in parts if part.mistake)),
    }


def _link(student: StudentResult) -> str:
    return quote(page_name(student.stem))


def _feedback_name(stem: str) -> str:
    return f"{FEEDBACK}/{stem}.txt"
