"""Start a server in one kind of sandbox, exchange lines with it, and end it."""

import ctypes
import json
import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from pyported.runners import bubblewrap, limits, seccomp
from pyported.runners.box import Box
from pyported.runners.languages import Interpreter
from pyported.runners.sandbox import PACKAGE, Confinement, SandboxKind
from pyported.runners.warden import COMPLAINT, SET_CHILD_SUBREAPER

if TYPE_CHECKING:
    from pyported.runners.warden import Orders, Restrictions

# On macOS, a fork may crash once the system's BLAS is loaded, so each job gets a new server.
FORKS = sys.platform not in ("win32", "darwin")
_GET_CHILD_SUBREAPER = 37
_ADOPTING = threading.Lock()  # the setting is the whole process's


class ServerProcess:
    """Raises SandboxRefused if it is clear at once that this ``kind`` cannot be had here.

    Each line that the server writes comes in ``replies``, and an empty one when it has ended.
    """

    def __init__(
        self, interpreter: Interpreter, confinement: Confinement, kind: SandboxKind, box: Box
    ) -> None:
        self.kind = kind
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self._interpreter = interpreter
        self._confinement = confinement
        self._box = box
        self._box_path = bubblewrap.BOX if kind.has_namespaces else box.path.as_posix()
        self.program = interpreter.command(self._box_path)[0]
        with ExitStack() as resources, ExitStack() as until_started:
            self._log = resources.enter_context(tempfile.TemporaryFile())
            self._info = resources.enter_context(tempfile.TemporaryFile())
            self._passed: list[int] = []
            self._process = resources.enter_context(self._launch(resources, until_started))
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()
            resources.callback(self.kill)
            self._resources = resources.pop_all()
        self.pid = self._process.pid

    def _launch(self, resources: ExitStack, until_started: ExitStack) -> subprocess.Popen[bytes]:
        command, environment = self._interpreter.command(self._box_path), self._environment()
        if sys.platform != "win32":
            lifeline, held_end = os.pipe()
            resources.callback(os.close, held_end)
            until_started.callback(os.close, lifeline)
            self._passed.append(lifeline)
            orders: Orders = {"command": command, "environment": environment, "lifeline": lifeline}
            self._add_sandbox(orders, until_started)
            orders_file = self._pass_file(marshal.dumps(dict[str, Any](orders)), until_started)
            warden = PACKAGE / "runners/warden.py"
            command = [sys.executable, "-I", "-S", str(warden), str(orders_file)]
            environment = dict(os.environ)
        streams = subprocess.PIPE
        if self.kind is SandboxKind.LANDLOCK:
            # Landlock would let a job open the server's pipes through /proc, but no socket opens.
            ours, theirs = map(until_started.enter_context, socket.socketpair())
            streams = theirs.fileno()
        process = subprocess.Popen(
            command,
            stdin=streams,
            stdout=streams,
            stderr=self._log,
            cwd=self._box.scratch,
            env=environment,
            pass_fds=self._passed,
            start_new_session=True,  # no terminal, and one group to end
        )
        if self.kind is SandboxKind.LANDLOCK:
            process.stdin, process.stdout = ours.makefile("wb"), ours.makefile("rb")
        return process

    def _add_sandbox(self, orders: "Orders", until_started: ExitStack) -> None:
        if self.kind is SandboxKind.NONE:
            return
        steps = seccomp.seccomp_filter(self.kind.has_namespaces, self._interpreter.threads)
        software, memory = self._interpreter.installed, self._confinement.memory
        if self.kind.has_namespaces:
            self._passed.append(self._info.fileno())
            descriptors = self._pass_file(steps, until_started), self._info.fileno()
            before = bubblewrap.namespaces(self.kind, self._box, software, *descriptors)
            orders["command"] = before + bubblewrap.limited(memory) + orders["command"]
            return
        restrictions: Restrictions = {
            "steps": steps,
            "limits": limits.resource_limits(memory),
            "processes": limits.PROCESSES,
            "user": self._confinement.user,
        }
        if self.kind is SandboxKind.LANDLOCK:
            from pyported.runners.landlock import ruleset  # it loads on Linux only

            restrictions["landlock"] = until_started.enter_context(ruleset(self._box, software))
            restrictions["supervision"] = seccomp.supervision()
            self._passed.append(restrictions["landlock"])
        orders["restrictions"] = restrictions

    def _pass_file(self, contents: bytes, until_started: ExitStack) -> int:
        file = until_started.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        file.write(contents)
        file.seek(0)
        self._passed.append(file.fileno())
        return file.fileno()

    def _environment(self) -> dict[str, str]:
        scratch = bubblewrap.SCRATCH if self.kind.has_namespaces else str(self._box.scratch)
        inherited = os.environ if self._confinement.trusted else {"PATH": os.defpath}
        return {
            **inherited,
            # Some processors need these for OpenBLAS to compute correctly.
            **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")},
            **self._interpreter.environment(self._box_path),
            "HOME": scratch,
            "TMPDIR": scratch,
            "LC_ALL": "C.UTF-8",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "PYPORTED_BOX": self._box_path,
            "PYPORTED_FORK": str(int(FORKS)),
            "PYPORTED_NULL": os.devnull,
        }

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(ConnectionResetError):
            while reply := self._process.stdout.readline(100):
                self.replies.put(reply.strip())
        self.replies.put(b"")

    def send(self, order: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as its replies will tell
            os.write(self._process.stdin.fileno(), order)

    def scratch(self) -> Path:
        """Where we find its scratch folder, once it is ready."""
        if not self.kind.limits_disk:
            return self._box.scratch
        self._info.seek(0)
        return Path(f"/proc/{json.load(self._info)['child-pid']}/root{bubblewrap.SCRATCH}")

    def complaint(self) -> tuple[str, bool]:
        """What it wrote as it failed to start, and whether that came from the sandbox."""
        self._log.seek(0)
        text = self._log.read(2000).decode(errors="replace").strip()
        is_sandbox = text.startswith((COMPLAINT, *bubblewrap.COMPLAINTS))
        return text, is_sandbox and self.kind is not SandboxKind.NONE

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> None:
        """End the server and all that it has started."""
        if self._process.returncode is None:
            is_trusted = self.kind is SandboxKind.NONE
            with nullcontext() if is_trusted else _awaiting_group(self._process.pid):
                if sys.platform != "win32":
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
                self._process.wait()
        self._listener.join(timeout=5)

    def close(self) -> None:
        self._resources.close()


@contextmanager
def _awaiting_group(leader: int) -> Iterator[None]:
    """Inherit the processes of a group that is killed in this block, and wait for them.

    They may write until they are gone, and a container's process 1 may never wait for them.
    """
    prctl, before = ctypes.CDLL(None).prctl, ctypes.c_int()
    with _ADOPTING:
        prctl(_GET_CHILD_SUBREAPER, ctypes.byref(before))
        prctl(SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
        try:
            yield
            with suppress(ChildProcessError):
                while True:
                    os.waitpid(-leader, 0)
        finally:
            prctl(SET_CHILD_SUBREAPER, ctypes.c_ulong(before.value))
