"""Blackboard: ``<assignment>_<username>_attempt_<time>_<file>``, and a receipt for each attempt."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from pyported.files.entries import Entry, UnreadableError
from pyported.files.text import decode_text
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

TITLE = "Blackboard"
MAX_RECEIPT_BYTES = 2**20

# The word "attempt" and the receipt's labels are translated, so none is relied on.
_PATH = re.compile(
    r"(?P<stem>(?P<owner>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:(?P<receipt>\.txt)|_(?P<file>.+))",
    re.S,
)
_NAME_LINE = re.compile(r"[^:：\n]*[:：] *([^\n]*?)(?: \(([^()\n]+)\))? *(?:\n|$)")
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?) *"
    r"(?:\[(?P<label>[^\d\[]*)(?P<points>\d[\d.,]*)? *(?P<display>[^\[]*)\])? *\|\d+",
    re.S,
)
_PERCENTAGE = re.compile(r"p[eo]u?rcent|pro[zc]ent|百分|パーセント", re.I)
_NOT_NUMBERS = re.compile(r"let+[er]|buchstabe|te[xs]t|complet|/", re.I)
_COMMENT_COLUMNS = ("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format")
_HTML = "SMART_TEXT"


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
    pieces = zip(*(attempt.owner.split("_")[:-1] for attempt in attempts), strict=False)
    return "".join(f"{same[0]}_" for same in takewhile(lambda own: len(set(own)) == 1, pieces))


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
    headings = {
        at: found for at, title in enumerate(header) if (found := _ASSIGNMENT.fullmatch(title))
    }
    if not headings:
        return None
    # An export starts with last name, first name, username and student id, in any language.
    titles = ["Last Name", "First Name", "Username", "Student ID"]
    if not places_of(header, "Username"):
        titles = header[: min(4, *headings)]
    name, keys = cells_under(header, *titles[:2]), cells_under(header, *titles[2:])
    members = [
        Member(number, ", ".join(name(row)), keys(row))
        for number, row in enumerate(rows)
        if keys(row)
    ]
    columns = [
        _column(header, index, heading)
        for index, heading in headings.items()
        if "up to" not in (heading["label"] or "")  # a total, which Blackboard calculates
    ]
    return Roster(members, columns, sorted(places_of(header, *titles)))


def _column(header: list[str], index: int, heading: re.Match[str]) -> Column:
    """``Title [Total Pts: 20 Score] |123``. The last word says how its cells are written."""
    display = (heading["display"] or "").strip()
    percentage = bool(_PERCENTAGE.search(display))
    if (heading["label"] or "").casefold().startswith("total pts"):
        takes_numbers = percentage or display.casefold() in ("score", "")
    else:
        takes_numbers = not _NOT_NUMBERS.search(display)
    return Column(
        index,
        heading["title"],
        heading["points"] or "",
        percentage=percentage,
        scale="" if takes_numbers else f"the schema {display!r}",
        companions=_companions(header, index),
    )


def _companions(header: list[str], grade: int) -> list[Companion]:
    """The four columns of notes and feedback. In English they can be added to an export."""
    following = header[grade + 1 : grade + 1 + len(_COMMENT_COLUMNS)]
    following = list(takewhile(lambda title: title and "|" not in title, following))
    is_english = bool(places_of(header, "Username"))
    places: list[int | None]
    if is_english:
        titles = list(_COMMENT_COLUMNS)
        found = (places_of(following, title) for title in titles)
        places = [grade + 1 + at[0] if at else None for at in found]
    elif len(following) == len(_COMMENT_COLUMNS):
        titles, places = following, list(range(grade + 1, grade + 1 + len(following)))
    else:
        return []
    return [
        Companion(titles[0], places[0]),
        Companion(titles[1], places[1], _HTML),
        Companion(titles[2], places[2], takes_comments=True),
        Companion(titles[3], places[3], _HTML),
    ]
