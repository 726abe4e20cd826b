"""One output folder holds one class, whatever is graded into it."""

import json
import shutil
from dataclasses import replace

import pytest

from pyported.grade.batches import join, with_history
from pyported.grade.class_store import FileStore, Work
from pyported.lms.gradebook import parse_gradebook
from pyported.lms.model import HandIn
from pyported.results import Result, Verdict
from tests.grade.classes import grades, python, scores, snapshot, write_assignment
from tests.lms.archives import write_folder, write_zip
from tests.lms.layouts import canvas

pytestmark = pytest.mark.usefixtures("warm_workers")

RIGHT, WRONG = {"twice.py": python("2 * x")}, {"twice.py": python("x ** 2")}
EXPORT = "Student,ID,Section,Midterm (1),Week 2 (2)\nPoints Possible,,,50,5\n" + "".join(
    f"Student {number},{number},A,40,\n" for number in range(101, 106)
)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, cli):
    home = tmp_path_factory.mktemp("first")
    write_assignment(home / "hw")
    write_zip(home / "class.zip", canvas({101: RIGHT, 102: WRONG, 103: WRONG}))
    write_folder(home, {"export.csv": EXPORT})
    options = "--gradebook", home / "export.csv", "--column", "Week 2", "--strict", "-j", 1
    cli("grade", home / "class.zip", "-a", home / "hw", "-o", home / "out", *options)
    return home


@pytest.fixture
def grade(first_run, tmp_path, cli):
    shutil.copytree(first_run / "out", tmp_path / "out")
    places = "-a", first_run / "hw", "-o", tmp_path / "out", "-j", 1
    return lambda *arguments: cli("grade", *places, *arguments)


def test_late_batches_join_and_no_output_goes_with_an_option(first_run, tmp_path, grade):
    output = tmp_path / "out"
    before = snapshot(output)
    grade(write_zip(tmp_path / "late.zip", canvas({103: RIGHT, 104: RIGHT})))
    grade(write_folder(tmp_path / "mail", {"105/twice.py": WRONG["twice.py"]}))
    run = grade(first_run / "class.zip", "--json")
    assert scores(output) == {"101": "10", "102": "0", "103": "10", "104": "10", "105": "0"}
    assert before.keys() < snapshot(output).keys()
    uploaded = [line.split(",")[-1] for line in (output / "gradebook.csv").read_text().splitlines()]
    assert uploaded == ["Week 2 (2)", "5", "0", "5", "5", "0"]
    assert "replaces earlier work in class.zip" in grades(output)["103"]["notes"]
    assert all(each["strict"] and each["reused"] for each in json.loads(run.stdout)["results"])
    assert run.exit_code == 0


def test_a_run_without_the_download_changes_nothing(tmp_path, grade):
    before = snapshot(tmp_path / "out")
    assert grade().exit_code == 0
    assert snapshot(tmp_path / "out") == before


def test_another_assignment_is_refused(first_run, tmp_path, grade):
    before = snapshot(tmp_path / "out")
    namesake = write_assignment(tmp_path / "hw") / "assignment.py"
    namesake.write_text(namesake.read_text().replace("twice(x)", "double(x)"))
    other = {"other.py": "def other(): pass"}
    for arguments in (
        [first_run / "class.zip", "-a", "ex2"],
        [first_run / "class.zip", "-a", namesake.parent],
        [write_zip(tmp_path / "next.zip", canvas({101: other, 102: other}))],
    ):
        run = grade(*arguments)
        assert (run.exit_code, "another assignment" in run.stderr) == (2, True)
    assert snapshot(tmp_path / "out") == before


def test_a_folder_that_lost_its_record_drops_nobody(tmp_path, grade):
    (tmp_path / "out/.pyported/class.json").unlink()
    (tmp_path / "out/index.html").unlink()
    run = grade(write_zip(tmp_path / "late.zip", canvas({104: RIGHT})))
    assert (run.exit_code, "no record of the class" in run.stderr) == (2, True)


def test_one_student_is_graded_again_and_shown_alone(tmp_path, grade):
    late = write_zip(tmp_path / "late.zip", canvas({102: RIGHT, 103: RIGHT, 104: RIGHT}))
    run = grade(late, "--student", "Student 102", "--json")
    [shown] = json.loads(run.stdout)["results"]
    assert (shown["student"], shown["score"], shown["reused"]) == ("102", 10, False)
    assert list(scores(tmp_path / "out").values()) == ["10", "10", "0", "", ""]
    assert "no student" in grade("--student", "999").stderr


@pytest.mark.parametrize("points", ["nan", "inf", "0"])
def test_a_scale_is_a_number(first_run, grade, points):
    assert grade("--gradebook", first_run / "export.csv", "--out-of", points).exit_code == 2


@pytest.fixture
def files(tmp_path):
    with FileStore(tmp_path) as store:
        yield store


def work(files, source, code, number="1", name="Jo", layout="canvas", **more):
    hand_in = HandIn(number, name, (), layout=layout, **more)
    return Work(hand_in, f"{name}_{number}", source, {"a.m": files.put(code)})


def test_an_earlier_attempt_never_replaces_a_later(files):
    later = work(files, "late", b"2", submitted="2025-03-04 10:00")
    earlier = work(files, "main", b"1", submitted="2025-03-03 10:00")
    assert join([later], [earlier], files, None).works == [later]
    assert join([earlier], [later], files, None).works[0].files == later.files


def test_a_folder_is_the_same_student_by_id_or_by_the_gradebooks_row(files):
    book = parse_gradebook(EXPORT.encode(), "", ("Week 2", ""))
    old = work(files, "main", b"1", "101", "student101")
    for name in "101", "Student 101":
        mailed = work(files, "mail", b"2", name, name, "folders", keys=(name,))
        [joined] = join([old], [mailed], files, book).works
        assert (joined.hand_in, joined.files) == (old.hand_in, mailed.files)
    assert (
        len(join([old], [work(files, "b", b"2", "101", layout="moodle")], files, None).works) == 2
    )


def test_handing_in_only_the_changed_file_is_held(files):
    def result(*statuses):
        parts = (Verdict(f, f, status, 0, 1) for f, status in zip("fg", statuses, strict=True))
        return Result("hw", 0, 2, tuple(parts))

    old = replace(work(files, "main.zip", b"1"), result=result("pass", "fail"))
    [new] = join([old], [work(files, "late.zip", b"2")], files, None).works
    held = with_history(replace(new, result=result("missing", "pass")))
    assert held.doubts == ("it lacks f, which earlier work in main.zip had",)
