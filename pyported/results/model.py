"""The stored record of one checked submission. Every report is drawn from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

FORMAT = 1

Status: TypeAlias = Literal["pass", "fail", "error", "timeout", "missing", "not_attempted"]


@dataclass(frozen=True)
class Note:
    """``needs_person`` marks what a teacher must decide; any other kind is for the student."""

    kind: str
    message: str


@dataclass(frozen=True)
class Diagnosis:
    id: str
    message: str


@dataclass(frozen=True)
class Counterexample:
    """The smallest failing case, as text in the student's language."""

    inputs: Mapping[str, str]
    output: str  # the name of the first output that differs
    expected: str
    actual: str  # empty after an error or a timeout
    reproduce: str  # a line to paste


@dataclass(frozen=True)
class Verdict:
    """How one part went."""

    name: str
    function: str
    status: Status
    score: float
    max_score: float
    mistake: Diagnosis | None = None
    notes: tuple[Note, ...] = ()
    message: str = ""  # what went wrong, in a sentence
    file: str = ""  # the student's file, and for an error its line
    line: int = 0
    counterexample: Counterexample | None = None
    behaviour: str = ""  # the same for students whose wrong answers are the same


@dataclass(frozen=True)
class Result:
    assignment: str
    score: float
    max_score: float
    parts: tuple[Verdict, ...]
    language: str = ""
    files: tuple[str, ...] = ()  # those chosen for grading
    notes: tuple[Note, ...] = ()
    seed: int = 0
    strict: bool = False
    versions: Mapping[str, str] = field(default_factory=dict)
    format: int = FORMAT
