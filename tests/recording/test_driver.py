import re

import numpy as np
import pytest

from pyported.cases.vetting import vetted_cases
from pyported.recording import record_driver
from pyported.runners import Program


def record(runner, function, driver, seconds=10):
    program = Program("octave", {"f.m": function.encode(), "my demo.m": driver.encode()})
    return program, record_driver(runner, program, "my demo.m", ["f"], seconds)


def vetted(runner, function, driver, nargout=1):
    program, recording = record(runner, function, driver)
    return vetted_cases(
        runner, program, "f", recording.calls["f"], nargout, np.random.default_rng(0)
    )


@pytest.mark.parity
def test_arguments_nargout_results_and_captured_values(runner):
    function = "% Help.\nfunction [y, n] = f(g, x)\n y = g(x); n = nargout;\n"
    _, recording = record(
        runner, function, "k = 3; f(@(t) k * t, 2);\nclear all\n[a, b] = f(@sqrt, 9);"
    )
    first, second = recording.calls["f"]
    assert first.args[0].captured == {"k": 3}
    assert (first.args[1], first.values) == (2, (6,))
    assert (second.args[0].octave, second.nargout, second.values) == ("@sqrt", 2, (3, 2))
    assert recording.failure is None


def test_an_endless_driver_still_gives_calls_from_all_along_its_run(runner):
    _, recording = record(runner, "function y = f(x)\n y = x;", "for k = 1:1e9, f(k); end", 0.2)
    assert [call.args[0] for call in recording.calls["f"][:7]] == [1, 2, 3, 4, 8, 16, 32]
    assert recording.failure.identifier == "pyported:enough"


def test_intervals_that_hold_no_root_are_dropped(runner):
    bisection = """function m = f(g, a, b)
      for k = 1:60
        m = (a + b) / 2;
        if g(a) * g(m) <= 0, b = m; else a = m; end
      end"""
    pool = vetted(runner, bisection, "f(@(x) x - 1.7, 1.4, 1.9);")
    shifts = (re.fullmatch(r"@\(x\) x(.*) - 1.7", g.octave)[1] for g, _, _ in pool.fresh)
    roots = [1.7 - float(shift.replace(" ", "") or 0) for shift in shifts]
    assert len(set(roots)) > 5
    assert all(a < root < b for root, (_, a, b) in zip(roots, pool.fresh, strict=True))


def test_sizes_at_which_the_method_is_unstable_are_dropped(runner):
    recurrence = "function y = f(n)\n y = log(6 / 5);\n for k = 1:n, y = 1 / k - 5 * y; end"
    pool = vetted(runner, recurrence, "f(3); f(5); f(30);")
    assert pool.recorded == [(3,), (5,)]
    assert 0 < max(n for (n,) in pool.fresh) < 12


def test_cases_outside_the_domain_are_dropped(runner):
    pool = vetted(runner, "function y = f(a, b)\n y = sqrt(a - 2 * b);", "f(2.5, 1.2);")
    assert len(pool.fresh) == 40
    assert all(a >= 2 * b for a, b in pool.fresh)


def test_python_gets_ints_and_flat_vectors(runner):
    pool = vetted(runner, "function y = f(A, v, n)\n y = A ^ n * v;", "f([1 2; 3 4], [1; 5], 3);")
    for A, v, n in [*pool.recorded, *pool.fresh]:
        assert (A.ndim, A.dtype, v.ndim, type(n)) == (2, float, 1, int)


def test_ties_that_rounding_could_break_either_way_are_dropped(runner):
    larger = "function y = f(x)\n [~, k] = max([x(1) + x(2), x(3)]); y = k + x(1);"
    pool = vetted(runner, larger, "f([2; 1; 5]);")
    assert len(pool.fresh) > 20
    assert all(x[0] + x[1] != x[2] for (x,) in pool.fresh)
