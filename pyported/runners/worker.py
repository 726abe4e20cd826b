"""One warm interpreter, which runs each job in a child of its own."""

import contextlib
import time
from collections.abc import Iterable
from enum import Enum, auto
from queue import Empty

from pyported.errors import RunnerError, SetupError
from pyported.runners import server_process
from pyported.runners.box import Box
from pyported.runners.current_folder import START
from pyported.runners.disk_use import is_too_full
from pyported.runners.languages import Interpreter
from pyported.runners.meter import POLL_SECONDS, Meter
from pyported.runners.model import Job, Program
from pyported.runners.sandbox import Confinement, SandboxKind, SandboxRefused, remove_files_of
from pyported.runners.server_process import ServerProcess

_START_SECONDS = 120
_HOME_FOLDERS = (".cache", ".config", ".local")
_END_SECONDS = 5
_SERVER_LISTS, _CHILD_LISTS, _ALREADY_LISTED, _RESUME, _END = b"s", b"c", b"-", b"r", b"e"
_IMPORT = b"i"
# Octave's server would call the program's own functions of these names, and run these files.
_USED_BY_SERVER = frozenset(
    f"""addpath builtin dup2 fflush fork fread kill stderr stdin stdout waitpid WIFSIGNALED
    WIFSTOPPED WNOHANG WTERMSIG WUNTRACED PKG_ADD PKG_DEL {START}""".split()
)


class Ending(Enum):
    """How a job ended. ``FINISHED`` includes a child that died before its last call."""

    FINISHED = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    OUT_OF_DISK = auto()
    KILLED = auto()  # from outside: the job's process, or the whole worker


class Worker:
    """A server, which starts in the background. It takes another job only if ``reusable``.

    ``runners.inside`` describes the protocol.
    """

    def __init__(self, interpreter: Interpreter, confinement: Confinement) -> None:
        self._interpreter = interpreter
        self._confinement = confinement
        self._version = ""
        self._clean = True
        self._paused = False  # the last job's process is waiting for another
        self._listed_names: set[str] = set()
        with contextlib.ExitStack() as resources:
            self._box = Box(private=confinement.user is None)
            resources.callback(self._box.close)
            if confinement.user is not None:
                resources.callback(remove_files_of, confinement.user)
            interpreter.install(self._box.path)
            self._box.make_readable()
            self._server = self._start_server()
            resources.callback(lambda: self._server.close())
            self._resources = resources.pop_all()

    def _start_server(self) -> ServerProcess:
        self._preloaded: set[str] = set()
        self._imports_pending = 0
        while True:
            kind = self._confinement.next_kind()
            try:
                return ServerProcess(self._interpreter, self._confinement, kind, self._box)
            except SandboxRefused as refusal:
                self._confinement.refusals[kind] = str(refusal)

    def version(self) -> str:
        """The interpreter's version. The first call waits until it has started."""
        while not self._version:
            try:
                reply = self._server.replies.get(timeout=_START_SECONDS)
            except Empty:
                raise RunnerError(f"{self._interpreter.name} did not start in time") from None
            if reply.startswith(b"ready "):
                self._version = reply.split()[1].decode()
                self._confinement.started.add(self._server.kind)
                self._scratch = self._server.scratch()
                self._state_at_start = self._writable_state()
            else:
                self._try_next_sandbox()
        return self._version

    def preload(self, modules: Iterable[str]) -> None:
        """Have a Python server import these in the background, for all later jobs."""
        for module in modules:
            if module not in self._preloaded:
                self._preloaded.add(module)
                self._imports_pending += 1
                self._server.send(_IMPORT + f"{module}\n".encode())

    def _await_imports(self) -> None:
        """Or they would count against the next job's time."""
        while self._imports_pending:
            self._imports_pending -= 1
            with contextlib.suppress(Empty):
                if self._server.replies.get(timeout=_START_SECONDS) == b"imported":
                    continue
            raise RunnerError(f"{self._interpreter.name} failed as it loaded its libraries")

    def sandbox_kind(self) -> SandboxKind:
        self.version()
        return self._server.kind

    def _try_next_sandbox(self) -> None:
        """Raises if the server failed to start for a reason that no other sandbox would change."""
        self._clean = False
        self._box.require_room()
        reason, is_sandbox = self._server.complaint()
        name = self._interpreter.name
        if not reason:  # killed, or with no disk space to say why
            raise RunnerError(f"{name} ended as it started, and said nothing")
        if not is_sandbox:
            raise SetupError(f"{self._server.program} did not start as {name}: {reason}")
        if self._server.kind in self._confinement.started:  # a class is graded in one kind
            raise RunnerError(f"the sandbox did not start again: {reason}")
        self._confinement.refusals[self._server.kind] = reason
        self._server.close()
        self._server = self._start_server()
        self._clean = True

    def _writable_state(self) -> tuple[int, ...]:
        """This changes if a job leaves anything in the only two places that it can write to."""
        scratch = self._scratch.stat()
        if self._confinement.one_source:
            # It is the home folder too, where libraries keep their caches and settings.
            left = [each for each in self._scratch.iterdir() if each.name not in _HOME_FOLDERS]
            return len(left), scratch.st_mode, self._box.results_mode()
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
        resume = self._paused
        is_stale = resume and program.files != self._box.staged
        encoded = self._interpreter.encode(job, forget=program.files if is_stale else ())
        self.version()
        self._clean = self._paused = False
        self._await_imports()
        self._box.stage(program.files)
        self._box.post(encoded)
        ending, reply = self._ask(_RESUME if resume else self._order(program), job.seconds)
        if reply == b"paused":
            self._paused = True
        elif not self._clean:
            self._server.kill()  # before reading, so that nothing is still writing
        if not self._server.kind.limits_disk and not self._is_as_at_start():
            if self._is_out_of_disk():
                ending = Ending.OUT_OF_DISK
            else:
                self.require_room()
        # A job may pass the limit between two samples, so which calls came before that is unknown.
        return ending, b"" if ending is Ending.OUT_OF_DISK else self._box.collect()

    def _is_out_of_disk(self, processes: Iterable[int] = ()) -> bool:
        if self._server.kind.limits_disk or self._confinement.trusted:
            return False
        return is_too_full(self._scratch, processes)

    def require_room(self) -> None:
        """Raise OSError if the disk is so full that the last job may have failed to write."""
        self._box.require_room()

    def end_child(self) -> None:
        """End the paused child, so that the next job gets a new process."""
        if self._paused:
            self._clean = self._paused = False
            self._await_imports()
            self._clean = self._ask(_END, _END_SECONDS)[1] == b"clean"
            if not self._clean:
                self._server.kill()

    def _order(self, program: Program) -> bytes:
        """The order for a new child, which says who lists the program's files."""
        if program.files.keys() == self._listed_names:
            return _ALREADY_LISTED
        if not (program.usual_names or (self._confinement.one_source and _spares_server(program))):
            return _CHILD_LISTS
        self._listed_names = set(program.files)
        return _SERVER_LISTS

    def _ask(self, order: bytes, seconds: float) -> tuple[Ending, bytes]:
        """Send an order, and wait for the reply while the job stays within its limits."""
        self._server.send(order)
        meter = Meter(self._server.pid)
        while meter.seconds <= seconds:
            if self._confinement.interrupted.is_set():
                raise KeyboardInterrupt
            try:
                reply = self._server.replies.get(timeout=POLL_SECONDS)
            except Empty:
                meter.sample()
            else:
                if server_process.FORKS:
                    self._clean = reply in (b"clean", b"paused")
                    return Ending.KILLED if reply in (b"", b"killed") else Ending.FINISHED, reply
                # With no fork, the server runs the job itself and closes its pipes: await its exit.
                if self._server.has_ended():
                    return Ending.FINISHED, b""
                time.sleep(POLL_SECONDS)
                meter.sample()
                self._server.replies.put(reply)
            if meter.memory > self._confinement.memory:
                return Ending.OUT_OF_MEMORY, b""
            if self._is_out_of_disk(meter.processes):
                return Ending.OUT_OF_DISK, b""
        return Ending.OUT_OF_TIME, b""

    def close(self) -> None:
        self._resources.close()


def _spares_server(program: Program) -> bool:
    """Whether the server can list the program's files, and go on working as before."""
    names = (path.rpartition("/")[2].partition(".")[0] for path in program.files)
    return _USED_BY_SERVER.isdisjoint(names)
