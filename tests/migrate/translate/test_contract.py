"""A function equals Octave on what it says that it takes, and raises an error for all else."""

import numpy as np
import pytest

from pyported.values.compare import difference
from pyported.values.convert import from_python
from tests.migrate.translate.agreement import run_snippets

COLUMN = np.array([2.0, -1, 5])
# For each snippet: the arguments in Python, and the value by mathematics.
ACCEPTED = [
    ("A * c", ([1, 1], [[1, 2], [3, 4]]), [3, 7]),
    ("c .^ s", (20, np.array([10, 2])), [1e20, 2**20]),
    ("c(1) = c(1) / 2; z = c;", (np.array([1, 2]),), [0.5, 2]),
    ("c - y", ([True, False], [True, True]), [0, -1]),
    ("sum(1:n)", (1e2,), 5050),
    ("1 / s", (0,), np.inf),
    ("1 ./ (1 + exp(-c))", ([[0, 0], [0, 0]],), [[0.5, 0.5], [0.5, 0.5]]),
]
REJECTED = [
    ("c' * c", (np.array([1 + 2j, 3j]),)),
    ("sum(c)", (np.ones((2, 2)),)),
    ("sum((A * c - y) .^ 2)", (COLUMN[:, None], COLUMN, np.eye(3))),
    ("z = A; z(2, :) = z(2, :) - z(1, :) / 2;", (np.eye(2) * 1j,)),
    ("B * 2 + 10", (np.full((2, 2), 200, np.uint8),)),
    ("max(abs(s(:) - n(:))) < 1e-8", (COLUMN, COLUMN)),
    ("sum(1:n)", (2.5,)),
    ("c(y)", (COLUMN, np.array([True, True, True]))),
]


@pytest.fixture(scope="module")
def function_of(runner):
    snippets = run_snippets(runner, list(dict.fromkeys(row[0] for row in ACCEPTED + REJECTED)))

    def function(text):
        translation, namespace = snippets[text].translation(), {}
        assert "pyported" not in translation.text
        exec(translation.text, namespace)
        return namespace[translation.signature.name]

    return function


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize(("text", "args", "expected"), ACCEPTED)
def test_lists_integers_and_whole_floats_are_taken(function_of, text, args, expected):
    assert difference(np.array(expected, float), from_python(function_of(text)(*args))) is None


@pytest.mark.parametrize(("text", "args"), REJECTED)
def test_what_is_outside_the_contract_raises_an_error(function_of, text, args):
    with pytest.raises(ValueError, match=r"^expected .*; got "):
        function_of(text)(*args)
