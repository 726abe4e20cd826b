"""A graded class, as the class reports need it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pyported.results import Result

_UNSAFE = re.compile(r"[\s\x00-,./:-@\[-^`{-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|", re.IGNORECASE)  # by Windows
_STEM_BYTES = 80


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    stem: str  # of this student's files in the output folder
    result: Result | None
    late: bool = False
    submitted: str = ""
    doubts: tuple[str, ...] = ()  # why the score is held until a person has looked
    remarks: tuple[str, ...] = ()
    reused: bool = False  # the result is from an earlier run

    @property
    def score(self) -> float | None:
        return self.result.score if self.result and not self.doubts else None

    @property
    def status(self) -> str:
        return "not graded" if not self.result else "held" if self.doubts else "graded"

    @property
    def label(self) -> str:
        return _label(self.name, self.id)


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
    row: Row
    message: str


@dataclass(frozen=True)
class Roll:
    assignment: str
    title: str
    parts: Sequence[tuple[str, float]]  # names and points, in the order of each result's parts
    seed: int
    layout: str
    rows: Sequence[Row]
    attention: Sequence[Attention] = ()
    unattributed: Sequence[str] = ()  # files that belong to no student
    absent: Sequence[Absentee] = ()
    gradebook: str = ""  # what was written there

    @property
    def max_score(self) -> float:
        return sum(points for _, points in self.parts)

    @property
    def scores(self) -> list[float]:
        return [row.score for row in self.rows if row.score is not None]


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
