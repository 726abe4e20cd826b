"""``grades.csv``: a row for each student and a column for each part."""

import csv
import io
import re

from pyported.report.class_results import ClassResults

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def grades_csv(graded: ClassResults) -> str:
    """A score that waits for a person is left empty, so that it cannot be uploaded by accident."""
    notes = {student.stem: list(student.remarks) for student in graded.students}
    for item in reversed(graded.attention):
        notes[item.student.stem].insert(0, item.message)
    text = io.StringIO()
    text.write("\ufeff")  # Excel needs the mark to read names as UTF-8
    writer = csv.writer(text)
    parts = [_as_text(name) for name, _ in graded.parts]
    writer.writerow(
        ["student", "name", "score", "max_score", "status", *parts, "late", "submitted", "notes"]
    )
    for student in graded.students:
        points = [""] * len(parts)
        if student.result:
            points = [_number(part.score) for part in student.result.parts]
        writer.writerow(
            [
                _as_text(student.id),
                _as_text(student.name),
                _number(student.score),
                _number(graded.max_score),
                student.status,
                *points,
                "late" if student.late else "",
                _as_text(student.submitted),
                _as_text("; ".join(notes[student.stem])),
            ]
        )
    for absentee in graded.absent:
        who = _as_text(absentee.id), _as_text(absentee.name)
        empty = [""] * (len(parts) + 3)
        writer.writerow([*who, "", _number(graded.max_score), "no submission", *empty])
    return text.getvalue()


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def _as_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula.

    Some spreadsheets split at semicolons or tabs, so a formula after one is marked too.
    """
    text = re.sub(r"([;\t\n\r])(?=[\s\"]*[=+\-@])", r"\1'", text)
    return f"'{text}" if _FORMULA.match(text) else text
