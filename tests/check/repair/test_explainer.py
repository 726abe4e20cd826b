"""Repairs, conditions and smaller counterexamples, through the checker."""

import re
from dataclasses import replace

import numpy as np
import pytest

from pyported.assignments import Assignment, Case, Function, Mistake, Part, Row
from pyported.check import Checker, Submission
from pyported.check.repair.borrowed import LINE, Borrowed, Pieces
from pyported.check.repair.repairer import Repairer
from pyported.check.repair.search import Search
from pyported.course import open_assignment
from pyported.report.terminal import feedback_text

OCTAVE = """function s = above(v, limit)
  s = 0;
  for secret = 1:numel(v)
    if v(secret) > limit
      s = s + v(secret)^2;
    end
  end
end
"""
PYTHON = """def above(v, limit):
    s = 0
    for k in range(len(v)):
        if v[k] > limit:
            s = s + v[k] ** 2
    return s
"""
RIGHT = {".m": OCTAVE.replace("secret", "k"), ".py": PYTHON}


def cases(rng):
    for size in [*range(1, 7)] * 2:
        v = rng.integers(1, 9, size).astype(float)
        yield Case(Row(v), float(rng.choice([v[0], v[-1] - 1, 0])))


def make_checker(runner, folder, cases=cases, **settings):
    (folder / "solutions").mkdir()
    (folder / "solutions/above.m").write_text(OCTAVE)
    function = Function("s = above(v, limit)", cases, [Part("above", 10)], **settings)
    return Checker(Assignment(2, "a", [function], folder=folder), runner, explains=True)


@pytest.fixture(scope="module")
def checker(runner, tmp_path_factory):
    return make_checker(runner, tmp_path_factory.mktemp("above"))


def check(checker, text, suffix):
    return checker.check(Submission({f"above{suffix}": text.encode()}))


def notes(verdict, kind):
    return [note.message for note in verdict.notes if note.kind == kind]


@pytest.mark.parametrize(
    ("suffix", "slips", "told"),
    [
        (".m", {">": ">="}, "at line 4, check a comparison"),
        (".m", {"1:numel(v)": "2:numel(v)"}, "at line 3, check an index or a bound"),
        (".m", {"  s = 0;\n": ""}, "at line 2, check whether a line is missing"),
        (".m", {"s + v": "s - v", "> limit": "> limt"}, "at line 4, check how a name is spelt;"),
        (".m", {"    end\n": "", "  end\nend": "  end\nendfunction"}, "at line 5, check that each"),
        (".m", {"numel(v)": "numel(v"}, "at line 3, check the brackets"),
        (".m", {"function": ">> above(1, 2)\nfunction"}, "at line 1, check the text outside"),
        (
            ".m",
            {"  s = 0;\n": "", "s = ": "sum = ", "s + ": "sum + "},
            "at line 2, check whether a",
        ),
        (".py", {"limit:": "limit", "** 2": "** 3"}, "at line 4, check the syntax; at line 5"),
        (".py", {"            s =": "        s ="}, "at line 5, check which block"),
        (".py", {"return s": "print(s)"}, "at line 6, check what is returned"),
        (".py", {"    return": "        return"}, "at line 6, check which block"),
        (".py", {"return s": "return s + 1", ">": ">=", "\n": "\r\n"}, "at line 4, check a comp"),
    ],
)
def test_a_slip_is_found_and_its_repair_earns_the_points(checker, suffix, slips, told):
    text = RIGHT[suffix]
    for right, wrong in slips.items():
        text = text.replace(right, wrong)
    result = check(checker, text, suffix)
    [verdict] = result.parts
    assert result.score == 0
    assert told in notes(verdict, "slip")[0]
    repair, lines = verdict.repair, text.splitlines()
    before = repair.before.split("\n")
    assert lines[repair.line - 1 :][: len(before)] == before
    lines[repair.line - 1 : repair.line - 1 + len(before)] = repair.after.split("\n")
    assert check(checker, "\n".join(lines), suffix).score == 10


def test_the_references_expression_reaches_staff_in_the_students_names_and_never_feedback(checker):
    result = check(checker, RIGHT[".m"].replace("v(k)^2", "v(k)"), ".m")
    assert result.parts[0].repair.after.strip() == "s = s + v(k) ^ 2;"
    assert "line 5" in feedback_text(result)
    assert "^" not in feedback_text(result)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".py", "def above(v, limit):\n s, k = 0, 0\n while k < len(v):\n"
         "  s += (v[k] > limit) * v[k] ** 2\n  k += 2\n return s\n"),
        (".m", "function s = above(v, limit)\ns = 0; k = 1;\nwhile k <= numel(v)\n"
         "s += (v(k) > limit) * v(k)^2;\nk += 2;\nend\n"),
    ],
)  # fmt: skip
def test_endless_candidates_do_not_end_the_search(checker, suffix, text):
    assert check(checker, text, suffix).parts[0].repair.summary == "`2` to `1`"


def test_the_students_method_is_not_replaced(checker):
    [verdict] = check(checker, "def above(v, limit):\n    return v[0] + limit\n", ".py").parts
    assert verdict.status == "fail"
    assert verdict.repair is None


def test_a_repair_that_fits_only_the_graded_cases_is_refused(runner, tmp_path):
    drawn = []

    def first_without_ties(rng):
        drawn.append(rng)
        return [Case(Row([1.0, k + 1.0]), float(k + (len(drawn) > 1))) for k in range(1, 9)]

    checker = make_checker(runner, tmp_path, first_without_ties)
    # `<` to `>=` would pass the graded cases.
    repair = check(checker, PYTHON.replace("v[k] > limit", "v[k] < limit"), ".py").parts[0].repair
    assert repair.summary == "`<` to `>`"


def test_without_a_repair_it_says_when_the_answer_fails(checker):
    text = (
        "def above(v, limit):\n"
        "    pairs = eval('v.reshape(-1, 2)')  # where no edit reaches\n"
        "    return sum(x * x for pair in pairs for x in pair if x > limit)\n"
    )
    [verdict] = check(checker, text, ".py").parts
    assert verdict.repair is None
    assert notes(verdict, "condition")[0].endswith("only when v has an odd number of elements.")


def test_answers_that_differ_in_layout_are_searched_once(checker, monkeypatch):
    slips = {".py": ("** 2", "** 4"), ".m": ("^2", "^4")}
    for suffix, slip in slips.items():
        assert check(checker, RIGHT[suffix].replace(*slip), suffix).parts[0].repair
    monkeypatch.delattr(Search, "repair")
    for suffix, remark in (".py", "#"), (".m", "%"):
        text = re.sub("(4;?)", rf"\1 {remark} mine", RIGHT[suffix].replace(*slips[suffix]))
        text = f"{remark} By me\n" + text.replace("s + ", "s+")
        [verdict] = check(checker, text, suffix).parts
        assert (verdict.repair.line, verdict.repair.after.endswith("mine")) == (6, True)
        assert "at line 6" in notes(verdict, "slip")[0]


def test_an_explanation_is_reused_unless_code_that_runs_differs(checker, monkeypatch):
    text = "{}\ndef above(v, limit):\n return sum(v[v >= limit] ** power())\n"
    text += "def power():\n return {}\ndef idle():\n return {}\n"
    first = check(checker, text.format("# Ann", 2, 0), ".py").parts[0]
    monkeypatch.delattr(Repairer, "prover")
    assert check(checker, text.format("# Bo", 2, 1), ".py").parts[0] == first
    with pytest.warns(UserWarning, match="prover"):
        check(checker, text.format("# Cy", "1 + 1", 0), ".py")


def test_a_fault_in_the_search_costs_no_grade(checker, monkeypatch):
    monkeypatch.delattr(Search, "repair")
    with pytest.warns(UserWarning, match="the search for a cause failed"):
        assert check(checker, PYTHON.replace("** 2", "** 5"), ".py").parts[0].status == "fail"


def test_a_repair_is_proven_on_one_element_too(runner, tmp_path):
    def without_one_element(rng):
        return [Case(Row(rng.uniform(1, 9, size)), 0.5) for size in (0, 3, 4, 5, 6, 7)]

    checker = make_checker(runner, tmp_path, without_one_element)
    # To mend the power would pass every case that the generator can draw.
    text = "def above(v, limit):\n    return sum(v ** 3) * (str(len(v)) != chr(49 * len(v)))\n"
    assert check(checker, text.replace("** 3", "** 2"), ".py").score == 10
    repair = check(checker, text, ".py").parts[0].repair
    assert repair.summary.count(" to ") == 2


def test_a_term_that_is_left_out_is_added(runner):
    text = """function [J, grad] = cofiCostFunc(params, Y, R, users, movies, features, lambda)
  X = reshape(params(1:movies * features), movies, features);
  Theta = reshape(params(movies * features + 1:end), users, features);
  miss = R .* (X * Theta' - Y);
  J = sum(miss(:) .^ 2) / 2;
  grad = [reshape(miss * Theta, [], 1); reshape(miss' * X, [], 1)] + lambda * params(:);
"""
    [verdict] = [each for each in unlisted(runner, "ex8", "cofiCostFunc", text) if each.repair]
    assert notes(verdict, "slip")[0].endswith("at line 5, check whether a term is missing.")


def test_one_repair_serves_every_part_that_its_error_stops(runner):
    text = """function [J, grad] = costFunctionReg(theta, X, y, lambda)
  n = numel(theta);
  h = sigmoid(X * theta);
  keep = (1:10)' > 1;
  J = mean(-y .* log(h) - (1 - y) .* log(1 - h)) + lambda * sumsq(keep .* theta) / (2 * numel(y));
  grad = (X' * (h - y) + lambda * keep .* theta) / numel(y);
"""
    verdicts = unlisted(runner, "ex2", "costFunctionReg", text)
    assert [each.repair.summary for each in verdicts] == ["`10` to `n`"] * 2


def unlisted(runner, exercise, name, text):
    """The verdicts on one function of the built-in course, with its catalogue turned off."""
    assignment = open_assignment(exercise)
    functions = [replace(each, mistakes=()) for each in assignment.functions]
    checker = Checker(replace(assignment, functions=functions), runner, explains=True)
    parts = checker.check(Submission({f"{name}.m": text.encode()})).parts
    return [part for part in parts if part.function == name]


def test_a_long_counterexample_is_shrunk_and_still_true(runner, tmp_path):
    def long_cases(rng):
        return [Case(Row(rng.uniform(1, 9, size)), 0.5) for size in (2, 20, 30, 31, 40)]

    checker = make_checker(runner, tmp_path, long_cases)
    text = "def above(v, limit):\n    return (v[0] * v[0] + v[1] * v[1])\n"
    [verdict] = check(checker, text, ".py").parts
    example = verdict.counterexample
    v = [float(x) for x in example.inputs["v"].partition("[")[2].partition("]")[0].split(",")]
    assert len(v) == 3
    assert float(example.expected) == pytest.approx(sum(x * x for x in v))
    assert float(example.actual) == pytest.approx(v[0] ** 2 + v[1] ** 2)
    assert "4 of 5 cases" in verdict.message


def test_a_shrunk_counterexample_keeps_the_key_in_its_list(runner, tmp_path):
    def keyed_cases(rng):
        lists = [np.sort(rng.uniform(1, 99, size)) for size in (19, 20, 30, 31)]
        return [Case(Row(v), float(v[-2])) for v in lists]

    checker = make_checker(runner, tmp_path, keyed_cases)
    [verdict] = check(checker, "def above(v, limit):\n    return -1\n", ".py").parts
    inputs = verdict.counterexample.inputs
    v = [float(x) for x in inputs["v"].partition("[")[2].partition("]")[0].split(",")]
    assert len(v) < 19
    assert float(inputs["limit"]) in v


def test_passes_and_listed_mistakes_start_no_search(runner, tmp_path):
    at_least = Mistake("at_least", "Leave out the limit.", lambda v, limit: sum(v[v >= limit] ** 2))
    checker = make_checker(runner, tmp_path, mistakes=[at_least])
    assert check(checker, PYTHON, ".py").score == 10
    assert check(checker, PYTHON.replace(">", ">="), ".py").parts[0].mistake.id == "at_least"
    assert "_explainer" not in vars(checker)


def test_a_script_is_repaired_too(runner, tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions/disc.m").write_text("area = pi * r.^2;\n")
    function = Function("area = disc(r)", lambda rng: [], [Part("disc", 1)], script=True)
    function = replace(function, cases=lambda rng: [Case(Row(rng.random(3))) for _ in range(2)])
    checker = Checker(Assignment(2, "a", [function], folder=tmp_path), runner, explains=True)
    [verdict] = checker.check(Submission({"disc.m": b"square = r^2;\narea = pi * square;"})).parts
    assert (verdict.repair.line, verdict.repair.summary) == (1, "`^` to `.^`")


def test_a_task_with_no_inputs_gets_no_repair_as_a_wrong_one_may_pass(runner, tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions/tank.m").write_text("r = 2.5; h = 4;\nvol = pi * r^2 * h;\n")
    function = Function("vol = tank()", lambda rng: [Case()], [Part("tank", 1)], script=True)
    checker = Checker(Assignment(2, "a", [function], folder=tmp_path), runner, explains=True)
    answer = b"r = 2.5; h = 4;\nvol = pi * r*2 * h;"  # h = 5 would give the right number
    [verdict] = checker.check(Submission({"tank.m": answer})).parts
    assert (verdict.status, verdict.repair) == ("fail", None)


def test_a_size_that_suits_only_the_courses_data_is_found_under_a_rule(runner):
    text = """function all_theta = oneVsAll(X, y, num_labels, lambda)
  [m, n] = size(X);
  X = [ones(m, 1), X];
  for c = 1:10
    cost = @(t) lrCostFunction(t, X, y == c, lambda);
    all_theta(c, :) = fmincg(cost, zeros(n + 1, 1), optimset('GradObj', 'on', 'MaxIter', 50));
  end
"""
    [verdict] = unlisted(runner, "ex3", "oneVsAll", text)
    assert (verdict.repair.line, verdict.repair.summary) == (4, "`10` to `num_labels`")


def test_the_references_line_never_overwrites_the_students_result():
    pieces = Pieces(((LINE, "s = a > b;"), (LINE, "s = s / b;")), ("a", "b", "s"), ("a", "b", "s"))
    borrowed = Borrowed(pieces, ["x", "y", "out"], ["x", "y", "out"], frozenset())
    assert borrowed.lines(is_last=True) == ["out = out / y;"]
