import json
from runpy import run_path

import pytest

from pyported.assignments import load_assignment
from tests.authoring.folders import statuses, write

EVERY_KIND = {
    "spin.m": "function y = spin(z)\n y = z .* conj(z(1));\n",
    "layers.m": "function y = layers(A)\n y = sum(A, 3);\n",
    "apply.m": "function y = apply(S, x)\n y = S * sparse(x);\n",
    "pick.m": "function y = pick(x, mask)\n y = x(mask);\n",
    "shout.m": "function s = shout(s)\n s = upper(s);\n",
    "area.m": "function a = area(box)\n a.size = box.width * box.height;\n",
    "totals.m": "function t = totals(c)\n t = cellfun(@sum, c, 'UniformOutput', false);\n",
    "names.m": "function t = names(people)\n t = [people.age] * 2;\n",
    "clean.m": "function x = clean(x)\n x(isnan(x)) = 0;\n",
    "twice.m": "function y = twice(f, x)\n y = f(f(x));\n",
    "demo.m": """\
        clear all
        spin([1+2i, 0.5-1i, 3i]); layers(rand(3, 4, 5)); shout('a few words');
        apply(sparse([2.5 1 0; 1 3.5 1; 0 1 4]), [1.5; 2; 0.5]);
        pick([0.5 2.5 1.5 4], [true false true false]);
        area(struct('width', 1.5, 'height', 2.5)); totals({[0.5 1.5 1], 2.5});
        names(struct('age', {1.5, 2.5})); clean([1.5 NaN 3 Inf 2]);
        scale = 0.7; twice(@(t) scale * sin(t), 0.4);
    """,
}


def init(cli, tmp_path, files, *options, driver="demo.m"):
    source = write(tmp_path / "mine", files)
    script = ("--script", source / driver) if driver else ()
    return cli("init", source, "-o", tmp_path / "hw", *script, *options)


@pytest.mark.parity
def test_every_kind_of_value_goes_from_a_driver_to_a_working_handout(cli, tmp_path):
    assert init(cli, tmp_path, EVERY_KIND).exit_code == 0
    assert cli("validate", tmp_path / "hw", "--seeds", 1, "--mutants", 0).exit_code == 0
    assert cli("pack", tmp_path / "hw", "-o", tmp_path / "out").exit_code == 0
    at_home = statuses(cli, tmp_path / "mine", tmp_path / "out/samples")
    assert list(at_home.values()) == ["pass"] * 10


def test_python_solutions_with_their_own_main_block(cli, tmp_path):
    solutions = """\
        import math
        import numpy as np

        def midpoint(f, a, b, n=4):
            h = (b - a) / n
            return h * sum(f(a + (k + 0.5) * h) for k in range(n))

        def counts(labels, classes):
            tally = np.zeros(classes)
            for label in labels:
                tally[label] += 1
            return tally, tally.argmax()

        def doubled(items):
            return items + items

        if __name__ == "__main__":
            rate = 1.5
            midpoint(lambda x: math.exp(rate * x), 0.5, 2.0), midpoint(np.sin, 0.1, 1.0, 6)
            counts(np.array([0, 1, 2, 1, 1, 0, 2, 1]), 3)
            doubled([1.5, 0.5, 2.5])
    """
    assert init(cli, tmp_path, {"sums.py": solutions}, driver="sums.py").exit_code == 0
    assert [function.signature for function in load_assignment(tmp_path / "hw").functions] == [
        "result = midpoint(f, a, b, n)",
        "[tally, result2] = counts(labels, classes)",
        "result = doubled(items)",
    ]
    assert cli("validate", tmp_path / "hw", "--seeds", 1).exit_code == 0
    cli("pack", tmp_path / "hw", "-o", tmp_path / "out")
    assert set(statuses(cli, tmp_path / "out", tmp_path / "out/samples").values()) == {
        "not_attempted"
    }

    # Nobody loses points for a language that the cases lack.
    write(tmp_path / "other", {"midpoint.m": "function s = midpoint(f, a, b, n)\n s = 1;\n"})
    result = cli("check", tmp_path / "other", "-a", tmp_path / "hw")
    assert result.exit_code == 2
    assert "a Handle with no Octave text" in result.output


def test_without_a_driver_it_says_what_to_fill_in(cli, tmp_path):
    result = init(cli, tmp_path, {"f.m": "function [a, b] = f(x, ~)\n a = x; b = -x;\n"}, driver="")
    assert result.exit_code == 1
    assert "To do: write f_cases in assignment.py" in result.output
    file = tmp_path / "hw/assignment.py"
    lines = file.read_text().splitlines()
    [number] = [n for n, line in enumerate(lines, 1) if "raise" in line]
    message = f"assignment.py, line {number}: replace this line with `yield Case(x, unused2)`"
    assert message in cli("validate", tmp_path / "hw").output
    lines[number - 1] = "    yield from (Case(rng.normal(size=n), 0) for n in (2, 3))"
    file.write_text("\n".join(lines))
    assert cli("validate", tmp_path / "hw").exit_code == 0


@pytest.mark.usefixtures("small_search")
def test_helpers_are_given_and_other_solutions_are_used(cli, tmp_path):
    files = {
        "base.m": "function y = base(x)\n y = x .** load('data/n.txt') + load('offset.txt');\n",
        "data/n.txt": "2\n",
        "old/offset.txt": "7\n",
        "above.m": "function y = above(f, x)\n y = f(base(x));\n",
        "offset.txt": "0.25\n",
        "unrelated.m": "this does not parse (",
        "token.mat": "private",
        "demo.m": "function demo()\n above(@own, 1.5);\nfunction y = own(x)\n y = 3 * x;\n",
    }
    assert init(cli, tmp_path, files).exit_code == 0
    written = {path.relative_to(tmp_path / "hw").as_posix() for path in tmp_path.glob("hw/[!.]*/*")}
    assert written == {
        *("solutions/base.m", "solutions/above.m", "cases/base.py", "cases/above.py"),
        *("helpers/offset.txt", "helpers/own.m", "tests/demo.m", "tests/drafted.m"),
        *("helpers/data", "tests/old"),
    }
    assert (tmp_path / "hw/helpers/offset.txt").read_text() == "0.25\n"
    write(tmp_path / "student", {"base.m": "function y = base(x)\n y = x .^ 2 + 0.25;\n"})
    assert statuses(cli, tmp_path / "student", tmp_path / "hw")["base"] == "pass"
    functions = load_assignment(tmp_path / "hw").functions
    assert [(each.name, list(each.uses)) for each in functions] == [
        ("base", []),
        ("above", ["base"]),
    ]

    assert init(cli, tmp_path, files, "--function", "above").exit_code == 0
    assert (tmp_path / "hw/helpers/base.m").exists()
    assert not (tmp_path / "hw/solutions/base.m").exists()


@pytest.mark.usefixtures("small_search")
def test_calls_before_an_error_are_kept_and_random_solutions_are_left_to_do(cli, tmp_path):
    files = {
        "f.m": "function y = f(x)\n y = 2 * x;\n",
        "noisy.m": "function y = noisy(x)\n y = x + rand();\n",
        "scaler.m": "function g = scaler(a)\n g = @(x) a * x;\n",
        "demo.m": "f(1.5); noisy(1.5); scaler(2);\nn = input('n? ');\n",
    }
    report = json.loads(init(cli, tmp_path, files, "--json").stdout)
    assert report["notes"][0].startswith("demo.m stopped at line 2: input waits")
    f, noisy, scaler = report["functions"]
    assert (f["recorded"], f["to_do"]) == (1, None)
    assert "change from run to run" in noisy["to_do"]
    assert "a function that the driver never calls" in scaler["to_do"]
    validated = json.loads(cli("validate", tmp_path / "hw", "--json").stdout)["functions"]
    assert [len(each["problems"]) for each in validated] == [0, 1, 1]
    assert validated[0]["mutation"]["tried"] == 2


@pytest.mark.usefixtures("small_search")
def test_handles_get_python_text_that_gives_the_same_values(cli, tmp_path):
    files = {
        "step.m": "function y = step(f, t, y)\n y = y + 0.1 * f(t, y);\n",
        "demo.m": "k = 2.5; f = @(t, y) [y(2); -k * y(1) + sqrt(t^k - 0.1) * abs(log(t))];\n"
        "step(f, 0.5, [1.5; -0.5]);\n",
    }
    init(cli, tmp_path, files)
    case = run_path(tmp_path / "hw/cases/step.py")["RECORDED"][0]
    assert case.args[0].python.startswith("lambda t, y: ")
    write(tmp_path / "student", {"a.py": "def step(f, t, y):\n    return y + f(t, y) / 10\n"})
    assert statuses(cli, tmp_path / "student", tmp_path / "hw") == {"step": "pass"}


def test_an_edited_draft_is_never_overwritten(cli, tmp_path):
    files = {"f.m": "function y = f(x)\n y = x;\n"}
    init(cli, tmp_path, files, driver="")
    (tmp_path / "hw/assignment.py").write_text("mine")
    assert init(cli, tmp_path, files, driver="").exit_code == 2
    assert (tmp_path / "hw/assignment.py").read_text() == "mine"


@pytest.mark.parametrize(
    ("files", "driver", "message"),
    [
        ({"notes.txt": ""}, "", "holds no .m or .py file"),
        ({"f.m": "x = 1;"}, "", "has no function that returns a value"),
        ({"f.m": "function y = f(x)\n y = (x;\n"}, "", "f.m, line 2: this '(' is never closed"),
        ({"f.py": "def f(x):\n  return x +\n"}, "", "f.py, line 2: invalid syntax"),
        ({"f.m": "function y = f(x)\n y = x;", "d.m": "\nz; f(1)"}, "d.m", "d.m stopped at line 2"),
    ],
)
def test_what_cannot_be_drafted_is_explained(cli, tmp_path, files, driver, message):
    result = init(cli, tmp_path, files, driver=driver)
    assert result.exit_code == 2
    assert message in result.output
    assert not (tmp_path / "hw").exists()


def test_right_answers_by_other_means_pass_where_the_solution_assumes_things(cli, tmp_path):
    solutions = """\
        import numpy as np

        def simpson(a, n):
            y = np.linspace(a, 3.5, n + 1) ** 3
            return (3.5 - a) / n / 3 * (y[0] + 4 * y[1:n:2].sum() + 2 * y[2:n:2].sum() + y[n])

        def panels(y):
            return y[0] + 4 * y[1:-1:2].sum() + 2 * y[2:-1:2].sum() + y[-1]

        def width(span, scale):
            return scale * (span[1] - span[0])

        def root(a, tol):
            low, high = 0, a + 1
            while high - low > tol:
                middle = (low + high) / 2
                low, high = (middle, high) if middle**2 < a else (low, middle)
            return low

        simpson(0.5, 10), panels(np.array([0.5, 2, 1, 4, 3])), root(2.5, 1e-4)
        width(np.array([0.0, 1.0]), 1.5)
    """
    others = """\
        def simpson(a, n): return (3.5**4 - a**4) / 4
        def panels(y): return sum(y[i] + 4 * y[i + 1] + y[i + 2] for i in range(0, len(y) - 2, 2))
        def width(span, scale): return scale * abs(span[1] - span[0])
        def root(a, tol): return a**0.5
    """
    assert init(cli, tmp_path, {"all.py": solutions}, driver="all.py").exit_code == 0
    student = write(tmp_path / "student", {"answers.py": others})
    assert list(statuses(cli, student, tmp_path / "hw").values()) == ["pass"] * 4
    write(student, {"answers.py": others.replace("a**0.5", "a**0.5 + 0.01")})
    assert statuses(cli, student, tmp_path / "hw")["root"] == "fail"


@pytest.mark.usefixtures("small_search")
def test_python_defaults_and_keyword_only_arguments(cli, tmp_path):
    solutions = """\
        import math
        STEP = 0.5
        def ahead(x, step=STEP, *, turn=math.pi, sign=1):
            return x + sign * step * turn
        ahead(1.5), ahead(1.5, sign=-1)
    """
    run = init(cli, tmp_path, {"all.py": solutions}, driver="all.py")
    assert (run.exit_code, "Keyword-only arguments (turn, sign)" in run.stdout) == (0, True)
    assert cli("pack", tmp_path / "hw", "-o", tmp_path / "out").exit_code == 0
    assert run_path(tmp_path / "out/answers.py")["ahead"].__defaults__ == (0.5,)


def test_a_python_answer_may_count_a_permutation_from_zero(cli, tmp_path):
    files = {
        "order.m": "function p = order(x)\n [~, p] = sort(x);\n",
        "demo.m": "order([0.31 2.52 -1.73 0.94]);",
    }
    assert init(cli, tmp_path, files).exit_code == 0
    answer = {"a.py": "def order(x): return x.argsort(kind='stable')"}
    assert statuses(cli, write(tmp_path / "student", answer), tmp_path / "hw") == {"order": "pass"}
