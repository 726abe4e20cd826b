"""The command that runs a server in namespaces of its own."""

import os
import platform
import re
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from pyported.runners import limits
from pyported.runners.box import Box
from pyported.runners.hidden import paths_to_hide
from pyported.runners.installation import install_command
from pyported.runners.sandbox import DEVICES, SandboxKind, SandboxRefused, visible_paths

BOX = "/box"
SCRATCH = "/tmp"
COMPLAINTS = ("bwrap:", "setpriv:", "nsenter:", "prlimit:")  # how the programs below begin an error

_UNASSIGNED_UIDS = range(61184, 65520)  # kept free for short-lived users by systemd's convention
_COUNTS_BY_NAMESPACE = (5, 14)
_ROOM_FOR_THREADS = 1000  # for all the workers, and for what the user starts meanwhile


def namespaces(
    kind: SandboxKind, box: Box, software: Sequence[Path], seccomp_fd: int, info_fd: int
) -> list[str]:
    """Run the command that follows as process 1. It sees the system, ``software`` and ``box``."""
    command = [_program("bwrap", "bubblewrap"), "--as-pid-1", "--die-with-parent"]
    command += ["--seccomp", str(seccomp_fd), "--info-fd", str(info_fd), "--cap-drop", "ALL"]
    command += [f"--unshare-{name}" for name in ("pid", "net", "ipc", "uts", "cgroup-try")]
    # The scratch folder is mounted first, as software may be installed below /tmp.
    # There is no /proc, since a job could read the worker's memory through it.
    if kind.limits_disk:
        command += ["--size", str(limits.DISK), "--perms", "1777", "--tmpfs", SCRATCH]
    else:
        command += ["--bind", str(box.scratch), SCRATCH]
    command += _mounts(software)
    for device in DEVICES:
        command += ["--dev-bind", device, device]
    command += ["--ro-bind", str(box.path), BOX]
    command += ["--bind", str(box.path / "results"), f"{BOX}/results"]
    command += ["--remount-ro", "/", "--chdir", SCRATCH]
    if os.geteuid() != 0:
        return [*command, "--unshare-user", "--"]
    # Root ignores the limit on processes, and a user of its own keeps each worker's count apart.
    command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"]
    return command + _as_user(kind, secrets.choice(_UNASSIGNED_UIDS))


def limited(memory: int) -> list[str]:
    """Run the command that follows under the limits. A user's processes are counted from here."""
    sizes = limits.resource_limits(memory) | {"NPROC": _most_processes()}
    options = [f"--{name.lower()}={size}" for name, size in sizes.items()]
    return [_program("prlimit", "util-linux"), *options]


def _most_processes() -> int:
    """Older kernels count all the user's threads, in the sandbox or not, so they need room."""
    kernel = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    if os.geteuid() == 0 or kernel >= _COUNTS_BY_NAMESPACE:
        return limits.PROCESSES
    import psutil

    running = (process.info for process in psutil.process_iter(["uids", "num_threads"]))
    own = [info for info in running if info["uids"] and info["uids"].real == os.getuid()]
    return sum(info["num_threads"] or 1 for info in own) + _ROOM_FOR_THREADS


def _as_user(kind: SandboxKind, uid: int) -> list[str]:
    if kind is SandboxKind.OLDER_BUBBLEWRAP:  # the setpriv of those systems needs /proc
        return [_program("nsenter", "util-linux"), f"--setuid={uid}", f"--setgid={uid}"]
    identity = [f"--reuid={uid}", f"--regid={uid}", "--clear-groups", "--inh-caps=-all"]
    return [_program("setpriv", "util-linux"), *identity, "--no-new-privs"]


def _mounts(software: Sequence[Path]) -> list[str]:
    shown, links = visible_paths(software)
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


def _program(name: str, package: str) -> str:
    # What runs inside the sandbox has to be the system's own.
    found = shutil.which(name, path=None if name == "bwrap" else os.defpath)
    if not found:
        raise SandboxRefused(f"{name} is missing: install it with `{install_command(package)}`")
    return found
