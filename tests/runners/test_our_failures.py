"""What goes wrong around the code is an error of the runner's, and never an outcome."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from unittest.mock import MagicMock, Mock

import psutil
import pytest

from pyported.errors import RunnerError
from pyported.runners import Runner, meter
from pyported.runners.box import Box
from pyported.runners.sandbox import PACKAGE
from tests.runners.programs import octave, python, value

pytestmark = pytest.mark.parity

ON_A_SMALL_DISK = """
import shutil, sys
from pathlib import Path
from pyported.errors import RunnerError
from pyported.runners import Runner, box
from tests.runners.programs import octave, python, value

disk = Path(sys.argv[1])
box._MEMORY_FOLDER = disk / "absent"
to_scratch = "f = fopen('a', 'w'); fwrite(f, ones(1e5, 1)); fclose(f); y = stat('a').size;"
for trusted, run, body in [
    (False, octave, "y = ones(100);"),
    (False, python, "return 'a' * 80_000"),
    (True, octave, to_scratch),
]:
    with Runner(trusted=trusted) as runner:
        assert run(runner, body).returned
        assert run(runner, "y = 1;").returned
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - 20_000))
        try:
            sys.exit(f"{body} gave {run(runner, body)}")
        except RunnerError as error:
            assert "space left" in str(error), error
        (disk / "filler").unlink()
"""


def test_a_full_disk_is_no_outcome(tmp_path):
    """The disk is a file system of 80 MB, which only this test's process has."""
    own_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "80000000", "--tmpfs", tmp_path]
    command = [*own_disk, sys.executable, "-c", ON_A_SMALL_DISK, tmp_path]
    subprocess.run(command, cwd=PACKAGE.parent, env=os.environ | {"TMPDIR": tmp_path}, check=True)


@pytest.mark.parametrize("run", [octave, python])
def test_a_job_that_cannot_be_read_is_no_outcome(runner, monkeypatch, run):
    post = Box.post
    monkeypatch.setattr(Box, "post", lambda box, job: post(box, job[:3]))
    with pytest.raises(RunnerError, match="could not be started"):
        run(runner, "y = 1;")


@pytest.mark.parametrize(("run", "body"), [(octave, "while 1, end"), (python, "time.sleep(9)")])
def test_a_job_that_is_killed_every_time_is_no_outcome(runner, run, body):
    done = threading.Event()

    def kill_jobs():
        """A job's process is the child of a server, whose command line it shares."""
        while not done.wait(0.05):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    is_copy = process.cmdline() == process.parent().cmdline()
                    if is_copy and process.name().startswith(run.__name__):
                        process.kill()

    killer = threading.Thread(target=kill_jobs)
    killer.start()
    try:
        with pytest.raises(RunnerError, match="killed"):
            run(runner, body)
    finally:
        done.set()
        killer.join()


def test_code_that_ends_itself_is_to_blame(runner):
    for body in ("os.kill(os.getpid(), 9)", "os.kill(os.getpid(), 15)", "os.abort()"):
        assert python(runner, body).error
    assert octave(runner, "kill(getpid(), 9);").error


def test_work_in_children_for_which_nobody_waits_counts_against_the_time_limit(runner):
    body = """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        for _ in range(100):
            if os.fork() == 0:
                while time.process_time() < 0.03:
                    pass
                os._exit(0)
            try:
                os.wait()
            except ChildProcessError:
                pass
        return 1
    """
    assert python(runner, body, seconds=0.3).timeout


@pytest.mark.parametrize("share", [1, 0.25])
def test_children_that_are_waited_for_hide_none_that_are_not(monkeypatch, share):
    """Each sample finds a new child, and 0.01 s more of children that were waited for."""

    def process(pid, status, reaped):
        fake = MagicMock(pid=pid)
        fake.cpu_times.return_value = Mock(
            user=0, system=0, children_user=reaped, children_system=0
        )
        fake.num_threads.return_value = 1
        fake.status.return_value, fake.memory_info.return_value.rss = status, 0
        return fake

    monkeypatch.setattr(meter, "_share_of_cores", lambda busy: share)
    measured = meter.Meter(1)
    for sample in range(21):
        root = process(1, psutil.STATUS_SLEEPING, 0.01 * sample)
        child = process(2 + sample, psutil.STATUS_RUNNING, 0)
        monkeypatch.setattr(meter, "_family", Mock(return_value=[root, child]))
        measured.sample()
    assert measured.seconds == pytest.approx(20 * meter.POLL_SECONDS * share)


def test_waiting_for_a_thread_that_computes_is_no_sleep(runner):
    body = """
        import threading
        def compute():
            while time.thread_time() < 0.7:
                pass
        thread = threading.Thread(target=compute)
        thread.start(), thread.join()
        return 1
    """
    assert value(python(runner, body, seconds=1)) == 1


def test_a_smaller_memory_limit_is_an_error_of_the_call():
    with Runner(memory=512 * 2**20) as runner:
        assert "out of memory" in octave(runner, "y = numel(ones(9000));").error.message
        assert value(octave(runner, "y = numel(ones(300) * ones(300));")) == 90_000
