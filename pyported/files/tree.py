"""Read what grading can use of one submission: its code and its small data files."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyported.errors import InputError
from pyported.files.entries import Entry, UnreadableError, open_entries, too_many_files, zip_entries

CODE = frozenset({".m", ".py", ".ipynb"})
# Pictures and sound. In a submission they are mostly screenshots, so grading does not read them.
MEDIA = frozenset(".png .jpg .jpeg .bmp .tif .wav".split())
# Whatever code may load.
DATA = MEDIA | frozenset(".txt .csv .tsv .dat .data .mat .npy .npz .json .idx3-ubyte".split())
# Archives that we cannot open. They may hold a student's work, so a person has to hear of them.
UNSUPPORTED_ARCHIVES = frozenset({".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"})

MB = 2**20
MAX_FILES = 50_000
MAX_DEPTH = 4
MAX_CODE_BYTES = 64 * MB
MAX_ZIP_BYTES = 256 * MB
MAX_DATA_FILE_BYTES = MB // 4
MAX_DATA_BYTES = 8 * MB

_MAX_PROBLEMS = 10
_SECRET = re.compile("token|login|credential|password|secret", re.IGNORECASE)
_CODE_NAME = re.compile(r"(?:^|/)([^/]*?)(?:-\d+| ?\(\d+\))?\.(m|py|ipynb)$")


@dataclass(frozen=True)
class Tree:
    """A submission's files. One inside a zip has a path such as ``work.zip/week1/area.m``."""

    files: Mapping[str, bytes]
    problems: tuple[str, ...] = ()  # a sentence for each file that may hold work but was not read
    ignored: tuple[str, ...] = ()  # the paths of files that grading has no use for


def read_tree(path: str | Path) -> Tree:
    """Read a folder, a zip or a single file. Raises InputError past a limit."""
    with open_entries(Path(path), MAX_FILES) as entries:
        return read_entries(entries, str(path))


def read_entries(entries: Iterable[Entry], label: str) -> Tree:
    """Read files that are already listed. ``label`` names them in an InputError."""
    reader = _Reader(label)
    reader.add_all(entries, depth=0)
    problems = reader.problems[:_MAX_PROBLEMS]
    if unlisted := len(reader.problems) - len(problems):
        problems.append(f"{unlisted} more files were not read")
    return Tree(dict(sorted(reader.files.items())), tuple(problems), tuple(reader.ignored))


def read_attempts(attempts: Sequence[Iterable[Entry]], label: str) -> tuple[Tree, list[str]]:
    """Merge a student's attempts, given oldest first. Also gives the paths from earlier attempts.

    The last attempt that holds work counts. Functions that it lacks are taken from earlier ones,
    because students often hand in again only the file that they changed.
    """
    trees = (read_entries(attempt, label) for attempt in reversed(attempts))
    latest = Tree({})
    for tree in trees:
        latest = Tree(tree.files, tree.problems, latest.ignored + tree.ignored)
        if tree.problems or _code_names(tree.files):
            break
    files = dict(latest.files)
    for _ in attempts[1:]:
        try:
            earlier = next(trees, Tree({})).files
        except InputError:
            break  # an attempt that was past a limit has been replaced
        present = _code_names(files)
        languages = {language for _, language in present}
        for path, contents in earlier.items():
            if any(name not in present and name[1] in languages for name in _code_names([path])):
                files[path] = contents
    return replace(latest, files=files), sorted(files.keys() - latest.files.keys())


def _code_names(paths: Iterable[str]) -> set[tuple[str, bool]]:
    """Each code file's name without its copy number, and whether it is Octave."""
    found = (_CODE_NAME.search(path.lower()) for path in paths)
    return {(name[1], name[2] == "m") for name in found if name}


class _Reader:
    def __init__(self, label: str) -> None:
        self.label = label
        self.files: dict[str, bytes] = {}
        self.problems: list[str] = []
        self.ignored: list[str] = []
        self.count = self.code_bytes = self.data_bytes = self.zip_bytes = 0

    def add_all(self, entries: Iterable[Entry], depth: int) -> None:
        for entry in sorted(entries, key=lambda entry: entry.path):
            self.count += 1
            if self.count > MAX_FILES:
                raise too_many_files(self.label, MAX_FILES)
            try:
                self._add(entry, depth)
            except UnreadableError as error:
                self.problems.append(str(error))

    def _add(self, entry: Entry, depth: int) -> None:
        suffix = entry.suffix
        if suffix in CODE:
            self.code_bytes += entry.size
            self._check_limit(MAX_CODE_BYTES, self.code_bytes, "code", entry)
            self._keep(entry)
        elif suffix == ".zip":
            self._open_zip(entry, depth + 1)
        elif suffix in UNSUPPORTED_ARCHIVES:
            raise UnreadableError(f"{entry.path} was not opened: {suffix} files cannot be read")
        elif entry.obstacle and not suffix:
            raise UnreadableError(f"{entry.path} {entry.obstacle}")  # it may be a folder
        elif suffix in DATA and suffix not in MEDIA and self._is_wanted_data(entry):
            self.data_bytes += entry.size
            self._keep(entry)
        elif entry.name:
            self.ignored.append(entry.path)

    def _is_wanted_data(self, entry: Entry) -> bool:
        room = min(MAX_DATA_FILE_BYTES, MAX_DATA_BYTES - self.data_bytes)
        return entry.size <= room and not entry.obstacle and not _SECRET.search(entry.name)

    def _keep(self, entry: Entry) -> None:
        contents = entry.read()
        if self.files.get(entry.path, contents) != contents:
            self.problems.append(f"{entry.path} is there twice, differing; the last was read")
        self.files[entry.path] = contents

    def _open_zip(self, entry: Entry, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"{self.label}: zips are nested more than the limit of {MAX_DEPTH}")
        self.zip_bytes += entry.size
        self._check_limit(MAX_ZIP_BYTES, self.zip_bytes, "zip files", entry)
        members = zip_entries(io.BytesIO(entry.read()), entry.path, MAX_FILES)
        self.add_all((member.at(f"{entry.path}/{member.path}") for member in members), depth)

    def _check_limit(self, limit: int, total: int, what: str, entry: Entry) -> None:
        if total > limit:
            raise InputError(
                f"{self.label}: {entry.path} takes it past the limit of {limit // MB} MB of {what}"
            )
