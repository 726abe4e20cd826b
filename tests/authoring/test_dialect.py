"""An instructor's MATLAB is drafted as it is meant, and a dialect is never chosen silently."""

import pytest

from pyported.assignments import Assignment, Case, Function, Part
from pyported.assignments.reference import Reference
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.errors import AssignmentError, InputError
from pyported.runners import Call
from tests.authoring.folders import write
from tests.check.test_matlab import mlx

pytestmark = pytest.mark.parity

DIFFERS = 'function y = f(x)\ny = x + length("abc");\n'


def draft(runner, folder, driver="demo.m"):
    return draft_assignment(runner, DraftRequest(folder, folder / "hw", [folder / driver]))


def test_init_asks_where_the_dialects_give_different_results(runner, tmp_path):
    write(tmp_path, {"f.m": DIFFERS, "demo.m": "f(1)"})
    with pytest.raises(
        InputError, match=r'f\.m, line 2: "abc" is one string.* `% dialect: matlab`'
    ):
        draft(runner, tmp_path)


def test_init_reads_live_scripts_and_declares_the_only_dialect_that_runs(runner, tmp_path):
    write(tmp_path, {"f.m": 'function y = f(x)\ny = char("n=" + g(x) + " units");\n'})
    (tmp_path / "g.mlx").write_bytes(mlx(("code", "function y = g(x)\ny = [x 1] * [2; 0];\nend")))
    (tmp_path / "demo.mlx").write_bytes(mlx(("code", "f(3)")))
    drafted = draft(runner, tmp_path, "demo.mlx")
    assert "It runs only as MATLAB" in drafted.notes[0]
    assert drafted.files["solutions/f.m"].endswith(b"% dialect: matlab\n")
    assert drafted.is_complete and b"f(3)" in drafted.files["tests/demo.m"]


def test_a_driver_may_pass_strings_and_named_arguments(runner, tmp_path):
    solution = """function g = greet(name, options)
        arguments
          name string
          options.Mark = "!"
        end
        g = "Hi " + name + options.Mark;
        end"""
    write(tmp_path, {"greet.m": solution, "demo.m": 'greet("Ada")\ngreet("Bo", Mark="?")'})
    [function] = draft(runner, tmp_path).functions
    assert function.definition.inputs == ("name", "varargin")
    assert [case.args for case in function.cases[:2]] == [("Ada",), ("Bo", "Mark", "?")]


@pytest.mark.parametrize(
    ("number", "line", "expected"),
    [(2, "", None), (2, "% dialect: matlab", 2), (2, "% dialect: octave", 4), (1, "", 4)],
)
def test_expected_values_rest_on_a_chosen_dialect(runner, tmp_path, number, line, expected):
    write(tmp_path, {"solutions/f.m": DIFFERS + line})
    function = Function("y = f(x)", lambda rng: [Case(1.0)], [Part("f", 1)])
    reference = Reference(Assignment(number, "hw", [function], folder=tmp_path), runner)
    if expected is None:
        with pytest.raises(AssignmentError, match="Say which is meant"):
            reference.solve(function, [Call((1.0,))])
    else:
        assert reference.solve(function, [Call((1.0,))])[0][0].item() == expected
