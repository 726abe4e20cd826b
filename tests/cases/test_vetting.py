import re

import numpy as np

from pyported.cases.vetting import vetted_cases
from pyported.recording import record_driver
from pyported.runners import Program


def vetted(runner, function, driver):
    program = Program("octave", {"f.m": function.encode(), "demo.m": driver.encode()})
    calls = record_driver(runner, program, "demo.m", ["f"]).calls["f"]
    return vetted_cases(runner, program, "f", calls, 1, np.random.default_rng(0))


def test_intervals_that_hold_no_root_are_dropped(runner):
    bisection = """function m = f(g, a, b)
      for k = 1:60
        m = (a + b) / 2;
        if g(a) * g(m) <= 0, b = m; else a = m; end
      end"""
    cases = vetted(runner, bisection, "f(@(x) x - 1.7, 1.4, 1.9);")
    shifts = (re.fullmatch(r"@\(x\) x(.*) - 1.7", g.octave)[1] for g, _, _ in cases.fresh)
    roots = [1.7 - float(shift.replace(" ", "") or 0) for shift in shifts]
    assert len(set(roots)) > 5
    assert all(a < root < b for root, (_, a, b) in zip(roots, cases.fresh, strict=True))


def test_sizes_at_which_the_method_is_unstable_are_dropped(runner):
    recurrence = "function y = f(n)\n y = log(6 / 5);\n for k = 1:n, y = 1 / k - 5 * y; end"
    cases = vetted(runner, recurrence, "f(3); f(5); f(30);")
    assert cases.recorded == [(3,), (5,)]
    assert 0 < max(n for (n,) in cases.fresh) < 12


def test_cases_outside_the_domain_are_dropped(runner):
    cases = vetted(runner, "function y = f(a, b)\n y = sqrt(a - 2 * b);", "f(2.5, 1.2);")
    assert len(cases.fresh) == 40
    assert all(a >= 2 * b for a, b in cases.fresh)


def test_python_gets_ints_and_flat_vectors(runner):
    cases = vetted(runner, "function y = f(A, v, n)\n y = A ^ n * v;", "f([1 2; 3 4], [1; 5], 3);")
    for A, v, n in [*cases.recorded, *cases.fresh]:
        assert (A.ndim, A.dtype, v.ndim, type(n)) == (2, float, 1, int)


def test_ties_that_rounding_could_break_either_way_are_dropped(runner):
    larger = "function y = f(x)\n [~, k] = max([x(1) + x(2), x(3)]); y = k + x(1);"
    cases = vetted(runner, larger, "f([2; 1; 5]);")
    assert len(cases.fresh) > 20
    assert all(x[0] + x[1] != x[2] for (x,) in cases.fresh)
