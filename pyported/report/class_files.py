"""The files that ``grade`` writes: the class page, the grades, and two for each student."""

import json
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from urllib.parse import quote

from pyported.files.output_folder import OutputFolder
from pyported.report import class_summary
from pyported.report.class_results import (
    FEEDBACK,
    GRADES,
    INDEX,
    OVERRIDE_COLUMNS,
    ClassResults,
    StudentResult,
    page_name,
)
from pyported.report.code import coloured_lines
from pyported.report.grades_csv import grades_csv
from pyported.report.html import TEMPLATES, compiled, render_page
from pyported.report.student_page import Neighbours, StudentFiles, StudentPage

# The rows of overrides.csv as a script, since a page that is opened from disk can read no file.
SAVED_DECISIONS = "decisions.js"


def names(stems: Sequence[str]) -> Iterator[str]:
    """Every file that will be written for students with these file stems."""
    yield from (INDEX, GRADES, SAVED_DECISIONS)
    for stem in stems:
        yield from (page_name(stem), _feedback_name(stem))


def other_students(folder: OutputFolder, stems: Sequence[str]) -> list[str]:
    """The stems, beside these, for which the folder has feedback of an earlier run."""
    present = {path.stem for path in (folder.path / FEEDBACK).glob("*.txt")}
    return sorted(stem for stem in present - set(stems) if folder.has_made(_feedback_name(stem)))


def load_page_makers(languages: Iterable[str]) -> None:
    """Compile the templates and the lexers, which takes as long as drawing a hundred pages."""
    for template in TEMPLATES.glob("*.html"):
        compiled(template)
    for language in languages:
        coloured_lines("", language)


def student_pages(graded: ClassResults) -> Iterator[StudentPage]:
    problems = defaultdict(list)
    for item in graded.attention:
        problems[item.student.stem].append(item.message)
    stems = ["", *(student.stem for student in graded.students), ""]
    waiting = [stem for stem in reversed(stems) if stem in problems]
    first_waiting = waiting[-1] if waiting else ""
    for place, student in enumerate(graded.students):
        if waiting[-1:] == [student.stem]:
            waiting.pop()
        following = waiting[-1] if waiting else first_waiting
        if following == student.stem:  # nobody else needs a person
            following = ""
        yield StudentPage(
            student,
            graded.assignment,
            graded.parts,
            [each for each in problems.get(student.stem, ()) if each not in student.doubts],
            Neighbours(stems[place], stems[place + 2], following),
        )


def write_student(
    folder: OutputFolder, page: StudentPage, files: Callable[[], StudentFiles], stamp: str
) -> None:
    """``stamp`` is a digest of all that the page shows. A page that bears it is not drawn again."""
    name = page_name(page.student.stem)
    if not folder.keep(name, if_holding=stamp):
        folder.write(name, page.render(files(), stamp))
    folder.write(_feedback_name(page.student.stem), page.student.feedback)


def write_class(folder: OutputFolder, graded: ClassResults) -> None:
    rows = [{"subject": row.subject, "cells": row.cells} for row in graded.decisions]
    columns = list(graded.decisions[0].cells) if rows else OVERRIDE_COLUMNS
    saved = json.dumps({"columns": columns, "rows": rows})
    folder.write(SAVED_DECISIONS, f"const savedDecisions = {saved};\n")
    folder.write(GRADES, grades_csv(graded))
    folder.write(INDEX, class_page(graded))


def class_page(graded: ClassResults) -> str:
    """The table is drawn by a script, a page at a time, so that a large class opens quickly."""
    scores = graded.scores
    texts: dict[str, int] = {}  # many students share each, so the page holds it once
    rows = [_table_row(student, texts) for student in graded.students]
    return render_page(
        TEMPLATES / "class.html",
        graded=graded,
        scores=scores,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        waiting=len({item.student.stem for item in graded.attention}),
        attention=class_summary.by_attention(graded),
        standings=class_summary.by_standing(graded),
        bins=class_summary.score_bins(graded),
        parts=class_summary.part_outcomes(graded),
        mistakes=class_summary.by_mistake(graded),
        behaviours=class_summary.by_behaviour(graded),
        repairs=class_summary.by_repair(graded),
        link=_link,
        table={"students": rows, "texts": list(texts), "parts": graded.parts},
    )


def _table_row(student: StudentResult, texts: dict[str, int]) -> dict[str, object]:
    parts = student.parts
    notes = ["late"] if student.late else []
    if student.decisions:
        notes.append("overridden")
    mistakes = [part.mistake for part in parts if part.mistake]
    notes += dict.fromkeys(cause for mistake in mistakes for cause in mistake.id.split("+"))
    searched = [*student.doubts, student.comment]
    for part in parts:
        if part.status != "pass":
            hint = part.mistake.message if part.mistake else ""
            error = part.message if part.status != "fail" else ""
            searched.append(f"{part.name} {part.function} {part.status} {hint} {error}")
    return {
        "id": student.id,
        "name": student.name or student.id,
        "link": _link(student),
        "score": student.score,
        "status": student.status,
        "language": student.result.language if student.result else "",
        "parts": [part.status for part in parts],
        "points": [part.score for part in parts],
        "notes": ", ".join(notes).replace("_", " "),
        "texts": [texts.setdefault(text, len(texts)) for text in searched if text],
    }


def _link(student: StudentResult) -> str:
    return quote(page_name(student.stem))


def _feedback_name(stem: str) -> str:
    return f"{FEEDBACK}/{stem}.txt"
