import json
import shutil
from pathlib import Path

import pytest

from examples import class_download
from pyported.grade.store import ResultStore
from tests.grade.classes import RIGHT, SECRET, WRONG, grades, octave, python, write_assignment
from tests.lms.archives import write_folder, write_zip, zipped

MESSY = {
    "007/twice.m": RIGHT,
    "=1+1/Twice-1.m": WRONG,
    "李 四/work.zip": zipped({"hw/twice.py": python("2 * x"), "hw/token.txt": "hunter2"}),
    "copies/a/twice.m": RIGHT,
    "copies/b/twice.m": WRONG,
    "packed/work.rar": "Rar!",
    "live/twice.mlx": "",
    "escapes/work.zip": zipped({"../twice.m": RIGHT}),
    "loops/twice.m": octave("while true, end"),
    "stray.m": RIGHT,
}


@pytest.fixture(scope="module")
def messy(tmp_path_factory, cli):
    home = tmp_path_factory.mktemp('it\'s a 课程 "dir"')
    source, output = write_zip(home / "class.zip", MESSY), home / "out put"
    assignment = write_assignment(home / "hw", seconds=0.3)
    run = cli("grade", source, "-a", assignment, "-o", output, "--json", "-j", 2)
    return run, json.loads(run.stdout), output


def test_nobody_vanishes_and_nobody_is_silently_given_zero(messy):
    run, document, output = messy
    assert {key: (row["score"], row["status"]) for key, row in grades(output).items()} == {
        "007": ("10", "graded"),
        "'=1+1": ("0", "graded"),
        "李 四": ("10", "graded"),
        "loops": ("0", "graded"),
        "copies": ("", "held"),
        "packed": ("", "held"),
        "live": ("", "held"),
        "escapes": ("", "not graded"),
    }
    reasons = {item["student"]: item["message"] for item in document["needs_person"]}
    assert reasons.keys() == {"copies", "packed", "live", "escapes"}
    assert ".rar" in reasons["packed"] and "twice.mlx" in reasons["live"]
    assert document["unattributed"] == ["stray.m"]
    assert [student["student"] for student in document["not_graded"]] == ["escapes"]
    assert run.exit_code == 1


def test_results_carry_what_is_needed_to_repeat_them(messy):
    _, document, _ = messy
    for result in document["results"]:
        assert (result["format"], result["seed"]) == (2, document["seed"])
        assert "pyported" in result["versions"]
    assert document["seed"] != 0  # the assignment's own, which students may know


def test_feedback_is_safe_to_hand_back(messy):
    _, _, output = messy
    assert len(list((output / "feedback").iterdir())) == 8
    feedback = (output / "feedback/1-1.txt").read_text()
    assert "You square it." in feedback
    assert "李" not in feedback
    assert "not graded yet" in (output / "feedback/packed.txt").read_text()
    assert str(messy[1]["seed"]) not in feedback
    everything = "".join(path.read_text() for path in output.rglob("*") if path.is_file())
    assert SECRET[:5] not in everything
    assert "hunter2" not in everything


@pytest.fixture
def small(tmp_path, cli):
    write_folder(tmp_path / "class", {f"s{n}/twice.py": python(f"{n} * x") for n in (1, 2, 3)})
    write_assignment(tmp_path / "hw")

    def grade(*options, output="out"):
        places = tmp_path / "class", "-a", tmp_path / "hw", "-o", tmp_path / output
        return cli("grade", *places, *options)

    return grade


def regraded(run):
    return [r["student"] for r in json.loads(run.stdout)["results"] if not r["reused"]]


def test_only_what_changed_is_regraded(tmp_path, small):
    output = "class/out"  # inside the download, where it must not become a student
    first = small("--json", "-j", 1, output=output)
    assert (first.exit_code, regraded(first)) == (0, ["s1", "s2", "s3"])
    assert regraded(small("--json", output=output)) == []

    write_folder(tmp_path / "class", {"s1/twice.py": python("x * 2")})
    shutil.rmtree(tmp_path / "class/s3")
    assert regraded(small("--json", output=output)) == ["s1"]
    assert (tmp_path / output / "feedback/s3.txt").exists()

    write_assignment(tmp_path / "hw", points=5)
    assert regraded(small("--json", "-j", 1, output=output)) == ["s1", "s2", "s3"]
    assert [row["score"] for row in grades(tmp_path / output).values()] == ["5", "5", "0"]


def test_a_file_of_the_teachers_stops_the_run_before_any_grading(tmp_path, small):
    write_folder(tmp_path / "out", {"feedback/s2.txt": "mine"})
    run = small()
    assert (run.exit_code, "s2.txt already exists" in run.stderr) == (2, True)
    assert [path.read_text() for path in (tmp_path / "out").rglob("*.txt")] == ["mine"]
    assert "of its own" in small(output="class").stderr


def test_without_octave_nothing_is_scored(tmp_path, small):
    write_folder(tmp_path / "class", {"s0/twice.m": RIGHT})
    run = small("--octave", tmp_path / "none", "-j", 1)
    assert (run.exit_code, "no Octave" in run.stderr) == (2, True)
    assert not (tmp_path / "out/grades.csv").exists()


def test_an_output_folder_of_format_1_is_still_understood(tmp_path, small):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "out")
    with ResultStore(tmp_path / "out/.pyported") as store:
        record = json.loads((tmp_path / "out/.pyported/results.jsonl").read_text().splitlines()[1])
        [part] = store.get(record["key"]).parts
    assert (part.status, part.counterexample.output) == ("fail", "y")
    run = small("--json", "-j", 1)
    assert json.loads(run.stdout)["seed"] == 41
    assert list(grades(tmp_path / "out")) == ["s1", "s2", "s3"]


def test_a_later_format_is_refused(tmp_path, small):
    write_folder(tmp_path / "out", {".pyported/results.jsonl": '{"format": 2}\n'})
    assert "upgrade pyported" in small().stderr


def test_the_example_class_gets_the_same_grades_with_any_number_of_jobs(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(class_download, "STUDENTS", 24)
    class_download.write_class(tmp_path)
    options = "-a", "ex2", "--gradebook", tmp_path / "canvas-export.csv"
    outputs = []
    for jobs in 1, 3:
        output = tmp_path / str(jobs)
        run = cli("grade", tmp_path / "submissions.zip", *options, "-o", output, "-j", jobs)
        assert run.stdout.startswith("Needs a person")
        assert str(output / "index.html") in run.stdout
        files = (path for path in output.glob("**/*.*") if ".pyported" not in path.parts)
        outputs.append({path.relative_to(output): path.read_bytes() for path in files})
    assert outputs[0] == outputs[1]

    rows = grades(output)
    assert [key for key, row in rows.items() if not row["score"]] == ["4017", "4023"]
    assert [key for key, row in rows.items() if row["late"]] == ["4013"]
    for line in (output / "gradebook.csv").read_text().splitlines()[1:]:
        _, key, _, grade = line.split(",")
        assert grade == f"{float(rows[key]['score']) / 10:g}"
    assert "22 written" in run.stdout
    for number in set(range(1, 25)) - {17, 23}:
        is_python = number % 4 == 0
        flawless = class_download.answer(number, python=is_python, wrong=0)
        is_right = class_download.answer(number, python=is_python) == flawless
        assert (rows[str(4000 + number)]["score"] == "100") == is_right


def test_the_gradebook_gives_full_names_and_tells_absent_namesakes_apart(tmp_path, small):
    rows = "Username,Name,hw\ns1,Jo Roe,\ns2,Al Doe,\ns3,,\ns4,Jo Roe,\n"
    write_folder(tmp_path, {"book.csv": rows})
    small("--gradebook", tmp_path / "book.csv", "-j", 1)
    assert {key: (row["name"], row["status"]) for key, row in grades(tmp_path / "out").items()} == {
        "s1": ("Jo Roe", "graded"),
        "s2": ("Al Doe", "graded"),
        "s3": ("s3", "graded"),
        "s4": ("Jo Roe", "no submission"),
    }


def test_a_students_folder_cannot_be_the_output(small):
    run = small(output="class/s2")
    assert (run.exit_code, "holds the input" in run.stderr) == (2, True)
