import numpy as np
import pytest

from pyported.errors import ArgumentError
from pyported.testing import assert_parity

pytestmark = pytest.mark.parity

CASES = [(np.array([1.0, 2.0]), np.int64(4)), (np.array([1.0, 2.0, 6.0]), 3)]


@pytest.fixture
def m_file(tmp_path):
    (tmp_path / "spread.m").write_text(
        "function [s, c] = spread(x, k)\ns = std(x); c = half(x) / k;"
    )
    (tmp_path / "half.m").write_text("function y = half(x)\ny = x(:, 1) / 2;")
    return tmp_path / "spread.m"


def test_a_right_port_passes(m_file):
    assert_parity(lambda x, k: (x.std(ddof=1), x / 2 / k), m_file, CASES)


@pytest.mark.parametrize(
    ("port", "told"),
    [
        (lambda x, k: (x.std(ddof=1), x % 5 / 2 / k), r"(?s)case 2: c .* at \(3\).*\[1; 2; 6\], 3"),
        (lambda x, k: x.std(ddof=1), "returned 1 of 2 outputs"),
        (lambda x, k: x[9], "raised IndexError"),
    ],
)
def test_a_failure_shows_the_input_and_the_first_differing_element(m_file, port, told):
    with pytest.raises(AssertionError, match=told):
        assert_parity(port, m_file, CASES)


def test_no_cases_is_not_a_pass(m_file):
    with pytest.raises(ArgumentError, match="nothing to compare"):
        assert_parity(np.std, m_file, [])
