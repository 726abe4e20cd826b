"""``grades.csv``: a row for each student and a column for each part."""

import csv
import io
import re

from pyported.report.class_results import Roll

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def grades_csv(roll: Roll) -> str:
    """A score that waits for a person is left empty, so that it cannot be uploaded by accident."""
    notes = {row.stem: list(row.remarks) for row in roll.rows}
    for item in reversed(roll.attention):
        notes[item.row.stem].insert(0, item.message)
    text = io.StringIO()
    text.write("\ufeff")  # Excel needs the mark to read names as UTF-8
    writer = csv.writer(text)
    parts = [_as_text(name) for name, _ in roll.parts]
    writer.writerow(
        ["student", "name", "score", "max_score", "status", *parts, "late", "submitted", "notes"]
    )
    for row in roll.rows:
        points = [part.score for part in row.result.parts] if row.result else [None] * len(parts)
        writer.writerow(
            [
                _as_text(row.id),
                _as_text(row.name),
                _number(row.score),
                _number(roll.max_score),
                row.status,
                *map(_number, points),
                "late" if row.late else "",
                _as_text(row.submitted),
                _as_text("; ".join(notes[row.stem])),
            ]
        )
    for absentee in roll.absent:
        who = _as_text(absentee.id), _as_text(absentee.name)
        empty = [""] * (len(parts) + 3)
        writer.writerow([*who, "", _number(roll.max_score), "no submission", *empty])
    return text.getvalue()


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def _as_text(text: str) -> str:
    """Where a spreadsheet expects semicolons or tabs, each of them starts a cell too."""
    text = re.sub(r"([;\t\n\r])(?=[\s\"]*[=+\-@])", r"\1'", text)
    return f"'{text}" if _FORMULA.match(text) else text
