import json
import shutil

import pytest

from pyported.runners.languages import PythonInterpreter
from pyported.runners.sandbox import PACKAGE


def test_it_finds_octave_and_the_sandbox(cli):
    outcome = cli("doctor")
    assert outcome.exit_code == 0
    assert "bubblewrap runs Python and Octave" in outcome.stdout


@pytest.mark.parametrize("kind", ["bubblewrap", "landlock"])
def test_it_says_what_is_missing_and_finds_answers_not_hidden(cli, monkeypatch, tmp_path, kind):
    monkeypatch.setenv("PYPORTED_SANDBOX", kind)
    copy = shutil.copy(PACKAGE / "ports/logistic.py", tmp_path / "notes.txt")
    monkeypatch.setattr(PythonInterpreter, "installed", [*PythonInterpreter(()).installed, copy])
    outcome = cli("doctor", "--octave", "nowhere", "--json")
    findings = json.loads(outcome.stdout)
    assert (outcome.exit_code, findings["Sandbox"]["ok"]) == (1, False)
    assert f"remove {copy}" in findings["Sandbox"]["message"]
    assert "Install it with" in findings["Octave"]["message"]
