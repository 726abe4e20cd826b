"""What is refused or checked because Octave and Python would part, and what is spared that."""

import numpy as np
import pytest
import scipy.io

from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translator
from tests.migrate.trace.scripts import trace_script


def translated(text, trace=None):
    source = Source.parse("script.m", text)
    return Translator([source], trace or Trace()).translate(source).text


def variables(text):
    namespace = {}
    exec(translated(text), namespace)
    return namespace


@pytest.mark.parametrize(
    "text",
    [
        "x = single(0.1) * 3;",
        "x = cast(0.1, 'single');",
        "x = 1 + eps('single');",
        "n = numel('café');",
        "s = ['caf', 'é']; t = s; c = t(end);",
        "c = {'zoë'}; n = cellfun(@numel, c);",
        "s = sprintf('%6s', 'zoë');",
        "n = double(char(176));",
    ],
)
def test_single_precision_and_the_bytes_of_text_are_refused(text):
    with pytest.raises(Refusal, match=r"single precision|characters of"):
        translated(text)


def test_text_outside_ascii_is_joined_and_compared_with_no_check():
    text = "a = 'zoë'; b = sprintf('%s: %d µm', a, numel('ab')); c = {a, b}; n = numel(c);"
    text += "same = strcmp(c{1}, a);"
    found = variables(text)
    assert (found["b"], found["n"], found["same"]) == ("zoë: 2 µm", 2, True)
    assert "ascii" not in translated(text)


def test_text_from_a_file_is_checked_only_if_its_characters_are_counted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("zoë", encoding="utf-8")
    assert variables("s = [fileread('a.txt'), '!'];")["s"] == "zoë!"
    with pytest.raises(ArithmeticError, match="expected ASCII"):
        variables("s = [fileread('a.txt'), '!']; n = length(s);")


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("x = linspace(0, 2 * pi, 9);", "np.linspace(0, 2 * np.pi, 9)"),
        ("x = 0:0.25:1; y = polyval([1 2], x);", "np.polyval("),
        ("y = fft(rand(1, 8));", "np.fft.fft(np.random.rand(8))"),
        ("f = 5; t = 0:0.1:1; x = 2 * sin(2 * pi * f * t) + 1; y = fft(x);", "np.fft.fft(x)"),
        ("t = 0:0.1:1; x = sin(1 ./ t); y = fft(x);", "np.fft.fft(_finite(x))"),
        ("t = 0:0.1:1; x = sin(900i * t); y = fft(x);", "np.fft.fft(_finite(x))"),
        ("t = 0:0.1:1; x = 1e200 * t; y = fft(x .* x);", "np.fft.fft(_finite(x * x))"),
        ("for k = 1:9, r = mod(k, 3); end", "k % 3"),
        ("A = rand(3, 2); s = sum(A, 1);", "(3, 2)\ns = np.sum(A, axis=0)"),
    ],
)
def test_a_proof_spares_the_check(text, spelling):
    assert spelling in translated(text)


def test_a_handler_does_not_catch_the_check():
    with pytest.raises(ArithmeticError, match="no Inf or NaN"):
        variables("A = [1 2; 3 4] * NaN; try, B = inv(A); catch, B = 0; end")


def test_single_precision_from_a_file_must_be_widened_first(runner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scipy.io.savemat("d.mat", {"x": np.float32([[0.1, 0.2]])})
    files = {"d.mat": (tmp_path / "d.mat").read_bytes()}

    def traced(text):
        trace, _ = trace_script(runner, [Source.parse("script.m", text)], "script", files)
        return translated(text, trace)

    with pytest.raises(Refusal, match="x in single precision"):
        traced("load d.mat\ny = x / 3;")
    namespace = {}
    exec(traced("load d.mat\nx = double(x); y = x / 3;"), namespace)
    assert namespace["y"].tolist() == [float(np.float32(x)) / 3 for x in (0.1, 0.2)]


@pytest.mark.parametrize(
    "args", ["[1 1 1], 1", "1, [1 1]", "[1 1], [1; 1]", "[1 1], 1, 0.1", "[], 1"]
)
def test_assert_of_unequal_sizes_fails_as_in_octave(args):
    with pytest.raises(AssertionError):
        variables(f"assert({args});")


def test_assert_of_equal_sizes_passes_and_of_unequal_classes_is_refused():
    assert variables("v = [1 2]; assert(v, 1:2); assert(v', [1; 2], 0.1); assert(v(1), 1); z = 1;")[
        "z"
    ]
    with pytest.raises(Refusal, match="different classes"):
        translated("assert(2 > 1, 1);")
