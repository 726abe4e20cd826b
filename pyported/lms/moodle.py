"""Moodle: ``<name>_<participant id>_assignsubmission_file``, a folder or the start of a name."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pyported.files.entries import Entry
from pyported.lms.model import Column, Download, HandIn, Member, Roster

TITLE = "Moodle"

_PATH = re.compile(r"([^/]+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_?/|_)(.*)", re.S)
_IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")


def collect(entries: Sequence[Entry]) -> Download:
    by_student = defaultdict(list)
    others = []
    for entry in entries:
        if found := _PATH.fullmatch(entry.path):
            name, number, path = found.groups()
            by_student[number or name, name].append(entry.at(path))
        else:
            others.append(entry)
    return Download([HandIn(*student, [files]) for student, files in by_student.items()], others)


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    """The grading worksheet. Its words are translated, so it is known by its shape."""
    filled = [(number, row) for number, row in enumerate(rows) if _IDENTIFIER.fullmatch(row[0])]
    identifiers = [found for _, row in filled if (found := _IDENTIFIER.fullmatch(row[0]))]
    if _IDENTIFIER.fullmatch(header[0]) or len({found[1] for found in identifiers}) != 1:
        return None
    grade = _grade_column(header, [row for _, row in filled])
    if grade is None:
        return None
    blind = header[0] == "Identifier" and "Full name" not in header
    members = [
        Member(
            number,
            row[0 if blind else 1],
            keys=tuple(cell for cell in row[2:grade] if "@" in cell or cell.isdigit()),
            id=identifier[2],
            groups=tuple(row[2:grade]),  # whichever of these cells is the group's name
            stand_in=identifier[1],
        )
        for (number, row), identifier in zip(filled, identifiers, strict=True)
    ]
    column = Column(grade, header[grade], filled[0][1][grade + 1])
    return Roster(members, [column], shared_ids=True)


def _grade_column(header: list[str], rows: list[list[str]]) -> int | None:
    """The column before the maximum, which is the same number in every row."""
    if header[0] == "Identifier":
        return header.index("Grade") if "Grade" in header[:-1] else None
    # The maximum is followed by "Grade can be changed" and two dates.
    for index in reversed(range(2, len(header) - 3)):
        maximum, changeable = rows[0][index : index + 2]
        same = all(row[index] == maximum for row in rows)
        if same and _NUMBER.fullmatch(maximum) and changeable[:1].isalpha():
            return index - 1
    return None
