"""Entries that no form covers, against Octave, and that no entry goes untested."""

# ruff: noqa: E501

import re

import openpyxl
import pytest

from pyported.migrate.trace import Trace
from pyported.migrate.translate.builtins import BUILTINS
from pyported.runners import Call, Job, Program
from pyported.values.containers import cell_row
from tests.migrate.folders import migrate
from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.forms.catalog import CallForm, declared_forms
from tests.migrate.translate.forms.judging import Recorded, judge
from tests.migrate.translate.observed.comparing import FORMS

pytestmark = pytest.mark.parity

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
def scripts(runner, tmp_path_factory):
    files = {f"{name}_demo.m": f"t = [1 2 3 4];\n{text}" for name, text in SCRIPTS.items()}
    folder = tmp_path_factory.mktemp("builtins")
    return migrate(runner, folder, files | HELPERS, answers=["4"])


@pytest.mark.parametrize("name", SCRIPTS)
def test_script_agrees_with_octave(scripts, name):
    verdict = scripts[f"{name}_demo"].verdict
    assert verdict.status == "verified", verdict


def test_a_workbook_is_read_as_matlab_reads_it(runner, tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    for row in [], [None, None, "a", "b"], [None, "x", 1, 2], [None, "y", None, 4]:
        book.active.append(row)
    book.save(tmp_path / "d.xlsx")
    form = CallForm("[a, b, c] = xlsread('d.xlsx'); z = {a, b, c, readcell('d.xlsx')};")
    program = {f"{form.name}.m": form.source.encode(), "d.xlsx": (tmp_path / "d.xlsx").read_bytes()}
    [[outcome]] = runner.run(Program("octave", program), [Job(form.name, [Call(())])])
    results = {DRAWS[0]: cell_row(["", *outcome.values])}
    monkeypatch.chdir(tmp_path)
    finding = judge(form, Recorded(results, Trace()))
    assert (finding.faults, finding.equal) == ([], 1)


def test_every_entry_has_an_example():
    named = set(re.findall(r"containers\.Map|\w+", " ".join(SCRIPTS.values())))
    named |= {"xlsread", "readcell"}  # in the test above
    for forms in [*declared_forms().values(), *FORMS.values()]:
        named |= {name for form in forms for name in form.entries}
    assert BUILTINS.keys() - named == set()
