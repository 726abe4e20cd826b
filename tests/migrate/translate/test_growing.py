"""Arrays that grow in loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyported.compat.arrays import padded
from pyported.migrate.translate.standalone.growth import _grow
from tests.migrate.translate.agreement import run_snippets

LOOPS = {
    "z = [1, 1]; for k = 3:n + 4, z(k) = z(k - 1) + z(k - 2); end": (
        "z = [1.0, 1.0]\n    for k in range(2, n + 4):\n        z.append(z[k - 1] + z[k - 2])\n"
        "    z = np.array(z)\n"
    ),
    "z = []; for k = 1:3, if c(k) > 0, z = [z; k]; end; end; z = z' * z;": "z.append(k + 1)",
    "z = s; while z(end) < 9, z(end + 1) = z(end) * 2; end": "z = [s]\n",
    "k = 1; z(1) = s; u(1) = 2 * z(1);\n"
    "while z(k) < 9, z(k + 1) = z(k) + u(k); u(k + 1) = k; k = k + 1; end": "u.append(float(k))",
    "k = 0; z = []; for x = r, if x > 1.7, k = k + 1; z(k) = x; end; end": "z.append(x)",
    "z(1) = s; for k = 1:9, z(k + 1) = z(k) / 2; if z(k) < 0.2, break; end; end": "z.append(",
    "z = []; for k = 1:n, for j = 1:2, z(end + 1) = k * j; end; end": "z.append(k * j)",
    "z = []; for k = 1:n, z = [z; k, s]; end": "z.append(np.array([k, s]))\n    z = stack_rows(z)",
    "z = c; u = c; for k = 1:n, u(1) = k; z = [z, u]; end": "z.append(np.copy(u))",
    "for k = 1:n, z(k, :) = r / k; end": "z.append(r / (k + 1))\n    z = stack_rows(z)",
    "z = []; k = 1; while k < 4, z(:, k) = c * k; k = k + 1; end": "z = stack_columns(z)",
    "z = []; for k = 2:3, z(k, :) = r; end": "extended(",
    "z = []; for j = 1:2, for k = 1:n, z(k, :) = r * j; end; end": "extended(",
    # These stores are not always just past the end.
    "z = r; for k = 1:n, z(2 * k + 1) = k; if k > 5, break; end; end": "set_item(",
    "z = []; for k = 1:4, if r(k) < 1.2, continue; end; z(k) = s; end": "set_item(",
    "k = 0; z = []; for x = r, k = k + 1; if x > 1.2, z(k) = x; end; end": "set_item(",
    "k = 1; z = []; while k < 5, k = k + 1; z(k) = s; end": "set_item(",
    "k = 0; z = []; while k < 5, for j = 1:2, k = k + 1; end; z(k) = s; end": "set_item(",
    # What is stored is worked out before the array grows.
    "z = r; z(n + 4) = mean(z);": "value = np.mean(z)\n    z = extended(",
    "z = r; z(n + 4) = z(end) + 1;": "value = z[-1] + 1\n",
    "z = r; z(end + 2) = s;": "place = len(z) + 1\n",
    "z = r; z(5:8) = z;": "value = z\n",
    "z = A; z(n + 3, :) = sum(z(:, 1)) + z(1, :);": "value = ",
    # A list would not serve these.
    "z = 1; for k = 1:n, z(end + 1) = sum(z); end": "np.append(",
    "z = []; for k = 1:n, z(end + 1) = 1i * k; end": "np.append(",
    "z = s; j = [1 1]; for k = 1:2, z(end + 1) = sum(z(j)); end": "np.append(",
    "z = []; for k = 1:9, z(end + 1) = k; if k > n, return; end; end": "np.append(",
    "k = 1; z = r; while k < 6, z(k + 1, :) = z(k, :) * s; k = k + 1; end": "extended(",
}


@pytest.fixture(scope="module")
def snippets(runner):
    return run_snippets(runner, LOOPS)


@pytest.mark.parametrize(("text", "python"), LOOPS.items())
def test_loop(snippets, text, python):
    assert python in snippets[text].translation().short_text
    snippets[text].assert_agrees()


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.booleans()), max_size=8))
def test_spare_room_never_shows(steps):
    grown, plain = np.zeros((0, 0)), np.zeros((0, 0))
    for rows, columns, is_cut in steps:
        grown, plain = _grow(grown, rows, columns), padded(plain, rows, columns)
        assert np.array_equal(grown, plain)
        grown += 1
        plain += 1
        if is_cut:
            grown, plain = grown[:-1], plain[:-1]


def test_an_array_is_copied_only_now_and_then_as_it_grows():
    array, copies = np.zeros((0, 2)), 0
    for rows in range(1, 1025):
        before, array = array, _grow(array, rows, 2)
        copies += not np.shares_memory(before, array)
    assert copies == 11
