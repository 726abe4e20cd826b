"""Results, and their stored form as JSON."""

from dataclasses import is_dataclass
from typing import Any

from pyported.errors import InputError
from pyported.results.model import (
    FORMAT,
    Counterexample,
    Diagnosis,
    Note,
    NoteKind,
    Result,
    Status,
    Verdict,
)

__all__ = [
    "Counterexample",
    "Diagnosis",
    "Note",
    "NoteKind",
    "Result",
    "Status",
    "Verdict",
    "from_json",
    "to_json",
]


def to_json(record: Any) -> Any:
    """Like ``dataclasses.asdict``, without its deep copies, which a large class would feel."""
    if isinstance(record, NoteKind):
        return record.value
    if isinstance(record, str | int | float | None):
        return record
    if is_dataclass(record):
        return {name: to_json(value) for name, value in vars(record).items()}
    return [to_json(item) for item in record] if isinstance(record, tuple) else record


def from_json(document: dict[str, Any]) -> Result:
    """The Result that ``to_json`` gave this for. Raises InputError for a later format."""
    if document["format"] != FORMAT:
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
        "mistake": part["mistake"] and Diagnosis(**part["mistake"]),
        "notes": tuple(map(_note, part["notes"])),
        "counterexample": part["counterexample"] and Counterexample(**part["counterexample"]),
    }
    return Verdict(**part | nested)
