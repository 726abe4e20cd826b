import json
from pathlib import Path

import pytest

from tests.authoring.folders import statuses, write

STORED = Path(__file__).with_name("format1")


def test_format_1_still_grades(cli):
    parts = statuses(cli, STORED / "solutions", STORED)
    assert parts == {"Twice": "pass", "Value": "pass", "Place": "pass"}


@pytest.mark.parametrize("folder", [STORED, STORED / "handout"])
def test_format_1_still_names_mistakes(cli, tmp_path, folder):
    write(tmp_path, {"twice.m": "function y = twice(x)\n y = x .^ 2;\n"})
    part = json.loads(cli("check", tmp_path, "-a", folder, "--json").stdout)["parts"][0]
    assert (part["max_score"], part["mistake"]["id"]) == (1.5, "squared")


def test_a_later_format_is_refused(cli, tmp_path):
    text = (STORED / "handout/assignment.py").read_text().replace("format=1", "format=3")
    result = cli("validate", write(tmp_path, {"assignment.py": text}))
    assert result.exit_code == 2
    assert "assignment.py, line 13: this pyported reads formats up to 2, not 3" in result.output
