from pyported.assignments import Assignment, Function, Part
from pyported.authoring.definitions import graded_definitions
from pyported.authoring.starters import starter_files
from tests.authoring.folders import write


def test_the_first_python_file_that_defines_a_function_counts(tmp_path):
    write(tmp_path / "solutions", {"a.py": "def f(x): return x", "b.py": "def f(old): return old"})
    assignment = Assignment(2, "a", [Function("y = f(x)", list, [Part("p", 1)])], folder=tmp_path)
    assert graded_definitions(assignment)["f"].file == "a.py"
    [starter] = starter_files(assignment, "python").values()
    assert b"def f(x)" in starter
