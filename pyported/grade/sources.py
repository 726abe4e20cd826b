"""What decides a grade, beside the student's files: the assignment, pyported and the machine."""

import hashlib
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import pyported
from pyported.assignments import OCTAVE_REF, Assignment, draw_cases
from pyported.errors import AssignmentError, SetupError
from pyported.files.output_folder import PRIVATE
from pyported.files.own_files import list_files
from pyported.files.tree import MAX_FILES, MB
from pyported.grade.worker import GradingSettings
from pyported.runners import find_octave
from pyported.runners.octave_packages import installed_packages
from pyported.values.fingerprint import fingerprint as value_fingerprint
from pyported.values.predicates import is_sparse

PACKAGE = Path(pyported.__file__).resolve().parent
MAX_BYTES = 256 * MB
_DOCUMENTS = frozenset({".zip", ".pdf", ".md", ".html", ".docx", ".xlsx", ".pyc"})
_SEARCH_PATHS = ("PYTHONPATH", "OCTAVE_PATH")


def fingerprint(assignment: Assignment, settings: GradingSettings, without: Iterable[Path]) -> str:
    """A digest of all that a result depends on, but for the submission and what ``reads`` notes.

    The paths in ``without`` are no part of the assignment, even if they lie in its folder.
    """
    seed = assignment.seed if settings.seed is None else settings.seed
    cases = []
    for function in assignment.functions:
        generators = {part.cases: part for part in function.parts}
        with suppress(AssignmentError):  # raised again if a student has this function
            cases += [draw_cases(function, part, seed) for part in generators.values()]
    choices = seed, settings.strict, settings.trusted
    described = ascii([choices, _software(settings), as_data([assignment, cases])])
    return digest(assignment_files(assignment, without), release_digest() + described)


def _software(settings: GradingSettings) -> list[object]:
    """The interpreters and their packages. Installing anything anew changes its time."""
    installed = [Path(sys.executable).resolve()]
    for folder in sorted(set(sys.path)):
        installed += sorted(Path(folder).glob("*.*-info"))
    with suppress(SetupError):
        octave = find_octave(settings.octave)
        installed.append(octave.executable)
        installed += [package.folder for package in installed_packages(octave).values()]
    times = [(path, path.lstat().st_mtime_ns) for path in installed]
    return [sys.version, times, [os.environ.get(name) for name in _SEARCH_PATHS]]


def as_data(value: Any) -> object:
    """Settings and cases, without functions, in a form that prints alike in every process."""
    if callable(value):
        return None
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return list(map(as_data, value))
    if isinstance(value, np.ndarray) and value.dtype.hasobject:
        return value.dtype, as_data(value.tolist())
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if is_sparse(value):
        return value_fingerprint(value)
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    return value


def package_files() -> dict[str, bytes]:
    """pyported as it is laid out when installed."""
    reference = {f"octave_ref/{name}": data for name, data in _read(OCTAVE_REF, ()).items()}
    package = _read(PACKAGE, (), skip=frozenset({".pyc"}))
    return {f"pyported/{name}": data for name, data in (package | reference).items()}


@cache
def release_digest() -> str:
    """A digest of pyported's own files."""
    return digest(package_files())


def is_ours(path: Path) -> bool:
    """Whether the path is installed with pyported."""
    real = Path(os.path.realpath(path))  # unlike ``resolve``, it bears a link that loops
    return any(real.is_relative_to(home) for home in (PACKAGE, OCTAVE_REF.resolve()))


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
            found = _read(folder / path, (), skip=_DOCUMENTS - {".xlsx"})  # code may read one
            files |= {f"{place}/{name}": data for name, data in found.items()}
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
