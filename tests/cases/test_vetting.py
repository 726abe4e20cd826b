import re

import numpy as np

from pyported.assignments import Function, Part
from pyported.cases.own import own_cases
from pyported.cases.solution import Solution
from pyported.cases.vetting import FreshCases
from pyported.recording import record_driver
from pyported.runners import Program


def fresh(runner, function, driver):
    """The arguments of redrawn and varied cases inside the task, as plain numbers where single."""
    program = Program("octave", {"f.m": function.encode(), "demo.m": driver.encode()})
    signature = function.partition("\n")[0].removeprefix("function ")
    solution = Solution(runner, program, "f.m", Function(signature, list, [Part("f", 1)]))
    own = own_cases(solution, record_driver(runner, program, "demo.m", ["f"]).calls["f"])
    maker = FreshCases(solution, own.kept, np.random.default_rng(0))
    cases = [each.case for each in maker.redrawn(15) + maker.stable(maker.varied(30))]
    return [
        [arg.item() if getattr(arg, "size", 0) == 1 else arg for arg in case.args]
        for case in cases
        if not case.edge
    ]


def test_intervals_that_hold_no_root_are_dropped(runner):
    bisection = """function m = f(g, a, b)
      for k = 1:60
        m = (a + b) / 2;
        if g(a) * g(m) <= 0, b = m; else a = m; end
      end"""
    cases = fresh(runner, bisection, "f(@(x) x - 1.7, 1.4, 1.9);")
    shifts = (re.fullmatch(r"@\(x\) x(.*) - 1.7", g.octave)[1] for g, _, _ in cases)
    roots = [1.7 - float(shift.replace(" ", "") or 0) for shift in shifts]
    assert len(set(roots)) > 3
    assert all(a < root < b for root, (_, a, b) in zip(roots, cases, strict=True))


def test_sizes_at_which_the_method_is_unstable_are_dropped(runner):
    recurrence = "function y = f(n)\n y = log(6 / 5);\n for k = 1:n, y = 1 / k - 5 * y; end"
    assert 0 < max(n for (n,) in fresh(runner, recurrence, "f(3); f(5); f(30);")) < 12


def test_cases_outside_the_domain_are_dropped(runner):
    cases = fresh(runner, "function y = f(a, b)\n y = sqrt(a - 2 * b);", "f(2.5, 1.2);")
    assert len(cases) >= 15
    assert all(a >= 2 * b for a, b in cases)


def test_ties_that_rounding_could_break_either_way_are_dropped(runner):
    larger = "function y = f(x)\n [~, k] = max([x(1) + x(2), x(3)]); y = k + x(1);"
    cases = fresh(runner, larger, "f([2; 1; 5]);")
    assert len(cases) >= 15
    assert all(x[0] + x[1] != x[2] for (x,) in cases)
