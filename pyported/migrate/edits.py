"""Check the files that the user has edited since an earlier migration, as ``verify`` would."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pyported.migrate.harness.port_files import read_port
from pyported.migrate.model import FileVerdict, MigratedFile, MigratedFolder
from pyported.migrate.output.layout import port_laid_out
from pyported.migrate.output.starter import STARTER
from pyported.migrate.pipeline import MigrationSettings
from pyported.migrate.port_pipeline import PortPipeline
from pyported.migrate.sources import Folder
from pyported.report.migration import FileNote
from pyported.runners import Runner

_KEPT = "it was edited, so it is kept, and was checked as it stands. Delete it to translate anew"
# These tell of the translation, which the check of a caller does not look at again.
_LASTING_NOTES = ("assumed", "borrowed", "dropped", "edge_case", "starter")


class EditChecker:
    """``output`` must already hold all the Python. ``edited`` are paths in it."""

    def __init__(
        self,
        runner: Runner,
        settings: MigrationSettings,
        progress: Callable[[str], object],
        output: Path,
        edited: Collection[str],
    ) -> None:
        self._runner, self._settings, self._progress = runner, settings, progress
        self._edited = edited
        self._code, self._files = read_port(output, without=STARTER)

    def checked(self, folder: Folder, places: Sequence[MigratedFolder]) -> list[MigratedFolder]:
        """A folder's ``places``, with new verdicts on the edited files and on their callers."""
        paths = {
            (place.place, item.name): place.place + item.path
            for place in places
            for item in place.files
        }
        homes = {name: (home.place, home.name) for name, home in folder.homes.items()}
        edited = {name for name in folder.wanted if paths[homes[name]] in self._edited}
        affected = [name for name in folder.wanted if edited & folder.with_callees([name])]
        if not affected:
            return list(places)
        wanted = folder.with_callees(affected)
        drivers = [name for name in folder.drivers if wanted & folder.with_callees([name])]
        part = replace(folder, wanted=sorted(wanted), drivers=drivers)
        pipeline = PortPipeline(self._runner, part, self._settings, self._progress)
        verified = pipeline.verify(self._code, self._files)
        files = [item for item in verified.files if item.name in affected]
        checks = {each.place: each for each in port_laid_out(part, replace(verified, files=files))}
        return [self._merged(place, checks.get(place.place)) for place in places]

    def _merged(self, place: MigratedFolder, check: MigratedFolder | None) -> MigratedFolder:
        if check is None:
            return place
        checked = {item.name: item for item in check.files}
        files = [self._file(place.place, item, checked) for item in place.files]
        entries = {test.trial.module for item in check.files for test in item.recordings}
        callers = {
            name: text
            for name, text in check.callers.items()
            if any(entry.endswith(f"/{name}") for entry in entries)
        }
        return replace(place, files=files, callers={**place.callers, **callers})

    def _file(
        self, place: str, item: MigratedFile, checked: Mapping[str, MigratedFile]
    ) -> MigratedFile:
        is_edited = place + item.path in self._edited
        if item.name not in checked or (item.verdict.status == "refused" and not is_edited):
            return item
        check = checked[item.name]
        if check.port_file not in ("", place + item.path):  # another folder has one of that name
            lack = FileVerdict("unchecked", f"{item.path} no longer defines {item.name}")
            check = replace(item, verdict=lack, recordings=(), pictures=(), is_translated=False)
        if is_edited:
            notes = [FileNote("edited", _KEPT)]
            item = replace(item, python=check.python, is_translated=check.is_translated, holes=())
        else:
            notes = [note for note in item.verdict.notes if note.kind in _LASTING_NOTES]
        notes += check.verdict.notes
        return replace(
            item,
            verdict=replace(check.verdict, notes=tuple(dict.fromkeys(notes))),
            recordings=check.recordings,
            pictures=check.pictures,
            port_file=check.port_file,
            is_unfinished=False,
        )
