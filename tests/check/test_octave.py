from dataclasses import replace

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
    assert check(runner, spoilt("predict.m", "0.5;", "min(0.5, inf(size(X), 1));")).score == 100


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
        ("table(X)", "needs_matlab"),
        ("qammod(X, 4)", "needs_package"),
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


def test_work_whose_result_is_lost_is_wrong_not_unattempted(runner):
    misspelt = spoilt("sigmoid.m", " g = 1", " g = zeros(size(z));\n G = 1")
    part = check(runner, misspelt).parts[0]
    assert (part.status, part.counterexample.actual) == ("fail", "0")
    starter = "function g = sigmoid(z)\n%{\n1 / z\n%}\ng = 0; % 1 / z\ndisp('to-do')"
    assert check(runner, {"sigmoid.m": starter}).parts[0].status == "not_attempted"
    marked = "function g = sigmoid(z)\n% YOUR CODE HERE\n% ======\ng = 0 * z;"
    assert check(runner, {"sigmoid.m": marked}).parts[0].status == "not_attempted"


@pytest.mark.parametrize("wrapped", ["{g}", "num2cell(g)"])
def test_the_right_numbers_in_a_cell_are_wrong(runner, wrapped):
    part = check(runner, spoilt("sigmoid.m", "\nend", f"\ng = {wrapped};\nend")).parts[0]
    assert "on 9 of 9 cases. Here it is a 1x1 cell, not a single number" in part.message


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "returned",
    ["{1:1e5}", "struct('a', 1:1e5)", "feval(@(a) @() a, 1:1e5)", "1e308 * z", "sparse(z * i)"],
)
def test_an_odd_result_is_told_briefly(runner, returned):
    part = check(runner, spoilt("sigmoid.m", "\nend", f"\ng = {returned};\nend")).parts[0]
    assert part.status == "fail"
    assert len(part.counterexample.actual) < 80


def test_of_a_long_result_the_wrong_stretch_is_shown(runner):
    code = "function x = emailFeatures(w)\n x = zeros(1899, 1); x(w) = 1; x(1000) = 7;"
    result = check(runner, {"emailFeatures.m": code}, "ex6")
    assert "first 999 elements, [7;" in parts(result, "emailFeatures")[0].counterexample.actual


def test_very_long_code_is_read(runner):
    long_lines = {"sigmoid.m": f"{OCTAVE['sigmoid.m']}\n{'a' * 10**6} {'.' * 10**5}", "a.txt": ""}
    assert check(runner, OCTAVE | long_lines).score == 100


def test_nothing_is_concluded_from_calls_that_were_never_made(runner):
    stops = " if iscolumn(z) && !isscalar(z), builtin('quit'); end\n g = 1"
    part = check(runner, spoilt("sigmoid.m", " g = 1", stops)).parts[0]
    assert (part.status, part.mistake) == ("error", None)
    assert ";" in part.counterexample.inputs["z"]


def test_an_edge_case_that_costs_nothing_still_gets_its_hint(runner):
    files = spoilt("predict.m", ">=", ">")
    (strict,), (lenient,) = (
        parts(check(runner, files, strict=s), "predict") for s in (True, False)
    )
    assert strict.mistake.message in lenient.notes[0].message


def test_an_empty_file_is_called_empty(runner):
    assert (
        check(runner, {"sigmoid.m": "% to do\n"}).parts[0].message == "sigmoid.m has no code in it"
    )


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("1 + exp", "1 +\u00a0exp", "line 2 has U+00A0 (no-break space). Type an ordinary space"),
        ("-z", "\u2212z", "U+2212 (minus sign). Type - in its place"),
        ("z));", "z\u2019));", "(right single quotation mark). Type ' in its place"),
        (
            "z));",
            "z)); % \u00e9\n x = '\u00e9'\uff1b",
            "line 3 has U+FF1B (fullwidth semicolon). Type ;",
        ),
        ("function g", "function index", "has not been given a value"),
        ("function g", "function area", "has not been given a value"),
        (" g = 1", " sum = sum + 1; g = 1", "sum has not been given a value"),
    ],
)
def test_a_puzzling_error_is_given_its_cause(runner, old, new, told):
    assert told in check(runner, spoilt("sigmoid.m", old, new)).parts[0].message


def test_a_result_that_differs_between_octaves_is_the_same_here(runner):
    agreed = """assert(corr([1 2 4], [2 4 8]), 1, 1e-9); assert(dec2bin(2.5), '10');
      assert(mean('ab'), 97.5); assert(mean(zeros(0, 2)), [NaN NaN]); assert(mode([]), NaN);
      assert(median([]), NaN); assert(median(uint8([200 100])), uint8(150));
      assert(var(uint8([1 3])), 2); assert(std([true false]) > 0.7);"""
    assert check(runner, spoilt("sigmoid.m", " g = 1", f"{agreed} g = 1")).score == 100


def test_a_long_input_is_shown_in_part_and_kept_whole(runner):
    result = check(runner, spoilt("sigmoid.m", "-z", "z"))
    numbers = f"[{' '.join(f'{n / 7}' for n in range(500))}]"
    example = replace(result.parts[0].counterexample, inputs={"z": numbers}, reproduce=numbers)
    parts = [replace(result.parts[0], counterexample=example)] * 2
    text = feedback_text(replace(result, parts=parts))
    assert len(text) < 2000
    assert "z = [0.0 0.14285714285714285 " in text
    assert f"... ({len(numbers):,} characters in all)" in text


def test_a_mean_of_no_rows_that_raises_no_error_is_the_same_here(runner):
    counted = "z = z + 2 - sum(isnan(mean(zeros(0, 2)))); g = 1"
    assert check(runner, spoilt("sigmoid.m", " g = 1", counted)).score == 100
