import pytest

from pyported.syntax.octave import function_names, main_header, quoted_in, renamed, words_in


@pytest.mark.parametrize(
    ("text", "name", "parameters"),
    [
        ("function f", "f", ()),
        ("function f(x) disp(x)", "f", ("x",)),
        ("function y = f, y = g(1);", "f", ()),
        ("% function g(a)\n%{\nfunction h(b)\n%}\n\nfunction [a b] = f(x, ~)", "f", ("x", "~")),
        ("function [a, ...\n b] = ... first\n f(x, ... (rows)\n n = 2)\n)]'", "f", ("x", "n")),
    ],
)
def test_a_header_is_read_whatever_surrounds_it(text, name, parameters):
    assert main_header(text)[:2] == (name, parameters)
    assert main_header(renamed(text, "other"))[:2] == ("other", parameters)


@pytest.mark.parametrize("text", ["", "% function f", "1;\nfunction f", "function"])
def test_a_script_has_no_header(text):
    assert main_header(text) is None
    assert renamed(text, "other") == text


def test_functions_are_found_among_prose():
    text = "My answer (see below\nfunction y = f(x)\n% function g(x)\n  function h(x)\n"
    assert function_names(text) == ["f", "h"]


def test_code_and_strings_are_told_from_comments():
    text = "a = b'; % c\nfeval('d%e')\n%{\nf\n%}\nload g.txt"
    assert words_in(text) == {"a", "b", "feval", "d", "e", "load", "g", "txt"}
    assert quoted_in(text) == ["d%e", "g.txt"]
