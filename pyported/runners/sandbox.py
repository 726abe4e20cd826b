"""The kinds of sandbox, the order in which they are tried, and what each of them shows."""

import contextlib
import os
import shutil
import stat
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from pyported.errors import ArgumentError, SetupError
from pyported.runners import limits

PACKAGE = Path(__file__).resolve().parent.parent
DEVICES = ("/dev/null", "/dev/urandom")  # a mapping of /dev/zero would be shared memory
CHOICE = "PYPORTED_SANDBOX"  # the variable that names the only kind to try

_SYSTEM_FOLDERS = ("bin", "lib", "lib64", "libexec", "share")
_SYSTEM_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/mime.types")
_COMMON_FOLDERS = ("/tmp", "/var/tmp", "/run/lock", "/dev/shm", "/dev/mqueue")
_TRUSTED = "If you trust the code, --trusted runs it without a sandbox."


class SandboxKind(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    OLDER_BUBBLEWRAP = "older-bubblewrap"  # before 0.7, which cannot limit a folder's size
    LANDLOCK = "landlock"
    OTHER_USER = "other-user"  # file modes alone keep the code out
    NONE = "none"

    @property
    def has_namespaces(self) -> bool:
        return self in (SandboxKind.BUBBLEWRAP, SandboxKind.OLDER_BUBBLEWRAP)

    @property
    def limits_disk(self) -> bool:
        """Whether the scratch folder is a small file system of its own, and not the box's."""
        return self is SandboxKind.BUBBLEWRAP


class SandboxRefused(Exception):
    """This machine cannot give one kind of sandbox. Another kind may work."""


@dataclass(frozen=True)
class Confinement:
    """How workers are confined: not at all, as another user or, by default, in a sandbox."""

    trusted: bool = False
    user: int | None = None
    memory: int = limits.MEMORY  # less where the whole machine has less
    one_source: bool = False  # all the code is one person's, so no job has secrets from another
    refusals: dict[SandboxKind, str] = field(default_factory=dict)  # why each kind has failed
    started: set[SandboxKind] = field(default_factory=set)  # the kinds that have worked
    # Ctrl-C reaches only the main thread, which sets this to stop the jobs of the others.
    interrupted: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        if self.user is not None:
            import pwd

            if any(account.pw_uid == self.user for account in pwd.getpwall()):
                raise ArgumentError(f"user {self.user} has an account: choose an unused number")

    def next_kind(self) -> SandboxKind:
        """The best kind that has not failed here. Raises SetupError if there is none."""
        if self.trusted:
            return SandboxKind.NONE
        if sys.platform != "linux":
            raise SetupError(f"the sandbox needs Linux, so nothing was run. {_TRUSTED}")
        for kind in self._kinds():
            if kind not in self.refusals:
                return kind
        reasons = "".join(f"  {reason}\n" for reason in dict.fromkeys(self.refusals.values()))
        raise SetupError(
            f"no sandbox could start, so nothing was run:\n{reasons}"
            "It needs bubblewrap and the right to make namespaces, or else Landlock, "
            f"which Linux has since 5.13. {_TRUSTED}"
        )

    def _kinds(self) -> list[SandboxKind]:
        kinds = [SandboxKind.BUBBLEWRAP, SandboxKind.OLDER_BUBBLEWRAP, SandboxKind.LANDLOCK]
        if self.user is not None:
            kinds = [SandboxKind.LANDLOCK, SandboxKind.OTHER_USER]
        chosen = os.environ.get(CHOICE)
        if chosen and chosen not in kinds:
            raise SetupError(f"{CHOICE} is {chosen!r}: unset it, or use one of {', '.join(kinds)}")
        return [SandboxKind(chosen)] if chosen else kinds


def visible_paths(software: Sequence[Path]) -> tuple[list[Path], dict[Path, Path]]:
    """The paths to show, and apart from them the links, such as /lib, that lead to one of those."""
    system = [Path(top, name) for top in ("/usr", "/") for name in _SYSTEM_FOLDERS]
    wanted = dict.fromkeys([*map(Path, _SYSTEM_SETTINGS), *system, *software])
    visible = [path for path in wanted if path.exists()]
    links = {
        path: path.resolve() for path in visible if path.is_symlink() and path.resolve() in visible
    }
    return [path for path in visible if path not in links], links


def remove_files_of(uid: int) -> None:
    """Remove the user's files from world-writable folders, where a later job could read them."""
    folders = [Path(folder) for folder in _COMMON_FOLDERS]
    for folder in folders:
        for path in folder.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                status = path.lstat()
                if status.st_uid == uid:
                    (shutil.rmtree if stat.S_ISDIR(status.st_mode) else os.unlink)(path)
                elif stat.S_ISDIR(status.st_mode) and status.st_mode & stat.S_IWOTH:
                    folders.append(path)
