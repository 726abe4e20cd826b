"""Each reader gives a result, or a clear error that names the file."""

import io
import json

import numpy as np
import pytest
from openpyxl import Workbook

from pyported import load
from pyported.assignments import draw_cases, load_assignment
from pyported.course import open_assignment
from pyported.errors import InputError
from pyported.files.output_folder import OutputFolder
from pyported.grade.class_store import StoredClass, Work, load_class, save_class
from pyported.grade.directory import Directory
from pyported.grade.overrides import read_overrides
from pyported.lms.download import open_download
from pyported.lms.gradebook import Grade, parse_gradebook
from pyported.lms.model import HandIn
from pyported.migrate.harness.judge import judge
from pyported.migrate.harness.model import Trial
from pyported.migrate.harness.recorded import RecordedTest, read_recordings, recordings_text
from pyported.migrate.sources import Folder
from pyported.observe.model import Observation
from pyported.results import Result, Verdict
from tests.damage import damaged_json, damaged_member, variants
from tests.lms.archives import write_folder, zipped
from tests.lms.layouts import LAYOUTS
from tests.lms.test_gradebook import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

JO = HandIn("4821", "Jo Doe", [], keys=("jdoe",), layout="canvas")
ASSIGNMENT = {
    "assignment.py": b"""from pathlib import Path
from pyported.assignments import Assignment, Function, Part
from pyported.recording import stored_cases
cases = stored_cases(Path(__file__).with_name("cases.py"))
assignment = Assignment(2, "hw", [Function("y = f(x)", cases, [Part("f", 10)])], ignored=[])""",
    "cases.py": b"from pyported.assignments import Case\nRECORDED = [Case(1.5), Case([1, 2])]",
}


def read_each(path, files, read, named=""):
    """``files[0]`` is whole, and at least one of the others must be refused."""
    path.parent.mkdir(exist_ok=True)
    messages = {}
    for number, contents in enumerate(files):
        path.write_bytes(contents)
        try:
            read()
        except InputError as error:
            messages[number] = str(error)
    assert messages
    assert 0 not in messages
    assert [text for text in messages.values() if (named or path.name) not in text] == []
    assert not any("stored.py" in text for text in messages.values())


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("name", ASSIGNMENT)
def test_an_assignment_and_its_cases(tmp_path, name):
    def read():
        [function] = load_assignment(tmp_path).functions
        draw_cases(function, function.parts[0], 0)

    files = [ASSIGNMENT[name], *variants(ASSIGNMENT[name], 60)]
    files.append(ASSIGNMENT[name].replace(b"1.5", b"1, 5"))
    files[0] = files[0].decode().encode("utf-16")  # as a Windows editor may save it
    read_each(write_folder(tmp_path, ASSIGNMENT) / name, files, read, named=str(tmp_path))


def test_overrides(tmp_path):
    whole = b'student,part,mistake,score,comment\n4821,1,,2.5,"a, b"\nJo Doe,,,50,\n'
    context = tmp_path, open_assignment("ex2"), Directory([("jo", JO)])
    files = [whole, *variants(whole, 60)]
    read_each(tmp_path / "overrides.csv", files, lambda: read_overrides(*context))


@pytest.mark.parametrize("template", [CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE], ids=range(4))
def test_a_gradebook(tmp_path, template):
    path, whole = tmp_path / "export.csv", template.format("", "5", "").encode()

    def read():
        parse_gradebook(path.read_bytes(), path.name, ("ex2", "")).fill([JO], [Grade(5)], 10)

    read_each(path, [whole, *variants(whole, 30)], read)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_download(tmp_path, layout):
    whole = zipped(LAYOUTS[layout]({1: {"f.m": b"x = 1;"}, 2: {"f.m": b"x = 2;"}}))

    def read():
        with open_download(tmp_path / "class.zip") as (_, download):
            assert download.hand_ins

    files = [whole, b"PK", *variants(whole, 20, damaged_member)]
    read_each(tmp_path / "class.zip", files, read)


def test_a_workbook(tmp_path):
    workbook, saved = Workbook(), io.BytesIO()
    workbook.active.append([1, 2.5])
    workbook.save(saved)
    files = [saved.getvalue(), *variants(saved.getvalue(), 5, damaged_member)]
    read_each(tmp_path / "book.xlsx", files, lambda: load(tmp_path / "book.xlsx"))


def test_a_live_script_and_a_notebook():
    start = '<?xml version="1.0" encoding="UTF-8"?>'
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    code = '<w:p><w:pStyle w:val="code"/><w:t>x = 1;</w:t></w:p>'
    mlx = {
        "matlab/document.xml": f'{start}<w:document xmlns:w="{space}">{code}</w:document>',
        "matlab/_rels/document.xml.rels": f"{start}<Relationships/>",
    }
    cells = [{"cell_type": "code", "source": ["x = 1;"]}]
    notebook = json.dumps({"cells": cells, "metadata": {"language": "octave"}}).encode()
    for name, whole, way in (
        ("a.mlx", zipped(mlx), damaged_member),
        ("a.ipynb", notebook, damaged_json),
    ):
        folder = Folder()
        assert folder.sources[folder.add(name, whole)].text.count("x = 1;") == 1
        added = {folder.add(name, contents) for contents in variants(whole, 80, way)}
        assert added & folder.unreadable.keys()
        assert added <= folder.unreadable.keys() | folder.sources.keys()


def test_a_stored_class_is_whole_or_refused(tmp_path):
    result = Result("hw", 5, 10, (Verdict("f", "f", "fail", 5, 10),))
    stored = StoredClass("hw", works=(Work(HandIn("1", "Jo", ()), "jo", "zip", result=result),))
    path = tmp_path / ".pyported/class.json"
    with OutputFolder(tmp_path, journal="grade") as folder:
        save_class(folder, stored)
        whole = path.read_bytes()

        def read():
            assert load_class(folder) == stored

        read_each(path, [whole, *variants(whole, 60, damaged_json)], read)
        first_format = json.loads(whole) | {"format": 1}
        del first_format["checksum"]
        path.write_text(json.dumps(first_format))
        read()


def test_recorded_tests(tmp_path):
    seen = Observation([np.array([1.5, 2])], printed=["a"], draws=np.ones(1))
    text = recordings_text([RecordedTest("a", Trial("m", seen, "f", (1.0,), ["y"]), False, [])])
    header, line = text.encode().splitlines(keepends=True)

    def read():
        for test in read_recordings(tmp_path, "m"):
            judge(test.trial, seen)

    files = [header + each for each in [line, *variants(line, 150, damaged_json)]]
    read_each(tmp_path / "recorded/m.jsonl", [*files, b""], read)
    older = json.loads(line)
    del older[1]["expected"]["distributions"]
    saved = "\ufeff" + header.decode().replace("3", "2") + json.dumps(older) + "\n\n"
    (tmp_path / "recorded/m.jsonl").write_text(saved, newline="\r\n")
    [test] = read_recordings(tmp_path, "m")
    assert not judge(test.trial, seen).difference
