"""Ctrl-C, kill -9, a dying worker and a full disk, with real processes."""

import json
import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.grade.classes import RIGHT, grades, octave, python, stored, write_assignment
from tests.lms.archives import write_folder

STUDENTS = 12
EXPECTED = {f"s{number:02}": "10" if number % 2 else "0" for number in range(STUDENTS)}


@pytest.fixture
def start(tmp_path):
    # A wrong answer is quick, since the search for its repair runs it many times.
    formulas = {"10": "__import__('time').sleep(0.06) or 2 * x", "0": "3 * x"}
    files = {
        f"{name}/twice.py": python(f"{formulas[score]}  # {name}")
        for name, score in EXPECTED.items()
    }
    command = [sys.executable, "-m", "pyported", "grade", write_folder(tmp_path / "class", files)]
    command += ["-a", write_assignment(tmp_path / "hw"), "-o", tmp_path / "out", "-j1", "--json"]
    return lambda **options: subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0, **options
    )


def under_way(process, output):
    """Its descendants, once some results are stored."""
    while len(stored(output)) < 2:
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return psutil.Process(process.pid).children(recursive=True)


def finish(process, output):
    stdout, stderr = process.communicate()
    assert (process.returncode, stderr) == (0, b"")
    assert {name: row["score"] for name, row in grades(output).items()} == EXPECTED
    return sum(result["reused"] for result in json.loads(stdout)["results"])


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_resumes(tmp_path, start, how):
    process = start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    descendants = under_way(process, tmp_path / "out")
    os.killpg(process.pid, how)
    _, stderr = process.communicate()
    assert b"Traceback" not in stderr
    assert (b"same command" in stderr) == (how == signal.SIGINT)
    done = len(stored(tmp_path / "out"))
    assert 2 <= done < STUDENTS
    assert finish(start(), tmp_path / "out") == done
    assert not any(map(is_alive, descendants))


def test_a_worker_that_dies_costs_nobody_a_point(tmp_path, start):
    process = start()
    under_way(process, tmp_path / "out")
    [worker] = psutil.Process(process.pid).children()
    worker.kill()
    finish(process, tmp_path / "out")


def test_judging_that_never_ends_does_not_stop_the_class(tmp_path, cli):
    endless = (
        "def rule(args, expected, actual):\n"
        "    while actual[0][0] == 99:\n"
        "        pass\n"
        "    return True\n"
        "import pyported.grade.worker\n"
        "pyported.grade.worker.JUDGING_SECONDS = 0.5\n"
    )
    file = write_assignment(tmp_path / "hw") / "assignment.py"
    file.write_text(endless + file.read_text().replace('"Twice", 10', '"Twice", 10, rule=rule'))
    write_folder(tmp_path / "class", {"a/twice.m": octave("y = 99 + 0 * x;"), "b/twice.m": RIGHT})
    cli("grade", tmp_path / "class", "-a", file.parent, "-o", tmp_path / "out", "-j1")
    assert [row["status"] for row in grades(tmp_path / "out").values()] == ["not graded", "graded"]


def test_a_run_that_could_not_write_names_the_file_and_resumes(tmp_path, start):
    store = write_folder(tmp_path / "out", {".pyported/results.jsonl": " " * 2**20 + "\n"})
    limit = 2**20 + 6000  # room for a few results

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))

    process = start(preexec_fn=limit_files)
    _, stderr = process.communicate()
    assert process.returncode == 2
    assert b"results.jsonl: File too large" in stderr
    assert finish(start(), store) > 0
