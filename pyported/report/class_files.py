"""The files that ``grade`` writes: the class page, the grades, and two for each student."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from pyported.files.output_folder import OutputFolder
from pyported.report import class_summary
from pyported.report.class_results import Roll, Row
from pyported.report.grades_csv import grades_csv
from pyported.report.html import TEMPLATES, render_page
from pyported.report.terminal import feedback_text

INDEX = "index.html"
GRADES = "grades.csv"


def names(stems: Sequence[str]) -> Iterator[str]:
    yield from (INDEX, GRADES)
    for stem in stems:
        yield from (_page_name(stem), _feedback_name(stem))


def write_student(folder: OutputFolder, row: Row, listings: Mapping[str, str]) -> None:
    """``listings`` is the student's code by path. It goes only into the teacher's page."""
    page = render_page(TEMPLATES / "student.html", row=row, listings=listings)
    folder.write(_page_name(row.stem), page)
    folder.write(_feedback_name(row.stem), _feedback(row))


def write_class(folder: OutputFolder, roll: Roll) -> None:
    folder.write(GRADES, grades_csv(roll))
    folder.write(INDEX, class_page(roll))


def class_page(roll: Roll) -> str:
    """The table is drawn by a script, a page at a time, so that a large class opens quickly."""
    scores = roll.scores
    return render_page(
        TEMPLATES / "class.html",
        roll=roll,
        scores=scores,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        waiting=len({item.row.stem for item in roll.attention}),
        bins=class_summary.score_bins(roll),
        parts=class_summary.part_outcomes(roll),
        mistakes=class_summary.by_mistake(roll),
        behaviours=class_summary.by_behaviour(roll),
        link=_link,
        students=[_table_row(row) for row in roll.rows],
    )


def _table_row(row: Row) -> dict[str, object]:
    parts = row.result.parts if row.result else ()
    return {
        "id": row.id,
        "name": row.name or row.id,
        "link": _link(row),
        "score": row.score,
        "status": row.status,
        "language": row.result.language if row.result else "",
        "late": row.late,
        "parts": [part.status for part in parts],
        "mistakes": list(dict.fromkeys(part.mistake.id for part in parts if part.mistake)),
    }


def _feedback(row: Row) -> str:
    if not row.result or (row.doubts and not row.result.files):
        return f"{row.label}\n\nThis submission is not graded yet: a teacher has to look at it.\n"
    held = "This score is provisional: a teacher has still to look at it.\n" if row.doubts else ""
    return f"{row.label}\n{held}\n{feedback_text(row.result).rstrip()}\n"


def _link(row: Row) -> str:
    return quote(_page_name(row.stem))


def _page_name(stem: str) -> str:
    return f"students/{stem}.html"


def _feedback_name(stem: str) -> str:
    return f"feedback/{stem}.txt"
