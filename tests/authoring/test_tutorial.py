"""Follow docs/tutorial.md: run its commands, make its edits, and look for the output it shows."""

import json
import re
import shlex
import shutil
from pathlib import Path

from tests.authoring.folders import write

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text("utf-8")


def apply_diff(diff, path):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != left_out) for left_out in "+-")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_tutorial_goes_from_solutions_to_a_graded_class(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/numerics", tmp_path / "examples/numerics")
    monkeypatch.chdir(tmp_path)
    commands = {}
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL, re.DOTALL):
        if kind == "diff":
            apply_diff(block, Path("hw1/assignment.py"))
        for program, *words in map(shlex.split, block.splitlines()) if kind == "sh" else ():
            if program == "cp":
                source, target = words[1:]
                shutil.copytree(source, target + source if target.endswith("/") else target)
            elif program == "cd":
                monkeypatch.chdir(*words)
            else:
                result = cli(*words)
                commands[words[0]] = words
                assert result.exit_code in ((0, 1) if words[0] in ("check", "grade") else (0,))
        for line in block.splitlines() if kind == "text" else ():
            assert line in result.output

    results = json.loads(cli(*commands["grade"], "--json").stdout)["results"]
    table = re.findall(r"\| `(student-\d+)` \| (\d+) \|", TUTORIAL)
    assert {each["student"]: each["score"] for each in results} == {s: int(p) for s, p in table}
    assert len(table) == 4


def test_the_reference_pages_example_is_valid(cli, tmp_path):
    page = (ROOT / "docs/assignments.md").read_text("utf-8")
    solution = (
        "function [value, v] = dominant(A)\n [v, value] = svd(A); v = v(:, 1); value = value(1);"
    )
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    write(tmp_path, {"assignment.py": example, "solutions/dominant.m": solution})
    assert cli("validate", tmp_path, "--mutants", 0).exit_code == 0
