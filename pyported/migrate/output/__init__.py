"""The files that a migration writes."""

from collections.abc import Sequence

from pyported.migrate.model import Migrated, MigratedFolder
from pyported.migrate.output.marks import marked
from pyported.migrate.output.report import report_page
from pyported.migrate.output.starter import STARTER, starters
from pyported.migrate.output.tests import test_files
from pyported.migrate.sources import Folder

REPORT = "report.html"


def file_of(folder: MigratedFolder, item: Migrated, notebook: bool) -> str:
    return f"{folder.place}{item.module}{'.ipynb' if notebook and item.is_script else '.py'}"


def planned(folder: Folder, notebook: bool) -> list[str]:
    """The files that it will surely need, so that a clash is found before the work is done."""
    kept = [name for name in folder.wanted if not (notebook and folder.is_script(name))]
    return [f"{folder.place}{name}.py" for name in kept]


def output_files(
    folders: Sequence[MigratedFolder], title: str, octave: str, notebook: bool, starter: bool
) -> dict[str, str | bytes]:
    """By their paths in the output folder."""
    files: dict[str, str | bytes] = {REPORT: report_page(folders, title, octave)}
    for folder in folders:
        own = _code(folder.files, notebook) | dict(folder.data)
        if starter:
            handed_out = _code(starters(folder.files), notebook) | dict(folder.data)
            own |= {f"{STARTER}/{name}": contents for name, contents in handed_out.items()}
        own |= test_files(folder)
        files |= {folder.place + name: contents for name, contents in own.items()}
    return files


def _code(items: Sequence[Migrated], notebook: bool) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for item in items:
        if notebook and item.is_script:
            from pyported.migrate.output.notebook import notebook_text

            files[f"{item.module}.ipynb"] = notebook_text(item)
        else:
            files[f"{item.module}.py"] = marked(item)
    return files
