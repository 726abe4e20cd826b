"""An output folder in which only our own, unedited files are ever replaced or removed."""

import hashlib
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from pyported.errors import InputError

PRIVATE = ".pyported"


class Journal:
    """JSON records, one a line. A crash or a full disk can spoil only the line being written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = path.open("a+b", buffering=0)
        self._reader = path.open("rb")
        if self.file.tell():
            self.file.seek(-1, os.SEEK_END)
            if self.file.read(1) != b"\n":
                self._write(b"\n")

    def records(self) -> Iterator[tuple[int, Any]]:
        """The offset and the contents of each line that is JSON, of whatever form."""
        place = 0
        with self.path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, RecursionError):
                    yield place, json.loads(line)
                place += len(line)

    def at(self, place: int) -> Any:
        self._reader.seek(place)
        return json.loads(self._reader.readline())

    def append(self, record: object) -> int:
        place = self.file.seek(0, os.SEEK_END)
        self._write(json.dumps(record).encode() + b"\n")
        return place

    def close(self) -> None:
        self._reader.close()
        self.file.close()

    def _write(self, data: bytes) -> None:
        with _naming(self.path):
            while data:
                data = data[self.file.write(data) :]


class OutputFolder:
    """Use it in a ``with`` block. Names are relative, with forward slashes.

    A file is ours if the journal holds its name and the digest of its present contents.
    Commands that name different journals leave each other's files alone.
    """

    def __init__(self, path: str | Path, journal: str = "made") -> None:
        self.path = Path(path)
        self._name = journal
        self.private = self.path / PRIVATE
        self._made: defaultdict[str, set[str]] = defaultdict(set)
        self._wanted: set[str] = set()

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file: name a folder for the output")
        self.path.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(exist_ok=True)
        self._journal = Journal(self.private / f"{self._name}.jsonl")
        self._lock()
        for _, record in self._journal.records():
            match record:
                case [str(name), str(digest)]:
                    self._made[name].add(digest)
        return self

    def __exit__(self, *_: object) -> None:
        self._journal.close()

    def check(self, names: Iterable[str]) -> None:
        """Raise now, before any work is done, if one of these files could not be written."""
        for name in names:
            self._replaceable_digest(name)

    def has_made(self, name: str) -> bool:
        """Whether this command has ever written the file."""
        return name in self._made

    def is_edited(self, name: str) -> bool:
        """Whether this command wrote the file, and somebody has changed it since."""
        target = self.path / name
        if name not in self._made or not target.is_file() or target.is_symlink():
            return False
        return _digest(target.read_bytes()) not in self._made[name]

    def write_all(self, files: Mapping[str, str | bytes]) -> None:
        """Write the files, or raise before writing any if one would replace somebody's work."""
        for name, contents in files.items():
            self._replaceable_digest(name, _digest(_encoded(contents)))
        for name, contents in files.items():
            self.write(name, contents)

    def write(self, name: str, contents: str | bytes) -> Path:
        """Write the whole file or, on any failure, leave the old one."""
        data = _encoded(contents)
        digest, target = _digest(data), self.path / name
        self._wanted.add(name)
        if self._replaceable_digest(name, digest) == digest:
            return target
        draft = self.private / f"{self._name}.draft"
        try:
            with _naming(target):
                draft.write_bytes(data)
                self._journal.append([name, digest])
                self._made[name].add(digest)
                if not target.parent.is_dir():
                    target.parent.mkdir(parents=True)
                draft.replace(target)
        except OSError:
            draft.unlink(missing_ok=True)
            raise
        return target

    def keep(self, name: str, if_holding: str) -> bool:
        """Count a file of an earlier run as written, if it holds this text. Tells if it does."""
        target = self.path / name
        if not (target.is_file() and if_holding.encode() in target.read_bytes()):
            return False
        self._wanted.add(name)
        return True

    def remove(self, name: str) -> None:
        """Remove the file if it exists. Raises InputError unless it is ours and unedited."""
        if self._replaceable_digest(name):
            (self.path / name).unlink()

    def remove_stale(self) -> None:
        """Remove the unedited files of earlier runs that this run has not written."""
        for name in self._made.keys() - self._wanted:
            with suppress(InputError):
                self.remove(name)

    def _replaceable_digest(self, name: str, new: str = "") -> str | None:
        """The digest of the existing file, if any. Raises unless it is ours or equals ``new``."""
        target = self.path / name
        if os.path.isabs(name) or ".." in name.replace("\\", "/").split("/"):  # noqa: PTH117
            raise InputError(f"{name!r} is not a path inside {self.path}")
        if not os.path.lexists(target):
            return None
        if target.is_file() and not target.is_symlink():
            digest = _digest(target.read_bytes())
            if digest == new or digest in self._made.get(name, ()):
                return digest
        history = "was edited after pyported wrote it" if name in self._made else "already exists"
        raise InputError(f"{target} {history}: move it away, or choose another output folder")

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            # Some network file systems have no locks; only a lock held elsewhere is a refusal.
            with suppress(OSError):
                try:
                    fcntl.flock(self._journal.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    self._journal.close()
                    raise InputError(f"another pyported is writing to {self.path}") from None


def write_folder(path: str | Path, files: Mapping[str, str | bytes], journal: str) -> None:
    """Make ``files`` all that this command has in the folder. Other files stay as they are."""
    with OutputFolder(path, journal) as folder:
        folder.write_all(files)
        folder.remove_stale()


def _encoded(contents: str | bytes) -> bytes:
    return contents.encode(errors="backslashreplace") if isinstance(contents, str) else contents


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Add the file's name to an OSError, which lacks it when a disk is full."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
