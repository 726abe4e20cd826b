"""Blackboard: ``<assignment>_<username>_attempt_<time>_<file>``, and a receipt for each attempt."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyported.files.entries import Entry, UnreadableError
from pyported.files.text import decode_text
from pyported.lms.model import Column, Download, HandIn, Member, Roster, cells_under

TITLE = "Blackboard"
MAX_RECEIPT_BYTES = 2**20

# The word "attempt" and the receipt's labels are translated, so none is relied on.
_PATH = re.compile(
    r"(?P<stem>(?P<owner>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:(?P<receipt>\.txt)|_(?P<file>.+))",
    re.S,
)
_NAME_LINE = re.compile(r"[^:：\n]*[:：] *([^\n]*?)(?: \(([^()\n]+)\))? *(?:\n|$)")
_ASSIGNMENT = re.compile(r"(.*?) *(?:\[\D*(\d[\d.,]*)?.*\])? *\|\d+", re.S)


@dataclass
class _Upload:
    owner: str  # the assignment's title and the username
    time: str
    name: str = ""
    username: str = ""
    files: list[Entry] = field(default_factory=list)


def collect(entries: Sequence[Entry]) -> Download:
    found = [(_PATH.fullmatch(entry.path), entry) for entry in entries]
    attempts = {m["stem"]: _Upload(m["owner"], m["time"]) for m, _ in found if m}
    # Stored name -> attempt whose receipt lists it -> the student's name for the file.
    listed: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for match, entry in found:
        if match and match["receipt"]:
            for original, stored in _read_receipt(entry, attempts[match["stem"]]):
                listed[stored][match["stem"]] = original

    others = []
    for match, entry in found:
        claims = listed.get(entry.path, {})
        if match and match["file"]:
            attempts[match["stem"]].files.append(entry.at(claims.get(match["stem"], match["file"])))
        elif not match and len(claims) == 1:
            [(stem, original)] = claims.items()
            attempts[stem].files.append(entry.at(original))
        elif not match:
            others.append(entry)

    by_owner = defaultdict(list)
    for attempt in sorted(attempts.values(), key=lambda attempt: attempt.time):
        by_owner[attempt.owner].append(attempt)
    title = _title(list(attempts.values()))
    return Download([_hand_in(own, title) for own in by_owner.values()], others)


def _read_receipt(entry: Entry, attempt: _Upload) -> list[tuple[str, str]]:
    """Fill in who made the attempt, and return the original and stored name of each file."""
    try:
        contents = entry.read() if entry.size <= MAX_RECEIPT_BYTES else b""
    except UnreadableError:
        return []
    lines = decode_text(contents).rstrip().splitlines()
    if lines and (person := _NAME_LINE.match(lines[0])):
        attempt.name = person[1]
        if person[2] and attempt.owner.endswith(f"_{person[2]}"):
            attempt.username = person[2]
    # Comments are free text, so only the indented lines at the very end are the list of files.
    names: list[str] = []
    while lines and (lines[-1].startswith("\t") or not lines[-1]):
        if line := lines.pop():
            names.insert(0, re.split("[:：]", line, maxsplit=1)[-1].strip())
    originals = [re.split(r"[/\\]", name)[-1] for name in names[::2]]
    return list(zip(originals, names[1::2], strict=False))


def _title(attempts: list[_Upload]) -> str:
    """The start that all names share, up to the username. Both may hold underscores."""
    for attempt in attempts:
        if attempt.username:
            return attempt.owner.removesuffix(attempt.username)
    shared = os.path.commonprefix([attempt.owner for attempt in attempts])  # noqa: RUF071
    return shared[: shared.rfind("_") + 1]


def _hand_in(attempts: list[_Upload], title: str) -> HandIn:
    last = attempts[-1]
    username = last.username or last.owner.removeprefix(title)
    return HandIn(
        username,
        last.name or username,
        [attempt.files for attempt in attempts],
        keys=(username,),
        submitted="{}-{}-{} {}:{}".format(*last.time.split("-")),
    )


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    columns = [
        Column(index, found[1], found[2] or "")
        for index, title in enumerate(header)
        if (found := _ASSIGNMENT.fullmatch(title))
    ]
    if not columns:
        return None
    # An export starts with last name, first name, username and student id, in any language.
    name = cells_under(header, "Last Name", "First Name")
    keys = cells_under(header, "Username", "Student ID")
    if "Username" not in header:
        name, keys = cells_under(header, *header[:2]), cells_under(header, *header[2:4])
    members = [
        Member(number, ", ".join(name(row)), keys(row))
        for number, row in enumerate(rows)
        if keys(row)
    ]
    return Roster(members, columns)
