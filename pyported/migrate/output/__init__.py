"""The files that a migration writes."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pyported.migrate.model import MigratedCourse, MigratedFile, MigratedFolder
from pyported.migrate.output.draft_driver import draft_driver
from pyported.migrate.output.layout import notebooks_of, python_module
from pyported.migrate.output.report import report_text
from pyported.migrate.output.starter import STARTER, starters
from pyported.migrate.output.tests import recorded_files, test_module
from pyported.migrate.output.warnings import with_warnings
from pyported.migrate.sources import Folder
from pyported.report.migration import FileSummary, Migration, PassedOver

REPORT = "report.html"


def planned_files(folders: Sequence[Folder], notebook: bool) -> list[str]:
    """The modules that are to be written, so that a clash is found before the work is done."""
    paths = []
    for folder in folders:
        notebooks = notebooks_of(folder, notebook)
        for name in folder.wanted:
            home, suffix = folder.homes[name], ".ipynb" if name in notebooks else ".py"
            paths.append(home.place + python_module(home).replace(".", "/") + suffix)
    return paths


def summarize(
    course: MigratedCourse, output: Path, port: Path | None = None, kept: Sequence[str] = ()
) -> Migration:
    """The record for the user, once the files are in ``output``.

    ``port`` is what was verified. ``kept`` are the edited files that are not checked.
    """

    def python_file(place: str, item: MigratedFile) -> Path:
        if port is None:
            return output / place / item.path
        return port / item.port_file if port.is_dir() else port

    files = tuple(
        FileSummary(
            item.name,
            folder.place,
            item.is_script,
            item.verdict.status,
            file=python_file(folder.place, item),
            source=item.source,
            reason=item.verdict.reason,
            inputs=item.verdict.inputs,
            input=item.verdict.input or None,
            line=item.verdict.line or None,
            helpers=tuple(item.helpers),
            notes=item.verdict.notes,
        )
        for folder in course.folders
        for item in folder.files
    )
    passed_over = tuple(PassedOver(*entry) for entry in course.passed_over.items())
    return Migration(
        files, output / REPORT, course.octave, passed_over, tuple(output / path for path in kept)
    )


def code_files(folders: Sequence[MigratedFolder], starter: bool) -> dict[str, str | bytes]:
    """The files that the user may go on to edit, by their paths in the output folder."""
    files: dict[str, str | bytes] = {}
    for folder in folders:
        own = _code(folder.files) | dict(folder.data)
        own |= draft_driver(folder)
        if starter:
            handed_out = _code(starters(folder.files)) | dict(folder.data)
            own |= {f"{STARTER}/{name}": contents for name, contents in handed_out.items()}
        files |= {folder.place + name: contents for name, contents in own.items()}
    return files


def test_modules(folders: Sequence[MigratedFolder]) -> dict[str, str | bytes]:
    """The pytest file of each folder, by its path in the output folder."""
    files: dict[str, str | bytes] = {}
    for folder in folders:
        name, text = test_module(folder, posixpath.relpath("/", f"/{folder.place}"), "migration")
        files[folder.place + name] = text
    return files


def record_files(course: MigratedCourse, activity: str = "Migration") -> dict[str, str | bytes]:
    """The report and Octave's values, which must always be those of the last run."""
    files: dict[str, str | bytes] = {REPORT: report_text(course, activity)}
    for folder in course.folders:
        files |= {folder.place + name: text for name, text in recorded_files(folder).items()}
    return files


def obsolete_files(folders: Sequence[MigratedFolder]) -> set[str]:
    """The modules that Python would take in the place of a shared file or of a notebook."""
    return {
        folder.place + path
        for folder in folders
        for path in [*map(_module_path, folder.shared), *_notebook_twins(folder)]
    }


def verification_files(course: MigratedCourse, output: Path, port: Path) -> dict[str, str | bytes]:
    """The same for the verification of the Python in ``port``: its report and its tests."""
    files = record_files(course, "Verification")
    for folder in course.folders:
        way = Path(os.path.relpath(port.resolve(), (output / folder.place).resolve())).as_posix()
        own: dict[str, str | bytes] = dict([*folder.data.items(), test_module(folder, way, "port")])
        own |= draft_driver(folder)
        files |= {folder.place + name: contents for name, contents in own.items()}
    return files


def _module_path(module: str) -> str:
    return f"{module.replace('.', '/')}.py"


def _notebook_twins(folder: MigratedFolder) -> list[str]:
    return [replace(item, is_notebook=False).path for item in folder.files if item.is_notebook]


def _code(items: Sequence[MigratedFile]) -> dict[str, str | bytes]:
    packages = (folder for item in items for folder in PurePosixPath(item.path).parents[:-1])
    files: dict[str, str | bytes] = {f"{package}/__init__.py": "" for package in packages}
    return files | {item.path: _text(item) for item in items}


def _text(item: MigratedFile) -> str:
    if item.is_notebook:
        from pyported.migrate.output.notebook import notebook_text

        return notebook_text(item)
    return with_warnings(item)
