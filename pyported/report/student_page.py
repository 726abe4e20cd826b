"""The teacher's page for one student: the verdicts, the code, and a form for a decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyported.report.class_results import StudentResult
from pyported.report.html import TEMPLATES, render_page


@dataclass(frozen=True)
class Listing:
    """One file's text."""

    path: str
    text: str
    language: str = ""
    reason: str = ""  # why it stands before the files that pass
    # For each part, a line and why it is suspected.
    suspects: Mapping[str, tuple[int, str]] = field(default_factory=dict)


class FilePlace(NamedTuple):
    """Where a file is in the download."""

    path: str
    name: str  # of the file, or of the archive that holds it
    inside: str = ""  # its path in that archive
    saved: str = ""
    last: str = ""  # how it is known to be the last of several copies


@dataclass(frozen=True)
class StudentFiles:
    download: str
    listings: Sequence[Listing]
    places: Sequence[FilePlace] = ()  # of the files that a person has to look at
    is_order_unknown: bool = False  # nothing tells which of several copies came last


class Neighbours(NamedTuple):
    """The stems of other students' pages. Each is empty if there is no such student."""

    previous: str = ""
    next: str = ""
    next_waiting: str = ""  # the next who needs a person


@dataclass(frozen=True)
class StudentPage:
    """All that a page is drawn from, but for the files."""

    student: StudentResult
    assignment: str
    parts: Sequence[tuple[str, float]]
    problems: Sequence[str] = ()  # what needs a person, other than a hold
    neighbours: Neighbours = field(default_factory=Neighbours)

    def render(self, files: StudentFiles, stamp: str = "") -> str:
        """``stamp`` goes near the top, where a later run looks for it."""
        links: dict[str, tuple[str, str]] = {}  # from a part to its line, or else to its file
        marks: list[dict[int, str]] = []
        for number, listing in enumerate(files.listings, start=1):
            marks.append({})
            file = listing.path.rpartition("/")[2]
            for part in self.student.parts:
                if part.file == listing.path and part.name not in links:
                    links[part.name] = f"file{number}", file
            for name, (line, why) in listing.suspects.items():
                marks[-1][line] = "; ".join(filter(None, [marks[-1].get(line), f"{name}: {why}"]))
                links[name] = f"file{number}-{line}", f"{file}, line {line}"
        return render_page(
            TEMPLATES / "student.html",
            **vars(self),
            files=files,
            links=links,
            marks=marks,
            stamp=stamp,
        )
