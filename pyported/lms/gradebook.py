"""Turn the teacher's own gradebook export into an upload that changes one column."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pyported.errors import InputError
from pyported.files.text import spreadsheet_text
from pyported.lms import blackboard, canvas, folders, moodle
from pyported.lms.columns import choose_column, named_column
from pyported.lms.download import SYSTEMS, layout_of
from pyported.lms.matching import Match, Matcher
from pyported.lms.model import Column, Companion, HandIn, Lms, Member, Roster, plain_id, read_number
from pyported.lms.table import CsvFile, parse_table

_TITLE_ROWS = 10
_LONGEST_TITLE = 1000  # characters, of a column
_DECIMAL = re.compile(r"\d+([.,])\d\d?")
# With a number, as in "Needs Grading(95.00)", an earlier attempt has a grade.
_NO_GRADE = re.compile(r"-?|(needs (grading|marking)|in progress)\D*", re.IGNORECASE)
_COMMENT_START = "<p>Feedback for "
_OUR_COMMENT = re.compile(f"{_COMMENT_START}.*?</p>", re.S)
_ANONYMOUS = (
    "Canvas imports no grades for an anonymous assignment, so the gradebook has none for that "
    "work. Enter them in SpeedGrader, or post the grades, download again and use a new folder"
)


@dataclass(frozen=True)
class Grade:
    """What one hand-in gets."""

    score: float
    comment: str = ""  # plain text that starts with the student's name


@dataclass(frozen=True)
class FilledGradebook:
    """The file to upload, and what could not be written."""

    contents: bytes
    written: int  # grades that the LMS will take
    repeated: int  # grades that the export has already
    comments: int
    problems: list[tuple[int, str]]  # the place of a hand-in in the list, and what to look at
    obstacle: str  # a problem of the whole class
    absent: list[Member]  # those for whom nothing was handed in


@dataclass(frozen=True)
class Gradebook:
    table: CsvFile
    first_row: int
    system: Lms
    roster: Roster
    column: Column
    maximum: float  # to which scores are scaled; 0 if they are not

    @property
    def heading(self) -> str:
        """The column's whole title."""
        return self.table.rows[self.first_row - 1][self.column.index]

    def match(self, hand_ins: Sequence[HandIn]) -> list[Match]:
        """The rows of each hand-in. A row that two of them fit is surely neither's."""
        matcher = Matcher(self.roster, layout_of(self.system), hand_ins)
        matches = [matcher.match(hand_in) for hand_in in hand_ins]
        claims = Counter(member.row for match in matches for member in match.members)
        for place, match in enumerate(matches):
            shared = [member.name for member in match.members if claims[member.row] > 1]
            if shared and match.sure:
                problem = (
                    f"another submission fits the same row, so neither was written ({shared[0]})"
                )
                matches[place] = Match(match.members, False, problem)
        return matches

    def fill(
        self,
        hand_ins: Sequence[HandIn],
        grades: Sequence[Grade | None],
        max_score: float,
        *,
        replace: bool = False,
    ) -> FilledGradebook:
        """Give each grade that is not None to the rows that are surely that hand-in's."""
        matches = self.match(hand_ins)
        given: dict[Member, Grade] = {}
        problems, obstacle = [], ""
        for place, (match, grade) in enumerate(zip(matches, grades, strict=True)):
            if hand_ins[place].layout == "canvas" and hand_ins[place].name == canvas.ANONYMOUS:
                obstacle = _ANONYMOUS
                continue
            if match.problem:
                problems.append((place, match.problem))
            if grade is None or not match.sure:
                continue
            points = grade.score * self.maximum / (max_score or 1) if self.maximum else grade.score
            points = round(points, 2)
            for member in match.members:
                if problem := self._refusal(member, points, replace):
                    problems.append((place, problem))
                elif not member.locked:
                    given[member] = Grade(points, grade.comment)
        claimed = {member.row for match in matches for member in match.members}
        absent = [] if obstacle else [m for m in self.roster.members if m.row not in claimed]
        written = sum(self._old_grade(member) != grade.score for member, grade in given.items())
        comments = sum(bool(grade.comment) for grade in given.values()) if self._comments else 0
        return FilledGradebook(
            self._contents(given),
            written,
            len(given) - written,
            comments,
            problems,
            obstacle,
            absent,
        )

    def _refusal(self, member: Member, points: float, replace: bool) -> str:
        """Why the LMS would not take this grade, or the teacher may not want it to."""
        old = self._cell(member, self.column.index)
        if self._old_grade(member) == points:
            return ""
        if member.locked:
            return f"the grade of {member.name} cannot be changed in the LMS, so it was not written"
        most = read_number(self.column.maximum or "")
        if self.column.capped and most is not None and points > most:
            return f"{points:g} is above the column's maximum of {most:g}, so it was not written"
        if replace or _NO_GRADE.fullmatch(old):
            return ""
        return (
            f"the gradebook already has {old!r}, which was kept; --replace-grades writes {points:g}"
        )

    def _contents(self, given: Mapping[Member, Grade]) -> bytes:
        """An LMS gets only the rows that have a grade, since a blank would erase a newer one."""
        mark = "," if self._has_decimal_commas() else "."
        cells = (self._cell(member, self.column.index) for member in self.roster.members)
        unit = "%" if self.column.percentage and any("%" in cell for cell in cells) else ""
        texts = {
            member: f"{grade.score:.10g}{unit}".replace(".", mark)
            for member, grade in given.items()
        }
        if not self.roster.identity:
            changes = {
                self.first_row + member.row: text
                for member, text in texts.items()
                if self._old_grade(member) != given[member].score
            }
            return self.table.with_cells(self.column.index, changes)
        header = self.table.rows[self.first_row - 1]
        titles = [companion.title for companion in self.column.companions]
        rows = [[*(header[at] for at in self.roster.identity), self.heading, *titles]]
        for member in sorted(given, key=lambda member: member.row):
            grade = given[member]
            # Where the export does not show the comments, one beside an old grade may be there.
            is_blind = self._comments and self._comments.index is None
            if not (is_blind and self._old_grade(member) == grade.score):
                others = [self._beside(member, each, grade) for each in self.column.companions]
                rows.append([*self._identity(member), texts[member], *others])
        return self.table.with_rows(rows, quote_all=self.system is blackboard)

    def _identity(self, member: Member) -> list[str]:
        """Ids go back as the LMS has them. A name is only for people, and must not be a formula."""
        cells = [plain_id(self._cell(member, at)) for at in self.roster.identity]
        return [cell if cell in member.keys else spreadsheet_text(cell) for cell in cells]

    def _beside(self, member: Member, companion: Companion, grade: Grade) -> str:
        old = self._cell(member, companion.index)
        if companion.takes_comments and grade.comment:
            return _OUR_COMMENT.sub("", old) + _as_html(grade.comment)
        return old or companion.default

    @property
    def _comments(self) -> Companion | None:
        return next((each for each in self.column.companions if each.takes_comments), None)

    def _old_grade(self, member: Member) -> float | None:
        cell = self._cell(member, self.column.index)
        return read_number(cell.rstrip(" %") if self.column.percentage else cell)

    def _cell(self, member: Member, index: int | None) -> str:
        row = self.table.rows[self.first_row + member.row]
        return row[index] if index is not None and index < len(row) else ""

    def _has_decimal_commas(self) -> bool:
        cells = (cell for row in self.table.rows for cell in row)
        marks = Counter(found[1] for cell in cells if (found := _DECIMAL.fullmatch(cell)))
        return marks[","] > marks["."] if marks else self.table.separator == ";"


def parse_gradebook(
    export: bytes,
    label: str,
    assignment: tuple[str, str],
    column: str | None = None,
    out_of: float | None = None,
) -> Gradebook:
    """Recognise the export's LMS, and choose the column for the grades.

    That is the one titled ``column``, else the one named after the assignment, whose name and
    title are given. ``label`` names the export in an InputError.
    """
    table = parse_table(export, label)
    try:
        first_row, system, roster = _find_roster(table)
        header = table.rows[first_row - 1]
        if column is not None:
            chosen = named_column(header, roster.columns, column)
        elif system is moodle:
            [chosen] = roster.columns  # a worksheet belongs to one assignment
        else:
            chosen = choose_column(header, roster.columns, *assignment)
        return Gradebook(table, first_row, system, roster, chosen, _maximum(chosen, out_of))
    except InputError as error:
        raise InputError(f"{label}: {error}") from None


def with_status(hand_in: HandIn, match: Match) -> HandIn:
    """The hand-in with what the gradebook adds: "Doe, Jane" for "doejane", and lateness."""
    if not match.sure or match.problem:
        return hand_in
    member = match.members[0]
    is_better = len(match.members) == 1 and not member.groups and " " not in hand_in.name
    status = [f"its status in the LMS is {member.status!r}"] if member.status else []
    return replace(
        hand_in,
        name=(is_better and member.name) or hand_in.name,
        late=hand_in.late or member.late,
        remarks=(*hand_in.remarks, *status),
    )


def _find_roster(table: CsvFile) -> tuple[int, Lms, Roster]:
    """The first row under the header, the LMS, and its students."""
    # Moodle's worksheet and a plain table have no telltale titles, so they are tried last.
    for system in sorted(SYSTEMS.values(), key=lambda system: system in (moodle, folders)):
        for first_row, header in enumerate(table.rows[:_TITLE_ROWS], start=1):
            if sum(map(bool, header)) < 2 or max(map(len, header)) > _LONGEST_TITLE:
                continue
            rows = [row + [""] * (len(header) - len(row)) for row in table.rows[first_row:]]
            if (roster := system.roster(header, rows)) and roster.members:
                for number, row in enumerate(rows, start=first_row + 1):
                    if any(row[len(header) :]):
                        raise InputError(f"row {number} has more cells than the header")
                return first_row, system, roster
    raise InputError(
        "this is not a gradebook with students in it. Expected an export from Canvas, Blackboard "
        "or Brightspace, Moodle's grading worksheet, or a table with an ID, Username, Email or "
        "Name column"
    )


def _maximum(column: Column, out_of: float | None) -> float:
    if column.scale:
        raise InputError(
            f"the column {column.title!r} holds {column.scale}, and takes no points. "
            "Grade it in points in the LMS and export again, or leave out --gradebook"
        )
    maximum = read_number(column.maximum or "")
    if column.percentage:
        return 100 * out_of / maximum if out_of and maximum else 100
    if out_of or column.maximum is None:
        return out_of or 0
    if not maximum:
        raise InputError(
            f"the points possible for {column.title!r} are {column.maximum!r}: "
            "set them in the LMS and export again, or give them with --out-of"
        )
    return maximum


def _as_html(text: str) -> str:
    """One paragraph, which a later upload can find and replace beside the teacher's own words."""
    escaped = html.escape(text.strip()).replace("\n", "<br>")
    # A spreadsheet that splits at semicolons would see a formula in "&lt;=".
    escaped = re.sub(r"(?<=;)(?=\s*[=+\-@])", "<wbr>", escaped)
    return f"{_COMMENT_START}{escaped}</p>"
