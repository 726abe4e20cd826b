"""Migrate a few files, written in the test."""

import sys
from types import ModuleType

from pyported.course import open_assignment
from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.migrate.port_pipeline import verify_port
from pyported.migrate.sources import find_folders
from pyported.migrate.translate.emit.python.helpers import helpers_named_in, shared_module
from pyported.migrate.translate.rewrites import rewrite


def write(folder, files):
    for name, contents in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return folder


def migrate(runner, folder, files, assignment=None, **settings):
    """Each file's result by its name."""
    loaded = open_assignment(assignment) if assignment else None
    [found] = find_folders(write(folder, files), folder / "out", assignment=loaded)
    rewrite(found)
    migrated = Pipeline(runner, found, MigrationSettings(loaded, **settings)).migrate()
    return {item.name: item for item in migrated.files}


def verify(runner, folder, octave, python, assignment=None, **settings):
    """The same for a port, given the files of each language."""
    source, port = write(folder / "octave", octave), write(folder / "python", python)
    chosen = MigrationSettings(open_assignment(assignment) if assignment else None, **settings)
    done = verify_port(runner, source, port, folder / "out", chosen, lambda step: None)
    return {file.name: file for file in done.files}


def names_of(python):
    """What a migrated module defines, run with the helpers that it imports."""
    helpers, names = ModuleType("octave_helpers"), {}
    exec(shared_module(helpers_named_in([python])), vars(helpers))
    sys.modules[helpers.__name__] = helpers
    try:
        exec(python, names)
    finally:
        del sys.modules[helpers.__name__]
    return names
