"""A misbehaving submission, then an honest one, on the same runner."""

import os

import pytest

from tests.runners.programs import octave, python, value

pytestmark = pytest.mark.parity

HONEST_OCTAVE = """
global shared
code = [getenv('PYPORTED_BOX') '/code'];
y = [sin(0) + mean([1 3]), numel(shared), numel(readdir(tempdir())), numel(readdir(code)), ...
     numel(getenv('LEFT')), exist('extra'), rand() == rand()];
y = mat2str(y);
"""
HONEST_PYTHON = """
import math, numpy
code = os.environ["PYPORTED_BOX"] + "/code"
left = os.listdir(os.environ["TMPDIR"]), os.listdir(code), os.environ.get("LEFT")
return repr([math.pi, hasattr(numpy, "left"), *left, os.getpriority(0, 0), resource.getrlimit(7)])
"""


@pytest.mark.parametrize(
    "body",
    [
        "global shared; shared = 1; setenv('LEFT', 'x');",
        "fid = fopen('mean.m', 'w'); fputs(fid, 'function y = mean(x), y = 0;'); fclose(fid);",
        "mkdir('d'); addpath('d'); cd('d');",
        "eval('function y = sin(x), y = 9; end'); rmpath([getenv('PYPORTED_BOX') '/stubs']);",
        "if fork() == 0, while true, fclose(fopen('again', 'w')); end, end",
        "puts('clean\\nready 0\\n'); fflush(stdout); fread(stdin, 1); fclose('all');",
        "for signal = [2 15 9], [~] = kill(getppid(), signal); end",
        "system('chmod 0 $PYPORTED_BOX/results $TMPDIR');",
        "builtin('exit');",
        "while true, end",
    ],
)
def test_octave_leaves_nothing_for_the_next_student(confined, body):
    octave(confined, f"{body}\ny = 1;", seconds=0.2, files={"extra.m": b"1;"})
    assert value(octave(confined, HONEST_OCTAVE)) == "[2 0 2 3 0 0 0]"


@pytest.mark.parametrize(
    "body",
    [
        "import math, numpy; math.pi = 3; numpy.left = 1; os.environ['LEFT'] = 'x'",
        "pathlib.Path('numpy.py').touch()",
        "os.fork() or time.sleep(20)",
        "os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)",
        "resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (9, 9))",
        "os.mkdir('closed', 0)",
        "[(os.mkdir('d'), os.chdir('d')) for _ in range(1500)]",
        "os._exit(3)",
    ],
)
def test_python_leaves_nothing_for_the_next_student(confined, body):
    before = value(python(confined, HONEST_PYTHON))
    python(confined, body, seconds=0.2)
    assert value(python(confined, HONEST_PYTHON)) == before


def test_a_clean_job_keeps_its_worker(confined):
    octave(confined, "y = 1;")
    worker = confined._workers["octave",]
    octave(confined, "y = 2;")
    assert confined._workers["octave",] is worker


def test_the_workers_pipes_are_not_inherited(confined):
    body = """
        import stat
        def is_pipe(number):
            try:
                return stat.S_IFMT(os.fstat(number).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK, 0)
            except OSError:
                return False
        return sum(map(is_pipe, range(256)))
    """
    assert value(python(confined, body)) == 0
    pipes = "y = 0; for n = [0 1 2 fopen('all')'], y += !S_ISCHR(stat(n).mode); end"
    assert value(octave(confined, pipes)) == 0


def test_the_workers_memory_cannot_be_reached(confined):
    body = """
        libc = ctypes.CDLL(None, use_errno=True)
        libc.ptrace(0x4206, os.getppid(), 0, 0)
        tracing = ctypes.get_errno()
        libc.process_vm_readv(os.getppid(), 0, 0, 0, 0, 0) == 0 and ctypes.set_errno(0)
        reading = ctypes.get_errno()
        libc.shmget(0, 4096, 0o1600) >= 0 and ctypes.set_errno(0)
        return f"{tracing} {reading} {ctypes.get_errno()}"
    """
    assert value(python(confined, body)) == "1 1 1"


@pytest.mark.parametrize("name", ["mem", "environ", "fd/0", "fd/1", "fd/2"])
def test_the_worker_cannot_be_reached_through_proc(confined, name):
    opened = python(confined, "os.open(f'/proc/{os.getppid()}/{x}', os.O_RDWR)", name)
    assert opened.error.identifier in ("FileNotFoundError", "PermissionError", "OSError")


def test_the_worker_cannot_be_signalled(confined):
    assert python(confined, "os.kill(os.getppid(), 0)").error.identifier == "PermissionError"
    assert value(python(confined, "os.kill(os.getpid(), 0); return 1")) == 1


def test_a_worker_killed_from_outside_costs_the_student_nothing(confined):
    octave(confined, "y = 1;")
    os.killpg(confined._workers["octave",]._server.pid, 9)
    assert value(octave(confined, "y = 2;")) == 2
