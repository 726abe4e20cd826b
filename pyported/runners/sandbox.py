"""The command that starts a worker: in bubblewrap, as an unprivileged user, or trusted."""

import contextlib
import ctypes
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyported.errors import ArgumentError, SetupError
from pyported.runners import limits
from pyported.runners.hidden import paths_to_hide

PACKAGE = Path(__file__).resolve().parent.parent
BOX = "/box"
SCRATCH = "/tmp"

_SYSTEM_FOLDERS = ("bin", "lib", "lib64", "libexec", "share")
_SYSTEM_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache")
_COMMON_FOLDERS = ("/tmp", "/var/tmp", "/run/lock", "/dev/shm", "/dev/mqueue")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
_UNASSIGNED_UIDS = range(61184, 65520)  # kept free for short-lived users by systemd's convention
_SET_CHILD_SUBREAPER = 36

_TRUSTED = "If you trust the code, --trusted runs it without a sandbox."


@dataclass(frozen=True)
class Confinement:
    """How a worker is confined: not at all, as another user or, by default, in bubblewrap."""

    trusted: bool = False
    user: int | None = None
    memory: int = limits.MEMORY  # less where the whole machine has less

    def __post_init__(self) -> None:
        if self.user is not None:
            import pwd

            if any(account.pw_uid == self.user for account in pwd.getpwall()):
                raise ArgumentError(f"user {self.user} has an account: choose an unused number")

    @property
    def sandboxed(self) -> bool:
        return not self.trusted and self.user is None


def could_not_start(reason: str) -> SetupError:
    return SetupError(
        f"the sandbox could not start, so nothing was run: {reason}\n"
        "It needs Linux namespaces. On Ubuntu 24.04, allow them with "
        "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; "
        f"start a Docker container with --privileged. {_TRUSTED}"
    )


def bubblewrap(
    server: Sequence[str],
    box: Path,
    software: Sequence[Path],
    memory: int,
    seccomp_fd: int,
    info_fd: int,
) -> list[str]:
    """Run ``server`` as process 1. It sees the system, ``software`` and ``box``."""
    command = [_program("bwrap", "bubblewrap"), "--as-pid-1", "--die-with-parent"]
    command += ["--seccomp", str(seccomp_fd), "--info-fd", str(info_fd), "--cap-drop", "ALL"]
    command += [f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts", "cgroup-try")]
    # The scratch folder is mounted first, as software may be installed below /tmp.
    # There is no /proc, since a job could read the worker's memory through it.
    command += ["--size", str(limits.DISK), "--perms", "1777", "--tmpfs", SCRATCH]
    command += _mounts(software)
    for device in _DEVICES:
        command += ["--dev-bind", device, device]
    command += ["--ro-bind", str(box), BOX, "--bind", str(box / "results"), f"{BOX}/results"]
    command += ["--remount-ro", "/", "--chdir", SCRATCH]
    if os.geteuid() != 0:
        return [*command, "--unshare-user", "--", *_limited(server, memory)]
    # Root ignores the limit on processes, and a user of its own keeps each worker's count apart.
    command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"]
    return _ended_with_us(command + _as_user(secrets.choice(_UNASSIGNED_UIDS), server, memory))


def as_other_user(server: Sequence[str], uid: int, memory: int, seccomp_fd: int) -> list[str]:
    """Run ``server`` as ``uid``, where namespaces are forbidden. Seccomp still bars the network."""
    loader = Path(__file__).with_name("load_filter.py").read_text()
    filtered = [sys.executable, "-I", "-S", "-c", loader, str(seccomp_fd)]
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))  # for ``reap_group``
    return _ended_with_us([*filtered, *_as_user(uid, server, memory)])


def reap_group(leader: int) -> None:
    """Wait for the killed processes of a worker that ran as another user.

    Until then they count against that user's limit, and a container's process 1 may never wait.
    """
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-leader, 0)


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


def unsandboxed(server: Sequence[str]) -> list[str]:
    if sys.platform == "linux" and all(map(shutil.which, ("setpriv", "timeout"))):
        return _ended_with_us(server)
    return list(server)


def _mounts(software: Sequence[Path]) -> list[str]:
    shown, links = _visible(software)
    hidden = paths_to_hide(shown)
    folders = {path for path in hidden if path.is_dir()}
    # Left to itself, bubblewrap makes these folders private to root.
    parents = {parent for path in (*shown, *links) for parent in path.parents} | {Path("/dev")}
    steps = [(path, ["--symlink", str(target)]) for path, target in links.items()]
    steps += [(path, ["--ro-bind", str(path)]) for path in shown]
    steps += [(path, ["--tmpfs"]) for path in folders]
    steps += [(path, ["--ro-bind", os.devnull]) for path in hidden - folders]
    steps += [(path, ["--dir"]) for path in parents - links.keys()]
    # Outer paths come first, as Python may be installed inside a folder that is hidden.
    steps.sort(key=lambda step: step[0])
    steps += [(path, ["--remount-ro"]) for path in folders]
    return [argument for path, option in steps for argument in (*option, str(path))]


def _visible(software: Sequence[Path]) -> tuple[list[Path], dict[Path, Path]]:
    """The paths to show, and apart from them the links, such as /lib, that lead to one of those."""
    system = [Path(top, name) for top in ("/usr", "/") for name in _SYSTEM_FOLDERS]
    wanted = dict.fromkeys([*map(Path, _SYSTEM_SETTINGS), *system, *software])
    visible = [path for path in wanted if path.exists()]
    links = {
        path: path.resolve() for path in visible if path.is_symlink() and path.resolve() in visible
    }
    return [path for path in visible if path not in links], links


def _limited(server: Sequence[str], memory: int) -> list[str]:
    return [
        _program("prlimit", "util-linux"),
        f"--as={limits.MEMORY}",
        f"--data={memory}",
        f"--nproc={limits.PROCESSES}",
        f"--nofile={limits.OPEN_FILES}",
        f"--fsize={limits.DISK}",
        "--core=0",
        *server,
    ]


def _as_user(uid: int, server: Sequence[str], memory: int) -> list[str]:
    identity = [f"--reuid={uid}", f"--regid={uid}", "--clear-groups", "--inh-caps=-all"]
    return [
        _program("setpriv", "util-linux"),
        *identity,
        "--no-new-privs",
        *_limited(server, memory),
    ]


def _ended_with_us(command: Sequence[str]) -> list[str]:
    """Wrap the command so that it ends if we are killed.

    The kernel then sends ``timeout`` an alarm, and ``timeout`` kills the whole process group.

    Bubblewrap's own --die-with-parent cannot signal a process that has become another user.
    """
    on_our_death = [_program("setpriv", "util-linux"), "--pdeathsig=ALRM"]
    return [*on_our_death, _program("timeout", "coreutils"), "--signal=KILL", "0", *command]


def _program(name: str, package: str) -> str:
    if sys.platform != "linux":
        raise SetupError(f"the sandbox needs Linux, so nothing was run. {_TRUSTED}")
    # What runs inside the sandbox has to be the system's own.
    found = shutil.which(name, path=None if name == "bwrap" else os.defpath)
    if not found:
        raise SetupError(
            f"the sandbox needs {name}, so nothing was run. "
            f"Install it with `sudo apt-get install {package}`. {_TRUSTED}"
        )
    return found
