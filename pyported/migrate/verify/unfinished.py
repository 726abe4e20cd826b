"""What can be said of a file that cannot run yet, as it or a file that it calls has holes."""

from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.model import MigratedFile
from pyported.migrate.sources import Folder
from pyported.migrate.translate.draft import Draft
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.notes import file_notes
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.report.migration import FileNote


def unfinished(
    item: MigratedFile, folder: Folder, draft: Draft, inputs: Sequence[Input], python: PythonRunner
) -> MigratedFile:
    """``item`` with its notes, and with tests of Octave's values for when the holes are filled.

    Only ordinary inputs become tests: it takes a run of the Python to tell if another is fair.
    """
    name, finished = item.name, draft.as_if_finished()
    if name not in finished.translations:
        return item
    usable = (each for each in inputs if each.function == name and each.is_ordinary)
    tests = [
        python.test_for(finished, each)
        for each in usable
        if each.has_returned and each.entry in finished.translations
    ]
    holes = draft.holes.get(name, [])
    notes = [
        FileNote("untranslated", f"line {hole.line}: cannot translate {hole.construct}")
        for hole in holes
        if f"line {hole.line}: cannot translate {hole.construct}" != item.verdict.reason
    ]
    notes += file_notes(name, folder, finished, ())
    return replace(
        item,
        verdict=replace(item.verdict, notes=tuple(dict.fromkeys([*notes, *item.verdict.notes]))),
        helpers=finished.translations[name].helpers,
        recordings=tests,
        holes=[hole.line for hole in holes],
        is_unfinished=True,
    )
