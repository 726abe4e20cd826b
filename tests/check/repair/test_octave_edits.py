"""Octave's own kinds of slip, and the kinds of code that are searched."""

import pytest

from pyported.assignments import Assignment, Case, Function, Part, Row
from pyported.check import Checker, Submission

CLAMP = """function [low, high] = clamp(x, reach)
  low = 0; high = 0;
  if x ~= fix(x) || reach ~= fix(reach) || x < 0
    return
  end
  low = max(x - reach, 1);
  high = min(x + reach, 9) + mod(x, 2);
end
"""
SMOOTH = """function v = smooth_out(v)
  v = v - sum(v) / 4;
end
"""
SPRING = """v = 0; x = 1;
for k = 1:steps
  v(k + 1) = v(k) - x(k) * sind(angle);
  x(k + 1) = x(k) + v(k + 1) / 10;
end
"""
LABEL = """function out = label(n)
  out = sprintf('row %d', 2 * n + 1);
end
"""


def numbers(rng):
    return [Case(x, float(rng.integers(1, 7))) for x in (*rng.uniform(1, 9, 3), *range(1, 10))]


TASKS = {
    "clamp": (CLAMP, "[low, high] = clamp(x, reach)", numbers),
    "smooth_out": (
        SMOOTH,
        "v = smooth_out(v)",
        lambda rng: [Case(Row(rng.random(size))) for size in (2, 3, 4)],
    ),
    "spring": (
        SPRING,
        "x = spring(steps, angle)",
        lambda rng: [Case(float(steps), rng.uniform(5, 80)) for steps in (2, 3, 5)],
    ),
    "label": (LABEL, "out = label(n)", lambda rng: [Case(float(rng.integers(999))) for _ in "abc"]),
}


@pytest.fixture(scope="module")
def repaired(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    (folder / "solutions").mkdir()
    functions = []
    for name, (text, signature, cases) in TASKS.items():
        (folder / f"solutions/{name}.m").write_text(text)
        functions.append(Function(signature, cases, [Part(name, 1)], script=name == "spring"))
    checker = Checker(Assignment(2, "a", functions, folder=folder), runner, explains=True)

    def repair(name, text):
        parts = checker.check(Submission({f"{name}.m": text.encode()})).parts
        [verdict] = [each for each in parts if each.function == name]
        return verdict.repair.summary, verdict.notes[-1].message.partition(": ")[2]

    return repair


OWN_CLAMP = """function [a, b] = clamp(x, r)
  a = 0; b = 0;
  if x ~= fix(x), return, end
  a = x - r;
  b = x + r;
  if a < 1
    a = 1;
  end
  if b > 9
    b = 9;
  end
  if mod(x, 2) == 1
    b = b + 1;
  end
end
"""


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("end\n  if b > 9", "elseif b > 9", "at line 8, check whether both branches can apply."),
        ("mod(x, 2) == 1", "x % 2 == 1", "at line 12, check an operator."),
        ("b = b + 1;", "b + 1", "at line 13, check what is returned."),
        (
            "  if x ~= fix(x), return, end\n",
            "",
            "at line 2, check whether a special case is missing.",
        ),
    ],
)
def test_a_slip_of_octave_is_found(repaired, old, new, told):
    assert repaired("clamp", OWN_CLAMP.replace(old, new))[1] == told


def test_a_header_that_lacks_an_output_is_completed(repaired):
    text = """function b = clamp(x, r)
  whole = x == fix(x);
  a = whole * max(x - r, 1);
  b = whole * (min(x + r, 9) + rem(x, 2));
"""
    assert repaired("clamp", text) == ("`b =` to `[a, b] =`", "at line 1, check what is returned.")


def test_an_error_keeps_its_line_below_a_comment_and_in_a_second_function(repaired):
    text = "% By me\n\nfunction v = smooth_out(v)\n  v = v - part(v);\nend\n\n"
    text += "function s = part(v)\n  s = sum(v) / 4;\n  v(9)\nend\n"
    assert repaired("smooth_out", text)[1] == "at line 9, check why it raises an error."


def test_unfinished_work_that_crashes_is_deleted_and_not_made_harmless(repaired):
    text = SMOOTH.replace("end", "  a = v * v;\n  b = a(9);\n  c = b + 1;\nend")
    summary, told = repaired("smooth_out", text)
    assert summary == "delete `a = v * v;` and the lines that need it"
    assert told == "at line 3, check why it raises an error."


def test_a_range_from_the_reference_is_told_as_a_bound(repaired):
    text = SPRING.replace("1:steps", "0:steps - 1")
    assert repaired("spring", text)[1] == "at line 2, check an index or a bound."


def test_an_update_that_comes_too_early_gets_a_loop_of_its_own(repaired):
    text = """function v = smooth_out(v)
  for k = 1:numel(v)
    step(k) = sum(v) / 4;
    v(k) = v(k) - step(k);
  end
"""
    assert repaired("smooth_out", text)[1] == "at line 4, check which block the line belongs to."


def test_a_script_gets_the_whole_search(repaired):
    text = "clear all\nsteps = 4; angle = 30;\n" + SPRING + "plot(x, no_such_thing)\n"
    text = text.replace("v(k + 1) / 10", "v(k) / 10").replace("sind", "sin")
    told = "at line 5, check a function call; at line 6, check an index or a bound."
    assert repaired("spring", text)[1] == told


def test_code_that_is_read_as_matlab_gets_the_whole_search(repaired):
    text = """function out = label(n)
  arguments
    n (1, 1) double
  end
  m = 2 * n;
  out = char("row " + (m - 1));
end
"""
    assert repaired("label", text) == ("`-` to `+`", "at line 6, check an operator.")
