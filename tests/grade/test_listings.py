import io
import zipfile
from dataclasses import replace

import pytest

from pyported.grade.batches import read_work
from pyported.grade.class_store import FileStore
from pyported.grade.listings import student_files
from pyported.lms.download import open_download
from pyported.results import Counterexample, Result, Verdict
from tests.lms.archives import write_zip

WRONG_J = Counterexample({}, "J", "1", "2", "")


@pytest.fixture
def shown(tmp_path):
    def shown(uploads, parts, doubts=()):
        names = {
            f"jo_11_{900 + at}_{name}": text for at, (name, text) in enumerate(uploads.items())
        }
        source = write_zip(tmp_path / "class.zip", names)
        with open_download(source) as (_, download), FileStore(tmp_path) as files:
            work = read_work(download.hand_ins[0], "class.zip", files)
            result = Result("hw", 0, 1, tuple(parts))
            return student_files(replace(work, result=result, doubts=doubts), files)

    return shown


def part(file, status="fail", **more):
    return Verdict("P", "costFunction", status, 0, 1, file=file, **more)


def test_failing_files_come_first_with_the_helpers_that_they_reach(shown):
    uploads = {
        "a.m": "1",
        "b.m": "help(1) % \n% idle",
        "help.m": "deep",
        "deep.m": "2",
        "idle.m": "3",
    }
    listings = shown(uploads, [part("a.m", "pass"), part("b.m")]).listings
    assert [listing.path for listing in listings] == ["b.m", "help.m", "deep.m", "a.m"]


def test_a_file_that_grading_passed_over_is_shown_if_it_holds_the_grade(shown):
    files = shown({"homework": "g = 1", "other": "2"}, [], ("homework may hold sigmoid",))
    assert [(each.path, each.text) for each in files.listings] == [("homework", "g = 1")]
    assert [place.name for place in files.places] == ["jo_11_900_homework"]


def test_which_copy_came_last(shown):
    doubts = ("with a-1.m it would be 5.",)
    places = shown({"a-1.m": "1", "a.m": "2"}, [part("a.m")], doubts).places
    assert [(place.path, place.last) for place in places] == [
        ("a.m", "uploaded last"),
        ("a-1.m", ""),
    ]

    def in_zip(*days):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, day in zip(("a.m", "old/a.m"), days, strict=True):
                archive.writestr(zipfile.ZipInfo(name, (2025, 3, day, 9, 0, 0)), name)
        return shown({"w.zip": buffer.getvalue()}, [part("w.zip/a.m")], ("w.zip/old/a.m differs",))

    assert in_zip(1, 2).places[1][1:] == (
        "jo_11_900_w.zip",
        "old/a.m",
        "2025-03-02 09:00",
        "saved last",
    )
    assert in_zip(1, 1).is_order_unknown


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        (
            "a.m",
            "function J = costFunction(x)\nJ = 0;\nJ(1) += x;\nK = J == 1;\nfunction h\nJ = 2;",
            3,
        ),
        ("a.m", "function [J, g] = costFunction(x)\n[g, J] = h(x);\nend", 2),
        ("a.py", "def cost_function(x):\n    J = x\n    return J, 1\ndef other():\n    J = 2", 2),
        ("a.py", "def cost_function(x):\n    J = x\n    return J / 2", 3),
    ],
)
def test_the_suspect_line_is_the_last_to_set_the_wrong_output(shown, file, code, line):
    [listing] = shown({file: code}, [part(file, counterexample=WRONG_J)]).listings
    assert listing.suspects["P"][0] == line
