"""The functions of Octave's packages. Octave 10 is installed without them."""

from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.test_forms import FORMS, covering, faults


def test_each_entry_equals_octave(runner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # some forms write files
    assert faults(runner, covering(FORMS["packages"]), DRAWS[:2]) == ""
