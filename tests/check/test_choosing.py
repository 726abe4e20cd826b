import pytest

from pyported.check import Submission
from pyported.course.detection import exercises_answered
from pyported.errors import InputError
from tests.check.answers import OCTAVE, PYTHON, check, kinds, spoilt

EX3 = {
    "sigmoid.m": OCTAVE["sigmoid.m"],
    "predict.m": "function p = predict(Theta1, Theta2, X)\n p = 0;",
    "oneVsAll.m": "function all_theta = oneVsAll(X, y, num_labels, lambda)\n all_theta = 0;",
}


def inside(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    "name", ["Sigmoid.m", "sigmoid-1.m", "sigmoid (2).m", "a/b/sigmoid.m", "my_sigmoid.m"]
)
def test_a_file_under_another_name(runner, name):
    files = {name if old == "sigmoid.m" else old: text for old, text in OCTAVE.items()}
    result = check(runner, files)
    assert result.score == 100
    assert name in result.files


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "gbk"])
def test_a_file_as_an_editor_saves_it(runner, encoding):
    text = f"% 逻辑回归\n{OCTAVE['sigmoid.m']}".replace("\n", "\r\n")
    assert check(runner, OCTAVE | {"sigmoid.m": text.encode(encoding)}).score == 100


def test_another_exercises_files_are_no_answer(runner):
    assert (
        check(runner, inside("week3", OCTAVE) | inside("week4", EX3)).files[0].startswith("week3")
    )
    assert check(runner, EX3).files == ()


def test_an_untouched_copy_is_passed_over(runner):
    blank = {
        name: text.split("\n")[0] + "\n[g, J, grad, p] = deal(0);" for name, text in OCTAVE.items()
    }
    result = check(runner, inside("a", blank) | inside("b", OCTAVE))
    assert (result.score, result.notes) == (100, ())


def test_differing_copies_need_a_person(runner):
    wrong = spoilt("predict.m", "0.5", "0.2")
    assert kinds(check(runner, inside("a", wrong) | inside("b", OCTAVE))) == ["needs_person"]
    assert kinds(check(runner, OCTAVE | {"predict-1.m": wrong["predict.m"]})) == ["needs_person"]
    assert kinds(check(runner, wrong | {"ex2.py": PYTHON})) == ["needs_person"]


def test_answers_split_between_the_languages_are_not_called_copies(runner):
    in_python = PYTHON.replace("def predict", "def unused")
    [note] = check(runner, {"ex2.py": in_python, "predict.m": OCTAVE["predict.m"]}).notes
    assert note.kind.holds_grade
    assert "only one language is graded" in note.message


def test_a_whole_class_is_refused(runner):
    files = {f"{n}/sigmoid.m": f"{OCTAVE['sigmoid.m']} % {n}" for n in range(20)}
    with pytest.raises(InputError, match="pyported grade"):
        check(runner, files)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (OCTAVE, ["ex2"]),
        ({"a.py": PYTHON}, ["ex2"]),
        ({"sigmoid.m": OCTAVE["sigmoid.m"]}, ["ex2"]),
        (EX3, ["ex3"]),
        (inside("a", OCTAVE) | inside("b", EX3), ["ex2", "ex3"]),
        ({"other.m": "x = 1"}, []),
    ],
)
def test_the_exercise_is_worked_out(files, found):
    assert exercises_answered(Submission({k: v.encode() for k, v in files.items()})) == found


def test_a_few_files_beside_a_whole_folder_are_not_passed_over(runner):
    wrong = spoilt("predict.m", "0.5", "0.2")
    for path in ("predict.m", "ex2/predict_final.m"):
        result = check(runner, inside("ex2", wrong) | {path: OCTAVE["predict.m"]})
        assert (result.score, kinds(result)) == (100, ["needs_person"])


def test_a_worse_draft_is_mentioned_and_a_starter_is_not(runner):
    draft = spoilt("predict.m", "0.5", "0.2")["predict.m"]
    assert kinds(check(runner, OCTAVE | {"predict_old.m": draft})) == ["copies"]
    starter = "function p = predict(theta, X)\n p = 0;"
    result = check(runner, OCTAVE | {"predict.m": starter, "predict-1.m": OCTAVE["predict.m"]})
    assert (result.score, result.notes) == (100, ())


def test_a_function_is_called_by_the_name_that_the_student_gave_it(runner):
    files = {k.replace("sig", "Sig"): v.replace("sigmoid", "Sigmoid") for k, v in OCTAVE.items()}
    assert check(runner, files).score == 100
    files["Sigmoid.m"] = files["Sigmoid.m"].replace("-z", "z")
    assert check(runner, files).score == 95


def test_a_function_defined_in_a_script_is_graded(runner):
    result = check(runner, {"answers.m": "1;\n" + OCTAVE["sigmoid.m"]})
    assert (result.score, kinds(result)) == (5, [])


@pytest.mark.parametrize(
    "files",
    [
        {"sigmoid.m.txt": OCTAVE["sigmoid.m"]},
        {"a.py": "class Model:\n    def sigmoid(self, z): pass"},
    ],
)
def test_work_that_cannot_be_called_needs_a_person(runner, files):
    result = check(runner, files)
    assert kinds(result) == ["needs_person"]
    assert result.notes[0].message.startswith(f"{next(iter(files))} defines sigmoid")
