"""The system calls that sandboxed code may not make, as a filter for bubblewrap.

A worker serves many submissions. These are the calls through which one could reach the worker,
or leave something in the kernel for the next.
"""

import errno
import platform
import struct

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
}
# Allowed only for a process id above 1: the worker is 1, and 0 or less means a whole group.
_SIGNALS = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
}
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


def _refuse_when(number: int, *tests: tuple[int, int, bool]) -> bytes:
    """Refuse a call if any test (operation, operand, outcome) holds for its first argument."""
    body = [_step(_LOAD, _FIRST_ARGUMENT)]
    for operation, operand, outcome in tests:
        body += [_step(operation, operand, int(not outcome), int(outcome)), _REFUSE]
    return b"".join([_step(_IF_EQUAL, number, 0, len(body) + 1), *body, _ALLOW])


def seccomp_filter() -> bytes:
    if platform.machine() not in _ARCHITECTURES:
        raise SetupError(f"the sandbox knows x86_64 and aarch64, not {platform.machine()}")
    column, architecture = _ARCHITECTURES[platform.machine()]
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, 1), _UNKNOWN]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, 0, 1), _UNKNOWN]
    for numbers in _FORBIDDEN.values():
        steps += [_step(_IF_EQUAL, numbers[column], 0, 1), _REFUSE]
    for numbers in _SIGNALS.values():
        negative, below_two = (_IF_ANY_BIT, 0x80000000, True), (_IF_AT_LEAST, 2, False)
        steps.append(_refuse_when(numbers[column], negative, below_two))
    steps.append(_refuse_when(_PRLIMIT[column], (_IF_EQUAL, 0, False)))
    steps.append(_refuse_when(_CLONE[column], (_IF_ANY_BIT, _CLONE_NEWUSER, True)))
    return b"".join([*steps, _ALLOW])
