import pytest

from pyported.assignments import load_assignment
from pyported.errors import AssignmentError
from pyported.grade import sources
from tests.grade.classes import write_assignment
from tests.lms.archives import write_folder


def test_outputs_documents_and_the_class_are_no_part_of_an_assignment(tmp_path, monkeypatch):
    others = ["handout/.pyported/handout.jsonl", "handout/twice.m", "class/a/twice.m", "task.pdf"]
    others += ["marks.xlsx", "solutions/prices.xlsx"]
    write_folder(write_assignment(tmp_path), dict.fromkeys([*others, "data/x.csv"], ""))
    assignment = load_assignment(tmp_path)
    assert set(sources.assignment_files(assignment, [tmp_path / "class"])) == {
        "assignment.py",
        "data/x.csv",
        "solutions/prices.xlsx",
        "solutions/twice.m",
        "solutions/twice.py",
    }
    monkeypatch.setattr(sources, "MAX_BYTES", 100)
    with pytest.raises(AssignmentError, match="past the limit"):
        sources.assignment_files(assignment)
