import json


def test_it_finds_octave_and_the_sandbox(cli):
    outcome = cli("doctor")
    assert outcome.exit_code == 0
    assert "bubblewrap runs Python and Octave" in outcome.stdout


def test_it_says_how_to_get_what_is_missing(cli):
    outcome = cli("doctor", "--octave", "nowhere", "--json")
    findings = json.loads(outcome.stdout)
    assert (outcome.exit_code, findings["Sandbox"]["ok"]) == (1, True)
    assert "Install it with" in findings["Octave"]["message"]
