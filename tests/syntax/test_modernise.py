import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyported.runners import Call, Job, Program
from pyported.syntax import parse
from pyported.syntax.modernise import Change, modernise

# The old text, the new, and what Octave 7.3 makes of the old with a = 2.
REWRITES = [
    ("r = a .+ 1;", "r = a + 1;", [3]),
    ("r = a.-1;", "r = a-1;", [1]),
    ("r = [a .-1];", "r = [a - 1];", [1]),
    ("r = a.--1;", "r = a- -1;", [3]),
    ("r = a-.-1;", "r = a- - 1;", [3]),
    ("r = a ** 3;", "r = a ^ 3;", [8]),
    ("r = 2.**[1 a];", "r = 2.^[1 a];", [2, 4]),
    ("r = a; r **= 2; r .+= 1; r .-= 2; r .**= 2;", "r = a; r ^= 2; r += 1; r -= 2; r .^= 2;", [9]),
    ("r = a + \\ % more\r\n 1;", "r = a + ... % more\r\n 1;", [3]),
    ("r = a' .+ a'; % a .+ b", "r = a' + a'; % a .+ b", [4]),
]


@pytest.mark.parametrize(("old", "new", "_"), REWRITES)
def test_rewrites(old, new, _):
    assert modernise(old).text == new
    assert parse(old) == parse(new)


@pytest.mark.parity
def test_the_rewritten_code_gives_what_the_old_gave(runner):
    files = {
        f"f{n}.m": f"function r = f{n}(a)\n{modernise(old).text}\n".encode()
        for n, (old, _, _) in enumerate(REWRITES)
    }
    results = runner.run(Program("octave", files), [Job(name[:-2], [Call((2,))]) for name in files])
    assert [outcome.values[0].ravel().tolist() for [outcome] in results] == [r[2] for r in REWRITES]


@pytest.mark.parametrize(
    "text",
    ["s = 'a .+ b';", 's = "**";', "%{\nx ** 2\n%}", "x = 1.+y;", "disp **", "x = 1 ... **\n+ 2"],
)
def test_strings_comments_and_numbers_are_left_alone(text):
    assert modernise(text).text == text
    assert modernise(text).changes == ()


def test_broken_code_is_still_rewritten_and_the_changes_are_listed():
    result = modernise("x = 'open\ny = (a ** 2;\nz = b .- ]")
    assert result.changes == (Change(2, "**", "^"), Change(3, ".-", "-"))


@given(st.text(".+-*\\'\"%[]()a1 \n\r=", max_size=30))
def test_lines_stay_where_they_are(text):
    assert len(modernise(text).text.splitlines()) == len(text.splitlines())
