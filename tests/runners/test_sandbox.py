"""Each promise of the sandbox. Every probe aims only at things that these tests made."""

import fcntl
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from pyported.assignments import OCTAVE_REF
from pyported.runners import Runner, landlock, limits
from pyported.runners.hidden import paths_to_hide
from pyported.runners.installation import Octave
from pyported.runners.languages import OctaveInterpreter, PythonInterpreter
from pyported.runners.sandbox import PACKAGE
from tests.lms.archives import write_folder
from tests.runners.programs import box_of, octave, python, sleepers, value, wait_until


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """A file of the user's own, in a folder that new sandboxes show."""
    monkeypatch.setattr(
        PythonInterpreter, "installed", [*PythonInterpreter(()).installed, tmp_path]
    )
    tmp_path.chmod(0o755)
    return write_folder(tmp_path, {"library": "code"}) / "library"


def test_there_is_no_network(confined):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        connect = f"socket.create_connection(('127.0.0.1', {port}), 1).close(); return 1"
        with Runner(trusted=True) as unconfined:
            assert value(python(unconfined, connect)) == 1
        assert python(confined, connect).error.identifier == "PermissionError"


def test_the_teachers_files_and_the_answers_cannot_be_seen(confined, tmp_path):
    private = tmp_path / "grades.csv"
    private.write_text("private")
    answers = [OCTAVE_REF / "logistic/sigmoid.m", PACKAGE / "ports/logistic.py"]
    for path in (private, *answers, PACKAGE / "course/ex2/mistakes.py", Path("/proc/self/maps")):
        assert path.exists()
        assert python(confined, "open(x)", str(path)).error
        assert python(confined, "os.listdir(x)", str(path.parent)).error
        assert value(octave(confined, "y = fopen(x);", str(path))) < 0
    assert python(confined, "import pyported.ports").error.identifier == "ModuleNotFoundError"
    assert python(confined, "from pyported import sigmoid").error
    assert value(python(confined, "from pyported import optimset; return len(optimset('TolX', 1))"))


def test_the_teachers_environment_cannot_be_seen(confined, monkeypatch):
    monkeypatch.setenv("LMS_PASSWORD", "private")
    with Runner() as fresh:
        assert value(octave(fresh, "y = ['<' getenv('LMS_PASSWORD') '>'];")) == "<>"


def test_only_the_scratch_folder_can_be_written(confined, shown):
    body = """
        box = os.environ["PYPORTED_BOX"]
        written = []
        for folder in (os.environ["TMPDIR"], box, f"{box}/code", f"{box}/..", x):
            try:
                pathlib.Path(folder, "new").touch()
                written.append(folder == os.getcwd())
            except OSError:
                pass
        return repr(written)
    """
    with Runner() as fresh:
        assert value(python(fresh, body, str(shown.parent))) == "[True]"


@pytest.mark.parametrize("version", [1, landlock.version()])
def test_a_file_that_is_shown_cannot_be_changed(confined, shown, monkeypatch, version):
    monkeypatch.setattr(landlock, "version", lambda: version)
    os.setxattr(shown, "user.kept", b"")
    before = shown.stat()
    changes = [
        "os.truncate(x, 0)",
        "os.open(x, os.O_RDONLY | os.O_TRUNC)",
        "os.open(x, os.O_ACCMODE | os.O_TRUNC)",
        "open(x, 'a').write('more')",
        "os.chmod(x, 0)",
        "os.fchmod(os.open(x, 0), 0)",
        "os.chown(x, -1, os.getgid())",
        "os.removexattr(x, 'user.kept')",
        "os.link(x, 'other')",
        "os.rename(x, 'other')",
        "os.remove(x)",
        "import fcntl; fcntl.ioctl(os.open(x, 0), 0x40086602, bytes([64, 0, 8, 0]))",  # chattr
    ]
    with Runner() as fresh:
        assert value(python(fresh, "return open(x).read()", str(shown))) == "code"
        for change in changes:
            python(fresh, change, str(shown))
            assert shown.stat().st_ctime_ns == before.st_ctime_ns, change


def test_the_users_other_processes_cannot_be_signalled(confined):
    signals = [
        "os.kill(int(x), 15)",
        "signal.pidfd_send_signal(os.pidfd_open(int(x)), 15)",
        """
        import fcntl
        near, far = os.pipe()
        fcntl.fcntl(near, fcntl.F_SETOWN, int(x))
        fcntl.fcntl(near, fcntl.F_SETFL, os.O_ASYNC)
        os.write(far, b"input")
        """,
    ]
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        for sending in signals:
            python(confined, sending, str(bystander.pid))
    assert bystander.returncode == 0


def test_no_thread_of_the_worker_can_be_signalled(confined):
    with Runner() as fresh:
        kind = fresh.sandbox_kind("octave")
        *_, server = psutil.Process(fresh._worker("octave")._server.pid).children(recursive=True)
        for thread in server.threads():
            status = Path(f"/proc/{thread.id}/status").read_text()
            inside = float(re.search(r"NSpid:.*\b(\d+)", status)[1])
            assert value(octave(fresh, "[y, ~] = kill(x, 0);", inside)) < 0, kind


def test_the_users_own_sockets_cannot_be_reached(confined, tmp_path):
    address = str(tmp_path / "socket")
    pair = "near, far = socket.socketpair(type=socket.SOCK_DGRAM)"
    sends = ["near.sendto(b'.', x)", "near.sendmsg([b'.'], [], 0, x)", "near.connect(x)"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address)
        for send in sends:
            assert python(confined, f"{pair}; {send}", address).error
    assert value(python(confined, f"{pair}; near.send(b'ok'); return far.recv(2).decode()")) == "ok"


def test_memory_is_limited(confined):
    assert "out of memory" in octave(confined, "y = numel(ones(20000) + 1);").error.message
    assert python(confined, "return len(bytearray(3 * 2**30))").error.identifier == "MemoryError"
    assert (
        python(confined, "import mmap; mmap.mmap(-1, 4096)").error.identifier == "PermissionError"
    )


def test_disk_is_limited(confined):
    body = """
        for number in range(100):
            pathlib.Path(str(number)).write_bytes(bytes(2**20))
    """
    assert re.search("No space left|more than 64 MiB of", python(confined, body).error.message)


def test_deleted_files_count_against_the_disk(confined):
    body = """
        import tempfile
        kept = [tempfile.TemporaryFile(buffering=0) for _ in range(100)]
        for file in kept:
            file.write(bytes(2**20))
        time.sleep(2)
    """
    assert re.search("No space left|more than 64 MiB of", python(confined, body).error.message)


def test_output_and_results_are_limited(confined):
    assert value(octave(confined, "for k = 1:50, disp(blanks(1e5)); end; y = 1;")) == 1
    assert "larger than 64 MiB" in python(confined, "return 'a' * 70_000_000").error.message


def test_processes_are_limited_and_none_is_left_behind(confined):
    marker = f"30.{os.getpid()}"
    body = """
        for started in range(200):
            try:
                if os.fork() == 0:
                    ctypes.CDLL(None).setsid()  # refused, or it would leave the worker's group
                    os.execvp("sleep", ["sleep", x])
            except BlockingIOError:
                break
        return started
    """
    assert 0 < value(python(confined, body, marker)) < limits.PROCESSES
    wait_until(lambda: not sleepers(marker))


def test_killing_pyported_ends_the_students_code(confined):
    marker = f"31.{os.getpid()}"
    script = (
        "from tests.runners.programs import *; from pyported.runners import Runner\n"
        f"python(Runner(), 'os.execvp(\"sleep\", [\"sleep\", x])', '{marker}', seconds=30)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=PACKAGE.parent) as host:
        wait_until(lambda: sleepers(marker))
        box = box_of(host.pid)
        host.kill()
    wait_until(lambda: not sleepers(marker))
    shutil.rmtree(box)


ORDINARY_USER = """
import os, shutil, sys, psutil
from pathlib import Path
from pyported.runners import Runner, languages, server_process
from tests.runners.programs import octave, value

if os.geteuid() == 0:  # the checkout and Python itself may be private to root
    with Runner(shutil.which("octave-cli")) as runner:
        octave(runner, "y = 1;")
    languages.PACKAGE = server_process.PACKAGE = Path(sys.argv[1])
    sys.executable = shutil.which("python3", path=os.defpath)
    os.setgroups([]), os.setgid(65534), os.setuid(65534)
with Runner(shutil.which("octave-cli")) as runner:
    assert value(octave(runner, "fclose(fopen('left', 'w')); y = fopen('/proc/self/maps');")) < 0
    assert value(octave(runner, "y = exist([tempdir() '/left']);")) == 0
    start = "p = fork(); if p < 0, break; elseif p == 0, exec('sleep', '30'); end"
    assert 1 < value(octave(runner, f"for y = 1:200, {start}, end")) <= 32
"""


def test_it_holds_for_an_ordinary_user(confined):
    with tempfile.TemporaryDirectory() as public:
        shutil.copytree(PACKAGE / "runners", Path(public, "runners"))
        Path(public).chmod(0o755)
        command = [sys.executable, "-c", ORDINARY_USER, public]
        subprocess.run(command, cwd=PACKAGE.parent, check=True)


def test_what_lies_beside_an_interpreter_cannot_be_seen(monkeypatch, tmp_path):
    """As in ~/.local, which may hold a link to Python and also a keyring."""
    private = tmp_path / "share" / "keyring"
    private.parent.mkdir()
    private.touch()
    for folder in ("bin", "venv/bin"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "bin/python").symlink_to(Path(sys.executable).resolve())
    (tmp_path / "venv/bin/python").symlink_to(tmp_path / "bin/python")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "venv/bin/python"))
    interpreters = PythonInterpreter(()), OctaveInterpreter(Octave(tmp_path / "bin/octave", {}))
    for interpreter in interpreters:
        assert tmp_path / "bin" in interpreter.installed
        assert not any(map(private.is_relative_to, interpreter.installed))


def test_no_copy_of_the_answers_can_be_read_among_the_software(confined, monkeypatch, tmp_path):
    lib = tmp_path / "lib"
    for copy in ("a/pyported", "b/~yported", "c/vendored", "site-packages/old"):
        shutil.copytree(PACKAGE / "ports", lib / copy / "ports")
    shutil.copytree(PACKAGE / "course/ex2", lib / "exercise")
    shutil.copytree(OCTAVE_REF, lib / "d/octave_ref")
    shutil.copytree(OCTAVE_REF / "logistic", lib / "e")
    compiled = {f"f/__pycache__/{path.stem}.pyc": "" for path in PACKAGE.glob("ports/*.py")}
    write_folder(lib, compiled | {"pyported-0.1.whl": "", "g/.git/pack": "", "e/pca.txt": ""})
    for kind in ("zip", "gztar"):
        shutil.make_archive(lib / "backup", kind, lib / "a")
    shutil.make_archive(lib / "data", "zip", write_folder(lib / "stats", {"pca.m": ""}))
    (lib / "link").symlink_to("a/pyported")
    (tmp_path / "lib64").symlink_to("lib")
    # A virtual environment may lie inside a clone.
    venv = write_folder(lib / "a/pyported/venv/lib", {"numpy.py": ""})
    shown = [*PythonInterpreter(()).installed, lib, tmp_path / "lib64", venv]
    monkeypatch.setattr(PythonInterpreter, "installed", shown)
    body = """
        tops = f"{x}/lib", f"{x}/lib64"
        walk = [step for top in tops for step in os.walk(top, followlinks=True)]
        files = [os.path.join(folder, name) for folder, _, names in walk for name in names]
        libc = ctypes.CDLL(None)
        opened = [file for file in files if libc.close(libc.open(file.encode(), 0)) == 0]
        return " ".join({os.path.basename(file) for file in opened if os.path.isfile(file)})
    """
    with Runner() as fresh:
        readable = value(python(fresh, body, str(tmp_path))).split()
    assert sorted(readable) == ["data.zip", "numpy.py", "pca.m", "pca.txt"]


def test_a_copy_that_appears_later_is_hidden_too(tmp_path):
    (tmp_path / "inner").mkdir()
    assert not paths_to_hide([tmp_path])
    time.sleep(0.02)  # a folder's time advances in ticks
    (tmp_path / "inner/pyported").mkdir()
    assert paths_to_hide([tmp_path]) == {tmp_path / "inner/pyported"}


def test_locks_and_times_of_shared_files_carry_no_signal(confined, shown):
    body = """
        import fcntl
        with open(x) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        os.utime(x, (1, 1))  # it is read-only, so a real change would fail
        return ctypes.CDLL(None).inotify_init()
    """
    with shown.open("r+") as held, Runner() as other:
        fcntl.flock(held, fcntl.LOCK_EX)
        fcntl.lockf(held, fcntl.LOCK_EX)
        assert value(python(other, body, str(shown))) == -1


def test_touching_a_file_makes_it(confined):
    assert value(python(confined, "pathlib.Path('new').touch(); return os.path.exists('new')"))


def test_threads_still_work(confined):
    body = """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(3) as pool:
            return sum(pool.map(abs, range(10)))
    """
    assert value(python(confined, body)) == 45
