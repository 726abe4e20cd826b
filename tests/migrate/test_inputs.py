"""Inputs for files that no driver calls."""

import pytest

from pyported.migrate.model import MigratedFolder
from pyported.migrate.output.draft_driver import draft_driver
from pyported.migrate.trace.model import runs
from pyported.runners.shared import SharedRunner
from pyported.syntax import parse
from pyported.syntax.unparse import unparse
from tests.migrate.folders import migrate

FILES = {
    "root.m": """function x = root(f, a, b, tol)
if nargin < 4
  tol = 1e-6;
end
if f(a) * f(b) > 0
  error('no sign change');
end
while b - a > tol
  x = (a + b) / 2;
  if f(a) * f(x) <= 0
    b = x;
  else
    a = x;
  end
end
end
""",
    "days.m": """function d = days(year, month)
d = 31;
if month == 2 && mod(year, 400) == 0
  d = 29;
elseif month == 11
  d = 30;
end
end
""",
    "shown.m": """function y = shown(q)
% For example, shown([1.5 2; 3 4]) doubles a matrix.
y = 2 * q;
end
""",
    "outputs.m": """function [a, b] = outputs(x)
if nargout < 2
  a = sum(x);
else
  a = min(x);
  b = max(x);
end
end
""",
    "mirrored.m": "function yes = mirrored(text)\nyes = all(text == fliplr(text));\nend\n",
    "plane.m": "function f = plane(slope)\nf = @(x, y) slope * x - y;\nend\n",
    "logged.m": "function y = logged(x)\ny = 0;\nif log(x) < 3\n  y = x;\nend\nend\n",
    "picky.m": """function y = picky(key, k)
assert(sum(key) == 31.4159 && sum(key .^ 2) == 500);
y = key(k);
end
""",
    "rate.m": "function dy = rate(y)\nglobal k weights\ndy = -k * sum(weights(2:end)) * y;\nend\n",
    "lightness.m": "function y = lightness(name)\ny = max(imread(name)(:, :, 2)(:));\nend\n",
    "ends.m": "function y = ends(F, a, varargin)\ny = F(a, varargin{:});\nend\n",
    "joined.m": "function text = joined(parts)\ntext = strjoin(parts, '-');\nend\n",
    "greets.m": "function res = greets(n)\ntwice = 2 * n\nend\n",
    "spare.m": "function y = spare(x)\ny = x + 1;\nend\nfunction z = idle(x)\nz = 2 * x;\nend\n",
    "added.m": "function K = added(K, k, a, b)\nd = [2*a-1, 2*b];\nK(d, d) = K(d, d) + k;\nend\n",
    "pushed.m": "function y = pushed(t, p)\ny = p.gain * p.force(t / 2);\nend\n",
    "basis.m": "function y = basis(fs, x)\ny = fs{1}(x / 2) + fs{2}(x / 3);\nend\n",
    "later.m": "function y = later(v)\ny = v(numel(v) / 2 + 1:end);\nend\n",
    "pooled.m": "function y = pooled(w, X)\ny = sum(X(1, 2, 1:w, 2));\nend\n",
    "rule.m": """function w = rule(n)
if n == 1
  w = 2;
elseif n == 2
  w = [1 1];
elseif n == 3
  w = [5 8 5] / 9;
else
  disp('no such rule');
end
end
""",
    "asking.m": """n = input('How many? ');
if n > 40
  disp('too many');
else
  total = sum(1:n)
end
""",
}


@pytest.fixture(scope="module")
def items(runner, tmp_path_factory):
    return migrate(runner, tmp_path_factory.mktemp("inputs"), FILES)


def guesses(item):
    return [note.message for note in item.verdict.notes if note.kind == "guessed"]


@pytest.mark.parametrize(
    "name",
    """root days outputs mirrored logged rate lightness ends joined asking
    greets spare added pushed basis later pooled rule""".split(),
)
def test_guessed_inputs_reach_every_line_and_the_report_says_so(items, name):
    assert items[name].verdict.status == "verified", items[name].verdict
    assert len(guesses(items[name])) == 1


def test_steering_meets_two_conditions_at_once(items):
    outputs = {test.trial.expected.outputs[0].item() for test in items["days"].recordings}
    assert outputs == {29, 30, 31}


def test_a_returned_function_is_compared_by_its_values(items):
    assert items["plane"].verdict.status == "verified", items["plane"].verdict
    trial = items["plane"].recordings[0].trial
    assert trial.expected.outputs[0] == pytest.approx(trial.args[0] * 0.7 - 1.3)


def test_a_table_of_few_cases_is_translated_from_one_and_tested_on_the_others(items):
    assert "(untraced: 2 fresh" in items["rule"].verdict.reason


def test_each_list_of_answers_is_a_test(items):
    answers = [float(test.trial.answers[0]) for test in items["asking"].recordings]
    assert min(answers) <= 40 < max(answers)


def test_an_example_in_the_help_is_no_guess(items):
    assert (items["shown"].verdict.status, guesses(items["shown"])) == ("verified", [])
    assert items["shown"].recordings[0].trial.args[0].tolist() == [[1.5, 2], [3, 4]]


def test_a_function_that_accepts_no_guess_is_not_verified(items):
    assert items["picky"].verdict.status == "unchecked"
    assert "no guess ran (assert (sum (key) == 31.4159 && sum" in items["picky"].verdict.reason


def test_a_draft_driver_calls_it(items):
    [text] = draft_driver(MigratedFolder("", list(items.values()), {}, {})).values()
    *values, call = (node for node in parse(text).body if runs(node))
    assert [node.targets[0].id for node in values] == ["key", "k"]
    assert unparse(call).strip() == "picky(key, k);"


def test_a_global_variable_has_the_value_that_a_script_gives_it(runner, tmp_path):
    script = "global k weights\nk = 2; weights = [1 2 4];\nslope = rate(3);\n"
    items = migrate(runner, tmp_path, {"rate.m": FILES["rate.m"], "main.m": script})
    assert [item.verdict.status for item in items.values()] == ["verified", "verified"]
    trial = items["rate"].recordings[0].trial
    assert trial.expected.outputs[0] == pytest.approx(-12 * trial.args[0])


def test_callers_that_run_side_by_side_give_their_callee_the_same_inputs(runner, tmp_path):
    files = {
        "row.m": "function y = row(x)\n% Example:\n%   y = row(3)\ny = half([x, x]);\nend\n",
        "tall.m": "function y = tall(x)\n% Example:\n%   y = tall(5)\ny = half([x; x; x]);\nend\n",
        "half.m": "function y = half(x)\ny = x / 2;\nend\n",
    }
    with SharedRunner(lanes=2) as shared:
        both = [migrate(each, tmp_path, files)["half"] for each in (runner, shared)]
    serial, parallel = (
        [test.trial.args[0].tolist() for test in each.recordings if test.label == "given"]
        for each in both
    )
    assert serial == parallel and {len(x) for x in serial} >= {2, 3}
    assert both[0].python == both[1].python
    assert (both[1].verdict.status, both[1].verdict.notes) == ("verified", ())
