"""The files that decide a grade, beside the student's: the assignment's and pyported's own."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyported
from pyported.assignments import OCTAVE_REF, Assignment
from pyported.errors import AssignmentError
from pyported.files.output_folder import PRIVATE
from pyported.files.own_files import list_files
from pyported.files.tree import MAX_FILES, MB

PACKAGE = Path(pyported.__file__).resolve().parent
MAX_BYTES = 256 * MB
_DOCUMENTS = frozenset({".zip", ".pdf", ".md", ".html", ".docx", ".xlsx", ".pyc"})


def package_files() -> dict[str, bytes]:
    """pyported as it is laid out when installed."""
    reference = {f"octave_ref/{name}": data for name, data in _read(OCTAVE_REF, ()).items()}
    package = _read(PACKAGE, (), skip=frozenset({".pyc"}))
    return {f"pyported/{name}": data for name, data in (package | reference).items()}


def is_ours(path: Path) -> bool:
    """Whether the path is installed with pyported."""
    return any(path.resolve().is_relative_to(home) for home in (PACKAGE, OCTAVE_REF.resolve()))


def named_paths(assignment: Assignment) -> list[Path]:
    """The paths in the assignment's description, as written, less those that pyported ships."""
    wrong = [mistake.wrong for function in assignment.functions for mistake in function.mistakes]
    named = [*assignment.solutions, *assignment.helpers, *(w for w in wrong if isinstance(w, str))]
    return [Path(path) for path in named if not is_ours(assignment.folder / path)]


def assignment_files(assignment: Assignment, without: Iterable[Path] = ()) -> dict[str, bytes]:
    """The assignment's files, by path from its folder. Empty for one that pyported ships."""
    folder = assignment.folder.resolve()
    if is_ours(folder):
        return {}
    outputs = [private.parent for private in folder.glob(f"*/{PRIVATE}")]  # handouts, grades
    files = _read(folder, [*without, *outputs])
    for path in named_paths(assignment):
        place = Path(os.path.normpath(path)).as_posix()
        if (folder / path).is_file():
            files[place] = (folder / path).read_bytes()
        elif (folder / path).is_dir() and place != ".":
            files |= {f"{place}/{name}": data for name, data in _read(folder / path, ()).items()}
    return files


def digest(files: Mapping[str, bytes], salt: str = "") -> str:
    """A SHA-256 of ``salt`` and of the files' names and contents."""
    running = hashlib.sha256(salt.encode(errors="backslashreplace"))
    for name, data in sorted(files.items()):
        running.update(f"\0{name}\0{len(data)}\0".encode(errors="backslashreplace"))
        running.update(data)
    return running.hexdigest()


def _read(
    folder: Path, without: Iterable[Path], skip: frozenset[str] = _DOCUMENTS
) -> dict[str, bytes]:
    found = list_files(folder, MAX_FILES, without)
    paths = {name: path for name, path in found.items() if path.suffix.lower() not in skip}
    if sum(path.stat().st_size for path in paths.values()) > MAX_BYTES:
        raise AssignmentError(
            f"{folder} is past the limit of {MAX_BYTES // MB} MB for an assignment: "
            "keep only the assignment's own files there"
        )
    return {name: path.read_bytes() for name, path in paths.items()}
