"""Fill in one column of the teacher's own gradebook export."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyported.errors import InputError
from pyported.lms import folders, moodle
from pyported.lms.download import SYSTEMS
from pyported.lms.matching import Matcher
from pyported.lms.model import Column, HandIn, Lms, Member, Roster, name_words
from pyported.lms.table import CsvFile, read_table

_TITLE_ROWS = 10
_DECIMAL = re.compile(r"\d+([.,])\d\d?")
_NO_GRADE = re.compile(r"-?|needs (grading|marking).*|in progress.*", re.IGNORECASE)


@dataclass(frozen=True)
class FilledGradebook:
    """The export with its new grades, and what could not be written."""

    contents: bytes
    written: int
    problems: list[tuple[int, str]]  # the place of a hand-in in the list, and what to look at
    absent: list[Member]  # those for whom nothing was handed in


@dataclass(frozen=True)
class Gradebook:
    table: CsvFile
    first_row: int
    system: Lms
    roster: Roster
    column: Column
    maximum: float  # of the column, to which scores are scaled; 0 if it has none

    def names(self, source: Lms, hand_ins: Sequence[HandIn]) -> list[str]:
        """The gradebook's "Doe, Jane" for each "doejane" or "jdoe" of the download."""
        matcher = Matcher(self.roster, same_lms=source is self.system)
        names = []
        for hand_in in hand_ins:
            match = matcher.match(hand_in)
            is_better = len(match.members) == 1 and not match.problem and " " not in hand_in.name
            names.append((is_better and match.members[0].name) or hand_in.name)
        return names

    def fill(
        self,
        source: Lms,
        hand_ins: Sequence[HandIn],
        scores: Sequence[float | None],
        max_score: float,
        *,
        replace: bool = False,
    ) -> FilledGradebook:
        """Write each score that is not None into the one row that is surely that student's."""
        matcher = Matcher(self.roster, same_lms=source is self.system)
        matches = [matcher.match(hand_in) for hand_in in hand_ins]
        claims = Counter(member.row for match in matches for member in match.members)
        values, problems = {}, []
        for place, (match, score) in enumerate(zip(matches, scores, strict=True)):
            if match.problem:
                problems.append((place, match.problem))
            if score is None or not match.sure:
                continue
            grade = round(score * self.maximum / max_score if self.maximum else score, 2)
            for member in match.members:
                old = self._cell(member)
                if claims[member.row] > 1:
                    problem = "another submission fits the same row, so neither was written"
                    problems.append((place, f"{problem} ({member.name})"))
                elif _number(old) == grade:
                    continue
                elif replace or _NO_GRADE.fullmatch(old):
                    values[self.first_row + member.row] = f"{grade:.10g}"
                else:
                    problem = f"the gradebook already has {old!r}, which was kept"
                    problems.append((place, f"{problem}; --replace-grades writes {grade:g}"))
        if self._has_decimal_commas():
            values = {row: value.replace(".", ",") for row, value in values.items()}
        absent = [member for member in self.roster.members if member.row not in claims]
        contents = self.table.with_cells(self.column.index, values)
        return FilledGradebook(contents, len(values), problems, absent)

    def _cell(self, member: Member) -> str:
        row = self.table.rows[self.first_row + member.row]
        return row[self.column.index] if self.column.index < len(row) else ""

    def _has_decimal_commas(self) -> bool:
        cells = (cell for row in self.table.rows for cell in row)
        marks = Counter(found[1] for cell in cells if (found := _DECIMAL.fullmatch(cell)))
        return marks[","] > marks["."] if marks else self.table.separator == ";"


def read_gradebook(
    path: Path, assignment: str, column: str | None = None, out_of: float | None = None
) -> Gradebook:
    """Recognise the export's LMS, and choose the column for the grades.

    That is the one titled ``column``, else the only one, else the one named after ``assignment``.
    """
    table = read_table(path)
    # Moodle's worksheet and a plain table have no telltale titles, so they are tried last.
    for system in sorted(SYSTEMS.values(), key=lambda system: system in (moodle, folders)):
        for first_row, header in enumerate(table.rows[:_TITLE_ROWS], start=1):
            if sum(map(bool, header)) < 2:
                continue
            rows = [row + [""] * (len(header) - len(row)) for row in table.rows[first_row:]]
            if (roster := system.roster(header, rows)) and roster.members:
                _refuse_shifted_rows(path, header, rows, first_row)
                chosen = _choose_column(path, header, roster.columns, assignment, column)
                maximum = out_of or _maximum(path, chosen)
                return Gradebook(table, first_row, system, roster, chosen, maximum)
    raise InputError(
        f"{path} is not a gradebook with students in it: expected an export from Canvas, "
        "Blackboard or Brightspace, Moodle's grading worksheet, or a table with an ID, "
        "Username, Email or Name column"
    )


def _refuse_shifted_rows(path: Path, header: list[str], rows: list[list[str]], first: int) -> None:
    for number, row in enumerate(rows, start=first + 1):
        if any(row[len(header) :]):
            raise InputError(f"{path}, row {number}: there are more cells than in the header")


def _choose_column(
    path: Path, header: list[str], columns: Sequence[Column], assignment: str, title: str | None
) -> Column:
    if title is None and len(columns) == 1:
        return columns[0]
    wanted = name_words(title or assignment)
    fitting = [
        column
        for column in columns
        if wanted in (name_words(column.title), name_words(header[column.index]))
    ] or [column for column in columns if set(wanted) <= set(name_words(column.title))]
    if len(fitting) == 1:
        return fitting[0]
    if not columns:
        raise InputError(f"{path} has no column for grades: add the assignment, and export again")
    choices = ", ".join(repr(header[column.index]) for column in fitting or columns)
    raise InputError(f"{path}: say with --column where the grades go: {choices}")


def _maximum(path: Path, column: Column) -> float:
    maximum = 0 if column.maximum is None else _number(column.maximum)
    if maximum is None:
        raise InputError(
            f"{path}: the points possible for {column.title!r} are not a number "
            f"({column.maximum!r}): give them with --out-of"
        )
    return maximum


def _number(text: str) -> float | None:
    """Gradebooks give at most two decimals, so a comma before three digits marks thousands."""
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", text):
        return float(text.replace(",", ""))
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None
