import pytest

from pyported.assignments import load_assignment
from pyported.check import Checker, Submission
from pyported.errors import AssignmentError

TEXT = """from pyported.assignments import Assignment, Case, Function, Handle, Part

def cases(rng):
    yield Case(Handle("@(x) a * x", "lambda x: a * x", {"a": 3}), rng.random())

assignment = Assignment(format=1, name="own", functions=[
    Function("y = twice(f, x)", cases, [Part("Twice", 2, ["y"])]),
])
"""
ANSWERS = {
    "twice.m": b"function y = twice(f, x)\n y = f(f(x));",
    "any.py": b"def twice(f, x):\n    return f(f(x))",
}


def write(folder, text, solution="twice.m"):
    (folder / "assignment.py").write_text(text)
    (folder / "solutions").mkdir()
    (folder / "solutions" / solution).write_bytes(ANSWERS[solution])


@pytest.mark.parametrize("solution", ANSWERS)
@pytest.mark.parametrize("answer", ANSWERS)
def test_a_solution_in_either_language_grades_both(runner, tmp_path, solution, answer):
    write(tmp_path, TEXT, solution)
    checker = Checker(load_assignment(tmp_path), runner)
    assert checker.check(Submission({answer: ANSWERS[answer]})).score == 2
    assert checker.check(Submission({answer: ANSWERS[answer].replace(b"f(x)", b"x")})).score == 0


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("format=1", "format=3", "line 6: .*upgrade pyported"),
        ('["y"]', '["z"]', "line 7: 'z' .* must be one of: y"),
        ('["y"]', '"y"', "line 7: write .* as a list"),
        (", 2,", ", -2,", "line 7: .*from 0 up"),
        ("y = twice", "y == twice", "line 7: .*write it as"),
        ("y = twice", "twice", "line 7: give twice an output"),
        ("def cases(rng):", "def cases(rng)", "line 3: expected ':'"),
        ("rng.random()", "rng.randum()", "line 4: AttributeError"),
        ("rng.random())", "1, 2)", "line 3: .*have 3 arguments"),
        ('name="own"', 'name="own", helpers=["lost.m"]', "line 6: the helper lost.m"),
        ('name="own"', "name=1", "line 6: write the assignment's name in quotation marks"),
        ('name="own"', 'name="own", helpers=None', "line 6: write helpers as a list"),
        ('name="own"', 'name="own", ignored=[1]', "line 6: 1 in ignored must be a str"),
        ('name="own"', 'name="own", seed=-1', "line 6: .*as its seed"),
        ("y = twice", "y = thrice", "no solution defines thrice"),
        ("rng.random()", "{}", "twice.m, line 2: the solution fails on"),
    ],
)
def test_an_error_names_its_file_line_and_remedy(runner, tmp_path, old, new, told):
    write(tmp_path, TEXT.replace(old, new))
    answers = {"twice.m": ANSWERS["twice.m"], "thrice.m": b"function y = thrice(f, x)"}
    with pytest.raises(AssignmentError, match=told):
        Checker(load_assignment(tmp_path), runner).check(Submission(answers))


def test_the_folder_above_an_assignment_points_to_it(tmp_path):
    (tmp_path / "samples").mkdir()
    write(tmp_path / "samples", TEXT)
    with pytest.raises(AssignmentError, match=r"Did you mean .*samples\?"):
        load_assignment(tmp_path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_an_assignment_as_a_windows_editor_saves_it(tmp_path, encoding):
    (tmp_path / "assignment.py").write_text(TEXT.replace("own", "Übung für Größen"), encoding)
    assert load_assignment(tmp_path).name == "Übung für Größen"
