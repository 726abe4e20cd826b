"""A graded class: what ``grade`` returns, and what the class reports are drawn from."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import click

from pyported.files.text import printable
from pyported.report.terminal import Printed, feedback_text
from pyported.results import Result, to_json

INDEX = "index.html"
GRADES = "grades.csv"
FEEDBACK = "feedback"

_UNSAFE = re.compile(r"[\s\x00-,./:-@\[-^`{-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|", re.IGNORECASE)  # by Windows
_STEM_BYTES = 80
_MOST_LISTED = 20


@dataclass(frozen=True)
class StudentResult(Printed):
    """How one student's submission went."""

    id: str
    name: str
    stem: str  # of this student's files in the output folder
    result: Result | None  # None if the submission could not be graded
    late: bool = False
    submitted: str = ""  # the time, if the download gives it
    doubts: tuple[str, ...] = ()  # why the score is held until a person has looked
    remarks: tuple[str, ...] = ()
    reused: bool = False  # the result is from an earlier run

    @property
    def score(self) -> float | None:
        """None unless the status is "graded". A held score is in ``result.score``."""
        return self.result.score if self.result and not self.doubts else None

    @property
    def status(self) -> Literal["graded", "held", "not graded"]:
        if not self.result:
            return "not graded"
        return "held" if self.doubts else "graded"

    @property
    def label(self) -> str:
        return _label(self.name, self.id)

    @property
    def feedback(self) -> str:
        """The text that is safe to hand back to the student."""
        if not self.result or (self.doubts and not self.result.files):
            waiting = "This submission is not graded yet: a teacher has to look at it."
            return f"{self.label}\n\n{waiting}\n"
        held = "This score is provisional: a teacher has still to look at it.\n"
        details = feedback_text(self.result).rstrip()
        return f"{self.label}\n{held if self.doubts else ''}\n{details}\n"

    def to_json(self) -> dict[str, Any]:
        return {
            "student": self.id,
            "name": self.name,
            "held": bool(self.doubts),
            "late": self.late,
            "submitted": self.submitted,
            "remarks": list(self.remarks),
            "reused": self.reused,
            **(to_json(self.result) if self.result else {}),
        }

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

    @property
    def max_score(self) -> float:
        return sum(points for _, points in self.parts)

    @property
    def scores(self) -> list[float]:
        """The scores that stand: none that is held."""
        return [student.score for student in self.students if student.score is not None]

    @property
    def needs_person(self) -> bool:
        return bool(self.attention or self.unattributed)

    @property
    def report(self) -> Path:
        return self.output / INDEX

    def to_json(self) -> dict[str, Any]:
        return {
            "assignment": self.assignment,
            "layout": self.layout,
            "seed": self.seed,
            "needs_person": [
                {"student": item.student.id, "message": item.message} for item in self.attention
            ],
            "unattributed": list(self.unattributed),
            "no_submission": [{"student": each.id, "name": each.name} for each in self.absent],
            "not_graded": [each.to_json() for each in self.students if not each.result],
            "results": [each.to_json() for each in self.students if each.result],
        }

    def lines(self) -> Iterator[str]:
        yield from self._attention_lines()
        scores = self.scores
        total = f"Graded {len(scores)} of {len(self.students)} submissions"
        mean = f": mean {statistics.fmean(scores):.1f} of {self.max_score:g}" if scores else ""
        yield click.style(f"{total} to {self.assignment} ({self.layout}){mean}", bold=True)
        if reused := sum(student.reused for student in self.students):
            yield f"{reused} had not changed since the last run."
        if self.absent:
            yield f"{len(self.absent)} in the gradebook handed in nothing, and were left as is."
        for title, name in ("Report", INDEX), ("Grades", GRADES), ("Feedback", FEEDBACK):
            yield f"  {title:9}  {click.format_filename(self.output / name)}"
        if self.gradebook:
            summary = printable(self.gradebook_summary)
            yield f"  Gradebook  {click.format_filename(self.gradebook)}: {summary}"

    def _attention_lines(self) -> Iterator[str]:
        items = [f"{it.student.label}, {it.student.status}: {it.message}" for it in self.attention]
        items += [f"{path} belongs to no student" for path in self.unattributed]
        if items:
            yield click.style("Needs a person:", bold=True, fg="yellow")
            yield from (f"  {printable(item)}" for item in items[:_MOST_LISTED])
            if len(items) > _MOST_LISTED:
                yield f"  and {len(items) - _MOST_LISTED} more, in the report"
            yield ""


def file_names(students: Sequence[tuple[str, str]]) -> list[str]:
    """For each name and id, a stem that is safe and distinct on any file system."""
    stems = []
    taken: dict[str, int] = {}
    for name, number in students:
        stem = "_".join(filter(None, map(_safe, dict.fromkeys([name, number]))))
        stem = f"student-{stem}".rstrip("-") if _RESERVED.fullmatch(stem) else stem
        count = taken[stem.casefold()] = taken.get(stem.casefold(), 0) + 1
        stems.append(stem if count == 1 else f"{stem}~{count}")
    return stems


def _label(name: str, number: str) -> str:
    return f"{name} ({number})" if name and number and name != number else name or number


def _safe(text: str) -> str:
    return _UNSAFE.sub("-", text).strip("-").encode()[:_STEM_BYTES].decode(errors="ignore")
