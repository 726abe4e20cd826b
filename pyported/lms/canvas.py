"""Canvas: ``<name>[_LATE]_<user id>_<attachment id>_<file>``, with no folders."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pyported.files.entries import Entry
from pyported.lms.model import (
    Column,
    Download,
    HandIn,
    Member,
    Roster,
    cells_under,
    places_of,
    plain_id,
)

TITLE = "Canvas"
ANONYMOUS = "anon"  # stands for the name, and starts the id

_FILE = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>{ANONYMOUS}_[A-Za-z0-9]{{5}}){_FILE}", re.S)
_AFTER_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){_FILE}", re.S)
_NAME = re.compile(r"[^/A-Z ]*")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.S)
_GROUP_DIGITS = 3
_NAMES = ("Student", "LastName", "FirstName")
_KEYS = ("SIS User ID", "SIS Login ID", "Integration ID")


class _Reading(NamedTuple):
    """One way to split a file's name. A group's name and a file's may both hold numbers."""

    name: str
    late: bool
    id: str
    attachment: str
    file: str


def collect(entries: Sequence[Entry]) -> Download:
    found = list(zip(_choose_readings(entries), entries, strict=True))
    # Canvas makes no folders, but a teacher may have unpacked a student's zip beside it.
    users = {reading.id for reading, entry in found if reading and "/" not in entry.path}
    by_user = defaultdict(list)
    others = []
    for reading, entry in found:
        if reading and reading.id in users:
            by_user[reading.id].append((reading, entry))
        else:
            others.append(entry)
    return Download([_hand_in(user, files) for user, files in by_user.items()], others)


def _readings(path: str) -> Iterator[_Reading]:
    """The readings of a path, the one with the shortest name first."""
    if found := _ANONYMOUS.fullmatch(path):
        yield _Reading(ANONYMOUS, bool(found["late"]), *found.group("id", "attachment", "file"))
        return
    for gap in re.finditer("_", path):
        name = path[: gap.start()]
        if _NAME.fullmatch(name) and (found := _AFTER_NAME.fullmatch(path, gap.start())):
            yield _Reading(name, bool(found["late"]), *found.group("id", "attachment", "file"))
            if found["late"]:
                return


def _choose_readings(entries: Sequence[Entry]) -> list[_Reading | None]:
    """Tell the group ``lab_101`` from user 101, by what else the download holds."""
    options = _possible([list(_readings(entry.path)) for entry in entries])
    plain = [own[0].attachment for own in options if len(own) == 1 and own[0].attachment]
    usual = statistics.median(map(_magnitude, plain)) if plain else 0
    names = Counter(name for name, _ in {(own[0].name, own[0].id) for own in options if own})
    return [_likeliest(own, usual, names) if own else None for own in options]


def _possible(options: list[list[_Reading]]) -> list[list[_Reading]]:
    """Each file's readings, less those that share an attachment or pass over a late mark."""
    # An attachment is one file, or the folder that it was unpacked to.
    files = {each._replace(file=each.file.partition("/")[0]) for own in options for each in own}
    uses = Counter((each.name, each.id, each.attachment) for each in files if "." in each.file)
    possible = []
    for own in options:
        own = [each for each in own if uses[each.name, each.id, each.attachment] < 2] or own
        possible.append([each for each in own if each.late] or own)
    return possible


def _likeliest(readings: list[_Reading], usual: float, names: Counter[str]) -> _Reading:
    """``usual`` is the magnitude of the class's attachment ids, and ``names`` counts its names."""
    if usual and all(each.attachment for each in readings):
        # The attachments of one assignment were numbered at about the same time.
        return min(readings, key=lambda each: abs(_magnitude(each.attachment) - usual))
    for each, longer in pairwise(readings):
        looks_like_group = len(each.id) <= _GROUP_DIGITS or names[each.name] > 1
        has_room = not longer.attachment or len(longer.attachment) >= len(longer.id)
        if not (looks_like_group and has_room):
            return each
    return readings[-1]


def _magnitude(number: str) -> float:
    return math.log(int(number) + 1)


def _hand_in(user: str, files: list[tuple[_Reading, Entry]]) -> HandIn:
    uploads = sorted(files, key=lambda file: int(file[0].attachment or 0))
    names = sorted({reading.name for reading, _ in files})
    return HandIn(
        user,
        names[0],
        [[entry.at(reading.file) for reading, entry in files]],
        late=any(reading.late for reading, _ in files),
        doubts=(f"this id comes with several names: {', '.join(names)}",) if names[1:] else (),
        upload_order=tuple(dict.fromkeys(each.file.partition("/")[0] for each, _ in uploads)),
        reply_to=_reply_to([reading for reading, _ in files]),
    )


def _reply_to(readings: Sequence[_Reading]) -> str:
    """The name under which Canvas attaches a file to this submission, as a comment.

    The student sees that file under the name of their attachment, so the best is one of text.
    """
    for suffix in (".txt", ".m", ".py", ".ipynb", ".zip", ".7z", ".rar"):
        for each in readings:
            if each.attachment and "/" not in each.file and each.file.lower().endswith(suffix):
                return _upload_name(each, suffix)
    return ""


def _upload_name(reading: _Reading, suffix: str) -> str:
    """Canvas takes the first two numbers for the ids, and passes over "link..." names."""
    file = f"feedback{suffix}" if "_link" in f"_{reading.file}" else reading.file
    ending = f"{reading.id}_{reading.attachment}_{file}"
    if reading.id.startswith(ANONYMOUS):
        return ending
    name = reading.name.replace("_", "")
    if not name[:1].isalpha() or name == ANONYMOUS:
        name = f"for{name}"
    return f"{name}_LATE_{ending}" if reading.late else f"{name}_{ending}"


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    folded = [title.casefold() for title in header]
    if "id" not in folded or "section" not in folded:
        return None
    name, keys = cells_under(header, *_NAMES), cells_under(header, *_KEYS)
    user = folded.index("id")
    members = [
        Member(number, ", ".join(name(row)), keys(row), plain_id(row[user]))
        for number, row in enumerate(rows)
        if row[user]
    ]
    # The label "Points Possible" is translated; its row is the one with numbers and no student.
    unowned = (row for row in rows if not row[user] and any(cell[:1].isdigit() for cell in row))
    possible = next(unowned, [""] * len(header))
    columns = [
        Column(index, found[1], possible[index])
        for index, title in enumerate(header)
        if (found := _ASSIGNMENT.fullmatch(title))
    ]
    identity = places_of(header, *_NAMES, "ID", *_KEYS, "Root Account", "Section")
    return Roster(members, columns, sorted(identity)) if columns else None
