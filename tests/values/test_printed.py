import pytest

from pyported.values.printed import missing_text
from pyported.values.tolerance import Tolerance


@pytest.mark.parametrize(
    ("pieces", "printed", "missing"),
    [
        (["J = 0.693147\n"], "x = [1 2]\nJ = 0.693148\n", None),
        (["J = 0.693147\n"], "J = 0.693247\n", "J = 0.693147"),
        (["n = 12\n"], "n = 13\n", "n = 12"),
        (["1", "2", " done\n"], "12 done\n", None),
        (["a\n", "b\n"], "b\na\n", "b"),
        (["gap 2.3e-11 NaN\n"], "gap 1.9e-11 nan\n", None),
    ],
)
def test_printed_text(pieces, printed, missing):
    assert missing_text(pieces, printed, Tolerance(rtol=1e-7), 1e-9) == missing
