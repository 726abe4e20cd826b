"""No LMS: a folder or an archive for each student, and a gradebook that is a plain table."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pyported.files.entries import ARCHIVES, Entry
from pyported.lms.model import Column, Download, HandIn, Member, Roster, cells_under

TITLE = "a folder for each student"

_KEYS = ("ID", "Student ID", "ID number", "SID", "Username", "Email", "Email address")
_NAMES = ("Name", "Student", "Full name", "Last name", "Surname", "First name")


def collect(entries: Sequence[Entry]) -> Download:
    whole = set(ARCHIVES)
    # A lone notebook is a whole submission, but among folders it is more likely the teacher's.
    if not any("/" in entry.path for entry in entries):
        whole.add(".ipynb")
    by_student = defaultdict(list)
    others = []
    for entry in entries:
        folder, slash, path = entry.path.partition("/")
        if slash:
            by_student[folder].append(entry.at(path))
        elif entry.suffix in whole:
            by_student[re.sub(r"(?<=.)(\.tar)?\.\w+$", "", entry.path)].append(entry)
        elif entry.obstacle:
            by_student[entry.path].append(entry)
        else:
            others.append(entry)
    hand_ins = [HandIn(name, name, [files], keys=(name,)) for name, files in by_student.items()]
    return Download(hand_ins, others)


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    known = {title.casefold() for title in _KEYS + _NAMES}
    if known.isdisjoint(title.casefold() for title in header):
        return None
    name, keys = cells_under(header, *_NAMES), cells_under(header, *_KEYS)
    members = [
        Member(number, ", ".join(name(row)), keys(row))
        for number, row in enumerate(rows)
        if name(row) or keys(row)
    ]
    columns = [
        Column(index, title)
        for index, title in enumerate(header)
        if title and title.casefold() not in known
    ]
    return Roster(members, columns)
