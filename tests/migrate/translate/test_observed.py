"""A slice of the plots' and solvers' forms. `benchmarks.plots_and_solvers` runs them all."""

import pytest

from pyported.migrate.translate.builtins import BUILTINS
from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.observed.comparing import FORMS, compare

# The second Octave of the parity tests has no packages.
TOPICS = [
    pytest.param(topic, marks=() if topic == "packages" else pytest.mark.parity) for topic in FORMS
]


def covering(forms):
    """Few of ``forms`` that between them call every entry that any does."""
    chosen, missing = [], set().union(*(form.entries for form in forms))
    while missing:
        chosen.append(max(forms, key=lambda form: len(form.entries & missing)))
        missing -= chosen[-1].entries
    return chosen


@pytest.mark.parametrize("topic", TOPICS)
def test_each_entry_does_what_octave_does(runner, tmp_path, topic):
    outcomes = compare(runner, covering(FORMS[topic]), DRAWS[:1], tmp_path)
    assert "\n".join(str(each) for each in outcomes if each.faults or not each.equal) == ""


@pytest.mark.parity
@pytest.mark.parametrize(
    ("topic", "parts"),
    [("plots", ["set(gca, 'YScale', 'log'"]), ("solvers", ["x - num, 1)", "exp(1i * x - x)"])],
)
def test_log_axes_a_zero_from_one_point_and_a_complex_integral(runner, tmp_path, topic, parts):
    forms = [next(form for form in FORMS[topic] if part in form.text) for part in parts]
    outcomes = compare(runner, forms, DRAWS[:1], tmp_path)
    assert "\n".join(str(each) for each in outcomes if each.faults or not each.equal) == ""


def test_every_graphics_entry_has_a_form():
    graphics = {name for name, entry in BUILTINS.items() if entry.is_graphics}
    assert graphics - set().union(*(form.entries for form in FORMS["plots"])) == set()
