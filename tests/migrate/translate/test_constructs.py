"""The language, against Octave: each snippet is traced on one input and compared on two."""

# ruff: noqa: E501

import numpy as np
import pytest

from pyported.values.compare import difference
from tests.migrate.translate.agreement import lines, run_snippets

pytestmark = pytest.mark.parity

# Faults that users of other translators, and authors of hand ports, have reported.
REPORTED = {
    "x = [3, 4; 5, 6]; z = x(2, :);": [5, 6],
    "v = [7, 8, 9]; z = v(1);": 7,
    "v = [7, 8, 9]; z = v(2:end);": [8, 9],
    "z = zeros(3, 2); z(1:2, :) = 4;": [[4, 4], [4, 4], [0, 0]],
    "repmat([1, 2], 2, 1)": [[1, 2], [1, 2]],
    "u = [1, 2, 3, 4]; z = zeros(1, 4); z(:, 1:3) = u(:, 2:4);": [2, 3, 4, 0],
    "std([2, 4, 9])": 13**0.5,
    "reshape(1:6, 2, 3)": [[1, 3, 5], [2, 4, 6]],
    "round([0.5, 2.5, -2.5])": [1, 3, -3],
    "d = [1, 1; 1, 2] * [1; 2] - [2; 3]; z = d' * d / 4;": 1.25,
}

OPERATORS = r"""
{A * c, c' * A, c' * c, c * r, A * B, s * B, B', r * r', A ^ 2, A ^ -1, 2 ^ -n, -s ^ 2, r .^ n, 2 .^ (1:n), (1:n) .^ -1}
{B + c, B - r, c + r, c .* y, B ./ r, r .\ B, c == y, B > r, c' - y, ~c, !s, -(c > 0), c | 0, s & n, s > 1 && n > 2}
{A \ c, A \ B, B' \ r', c' / A, B / B, c \ y, r / r, s \ c, B \ c}
{(c > 0) + (y > 1), (c > 0) - (y > 1), (c > 0)' * (y > 1), (s > 1) + (n > 1), sum(c > 0) / 2, 1 - (c > 0), exp(c > 0)}
{1:n, 0:2:7, n:-1:1, 0:0.25:1, 0:0.1:s, s:5, 1:s, 1:0, (1:n)' * 2, n + (1:3), 1:n:9, -2:n, 1:size(B), (1:20) .^ 20 / 1e20}
{[1, c'], [c; 1], [c, y], [r; r], [A, c], [B; r], [1, 2; 3, s], [c', 1; r], [[], r], [[]; r], [ones(3, 1), A], [A, B; B, A], [s], []}
{(-8) ^ (1 / 3), sqrt(c), log(-s), abs(fft(r)) .^ 2, (c + 1i * y)' * c, real((A + 1i) \ c)}
hits = 0; misses = 0; for k = 1:3, if c(k) > 99, hits = hits + 1; end, end; z = hits / (hits + misses);
m = length(c(2:1)); z = [1 / (2 * m), 0 ./ m];
z = s; z += 1; z *= n; z -= 2; z /= 4; z ^= 2; z++; u = c; u += y; u(2) -= 1; z = {z, u, c};
a = b = s; z = a + b;
u = s; u(n, :) = 3; v = s; v(:, 2) = n; z = {u, v};
m = containers.Map(); m(t) = s; z = {m.keys(), m.isKey('a'), m.values(), m.Count};
k = 0; z = 0; do k++; if k > n, continue; end; z(k) = s; until k > 4
z = [1, 1]; for k = 3:n + 100, z(k) = z(k - 1) + z(k - 2); end
M = [2, 1; 1, 3]; z = M; for k = 1:50, z = z * M; end
u = [1; 1]; for k = 1:99, v = [u(2); u(1) + u(2)]; u = v; end; z = u;
f = 1; for k = 1:n + 22, f *= k; end; z = sqrt(f);
N = [10, 20, 400]; z = {N(n) ^ -2, N(3) ^ 9, 10 ^ N(2), 2 ^ -N(1), (-1) ^ N(1)};
k = 1:n + 100000; z = sum(k .* (k + 1) .* (k + 2) .* (k + 3));
"""
INDEXING = r"""
{c(1), c(end), c(end - 1), c(2:end), c(1:end - 1), c([3, 1]), c(y), c(c > 0), c(:), r(:), r(end:-1:1), r(1:2:end), r(n:-1:2), r(end:-1:n)}
{B(2, 3), B(:, 1), B(end, :), B(2:3, 2:end), B(y, :), B(:, [1, 3]), B(y, y), B(c > 0, :), B(c > 0, r > 1.7), B(:, end:-1:1), B(:, :)}
{B(:), B(5), B(end), B([1, 5, 9]), B(B > 4), B(2:5), c([1, 2; 3, 1]), B(find(c > 0), 1), c(2, 1), c(2:end, :), r(1, 2:3), r(:, n), s(1)}
{c(:, [1, 1]), r([1, 1], :), size(B)(2), (A * c)(2), B'(:), r(min(end, 9)), r(ceil(end / 2)), eye(3)(y, :), c(true), B(numel(r) + (1:2))}
u = reshape(1:24, 2, 3, 4) * s; z = {u(2, 3, 4), u(:, :, n), u(1, :, n), squeeze(u(1, :, :)), squeeze(u(1, 2, :)), sum(u, 3), mean(u, 1), u(:, 2, :), u(:), u .* [1; 2]};
z = zeros(2, 3, 2); z(:, :, 2) = B(1:2, 1:3); z(1, 2, :) = [s, n]; z(2, :, :) = [c, y];
z = B; z(1, :) = r; z(:, 2) = c; z(2, 3:4) = [s; n]; z(y, 1) = 0; z(3, :) = r';
z = B; z(z > 4) = 0; z(2) = s; z([4, 7]) = [1, 2]; z(end) = -1;
z = B; z(z > 4) = 1:nnz(B > 4); z(:) = z(end:-1:1); z([1, 3], [2, 4]) = [1, 2; 3, 4];
z = 1:4; z(2) = s; u = [1, 2; 3, 4]; u(1) = 0.5; v = c > 0; v(1) = 7; a = zeros(1, 2); a(2) = 1i; z = {z, u, v, a};
z = c; z([1, 2]) = z([2, 1]); u = A; u([1, 2], :) = u([2, 1], :); z = {z, u};
k = find(c > 0); [~, m] = max(r); [~, o] = sort(c); z = {c(k), numel(k), r(m), A(o, :)};
z = zeros(3, 4); for k = 1:4, z(:, k) = [sum(r(1:k - 2)), sum(r(k - 1:-1:1)), sum(r(1:end - k - n))]; end
k = 1; z = zeros(1, 6); for a = 1:2, for b = 1:3, z(k) = B(a, b); k = k + 1; end, end
"""
GROWTH = r"""
z = []; for k = 1:n, z = [z, k * s]; end
z = []; for k = 1:3, if c(k) > 0, z = [z; B(k, :)]; end, end
z = []; for k = 1:n, z = [z, A(:, k)]; end
z = []; for k = 1:n, z(end + 1) = k; end
z = c; for k = 1:n, z(:, end + 1) = c .^ k; end
z = []; for k = 1:n, z(end + 1, :) = k * r; end
for k = 1:n, z(k) = k * s; end
for a = 1:n, for b = 1:2, z(a, b) = a / b; end, end
for k = 1:n, z(k, :) = r / k; end
for k = n:-1:1, z(k, 1) = k; end
z(1) = s; k = 1; while z(k) < 50, z(k + 1) = 2 * z(k); k = k + 1; end
z = zeros(1, 7); for k = 1:8, z(k) = s; end
u(1) = s; u(2) = n; u(4) = 1; q(1).a = 1; q(1).b = c; q(2).a = 2; v{1} = t; v{2} = r; z = {u, q, v};
z = A; z(5, 4) = 1; u = r; u(7) = 2; v = s; v(3) = 1; z = {z, u, v};
z = r; z(2) = []; u = B; u(:, [1, 3]) = []; v = B; v(c > 0, :) = []; a = c; a(a > 0) = []; b = r; b(2:3) = []; z = {z, u, v, a, b};
z = w; z(2) = []; z(strcmp(z, 'fig')) = []; u = t; u(1:2) = []; u(u == ' ') = ''; z = {z, u};
z = r; for k = 1:n, z = [z; k * r]; end
z = 0; for k = 1:3, z = z + B(k, :); end
best = []; for k = 1:3, if isempty(best) || c(k) > best, best = c(k); end, end; z = best;
"""
VALUE_SEMANTICS = r"""
u = c; u(1) = 0; z = {u, c};
c(1) = 0; A(:, 1) = c; z = {c, A};
u = c * 2; v = u; u(1) = 0; z = {u, v};
u = A(1, :); A(1, :) = A(2, :); A(2, :) = u; z = A;
u = B'; u(1) = 99; v = B(:); v(2) = 98; d = diag(A); d(1) = 0; z = {u, v, d, B};
u = p; u.mass = 0; v = p; v.axis(1) = 9; z = {u, v, p};
u = c * 1; q.a = u; v = {u}; u(1) = 0; z = {q, v, u};
u = zeros(3, 1); z = {}; for k = 1:3, u(k) = k; z{k} = u; end
u = same(c); u(1) = 0; z = {u, c};
  function x = same(x), end
a = s; f = @(x) a * x; a = 100; u = c * 1; g = @() u(1); u(1) = 0; z = [f(1), g()];
for k = 1:3, f{k} = @(x) x + k; end; z = [f{1}(s), f{3}(s)];
old = zeros(3, 1); x = old; for k = 1:n, old = x; x(1) = x(1) + 1; z = x - old; end
"""
CONTROL = r"""
if s > 2, z = 1; elseif s > 0.5, z = 2; else, z = 3; end
z = 0; if c > 0, z = 1; end; if c(c > 99), z = z + 2; end; if abs(c), z = z + 4; end; if [], z = 9; end
if s > 1, z = c; else, z = 0; end; z = z(1) + numel(z);
if s > 1, z = B; else, z = r; end; z = z(1, :) + size(z, 1);
z = 0; for k = 1:10, if k == 2, continue; end; if k > n + 2, break; end; z = z + r(mod(k, 4) + 1); end; z = [z, k];
for k = 1:3, u = c(k); end; z = k + u;
z = 0; for col = B, z = z + col(1) * col(end); end; for x = r, z = z + x; end; for x = c, z = z + numel(x); end
z = ''; for x = w, z = [z, x{1}]; end; for ch = t, if ch == 'o', z = [z, ch]; end, end
z = 0; for k = find(r > 1.7), z = z + r(k) * k; end; for k = 0:n - 1, z = z + c(k + 1); end; for k = n:-1:1, z = 2 * z + c(k); end
z = s; k = 0; while true, z = z * 2; k++; if z > 30, break; end, end; do, k--; z += 1; until k < 2
z = 0; for k = 1:3, if k > 1, z = z + last; end; last = c(k); end
switch n, case 1, z = 'one'; case {2, 4}, z = 'even'; otherwise, z = 'other'; end
switch lower(w{1}), case 'pear', z = 1; case {'fig', 'plum'}, z = 2; end
z = 1; for k = 1:3, if c(k) < 0, z = k; return; end, end; z = -1;
z = 0; unwind_protect, z = s; unwind_protect_cleanup, z = z + 1; end_unwind_protect
z = zeros(3, 4); for k = unique(y)', z(k, :) = mean(B(y == k, :)); end
z = zeros(3, 4); for k = 1:3, z(k, :) = sum(B(find(y == k), :)) / max(1, sum(y == k)); end
lambda = s; len = 2; range = 3; np = c; in = 1; for k = 1:len, in = in + np(k); end; z = [lambda, range, in, length(np)];
"""
FUNCTIONS = r"""
[a, b] = both(c); [~, d] = both(y); q.u = 0; [q.u, v(2)] = both(y); z = {a, b, d, both(c), q, v};
  function [low, high] = both(x), low = min(x); high = max(x); end
z = {squash(s), squash(c), squash(r) * r', squash(B)};
  function g = squash(x), g = zeros(size(x)); g = 1 ./ (1 + exp(-x)); end
z = {looped(s), looped(c)' * c, looped(r) * r', looped(B)};
  function g = looped(x), g = x; for a = 1:size(x, 1), for b = 1:size(x, 2), g(a, b) = a * x(a, b); end, end, end
z = [scaled(s), scaled(s, 3), scaled(s, 3, 1), scaled(s, [], 1)];
  function x = scaled(x, by, add), if nargin < 2 || isempty(by), by = 2; end; if ~exist('add', 'var'), add = 0; end; x = x * by + add; end
z = [counted(1), counted(1, 2), total(s, 1, 2), total(s)];
  function k = counted(a, b), switch nargin, case 1, k = a; case 2, k = a + b; end, end
  function x = total(x, varargin), for k = 1:numel(varargin), x = x + varargin{k}; end; x = x * nargin; end
z = fib(n + 5) + sum(halves(r));
  function f = fib(k), if k < 3, f = 1; else, f = fib(k - 1) + fib(k - 2); end, end
  function v = halves(v), if numel(v) > 1, v = [halves(v(1:end / 2)), 2 * halves(v(end / 2 + 1:end))]; end, end
f = @(x) cost(x, A); [a, b] = f(c); z = {a, b, f(y), slope(f, c), slope(@(x) sum(x .^ 3), c)};
  function [v, g] = cost(x, M), v = x' * M * x; if nargout > 1, g = (M + M') * x; end, end
  function d = slope(f, x), d = (f(x + 1e-3) - f(x)) / 1e-3; end
f = @(x, k) x .^ k; g = @sin; h = @() s; u = @(v) v(end) + v(1); args = {c, 2}; z = {f(c, 2), f(s, n), g(B), h(), u(r), f(args{:})};
z = {steps(c, n - 3), steps(c, 2)};
  function k = steps(x, most), for k = 1:most, if x(k) < 0, return; end, end, end
f = @(u, g) g(u(end)) + u(2:end, :); z = f(c, @sin);
z = [tick(), tick()] - tick(); global G; G = s; z = [z, twice()];
  function k = tick(), persistent count; if isempty(count), count = 0; end; count++; k = count; end
  function x = twice(), global G; x = 2 * G; end
"""
CONTAINERS = r"""
q.a = s; q.b.c = c; q.b.d(2) = n; q.(w{1}) = 1; q.a += 1; z = {q, q.b.c' * p.axis, p.(lower('NAME'))};
for k = 1:n, q(k).id = k; q(k).v = c * k; end; q(end + 1).id = 9; q(end).v = c; z = {numel(q), [q.id], q(2).v, {q.id}, [q.v]};
q = struct('id', {}, 'v', {}); for k = 0:n, q(end + 1) = struct('id', k, 'v', r); end; q(1) = []; q(1).v(2) = 0; z = q;
z = {}; z{3} = s; z{end + 1} = t; z{1} = c; z{1}(2) = 0; z(2) = {r};
u = {s, t, c}; [a, b] = u{1:2}; z = {u{3}' * c, u{2}(1:2), u(2:3), numel(u), a, b, [w{:}], w([1, 3]), w{end}, [w, {'x'}], w'};
u = {1, 'a'; c, s}; z = {u{2, 1}, u{1, 2}, size(u), u{2, 2} * 2};
z = 0; names = fieldnames(p); for k = 1:numel(names), if isnumeric(p.(names{k})), z = z + sum(p.(names{k})(:)); end, end
z = t; z(1) = 'J'; z(end + 1) = '!'; z(z == 'o') = '0'; z = {z, t(end:-1:1), t([1, 3]), t(t ~= ' '), ['n = ', num2str(n), '.'], t(2) - 'a', sum(t == 'l')};
"""
SNIPPETS = [
    *REPORTED,
    *lines(OPERATORS + INDEXING + GROWTH + VALUE_SEMANTICS + CONTROL + FUNCTIONS + CONTAINERS),
]


@pytest.fixture(scope="module")
def snippets(runner):
    return run_snippets(runner, SNIPPETS)


@pytest.mark.parametrize("text", SNIPPETS, ids=lambda text: text[:40])
def test_agrees_with_octave(snippets, text):
    snippets[text].assert_agrees()


@pytest.mark.parametrize(("text", "value"), REPORTED.items())
def test_octave_gives_the_reported_value(snippets, text, value):
    assert difference(np.array(value), snippets[text].outcomes[0].values[0]) is None
