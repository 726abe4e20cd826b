"""The system calls that sandboxed code may not make, as a filter for bubblewrap.

A worker serves many submissions. These are the calls through which one could reach the worker,
leave something in the kernel for the next, or signal to one that runs at the same time.
"""

import errno
import platform
import struct
from typing import NamedTuple

from pyported.errors import SetupError

# Each table gives a call's number on (x86_64, aarch64).
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_FORBIDDEN = {
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "kcmp": (312, 272),
    "get_robust_list": (274, 100),
    "migrate_pages": (256, 238),
    "move_pages": (279, 239),
    "perf_event_open": (298, 241),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
    "socket": (41, 198),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "memfd_create": (319, 279),
    "fallocate": (285, 47),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "unshare": (272, 97),
    "setns": (308, 268),
    "setpgid": (109, 154),  # so that ending the worker's group ends everything
    "setsid": (112, 157),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    # These tell who else uses one of the system's files.
    "inotify_init": (253, None),
    "inotify_init1": (294, 26),
    "fanotify_init": (300, 262),
    "mincore": (27, 232),
}
# Others could see a lock on a shared file, or the times of /dev/null. These calls succeed and do
# nothing, so that honest code which makes them still works.
_IGNORED = {
    "flock": (73, 32),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
}
_FCNTL = (72, 25)
_LOCKS_AND_WATCHES = (6, 7, 37, 38, 1024, 1026)  # F_SETLK(W), F_OFD_SETLK(W), F_SETLEASE, F_NOTIFY
_FUTEX = (202, 98)
_FUTEX_PRIVATE = 128
_FUTEX_WAITS = (0, 9, 256 | 9)  # all else, on a shared mapping of a file, could wake another job
# Allowed only for a process id above 1: the worker is 1, and 0 or less means a whole group.
# SIGKILL is refused, so that a death by it is known to come from outside. The last number says
# which argument is the signal.
_SIGNALS = {
    "kill": (62, 129, 1),
    "tkill": (200, 130, 1),
    "tgkill": (234, 131, 2),
    "rt_sigqueueinfo": (129, 138, 1),
    "rt_tgsigqueueinfo": (297, 240, 2),
}
_SIGKILL = 9
_PRLIMIT = (302, 261)
_CLONE = (56, 220)
_CLONE_NEWUSER = 0x10000000
# From here on (pidfd, io_uring, clone3, x32...) the C library falls back to the older calls.
_FIRST_RECENT_CALL = 424

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # offsets in the kernel's seccomp_data


def _step(operation: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, operand)


_ALLOW = _step(_RETURN, 0x7FFF0000)
_REFUSE = _step(_RETURN, 0x50000 | errno.EPERM)
_UNKNOWN = _step(_RETURN, 0x50000 | errno.ENOSYS)
_IGNORE = _step(_RETURN, 0x50000)


class _Condition(NamedTuple):
    """The ``action`` is taken if the test of an argument has this ``outcome``."""

    argument: int
    test: int
    operand: int
    action: bytes = _REFUSE
    outcome: bool = True


def _rule(number: int | None, *conditions: _Condition, otherwise: bytes = _ALLOW) -> bytes:
    """The steps for one call, which the first condition that holds decides."""
    if number is None:
        return b""
    body = []
    for argument, test, operand, action, outcome in conditions:
        load = _step(_LOAD, _FIRST_ARGUMENT + 8 * argument)
        body += [load, _step(test, operand, int(not outcome), int(outcome)), action]
    return b"".join([_step(_IF_EQUAL, number, 0, len(body) + 1), *body, otherwise])


def seccomp_filter() -> bytes:
    if platform.machine() not in _ARCHITECTURES:
        raise SetupError(f"the sandbox knows x86_64 and aarch64, not {platform.machine()}")
    column, architecture = _ARCHITECTURES[platform.machine()]
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1), _UNKNOWN]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, 0, 1), _UNKNOWN]
    private = _Condition(1, _IF_ANY_BIT, _FUTEX_PRIVATE, _ALLOW)
    waits = [_Condition(1, _IF_EQUAL, wait, _ALLOW) for wait in _FUTEX_WAITS]
    steps.append(_rule(_FUTEX[column], private, *waits, otherwise=_IGNORE))
    locks = [_Condition(1, _IF_EQUAL, command, _IGNORE) for command in _LOCKS_AND_WATCHES]
    steps.append(_rule(_FCNTL[column], *locks))
    steps += [_rule(numbers[column], otherwise=_REFUSE) for numbers in _FORBIDDEN.values()]
    steps += [_rule(numbers[column], otherwise=_IGNORE) for numbers in _IGNORED.values()]
    negative = _Condition(0, _IF_ANY_BIT, 0x80000000)
    below_two = _Condition(0, _IF_AT_LEAST, 2, outcome=False)
    for call in _SIGNALS.values():
        kills = _Condition(call[-1], _IF_EQUAL, _SIGKILL)
        steps.append(_rule(call[column], negative, below_two, kills))
    steps.append(_rule(_PRLIMIT[column], _Condition(0, _IF_EQUAL, 0, outcome=False)))
    steps.append(_rule(_CLONE[column], _Condition(0, _IF_ANY_BIT, _CLONE_NEWUSER)))
    return b"".join([*steps, _ALLOW])
