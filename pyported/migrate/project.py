"""Migrate a whole source: each of its folders, and then the files that tell of them all."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pyported.files.output_folder import OutputFolder
from pyported.migrate import HELPERS_FILE
from pyported.migrate.edits import EditChecker
from pyported.migrate.model import MigratedCourse, MigratedFolder
from pyported.migrate.output import (
    REPORT,
    code_files,
    obsolete_files,
    planned_files,
    record_files,
    summarize,
    test_modules,
)
from pyported.migrate.output.helpers import helper_modules
from pyported.migrate.output.layout import laid_out
from pyported.migrate.output.manifest import manifests
from pyported.migrate.output.report import load_page_makers
from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.migrate.sources import Folder
from pyported.migrate.translate.draft import load_helpers
from pyported.report.migration import Migration
from pyported.runners import Runner


def migrate_source(
    runner: Runner,
    source: Path,
    output: Path,
    settings: MigrationSettings,
    progress: Callable[[str], object],
) -> Migration:
    """Migrate each folder of ``source`` that holds Octave code, and write the files.

    A module that the user has edited since an earlier migration is kept, and checked.
    """
    project = settings.project(runner, source, output)
    with OutputFolder(output) as target:
        planned = planned_files(project.folders, settings.notebook)
        edited = set(filter(target.is_edited, planned))
        helpers = {home.place + HELPERS_FILE for f in project.folders for home in f.homes.values()}
        target.check([REPORT, *helpers, *(path for path in planned if path not in edited)])

        def migrate_folder(folder: Folder) -> list[MigratedFolder]:
            in_one_namespace = Pipeline(runner, folder, settings, progress).migrate()
            return laid_out(folder, in_one_namespace, settings.notebook)

        # Those with the longest files come first, so that no core is left alone with one.
        queue = sorted(project.folders, key=_longest_file, reverse=True)
        with ThreadPoolExecutor(1) as meanwhile:  # while Octave runs the originals
            meanwhile.submit(load_helpers)
            meanwhile.submit(load_page_makers)
            migrated = runner.map(migrate_folder, queue)
        files = code_files(_in_order(migrated), settings.starter)
        files |= helper_modules(_in_order(migrated), output, settings.starter)
        if edited:
            _write(target, _in_order(migrated), files)
            checker = EditChecker(runner, settings, progress, output, edited)
            migrated = list(map(checker.checked, queue, migrated))
        folders, octave = _in_order(migrated), runner.version("octave")
        course = MigratedCourse(source.resolve().name, folders, project.passed_over, octave)
        files |= code_files(folders, starter=False)
        kept = _write(target, folders, files | test_modules(folders), record_files(course))
        assignment = settings.assignment.folder if settings.assignment else None
        target.write_all(manifests(folders, output, assignment))
    return summarize(course, output, kept=sorted(set(kept) - edited))


def _longest_file(folder: Folder) -> int:
    return max((len(source.text) for source in folder.sources.values()), default=0)


def _in_order(migrated: Sequence[Sequence[MigratedFolder]]) -> list[MigratedFolder]:
    return sorted((place for places in migrated for place in places), key=lambda each: each.place)


def _write(
    target: OutputFolder,
    folders: Sequence[MigratedFolder],
    editable: Mapping[str, str | bytes],
    records: Mapping[str, str | bytes] = {},
) -> Collection[str]:
    """Write all but those of ``editable`` that the user has edited, and give their paths."""
    kept = set(filter(target.is_edited, editable))
    obsolete = obsolete_files(folders) - editable.keys()
    target.check(obsolete)
    target.write_all({path: editable[path] for path in editable.keys() - kept} | dict(records))
    for path in obsolete:
        target.remove(path)
    return kept
