"""Text and cells with several rows, against Octave."""

# ruff: noqa: E501

import pytest

from tests.migrate.translate.agreement import lines, run_snippets

pytestmark = pytest.mark.parity

# A test gives text of several rows as its codes.
SNIPPETS = lines(r"""
z = {}; for i = 1:n, for j = 1:2, z{i, j} = i * r; end, end
z{1, 1} = t; z{1, 2} = s; z{2, 1} = r; z{n + 1, 3} = 1;
z = {t, s}; z(2, :) = {'b', r}; z(end + 1, :) = {c, c}; z(:, 3) = {0};
z = {}; for k = 1:n, z(end + 1, :) = {k, r, r}; end; z{1, 2}(1) = 0;
z = {1, 2; 3, 4}; z(:, n + 1) = {r; t}; z(1:2, 1:2) = {5, 6; 7, s}; z{end + 1, 1} = 9;
z = w'; z{2, 2} = s;
u(1, 1).a = s; u(2, n).a = r; z = {size(u), u(2, n).a, u(1, 2).a};
T = ['abc'; 'def']; T(1, n) = t(1); T(2, :) = t(1:3); T(end + 1, :) = 'xyz'; T(:, 5) = '!'; z = double(T);
for k = 1:n, T(k, :) = dec2bin(k, 3); end; z = double(T);
T = []; for k = 1:n, T = [T; t(k:k + 1)]; end; z = double(T);
T = t(1:2); for k = 1:n, T = [T; 'ab']; end; z = double([T, T(:, 1), ['!'; T(2:end, 2)]]);
T = [t(1:3); t(4:6)]; z = {double(T(:, n)), double(T(1:2, 2:3)), T(n), T == 'l', T + 1, double(T([2, 1], :))};
T = repmat('-', n, 4); T(2, 2:3) = t(1:2); z = double(T);
""")


@pytest.fixture(scope="module")
def snippets(runner):
    return run_snippets(runner, SNIPPETS)


@pytest.mark.parametrize("text", SNIPPETS)
def test_it_equals_octave(snippets, text):
    snippets[text].assert_agrees()
