"""One warm interpreter, which runs each job in a child of its own."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from enum import Enum, auto
from pathlib import Path
from queue import Empty, SimpleQueue

from pyported.errors import RunnerError, SetupError
from pyported.runners import sandbox
from pyported.runners.box import Box
from pyported.runners.languages import Interpreter
from pyported.runners.meter import POLL_SECONDS, Meter
from pyported.runners.model import Job, Program
from pyported.runners.seccomp import seccomp_filter

FORKS = hasattr(os, "fork")
_START_SECONDS = 120
_END_SECONDS = 5
_SERVER_LISTS, _CHILD_LISTS, _ALREADY_LISTED, _RESUME, _END = b"s", b"c", b"-", b"r", b"e"


class Ending(Enum):
    """How a job ended. ``FINISHED`` includes a child that died before its last call."""

    FINISHED = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    KILLED = auto()  # from outside: the job's process, or the whole worker


class Worker:
    """A server, which starts in the background. It takes another job only if ``reusable``.

    ``runners.inside`` describes the protocol.
    """

    def __init__(self, interpreter: Interpreter, confinement: sandbox.Confinement) -> None:
        self._interpreter = interpreter
        self._confinement = confinement
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._version = ""
        self._clean = True
        self._paused = False  # the last job's process is waiting for another
        self._listed_names: set[str] = set()
        with contextlib.ExitStack() as resources:
            self._box = Box(private=confinement.user is None)
            resources.callback(self._box.close)
            if confinement.user is not None:
                resources.callback(sandbox.remove_files_of, confinement.user)
            interpreter.install(self._box.path)
            self._box.make_readable()
            self._log = resources.enter_context(tempfile.TemporaryFile())
            self._info = resources.enter_context(tempfile.TemporaryFile())
            self._box_path = sandbox.BOX if confinement.sandboxed else self._box.path.as_posix()
            self._process = resources.enter_context(self._launch())
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()
            resources.callback(self._kill)
            self._resources = resources.pop_all()

    def _launch(self) -> subprocess.Popen[bytes]:
        server = self._interpreter.command(self._box_path)
        user, memory = self._confinement.user, self._confinement.memory
        with tempfile.TemporaryFile() as seccomp:
            passed: tuple[int, ...] = ()
            if self._confinement.sandboxed:
                passed = seccomp.fileno(), self._info.fileno()
                software = self._interpreter.installed
                command = sandbox.bubblewrap(server, self._box.path, software, memory, *passed)
            elif user is not None:
                passed = (seccomp.fileno(),)
                command = sandbox.as_other_user(server, user, memory, *passed)
            else:
                command = sandbox.unsandboxed(server)
            if passed:
                seccomp.write(seccomp_filter())
                seccomp.seek(0)
            return subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                cwd=self._box.scratch,
                env=self._environment(),
                pass_fds=passed,
                start_new_session=True,  # no terminal, and one group to end
            )

    def _environment(self) -> dict[str, str]:
        scratch = sandbox.SCRATCH if self._confinement.sandboxed else str(self._box.scratch)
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
        while reply := self._process.stdout.readline(100):
            self._replies.put(reply.strip())
        self._replies.put(b"")

    def version(self) -> str:
        """The interpreter's version. The first call waits until it has started."""
        if not self._version:
            try:
                reply = self._replies.get(timeout=_START_SECONDS)
            except Empty:
                raise RunnerError(f"{self._interpreter.name} did not start in time") from None
            if not reply.startswith(b"ready "):
                self._box.require_room()
                raise self._start_error()
            self._version = reply.split()[1].decode()
            self._scratch = self._box.scratch
            if self._confinement.sandboxed:
                self._info.seek(0)
                pid = json.load(self._info)["child-pid"]
                self._scratch = Path(f"/proc/{pid}/root{sandbox.SCRATCH}")
            self._state_at_start = self._writable_state()
        return self._version

    def _start_error(self) -> SetupError | RunnerError:
        self._log.seek(0)
        reason = self._log.read(2000).decode(errors="replace").strip()
        if not reason:  # killed, or with no disk space to say why
            return RunnerError(f"{self._interpreter.name} ended as it started, and said nothing")
        if reason.startswith(("bwrap:", "setpriv:", "prlimit:")) and self._confinement.sandboxed:
            return sandbox.could_not_start(reason)
        program = self._interpreter.command(self._box_path)[0]
        return SetupError(f"{program} did not start as {self._interpreter.name}: {reason}")

    def _writable_state(self) -> tuple[int, ...]:
        """This changes if a job leaves anything in the only two places that it can write to."""
        scratch = self._scratch.stat()
        return scratch.st_ctime_ns, scratch.st_size, scratch.st_mode, self._box.results_mode()

    @property
    def reusable(self) -> bool:
        """Whether no job has left a process or a file that a later job could see."""
        if not self._clean or not self._version:
            return self._clean
        return self._is_as_at_start()

    def _is_as_at_start(self) -> bool:
        try:
            return self._writable_state() == self._state_at_start
        except OSError:
            return False

    def run(self, program: Program, job: Job) -> tuple[Ending, bytes]:
        """How the job ended, and the records that it wrote."""
        encoded = self._interpreter.encode(job)
        resume = self._paused
        self._clean = self._paused = False
        self._box.stage(program.files)
        self._box.post(encoded)
        self.version()
        ending, reply = self._ask(_RESUME if resume else self._order(program), job.seconds)
        if reply == b"paused":
            self._paused = True
        elif not self._clean:
            self._kill()  # before reading, so that nothing is still writing
        if not self._confinement.sandboxed and not self._is_as_at_start():
            self.require_room()  # here the scratch folder is on the box's disk
        return ending, self._box.collect()

    def require_room(self) -> None:
        """Raise OSError if the disk is so full that the last job may have failed to write."""
        self._box.require_room()

    def end_child(self) -> None:
        """End the paused child, so that the next job gets a new process."""
        if self._paused:
            self._clean = self._paused = False
            self._clean = self._ask(_END, _END_SECONDS)[1] == b"clean"
            if not self._clean:
                self._kill()

    def _order(self, program: Program) -> bytes:
        """The order for a new child, which says who lists the program's files."""
        if program.files.keys() == self._listed_names:
            return _ALREADY_LISTED
        if not program.usual_names:
            return _CHILD_LISTS
        self._listed_names = set(program.files)
        return _SERVER_LISTS

    def _ask(self, order: bytes, seconds: float) -> tuple[Ending, bytes]:
        """Send an order, and wait for the reply while the job stays within its limits."""
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            os.write(self._process.stdin.fileno(), order)
        meter = Meter(self._process.pid)
        while meter.seconds <= seconds:
            try:
                reply = self._replies.get(timeout=POLL_SECONDS)
            except Empty:
                meter.sample()
            else:
                if FORKS:
                    self._clean = reply in (b"clean", b"paused")
                    return Ending.KILLED if reply in (b"", b"killed") else Ending.FINISHED, reply
                # With no fork, the server runs the job itself and closes its pipes: await its exit.
                if self._process.poll() is not None:
                    return Ending.FINISHED, b""
                time.sleep(POLL_SECONDS)
                meter.sample()
                self._replies.put(reply)
            if meter.memory > self._confinement.memory:
                return Ending.OUT_OF_MEMORY, b""
        return Ending.OUT_OF_TIME, b""

    def _kill(self) -> None:
        """Kill the server. In a sandbox it is process 1, so all the others end with it."""
        if self._process.returncode is None:
            if hasattr(os, "killpg"):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            if self._confinement.user is not None:
                sandbox.reap_group(self._process.pid)
        self._listener.join(timeout=5)

    def close(self) -> None:
        self._resources.close()
