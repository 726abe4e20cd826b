"""A function equals Octave on what it says that it takes, and raises an error for all else.

Each snippet is traced on `agreement.TRACED`, and then given other arguments, in the order of that
table. Expected values are Octave 7.3's, or follow from mathematics.
"""

import numpy as np
import pytest

from pyported.migrate.translate import Refusal
from pyported.values.compare import difference
from pyported.values.convert import from_python
from pyported.values.tolerance import Tolerance
from tests.migrate.translate.agreement import run_snippets

ERRORS = (ArithmeticError, AssertionError, IndexError, TypeError, ValueError)
COLUMN = np.array([2.0, -1, 5])
CENSUS = np.vander([1980, 1990, 2000, 2010])
BY_NARGOUT = """[a, b] = f(c); if s > 9, a = f(c); end; z = a;
  function [a, b] = f(x), if nargout < 2, a = sum(x); else, a = min(x); b = 0; end, end"""
TURNED = """z = f(c); if s > 9, z = f(c'); end
  function y = f(x), y = x * size(x, 1); end"""
CATCHING = "try, z = numel(c) / numel(c(c > s)); catch, z = -1; end"
COLLECTED = "for k = 1:numel(c), if c(k) > s, v(k) = 1; end, end; "
SCALED = """z = f(eye(3), c);
  function y = f(D, x), y = D * x; end"""
LENGTHENING = """try, z = f(c, n); catch, z = 0; end
  function v = f(v, k), v(k) = 1; end"""
EQUAL = [
    ("A * c", ([1, 1], [[1, 2], [3, 4]]), [3, 7]),
    ("c .^ s", (20, np.array([10, 2])), [1e20, 2**20]),
    ("(1:n) .^ 2 .* (1:n) .^ 2", (10**5,), np.arange(1.0, 10**5 + 1) ** 4),
    ("c(1) = c(1) / 2; z = c;", (np.array([1, 2]),), [0.5, 2]),
    ("c - y", ([True, False], [True, True]), [0, -1]),
    ("zeros(1, n)", (1e2,), np.zeros(100)),
    ("sum(0:n)", (0.3 / 0.1,), 6),
    ("1 / s", (0,), np.inf),
    ("1 ./ (1 + exp(-c))", ([[0, 0], [0, 0]],), [[0.5, 0.5], [0.5, 0.5]]),
    ("A \\ c", ([227, 249, 281, 309], CENSUS), [-7 / 3000, 13.98, -27916.76667, 18580481]),
    ("A \\ c", ([1, 2], [[1, 2], [2, 4]]), [0.2, 0.4]),
    ("A \\ c", ([1, 3], [[1], [1]]), 2),
    (BY_NARGOUT, (10, [1, 5, 3]), 9),
    ("c(1:n - 1)", (0, COLUMN), []),
    ("if c > 0, z = 1; else, z = 2; end", ([],), 2),
    ("u = c * 1; v = {u, u}; v{1}(1) = 0; z = v{2};", (COLUMN,), COLUMN),
    ("try, error('no'); catch problem, end; z = numel(problem.message);", (), 2),
    (CATCHING, (9, COLUMN), np.inf),
    ("if s > 9, u = c'; else, u = c; end; z = size(u);", (10, COLUMN), [1, 3]),
    ("if s > 9, u = s > 0; else, u = s; end; z = u + u;", (10,), 2),
    ("1:n:5", (0,), []),
    ("v = {1:2, [3, 4]}; for k = 1:2, v{k}(1) = s; end; z = v{2};", (0.5,), [0.5, 4]),
    ("q.a = c * 1; f = @() q.a(1); q.a(1) = 0; z = f();", (COLUMN,), 2),
    ("f = @(a, b) a .* b; z = f(A, c) + f(s, s);", (0, [1, 2], np.ones((2, 2))), [[1, 1], [2, 2]]),
    ("v = [3000000, 2]; z = v(1) * v(1) * v(1) * v(1);", (), 8.1e25),
    ("[uint8(n), s]", (300.5, 2), [2, 255]),
    ("1 / n + sum(zeros(1, n))", (0,), np.inf),
    ("numel(c) ^ -1", ([],), np.inf),
    ("A \\ c", ([1, 2], [[np.nan, 2], [2, 4]]), [np.nan, np.nan]),
    (COLLECTED + "z = 0; if any(c > s), z = numel(v); end", (9, COLUMN), 0),
    ("z = B; z(1:n - 2, :) = r;", (3, [5, 6], np.eye(2)), [[5, 6], [0, 1]]),
    ("imag((-s) ^ 0.5)", (np.inf,), np.inf),
    ("imag((c - s) .^ (s - 2))", (4, [2, 5]), [0, 0]),
    ("z = 0; for k = 1:3, try, z(k) = c(k); catch, end, end", ([4, 5],), [4, 5]),
    ("z = []; try, for k = 1:3, z(k) = c(k); end; catch, end; z = 2 * z;", ([4, 5],), [8, 10]),
    (LENGTHENING, (4, [5, 6]), [5, 6, 0, 1]),
    ("s * eye(n)", (np.inf, 2), [[np.inf, 0], [0, np.inf]]),
    ("v = {1:2, 'text'}; v{1}(n) = s; z = v{1};", (0.5, 2), [1, 0.5]),
    ("sum(A, find(size(A) > 1, 1))", ([[1, 2]],), 3),
    ("U = log(A - 3); U(A <= 3) = -Inf; z = max(U, [], 2);", ([[1, 4], [4, 2]],), [0, 0]),
    ("2 * p.axis", ({"axis": [1, 2]},), [2, 4]),
]
BOUND = "^$"  # an assertion of a bound has no message
RAISING = [
    ("c' * c", (np.array([1 + 2j, 3j]),), "expected real"),
    *((f"{name}(c)", (np.eye(2),), "ndim=1") for name in ("max", "norm", "sort", "sum")),
    ("sum((A * c - y) .^ 2)", (COLUMN[:, None], COLUMN, np.eye(3)), r"shape \(3, 1\)"),
    ("z = A; z(2, :) = z(2, :) - z(1, :) / 2;", (np.eye(2) * 1j,), "complex"),
    ("B * 2 + 10", (np.full((2, 2), 200, np.uint8),), "uint8"),
    ("max(abs(s(:) - n(:))) < 1e-8", (COLUMN, COLUMN), "ndim=0"),
    ("zeros(1, n)", (2.5,), "whole number"),
    ("c(y)", (COLUMN, np.array([True, True, True])), "booleans"),
    ("c(y)", (COLUMN, [1, 0]), "from 1"),
    ("c(n - 1)", (1, COLUMN), BOUND),
    ("c(1:n)", (4, COLUMN), BOUND),
    ("c \\ y", ([2.0], COLUMN), "size 1"),
    ("z = c; z(2:n) = 0;", (4, COLUMN), BOUND),
    ("size(B(B > 0))", (np.ones((1, 3)),), "more than one row"),
    ("(s + 1) ^ 0.5", (-5,), "complex"),
    ("A \\ c", ([1, 2], [[np.inf, 2], [2, 4]]), "Inf"),
    ("eye(n) / s", (0, 2), "diagonal"),
    ("L = eye(3); L(1, 1) = 0; z = -L' * c;", ([1, np.nan, 2],), "diagonal"),
    ("[U, S] = svd(A); z = S(1:2, 1:2) * c(1:2);", ([1, np.nan], np.eye(2)), "diagonal"),
    (SCALED, ([1, np.nan, 2],), "diagonal"),
    ("(1 - c .^ 0.5) .^ 0.5", ([-2, 4],), "sign of a zero"),
    ("for k = 1:n, z(k) = k; end", (0,), BOUND),
    (COLLECTED + "z = numel(v);", (9, COLUMN), "v was never set"),
    (COLLECTED + "v(end + 1) = 0; z = v;", (9, COLUMN), "v was never set"),
    (COLLECTED + "z = s > 0 && isempty(v);", (9, COLUMN), "v was never set"),
    ("f = @(u) u(2:end)' * u(2:end); z = f(c);", ([1],), "single number"),
    ("if s, z = 1; else, z = 2; end", (np.nan,), "neither true nor false"),
    ("if s, z = 1; else, z = 2; end", ([0],), "ndim=0"),
    ("z = 0; while s - z, z = s; end", (np.nan,), "neither true nor false"),
    ("!c | y", ([1, 0], [1, np.nan]), "neither true nor false"),
    ("1:n", (True,), "booleans"),
    ("mod(s, 2)", (True,), "booleans"),
    ("size(B(:, n), 2)", (3, np.eye(2)), "out of bounds"),
    ("c(2, n - 2)", (4, COLUMN), "must be 1"),
    ("z = B; z(1:n - 2, :) = r;", (4, [1, 2], np.eye(2)), "cannot store"),
    ("z = A; z(:, :) = B(:, 1:3);", (np.eye(3), np.ones((1, 3))), "cannot store"),
    ("z = A; z(1:n) = c;", (4, [1, 2], np.eye(2)), "cannot store"),
    ("for k = 1:3, z(k, :) = r(1:min(k, n - 2)); end", (4, [1, 2]), "must match"),
    ("z = c; z(1:n) = y;", (4, COLUMN, COLUMN), BOUND),
    ("zeros(1, 5 * s / 2.5)", (0.25,), "whole number"),
    ("z = B; try, z(4) = 0; catch, z = A; end", (np.eye(3), np.ones((1, 3))), "inside a matrix"),
    ("z = B; z(2) = [];", (np.ones((3, 1)),), "single column"),
    ("(c - s) .^ 0.5", (0, [-2, np.inf]), "spread"),
    ("c(2:end)' * c(2:end)", ([1],), "single number"),
    ("z = c(2:end); z(end + 1, 1) = 7;", ([1],), "single number"),
    ("u = -r(r > s); z = size(u, 1);", (9, [1]), "single number"),
    ("c([1, 1, 1]) - y", ([1], COLUMN), "single number"),
    ("try, z = zeros(1, n - 2); catch, z = 2; end", (1,), "negative"),
    ("x = uint8(n); if s > 9, x = s / 4; end; z = x / 2;", (10, 1), "uint8"),
    ("v = {}; for k = 1:n, v{k} = k; end; z = rows(v);", (0,), "must not be empty"),
    ("for k = 1:3, z(k) = k; if n > 3, z(k) = z(3); end; end", (4,), "out of"),
    ("x = 0; for k = 1:n, x = x * x + s * 1i; end; z = abs(x) > 2;", (2, 20), "overflow"),
    ("t(end:-1:1)", (["ab", "cd"],), "expected text"),
    ("reshape(c, 1, numel(y))", ([1, 2], COLUMN), "number of elements"),
    ("accumarray([1; n], 1, [9, 1])", (12,), "index|shape|bound|invalid"),
    ("u = 'abcdefgh'; z = u(r > -99);", (np.ones(9),), "out of range"),
    ("(A(1:2, 1:2) ^ 2) .^ 0.5", ([[0, 1], [-1, 0]],), "complex"),
    ("numel(w)", ("fig",), "list of texts"),
    ("numel(p.name)", ({"name": ["rod"]},), "expected text"),
    ("sum(nest.tip.place)", ({"tip": {"place": np.eye(2)}},), "ndim=1"),
]
REFUSED = [
    ("z = [2 3 1]; [z(1), z(z(1))] = deal(3, s);", "depends on another target"),
    ("x = s; try, x = [x, x]; u = r(n); catch, end; z = numel(x);", "several shapes"),
    ("k = [1 1 1 1]; if s > 9, k = r > 0; end; z = r(k);", "logical on only some paths"),
    ("q.m = containers.Map(); q.v = r; z = q; z.v(1) = 0; z = q.v;", "holds a map"),
    ("unwind_protect, z = 1; return; unwind_protect_cleanup, z = 2; end", "after `return`"),
    (TURNED, "a row as x of f"),
    ("v = {int8(n), s}; z = v{2} / 2;", "integers and other numbers"),
    ("for k = 1:n, if k > 1, z(k) = true; else, z(k) = s; end, end", "logical on only some paths"),
]
# Each is proven, so its Python needs no check.
PROVEN = [
    "z = 0; for k = 2:length(c), z = z + c(k - 1) + sum(c(1:k)); end",
    "k = numel(c); while k > 1 && c(k - 1) < 9, k = k - 1; end; z = k;",
    "z = c; for k = 1:numel(c), if k == 1, continue; end; z(k) = z(k - 1); end",
    "z = 0; best = 1; for k = 2:numel(c), if c(k) > c(best), best = k; end, end; z = c(best);",
    "(s ^ 2 + abs(n)) ^ 0.5",
    "for k = 1:4, z(k, :) = r / k; end",
    "m = length(c); z = 1 / (2 * m) * sum(c(2:end) .^ 2) * A + 2 * eye(3);",
    "z = B; z([1, 2], :) = z([2, 1], :); z(:, :) = z(:, :) - r;",
]


@pytest.fixture(scope="module")
def snippets(runner):
    texts = [*(row[0] for row in EQUAL + RAISING + REFUSED), *PROVEN]
    return run_snippets(runner, list(dict.fromkeys(texts)))


def function_of(snippet):
    translation, namespace = snippet.translation(), {}
    assert "pyported" not in translation.text
    exec(translation.text, namespace)
    return namespace[translation.signature.name]


@pytest.mark.filterwarnings("ignore:divide by zero", "ignore:invalid value")
@pytest.mark.parametrize(("text", "args", "expected"), EQUAL, ids=range(len(EQUAL)))
def test_values_that_were_not_traced_give_octaves_result(snippets, text, args, expected):
    result = from_python(function_of(snippets[text])(*args))
    assert difference(np.array(expected, float), result, Tolerance(rtol=1e-6)) is None


@pytest.mark.filterwarnings("ignore:invalid value", "ignore:overflow")
@pytest.mark.parametrize(("text", "args", "message"), RAISING, ids=range(len(RAISING)))
def test_what_the_python_would_get_wrong_raises_an_error(snippets, text, args, message):
    with pytest.raises(ERRORS, match=message):
        function_of(snippets[text])(*args)


@pytest.mark.parametrize("text", PROVEN)
def test_what_the_source_proves_is_not_checked(snippets, text):
    python = snippets[text].translation().short_text
    checks = ("assert", "from_zero", " max(", "_power", "no_nan", "store", "np.divide")
    assert not any(check in python for check in checks)
    snippets[text].assert_agrees()


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=range(len(REFUSED)))
def test_what_has_no_faithful_translation_is_refused(snippets, text, message):
    with pytest.raises(Refusal, match=message):
        snippets[text].translation()
