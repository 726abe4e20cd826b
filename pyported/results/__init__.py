"""The record of one checked submission, and its JSON form. Every report is drawn from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass
from enum import StrEnum
from typing import Any, Literal, TypeAlias

from pyported.errors import InputError

FORMAT = 2  # it only adds fields and kinds of note to format 1

Status: TypeAlias = Literal["pass", "fail", "error", "timeout", "missing", "not_attempted"]


class NoteKind(StrEnum):
    """What a note is about. The values are stored in results, so they never change."""

    EDGE_CASE = "edge_case"
    ORIENTATION = "orientation"  # a row for a column, or the reverse
    CARRIED_FORWARD = "carried_forward"  # the fault is in a function that this one calls
    MODERNISED = "modernised"  # code for an older Octave or NumPy was accepted
    DIALECT = "dialect"  # MATLAB and Octave read the code differently, and this says which counted
    SIGNATURE = "signature"
    COPIES = "copies"  # there is another copy, and the choice between them is clear
    NEEDS_MATLAB = "needs_matlab"
    NEEDS_PACKAGE = "needs_package"
    NEEDS_VERSION = "needs_version"
    NEEDS_PERSON = "needs_person"
    SLIP = "slip"  # where a repair was found, and of what kind, but never the edit itself
    CAUSE = "cause"  # what its own text or its own run shows to be wrong
    CONDITION = "condition"  # the inputs on which it fails

    @property
    def holds_grade(self) -> bool:
        """Whether a person has to see the result before its grade stands.

        On a part, such a note says that the code may be right where the student ran it, so it holds
        the grade only if that part lost points.
        """
        return self in (
            NoteKind.NEEDS_MATLAB,
            NoteKind.NEEDS_PACKAGE,
            NoteKind.NEEDS_VERSION,
            NoteKind.NEEDS_PERSON,
        )


@dataclass(frozen=True)
class Note:
    """A remark on a whole result or on one part. It changes no score."""

    kind: NoteKind
    message: str


@dataclass(frozen=True)
class Diagnosis:
    """The name of the mistake behind a failure, and a hint for the student."""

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
class Repair:
    """A small change to a student's file that makes a part pass.

    It may quote the reference, so it is for staff only.
    """

    file: str
    line: int  # where ``before`` starts
    before: str  # whole lines, from the first that changes to the last
    after: str
    summary: str = ""  # the edits alone, such as "`<` to `<=`"; equal for the same repair


@dataclass(frozen=True)
class Verdict:
    """How one part went."""

    name: str
    function: str
    status: Status
    score: float
    max_score: float
    mistake: Diagnosis | None = None
    repair: Repair | None = None
    notes: tuple[Note, ...] = ()
    message: str = ""  # what went wrong, in a sentence
    file: str = ""  # the student's file, and for an error its line
    line: int = 0
    counterexample: Counterexample | None = None
    behaviour: str = ""  # a hash of the outputs, equal for students with equal wrong answers
    drafted_failures: tuple[str, ...] = ()  # the failed calls, if `init` drafted every one of them


@dataclass(frozen=True)
class Result:
    """How one submission went: a Verdict for each part, and what it was graded with."""

    assignment: str
    score: float
    max_score: float
    parts: tuple[Verdict, ...]
    language: str = ""
    files: tuple[str, ...] = ()  # those chosen for grading
    notes: tuple[Note, ...] = ()
    seed: int = 0
    strict: bool = False
    versions: Mapping[str, str] = field(default_factory=dict)  # of Octave, NumPy and the like
    format: int = FORMAT


def to_json(record: Any) -> Any:
    """Like ``dataclasses.asdict``, without its deep copies, which a large class would feel."""
    if isinstance(record, str | int | float | None):
        return record
    if is_dataclass(record):
        return {name: to_json(value) for name, value in vars(record).items()}
    return [to_json(item) for item in record] if isinstance(record, tuple) else record


def from_json(document: dict[str, Any]) -> Result:
    """The Result that ``to_json`` gave this for. Raises InputError for a later format."""
    if document["format"] not in range(1, FORMAT + 1):
        raise InputError(f"this result has format {document['format']}: upgrade pyported")
    nested: dict[str, Any] = {
        "parts": tuple(map(_verdict, document["parts"])),
        "files": tuple(document["files"]),
        "notes": tuple(map(_note, document["notes"])),
    }
    return Result(**document | nested)


def _note(note: dict[str, str]) -> Note:
    return Note(NoteKind(note["kind"]), note["message"])


def _verdict(part: dict[str, Any]) -> Verdict:
    nested: dict[str, Any] = {
        "repair": part.get("repair") and Repair(**part["repair"]),
        "mistake": part["mistake"] and Diagnosis(**part["mistake"]),
        "notes": tuple(map(_note, part["notes"])),
        "drafted_failures": tuple(part.get("drafted_failures", ())),
        "counterexample": part["counterexample"] and Counterexample(**part["counterexample"]),
    }
    return Verdict(**part | nested)
