"""A misbehaving submission, then an honest one, on the same runner."""

import os

import pytest

from pyported.runners import Runner
from tests.runners.programs import octave, python, value

pytestmark = pytest.mark.parity

HONEST_OCTAVE = """
global shared
y = [sin(0) + mean([1 3]), numel(shared), numel(readdir('/tmp')), numel(readdir('/box/code')), ...
     numel(getenv('LEFT')), exist('extra'), rand() == rand()];
y = mat2str(y);
"""
HONEST_PYTHON = """
import math, numpy
left = os.listdir("/tmp"), os.listdir("/box/code"), os.environ.get("LEFT")
return repr([math.pi, hasattr(numpy, "left"), *left, os.getpriority(0, 0), resource.getrlimit(7)])
"""


@pytest.mark.parametrize(
    "body",
    [
        "global shared; shared = 1; setenv('LEFT', 'x');",
        "fid = fopen('mean.m', 'w'); fputs(fid, 'function y = mean(x), y = 0;'); fclose(fid);",
        "mkdir('d'); addpath('d'); cd('d');",
        "eval('function y = sin(x), y = 9; end'); rmpath('/box/stubs');",
        "if fork() == 0, while true, fclose(fopen('/tmp/again', 'w')); end, end",
        "puts('clean\\nready 0\\n'); fflush(stdout); fread(stdin, 1); fclose('all');",
        "kill(1, 2); kill(1, 15); kill(1, 9);",
        "system('chmod 0 /box/results /tmp');",
        "builtin('exit');",
        "while true, end",
    ],
)
def test_octave_leaves_nothing_for_the_next_student(runner, body):
    octave(runner, f"{body}\ny = 1;", seconds=0.2, files={"extra.m": b"1;"})
    assert value(octave(runner, HONEST_OCTAVE)) == "[2 0 2 3 0 0 0]"


@pytest.mark.parametrize(
    "body",
    [
        "import math, numpy; math.pi = 3; numpy.left = 1; os.environ['LEFT'] = 'x'",
        "pathlib.Path('numpy.py').touch()",
        "os.fork() or time.sleep(20)",
        "os.setpriority(os.PRIO_PROCESS, 1, 19)",
        "resource.prlimit(1, resource.RLIMIT_NOFILE, (9, 9))",
        "os._exit(3)",
    ],
)
def test_python_leaves_nothing_for_the_next_student(runner, body):
    before = value(python(runner, HONEST_PYTHON))
    python(runner, body, seconds=0.2)
    assert value(python(runner, HONEST_PYTHON)) == before


def test_a_clean_job_keeps_its_worker(runner):
    first = value(octave(runner, "y = getpid();"))
    assert value(octave(runner, "y = getpid();")) == first + 1


def test_the_workers_pipes_are_not_inherited(runner):
    body = """
        import stat
        def is_pipe(number):
            try:
                return stat.S_ISFIFO(os.fstat(number).st_mode)
            except OSError:
                return False
        return sum(map(is_pipe, range(256)))
    """
    assert value(python(runner, body)) == 0
    pipes = "y = 0; for n = [0 1 2 fopen('all')'], y += S_ISFIFO(stat(n).mode); end"
    assert value(octave(runner, pipes)) == 0


def test_the_workers_memory_cannot_be_reached(runner):
    body = """
        libc = ctypes.CDLL(None, use_errno=True)
        libc.ptrace(0x4206, 1, 0, 0)
        tracing = ctypes.get_errno()
        libc.process_vm_readv(1, 0, 0, 0, 0, 0) == 0 and ctypes.set_errno(0)
        reading = ctypes.get_errno()
        libc.shmget(0, 4096, 0o1600) >= 0 and ctypes.set_errno(0)
        return f"{tracing} {reading} {ctypes.get_errno()} {os.path.exists('/proc/1/mem')}"
    """
    assert value(python(runner, body)) == "1 1 1 False"


def test_a_worker_killed_from_outside_costs_the_student_nothing():
    with Runner() as runner:
        octave(runner, "y = 1;")
        os.killpg(runner._workers["octave",]._process.pid, 9)
        assert value(octave(runner, "y = 2;")) == 2
