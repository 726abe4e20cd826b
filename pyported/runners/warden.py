"""Run as a script: start a server, and end all its processes when it or pyported ends.

Without namespaces, the warden also confines the server. It then answers the kernel on each signal
and each new process, as no fixed rule can tell the sandbox's processes from the user's own.

It starts for every worker, so it imports little, and nothing of pyported.
"""

from __future__ import annotations

import errno
import marshal
import os
import select
import signal
import struct
import sys

TYPE_CHECKING = False  # `typing` is slow to load
if TYPE_CHECKING:
    from typing import NoReturn, NotRequired, TypedDict

    class Supervision(TypedDict):
        steps: bytes  # of the filter that asks the warden
        seccomp_call: int
        signal_calls: list[int]

    class Restrictions(TypedDict):
        steps: bytes  # of the seccomp filter
        limits: dict[str, int]
        processes: int
        user: int | None
        landlock: NotRequired[int]  # the descriptor of its rules
        supervision: NotRequired[Supervision]

    class Orders(TypedDict):
        command: list[str]
        environment: dict[str, str]
        lifeline: int  # a pipe that ends with pyported
        restrictions: NotRequired[Restrictions]


COMPLAINT = "sandbox:"  # how an error in confining begins

_SET_SECCOMP, _FILTER_MODE, SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 22, 2, 36, 38  # for prctl
_SET_FILTER, _NEW_LISTENER, _RECEIVE, _SEND, _CONTINUE = 1, 8, 0xC0502100, 0xC0182101, 1
_LANDLOCK_RESTRICT_SELF = 446
_CAPABILITIES_VERSION = 0x20080522
_STEP_BYTES = 8
_QUESTION = struct.Struct("Q8xi12xi44x")  # its id, the call's number and its first argument


def main(orders: Orders) -> NoReturn:
    os.set_inheritable(orders["lifeline"], False)
    # Python would miss a signal that comes just before `select`, so it also writes to a pipe.
    server_ended, on_signal = os.pipe()
    os.set_blocking(on_signal, False)
    signal.set_wakeup_fd(on_signal)
    signal.signal(signal.SIGCHLD, _end_all)
    endings = [orders["lifeline"], server_ended]
    restrictions = orders.get("restrictions")
    if restrictions and "supervision" in restrictions:
        _supervise(orders, restrictions, endings)
    else:
        _start(orders)
        select.select(endings, [], [])
    _end_all()


def _end_all(*_: object) -> NoReturn:
    os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _start(orders: Orders, to_warden: int = -1) -> int:
    """Start the server, and give its process id."""
    if server := os.fork():
        return server
    failing = COMPLAINT
    try:
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        if "restrictions" in orders:
            _confine(orders["restrictions"], to_warden)
        failing = f"{orders['command'][0]}:"
        os.execve(orders["command"][0], orders["command"], orders["environment"])
    except Exception as error:
        print(failing, error, file=sys.stderr, flush=True)
    finally:
        os._exit(1)


def _confine(restrictions: Restrictions, to_warden: int) -> None:
    import ctypes  # noqa: F401 - the other user may have no right to read it
    import resource
    import socket

    sizes = restrictions["limits"]
    if (user := restrictions["user"]) is not None:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        sizes["NPROC"] = restrictions["processes"]
    call_libc("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))  # root keeps none
    call_libc("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call_libc("prctl", SET_CHILD_SUBREAPER, 1)  # as process 1 does, the server inherits orphans
    if "landlock" in restrictions:
        call_libc("syscall", _LANDLOCK_RESTRICT_SELF, restrictions["landlock"], 0)
        os.close(restrictions["landlock"])
    if supervision := restrictions.get("supervision"):
        asking = _filter(supervision["steps"])
        listener = call_libc(
            "syscall", supervision["seccomp_call"], _SET_FILTER, _NEW_LISTENER, asking
        )
        socket.send_fds(socket.socket(fileno=to_warden), [b"."], [listener])
    call_libc("prctl", _SET_SECCOMP, _FILTER_MODE, _filter(restrictions["steps"]))
    for name, size in sizes.items():
        limit = getattr(resource, f"RLIMIT_{name}")
        resource.setrlimit(limit, (size, size))


def _filter(steps: bytes) -> bytes:
    """The kernel's description of a filter. It points into ``steps``, which must outlive it."""
    import ctypes

    address = ctypes.cast(ctypes.c_char_p(steps), ctypes.c_void_p).value
    return struct.pack("HP", len(steps) // _STEP_BYTES, address)


def call_libc(name: str, *arguments: int | bytes) -> int:
    import ctypes

    words = [each if isinstance(each, bytes) else ctypes.c_long(each) for each in arguments]
    result: int = ctypes.CDLL(None, use_errno=True)[name](*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code), name)
    return result


def _supervise(orders: Orders, restrictions: Restrictions, endings: list[int]) -> None:
    """Start the server, and answer the kernel's questions until one of ``endings`` can be read."""
    import fcntl
    import socket

    ours, theirs = socket.socketpair()
    server = _start(orders, theirs.fileno())
    [listener] = socket.recv_fds(ours, 1, 1)[1]
    room = 0  # for more processes: counting them is slow, so it waits until this is used up
    while select.select([*endings, listener], [], [])[0] == [listener]:
        try:
            question, call, target = _QUESTION.unpack(
                fcntl.ioctl(listener, _RECEIVE, bytes(_QUESTION.size))
            )
            if call in restrictions["supervision"]["signal_calls"]:
                refusal = 0 if _is_of_a_job(target, server) else errno.EPERM
            else:
                room = room or max(restrictions["processes"] - _count_threads(), 0)
                refusal = 0 if room else errno.EAGAIN
                room = max(room - 1, 0)
            answer = struct.pack("QqiI", question, 0, -refusal, 0 if refusal else _CONTINUE)
            fcntl.ioctl(listener, _SEND, answer)
        except (FileNotFoundError, InterruptedError):  # the process that asked has given up
            continue


def _is_of_a_job(thread: int, server: int) -> bool:
    return _is_confined(thread) and not os.access(f"/proc/{server}/task/{thread}", os.F_OK)


def _is_confined(thread: int) -> bool:
    """The filter lets no process leave the warden's group."""
    try:
        return thread != os.getpid() and os.getpgid(thread) == os.getpid()
    except OSError:
        return False


def _count_threads() -> int:
    count = 0
    for process in filter(_is_confined, map(int, filter(str.isdigit, os.listdir("/proc")))):  # noqa: PTH208
        try:
            count += len(os.listdir(f"/proc/{process}/task"))  # noqa: PTH208
        except OSError:  # it has just ended
            continue
    return count


if __name__ == "__main__":
    try:
        with os.fdopen(int(sys.argv[1]), "rb") as file:
            given = marshal.load(file)
        main(given)
    except Exception as fault:
        print(COMPLAINT, repr(fault), file=sys.stderr, flush=True)
        _end_all()
