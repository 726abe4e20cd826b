import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyported.values.printed import lines_difference, missing_text, output_difference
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


@pytest.mark.parametrize(
    ("expected", "actual", "agrees"),
    [
        ("sum: 55 count: 10\n", "sum = 55,\ncount = 10.", True),
        ("prime\n", "not prime\n", False),
        ("", "prime\n", False),
        ("Hello\n", "hello\n", False),
        ("area 3.14\n", "area 3.14159\n", True),
        ("area 3.14\n", "area 3.1\n", False),
        ("3.141592653589793\n", "3.1416\n", True),
        ("3\n", "3.000000e+00\n", True),
        ("3\n", "3.4\n", False),
        ("12345678\n", "12345679\n", False),
        ("-2\n", "2\n", False),
        ("1-2\n", "1 - 2\n", True),
        ("1 == 2\n", "1 != 2\n", False),
        ("1 != 2\n", "1 = 2\n", False),
        ("1 <= 2\n", "1 < 2\n", False),
        ("1 > 2\n", "1 >= 2\n", False),
        ("1 ~= 2\n", "1 ~ 2\n", False),
        ("1 <= -2\n", "1<=-2\n", True),
        ("== Done! ==\n", "Done\n", True),
        ("5! = 120\n", "5!=120\n", True),
        ("5! = 120\n", "5!: 120\n", True),
        ("[0, 1)\n", "[0, 1]\n", False),
        ("(0, 1]\n", "[0, 1)\n", False),
        ("[0, 1]\n", "(0, 1)\n", True),
        ("(x + 1) * 2\n", "x + 1 * 2\n", False),
        ("2/(x - 1)\n", "2/x - 1\n", False),
        ("2/(x - 1)\n", "2 / ( x - 1 )\n", True),
        ("2 * x + 1\n", "(2 * x) + 1\n", True),
        ("2 * -3\n", "2 * (-3)\n", True),
        ("   1   2\n   3   4\n", "[[1. 2.]\n [3. 4.]]\n", True),
        ("done\n", "k = 1\nA =\n\n   1   2\n\ndone\n", True),
        ("k = 1\n", "k = 1\nk = 2\n", False),
        ("*\n**\n", "*  \n**", True),
        ("*\n**\n", "**\n*\n", False),
    ],
)
def test_whole_outputs_agree_by_words_and_numbers(expected, actual, agrees):
    assert (output_difference(expected, actual, Tolerance(1e-6)) == "") is agrees


@given(st.text("a1 .-e\n=,9", max_size=30), st.text("a1 .-e\n=,9", max_size=30))
def test_any_text_agrees_with_itself_and_not_with_a_word_more(text, other):
    for compare in output_difference, lines_difference:
        assert not compare(text, text, Tolerance(1e-6))
        assert compare(text, f"z\n{text}", Tolerance(1e-6))
        assert isinstance(compare(text, other, Tolerance(1e-6)), str)
