"""What differs between the languages, or never runs, without any fault in the translation."""

import pytest

from pyported.migrate.translate.draft import Draft
from tests.migrate.folders import migrate, write

BRANCHES = """v = [3 1 2];
if numel(v) ~= 3
  disp('wrong length');
elseif v(1) < v(2)
  w = 2 * v
else
  w = v + 1
end
"""
SLOPE = """x = [0.3 0.7 1.1];
h = [1e-11 1e-11];
y = exp(x);
slope = (exp(x + h(1)) - y) / h(1);
fprintf('%.9f\\n', slope(1));
"""
FILES = {
    "counted.m": "v = [4 5];\nfor i = 1:2\n  for j = i + 1:2\n    v(j) = v(i);\n  end\nend\n",
    "timed.m": "tic;\nid = tic;\nx = sum(1:9);\nspent = toc(id)\ntoc\n",
    "sections.m": "6 * 7;\n%% Next\nx = ans + 1;\n",
    "branches.m": BRANCHES,
    "wrong_branch.m": BRANCHES,
    "slope.m": SLOPE,
    "wrong_slope.m": SLOPE,
    "tiny.m": "v = [2.3 4.1];\nE = 1.6e-19 * v;\n",
    "uncalled.m": "f = @(x) exp(sin(x + 1));\nv = [1 2];\n",
    "wrong_helper.m": "function y = wrong_helper()\ny = 1;\nfunction z = idle(x)\nz = 2 * x;\n",
    "caught.m": "function y = caught()\ntry\n  y = 2;\ncatch\n  y = -1;\nend\nend\n",
    "handled.m": "try\n  error('no');\ncatch e\n  disp(e.message);\nend\nx = 1;\n",
    "idle_loop.m": "n = 4;\nwhile (mod(n, 2) == 1 && n > 90), n = n + 3; end\n",
    "wrong_loop.m": "n = 4;\nwhile n > 90\n  n = n - 3;\nend\n",
    "redrawn.m": "function redrawn()\nshow(1);\nshow(2);\nfunction show(a)\nplot(a * (1:3));\n",
    "left_early.m": "x = 3;\n%% Test\nif x > 2\n  y = 1\n  return\nend\n%% Rest\ny = 2\n",
    "nested.m": "x = 3;\nif x > 50\n  x = 1;\n  if x > 9\n    x = 2;\n  end\nend\n",
    "padded.m": "t = 0:0.5:2;\nn = numel(t);\nif t(n) < -7\n  t(n + 1) = 9;\nend\n",
    "listed.m": "v = [1 2; 3 5] * [1; 2];\nfprintf('at %g and %g\\n', v);\n",
    "written.m": "fid = fopen('a.txt', 'w');\nfprintf(fid, 'a');\nfclose(fid);\n",
    "helped.m": "help sin\nx = sin(1)\n",
    "chosen.m": "k = menu('Shape', 'ring', 'box');\nif k == 1\n  a = 3\nelse\n  a = 4\nend\n",
    "response.m": "b = [1 4 6 4 1] / 53;\nfreqz(b, [1 -0.4]);\n",
    "wrong_response.m": "b = [1 4 6 4 1] / 53;\nfreqz(b, [1 -0.4]);\n",
    "saved.m": "a = 1;\nb = [1 2];\nsave all.mat\nclear\nload all.mat\nc = a + b;\n",
    "rate.m": "function d = rate(x)\n% rate([0.31 0.72 1.13])\n"
    "d = ((x + 1e-4) .^ 3 / 7 - x .^ 3 / 7) / 1e-4;\n",
    "stepped.m": "h = 1;\ntotal = sum(0:h:4);\n",
}
# Edits of the translations: two that only round in another way, and some faults.
EDITS = {
    "slope": ("np.exp(x + h[0])", "np.exp(x) * np.exp(h[0]) * (1 + 4e-16)"),
    "wrong_slope": ("np.exp(x + h[0])", "np.exp(x + 2 * h[0])"),
    "wrong_branch": ("2 * v", "3 * v"),
    "wrong_helper": ("2 * x", "3 * x"),
    "wrong_loop": ("3", "2"),
    "rate": ("x ** 3 / 7", "x ** 3 * (1 / 7)"),
    "wrong_response": ("-0.4", "-0.41"),
    "tiny": ("1.6e-19", "3e-19"),
}


@pytest.fixture(scope="module")
def items(runner, tmp_path_factory):
    def edited(draft, name, text=Draft._text):
        old, new = EDITS.get(name, ("", ""))
        assert old in text(draft, name)
        return text(draft, name).replace(old, new)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Draft, "_text", edited)
        return migrate(runner, tmp_path_factory.mktemp("alarms"), FILES)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("counted", ""),
        ("handled", ""),
        ("written", ""),
        ("helped", "help is left out"),
        ("chosen", ""),
        ("left_early", "2 lines ran only when forced to"),
        ("nested", "3 lines ran only when forced to"),
        ("padded", "2 lines ran only when forced to"),
        ("listed", ""),
        ("timed", "a clock"),
        ("branches", "3 lines ran only when forced to"),
        ("slope", "rounding decides them: slope, some printed numbers"),
        ("response", ""),
        ("saved", ""),
        ("rate", ""),
        ("uncalled", ""),
        ("redrawn", ""),
        ("idle_loop", "1 line ran only when forced to"),
        ("caught", "1 line ran only when forced to"),
    ],
)
def test_no_false_alarm(items, name, note):
    verdict = items[name].verdict
    assert verdict.status == "verified", verdict
    assert note in " ".join(each.message for each in verdict.notes)


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("wrong_response", "differs"),
        ("wrong_branch", "unchecked"),
        ("wrong_helper", "unchecked"),
        ("wrong_loop", "unchecked"),
        ("wrong_slope", "differs"),
        ("tiny", "differs"),
    ],
)
def test_a_fault_in_the_same_place_is_not_verified(items, name, status):
    assert items[name].verdict.status == status, items[name].verdict


def test_noting_a_section_leaves_ans_alone(items):
    assert items["sections"].recordings[0].trial.expected.sections[-1]["x"] == 43


def test_a_run_with_a_changed_constant_is_a_recorded_test(items, tmp_path):
    first, changed = items["stepped"].recordings
    write(tmp_path, {"stepped.py": "h = 1\ntotal = sum(range(0, 5, int(h)))\n"})
    assert first.difference(tmp_path) == ""
    assert changed.difference(tmp_path).startswith("total is 4.5 in Octave")
