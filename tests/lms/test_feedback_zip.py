"""Each LMS's rule for taking feedback back is modelled here, and applied to our zip."""

import io
import zipfile

import nbformat
import pytest

from pyported.lms.download import open_download
from pyported.lms.feedback_zip import pack_feedback
from pyported.lms.gradebook import parse_gradebook
from tests.lms.archives import write_zip, zipped
from tests.lms.test_gradebook import MOODLE


def unzipped(contents):
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def pack(tmp_path):
    def pack(names, worksheet=None, held=()):
        files = {name: zipped({}) if name.endswith(".zip") else "" for name in names}
        with open_download(write_zip(tmp_path / "class.zip", files)) as (_, download):
            hand_ins = download.hand_ins
        texts = ["" if each.id in held else f"for {each.id}" for each in hand_ins]
        book = worksheet and parse_gradebook(worksheet.encode(), "", ("ex2", ""))
        packed = pack_feedback(hand_ins[0].layout, hand_ins, texts, book)
        return unzipped(packed.contents), [hand_ins[place].id for place in packed.left_out]

    return pack


def canvas_target(name):
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    assert not pieces[-1].startswith("link")
    return tuple(pieces[1:3] if pieces[0] == "anon" else filter(str.isdigit, pieces))[:2]


def test_canvas_gets_one_file_for_each_submission_against_its_best_attachment(pack):
    names = [
        "doejane_LATE_11_9001_report.pdf",
        "doejane_LATE_11_9002_7_8_sigmoid.m",
        "lab_101_12_9003_linkage.m",
        "2024_13_9004_a.py",
        "anon_aB3x9_9005_a.m",
        "held_15_9006_a.m",
        "typed_16_text.html",
        "one_17_9007_a.m",
        "other_17_9008_b.m",
    ]
    files, left_out = pack(names, held=["15"])
    assert {canvas_target(name): text for name, text in files.items()} == {
        ("11", "9002"): b"for 11",
        ("12", "9003"): b"for 12",
        ("13", "9004"): b"for 13",
        ("aB3x9", "9005"): b"for anon_aB3x9",
    }
    assert left_out == ["17", "16"]


def test_feedback_opens_as_the_file_whose_name_canvas_gives_it(pack):
    files, _ = pack(["a_11_9001_work.zip", "b_12_9002_work.ipynb"])
    assert unzipped(files["a_11_9001_work.zip"]) == {"feedback.txt": b"for 11"}
    notebook = nbformat.reads(files["b_12_9002_work.ipynb"].decode(), as_version=4)
    assert notebook.cells[0].source == "for 12"


def test_a_moodle_groups_feedback_goes_to_its_members_and_not_to_its_number(pack):
    names = ["Team B_1_assignsubmission_file/a.m", "Team C_2_assignsubmission_file/a.m"]
    files, left_out = pack(names, MOODLE.replace("Al Roe", ".Al_1/Roe"))
    assert files == {
        "Al 1 Roe_2_assignsubmission_file_/feedback.txt": b"for 1",
        "Jane Doe_3_assignsubmission_file_/feedback.txt": b"for 1",
    }
    assert left_out == ["2"]
    assert pack(names) == ({}, ["1", "2"])


@pytest.mark.parametrize("gap", ["/", " - "])
def test_brightspace_keeps_the_whole_name_of_the_last_attempt(pack, gap):
    start = "301-5150 - 20240017 - Ann Lee - Dec {}, 2024 900 AM" + gap
    files, _ = pack([start.format(day) + "a.m" for day in (10, 9)])
    assert files == {start.format(10) + "feedback.txt": b"for 301-5150"}
