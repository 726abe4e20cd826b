"""Moodle: ``<name>_<participant id>_assignsubmission_file``, a folder or the start of a name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pyported.files.entries import Entry
from pyported.lms.model import Column, Companion, Download, HandIn, Member, Roster, places_of

TITLE = "Moodle"

_PATH = re.compile(r"([^/]+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_?/|_)(.*)", re.S)
_IDENTIFIER = re.compile(r"(\D*[^\d\s])\s*(\d+)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_DATE = re.compile(r"-|.{0,40}\d[:.h]\d\d\b.{0,20}")

# The worksheet is in the teacher's language. Where a word is not known here, less is read:
# no group is matched, and no status is reported.
_GROUP = (
    "group gruppe groupe grupo gruppo groep grupa grupp grup skupina ryhmä "
    "группа група 小组 群組 グループ 모둠"
)
_STATUS = (
    "status estado estatus statut stato estat stav tila durum статус 状态 狀態 ステータス 상태"
)
_NO = frozenset("no nein non não nee nej nei nie ne nem ei hayır нет ні 否 いいえ 아니오".split())
_DRAFT = re.compile(
    r"\b(draft|entwurf|brouillon|borrador|rascunho|bozza|concept|utkast|черновик)\b|草稿|下書き",
    re.I,
)
_LATE = re.compile(r"\b(late|spät|verspätet|retard|tarde|retraso|atrasad.|ritardo|laat)\b", re.I)


class _Places(NamedTuple):
    """A worksheet's columns. A list is empty if that column is not there."""

    name: int
    status: list[int]
    group: list[int]
    grade: int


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
    identifiers = {
        at: found for at, row in enumerate(rows) if (found := _IDENTIFIER.fullmatch(row[0]))
    }
    if _IDENTIFIER.fullmatch(header[0]) or len({found[1] for found in identifiers.values()}) != 1:
        return None
    if any(sum(map(bool, row)) > len(header) / 2 for row in rows[: min(identifiers)]):
        return None  # the header is further down
    students = [rows[at] for at in identifiers]
    grade = _grade_column(header, students)
    if grade is None:
        return None
    status = places_of(header[:grade], *_STATUS.split())[-1:]
    # Under blind marking, the status follows the identifier at once.
    blind = status == [1] or (_is_english(header) and not places_of(header, "Full name"))
    places = _Places(
        0 if blind else 1, status, places_of(header[:grade], *_GROUP.split())[-1:], grade
    )
    members = [_member(at, rows[at], identifier, places) for at, identifier in identifiers.items()]
    maximum = students[0][grade + 1]
    is_scale = "\n" in maximum or header[grade + 1].casefold() == "scale"
    column = Column(
        grade,
        header[grade],
        maximum,
        capped=True,
        scale="a scale" if is_scale else "",
        companions=_companions(header, students, grade),
    )
    return Roster(members, [column], [0] if blind else [0, 1], shared_ids=True)


def _member(number: int, row: list[str], identifier: re.Match[str], places: _Places) -> Member:
    status = "".join(row[at] for at in places.status)
    late, draft = bool(_LATE.search(status)), bool(_DRAFT.search(status))
    identity = row[2 : min([*places.status, *places.group, places.grade])]
    # "Grade can be changed" follows the maximum, or the marking workflow after it.
    changeable = row[places.grade + 2 : places.grade + 4]
    return Member(
        number,
        row[places.name],
        keys=tuple(cell for cell in identity if "@" in cell or cell.isdigit()),
        id=identifier[2],
        groups=tuple(row[at] for at in places.group if row[at]),
        stand_in=identifier[1],
        locked=any(cell.casefold() in _NO for cell in changeable),
        status=status if late or draft else "",
        late=late,
        draft=draft,
    )


def _is_english(header: list[str]) -> bool:
    return header[0].casefold() == "identifier"


def _grade_column(header: list[str], rows: list[list[str]]) -> int | None:
    """The column before the maximum or the scale, which is the same in every row."""
    if _is_english(header):
        return next(iter(places_of(header[:-1], "Grade")), None)
    # The maximum is followed by "Grade can be changed" and two dates.
    for index in reversed(range(2, len(header) - 3)):
        maximum, changeable = rows[0][index : index + 2]
        same = all(row[index] == maximum for row in rows)
        if same and (_NUMBER.fullmatch(maximum) or "\n" in maximum) and changeable[:1].isalpha():
            return index - 1
    return None


def _companions(header: list[str], rows: list[list[str]], grade: int) -> list[Companion]:
    """The grade's date, without which Moodle imports nothing, and the comments if they are on."""
    if _is_english(header):
        dates = places_of(header, "Last modified (grade)")
        comments = places_of(header, "Feedback comments")
    else:
        later = range(grade + 2, len(header))
        dates = [at for at in later if all(_DATE.fullmatch(row[at]) for row in rows)][:2]
        if len(dates) < 2:
            # A spreadsheet has rewritten the dates. Moodle passes over what it does not need.
            return [Companion(header[at], at) for at in later]
        comments = [at for at in later if at == dates[-1] + 1 and header[at]]
    return [
        *(Companion(header[at], at) for at in dates[-1:]),
        *(Companion(header[at], at, takes_comments=True) for at in comments),
    ]
