"""The page that shows each original beside its Python."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pyported.migrate import HELPERS, HELPERS_FILE
from pyported.migrate.model import MigratedCourse, MigratedFile
from pyported.migrate.output.alignment import Row, aligned
from pyported.report.code import coloured_lines
from pyported.report.html import compiled, render_page
from pyported.report.migration import PassedOver, by_reason

_TEMPLATE = Path(__file__).with_name("templates") / "migration.html"


@dataclass(frozen=True)
class _Entry:
    """One file's part of the page. Its lines are HTML."""

    item: MigratedFile
    python_path: str
    original: tuple[str, ...]
    python: tuple[str, ...]
    rows: list[Row]


def load_page_makers() -> None:
    """Compile the template and the lexers, which takes longer than drawing most pages."""
    compiled(_TEMPLATE)
    for language in "octave", "python":
        coloured_lines("", language)


def report_text(course: MigratedCourse, activity: str) -> str:
    """``activity`` is "Migration" or "Verification". Files that need work come first."""
    entries = [_entry(folder.place, item) for folder in course.folders for item in folder.files]
    entries.sort(key=lambda entry: entry.item.verdict.status == "verified")
    return render_page(
        _TEMPLATE,
        title=f"{activity} of {course.title}",
        octave=course.octave,
        entries=entries,
        helpers_file=HELPERS_FILE * any(f"from {HELPERS} " in e.item.python for e in entries),
        counts=Counter(entry.item.verdict.status for entry in entries),
        passed_over=by_reason(PassedOver(*entry) for entry in course.passed_over.items()),
        passed_over_count=len(course.passed_over),
    )


def _entry(place: str, item: MigratedFile) -> _Entry:
    octave = item.octave.rstrip()
    python = item.python.rstrip() if item.is_translated or item.holes else ""
    return _Entry(
        item,
        item.port_file or place + item.path,
        coloured_lines(octave, "octave"),
        coloured_lines(python, "python") if python else (),
        aligned(octave.split("\n"), python.split("\n") if python else []),
    )
