import signal
import threading
import time

import pytest

from pyported.runners import Call, Job, Program
from pyported.runners.shared import SharedRunner

DOUBLE = Program("octave", {"double_it.m": b"function y = double_it(x)\n y = 2 * x;\nend\n"})


@pytest.fixture(scope="module")
def shared():
    with SharedRunner(lanes=2) as runner:
        yield runner


def test_nested_maps_keep_their_order_and_each_job_its_own_result(shared):
    def doubled(number):
        [[outcome]] = shared.run(DOUBLE, [Job("double_it", [Call((number,))])])
        return outcome.values[0].item()

    rows = [[1.0, 2.0, 3.0], [4.0], [5.0, 6.0, 7.0]]
    assert shared.map(lambda row: shared.map(doubled, row), rows) == [[2, 4, 6], [8], [10, 12, 14]]


def test_the_error_of_the_first_item_that_fails_is_raised(shared):
    second_has_failed = threading.Event()

    def fail(number):
        if number == 1:
            second_has_failed.wait()
        second_has_failed.set()
        raise ValueError(number)

    with pytest.raises(ValueError, match="1"):
        shared.map(fail, [1, 2])


def test_a_worker_that_is_running_takes_more_modules_to_preload(shared):
    code = b"import sys\ndef has(name): return name in sys.modules\n"
    calls = [Call(("wave",)), Call(("colorsys",))]
    for preload, expected in ((), [0, 0]), (("wave", "no_such"), [1, 0]), (("colorsys",), [1, 1]):
        program = Program("python", {"m.py": code}, preload=preload)
        [outcomes] = shared.run(program, [Job("m.py:has", calls)])
        assert [outcome.values[0].item() for outcome in outcomes] == expected


@pytest.fixture
def ctrl_c_is_heard():
    """A shell starts its background jobs with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_ends_the_jobs_of_every_thread(ctrl_c_is_heard):
    endless = Program("octave", {"spin.m": b"function spin()\n while true, end\nend\n"})
    both = threading.Barrier(2)
    ended = []

    def spin(number):
        if both.wait() == 0:
            time.sleep(0.5)  # Python puts off a signal that comes just as a thread begins to wait
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        ended.append(runner.run(endless, [Job("spin", [Call((), 0)], seconds=20)]))

    with SharedRunner(lanes=2) as runner, pytest.raises(KeyboardInterrupt):
        runner.map(spin, [1, 2])
    assert not ended
