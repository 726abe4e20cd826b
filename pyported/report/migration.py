"""What ``migrate`` and ``verify`` return: the status of each file, and where the files went."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import click

from pyported.files.text import printable
from pyported.report.terminal import Printed
from pyported.report.wording import some

FORMAT = 1

FileStatus: TypeAlias = Literal["verified", "differs", "unchecked", "refused"]
FileNoteKind: TypeAlias = Literal[
    "assumed",  # the translation relies on something that could not be proven
    "borrowed",  # the file was missing, so the assignment's copy was migrated
    "cause",  # the line of a port that makes it differ
    "convention",  # which of a port's definitions was called, and how
    "costly",  # the function takes so long that it was compared on few inputs
    "dropped",  # a statement with no equivalent was left out
    "edge_case",  # on an unusual input the languages part, or the original changes meaning
    "forced",  # no input reaches some lines, so they were compared in edited code
    "guessed",  # nothing gave the file's arguments or answers, so they were guessed
    "edited",  # the user changed the Python, which was kept and checked
    "optimizer",  # an optimizer was compared at its optimum only
    "random",  # Octave's random numbers were replayed, or both languages read the same clock
    "rests_on",  # the file calls one that is not verified
    "rounding",  # rounding errors decide some of the answers
    "shared",  # how the file came by one in another folder
    "starter",  # the file has no marked block, so students get all of it
    "state",  # global and persistent variables were unset for each input
    "untranslated",  # a line is left for the user to write
]

_COLOURS = {"verified": "green", "differs": "red", "unchecked": "yellow", "refused": "red"}
_LONGEST_INPUT = 300
_MOST_NAMED = 3  # of the files that were passed over for one reason; the report names all


class FileNote(NamedTuple):
    kind: FileNoteKind
    message: str


class PassedOver(NamedTuple):
    """A file of the source that was neither migrated nor copied."""

    source: str  # its path inside the source
    reason: str


@dataclass(frozen=True)
class FileSummary:
    """How the migration of one ``.m`` file went."""

    name: str
    folder: str  # inside the source: empty, or a path that ends in a slash
    is_script: bool
    status: FileStatus
    file: Path  # the Python; the port's folder, if that lacks it
    source: str  # the original's path inside the source
    reason: str  # the evidence for the status
    inputs: int  # on how many the Python equals Octave
    input: str | None  # an Octave call on which it differs
    line: int | None  # of the construct that was refused, or of the fault in a port that differs
    helpers: tuple[str, ...]  # what it imports from pyported.compat
    notes: tuple[FileNote, ...]

    def to_json(self) -> dict[str, Any]:
        entry = {key: v for key, v in vars(self).items() if key not in ("folder", "is_script")}
        notes = [note._asdict() for note in self.notes]
        return entry | {"file": str(self.file), "helpers": list(self.helpers), "notes": notes}


@dataclass(frozen=True)
class Migration(Printed):
    """How the migration of a file, folder or zip went."""

    files: tuple[FileSummary, ...]
    report: Path  # the page that shows each original beside its translation
    octave: str  # the version that the Python was compared with
    passed_over: tuple[PassedOver, ...] = ()
    kept: tuple[Path, ...] = ()  # data and starter files that were edited, and so not replaced

    @property
    def functions(self) -> tuple[FileSummary, ...]:
        return tuple(file for file in self.files if not file.is_script)

    @property
    def scripts(self) -> tuple[FileSummary, ...]:
        return tuple(file for file in self.files if file.is_script)

    @property
    def verified(self) -> bool:
        """Whether every file is."""
        return all(file.status == "verified" for file in self.files)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "functions": [file.to_json() for file in self.functions],
            "scripts": [file.to_json() for file in self.scripts],
            "passed_over": [file._asdict() for file in self.passed_over],
            "kept": list(map(str, self.kept)),
            "report": str(self.report),
            "octave": self.octave,
        }

    def lines(self) -> Iterator[str]:
        width = max(len(file.folder + file.name) for file in self.files)
        for file in self.files:
            status = click.style(f"{file.status:9}", fg=_COLOURS[file.status])
            yield status + printable(f"  {file.folder + file.name:{width}}  {file.reason}")
            details = [f"note: {note.message}" for note in file.notes]
            if file.input:
                is_short = len(file.input) <= _LONGEST_INPUT
                details.insert(0, f"input: {file.input if is_short else 'see the report'}")
            for detail in details:
                yield click.style(f"{'':13}{printable(detail)}", dim=True)
        for reason, paths in by_reason(self.passed_over).items():
            named = some(paths, _MOST_NAMED)
            yield click.style(printable(f"passed over: {named} ({reason})"), dim=True)
        yield from (printable(f"kept, as it was edited: {path}") for path in self.kept)
        counts = Counter[str](file.status for file in self.files)
        totals = ", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status])
        yield ""
        yield f"{totals}. Side by side: {self.report}"


def by_reason(files: Iterable[PassedOver]) -> dict[str, list[str]]:
    """The paths that were passed over for each reason."""
    paths: dict[str, list[str]] = {}
    for file in files:
        paths.setdefault(file.reason, []).append(file.source)
    return paths
