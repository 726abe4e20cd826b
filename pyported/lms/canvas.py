"""Canvas: ``<name>[_LATE]_<user id>_<attachment id>_<file>``, with no folders."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pyported.files.entries import Entry
from pyported.lms.model import Column, Download, HandIn, Member, Roster, cells_under

TITLE = "Canvas"

_FILE = r"_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>(?P<name>anon)_[A-Za-z0-9]{{5}}){_FILE}", re.S)
# A name may end in a short number, as in "team_2", which is not the user id.
_NAMED = re.compile(
    r"(?P<name>[^/A-Z ]*?(?:_\d\d?(?=(?:_LATE|_late)?_\d{3,}_\d+_))?)"
    rf"(?P<late>_LATE|_late)?_(?P<id>\d+){_FILE}",
    re.S,
)
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.S)


def collect(entries: Sequence[Entry]) -> Download:
    found = [
        (_ANONYMOUS.fullmatch(entry.path) or _NAMED.fullmatch(entry.path), entry)
        for entry in entries
    ]
    # Canvas makes no folders, but a teacher may have unpacked a student's zip beside it.
    users = {match["id"] for match, entry in found if match and "/" not in entry.path}
    by_user = defaultdict(list)
    others = []
    for match, entry in found:
        if match and match["id"] in users:
            by_user[match["id"]].append((match, entry))
        else:
            others.append(entry)
    return Download([_hand_in(user, files) for user, files in by_user.items()], others)


def _hand_in(user: str, files: list[tuple[re.Match[str], Entry]]) -> HandIn:
    names = sorted({match["name"] for match, _ in files})
    return HandIn(
        user,
        names[0],
        [[entry.at(match["file"]) for match, entry in files]],
        late=any(match["late"] for match, _ in files),
        doubts=(f"this id comes with several names: {', '.join(names)}",) if names[1:] else (),
    )


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    folded = [title.casefold() for title in header]
    if "id" not in folded or "section" not in folded:
        return None
    name = cells_under(header, "Student", "LastName", "FirstName")
    keys = cells_under(header, "SIS User ID", "SIS Login ID", "Integration ID")
    user = folded.index("id")
    members = [
        Member(number, ", ".join(name(row)), keys(row), row[user])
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
    return Roster(members, columns) if columns else None
