"""The files that a migration writes."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pyported.migrate.model import MigratedFile, MigratedFolder
from pyported.migrate.output.starter import STARTER, starters
from pyported.migrate.output.tests import test_files
from pyported.migrate.output.warnings import with_warnings
from pyported.migrate.sources import Folder
from pyported.report.html import render_page
from pyported.report.migration import FileSummary, Migration

REPORT = "report.html"

_TEMPLATE = Path(__file__).with_name("templates") / "migration.html"


def planned_files(folders: Sequence[Folder], notebook: bool) -> list[str]:
    """Files that are sure to be written, so that a clash is found before the work is done."""
    return [REPORT] + [
        f"{folder.place}{name}.py"
        for folder in folders
        for name in folder.wanted
        if not (notebook and folder.is_script(name))
    ]


def summarize(
    folders: Sequence[MigratedFolder],
    output: Path,
    octave: str,
    notebook: bool = False,
    port: Path | None = None,
) -> Migration:
    """The record for the user, once the files are in ``output``. ``port`` is what was verified."""

    def python_file(place: str, item: MigratedFile) -> Path:
        if port is None:
            return output / place / _file_name(item, notebook)
        return port / item.port_file if port.is_dir() else port

    files = tuple(
        FileSummary(
            item.name,
            folder.place,
            item.is_script,
            item.verdict.status,
            file=python_file(folder.place, item),
            source=folder.place + item.file_name,
            reason=item.verdict.reason,
            inputs=item.verdict.inputs,
            input=item.verdict.input or None,
            line=item.verdict.line or None,
            helpers=tuple(item.helpers),
            notes=item.verdict.notes,
        )
        for folder in folders
        for item in folder.files
    )
    return Migration(files, output / REPORT, octave)


def output_files(
    folders: Sequence[MigratedFolder], title: str, octave: str, notebook: bool, starter: bool
) -> dict[str, str | bytes]:
    """The contents of every file, by its path in the output folder."""
    files: dict[str, str | bytes] = {REPORT: _report(folders, f"Migration of {title}", octave)}
    for folder in folders:
        own = _code(folder.files, notebook) | dict(folder.data)
        if starter:
            handed_out = _code(starters(folder.files), notebook) | dict(folder.data)
            own |= {f"{STARTER}/{name}": contents for name, contents in handed_out.items()}
        own |= test_files(folder)
        files |= {folder.place + name: contents for name, contents in own.items()}
    return files


def verification_files(
    folders: Sequence[MigratedFolder], title: str, octave: str, output: Path, port: Path
) -> dict[str, str | bytes]:
    """The same for the verification of the Python in ``port``: its report and its tests."""
    files: dict[str, str | bytes] = {REPORT: _report(folders, f"Verification of {title}", octave)}
    for folder in folders:
        way = Path(os.path.relpath(port.resolve(), (output / folder.place).resolve())).as_posix()
        own = dict(folder.data) | test_files(folder, way)
        files |= {folder.place + name: contents for name, contents in own.items()}
    return files


def _report(folders: Sequence[MigratedFolder], title: str, octave: str) -> str:
    items = [(folder.place, item) for folder in folders for item in folder.files]
    items.sort(key=lambda entry: entry[1].verdict.status == "verified")
    counts = Counter(item.verdict.status for _, item in items)
    return render_page(_TEMPLATE, title=title, octave=octave, items=items, counts=counts)


def _file_name(item: MigratedFile, notebook: bool) -> str:
    return f"{item.module}{'.ipynb' if notebook and item.is_script else '.py'}"


def _code(items: Sequence[MigratedFile], notebook: bool) -> dict[str, str | bytes]:
    return {_file_name(item, notebook): _text(item, notebook) for item in items}


def _text(item: MigratedFile, notebook: bool) -> str:
    if notebook and item.is_script:
        from pyported.migrate.output.notebook import notebook_text

        return notebook_text(item)
    return with_warnings(item)
