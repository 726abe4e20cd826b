"""A script stays right when its constants are edited in the Python."""

import numpy as np
import pytest

from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Translator


def edited(script, old, new):
    source = Source.parse("script.m", script)
    python, namespace = Translator([source], Trace()).translate(source).text, {}
    assert old in python
    exec(python.replace(old, new, 1), namespace)
    return namespace["z"]


@pytest.mark.parametrize(
    ("script", "old", "new", "expected"),
    [
        ("h = 1; z = sum(0:h:4);", "h = 1", "h = 0.5", 18),
        ("c = 2; z = [1 2 3]; z(2) = c;", "c = 2", "c = 2.5", [1, 2.5, 3]),
        ("z = 1:3; z(2) = 7;", "= 7", "= 7.5", [1, 7.5, 3]),
        ("c = 1; z = max(eig([2 1; c 3]));", "c = 1", "c = 6", 5),
        ("c = 2; z = floor(c);", "c = 2", "c = 2.5", 2),
        ("n = 2; z = 0:n;", "n = 2", "n = 2.5", [0, 1, 2]),
        ("z = [1.5 2]; z(1) = z(1) / 2;", "1.5", "1", [0.5, 2]),
        ("a = 1.5; z = [a a]; z(1) = 0.5;", "a = 1.5", "a = 1", [0.5, 1]),
        ("p = 2; z = (9:10) .^ p;", "p = 2", "p = 20", [9.0**20, 1e20]),
        ("k = 2; v = [4 5 6]; z = v(k); k = numel(v);", "k = 2", "k = 3", 6),
        ("s.n = 2; z = round(s.n);", "= 2", "= 2.5", 3),
    ],
)
def test_another_number_gives_octaves_result(script, old, new, expected):
    np.testing.assert_allclose(edited(script, old, new), expected, rtol=1e-12)


def test_a_range_is_not_cut_short_by_a_shorter_vector():
    with pytest.raises(AssertionError):
        edited("v = [4 5 6]; z = sum(v(1:3));", "4, 5, 6", "4, 5")


def test_a_count_stays_an_integer_and_rejects_a_fraction():
    script = "n = 3; z = 0; for k = 1:n, z = z + round(n); end"
    assert edited(script, "in range(n)", "in range(n)") == 9
    with pytest.raises(TypeError, match="integer"):
        edited(script, "n = 3", "n = 3.5")
