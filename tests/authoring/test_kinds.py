"""`init` tells each kind of task from the solutions and the driver, in either language."""

import pytest

from pyported.assignments import draw_cases, load_assignment
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.authoring.kinds import Rules
from pyported.authoring.refresh import refresh_cases
from pyported.authoring.validate import validate
from pyported.errors import InputError
from tests.authoring.folders import write

pytestmark = pytest.mark.usefixtures("small_search")

OCTAVE = {
    "sums.m": "n = 3;\ns = 0;\nfor k = 1:n, s = s + a * k; end\ndisp(s); plot(s)",
    "greet.m": "who = input('', 's'); age = input(''); fprintf('%s is %d\\n', who, age + 1);",
    "scale.m": "function f = scale(a)\nf = @g;\nfunction y = g(x)\ny = a * x;\nend\nend",
    "show.m": "function show(x)\nif x < 0, error('no'); end\nplot([x 2*x]);",
    "quiet.m": "function quiet(x)\n",
    "count.m": "function c = count(n)\nc = n + input('');\nfprintf('count %d\\n', c);",
    "driver.m": """
        for k = 1:2, a = k + 0.5; n = 4; sums; end
        typed = {'Ann', 7}; greet
        f = scale(2); f(1); f(3); g = scale(-1); g(2);
        show(1); show(4); try, show(-1); end
        quiet(1)
        typed = {5}; count(1); count(2);
    """,
}
PYTHON = {
    "sums.py": "n = 3\ns = 0\nfor k in range(1, n + 1):\n    s += a * k\nprint(s)",
    "greet.py": "who = input(); age = int(input()); print(who, 'is', age + 1)",
    "tools.py": """
        def scale(a):
            return lambda x: a * x
        def show(x):
            if x < 0:
                raise ValueError
            print(x, 2 * x)
        def quiet(x):
            pass
        def count(n):
            c = n + int(input())
            print('count', c)
            return c
    """,
    "driver.py": """
        import runpy
        from tools import *
        for k in 1, 2:
            runpy.run_path('sums.py', {'a': k + 0.5, 'n': 4})
        typed = ['Ann', 7]
        exec(open('greet.py').read())
        f = scale(2); f(1); f(3); g = scale(-1); g(2)
        show(1); show(4); show(-1)
        quiet(1)
        typed = [5]; count(1); count(2)
    """,
}


def draft(runner, folder, files, problems=(), driver="", **rules):
    source = write(folder / "solutions", files)
    drivers = [source / driver] if driver else []
    request = DraftRequest(source, folder / "hw", drivers, problems=problems, rules=Rules(**rules))
    return draft_assignment(runner, request)


def own_cases(function):
    cases = draw_cases(function, function.parts[0], 0)
    return [(case.args, case.raises) for case in cases if not case.drafted]


@pytest.mark.parametrize(("files", "suffix"), [(OCTAVE, ".m"), (PYTHON, ".py")])
def test_every_kind_is_drafted_and_follows_its_driver(runner, tmp_path, files, suffix):
    problems = [f"sums{suffix}:s", f"greet{suffix}"]
    made = draft(runner, tmp_path, files, problems, f"driver{suffix}", forbid=["for"])
    assert made.is_complete, made.functions
    assert "Left out quiet, as it returns, prints, writes and plots nothing." in made.notes
    assert (
        "--forbid for is set only for the others, as your solution of sums uses for." in made.notes
    )
    assignment = load_assignment(tmp_path / "hw")
    functions = {function.name: function for function in assignment.functions}
    assert {name: (f.inputs, f.outputs, list(f.forbid)) for name, f in functions.items()} == {
        "sums": (("a", "n"), ("s",), []),
        "greet": ((), ("printed text",), ["for"]),
        "scale": (("a",), (functions["scale"].outputs[0],), ["for"]),
        "show": (("x",), ({".m": "plotted data", ".py": "printed text"}[suffix],), ["for"]),
        "count": (("n",), ("c", "printed text"), ["for"]),
    }
    expected = {
        "sums": [((1.5, 4), False), ((2.5, 4), False)],
        "greet": [((["Ann", 7],), False)],
        "scale": [((2, [[1], [3]]), False), ((-1, [[2]]), False)],
        "show": [((1,), False), ((4,), False), ((-1,), True)],
        "count": [((1, [5]), False), ((2, [5]), False)],
    }
    assert {name: own_cases(function) for name, function in functions.items()} == expected
    counts = [len(draw_cases(f, f.parts[0], 0)) for f in assignment.functions]

    with (tmp_path / f"hw/tests/driver{suffix}").open("a") as driver:
        driver.write("\nh = scale(70); h(1);\n")
    refresh_cases(assignment, runner)
    assignment = load_assignment(tmp_path / "hw")
    now = [len(draw_cases(f, f.parts[0], 0)) for f in assignment.functions]
    assert now == [n + (name == "scale") for name, n in zip(functions, counts, strict=True)]
    assert [each.problems for each in validate(assignment, runner, 1, 0)] == [[]] * 5


def test_a_script_that_is_given_nothing_needs_no_driver(runner, tmp_path):
    [script] = draft(runner, tmp_path, {"debt.m": "d = 1000 * 1.1^2"}, ["debt.m:d"]).functions
    assert (script.definition.signature, len(script.cases), script.to_do) == ("d = debt()", 1, "")


def test_such_a_script_need_not_be_in_the_driver_of_the_functions(runner, tmp_path):
    files = {"debt.m": "d = 1000 * 1.1^2", "half.m": "function y = half(x)\ny = x / 2;\nend"}
    folder = write(tmp_path / "solutions", files | {"driver.m": "half(3)"})
    request = DraftRequest(folder, tmp_path / "hw", [folder / "driver.m"], problems=["debt.m:d"])
    made = draft_assignment(runner, request)
    assert {each.definition.name for each in made.functions if each.has_cases} == {"debt", "half"}


def test_a_script_with_a_large_result_has_time_for_loops(runner, tmp_path):
    [script] = draft(runner, tmp_path, {"grid2.m": "G = magic(80);"}, ["grid2.m:G"]).functions
    assert script.chosen.seconds == 600


def test_a_script_without_variables_is_graded_on_the_file_that_it_writes(runner, tmp_path):
    made = draft(runner, tmp_path, {"table.m": "csvwrite('a.csv', eye(2));"}, ["table.m"])
    assert made.functions[0].definition.graded_outputs == ("written files",)


@pytest.mark.parametrize(
    ("problem", "rules", "message"),
    [
        ("dept.m:d", {}, "the solutions are debt.m, f.m"),
        ("debt.m:D", {}, "the script has no variable D"),
        ("debt", {}, "write it as FILE.m"),
        ("f.m", {}, "that is a function"),
        ("debt.m:d", {"require": ["while"]}, "would fail everyone, as your solution of debt never"),
        ("debt.m:d", {"forbid": ["a b"]}, "cannot be forbidden"),
    ],
)
def test_a_wrong_option_is_explained(runner, tmp_path, problem, rules, message):
    with pytest.raises(InputError, match=message):
        draft(runner, tmp_path, {"debt.m": "d = 2;", "f.m": "function f\n"}, [problem], **rules)
    assert not (tmp_path / "hw").exists()
