"""The system calls that sandboxed code may not make, as filters for the kernel.

A worker serves many submissions. These are the calls through which one could reach the worker,
leave something in the kernel for the next, or signal to one that runs at the same time.
"""

import errno
import platform
import struct
from typing import TYPE_CHECKING, NamedTuple

from pyported.errors import SetupError

if TYPE_CHECKING:
    from pyported.runners.warden import Supervision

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
    "sendmsg": (46, 211),  # which can also park an open file where the meter does not see it
    "sendmmsg": (307, 269),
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
# Without namespaces, these reach the user's own sockets, shared memory and files past Landlock.
_FORBIDDEN_WITHOUT_NAMESPACES = {
    "connect": (42, 203),
    "bind": (49, 200),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_unlink": (241, 181),
    "truncate": (76, 45),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
}
_IGNORED_WITHOUT_NAMESPACES = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
}
_SENDTO = (44, 206)
_OPENS = {"open": (2, None, 1), "openat": (257, 56, 2)}  # last, which argument holds the flags
_ACCESS_MODE, _TRUNCATE = 3, 0o1000
# Others could see a lock on a shared file, or the times of /dev/null. These calls succeed and do
# nothing, so that honest code which makes them still works.
_IGNORED = {
    "flock": (73, 32),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
}
_UTIMENSAT = (280, 88)
_FCNTL = (72, 25)
_LOCKS_AND_WATCHES = (6, 7, 37, 38, 1024, 1026)  # F_SETLK(W), F_OFD_SETLK(W), F_SETLEASE, F_NOTIFY
_OWNERS_AND_HINTS = (8, 15, 1036)  # F_SETOWN(_EX), which has signals sent, and F_SET_RW_HINT
_IOCTL = (16, 29)
_STREAM_REQUESTS = 0x5400  # the requests of other families can change a file that is only read
_PRCTL, _SET_DUMPABLE = (157, 167), 4  # which would hide a process's open files from the meter
_FUTEX = (202, 98)
_FUTEX_PRIVATE = 128
_FUTEX_WAITS = (0, 9, 256 | 9)  # all else, on a shared mapping of a file, could wake another job
# Shared memory with no file keeps its pages when a part is unmapped, and no limit counts those.
_MMAP, _SHARED_ANONYMOUS = (9, 222), 0x21
# Allowed only for an id above those of the worker's threads: 0 or less means a whole group.
# SIGKILL is refused, so that a death by it is taken to come from outside. The last number says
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
_FORKS = {"clone": _CLONE, "fork": (57, None), "vfork": (58, None)}
_SECCOMP = (317, 277)
# From here on (pidfd, io_uring, clone3, x32...) the C library falls back to the older calls.
_FIRST_RECENT_CALL = 424

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _AND, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x54, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # offsets in the kernel's seccomp_data


def _step(operation: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, operand)


_ALLOW = _step(_RETURN, 0x7FFF0000)
_REFUSE = _step(_RETURN, 0x50000 | errno.EPERM)
_UNKNOWN = _step(_RETURN, 0x50000 | errno.ENOSYS)
_NO_SUCH_REQUEST = _step(_RETURN, 0x50000 | errno.ENOTTY)
_IGNORE = _step(_RETURN, 0x50000)
_ASK_WARDEN = _step(_RETURN, 0x7FC00000)


class _Condition(NamedTuple):
    """The ``action`` is taken if the test of an argument has this ``outcome``."""

    argument: int
    test: int
    operand: int
    action: bytes = _REFUSE
    outcome: bool = True
    mask: int = 0xFFFFFFFF  # the bits of the argument that are tested


def _rule(number: int | None, *conditions: _Condition, otherwise: bytes = _ALLOW) -> bytes:
    """The steps for one call, which the first condition that holds decides."""
    if number is None:
        return b""
    body = []
    for argument, test, operand, action, outcome, mask in conditions:
        body += [_step(_LOAD, _FIRST_ARGUMENT + 8 * argument), _step(_AND, mask)]
        body += [_step(test, operand, int(not outcome), int(outcome)), action]
    return b"".join([_step(_IF_EQUAL, number, 0, len(body) + 1), *body, otherwise])


def _this_machine() -> tuple[int, int]:
    """Its column in the tables, and the kernel's number for it."""
    if platform.machine() not in _ARCHITECTURES:
        raise SetupError(f"the sandbox knows x86_64 and aarch64, not {platform.machine()}")
    return _ARCHITECTURES[platform.machine()]


def seccomp_filter(has_namespaces: bool, server_threads: int) -> bytes:
    """In a namespace, the server's threads have the ids from 1 to ``server_threads``."""
    column, architecture = _this_machine()
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1), _UNKNOWN]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, 0, 1), _UNKNOWN]
    private = _Condition(1, _IF_ANY_BIT, _FUTEX_PRIVATE, _ALLOW)
    waits = [_Condition(1, _IF_EQUAL, wait, _ALLOW) for wait in _FUTEX_WAITS]
    steps.append(_rule(_FUTEX[column], private, *waits, otherwise=_IGNORE))
    commands = _LOCKS_AND_WATCHES + _OWNERS_AND_HINTS
    steps.append(_rule(_FCNTL[column], *(_Condition(1, _IF_EQUAL, c, _IGNORE) for c in commands)))
    on_a_stream = _Condition(1, _IF_EQUAL, _STREAM_REQUESTS, _ALLOW, mask=0xFFFFFF00)
    steps.append(_rule(_IOCTL[column], on_a_stream, otherwise=_NO_SUCH_REQUEST))
    steps.append(_rule(_PRCTL[column], _Condition(0, _IF_EQUAL, _SET_DUMPABLE)))
    steps += [_rule(numbers[column], otherwise=_REFUSE) for numbers in _FORBIDDEN.values()]
    steps += [_rule(numbers[column], otherwise=_IGNORE) for numbers in _IGNORED.values()]
    # `Path.touch` makes a file only if it could not set that path's times to now.
    is_by_descriptor = _Condition(1, _IF_EQUAL, 0, _IGNORE)
    is_to_now = _Condition(2, _IF_EQUAL, 0)
    steps.append(_rule(_UTIMENSAT[column], is_by_descriptor, is_to_now, otherwise=_IGNORE))
    negative = _Condition(0, _IF_ANY_BIT, 0x80000000)
    at_server = _Condition(0, _IF_AT_LEAST, server_threads + 1, outcome=False)
    for call in _SIGNALS.values():
        kills = _Condition(call[-1], _IF_EQUAL, _SIGKILL)
        steps.append(_rule(call[column], negative, at_server, kills))
    is_shared = _Condition(3, _IF_EQUAL, _SHARED_ANONYMOUS, mask=_SHARED_ANONYMOUS)
    steps.append(_rule(_MMAP[column], is_shared))
    steps.append(_rule(_PRLIMIT[column], _Condition(0, _IF_EQUAL, 0, outcome=False)))
    steps.append(_rule(_CLONE[column], _Condition(0, _IF_ANY_BIT, _CLONE_NEWUSER)))
    if not has_namespaces:
        steps += _rules_without_namespaces(column)
    return b"".join([*steps, _ALLOW])


def _rules_without_namespaces(column: int) -> list[bytes]:
    forbidden, ignored = _FORBIDDEN_WITHOUT_NAMESPACES, _IGNORED_WITHOUT_NAMESPACES
    rules = [_rule(numbers[column], otherwise=_REFUSE) for numbers in forbidden.values()]
    rules += [_rule(numbers[column], otherwise=_IGNORE) for numbers in ignored.values()]
    has_address = _Condition(5, _IF_EQUAL, 0, outcome=False)
    rules.append(_rule(_SENDTO[column], has_address))
    for call in _OPENS.values():
        # Landlock takes the first for reading, and the second for no access at all.
        empties = _Condition(call[-1], _IF_EQUAL, _TRUNCATE, mask=_TRUNCATE | _ACCESS_MODE)
        has_no_mode = _Condition(call[-1], _IF_EQUAL, _ACCESS_MODE, mask=_ACCESS_MODE)
        rules.append(_rule(call[column], empties, has_no_mode))
    return rules


def supervision() -> "Supervision":
    """How the warden comes to decide on each signal and each new process."""
    column, _ = _this_machine()
    signals = [call[column] for call in _SIGNALS.values()]
    forks = [numbers[column] for numbers in _FORKS.values()]
    rules = [_rule(number, otherwise=_ASK_WARDEN) for number in signals + forks]
    steps = b"".join([_step(_LOAD, _NUMBER), *rules, _ALLOW])
    return {"steps": steps, "seccomp_call": _SECCOMP[column], "signal_calls": signals}
