import csv
import io
import json
import shutil
import zipfile

import pytest

from pyported.course import open_assignment
from pyported.errors import InputError
from pyported.grade.directory import Directory
from pyported.grade.overrides import Overrides, apply_overrides, read_overrides
from pyported.lms.model import HandIn
from pyported.report.class_results import Decision, PartQuestion, StudentResult
from pyported.results import Diagnosis, Result, Verdict
from tests.grade.classes import grades, python, scores, snapshot, write_assignment
from tests.lms.archives import write_folder, write_zip
from tests.lms.layouts import canvas

pytestmark = pytest.mark.usefixtures("warm_workers")

HEADER = "student,part,mistake,score,comment\n"
RIGHT, WRONG = {"twice.py": python("2 * x")}, {"twice.py": python("x ** 2")}
HELD = {"a.py": RIGHT["twice.py"], "b.py": WRONG["twice.py"]}
EXPORT = "Student,ID,Section,hw (2)\nPoints Possible,,,20\n" + "".join(
    f"Student {number},{number},A,\n" for number in range(101, 107)
)
PEOPLE = [("007", "Jo Roe"), ("=1+1", "Łukasz Nowak"), ("8", "Al Doe"), ("9", "Al Doe")]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, cli):
    home = tmp_path_factory.mktemp("first")
    write_assignment(home / "hw")
    students = {101: RIGHT, 102: WRONG, 103: WRONG, 104: HELD, 105: HELD}
    write_zip(home / "class.zip", canvas(students))
    book = write_folder(home, {"export.csv": EXPORT}) / "export.csv"
    cli(
        "grade",
        home / "class.zip",
        "-a",
        home / "hw",
        "-o",
        home / "out",
        "--gradebook",
        book,
        "-j1",
    )
    return home


@pytest.fixture
def output(first_run, tmp_path):
    return shutil.copytree(first_run / "out", tmp_path / "out")


@pytest.fixture
def grade(first_run, output, cli):
    def grade(rows, *arguments):
        (output / "overrides.csv").write_text(HEADER + rows)
        run = cli("grade", *arguments, "-a", first_run / "hw", "-o", output, "-j", 1)
        assert (output / "overrides.csv").read_text() == HEADER + rows
        return run

    return grade


def test_decisions_reach_every_output_and_regrade_nobody(output, grade):
    rows = (
        ",Twice,squared,4,Close\n103,Twice,,6,=SUM(1)\n104,,,9,<b>a.py</b> "
        "counts\n106,,,0,\n105,,,,Hm\n"
    )
    document = json.loads(grade(rows, "--json").stdout)
    expected = {"101": "10", "102": "4", "103": "6", "104": "9", "105": "", "106": "0"}
    assert scores(output) == expected
    assert [item["student"] for item in document["needs_person"]] == ["105"]
    assert all(each["reused"] for each in document["results"] if each["parts"])
    assert [(each["score"], each["machine_score"]) for each in document["results"][1:3]] == [
        (4, 0),
        (6, 0),
    ]
    assert (grades(output)["103"]["machine_score"], grades(output)["103"]["comment"]) == (
        "0",
        "'=SUM(1)",
    )
    uploaded = list(csv.reader(io.StringIO((output / "gradebook.csv").read_text())))[1:]
    assert {row[1]: row[3] for row in uploaded} == {
        key: f"{2 * int(s)}" for key, s in expected.items() if s
    }
    with zipfile.ZipFile(output / "feedback.zip") as archive:
        sent = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
    assert list(sent) == ["101", "102", "103", "104"]
    assert "Twice: 4 of 10 (the automatic checks gave 0)\n    Close" in sent["102"]
    assert "hw: 9 of 10 points" in sent["104"]


def test_a_decision_outlasts_new_work_and_says_so_until_it_is_confirmed(tmp_path, output, grade):
    grade("102,,,5,\n")
    late = write_zip(tmp_path / "late.zip", canvas({102: RIGHT}))
    for arguments in [late], []:
        assert "the work has changed since row 2" in grade("102,,,5,\n", *arguments).stdout
    assert scores(output)["102"] == "5"
    assert "has changed since row" not in grade("102,,,5,Late\n").stdout
    assert "has lost 1 of the last run's rows" in grade("").stdout


@pytest.mark.parametrize("row", ["999,,,5,", ",Twice,sqared,5,", "102,,,5,\n102,,,6,"])
def test_after_a_bad_row_nothing_is_written(output, grade, row):
    before = snapshot(output)
    run = grade(f"101,,,1,\n{row}\n")
    assert (run.exit_code, f"overrides.csv, row {3 + row.count(chr(10))}" in run.stderr) == (
        2,
        True,
    )
    assert snapshot(output) | {"overrides.csv": b""} == before | {"overrides.csv": b""}


def test_an_edited_grade_is_kept_and_points_to_the_overrides(output, grade):
    (output / "grades.csv").write_text("mine")
    assert "your own go in" in grade("").stderr
    assert (output / "grades.csv").read_text() == "mine"


def read(folder, contents, name="overrides.csv"):
    write_folder(folder, {name: contents})
    directory = Directory((f"stem{number}", HandIn(number, name, ())) for number, name in PEOPLE)
    return read_overrides(folder, open_assignment("ex2"), directory).rows


@pytest.mark.parametrize(
    "contents",
    [
        HEADER + "007,SIGMOID,,2.5,Zoë\n",
        "\ufeffStudent;Part;Mistake;Score;Comment\r\n7;sigmoid;;2,5;Zoë\r\n;;;;\r\n",
        'Week 2\n\nscore,comment,student,part\n 2.50 ,Zoë,"Roe, Jo",1\n'.encode("cp1252"),
        "name\tstudent\tpart\tmistake\tscore\tcomment\nJo\t007\t1\t\t2.5\tZoë".encode("utf-16"),
        HEADER + "7.0,1,,２．５,Zoë\n",
    ],
)
def test_the_file_is_read_as_spreadsheets_save_it(tmp_path, contents):
    [row] = read(tmp_path, contents)
    assert (row.student, row.part.lower(), row.score, row.comment) == (
        "stem007",
        "sigmoid",
        2.5,
        "Zoë",
    )


def test_an_id_may_be_copied_from_the_grades(tmp_path):
    assert read(tmp_path, HEADER + "'=1+1,,,1,")[0].student == "stem=1+1"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Al Doe,,,1,", "write stem8 or stem9"),
        (",1,,1,", "either a student or a mistake"),
        ("8,1,sign,1,", "either a student or a mistake"),
        ("8,,,,", "a score, a comment or both"),
        (",,sign,1,", "name the part"),
        ("8,costFunction,,1,", "not one part"),
        ("8,1,,6,", "from 0 to 5"),
        *((f"8,,,{score},", "from 0 to 100") for score in ("-1", "101", "nan", "50%", "=1+1")),
        ("8,,,5,one, two", "a cell has no column"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        read(tmp_path, f"{HEADER}\n{row}\n")


@pytest.mark.parametrize("contents", ["8,,,5,", "student,prat,score\n8,1,5"])
def test_a_bad_header_is_named(tmp_path, contents):
    with pytest.raises(InputError, match=HEADER.strip()):
        read(tmp_path, contents)


@pytest.mark.parametrize("name", ["overrides (1).csv", "overrides.xlsx", "Overrides.csv.txt"])
def test_decisions_under_another_name_do_not_go_unread(tmp_path, name):
    with pytest.raises(InputError, match="is not read"):
        read(tmp_path, HEADER + "8,,,5,", name)


def decided(tmp_path, mistake, rows, **more):
    part = Verdict("P", "f", "fail", 0, 10, Diagnosis(mistake, ""), behaviour="abcdef123456")
    student = StudentResult("1", "", "1", Result("hw", 0, 10, (part,)), **more)
    rows = [Decision(number, "", "P", cause, score) for number, (cause, score) in enumerate(rows)]
    return apply_overrides([student], Overrides(tmp_path, rows))[0][0]


@pytest.mark.parametrize(
    ("rows", "score"),
    [
        ([("a", 6)], 6),
        ([("a", 6), ("b", 4)], 4),
        ([("a", 6), ("b", 4), ("a+b", 5)], 5),
        ([("same_abcdef12", 3)], 3),
        ([("c", 6)], 0),
    ],
)
def test_two_mistakes_in_one_part(tmp_path, rows, score):
    assert decided(tmp_path, "a+b", rows).score == score


def test_one_row_settles_a_shared_question_but_no_other_hold(tmp_path):
    question = PartQuestion("P", "case_1", "Is it fair?")
    for doubts, score in (("Is it fair?",), 10), (("Is it fair?", "two copies"), None):
        student = decided(tmp_path, "a", [("case_1", 10)], doubts=doubts, questions=(question,))
        assert (student.score, student.settled) == (score, ("Is it fair?",))
