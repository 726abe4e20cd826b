"""Entries that no form covers, against Octave, and that no entry goes untested."""

# ruff: noqa: E501

import re

import pytest

from pyported.migrate.translate.builtins import BUILTINS
from tests.migrate.folders import migrate
from tests.migrate.translate.agreement import lines, run_snippets
from tests.migrate.translate.forms.catalog import declared_forms
from tests.migrate.translate.observed.comparing import FORMS

pytestmark = pytest.mark.parity

EXAMPLES = lines(r"""
{hamming(n + 2), hanning(n + 2), blackman(n + 2), bartlett(n + 2)}
{diag(A), diag(c), diag(r, 1), diag(A, -1), triu(B), tril(B, -1), full(sparse([1, 2, 3], y, c)), full(sparse(1:3, y, 1, 3, 3))}
{interp1(c, y, [0, 1.5]), interp1(4:-1:1, r, 1.5, 'pchip'), interp1(c, y, [0, 9], 'linear', 'extrap'), interp1(1:4, r, [0, 2.5], 'spline', 'extrap'), spline(c, y, 0)}
{interp1(1:4, r, [1.5, 3.25, 9]), interp1(1:4, r, 2.5, 'spline'), spline(1:4, r, [1.5, 5])}
imwrite(uint8(cat(3, A, A, 9 * A)), 'small.png'); z = imread('small.png');
{speye(n) * 2, full(spdiags([c, y, c], -1:1, 3, 3)), pascal(n), primes(10 * n), perms(1:n), nchoosek(r, 2), size_equal(c, y), size_equal(c, c')}
[h, f] = freqz(r, [1, 0.5], 8); z = {h, f, gradient(r), gradient(r, 0.5), zscore(B), center(c)};
{issparse(s), issparse(B)}
""")
# These need a keyboard or another file, so each runs as a script through `migrate`.
SCRIPTS = {
    "session": """
beep; diary off; echo off; home; kbhit; page_output_immediately(true); pkg prefix . .; addpath('.'); rmpath('absent');
total = sum(t) * input('How many? ');
""",
    "descent": "[x, costs] = fmincg(@(x) distance(x, t'), zeros(4, 1), optimset('MaxIter', 5));",
}
HELPERS = {
    "distance.m": "function [d, slope] = distance(x, y)\nd = sum((x - y) .^ 2); slope = 2 * (x - y);\nend\n",
    # One step of this length reaches the minimum of distance.
    "fmincg.m": "function [x, costs] = fmincg(f, x, options)\n[~, slope] = f(x); x = x - slope / 2; costs = f(x);\nend\n",
}


@pytest.fixture(scope="module")
def examples(runner):
    return run_snippets(runner, EXAMPLES)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda text: text[:40])
def test_agrees_with_octave(examples, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples[example].assert_agrees()


@pytest.fixture(scope="module")
def scripts(runner, tmp_path_factory):
    files = {f"{name}_demo.m": f"t = [1 2 3 4];\n{text}" for name, text in SCRIPTS.items()}
    folder = tmp_path_factory.mktemp("builtins")
    return migrate(runner, folder, files | HELPERS, answers=["4"])


@pytest.mark.parametrize("name", SCRIPTS)
def test_script_agrees_with_octave(scripts, name):
    verdict = scripts[f"{name}_demo"].verdict
    assert verdict.status == "verified", verdict


def test_every_entry_has_an_example():
    named = set(re.findall(r"containers\.Map|\w+", " ".join([*EXAMPLES, *SCRIPTS.values()])))
    for forms in [*declared_forms().values(), *FORMS.values()]:
        named |= {name for form in forms for name in form.entries}
    assert BUILTINS.keys() - named == set()
