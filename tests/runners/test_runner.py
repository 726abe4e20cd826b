import threading
import time

import psutil
import pytest

from pyported.errors import SetupError
from pyported.runners import Call, Job, Program, Runner, server_process
from tests.runners.programs import octave, python, value

pytestmark = pytest.mark.parity


@pytest.mark.parametrize(
    ("body", "message", "line"),
    [
        ("y = 1;\ny = nothing;", "'nothing' undefined", 3),
        ("y = 1 +* 2;", "syntax error", 2),
        ("exit", "exit would end Octave: use return", 2),
        ("y = input('?');", "input waits for the keyboard, and nobody is there", 2),
    ],
)
def test_errors_name_the_file_and_line(runner, body, message, line):
    error = octave(runner, body).error
    assert (error.message, error.file, error.line) == (message, "f.m", line)


def test_plots_pauses_and_clearing_do_no_harm(runner):
    assert (
        value(octave(runner, "clear all; figure; plot(1); hold on; pause; keyboard; y = 1;")) == 1
    )


def test_a_programs_own_file_is_used_before_octaves(runner):
    assert value(octave(runner, "y = mean(1:3);")) == 2
    own = {"mean.m": b"function y = mean(x)\n y = 7;"}
    assert value(octave(runner, "y = mean(1:3);", files=own)) == 7


def test_a_remembered_name_never_runs_the_earlier_file(runner):
    for number in range(3):
        program = Program("octave", {"g.m": b"function y = g()\n y = %d;" % number}, True)
        assert value(runner.run(program, [Job("g", [Call(())])])[0][0]) == number


def test_a_call_that_hangs_keeps_earlier_results_and_other_jobs(runner):
    program = Program("octave", {"f.m": b"function y = f(x)\n while x, disp(x), end\n y = 1;"})
    hung, other = runner.run(
        program, [Job("f", [Call((0,)), Call((1,)), Call((0,))], 0.2), Job("f", [Call((0,))])]
    )
    assert [outcome.timeout for outcome in hung + other] == [False, True, True, False]


def test_sleeping_counts_against_the_time_limit(runner):
    assert python(runner, "time.sleep(20)", seconds=0.2).timeout


def test_waiting_for_a_core_is_free(runner, monkeypatch):
    """The meter sees a process that is always ready to run and never given a core."""
    monkeypatch.setattr(psutil.Process, "status", lambda process: psutil.STATUS_RUNNING)
    assert value(python(runner, "time.sleep(0.8); return 1", seconds=0.2)) == 1


def test_a_job_killed_from_outside_is_run_again():
    with Runner() as runner:
        python(runner, "pass")
        launcher = psutil.Process(runner._workers["python",]._server.pid)
        idle = launcher.children(recursive=True)

        def kill_the_job():
            while not (jobs := set(launcher.children(recursive=True)) - set(idle)):
                time.sleep(0.01)
            jobs.pop().kill()

        threading.Thread(target=kill_the_job, daemon=True).start()
        assert value(python(runner, "time.sleep(0.5); return 1")) == 1


def test_systems_without_fork_run_each_job_in_a_new_process(monkeypatch):
    monkeypatch.setattr(server_process, "FORKS", False)
    with Runner(trusted=True) as runner:
        assert [value(octave(runner, "y = x;", number)) for number in (1, 2)] == [1, 2]
        assert python(runner, "while True: pass", seconds=0.2).timeout


def test_a_missing_octave_says_how_to_install_it_and_python_still_runs():
    with Runner("no-such-octave") as runner:
        with pytest.raises(SetupError, match=r"no Octave at no-such-octave.+Install it with"):
            octave(runner, "y = 1;")
        assert value(python(runner, "return 1")) == 1


def test_an_output_that_is_never_set_is_an_error_of_that_call_alone(runner):
    program = Program("octave", {"f.m": b"function [a, b] = f(x)\n b = 1; if x, a = 1; end"})
    unset, both = runner.run(program, [Job("f", [Call((0,), 2), Call((1,), 2)])])[0]
    assert "undefined" in unset.error.message
    assert both.returned


STOPS_ON_DEMAND = b"""\
import os, time
made = []
def f(x):
    made.append(x)
    if x == "hang":
        time.sleep(60)
    if x == "die":
        os._exit(0)
    if x == "raise":
        raise ValueError
    return len(made)
"""


def run_each(runner, words, **options):
    """For each call, how many calls its process has made, or else how it stopped."""
    job = Job("f.py:f", [Call((word,)) for word in words.split()], seconds=0.5)
    outcomes = runner.run_each(Program("python", {"f.py": STOPS_ON_DEMAND}), job, **options)
    return [value(o) if o.returned else o.error.identifier if o.error else "late" for o in outcomes]


def test_a_call_that_hangs_or_ends_its_process_costs_only_itself(runner):
    found = run_each(runner, "ok hang ok raise ok die ok")
    assert found == [1, "late", 1, "ValueError", 3, "pyported:cut-short", 1]


def test_each_batch_has_its_own_process_and_calls_end_after_too_many_stops(runner):
    found = run_each(runner, "ok ok ok die ok", batch_size=2, max_stops=1)
    assert found == [1, 2, 1, "pyported:cut-short"]
