"""The folder through which a worker gets programs and jobs, and gives back results."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from pyported.errors import ArgumentError
from pyported.runners import limits

_MEMORY_FOLDER = Path("/dev/shm")
_PREFIX = "pyported-box-"
_SECONDS_TO_LOCK = 60  # a younger folder may be about to be locked


class Box:
    """Holds ``code/``, ``job`` and ``results``. No other user can enter a ``private`` box."""

    def __init__(self, private: bool) -> None:
        is_writable = os.access(_MEMORY_FOLDER, os.W_OK | os.X_OK)
        roomy = is_writable and shutil.disk_usage(_MEMORY_FOLDER).free > limits.MEMORY
        made = tempfile.mkdtemp(prefix=_PREFIX, dir=_MEMORY_FOLDER if roomy else None)
        self.outer = Path(made).resolve()
        self._remove = weakref.finalize(self, _remove, self.outer)
        self._lock = _lock(self.outer)
        _remove_abandoned(self.outer.parent)
        self.path = self.outer / "box"
        self.scratch = self.outer / "scratch"  # unless bubblewrap makes one
        (self.path / "code").mkdir(parents=True)
        self.scratch.mkdir()
        self.scratch.chmod(0o777)
        if not private:
            self.outer.chmod(0o711)
        self._job = (self.path / "job").open("wb", buffering=0)
        self._results = (self.path / "results").open("w+b", buffering=0)
        self.staged: Mapping[str, bytes] = {}

    def make_readable(self) -> None:
        """Let a worker that runs as another user read the box, whatever our umask."""
        for path in (self.path, *self.path.rglob("*")):
            path.chmod(0o755)
        (self.path / "results").chmod(0o666)

    def stage(self, files: Mapping[str, bytes]) -> None:
        """Make the code folder hold these files and nothing else."""
        if files == self.staged:
            return
        code = self.path / "code"
        if not _folders_of(self.staged) <= _folders_of(files):
            shutil.rmtree(code)
            self._make_folder(code)
            self.staged = {}
        kept = {name for name, data in self.staged.items() if files.get(name) == data}
        for name in self.staged.keys() - kept:
            (code / name).unlink()
        self.staged = dict(files)
        for name in files.keys() - kept:
            relative = PurePosixPath(name)
            if relative.is_absolute() or ".." in relative.parts:
                raise ArgumentError(f"{name} is outside its program's folder")
            if "/" in name:
                self._make_folder(code / relative.parent)
            (code / name).write_bytes(files[name])
            (code / name).chmod(0o644)
        os.utime(code)  # or Octave would keep its listing of the subfolders

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            folder.mkdir()
            folder.chmod(0o755)

    def post(self, job: bytes) -> None:
        """Put a job in the box, and empty the results."""
        for file in (self._job, self._results):
            file.seek(0)
            file.truncate()
        if self._job.write(job) != len(job):
            raise self._full()

    def require_room(self) -> None:
        """Raise OSError unless the disk has room for all that a job may write."""
        block = bytes(limits.MIB)
        try:
            with tempfile.TemporaryFile(dir=self.outer) as probe:
                for _ in range(limits.DISK // len(block)):
                    probe.write(block)
        except OSError as error:
            raise self._full() from error

    def _full(self) -> OSError:
        return OSError(
            f"{self.outer.parent} has less than {limits.DISK // limits.MIB} MiB of space left: "
            "free some, or name another folder in TMPDIR"
        )

    def collect(self) -> bytes:
        """The results, cut off at the size limit."""
        self._results.seek(0)
        return self._results.read(min(os.fstat(self._results.fileno()).st_size, limits.DISK)) or b""

    def results_mode(self) -> int:
        return os.fstat(self._results.fileno()).st_mode

    def close(self) -> None:
        self._job.close()
        self._results.close()
        self._remove()
        if self._lock is not None:
            os.close(self._lock)


def _folders_of(files: Mapping[str, bytes]) -> set[str]:
    return {name.rpartition("/")[0] for name in files if "/" in name}


def _remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if folder.exists() and os.name == "posix":
        # A job can make folders that nobody may enter, or nest them too deeply for Python.
        for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL)


def _lock(folder: Path) -> int | None:
    """A descriptor that holds the folder's lock, or None if it cannot be had."""
    if sys.platform != "win32":
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return descriptor
        os.close(descriptor)
    return None


@cache
def _remove_abandoned(parent: Path) -> None:
    """Remove the boxes of any pyported that was killed: they hold a student's files."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            old = time.time() - folder.lstat().st_mtime > _SECONDS_TO_LOCK
            if old and (lock := _lock(folder)) is not None:
                _remove(folder)
                os.close(lock)
