"""How a module is laid out: its line breaks, comments and docstrings."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Translator
from pyported.migrate.translate.line_breaks import after_formatting
from pyported.migrate.translate.tidy import tidy

NUMBERS = " ".join(f"{k}.25" for k in range(100, 120))
ROWS = "; ".join(["1000.5 2000.5 3000.5"] * 4)
SUM = " + ".join(f"{k}.5 * h" for k in range(1000, 1008))
SCRIPTS = {
    "m = 3; first_of_the_terms = 1; second_of_the_terms = 2;\ncost_of_it = first_of_the_terms * "
    "first_of_the_terms / m + second_of_the_terms * second_of_the_terms / (2 * m);": (
        "/ m\n    + second_of_the_terms * second_of_the_terms / (2 * m)\n)"
    ),
    f"h = 1; y = ({SUM}) / 4;": "y = (\n    1000.5 * h\n    + 1001.5 * h\n",
    f"h = 1; y = h + h / 12 * ({SUM});": "    h\n    + h / 12 * (\n        1000.5 * h\n",
    "function [a, b] = f()\n% Two\n% [a,b] = f() gives 1\na = 1; b = 1;\nend": " a, b = f() gives",
    f"v = [{NUMBERS}];": "v = np.array([\n    100.25, 101.25, ",
    f"A = [{ROWS}];": "[\n    [1000.5, 2000.5, 3000.5],\n    [1000.5,",
    f"disp('{'many words ' * 10}');": 'many words "\n    "many',
    f"v = [1 2 3];  % {'long ' * 14}": "long\nv = np.array([1, 2, 3], dtype=float)\n",
    "h = 0.5; m = 8; fprintf('%d, %d\\n', h, m); t = num2str(h);": '"{h}, {m}")\nt = num2str(h)',
    f"fprintf('{'many words ' * 7}%g and %g\\n', exp(16), exp(64));": '"\n    f"{',
    "h = 0.5; h = h / 3; fprintf('%d\\n', h);": "print(number_text(h))",
    "a = 1; b = 2;  %# of sides": "# # of sides\na = 1\nb = 2\n",
    "a = 1;\n%%% Grid %%%%%%\nb = 2;\n%!test\n%! assert(b, 2)": "a = 1\n# Grid\nb = 2\n",
    f"a = 1;\n% {'many words ' * 11}": "words many\n# words many",
    "a = 1;\nif a > 0\n\n  b = 1;\n\nelse\n  b = 2;\nend": "0:\n    b = 1\nelse:",
    "A = [2.5 1.2 0.3; 3.5 1.5 0.4; 1.8 2.5 0.3];": "([\n    [2.5, 1.2, 0.3],\n    [3.5,",
    "p = 2; for k = 1:9, p = p * floor(p); end": "p = float(2)\n",
    "v = [0.5 1]; w = v + 1;": "v = np.array([0.5, 1])\n",
    "v = [0.5 1]; w = v .* v .* v;": "v = np.array([0.5, 1], dtype=float)\nw = v * v * v",
    "v = [0.5 1]; v(1) = 0.25;": "v = np.array([0.5, 1], dtype=float)\n",
    "a = 1; b = a == 1 || a == 3 || a == 5;": "b = a in (1, 3, 5)",
    "x = 1 + 2  % the sum": "x = 1 + 2  # the sum\nprint(",
    "a = 1;\n% a line\nf = @(x) a * x;": "a = 1\n\n\n# a line\ndef f(x):",
    "tol = 1e-6; h = 0.0001; g = 0.001;": "tol = 1e-6\nh = 1e-4\ng = 0.001\n",
    "a = 1; b = a > 0 && a < 2 || a == 5 || a == 6;": "0 < a < 2 or a == 5 or a == 6\n",
    "sum = 0; len = 2; iter = 3; l = 4;": "sum_ = 0\nlen_ = 2\niter_ = 3\nl = 4\n",
    "%% Part 1\na = 1;\n%% Part 2\nb = 2;": "# %% Part 1\na = 1\n# %% Part 2\n",
    "%% Title\nclear\n%% Part 1\nb = 2;": '"""Title"""\n',
    "%% Title\na = 1;": '"""Title"""\n',
    "% ======\n% Title\n% ======\na = 1;": '"""Title"""\n',
    "% The sum of\n% 2 numbers\na = 1;": '"""The sum of\n2 numbers\n"""',
    "%f Gives one\nfunction y = f()\n% Set it\ny = 1;\nend": '"""Gives one"""\n    # Set it\n',
    "function y = f()\n%F Summary of this function goes here\n%   Detailed explanation goes here\n"
    "y = 1;\nend": "def f():\n    y = 1\n",
}


@pytest.fixture(scope="module")
def texts():
    sources = {str(k): Source.parse("f.m", text) for k, text in enumerate(SCRIPTS)}
    raw = {k: Translator([each], Trace()).translate(each).short_text for k, each in sources.items()}
    tidied = tidy(raw)
    assert tidy(tidied) == tidied
    return dict(zip(SCRIPTS, tidied.values(), strict=True))


@pytest.mark.parametrize(("octave", "python"), SCRIPTS.items())
def test_layout(texts, octave, python):
    assert python in texts[octave]
    assert max(map(len, texts[octave].splitlines())) <= 88


PIECES = ["word", " ", "\\n", "\\\\", "\\\\n", '\\"', "{{", "}}", "{x + 1:>{w}}", "{d['k']}", "é"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), min_size=30, max_size=60), st.sampled_from(["", "f"]))
def test_a_string_in_pieces_is_the_same_string(pieces, prefix):
    text = f'print(\n    {prefix}"{{x}}{"".join(pieces)}"\n)\n'
    assert ast.dump(ast.parse(after_formatting(text))) == ast.dump(ast.parse(text))


FORMULAS = st.recursive(
    st.sampled_from(["a_long_name", "x[k - 1]", "d['a + (b']", "f(a, (b,))", "2"]),
    lambda parts: st.builds(
        str.format, st.sampled_from(["{} + {}", "({} - {})", "{} / {}", "g({} * {})"]), parts, parts
    ),
    max_leaves=40,
)


@settings(max_examples=60)
@given(FORMULAS)
def test_a_formula_on_several_lines_is_the_same_formula(formula):
    text = f"y = (\n    {formula} + 1\n)\n"
    assert ast.dump(ast.parse(after_formatting(text))) == ast.dump(ast.parse(text))
