import pytest

from pyported.report.terminal import feedback_text
from pyported.results import from_json, to_json
from tests.check.answers import OCTAVE, check, kinds, parts, spoilt
from tests.runners.programs import octave

pytestmark = pytest.mark.parity


@pytest.mark.parametrize(
    ("name", "old", "new", "notes"),
    [
        ("sigmoid.m", "g = 1", "z\n plot(z); pause; keyboard; g = 1", []),
        ("sigmoid.m", "1 + exp(-z)", "1 .+ e .** -z", ["modernised"]),
        ("costFunction.m", "X' * (h - y)", "(h - y)' * X", ["orientation"]),
        ("predict.m", ">=", ">", ["edge_case"]),
    ],
)
def test_what_costs_nothing(runner, name, old, new, notes):
    files = spoilt(name, old, new)
    files["costFunctionReg.m"] = files["costFunctionReg.m"].replace("grad +=", "grad = grad(:) +")
    result = check(runner, files)
    assert result.score == 100
    assert kinds(parts(result, name[:-2])[-1]) == notes


def test_a_whole_size_as_one_dimension_passes_on_every_octave(runner):
    assert check(runner, spoilt("predict.m", "0.5;", "0.5 * ones(size(X), 1);")).score == 100


def test_strict_lets_an_edge_case_cost_points(runner):
    assert check(runner, spoilt("predict.m", ">=", ">"), strict=True).score == 95


def test_cost_and_gradient_are_called_separately(runner):
    files = spoilt("costFunctionReg.m", " grad +=", " if nargout > 1, oops; end\n grad +=")
    cost, gradient = parts(check(runner, files), "costFunctionReg")
    assert (cost.status, gradient.status) == ("pass", "error")
    assert (gradient.file, gradient.line, gradient.mistake) == ("costFunctionReg.m", 5, None)


def test_an_error_is_carried_forward_and_blamed_on_its_file(runner):
    result = check(runner, spoilt("sigmoid.m", "-z", "z"))
    assert result.score == 95
    assert [part.file for part in result.parts if part.status != "pass"] == ["sigmoid.m"]
    assert kinds(parts(result, "costFunctionReg")[0]) == ["carried_forward"]


def test_a_second_mistake_is_named_through_the_first(runner):
    files = spoilt("costFunctionReg.m", "theta(1) = 0;", "") | {"sigmoid.m": "nonsense("}
    assert "bias" in parts(check(runner, files), "costFunctionReg")[0].mistake.id


def test_a_lent_reference_never_shows_in_feedback(runner):
    thief = """function p = predict(theta, X)
      error('%s', strrep(fileread(which('sigmoid')), char(10), ' '));"""
    result = check(
        runner, OCTAVE | {"sigmoid.m": "function g = sigmoid(z)\ng=z;", "predict.m": thief}
    )
    assert "g=z" in parts(result, "predict")[0].message
    assert "exp" not in str(to_json(result)).replace("expected", "")


def test_two_empty_functions_earn_nothing_by_calling_each_other(runner):
    body = """function [J, grad] = costFunction(theta, X, y)
      [J, grad] = costFunctionReg(theta, X, y, 0);"""
    result = check(runner, OCTAVE | {"costFunction.m": body})
    assert [part.score for part in parts(result, "costFunction")] == [0, 0]


def test_faking_a_result_or_shadowing_a_built_in_gains_nothing(runner):
    fake = """function g = sigmoid(z)
      puts('{"score": 100}'); isequal(); save(); g = z;"""
    shadows = {
        f"{name}.m": f"function y = {name}(varargin)\ny = true;" for name in ("isequal", "save")
    }
    assert check(runner, {"sigmoid.m": fake} | shadows).score == 0


def test_starters_and_missing_files(runner):
    starter = "function g = sigmoid(z)\n g = zeros(size(z));\n% YOUR CODE HERE\nend"
    result = check(runner, {"sigmoid.m": starter, "predict.m": OCTAVE["predict.m"]})
    assert [part.status for part in result.parts[:4]] == [
        "not_attempted",
        "missing",
        "missing",
        "pass",
    ]


@pytest.mark.parametrize("statement", ["exit;", "clear all;", "builtin('quit');"])
def test_ending_octave_costs_only_that_function(runner, statement):
    assert check(runner, spoilt("predict.m", " p = sig", f" {statement} p = sig")).score == 95


def test_the_students_own_extra_files_work(runner):
    files = spoilt("sigmoid.m", "exp(-z)", "decay(z)")
    files |= {
        "tools/decay.m": "function y = decay(z)\n y = exp(load('rate.txt') * z);",
        "rate.txt": "-1",
    }
    assert check(runner, files).score == 100


def test_a_submit_script_is_never_run(runner):
    files = spoilt("predict.m", " p = sig", " submit; p = sig") | {"submit.m": "function submit()"}
    assert parts(check(runner, files), "predict")[0].message == "'submit' undefined"


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ("sumsqr(X)", "needs_matlab"),
        ("sum(X, 'all')", "needs_matlab"),
        ("pdist(X)", "needs_package"),
    ],
)
def test_what_needs_matlab_or_a_package_is_named(runner, call, kind):
    result = check(runner, spoilt("predict.m", " p = sig", f" {call}; p = sig"))
    assert kinds(parts(result, "predict")[0]) == [kind]


def test_the_line_to_paste_gives_what_the_feedback_shows(runner):
    files = spoilt("costFunctionReg.m", "theta(1) = 0;", "")
    result = check(runner, files)
    example = parts(result, "costFunctionReg")[0].counterexample
    staged = {name: text.encode() for name, text in files.items()}
    again = octave(runner, f"{example.reproduce}; y = J;", files=staged).values[0].item()
    assert f"{again:.7g}" == example.actual != example.expected
    assert example.reproduce in feedback_text(result)
    assert from_json(to_json(result)) == result


def test_a_students_text_cannot_steer_the_terminal(runner):
    result = check(runner, spoilt("predict.m", " p = sig", ' error("%s", "\\033[2J"); p = sig'))
    assert "[2J" in feedback_text(result)
    assert "\033" not in feedback_text(result)
