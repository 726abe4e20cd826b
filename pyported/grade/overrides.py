"""``overrides.csv``: the grader's own decisions, which outrank the machine's scores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pyported.assignments import Assignment
from pyported.errors import InputError
from pyported.files.text import plain_cell, with_unix_line_endings
from pyported.grade.directory import Directory
from pyported.lms.model import ordered_words, read_number
from pyported.lms.table import parse_table, read_table_bytes
from pyported.report.class_results import (
    OVERRIDE_COLUMNS,
    OVERRIDES,
    Decision,
    StudentResult,
    mistake_key,
)

_NUMBERED_COPY = re.compile(r"overrides ?\(\d+\)\.csv", re.IGNORECASE)
_ANOTHER_FORM = re.compile(r"overrides(\.csv)?\.(csv|txt|tsv|xlsx?|ods|numbers)", re.IGNORECASE)
_ERRORS_SHOWN = 10


@dataclass(frozen=True)
class Overrides:
    """The file's rows. Each names a student or a mistake that exists, and a possible score."""

    path: Path
    rows: Sequence[Decision]

    def __post_init__(self) -> None:
        seen: dict[tuple[str, str, str], Decision] = {}
        for row in self.rows:
            first = row if row.score is None else seen.setdefault(row.subject, row)
            if first.score != row.score:
                raise self.error(row, f"row {first.row} gives another score for the same thing")

    def error(self, row: Decision, cause: str) -> InputError:
        return InputError(f"{self.path}, row {row.row}: {cause}. Nothing was written")


def read_overrides(output: Path, assignment: Assignment, students: Directory) -> Overrides:
    """The folder's overrides, if any. Raises InputError, naming each bad row."""
    path = output / OVERRIDES
    cells = list(_filled_rows(path)) if path.exists() else []
    _refuse_misplaced(path, has_rows=bool(cells))
    parts = {part.name: part.points for each in assignment.functions for part in each.parts}
    rows, errors = [], []
    for number, row in cells:
        try:
            rows.append(_decision(number, row, assignment, parts, students))
        except InputError as error:
            errors.append(f"{path}, row {number}: {error}")
    if errors:
        raise InputError("\n".join([*errors[:_ERRORS_SHOWN], "Nothing was written."]))
    return Overrides(path, rows)


def offer_file(output: Path) -> None:
    """Start the grader's file with its header, unless it is there."""
    with suppress(FileExistsError), (output / OVERRIDES).open("x", encoding="utf-8-sig") as file:
        file.write(",".join(OVERRIDE_COLUMNS) + "\n")


def apply_overrides(
    students: Sequence[StudentResult], overrides: Overrides
) -> tuple[list[StudentResult], list[Decision]]:
    """The students with their decisions, and the rows for a mistake that nobody made.

    A student's own row outranks one for a mistake. Of the rows for two mistakes in one part, a row
    for the pair counts, else the lower score.
    """
    own, shared = defaultdict(list), defaultdict(list)
    for row in overrides.rows:
        if row.student:
            own[row.student].append(row)
        else:
            shared[row.mistake].append(row)
    decided, used = [], set()
    for student in students:
        rows = list(own[student.stem])
        scored = {row.part for row in rows if row.score is not None}
        for part, causes in student.causes().items():
            fitting = [row for cause in causes for row in shared[cause] if row.part in (part, "")]
            used.update(fitting)
            scores = [row for row in fitting if row.score is not None]
            if scores and part not in scored:
                rows.append(min(scores, key=lambda row: ("+" not in row.mistake, row.score)))
            rows += [row for row in fitting if row.score is None]
        decided.append(student.decided(sorted(set(rows), key=lambda row: row.row)))
    return decided, [row for row in overrides.rows if row.mistake and row not in used]


def _filled_rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, as a spreadsheet counts, and its cells by column."""
    rows = [
        (number, row)
        for number, row in enumerate(parse_table(read_table_bytes(path), path).rows, start=1)
        if any(row)
    ]
    headers = (at for at, (_, row) in enumerate(rows) if "student" in map(str.casefold, row))
    start = next(headers, None)
    if start is None:
        if rows:
            raise InputError(
                f"{path} has no header: its first row must be {','.join(OVERRIDE_COLUMNS)}"
            )
        return
    header = [title.casefold() for title in rows[start][1]]
    lacking = [column for column in OVERRIDE_COLUMNS if column not in header]
    # Other columns are the grader's own, unless one may be a misspelling of ours.
    for title in filter(None, header):
        if (lacking and title not in OVERRIDE_COLUMNS) or (
            title in OVERRIDE_COLUMNS and header.count(title) > 1
        ):
            raise InputError(
                f"{path}, row {rows[start][0]}: the column {title!r} is unknown or repeated. The "
                f"header is {','.join(OVERRIDE_COLUMNS)}"
            )
    for number, row in rows[start + 1 :]:
        if any(cell for at, cell in enumerate(row) if not "".join(header[at : at + 1])):
            raise InputError(
                f"{path}, row {number}: a cell has no column. Put a comment or a score that holds "
                "a comma in quotation marks"
            )
        cells = dict(zip(header, map(plain_cell, row), strict=False))
        columns = filter(None, [*header, *lacking])
        yield number, {column: cells.get(column, "") for column in columns}


def _refuse_misplaced(path: Path, has_rows: bool) -> None:
    """Decisions that a browser or a spreadsheet saved under another name must not go unread."""
    for other in sorted(path.parent.iterdir()):
        if other.name == path.name or (path.exists() and other.exists() and other.samefile(path)):
            continue
        if _NUMBERED_COPY.fullmatch(other.name):
            is_unread = not has_rows or other.stat().st_mtime > path.stat().st_mtime
        else:
            is_unread = not has_rows and bool(_ANOTHER_FORM.fullmatch(other.name))
        if is_unread:
            raise InputError(
                f"{other} is not read: save it as {path}, in CSV format, or move it away"
            )


def _decision(
    number: int,
    cells: Mapping[str, str],
    assignment: Assignment,
    parts: Mapping[str, float],
    students: Directory,
) -> Decision:
    if bool(cells["student"]) == bool(cells["mistake"]):
        raise InputError("give either a student or a mistake")
    if not (cells["score"] or cells["comment"]):
        raise InputError("give a score, a comment or both")
    part = _part(cells["part"], assignment) if cells["part"] else ""
    if cells["mistake"] and cells["score"] and not part:
        if len(parts) > 1:
            raise InputError(f"name the part that this mistake's score is for: {', '.join(parts)}")
        [part] = parts
    decision = Decision(
        number,
        students.find(cells["student"]) if cells["student"] else "",
        part,
        mistake_key(cells["mistake"]),
        comment=with_unix_line_endings(cells["comment"]),
        cells=cells,
    )
    if not cells["score"]:
        return decision
    most = parts[part] if part else sum(parts.values())
    score = read_number(cells["score"])
    if score is None or score > most + 1e-9:
        what = f"the part {part!r}" if part else "the total"
        raise InputError(
            f"the score {cells['score']!r} is not a number from 0 to {most:g}, for {what}"
        )
    return replace(decision, score=score)


def _part(text: str, assignment: Assignment) -> str:
    """A part is named by its title, its number in the report, or a function with no other part."""
    functions = {part.name: each.name for each in assignment.functions for part in each.parts}
    if text in functions:
        return text
    words = ordered_words(text)
    fitting = (
        [name for name in functions if ordered_words(name) == words]
        or [name for number, name in enumerate(functions, start=1) if str(number) == text]
        or [name for name, function in functions.items() if ordered_words(function) == words]
    )
    if len(fitting) == 1:
        return fitting[0]
    if words == ("total",) and not fitting:
        return ""
    choices = ", ".join(map(repr, fitting or functions))
    raise InputError(f"{text!r} is not one part of {assignment.name}: write one of {choices}")
