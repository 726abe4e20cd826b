"""What ``pack`` must know of a migrated folder, to make an assignment of it."""

import hashlib
import json
import os
import posixpath
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pyported.errors import InputError
from pyported.migrate.harness.model import RECORDED
from pyported.migrate.model import MigratedFolder

MANIFEST = f"{RECORDED}/migration.json"
_FORMAT = 1


@dataclass(frozen=True)
class ListedModule:
    name: str  # in Octave
    path: str  # from the migrated folder
    status: str
    is_script: bool
    digest: str  # of the file that has that status


@dataclass(frozen=True)
class Manifest:
    """A folder's modules, with those that they import from other folders. Paths start there."""

    assignment: str  # its folder, if one was named
    modules: Sequence[ListedModule]
    data: Sequence[str]


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def manifests(
    folders: Sequence[MigratedFolder], output: Path, assignment: Path | None
) -> dict[str, str]:
    """Each folder's, by its path in ``output``, which must already hold the modules."""
    texts = {}
    for folder in folders:
        modules = [
            ListedModule(
                item.name,
                posixpath.relpath(f"/{other.place}{item.path}", f"/{folder.place}"),
                item.verdict.status,
                item.is_script,
                digest_of(output / other.place / item.path),
            )
            for other in folders
            for item in other.files
            if other is folder or folder.shared.get(item.module) == other.place
        ]
        way = os.path.relpath(assignment, (output / folder.place).resolve()) if assignment else ""
        manifest = asdict(Manifest(way, modules, list(folder.data)))
        texts[folder.place + MANIFEST] = json.dumps({"format": _FORMAT} | manifest, indent=1) + "\n"
    return texts


def read_manifest(folder: Path) -> Manifest:
    """Raises InputError if it is damaged, or from another version."""
    try:
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format"] == _FORMAT:
            modules = [ListedModule(**module) for module in record["modules"]]
            return Manifest(record["assignment"], modules, record["data"])
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder / MANIFEST} is damaged, or from another version: migrate again")
