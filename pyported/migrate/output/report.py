"""The page that shows each original beside its translation."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pyported.migrate.model import MigratedFolder
from pyported.report.html import render_page

_TEMPLATE = Path(__file__).with_name("templates") / "migration.html"
_TONES = {"verified": "good", "differs": "bad", "unchecked": "warn", "refused": "bad"}


def report_page(folders: Sequence[MigratedFolder], title: str, octave: str) -> str:
    items = [(folder.place, item) for folder in folders for item in folder.files]
    items.sort(key=lambda entry: entry[1].verdict.status == "verified")
    counts = Counter(item.verdict.status for _, item in items)
    return render_page(
        _TEMPLATE, title=title, octave=octave, items=items, counts=counts, tones=_TONES
    )
