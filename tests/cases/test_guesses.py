"""The likeliest guess, before any run. What running it adds is tested with migrate."""

import numpy as np
import pytest

from pyported.cases.guesses import GuessSpace
from pyported.cases.guesses.examples import example_script
from pyported.syntax import parse
from pyported.values import Handle
from pyported.values.predicates import is_cell, is_whole


def described(value):
    if isinstance(value, Handle):
        return value.octave.partition(" ")[0]
    if isinstance(value, str):
        return "file" if value.endswith(".txt") else "text"
    if isinstance(value, dict):
        return {name: described(item) for name, item in value.items()}
    if is_cell(value):
        return [described(item) for item in value.flat]
    if value.size == 1:
        return "count" if is_whole(value) else "small" if value.item() < 0.01 else "number"
    return value.shape


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("(Rows, wide, x)\n y = zeros(Rows, wide + 1) + sum(x);", ["count", "count", (1, 4)]),
        ("(A, b)\n y = A \\ b;", [(4, 4), (4, 1)]),
        ("(g, a, tol)\n while abs(g(a)) > tol, a = a / 2; end", ["@(x)", "number", "small"]),
        ("(rate, span, y0)\n y = ode45(rate, span, y0);", ["@(x1,", (1, 2), "number"]),
        ("(state)\n y = state(1:3) + state(4:6);", [(1, 6)]),
        ("(P)\n y = P(:, 1) .* P(:, 3);", [(4, 3)]),
        ("(g, x)\n y = g(x / 2);\n g = zeros(3, 1);\n g(1) = y;", ["@(x)", "number"]),
        ("(q)\n y = upper(q);", ["text"]),
        ("(q)\n y = fgetl(fopen(q));", ["file"]),
        ("(o)\n w = o.grid; y = inv(w) * o.maxIter;", [{"grid": (4, 4), "maxIter": "count"}]),
        ("(c)\n y = ones(c{1}) * numel(strtrim(c{2}));", [["count", "text"]]),
        ("(u, w)\n% u: 2 x n points\n% w - a row vector\n y = u + w;", [(2, 4), (1, 4)]),
        ("(z)\n y = inner(z);\nfunction d = inner(q)\n d = det(q);", [(4, 4)]),
        ("(z)\narguments\n z (3, 1) double\nend\n y = z;\nend", [(3, 1)]),
    ],
)
def test_the_likeliest_guess(code, expected):
    space = GuessSpace.of([parse(f"function y = f{code}\n")])
    args = space.draw(space.likeliest, np.random.default_rng(0))
    assert list(map(described, args)) == expected


def test_examples_are_found_in_prose_and_tests_but_usage_is_not():
    comments = [
        " Y = AREA(r, n) gives the area.",
        " For example, area([1 (2 + 3)], 4) is 20 (roughly).",
        " >> w = 2.5;",
        "!assert (area (w), 19.6, 0.1)",
    ]
    lines = example_script(comments, ["area"], ["r", "n"]).replace(" ", "").split()
    assert [line for line in lines if line not in ("try", "end")] == [
        "area([1,2+3],4);",
        "w=2.5;",
        "area(w);",
    ]
    assert example_script(comments[:1], ["area"], ["r", "n"]) == ""
