"""What the Python looks like, what it tells the user, and what is refused."""

import re

import numpy as np
import pytest

from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translator
from pyported.runners import Call, Job
from tests.migrate.trace.scripts import trace_calls, trace_script
from tests.migrate.translate.agreement import run_snippets

SIGMOID = """\
function g = sigmoid(z)
  g = 1 ./ (1 + exp(-z));
end
"""
COST = """\
function [J, grad] = cost(theta, X, y, lambda)
%COST Penalized logistic cost
%   J = COST(theta, X, y, lambda) leaves the intercept out of the penalty.

m = length(y); % number of examples

% The intercept goes free.
h = sigmoid(X * theta);
rest = theta;
rest(1) = 0;
J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * sum(rest .^ 2);
grad = (X' * (h - y) + lambda * rest) / m;
end
"""
COST_IN_PYTHON = '''\
import numpy as np
from sigmoid import sigmoid
from octave_helpers import Column, Matrix, checked

@checked
def cost(theta: Column, X: Matrix, y: Column, lambda_: float):
    """Penalized logistic cost

    J = cost(theta, X, y, lambda) leaves the intercept out of the penalty.
    """

    m = len(y)  # number of examples

    # The intercept goes free.
    h = sigmoid(X @ theta)
    rest = theta.copy()
    rest[0] = 0
    J = (-y @ np.emath.log(h) - (1 - y) @ np.emath.log(1 - h)) / m + \
lambda_ / (2 * m) * np.sum(rest ** 2)
    grad = (X.T @ (h - y) + lambda_ * rest) / m
    return J, grad
'''
SCRIPT = """\
%% A first script
% It has two parts.
clear all; clc

%% Load
load('points.txt');
lambda = 0.5
high = find(points(:, 2) > 1);

%% Report
fprintf('%d of %d are high\\n', numel(high), rows(points));
fprintf('%.1f\\n', points(:, 1) * lambda);
total = sum(points(high, 1));
"""

IDIOMS = {
    "z = 0; for k = 1:n, z = z + c(k); end": "for k in range(n):\n        z += c[k]",
    "z = 1; for k = 1:n, z = z * s; end": "for _ in range(n):",
    "z = 0; for k = 2:length(c), z = z + c(k) - c(k - 1); end": "for k in range(1, len(c)):",
    "B(2:end, 1:end - 1)": "B[1:, :-1]",
    "r(end:-1:1)": "r[::-1]",
    "B(find(c > 0), :)": "B[c > 0, :]",
    "k = find(c > 0); z = y(k);": "k = np.flatnonzero(c > 0)\n    z = y[k]",
    "[~, z] = max(B, [], 2);": "z = _argmax(B, axis=1) + 1",
    "sum(sum(B .^ 2))": "z = np.sum(B ** 2)",
    "[ones(3, 1), A]": "np.column_stack([np.ones(3), A])",
    "c * r": "np.outer(c, r)",
    "B - c": "B - c[:, None]",
    "zeros(size(B))": "np.zeros(B.shape)",
    "A \\ c": "z = _solve(A, c)",
    "for k = 1:n, z(k) = s / k; end": "z = np.zeros(n)",
    "z = r; for k = 5:n + 4, z(k) = z(k - 1) * s; end": "z = _grow(z, n + 4)\n    for",
    "z = [c, y]; for k = 2:n, z(:, k + 1) = 2 * z(:, k); end": "z = _grow(z, 0, n + 1)\n    for",
    "u = c; z = u + 1;": "u = c\n",
    "u = sprintf('%d items at %.2f', length(c), s); disp(u); z = 1;": "items at {s:.2f}'",
    "fprintf('%d: %g\\n', [1:4; r]); z = 1;": "print(f'{value1}: {r_k:g}')",
    "['n = ', num2str(5)]": "z = 'n = 5'",
    "s / factorial(n)": "z = s / math.factorial(n)",
    "A - mean(A)": "z = A - np.mean(A, axis=0)",
    "f = @(x) x * s; z = f(2);": "def f(x):",
    "z = r(floor(length(r) / 2));": "r[_index(len(r) // 2)]",
    "z{1} = s; z{2} = t;": "z = []\n    z.append(s)\n    z.append(t)",
    "for k = 1:n, z(k).a = k; z(k).b = s; end": "['a'] = k + 1\n        z[k]['b'] = s",
    "z = 0; for k = 1:3, z += c([1:k - 1, k + 1:3]); end": "[np.arange(k), np.arange(k + 1, 3)]",
    "c .^ -2": "c ** (-2)",
    "z = by(s);\n function x = by(x, k), if nargin < 2, k = 2; end; x /= k; end": "k: float=2)",
    "k = y(1); z = c(k) * y(k);": "k = _index(y[0])\n    z = c[k] * y[k]",
    "z = zeros(size(r)); z(1) = s;": "z = np.zeros(len(r))\n    z[0] = s",
    "z(1) = 1; z(2) = s;": "z = np.array([1, s])\n    return",
    "r(3:-1:2)": "z = r[2:0:-1]",
    "k = length(r); z = r(k:-1:n);": "z = r[k - 1:n - 2 if n > 1 else None:-1]",
    "z = 0; for k = 1:4, z += sum(r(k:-1:1)); end": "r[k::-1]",
    "z = r(n - 1:-1:1);": "r[np.arange(n - 2, -1, -1)]",
    "fprintf('%d\\n', y); z = 1;": "for value in y:\n        print(",
    "u = r(1:2); z = u + r(3:4);": ">= 4\n    u = r[:2]\n    z",
    "z = r(1:length(r) / 2 - 1);": "len(r) // 2 - 1",
    "k = length(r); z = [ceil(k / 3), round(k / 3)];": "[(k + 2) // 3, (k + 1) // 3]",
    "k = length(r); z = round((k - 7) / 2);": "z = _round(",
    "z = zeros(1, 2); z(1) = 1i; z = z / s;": "z = z / s\n",
    "fprintf('%d\\n', [1 2 3]); z = 1;": "for value in np.array([1, 2, 3]):\n        print(value)",
    "length(B)": "z = _length(B)",
    "r(1:n)": "assert 0 <= n <= len(r)\n",
    "uint8(200)": "z = np.uint8(200)",
    "z = [[1 s]; [s 2]];": "z = np.array([[1, s], [s, 2]])",
    "0:s": "z = _steps(0, s)",
    "[c, k] = sort(c); z = y(k) + c;": "k = np.argsort(c, stable=True)\n    c = np.sort(c)\n",
    "[~, k] = max(c); j = 2; z = c(k); if k ~= j, z = y(j); end": "k = _argmax(c)\n",
    "z = 0; for k = [1:n - 1, n + 1:3], z += k; end": "in [*range(1, n), *range(n + 1, 4)]:",
    "for k = 1:3, if c(k) > 1, z(k) = s; else, z(k) = 2; end, end;": "z = np.zeros(3)\n    for",
    "z = 1; assert(all(size(c) == size(y)));": "assert len(c) == len(y)",
    "k = numel(c); z = reshape(c, 1, k);": "k = len(c)\n    z = c\n",
    "z = by(s);\n function x = by(x, a, b), if nargin < 2, a = x; b = 1; end; x *= a + b; end": (
        "=None, /)"
    ),
    "s * sqrt(-1)": "z = s * 1j",
    "k = y(1); z = c(k) + k;": "k = _whole(y[0])",
}
UNGUARDED = [
    "z = zeros(n, 3); z(:, 1) = s; z(n, :) = 1;",
    "k = length(c); z = c(k) / A(k, k);",
    "z = 0; for k = 1:2, j = k; for i = 1:2, f = @(j) j; z += f(c(j)); end; end",
    "z = 0; for k = 1:2, z += c(k); for k = 2:3, z += c(k); end; end",
    "z = s / sum(c > 9) + sin(n) / (n - 3); z = isinf(z);",
    "k = length(c); z = c(k);",
    "k = rows(A); z = zeros(k, 1); z(k) = s;",
    "k = length(c); z = B(1, k + 1) - sum(B(1, 1:k));",
    "k = rows(A); z = zeros(k, 1); for j = 2:k, z(j) = A(j, j) + A(j, 1:j - 1) * z(1:j - 1); end",
]
EDGE_CASES = {
    "mean(B)": ("assumed", "assert len(B) > 1"),
    "mean(B(c > 0, :))": ("edge_case", "np.mean(_columns(B[c > 0, :]), axis=0)"),
}
REFUSED = {
    "z = 1;\neval('z = 2;');": (3, "`eval`, which runs text as code"),
    "z = 1;\nif s > 9\n  z = no_such_thing(s);\nend": (4, "`no_such_thing`"),
    "z = 0; k = 1;\nz = c(k++);": (3, "`k++` inside an expression"),
    "[z, u] = cummax(r);": (2, "cummax with 2 outputs"),
}


@pytest.fixture(scope="module")
def snippets(runner):
    return run_snippets(runner, [*IDIOMS, *UNGUARDED, *EDGE_CASES, *REFUSED])


def test_a_function_reads_as_if_written_for_numpy(runner):
    sources = [Source.parse("cost.m", COST), Source.parse("sigmoid.m", SIGMOID)]
    args = (np.array([0.5, -1]), np.array([[1.0, 2], [1, 3], [1, 5]]), np.array([1.0, 0, 1]), 2)
    trace = trace_calls(runner, sources, [Job("cost", [Call(args, nargout=2)])])
    translation = Translator(sources, trace).translate(sources[0])
    assert translation.short_text == COST_IN_PYTHON
    assert (translation.siblings, translation.helpers) == (("sigmoid.m",), ())


def test_a_script_keeps_its_sections_and_prints_the_same(runner, tmp_path, monkeypatch, capsys):
    source, points = Source.parse("first.m", SCRIPT), b"3 0\n4 2\n5 7\n"
    trace, _ = trace_script(runner, [source], "first", {"points.txt": points})
    translation = Translator([source], trace).translate(source)
    assert translation.text.startswith('"""A first script\n\nIt has two parts.\n"""')
    assert "\n# %% Load\n" in translation.text

    monkeypatch.chdir(tmp_path)
    (tmp_path / "points.txt").write_bytes(points)
    namespace = {}
    exec(translation.text, namespace)
    assert capsys.readouterr().out == "lambda = 0.5\n2 of 3 are high\n1.5\n2.0\n2.5\n"
    assert namespace["total"] == 9
    assert translation.variables["lambda"] == ("lambda_", 0)
    assert translation.variables["high"] == ("high", 1)


@pytest.mark.parametrize(("text", "python"), IDIOMS.items())
def test_idiom(snippets, text, python):
    assert python in snippets[text].translation().text
    snippets[text].assert_agrees()


@pytest.mark.parametrize("text", UNGUARDED)
def test_no_guard_is_written_where_python_raises_by_itself(snippets, text):
    assert not re.search("assert|_index|divide", snippets[text].translation().text)
    snippets[text].assert_agrees()


@pytest.mark.parametrize("text", EDGE_CASES)
def test_the_user_is_told_where_a_single_row_changes_the_meaning(snippets, text):
    kind, python = EDGE_CASES[text]
    translation = snippets[text].translation()
    [note] = translation.notes
    assert (note.line, note.kind) == (2, kind)
    assert " row" in note.message
    assert python in translation.text


def test_a_single_row_that_was_traced_is_treated_as_octave_does(runner):
    source = Source.parse("centre.m", "function m = centre(X)\nm = mean(X);\nend\n")
    calls = [Call((np.ones((3, 2)),)), Call((np.ones((1, 3)),))]
    trace = trace_calls(runner, [source], [Job("centre", calls)])
    namespace = {}
    exec(Translator([source], trace).translate(source).text, namespace)
    assert namespace["centre"](np.array([[1.0, 2, 6]])).tolist() == [3]
    assert namespace["centre"](np.array([[1.0, 2], [3, 6]])).tolist() == [2, 4]


def test_integers_from_a_caller_do_not_cut_fractions_off(runner):
    text = "function x = halve(x)\nx(1) = x(1) / 2;\nend\n"
    source = Source.parse("halve.m", text)
    trace = trace_calls(runner, [source], [Job("halve", [Call((np.array([1.5, 2]),))])])
    namespace = {}
    exec(Translator([source], trace).translate(source).text, namespace)
    assert namespace["halve"](np.array([1, 2])).tolist() == [0.5, 2]


def test_an_array_in_the_place_of_a_number_is_not_changed(runner):
    text = "function y = decay(y0)\ny = y0;\nfor k = 1:2\ny = y - y / 2;\nend\nend\n"
    source = Source.parse("decay.m", text)
    trace = trace_calls(runner, [source], [Job("decay", [Call((1.5,))])])
    namespace, start = {}, np.array([4.0, 8])
    exec(Translator([source], trace).translate(source).text, namespace)
    assert namespace["decay"](start).tolist() == [1, 2]
    assert start.tolist() == [4, 8]


@pytest.mark.parametrize(("text", "expected"), REFUSED.items())
def test_a_refusal_names_the_line_and_the_construct(snippets, text, expected):
    line, construct = expected
    with pytest.raises(Refusal) as raised:
        snippets[text].translation()
    assert str(raised.value).startswith(f"{snippets[text].source.path}, line {line}: ")
    assert construct in raised.value.construct


@pytest.mark.parametrize(
    ("text", "construct"),
    [
        ("for k = 1:2\n" * 11 + "end\n" * 11, "loops nested more than 10 deep"),
        ("x = 1;\nif x == 0\n" + "y = 1;\nelseif x\n" * 2000 + "end", "this many branches"),
    ],
    ids=["loops", "branches"],
)
def test_code_past_the_limits_is_refused(text, construct):
    source = Source.parse("deep.m", text)
    with pytest.raises(Refusal, match=construct):
        Translator([source], Trace()).translate(source)


def test_a_function_without_its_end_still_returns(runner):
    source = Source.parse("twice.m", "function r = twice(u)\nr = 2 * u;\n")
    trace = trace_calls(runner, [source], [Job("twice", [Call((3,))])])
    namespace = {}
    exec(Translator([source], trace).translate(source).text, namespace)
    assert namespace["twice"](3) == 6


def test_comments_and_help_stay_text(runner):
    text = 'function z = odd()\n% ends with """ and \\\n\n% a \x0c b \x00 c\nz = \'"""\';\nend\n'
    source = Source.parse("odd.m", text)
    trace = trace_calls(runner, [source], [Job("odd", [Call(())])])
    namespace = {}
    exec(Translator([source], trace).translate(source).text, namespace)
    assert namespace["odd"]() == '"""'
    assert namespace["odd"].__doc__ == 'ends with """ and \\'
