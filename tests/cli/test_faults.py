"""A fault of the assignment, the file system or pyported ends with status 2, and says why."""

import pytest

from pyported.check import Checker
from tests.grade.classes import RIGHT, write_assignment
from tests.lms.archives import write_folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    write_assignment(tmp_path / "hw")
    write_folder(tmp_path, {"class/a/twice.m": RIGHT})
    (tmp_path / "loop").symlink_to("loop")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        *("validate loop", "pack loop", "pack hw -o loop", "pack hw --gradescope -o loop/a.zip"),
        *("check loop -a hw", "check class/a -a loop", "init loop", "migrate loop", "fit loop"),
        *(
            "grade loop -a hw -o o",
            "grade class -a hw -o loop",
            "grade class -o o --gradebook loop -a hw",
        ),
    ],
)
def test_a_link_that_loops_is_named(cli, home, command):
    outcome = cli(*command.split())
    assert outcome.exit_code == 2
    assert "loop" in outcome.stderr
    assert "Traceback" not in outcome.stderr


def test_a_link_that_loops_among_an_assignments_files_does_no_harm(cli, home):
    for link in ("hw/loop", "hw/solutions/loop.m"):
        (home / link).symlink_to(home / link)
    assert cli("pack", "hw", "--gradescope").exit_code == 0


@pytest.mark.parametrize("before", ["assignment =", "    return [Case"])
@pytest.mark.parametrize("command", ["check class/a -a hw", "grade class -a hw -o o", "pack hw"])
def test_an_assignment_that_exits_is_at_fault(cli, home, command, before):
    file = home / "hw/assignment.py"
    ending = before.replace(before.strip(), "__import__('sys').exit(0)\n")
    file.write_text(file.read_text().replace(before, ending + before))
    outcome = cli(*command.split())
    assert outcome.exit_code == 2
    assert "assignment.py, line" in outcome.stderr


def test_a_crash_of_ours_is_not_a_failed_check(cli, home, monkeypatch):
    monkeypatch.setattr(Checker, "check", lambda *_: 1 / 0)
    outcome = cli("check", "class/a", "-a", "hw")
    assert outcome.exit_code == 2
    assert "pyported failed" in outcome.stderr
