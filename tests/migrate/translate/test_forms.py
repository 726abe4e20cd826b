"""A slice of the built-ins' forms against Octave. `benchmarks.builtins` runs them all."""

import random

import pytest

from pyported.migrate.translate.builtins import BUILTINS
from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.forms.catalog import CallForm, declared_forms, expanded, variants
from tests.migrate.translate.forms.judging import Recorded, judge, record

pytestmark = pytest.mark.parity

FORMS = declared_forms()
QUICK_DRAWS = [DRAWS[0], *(draw for draw in DRAWS if draw.numbers in ("ties", "some NaN"))]


def covering(forms):
    """Few of ``forms``, drawn by seed, that between them call every entry that any does."""
    chosen, called = [], set()
    for form in random.Random(0).sample(forms, len(forms)):
        if not form.entries <= called:
            chosen.append(form)
            called |= form.entries
    return chosen


def faults(runner, forms, draws):
    recorded = record(runner, forms, draws)
    found = (judge(form, recorded[form.text]) for form in forms)
    return "\n".join(str(finding) for finding in found if finding.faults)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_trace_removes_no_meaning(runner):
    assert faults(runner, FORMS["untraced"], DRAWS[:2]) == ""


@pytest.mark.parametrize("topic", sorted(FORMS.keys() - {"untraced", "packages"}))
def test_each_entry_equals_octave(runner, topic):
    assert faults(runner, covering(FORMS[topic]), QUICK_DRAWS) == ""


def test_a_wrong_value_and_a_wrong_orientation_are_faults(runner):
    forms = [CallForm(text) for text in ("cumsum(row)", "cumprod(row)", "cumsum(row)'")]
    recorded = record(runner, forms, DRAWS[:1])
    own, other, turned = (recorded[form.text] for form in forms)
    assert not judge(forms[0], own).faults
    assert "expected" in judge(forms[0], Recorded(other.results, own.trace)).faults[0]
    assert "inferred row" in judge(forms[0], Recorded(turned.results, own.trace)).faults[0]


def test_choices_expand_and_variants_swap_each_argument():
    assert expanded("<sum|prod>(row > 1, <1|2>)")[::3] == ["sum(row > 1, 1)", "prod(row > 1, 2)"]
    near = {form.text for form in variants([CallForm("dot(row, f(1, 2))")])}
    assert {"dot(cmat9, f(1, 2))", "dot(row, text9)", "dot(row, f(1, 2), dim9)"} <= near
    assert "dot" in BUILTINS
