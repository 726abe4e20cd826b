"""What a draft grades right with no edit, and how its tests are edited."""

import shutil

import pytest

from pyported import api
from pyported.assignments import draw_cases, load_assignment
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.authoring.refresh import refresh_cases
from pyported.check import Checker, Submission
from pyported.errors import AssignmentError
from tests.authoring.folders import write

OCTAVE = {
    "cold.m": "function n = cold(t)\n n = sum(t < 32);\n",
    "photon.m": "function E = photon(lambda)\n E = 6.626e-34 * 3e8 / lambda;\n",
    "halved.m": "function y = halved(x)\n y = uint8(x / 2);\n",
    "letters.m": "function n = letters(file)\n n = numel(fileread(file));\n",
    "steps.m": """\
        function k = steps(n)
          if n < 1, error('n must be positive'); end
          k = 0;
          if n > 1, k = 1 + steps(floor(n / 2)); end
    """,
    "rare.m": "function y = rare(k)\n y = 1;\n if k == 377, y = 2; end\n",
    "due.m": "function ok = due(year, day)\n ok = day <= 28 + (year ~= 1900);\n",
    "tally.m": "function n = tally(c)\n n = -1;\n if ischar(c), n = sum('ada' == c); end\n",
    "turned.m": "function B = turned(A)\n B = A';\n",
    "broken.m": "function y = broken(x)\n y = (x;\n",
    "spare.m": "function y = spare(x)\n y = x;\n",
    "a.notes": "four",
    "b.notes": "eleven long",
    "key.txt": "1",
    "demo.m": """\
        broken(1); load key.txt
        cold([45 21 31 51]); cold([40 10 60]);
        photon(500e-9 * 1e9); halved([10 20 31]); letters('a.notes'); letters('b.notes');
        due(1900, 29); due(2020, 29); due(2020, 3); tally('a'); tally('b'); tally('c'); tally(3);
        turned([1 2 3; 4 5 6; 7 8 9]);
        steps(-1);
        steps(40); steps(1);
        for k = 1:500, rare(k); end
    """,
}
PYTHON = {
    "people.py": """\
        def oldest(people):
            best = people[0]
            for person in people:
                if person[1] > best[1]:
                    best = person
            return best[0]
    """,
    "demo.py": """\
        from people import oldest
        oldest((("Ann", 19), ("Bo", 30), ("Cy", 23)))
        oldest([("Bo", 41), ("Ann", 20)])
    """,
}


def drafted(runner, folder, files):
    source = write(folder / "mine", files)
    [driver] = source.glob("demo.*")
    return draft_assignment(runner, DraftRequest(source, folder / "hw", [driver]))


def cases_of(folder, name, seed=0):
    [function] = (each for each in load_assignment(folder).functions if each.name == name)
    return draw_cases(function, function.parts[0], seed)


@pytest.fixture(scope="module")
def octave(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("octave")
    return folder / "hw", drafted(runner, folder, OCTAVE)


@pytest.fixture(scope="module")
def python_draft(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    drafted(runner, folder, PYTHON)
    return folder / "hw"


@pytest.fixture
def python(python_draft, tmp_path):
    return shutil.copytree(python_draft, tmp_path / "hw")


def test_the_drivers_calls_are_cases_for_every_seed(octave):
    folder, draft = octave
    own = [(case.args, case.raises) for case in cases_of(folder, "steps") if not case.drafted]
    assert own == [((-1,), True), ((40,), False), ((1,), False)]
    assert repr(cases_of(folder, "cold", seed=1)) == repr(cases_of(folder, "cold", seed=2))
    looped = [case.args[0] for case in cases_of(folder, "rare") if not case.drafted]
    assert {1, 377, 500} <= set(looped)
    [rare] = (each for each in draft.functions if each.definition.name == "rare")
    assert rare.left_out[0].startswith(f"Left out {500 - len(looped)} of the calls that a loop")


def test_fresh_cases_cross_the_boundaries_that_the_driver_shows(octave):
    def graded(name):
        return [case.args for case in cases_of(octave[0], name) if not case.edge]

    assert {(1900, 28), (1901, 29)} <= set(graded("due"))
    assert (ord("a"),) in graded("tally")
    assert len(graded("turned")) > 10


def test_files_are_given_or_listed(octave):
    folder, draft = octave
    assert {path.name for path in folder.glob("helpers/*")} == {"a.notes", "b.notes"}
    assert "broken.m, line 2" in draft.notes[0]
    assert draft.notes[-1].startswith("Not given to students: key.txt, spare.m.")


def test_near_misses_fail_and_a_missing_helper_is_held(runner, octave):
    wrong = {
        "cold.m": "function n = cold(t)\n n = sum(t <= 32);\n",
        "photon.m": "function E = photon(lambda)\n E = 0 * lambda + 1e-30;\n",
        "halved.m": "function y = halved(x)\n y = round(x / 2);\n",
        "steps.m": "function k = steps(n)\n k = floor(log2(abs(n)));\n",
        "rare.m": "function y = rare(k)\n y = spare(1 + (k == 377));\n",
    }
    checker = Checker(load_assignment(octave[0]), runner)
    result = checker.check(Submission({name: text.encode() for name, text in wrong.items()}))
    parts = {part.name: part for part in result.parts}
    assert result.score == 0
    assert (
        all("32" in call for call in parts["cold"].drafted_failures)
        and parts["cold"].drafted_failures
    )
    assert any(note.kind.holds_grade and "spare" in note.message for note in parts["rare"].notes)


def test_a_line_in_the_driver_is_a_case_and_a_deleted_line_is_gone(runner, octave, tmp_path):
    folder = shutil.copytree(octave[0], tmp_path / "hw")
    before = cases_of(folder, "cold")
    driver, fresh = folder / "tests/demo.m", folder / "tests/drafted.m"
    driver.write_text(driver.read_text() + "cold([1 2 3 77]);\n")
    lines = fresh.read_text().splitlines(keepends=True)
    lines.remove(next(line for line in lines if line.startswith("cold(")))
    fresh.write_text("".join(lines))
    refresh_cases(load_assignment(folder), runner)
    after = cases_of(folder, "cold")
    assert (list(after[2].args[0].values), after[2].drafted) == ([1, 2, 3, 77], False)
    assert [repr(case.args) for case in after[3:]] == [repr(case.args) for case in before[3:]]
    assert repr(cases_of(folder, "steps")) == repr(cases_of(octave[0], "steps"))


def test_an_edge_case_counts_once_the_driver_has_one_like_it(runner, python):
    assert cases_of(python, "oldest")[0].args == ((("Ann", 19), ("Bo", 30), ("Cy", 23)),)
    assert any("free of ties" in case.edge for case in cases_of(python, "oldest"))
    with (python / "tests/demo.py").open("a") as driver:
        driver.write("oldest([('Ann', 7), ('Bo', 7)])\n")
    refresh_cases(load_assignment(python), runner)
    assert not any("ties" in case.edge for case in cases_of(python, "oldest"))


@pytest.mark.parametrize(
    ("line", "message"),
    [("oldest([])", r"Left out oldest\(\[\]\), as it fails"), ("typo", "stopped at line 4")],
)
def test_a_new_line_that_is_no_case_stops_grading(runner, python, line, message):
    with (python / "tests/demo.py").open("a") as driver:
        driver.write(line)
    with pytest.raises(AssignmentError, match=message):
        refresh_cases(load_assignment(python), runner)


def test_a_drafted_case_that_fails_many_is_one_question(python, tmp_path):
    fresh = python / "tests/drafted.py"
    kept = fresh.read_text().partition("\noldest(")[0]
    fresh.write_text(f"{kept}\noldest([('Bo', 9), ('Cy', 8)])\noldest([('Ann', 5), ('Cy', 12)])\n")
    right = "def oldest(p): return max(p, key=lambda x: x[1])[0]"
    as_text = "def oldest(p): return max(p, key=lambda x: str(x[1]))[0]"
    answers = {"a": right, "b": as_text, "c": as_text, "d": "def oldest(p): return 'Ann'"}
    write(tmp_path / "class", {f"{name}/answer.py": code for name, code in answers.items()})

    def graded():
        return api.grade(tmp_path / "class", python, tmp_path / "out", jobs=1)

    first = graded()
    assert [student.score for student in first.students] == [10, None, None, 0]
    [question] = {doubt for student in first.students for doubt in student.doubts}
    assert question.startswith("does the task cover oldest([('Ann', 5), ('Cy', 12)])?")
    assert str(first).count("does the task cover") == 1
    with (python / "tests/demo.py").open("a") as driver:
        driver.write("oldest([('Ann', 5), ('Cy', 12)])\n")
    assert [student.score for student in graded().students] == [10, 0, 0, 0]


def test_python_results_may_be_none_or_tuples_of_any_length(runner, tmp_path):
    solutions = """\
        def evens(items): return tuple(x for x in items if x % 2 == 0) or None
        def inverse(x): return 1 / x
    """
    demo = """\
        from answers import *
        evens([1, 2, 4]), evens([3]), evens([8, 5]), inverse(2.5)
        try: inverse(0.0)
        except ZeroDivisionError: pass
    """
    draft = drafted(runner, tmp_path, {"answers.py": solutions, "demo.py": demo})
    assert [len(function.chosen.own) for function in draft.functions] == [3, 2]
    checker = Checker(load_assignment(tmp_path / "hw"), runner)
    right = (tmp_path / "mine/answers.py").read_bytes()
    first_only = right.replace(b") or None", b")[:1] or None")
    scores = [checker.check(Submission({"a.py": code})).score for code in (right, first_only)]
    assert scores == [20, 10]
