"""A slice of the plots' and solvers' forms. `benchmarks.plots_and_solvers` runs them all."""

import pytest

from pyported.migrate.translate.builtins import BUILTINS
from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.observed.comparing import FORMS, compare

pytestmark = pytest.mark.parity


def covering(forms):
    """Few of ``forms`` that between them call every entry that any does."""
    chosen, missing = [], set().union(*(form.entries for form in forms))
    while missing:
        chosen.append(max(forms, key=lambda form: len(form.entries & missing)))
        missing -= chosen[-1].entries
    return chosen


@pytest.mark.parametrize("topic", FORMS)
def test_each_entry_does_what_octave_does(runner, tmp_path, topic):
    outcomes = compare(runner, covering(FORMS[topic]), DRAWS[:1], tmp_path)
    assert "\n".join(str(each) for each in outcomes if each.faults or not each.equal) == ""


def test_every_graphics_entry_has_a_form():
    graphics = {name for name, entry in BUILTINS.items() if entry.is_graphics}
    assert graphics - set().union(*(form.entries for form in FORMS["plots"])) == set()
