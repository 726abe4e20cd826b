import pytest

from pyported.syntax.calls import loaded_packages, outside_calls, possible_calls


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("y = butter(2) + s.tf(1); % zpk(1)", "butter"),
        ("if range (x) >= 3, y(pole(x)) = 1; end", "range pole"),
        ("range = range(x); range(1)", "range"),
        ("y = 1.*sinc(x) + 2. * buffer(x);", "sinc buffer"),
        ("sigma = 1; y = sigma(1);", ""),
        ("for k = 1:2, sigma(k) = k; end", ""),
        ("[mu, sigma] = deal(1); sigma(1); global zero; zero(1)", "deal"),
        ("function y = f(sigma)\ny = sigma(1) + g(1);\nfunction g(x)\n", ""),
        ("function y = f(sigma)\ny = 1;\nfunction y = g(x)\ny = sigma(x);", "sigma"),
        ("function range = f(x)\nrange = range(x);", "range"),
        ("h = @normpdf; feval('tcdf', 1); eval('tf(1)')", "normpdf feval tcdf eval tf"),
        ("y = sigma + 1;", ""),
    ],
)
def test_calls_are_told_from_variables_fields_and_local_functions(text, calls):
    assert outside_calls(text) == set(calls.split()) <= possible_calls(text)


def test_pkg_load_in_both_forms():
    text = "pkg load a b; pkg('load', \"c\") % pkg load d\npkg unload e\ntry pkg load f, end"
    assert loaded_packages(text) == set("abcf")
