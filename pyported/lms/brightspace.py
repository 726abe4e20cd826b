"""Brightspace: ``<number>-<number> - <name> - <date>``, a folder or the start of a file's name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from pyported.errors import InputError
from pyported.files.entries import Entry
from pyported.lms.model import (
    Column,
    Companion,
    Download,
    HandIn,
    Member,
    Roster,
    cells_under,
    places_of,
)

TITLE = "Brightspace"

_FIELD = r"(?:(?! - )[^/])"
_PATH = re.compile(
    rf"(?P<id>\d+-\d+) - (?P<name>[^/]+?) - "
    rf"(?P<date>{_FIELD}*?\b20\d\d\b{_FIELD}*? \d\d?[:_h]?\d\d{_FIELD}*)"
    r"(?: - |/)(?P<file>.*)",
    re.S,
)
_TIME = re.compile(r"(.*) (\d\d?)[:_h]?(\d\d) ?([AP]M)?", re.I)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %B %Y", "%d %b %Y", "%Y-%m-%d")
_STUDENT_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d{4,}\b")
_ASSIGNMENT = re.compile(r"(.*) Points Grade(?: *<.*?MaxPoints: *(\d[\d.,]*).*>)?.*", re.S | re.I)


def collect(entries: Sequence[Entry]) -> Download:
    by_student = defaultdict(list)
    others = []
    for entry in entries:
        if found := _PATH.fullmatch(entry.path):
            by_student[found["id"], found["name"]].append((found, entry.at(found["file"])))
        elif entry.path != "index.html":  # Brightspace's own list of comments
            others.append(entry)
    return Download([_hand_in(*student, files) for student, files in by_student.items()], others)


def _hand_in(number: str, name: str, files: list[tuple[re.Match[str], Entry]]) -> HandIn:
    by_date = defaultdict(list)
    starts = {}  # of each attempt's names
    for found, entry in files:
        by_date[found["date"]].append(entry)
        starts[found["date"]] = found.string[: found.start("file")]
    times = {date: time for date in by_date if (time := _read_time(date))}
    if len(times) == len(by_date) or len(by_date) == 1:
        dates = sorted(by_date, key=lambda date: times.get(date, datetime.min))
        attempts = [by_date[date] for date in dates]
        submitted = f"{times[dates[-1]]:%Y-%m-%d %H:%M}" if times else dates[-1]
    else:
        # The dates cannot be ordered, so all count as one attempt, and differing copies are held.
        attempts = [[entry.at(f"{found['date']}/{entry.path}") for found, entry in files]]
        dates, submitted = list(by_date), ""
    return HandIn(
        number,
        _STUDENT_NUMBER.sub("", name).strip(" -") or name,
        attempts,
        keys=tuple(_STUDENT_NUMBER.findall(name)),
        submitted=submitted,
        reply_to=starts[dates[-1]],
    )


def _read_time(text: str) -> datetime | None:
    found = _TIME.fullmatch(" ".join(text.replace(",", " ").split()))
    if not found:
        return None
    day, hour, minute, half = found.groups("")
    clock = "%I:%M%p" if half else "%H:%M"
    for form in _DAYS:
        try:
            return datetime.strptime(f"{day} {hour}:{minute}{half}", f"{form} {clock}")
        except ValueError:
            continue
    return None


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    name = cells_under(header, "Last Name", "First Name")
    keys = cells_under(header, "OrgDefinedId", "Username", "Email")
    members = [
        Member(number, ", ".join(name(row)), tuple(key.removeprefix("#") for key in keys(row)))
        for number, row in enumerate(rows)
        if keys(row)
    ]
    line_end = [Companion("End-of-Line Indicator", None, "#")]
    columns = [
        Column(index, found[1], found[2] or "", capped=True, companions=line_end)
        for index, title in enumerate(header)
        if (found := _ASSIGNMENT.fullmatch(title))
    ]
    if not columns:
        return None
    # Brightspace asks for an import without names or e-mail addresses.
    identity = sorted(places_of(header, "OrgDefinedId", "Username"))
    if not identity:
        raise InputError("it needs the column OrgDefinedId or Username: export it again with one")
    return Roster(members, columns, identity)
