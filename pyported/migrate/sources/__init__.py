"""Find the Octave files to migrate, what they call, and the data that they read.

``listing`` sorts the source's files. A ``view`` follows one folder's calls along its
``search_path``, and ``linking`` joins the views that share files into one ``Folder``.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pyported.assignments import Assignment
from pyported.assignments.model import SUBMIT_SCRIPTS
from pyported.errors import InputError
from pyported.files.entries import ARCHIVES, Entry, matches, open_entries
from pyported.files.own_files import walk
from pyported.files.tree import DATA, MAX_FILES
from pyported.migrate.sources.folder import Folder, Home
from pyported.migrate.sources.linking import linked
from pyported.migrate.sources.listing import CODE_SUFFIXES, Listing, uploads
from pyported.migrate.sources.names import declares_variables, free_names
from pyported.migrate.sources.octave_names import OctaveNames
from pyported.migrate.sources.view import Course, FolderView, Selection
from pyported.optimize.catalog import REPLACED_FILES
from pyported.syntax.dialect import Dialect

__all__ = [
    "Folder",
    "Home",
    "OctaveNames",
    "Project",
    "Selection",
    "declares_variables",
    "find_folders",
    "find_project",
    "free_names",
]


@dataclass(frozen=True)
class Project:
    """All that a source holds."""

    folders: list[Folder]
    passed_over: Mapping[str, str]  # the reason for each path in the source


def find_project(
    source: Path, output: Path, selection: Selection, octave: OctaveNames | None = None
) -> Project:
    """What to migrate from a file, a folder or a zip.

    Without ``octave``, a function of another folder is found only through ``addpath``.
    """
    is_single = source.is_file() and source.suffix.lower() not in ARCHIVES
    for path in [source, *selection.scripts] if is_single else selection.scripts:
        _check_named_file(path, selection.assignment)
    root = source.parent if is_single else source
    opened = nullcontext(_around(source)) if is_single else open_entries(root, MAX_FILES, [output])
    with opened as entries:
        listing = Listing(entries, selection.assignment)
        if is_single and source.name in listing.left_out:
            raise InputError(f"{source} is passed over: {listing.left_out[source.name]}")
        places = [""] if is_single else _places(source, listing, selection)
        top = f"{os.path.commonpath(places)}/".lstrip("/") if all(places) else ""
        course = Course(listing, selection, top, octave)
        views = [FolderView(course, place) for place in places]
        for view in views:
            view.fill(root / view.place, only=source.name if is_single else "")
        # An assignment knows its functions by their own names, so each copy of it stands alone.
        found = [view.folder for view in views] if selection.assignment else linked(views, course)
    folders = [folder for folder in found if folder.wanted]
    _check_found(source, folders, selection.calls)
    return Project(folders, {} if is_single else _passed_over(listing, views))


def find_folders(
    source: Path,
    output: Path,
    scripts: Sequence[Path] = (),
    assignment: Assignment | None = None,
    functions_only: bool = False,
    dialect: Dialect | None = None,
    calls: Sequence[str] = (),
) -> list[Folder]:
    """The folders of ``find_project``, with no Octave to ask."""
    selection = Selection(scripts, assignment, functions_only, dialect, calls)
    return find_project(source, output, selection).folders


def _check_found(source: Path, folders: Sequence[Folder], calls: Sequence[str]) -> None:
    if not folders:
        replaced = " or ".join(f"{name}.m" for name in sorted(REPLACED_FILES))
        raise InputError(f"{source} holds nothing to migrate but scripts or {replaced}")
    for call in calls:
        if not any(call in folder.calls.values() for folder in folders):
            raise InputError(f"the call {call} names no function of {source}")


def _passed_over(listing: Listing, views: Sequence[FolderView]) -> dict[str, str]:
    used = {path for view in views for path in view.used_paths}
    reasons = listing.passed_over(used, "it was not asked for, and no migrated code calls it")
    replaced = (path for path in reasons if Path(path).stem in REPLACED_FILES)
    return reasons | dict.fromkeys(replaced, "pyported's own function takes its place")


def _around(file: Path) -> list[Entry]:
    """The code and data near one file. It may lie in a home folder, so the search is shallow."""
    root = file.parent
    nearby = (p for p in islice(walk(root, depth=2), MAX_FILES) if p.suffix.lower() != ".ipynb")
    return [
        Entry(path.relative_to(root).as_posix(), path.stat().st_size, str(path))
        for path in sorted({root / file.name, *nearby})
        if path.suffix.lower() in {*CODE_SUFFIXES, *DATA} and not path.is_symlink()
    ]


def _check_named_file(path: Path, assignment: Assignment | None) -> None:
    if path.suffix not in CODE_SUFFIXES or path.name.startswith("."):
        raise InputError(f"{path} is not a .m file, a live script or a notebook")
    is_part = matches(path.name, SUBMIT_SCRIPTS) and path.with_name("submit.m").exists()
    if is_part or uploads(Entry(path.name, path.stat().st_size, str(path))):
        raise InputError(f"{path} sends work to a server, so it is never run or migrated")
    if assignment and assignment.ignores(path.name):
        raise InputError(f"{path} is one of the files that the assignment ignores")
    if path.is_symlink():
        raise InputError(f"{path} is a link: name the file itself")


def _places(source: Path, listing: Listing, selection: Selection) -> list[str]:
    """The folders to migrate. If there are several, the scripts pick the one that they are in."""
    places, assignment = listing.places(), selection.assignment
    if not places:
        wanted = f"function of {assignment.name}" if assignment else ".m file to migrate"
        raise InputError(f"{source} holds no {wanted}")
    if not selection.scripts or len(places) == 1:
        return places
    homes = {script.resolve().parent for script in selection.scripts}
    chosen = [place for place in places if {(source / place).resolve()} == homes]
    if not chosen:
        raise InputError(
            f"{source} has .m files in several folders: name the one that --script is for"
        )
    return chosen
