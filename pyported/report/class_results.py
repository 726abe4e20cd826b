"""A graded class: what ``grade`` returns, and what the class reports are drawn from."""

import re
import statistics
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import click

from pyported.files.text import printable
from pyported.report.terminal import Printed, feedback_text
from pyported.report.wording import some
from pyported.results import Repair, Result, Verdict, to_json

INDEX = "index.html"
GRADES = "grades.csv"
FEEDBACK = "feedback"
FEEDBACK_ZIP = "feedback.zip"
OVERRIDES = "overrides.csv"
OVERRIDE_COLUMNS = ("student", "part", "mistake", "score", "comment")

_UNSAFE = re.compile(r"[\s\x00-,./:-@\[-^`{-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|", re.IGNORECASE)  # by Windows
_STEM_BYTES = 80
_MOST_LISTED = 20
_FEWEST_SHARING = 3


@dataclass(frozen=True)
class Decision:
    """One row of the grader's overrides.csv."""

    row: int  # as a spreadsheet counts
    student: str  # a student's stem; empty in a row for a mistake
    part: str  # empty for the total
    mistake: str = ""
    score: float | None = None  # None if the row only comments
    comment: str = ""
    cells: Mapping[str, str] = field(default_factory=dict, compare=False)  # as written, by column

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.student, self.part, self.mistake


@dataclass(frozen=True)
class PartQuestion:
    """A doubt about one part that many students share, and that one override can settle."""

    part: str
    id: str  # for the override's "mistake"
    doubt: str  # as it stands among the student's doubts


@dataclass(frozen=True)
class StudentResult(Printed):
    """How one student's submission went."""

    id: str
    name: str
    stem: str  # of this student's files in the output folder
    result: Result | None  # the machine's; None if the submission could not be graded
    late: bool = False
    submitted: str = ""  # the time, if the download gives it
    doubts: tuple[str, ...] = ()  # why the score is held until a person has looked
    remarks: tuple[str, ...] = ()
    reused: bool = False  # the result is from an earlier run
    max_score: float = 0
    handle: str = ""  # what names this student, and no other, in overrides.csv
    questions: tuple[PartQuestion, ...] = ()
    decisions: tuple[Decision, ...] = ()  # the overrides that concern this student
    settled: tuple[str, ...] = ()  # the doubts that they have answered

    @property
    def score(self) -> float | None:
        """With the overrides. None unless the status is "graded"."""
        return None if self.doubts else self.provisional_score

    @property
    def provisional_score(self) -> float | None:
        """With the overrides, even if the score is held."""
        total = self.decided_score("")
        if total is not None or not self.result:
            return total
        if all(row.score is None for row in self.decisions):
            return self.result.score
        return round(sum(part.score for part in self.parts), 9)

    @property
    def machine_score(self) -> float | None:
        """Without the overrides, even if the score is held."""
        return self.result.score if self.result else None

    @property
    def parts(self) -> list[Verdict]:
        """The result's parts, with the scores of the overrides."""
        parts = list(self.result.parts) if self.result else []
        for place, part in enumerate(parts if self.decisions else ()):
            if (score := self.decided_score(part.name)) is not None:
                parts[place] = replace(part, score=score)
        return parts

    @property
    def status(self) -> Literal["graded", "held", "not graded"]:
        if self.provisional_score is None:
            return "not graded"
        return "held" if self.doubts else "graded"

    @property
    def label(self) -> str:
        return _label(self.name, self.id)

    @property
    def comment(self) -> str:
        """All that the grader has written to this student."""
        return "\n".join(dict.fromkeys(row.comment for row in self.decisions if row.comment))

    def decided_score(self, part: str) -> float | None:
        """What an override gives for a part, or for the total if ``part`` is empty."""
        scores = (row.score for row in self.decisions if row.part == part)
        return next((score for score in scores if score is not None), None)

    def causes(self) -> dict[str, list[str]]:
        """For each part, what an override's "mistake" may say to mean this student."""
        causes = defaultdict(list)
        for question in self.questions:
            causes[question.part].append(question.id)
        for part in self.result.parts if self.result else ():
            if part.mistake:
                causes[part.name] += dict.fromkeys([part.mistake.id, *part.mistake.id.split("+")])
            if part.repair and part.repair.summary:
                causes[part.name].append(repair_id(part.repair))
            if part.behaviour and part.status != "pass":
                causes[part.name].append(behaviour_id(part))
        return {part: [mistake_key(cause) for cause in own] for part, own in causes.items()}

    def decided(self, rows: Sequence[Decision]) -> "StudentResult":
        """With these overrides. A score in the student's own row settles all their doubts."""
        if not rows:
            return self
        student = replace(self, decisions=tuple(rows))
        scored = [row for row in rows if row.score is not None]
        if student.provisional_score is not None and any(row.student for row in scored):
            return replace(student, doubts=(), settled=self.doubts)
        parts = {row.part for row in scored}
        still_open = {each.doubt for each in self.questions if each.part not in parts}
        answered = {each.doubt for each in self.questions} - still_open
        return replace(
            student,
            doubts=tuple(doubt for doubt in self.doubts if doubt not in answered),
            settled=tuple(doubt for doubt in self.doubts if doubt in answered),
        )

    @property
    def feedback(self) -> str:
        """The text that is safe to hand back to the student."""
        score = self.provisional_score
        has_details = self.result and (self.result.files or not (self.doubts or self.settled))
        if score is None or (self.doubts and not has_details):
            waiting = "This submission is not graded yet: a teacher has to look at it."
            return f"{self.label}\n\n{waiting}\n"
        blocks = [self.label]
        if self.doubts:
            blocks[0] += "\nThis score is provisional: a teacher has still to look at it."
        if self.decisions:
            blocks.append("\n".join(map(printable, self._decision_lines())))
        if self.result and has_details:
            final = replace(self.result, score=score, parts=tuple(self.parts))
            blocks.append(feedback_text(final).rstrip())
        else:
            blocks.append(f"{score:g} of {self.max_score:g} points")
        return "\n\n".join(blocks) + "\n"

    def _decision_lines(self) -> Iterator[str]:
        machine = {part.name: part for part in self.result.parts} if self.result else {}
        yield "From your teacher:"
        for row in self.decisions:
            indent = "  "
            if row.score is not None:
                found = machine.get(row.part) if row.part else self.result
                most = found.max_score if found else self.max_score
                checks = f" (the automatic checks gave {found.score:g})" if found else ""
                yield f"  {row.part or 'Total'}: {row.score:g} of {most:g}{checks}"
                indent = "    "
            elif row.part:
                yield f"  {row.part}:"
                indent = "    "
            yield from (indent + line for line in row.comment.splitlines())

    def to_json(self) -> dict[str, Any]:
        document = {
            "student": self.id,
            "name": self.name,
            "held": bool(self.doubts),
            "late": self.late,
            "submitted": self.submitted,
            "remarks": list(self.remarks),
            "reused": self.reused,
            "machine_score": self.machine_score,
            "overrides": [
                {key: getattr(row, key) for key in ("row", "part", "mistake", "score", "comment")}
                for row in self.decisions
            ],
            **(to_json(replace(self.result, parts=tuple(self.parts))) if self.result else {}),
        }
        if self.provisional_score is None:
            return document
        scores = {"score": self.provisional_score, "max_score": self.max_score}
        return {"parts": [], **document, **scores}

    def lines(self) -> Iterator[str]:
        yield from map(printable, self.feedback.splitlines())
        for doubt in self.doubts:
            yield click.style(f"Needs a person: {printable(doubt)}", fg="yellow")


@dataclass(frozen=True)
class Absentee:
    """A student in the gradebook who handed in nothing."""

    id: str
    name: str

    @property
    def label(self) -> str:
        return _label(self.name, self.id)


@dataclass(frozen=True)
class Attention:
    """Something about a student that a person has to settle."""

    student: StudentResult
    message: str


@dataclass(frozen=True)
class Upload:
    """A file in the output folder that goes back to the LMS."""

    file: str
    contents: str  # in a few words
    place: str  # where the LMS takes it


@dataclass(frozen=True)
class ClassResults(Printed):
    """How a whole class went."""

    assignment: str
    title: str
    parts: Sequence[tuple[str, float]]  # names and points, in the order of each result's parts
    seed: int
    layout: str  # the LMS that the download is from
    students: Sequence[StudentResult]
    attention: Sequence[Attention] = ()
    unattributed: Sequence[str] = ()  # files that belong to no student
    absent: Sequence[Absentee] = ()
    output: Path = Path()
    gradebook: Path | None = None  # the filled-in copy
    gradebook_summary: str = ""  # how many grades were written, and where
    feedback_zip: Path | None = None
    uploads: Sequence[Upload] = ()
    decisions: Sequence[Decision] = ()  # every row of overrides.csv
    obstacles: Sequence[str] = ()  # what needs a person, and is about no one student
    remarks: Sequence[str] = ()
    hints: Mapping[tuple[str, str], str] = field(default_factory=dict)  # by function and mistake
    news: Sequence[str] = ()  # remarks on this run alone, which no file keeps
    for_one: bool = False  # only one student was asked for

    @property
    def max_score(self) -> float:
        return sum(points for _, points in self.parts)

    @property
    def scores(self) -> list[float]:
        """The scores that stand: none that is held."""
        return [student.score for student in self.students if student.score is not None]

    @property
    def needs_person(self) -> bool:
        return bool(self.attention or self.unattributed or self.obstacles)

    @property
    def report(self) -> Path:
        return self.output / INDEX

    def only(self, stem: str) -> "ClassResults":
        """What concerns one student."""
        return replace(
            self,
            students=[student for student in self.students if student.stem == stem],
            attention=[item for item in self.attention if item.student.stem == stem],
            unattributed=(),
            absent=(),
            obstacles=(),
            for_one=True,
        )

    def attention_groups(self) -> list[list[Attention]]:
        """A question, or a message that many share, is one group. Others follow, each alone."""
        by_message = defaultdict(list)
        for item in self.attention:
            by_message[item.message].append(item)
        questions = {each.doubt for student in self.students for each in student.questions}
        shared = {
            message: items
            for message, items in by_message.items()
            if len(items) >= _FEWEST_SHARING or message in questions
        }
        alone = [[item] for item in self.attention if item.message not in shared]
        return [*shared.values(), *alone]

    def to_json(self) -> dict[str, Any]:
        return {
            "assignment": self.assignment,
            "layout": self.layout,
            "seed": self.seed,
            "needs_person": [
                *({"student": it.student.id, "message": it.message} for it in self.attention),
                *({"student": "", "message": message} for message in self.obstacles),
            ],
            "unattributed": list(self.unattributed),
            "no_submission": [{"student": each.id, "name": each.name} for each in self.absent],
            "not_graded": [each.to_json() for each in self.students if each.status == "not graded"],
            "results": [each.to_json() for each in self.students if each.status != "not graded"],
            "remarks": [*self.news, *self.remarks],
            "uploads": [vars(upload) for upload in self.uploads],
        }

    def lines(self) -> Iterator[str]:
        yield from self._student_lines() if self.for_one else self._class_lines()
        if self.uploads:
            yield click.style("To upload:", bold=True)
        for upload in self.uploads:
            path = click.format_filename(self.output / upload.file)
            yield f"  {path} ({upload.contents}) to {upload.place}"

    def _student_lines(self) -> Iterator[str]:
        [student] = self.students
        yield from map(printable, student.feedback.splitlines())
        yield ""
        yield from self._attention_lines()
        yield from (f"Remark: {printable(remark)}" for remark in student.remarks)
        yield f"Page: {click.format_filename(self.output / page_name(student.stem))}"

    def _class_lines(self) -> Iterator[str]:
        yield from self._attention_lines()
        scores = self.scores
        total = f"Graded {len(scores)} of {len(self.students)} submissions"
        mean = f": mean {statistics.fmean(scores):.1f} of {self.max_score:g}" if scores else ""
        yield click.style(f"{total} to {self.assignment} ({self.layout}){mean}", bold=True)
        if reused := sum(student.reused for student in self.students):
            yield f"{reused} had not changed since the last run."
        if decided := sum(bool(student.decisions) for student in self.students):
            yield f"{OVERRIDES} applies to {decided} of them."
        if self.absent:
            yield f"{len(self.absent)} in the gradebook handed in nothing, and got no grade."
        yield from map(printable, [*self.news, *self.remarks])
        files = {"Report": INDEX, "Grades": GRADES, "Feedback": FEEDBACK, "Decisions": OVERRIDES}
        for title, name in files.items():
            yield f"  {title:9}  {click.format_filename(self.output / name)}"
        if self.gradebook:
            summary = printable(self.gradebook_summary)
            yield f"  Gradebook  {click.format_filename(self.gradebook)}: {summary}"

    def _attention_lines(self) -> Iterator[str]:
        items = list(self.obstacles)
        for group in self.attention_groups():
            who = some([item.student.label for item in group])
            status = " or ".join(dict.fromkeys(item.student.status for item in group))
            items.append(f"{who}, {status}: {group[0].message}")
        items += [f"{path} belongs to no student" for path in self.unattributed]
        if items:
            yield click.style("Needs a person:", bold=True, fg="yellow")
            yield from (f"  {printable(item)}" for item in items[:_MOST_LISTED])
            if len(items) > _MOST_LISTED:
                yield f"  and {len(items) - _MOST_LISTED} more, in the report"
            yield ""


def behaviour_id(part: Verdict) -> str:
    """Names, in overrides.csv, the students whose wrong answers to a part are the same."""
    return f"same_{part.behaviour[:8]}"


def repair_id(repair: Repair) -> str:
    """Names, in overrides.csv, the students whose answers to a part the same change repairs."""
    return f"change_{zlib.crc32(repair.summary.encode(errors='replace')):08x}"


def mistake_key(text: str) -> str:
    """The same for a mistake's id and for the report's "sign + factor" or "Not divided"."""
    return text.casefold().replace(" + ", "+").replace(" ", "_")


def page_name(stem: str) -> str:
    return f"students/{stem}.html"


def file_names(students: Sequence[tuple[str, str]], taken: Iterable[str] = ()) -> list[str]:
    """For each name and id, a stem that is safe, and distinct on any file system from the rest."""
    stems = []
    used = {stem.casefold() for stem in taken}
    counts: dict[str, int] = {}
    for name, number in students:
        plain = "_".join(filter(None, map(_safe, dict.fromkeys([name, number]))))
        stem = plain = f"student-{plain}".rstrip("-") if _RESERVED.fullmatch(plain) else plain
        while stem.casefold() in used:
            counts[plain] = counts.get(plain, 1) + 1
            stem = f"{plain}~{counts[plain]}"
        used.add(stem.casefold())
        stems.append(stem)
    return stems


def _label(name: str, number: str) -> str:
    return f"{name} ({number})" if name and number and name != number else name or number


def _safe(text: str) -> str:
    return _UNSAFE.sub("-", text).strip("-").encode()[:_STEM_BYTES].decode(errors="ignore")
