"""``pack`` on a folder that ``migrate`` wrote."""

from pathlib import Path

import pytest

from pyported.assignments.loading import load_assignment
from pyported.authoring.handout import write_handout
from pyported.authoring.migrated import write_python_assignment
from pyported.errors import InputError
from tests.migrate.folders import write
from tests.migrate.test_project import function, migrate_all

COURSE = {
    "rise.m": "function y = rise(x)\n% BEGIN SOLUTION\ny = half(x) + 17;\n% END SOLUTION\nend\n",
    "half.m": function("half", "x / 2"),
    "demo.m": "a = rise([1 2 3]);\n",
}
ASSIGNMENT = """\
from pyported.assignments import Assignment, Case, Function, Part

def cases(rng):
    yield from (Case(rng.normal(size=n)) for n in (2, 3, 4))

rise = Function("y = rise(x)", cases, [Part("Rise", 3)])
assignment = Assignment(format=2, name="hw", functions=[rise], helpers=["../course/half.m"])
"""


def test_with_a_script_one_command_gives_the_assignment_and_its_handout(
    runner, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    migrate_all(runner, tmp_path, COURSE)
    assert cli("pack", "out").exit_code == 0
    assert [each.name for each in load_assignment("out-assignment").functions] == ["half", "rise"]
    starter = Path("out-handout/answers.py").read_text()
    assert "17" not in starter and "@checked\ndef rise(x: Row)" in starter
    assert Path("out-handout/octave_helpers.py").is_file()

    Path("out/half.py").write_text("def half(x):\n    return x / 3\n")
    with pytest.raises(InputError, match=r"half\.py has changed since it was checked"):
        write_python_assignment(runner, Path("out"), Path("again"))


def test_with_an_assignment_the_handout_has_the_translated_helpers(runner, tmp_path):
    files = {"hw/assignment.py": ASSIGNMENT, "hw/solutions/rise.m": COURSE["rise.m"]}
    write(tmp_path, files | {"course/half.m": COURSE["half.m"]})
    original = load_assignment(tmp_path / "hw")
    migrate_all(runner, tmp_path, COURSE, assignment=original, functions_only=True)
    write_python_assignment(runner, tmp_path / "out", tmp_path / "deep/copy")
    write_handout(load_assignment(tmp_path / "deep/copy"), runner, tmp_path / "handout", "python")
    assert "def half(" in (tmp_path / "handout/half.py").read_text()
    starter = (tmp_path / "handout/answers.py").read_text()
    assert "from half import half" in starter and "17" not in starter


def test_a_script_that_may_be_a_problem_is_never_dropped_unsaid(runner, tmp_path):
    files = {
        "half.m": COURSE["half.m"],
        "decay.m": "T = 90 * exp(-0.1);\n",
        "alone.m": "a = 2 ^ 3;\n",
        "demo.m": "for k = 1:2\ndecay\nhalf(T + k);\nend\n",
    }
    migrate_all(runner, tmp_path / "used", files)
    notes = write_python_assignment(runner, tmp_path / "used/out", tmp_path / "first")
    assert "Left out, as scripts: alone.py" in notes[-1]
    assert not any("stopped" in note for note in notes)

    migrate_all(runner, tmp_path / "run", files | {"demo.m": "half(2);\ndecay\n"})
    with pytest.raises(InputError, match=r"demo\.py runs the script decay.*--problem"):
        write_python_assignment(runner, tmp_path / "run/out", tmp_path / "second")
