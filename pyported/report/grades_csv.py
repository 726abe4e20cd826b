"""``grades.csv``: a row for each student and a column for each part."""

import csv
import io
from collections.abc import Iterator

from pyported.files.text import spreadsheet_text
from pyported.report.class_results import ClassResults, StudentResult
from pyported.results import NoteKind


def grades_csv(graded: ClassResults) -> str:
    """A score that waits for a person is left empty, so that it cannot be uploaded by accident."""
    notes = {each.stem: [*each.remarks, *_notes(each)] for each in graded.students}
    for item in reversed(graded.attention):
        notes[item.student.stem].insert(0, item.message)
    parts = [name for name, _ in graded.parts]
    last = ["late", "submitted", "notes", "machine_score", "comment"]
    rows = [["student", "name", "score", "max_score", "status", *parts, *last]]
    for student in graded.students:
        points = [_number(part.score) for part in student.parts] or [""] * len(parts)
        rows.append(
            [
                student.id,
                student.name,
                _number(student.score),
                _number(graded.max_score),
                student.status,
                *points,
                "late" if student.late else "",
                student.submitted,
                "; ".join(notes[student.stem]),
                _number(student.machine_score),
                student.comment,
            ]
        )
    for absentee in graded.absent:
        empty = [""] * (len(parts) + len(last))
        rows.append(
            [absentee.id, absentee.name, "", _number(graded.max_score), "no submission", *empty]
        )
    text = io.StringIO()
    text.write("\ufeff")  # Excel needs the mark to read names as UTF-8
    csv.writer(text).writerows(map(spreadsheet_text, row) for row in rows)
    return text.getvalue()


def _notes(student: StudentResult) -> Iterator[str]:
    for row in student.decisions:
        if row.score is not None:
            yield f"{row.part or 'the total'} is set by row {row.row} of the overrides"
    for part in student.parts:
        if any(note.kind is NoteKind.EDGE_CASE for note in part.notes):
            yield f"{part.name} fails an edge case"


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"
