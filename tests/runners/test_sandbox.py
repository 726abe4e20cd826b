"""Each promise of the sandbox. Every probe aims only at things that these tests made."""

import fcntl
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from pyported.assignments import OCTAVE_REF
from pyported.errors import SetupError
from pyported.runners import Runner, limits
from pyported.runners.hidden import paths_to_hide
from pyported.runners.installation import Octave
from pyported.runners.languages import OctaveInterpreter, PythonInterpreter
from pyported.runners.sandbox import PACKAGE
from tests.lms.archives import write_folder
from tests.runners.programs import box_of, octave, python, sleepers, value, wait_until


def test_there_is_no_network(runner):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        connect = f"socket.create_connection(('127.0.0.1', {port}), 1).close(); return 1"
        with Runner(trusted=True) as unconfined:
            assert value(python(unconfined, connect)) == 1
        assert python(runner, connect).error.identifier == "PermissionError"


def test_the_teachers_files_and_the_answers_cannot_be_seen(runner, tmp_path):
    private = tmp_path / "grades.csv"
    private.write_text("private")
    packages = (PACKAGE / name for name in ("ports", "assignments", "course"))
    for path in (private, OCTAVE_REF, *packages, Path("/proc")):
        assert path.exists()
        assert not value(python(runner, "return os.path.exists(x)", str(path)))
        assert not value(octave(runner, "y = exist(x, 'file');", str(path)))
    assert python(runner, "import pyported.ports").error.identifier == "ModuleNotFoundError"
    assert python(runner, "from pyported import sigmoid").error
    assert value(python(runner, "from pyported import optimset; return len(optimset('TolX', 1))"))


def test_the_teachers_environment_cannot_be_seen(monkeypatch):
    monkeypatch.setenv("LMS_PASSWORD", "private")
    with Runner() as fresh:
        assert value(octave(fresh, "y = ['<' getenv('LMS_PASSWORD') '>'];")) == "<>"


def test_only_the_scratch_folder_can_be_written(runner):
    body = """
        folders = ("/", "/tmp", "/box", "/box/code", "/usr/lib", "/dev", sys.prefix + "/lib")
        return " ".join(folder for folder in folders if os.access(folder, os.W_OK))
    """
    assert value(python(runner, body)) == "/tmp"


def test_memory_is_limited(runner):
    assert "out of memory" in octave(runner, "y = numel(ones(20000) + 1);").error.message
    assert python(runner, "return len(bytearray(3 * 2**30))").error.identifier == "MemoryError"


def test_disk_is_limited(runner):
    body = """
        for number in range(100):
            pathlib.Path(str(number)).write_bytes(bytes(2**20))
    """
    assert "No space left" in python(runner, body).error.message


def test_output_and_results_are_limited(runner):
    assert value(octave(runner, "for k = 1:50, disp(blanks(1e5)); end; y = 1;")) == 1
    assert "larger than 64 MiB" in python(runner, "return 'a' * 70_000_000").error.message


def test_processes_are_limited_and_none_is_left_behind(runner):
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
    assert 0 < value(python(runner, body, marker)) < limits.PROCESSES
    wait_until(lambda: not sleepers(marker))


def test_killing_pyported_ends_the_students_code():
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


def test_without_a_sandbox_nothing_runs_unless_trusted(monkeypatch, tmp_path):
    refusing = tmp_path / "bwrap"
    refusing.write_text("#!/bin/sh\necho 'bwrap: No permissions to create namespace' >&2\n")
    refusing.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    touch = f"pathlib.Path({str(tmp_path / 'ran')!r}).touch()"
    with Runner() as confined, pytest.raises(SetupError, match=r"(?s)No permissions.*--trusted"):
        python(confined, touch)
    assert not (tmp_path / "ran").exists()
    with Runner(trusted=True) as trusted:
        python(trusted, touch)
    assert (tmp_path / "ran").exists()


def test_a_missing_bubblewrap_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *args, **kwargs: None)
    with Runner() as confined, pytest.raises(SetupError, match="apt-get install bubblewrap"):
        python(confined, "pass")


ORDINARY_USER = """
import os, shutil, sys, psutil
from pathlib import Path
from pyported.runners import Runner, languages
from tests.runners.programs import octave, value

if os.geteuid() == 0:  # the checkout and Python's own library may be private to root
    with Runner(shutil.which("octave-cli")) as runner:
        octave(runner, "y = 1;")
    languages.PACKAGE = Path(sys.argv[1])
    os.setgroups([]), os.setgid(65534), os.setuid(65534)
with Runner(shutil.which("octave-cli")) as runner:
    assert value(octave(runner, "fclose(fopen('left', 'w')); y = exist('/proc');")) == 0
    assert value(octave(runner, "y = exist('/tmp/left');")) == 0
    start = "p = fork(); if p < 0, break; elseif p == 0, exec('sleep', '30'); end"
    assert 1 < value(octave(runner, f"for y = 1:200, {start}, end")) <= 32
"""


def test_it_holds_for_an_ordinary_user():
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


def test_no_copy_of_the_answers_can_be_read_among_the_software(monkeypatch, tmp_path):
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
        walk = os.walk(x, followlinks=True)
        files = [os.path.join(folder, name) for folder, _, names in walk for name in names]
        return " ".join({os.path.basename(file) for file in files if os.path.isfile(file)})
    """
    with Runner() as runner:
        readable = value(python(runner, body, str(tmp_path))).split()
    assert sorted(readable) == ["data.zip", "numpy.py", "pca.m", "pca.txt"]


def test_a_copy_that_appears_later_is_hidden_too(tmp_path):
    (tmp_path / "inner").mkdir()
    assert not paths_to_hide([tmp_path])
    time.sleep(0.02)  # a folder's time advances in ticks
    (tmp_path / "inner/pyported").mkdir()
    assert paths_to_hide([tmp_path]) == {tmp_path / "inner/pyported"}


def test_locks_and_times_of_shared_files_carry_no_signal(monkeypatch, tmp_path):
    shared = write_folder(tmp_path, {"library": "code"}) / "library"
    monkeypatch.setattr(PythonInterpreter, "installed", [*PythonInterpreter(()).installed, shared])
    body = """
        import fcntl
        with open(x) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        os.utime(x)  # it is read-only, so a real change would fail
        return ctypes.CDLL(None).inotify_init()
    """
    with shared.open("r+") as held, Runner() as other:
        fcntl.flock(held, fcntl.LOCK_EX)
        fcntl.lockf(held, fcntl.LOCK_EX)
        assert value(python(other, body, str(shared))) == -1


def test_threads_still_work(runner):
    body = """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(3) as pool:
            return sum(pool.map(abs, range(10)))
    """
    assert value(python(runner, body)) == 45
