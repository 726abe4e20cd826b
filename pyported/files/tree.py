"""Read what grading can use of one submission: its code, and the data that the code may load."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyported.errors import InputError
from pyported.files.entries import (
    ARCHIVES,
    Entry,
    UnreadableError,
    as_zip,
    open_entries,
    too_many_files,
    zip_entries,
)
from pyported.files.mentions import Mentions, first_name, without_comment_lines

CODE = frozenset({".m", ".mlx", ".py", ".ipynb"})
# Pictures and sound. In a submission they are mostly screenshots, so only named ones are read.
MEDIA = frozenset(".png .jpg .jpeg .bmp .tif .wav".split())
# Whatever code may load.
DATA = MEDIA | frozenset(
    ".txt .csv .tsv .dat .data .mat .npy .npz .json .idx3-ubyte .xls .xlsx".split()
)

MB = 2**20
MAX_FILES = 50_000
MAX_DEPTH = 4
MAX_CODE_BYTES = 64 * MB
MAX_ZIP_BYTES = 256 * MB
MAX_DATA_BYTES = 32 * MB
SMALL_DATA_BYTES = MB // 4  # such a file is read even if no code names it: an argument may

_MAX_PROBLEMS = 10
_PRIVATE = re.compile("token|login|credential|password|secret", re.IGNORECASE)
# Such a name is hardly ever data, as "tokens.txt" or "secret_message.txt" may be.
_CREDENTIAL = re.compile(r"(token|credentials?|password|.*login[_-]data)(-\d+)?(\..*)?", re.I)


class Withheld(bytes):
    """Stands for a file that was handed in, but is kept from the code. It holds the reason."""

    @classmethod
    def because(cls, reason: str) -> "Withheld":
        return cls(f"% {reason}".encode())

    @property
    def reason(self) -> str:
        """The rest of a sentence that starts with the file's name."""
        return self[2:].decode()


def is_private(path: str) -> bool:
    """Whether the file may hold a credential, so that only code that names it should see it."""
    return bool(_PRIVATE.search(path.rpartition("/")[2]))


@dataclass(frozen=True)
class Tree:
    """A submission's files. One inside a zip has a path such as ``work.zip/week1/area.m``."""

    files: Mapping[str, bytes]
    problems: tuple[str, ...] = ()  # a sentence for each file that may hold work but was not read
    ignored: tuple[str, ...] = ()  # the paths of files that grading has no use for
    entries: Mapping[str, Entry] = field(default_factory=dict, compare=False)  # all, by path


def read_tree(path: str | Path) -> Tree:
    """Read a folder, an archive or a single file. Raises InputError past a limit."""
    with open_entries(Path(path), MAX_FILES) as entries:
        return read_entries(entries, str(path))


def read_entries(entries: Iterable[Entry], label: str) -> Tree:
    """Read files that are already listed. ``label`` names them in an InputError."""
    return _read(entries, label, other_code=())


def _read(entries: Iterable[Entry], label: str, other_code: Iterable[bytes]) -> Tree:
    reader = _Reader(label)
    reader.add_all(entries, depth=0)
    reader.add_data(other_code)
    problems = reader.problems[:_MAX_PROBLEMS]
    if unlisted := len(reader.problems) - len(problems):
        problems.append(f"{unlisted} more files were not read")
    files, ignored = dict(sorted(reader.files.items())), tuple(sorted(reader.ignored))
    return Tree(files, tuple(problems), ignored, reader.entries)


def read_attempts(attempts: Sequence[Iterable[Entry]], label: str) -> tuple[Tree, list[str]]:
    """Merge a student's attempts, given oldest first. Also gives the paths from earlier attempts.

    The last attempt that holds work counts. Functions and named data that it lacks are taken from
    earlier ones, because students often hand in again only the file that they changed.
    """
    files: dict[str, bytes] = {}
    trees = (_read(attempt, label, _code_in(files)) for attempt in reversed(attempts))
    latest = Tree({})
    for tree in trees:
        latest = replace(tree, ignored=latest.ignored + tree.ignored)
        if tree.problems or _code_names(tree.files):
            break
    files |= latest.files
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
        files |= _lacking_data(files, earlier)
    return replace(latest, files=files), sorted(files.keys() - latest.files.keys())


def _lacking_data(files: Mapping[str, bytes], earlier: Mapping[str, bytes]) -> dict[str, bytes]:
    """The data of an earlier attempt that the code in ``files`` names, and that they lack."""
    present = set(map(first_name, files))
    lacking = [path for path in earlier if not is_code(path) and first_name(path) not in present]
    mentions = _mentions(_code_in(files) if lacking else ())
    return {path: earlier[path] for path in lacking if mentions.include(path)}


def is_code(path: str) -> bool:
    return path.lower().endswith(tuple(CODE))


def _code_in(files: Mapping[str, bytes]) -> list[bytes]:
    return [contents for path, contents in files.items() if is_code(path)]


def _mentions(code: Iterable[bytes]) -> Mentions:
    # Only ASCII counts, so the encoding is no matter once UTF-16's zeros are gone.
    lines = set(b"\n".join(set(code)).replace(b"\0", b"").splitlines())  # most lines recur
    return Mentions([without_comment_lines(b"\n".join(lines).decode("latin-1"))])


def _code_names(paths: Iterable[str]) -> set[tuple[str, bool]]:
    """Each code file's name as first uploaded, less its suffix, and whether it is Octave."""
    names = (first_name(path.lower()).rpartition(".") for path in paths if is_code(path))
    return {(stem, suffix in ("m", "mlx")) for stem, _, suffix in names}


def _may_be_loaded(entry: Entry, mentions: Mentions) -> bool:
    if is_private(entry.path):
        return mentions.name(entry.path)
    if mentions.include(entry.path) or mentions.name_folder_of(entry.path):
        return True
    return entry.suffix in DATA - MEDIA and entry.size <= SMALL_DATA_BYTES and not entry.obstacle


class _Reader:
    def __init__(self, label: str) -> None:
        self.label = label
        self.files: dict[str, bytes] = {}
        self.problems: list[str] = []
        self.ignored: list[str] = []
        self.entries: dict[str, Entry] = {}
        self._data: list[Entry] = []  # which of these to read depends on all the code
        self.count = self.code_bytes = self.data_bytes = self.zip_bytes = 0

    def add_all(self, entries: Iterable[Entry], depth: int) -> None:
        for entry in sorted(entries, key=lambda entry: entry.path):
            self.entries[entry.path] = entry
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
        elif suffix in ARCHIVES:
            self._open_archive(entry, depth + 1)
        elif entry.obstacle and not suffix:
            raise UnreadableError(f"{entry.path} {entry.obstacle}")  # it may be a folder
        else:
            self._data.append(entry)

    def add_data(self, other_code: Iterable[bytes]) -> None:
        """Read the files that any of the code may load, the named and the small ones first."""
        mentions = _mentions([*_code_in(self.files), *other_code] if self._data else ())
        for entry in sorted(self._data, key=lambda e: (not mentions.name(e.path), e.size)):
            if not entry.name:
                # An empty folder, in which the code may write. Only a file can stand for it.
                if mentions.name_folder_of(keeper := f"{entry.path}.keep"):
                    self.files[keeper] = b""
            elif not _may_be_loaded(entry, mentions):
                self.ignored.append(entry.path)
            elif entry.obstacle:
                self.files[entry.path] = Withheld.because(entry.obstacle)
            elif _CREDENTIAL.fullmatch(entry.name):
                self.files[entry.path] = Withheld.because("may hold a credential")
            elif self.data_bytes + entry.size > MAX_DATA_BYTES:
                limit = f"is past the limit of {MAX_DATA_BYTES // MB} MB of data"
                self.files[entry.path] = Withheld.because(limit)
            else:
                self.data_bytes += entry.size
                try:
                    self._keep(entry)
                except UnreadableError as error:
                    self.problems.append(str(error))

    def _keep(self, entry: Entry) -> None:
        contents = entry.read()
        if self.files.get(entry.path, contents) != contents:
            self.problems.append(f"{entry.path} is there twice, differing; the last was read")
        self.files[entry.path] = contents

    def _open_archive(self, entry: Entry, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(
                f"{self.label}: archives are nested more than the limit of {MAX_DEPTH}"
            )
        self._check_limit(MAX_ZIP_BYTES, self.zip_bytes + entry.size, "archives", entry)
        zipped = as_zip(entry.read(), entry.path, MAX_FILES, MAX_ZIP_BYTES)
        self.zip_bytes += len(zipped)
        self._check_limit(MAX_ZIP_BYTES, self.zip_bytes, "archives", entry)
        members = zip_entries(io.BytesIO(zipped), entry.path, MAX_FILES)
        self.add_all((member.at(f"{entry.path}/{member.path}") for member in members), depth)

    def _check_limit(self, limit: int, total: int, what: str, entry: Entry) -> None:
        if total > limit:
            raise InputError(
                f"{self.label}: {entry.path} takes it past the limit of {limit // MB} MB of {what}"
            )
