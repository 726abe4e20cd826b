"""Migrate a whole source: each of its folders, and then the files that tell of them all."""

from collections.abc import Callable
from pathlib import Path

from pyported.files.output_folder import OutputFolder
from pyported.migrate.model import MigratedCourse, MigratedFolder
from pyported.migrate.output import obsolete_files, output_files, planned_files, summarize
from pyported.migrate.output.layout import laid_out
from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.report.migration import Migration
from pyported.runners import Runner


def migrate_source(
    runner: Runner,
    source: Path,
    output: Path,
    settings: MigrationSettings,
    progress: Callable[[str], object],
) -> Migration:
    """Migrate each folder of ``source`` that holds Octave code, and write the files."""
    project = settings.project(runner, source, output)
    with OutputFolder(output) as target:
        target.check(planned_files(project.folders, settings.notebook))
        folders: list[MigratedFolder] = []
        for folder in project.folders:
            migrated = Pipeline(runner, folder, settings, progress).migrate()
            folders += laid_out(folder, migrated, settings.notebook)
        folders.sort(key=lambda folder: folder.place)
        title, octave = source.resolve().name, runner.version("octave")
        course = MigratedCourse(title, folders, project.passed_over, octave)
        files = output_files(course, settings.starter)
        obsolete = obsolete_files(course) - files.keys()
        target.check(obsolete)
        target.write_all(files)
        for path in obsolete:
            target.remove(path)
    return summarize(course, output)
