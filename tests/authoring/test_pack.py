import json
import zipfile

import pytest

from pyported.assignments import Assignment, Function, Part
from pyported.authoring.starters import starter_files
from tests.authoring.folders import assignment, statuses, write

SOLUTION = """\
    function v = direction(x)
      % The unit vector along x, either way.

      % Divide by the secret length.
      v = x / secret_length(x);
    end
    function n = secret_length(x)
      n = norm(x);
    end
"""
CODE = """\
    from functools import partial
    CLOSE = 1e-8

    def cases(rng):
        return [Case(rng.normal(size=n)) for n in (2, 3, 4)]

    def gap(a: np.ndarray, b, order=2):
        return np.linalg.norm(a - b, order)

    def either_way(signs, args, expected, actual):
        return any(gap(expected[0], sign * actual[0]) < CLOSE for sign in signs)

    def secret_solution(x):
        return x / np.linalg.norm(x)
"""


def pack(
    cli,
    tmp_path,
    *options,
    rule="partial(either_way, (1, -1))",
    extra="",
    settings="",
    text=SOLUTION,
):
    function = f"Function('v = direction(x)', cases, [Part('p', 5, rule={rule})], {extra})"
    assignment(tmp_path / "hw", function, {"solutions/direction.m": text}, CODE, settings)
    return cli("pack", tmp_path / "hw", "-o", tmp_path / "out", *options)


def everything_in(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def test_a_handout_checks_like_the_assignment_and_holds_no_answer(cli, tmp_path):
    mistake = "mistakes=[Mistake('unscaled', 'Make it a unit vector.', lambda x: 2 * x)]"
    pack(
        cli,
        tmp_path,
        "--student",
        extra=f"solution=secret_solution, {mistake}",
        settings="seed=987654321",
    )
    out = tmp_path / "out"
    for hidden in ("secret", "987654321", "2 * x"):
        assert hidden not in everything_in(out)
    assert "The unit vector along x" in (out / "direction.m").read_text()
    assert statuses(cli, out, out / "samples") == {"p": "not_attempted"}

    write(out, {"direction.m": "function v = direction(x)\n v = -x / sqrt(x' * x);\n"})
    assert statuses(cli, out, out / "samples") == {"p": "pass"}

    write(out, {"direction.m": "function v = direction(x)\n v = x + x;\n"})
    at_home, graded = (
        json.loads(cli("check", out, "-a", folder, "--json").stdout)["parts"][0]
        for folder in (out / "samples", tmp_path / "hw")
    )
    assert (
        at_home["mistake"]
        == graded["mistake"]
        == {"id": "unscaled", "message": "Make it a unit vector."}
    )
    assert at_home["counterexample"]["inputs"] != graded["counterexample"]["inputs"]


def test_marked_blocks_leave_the_scaffolding(cli, tmp_path):
    marked = "n = norm(x);\n% BEGIN SOLUTION\nv = x / n; % secret\n% END SOLUTION\n"
    pack(cli, tmp_path, text=f"function v = direction(x)\nv = 0;\n{marked}end\n%!assert(secret)\n")
    assert "n = norm(x);" in (tmp_path / "out/direction.m").read_text()
    assert "secret" not in everything_in(tmp_path / "out")


def test_python_starters_for_octave_solutions(cli, tmp_path):
    pack(cli, tmp_path, "--language", "python")
    assert '"""The unit vector along x, either way."""' in (tmp_path / "out/answers.py").read_text()
    assert statuses(cli, tmp_path / "out", tmp_path / "out/samples") == {"p": "not_attempted"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"settings": "helpers=['solutions']"}, "the helper direction.m holds direction"),
        (
            {
                "rule": "lambda a, e, got: gap(secret_solution(a[0]), got[0]) < CLOSE",
                "extra": "solution=secret_solution",
            },
            "uses the solution: compare with `expected` instead",
        ),
        (
            {"text": "function v = direction(x)\n%BEGIN SOLUTION\n%END SOLUTION\nv=x/norm(x);"},
            "already passes",
        ),
    ],
)
def test_a_handout_that_would_leak_is_refused(cli, tmp_path, changes, message):
    result = pack(cli, tmp_path, **changes)
    assert result.exit_code == 2
    assert message in result.output
    assert not (tmp_path / "out").exists()


def test_a_python_helper_that_defines_the_function_is_refused(cli, tmp_path):
    write(tmp_path / "hw", {"given/tools.py": "def  direction (x):\n    return x\n"})
    result = pack(cli, tmp_path, settings="helpers=['given']")
    assert result.exit_code == 2
    assert "the helper tools.py holds direction" in result.output


def test_the_course_has_handouts_too(cli, tmp_path):
    cli("pack", "ex5", "-o", tmp_path)
    assert set(statuses(cli, tmp_path, tmp_path / "samples").values()) == {"not_attempted"}


def test_gradescope(cli, tmp_path):
    assert pack(cli, tmp_path, "--gradescope", "--seed", 7).exit_code == 0
    with zipfile.ZipFile(tmp_path / "out") as bundle:
        assert json.loads(bundle.read("config.json"))["seed"] == 7
    assert pack(cli, tmp_path, "--gradescope", "--student").exit_code == 2


def test_code_that_was_commented_out_is_no_part_of_the_help_text(cli, tmp_path):
    comments = "way.\n      % v = direction([3 4]);\n      % v(:) = x / norm(x);  % old\n"
    assert pack(cli, tmp_path, text=SOLUTION.replace("way.\n", comments)).exit_code == 0
    starter = (tmp_path / "out/direction.m").read_text()
    assert "direction([3 4])" in starter
    assert "norm" not in starter


@pytest.mark.parametrize(
    "solutions",
    [
        {"debt.m": "% The debt after a year.\nd = 1.1 * a;", "debt.py": "def debt(a): pass"},
        {"debt.py": '"""The debt after a year."""\nd = 1.1 * a'},
    ],
)
def test_the_starter_of_a_script_keeps_the_task(tmp_path, solutions):
    write(tmp_path / "solutions", solutions)
    script = Function("d = debt(a)", list, [Part("d", 1)], script=True)
    starters = starter_files(Assignment(2, "hw", [script], folder=tmp_path), "python")
    assert starters["debt.py"].startswith(b"# The debt after a year.\n")
