"""Each status, reached from a small folder."""

import numpy as np
import pytest

from pyported.migrate.translate.draft import Draft
from tests.migrate.folders import migrate, names_of

FILES = {
    "scaled.m": "function y = scaled(x, k)\ny = k * x + 1;\nend\n",
    "centre.m": "function c = centre(X)\nc = mean(X);\nend\n",
    "evaluated.m": "function y = evaluated(x)\n% Note\neval(['y = ' num2str(x(1)) ';']);\nend\n",
    "doubled.m": "function y = doubled(x)\ny = 2 * evaluated(x);\nend\n",
    "broken.m": "function y = broken(x)\ny = (x + ;\nend\n",
    "blank.m": """function J = blank(x)
J = 0;
% ===== YOUR CODE HERE =====
% Instructions: add up x.

% ==========================
end
""",
    "rare.m": """function y = rare(x)
y = sum(x);
for k = 1:double(abs(y ^ 2 - 12345.678) < 1e-3)
  y = -1;
end
end
""",
    "onRare.m": "function y = onRare(x)\ny = rare(x) / 2;\nend\n",
    "onBlank.m": "function y = onBlank(x)\ny = blank(x) + x;\nend\n",
    "guarded.m": """function y = guarded(x, n)
if nargin < 2
  n = 2;
end
if n < 0
  error('n must not be negative');
end
y = x .^ n;
end
""",
    "slope.m": "function d = slope(f, x)\nd = (f(x + 0.5) - f(x)) / 0.5;\nend\n",
    "noisy.m": "function y = noisy(x)\np = randperm(numel(x));\ny = x(p) + randn(size(x));\nend\n",
    "driver.m": """x = [0.3; -1.7; 2.2; 4.1];
a = 1.5;
scaled(x, 2.5); centre([1.5 2.5 0.1; 3.2 4.4 7.3; 0.6 -2.1 5.5; 9.1 0.2 0.4]);
doubled(x); onBlank(x); onRare(x); guarded(x, 3); noisy(x);
slope(@(t) a * t ^ 2, 0.7);
""",
}


@pytest.fixture(scope="module")
def items(runner, tmp_path_factory):
    return migrate(runner, tmp_path_factory.mktemp("verdicts"), FILES)


def test_verified_means_fresh_and_edge_inputs_too(items):
    labels = [recording.label for recording in items["scaled"].recordings]
    assert items["scaled"].verdict.status == "verified"
    assert {"given", "fresh", "a size of 1", "a NaN in x"} <= set(labels)
    assert items["scaled"].verdict.inputs == len(labels)


def test_a_mean_that_turns_on_one_row_refuses_it_and_says_so(items):
    verdict, names = items["centre"].verdict, names_of(items["centre"].python)
    assert verdict.status == "verified"
    assert any("X must have several rows" in note.message for note in verdict.notes)
    with pytest.raises(AssertionError, match="several rows"):
        names["centre"](np.ones((1, 3)))


def test_refusals_name_the_line(items):
    assert [
        (items[name].verdict.status, items[name].verdict.line) for name in ("evaluated", "broken")
    ] == [("refused", 3), ("refused", 2)]
    assert "eval" in items["evaluated"].verdict.reason
    assert "raise NotImplementedError" in items["evaluated"].python


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("blank", "untouched skeleton"),
        ("rare", "1 line never ran, first `y = -1"),
        ("doubled", "could not be translated: evaluated"),
        ("onBlank", "calls blank (unchecked)"),
        ("driver", "could not be translated: evaluated"),
    ],
)
def test_unchecked_says_why(items, name, reason):
    assert items[name].verdict.status == "unchecked"
    assert reason in items[name].verdict.reason


def test_a_caller_is_told_of_lines_that_never_ran_below_it(items):
    assert ("rests_on", "it calls rare (unchecked)") in items["onRare"].verdict.notes


def test_inputs_are_found_for_defaults_and_guards(items):
    assert items["guarded"].verdict.status == "verified"
    trials = [recording.trial for recording in items["guarded"].recordings]
    assert any(trial.expected.deliberate for trial in trials)
    assert any(len(trial.args) == 1 for trial in trials)


def test_handles_and_random_draws(items):
    assert [items[name].verdict.status for name in ("slope", "noisy")] == ["verified"] * 2
    assert [note.kind for note in items["noisy"].verdict.notes] == ["random"]


WRONG = {
    "constant": ("return np.abs(x) + 1e-5", "in Octave"),
    "only_traced": ("return np.abs(x) if len(x) > 1 else x * 0 - 1", "a size of 1"),
    "nan": ("return np.nan_to_num(np.abs(x))", "a NaN in x"),
    "other_type": ("return np.abs(np.real(x))", "complex numbers"),
    "changes": ("y = np.abs(x)\n    x[0] = 99\n    return y", "changes its argument"),
    "raises": ("return np.abs(x[99])", "IndexError"),
    "hangs": ("while len(x) == 1:\n        pass\n    return np.abs(x)", "no end after"),
}


def test_wrong_translations_differ(runner, tmp_path, monkeypatch):
    wrong = {
        f"f_{name}": f"import numpy as np\ndef f_{name}(x):\n    {body}\n"
        for name, (body, _) in WRONG.items()
    }
    right = Draft._text
    monkeypatch.setattr(Draft, "_text", lambda self, name: wrong.get(name) or right(self, name))
    monkeypatch.setattr("pyported.migrate.pipeline._MOST_RETRACINGS", 0)
    files = {f"{name}.m": f"function y = {name}(x)\ny = abs(x);\nend\n" for name in wrong}
    files["driver.m"] = "".join(f"{name}([0.3; -1.7; 2.2]);\n" for name in wrong)
    items = migrate(runner, tmp_path, files)
    for name, (_, reason) in WRONG.items():
        verdict = items[f"f_{name}"].verdict
        assert (verdict.status, reason in verdict.reason) == ("differs", True), verdict
        assert verdict.input.startswith(f"f_{name}(")


@pytest.mark.parametrize("is_slow", [False, True])
def test_inputs_that_rounding_decides_are_left_out(runner, tmp_path, monkeypatch, is_slow):
    monkeypatch.setattr("pyported.migrate.verify.excuses._is_slow", lambda item: is_slow)
    monkeypatch.setattr(Draft, "_text", lambda self, name: "def chaos(x):\n    return x\n")
    chaos = "function x = chaos(x)\nfor k = 1:200\n  x = sin(40 * x);\nend\nend\n"
    files = {"chaos.m": chaos, "go.m": "chaos([0.31; 0.47]);\n"}
    verdict = migrate(runner, tmp_path, files)["chaos"].verdict
    assert verdict.status != "verified"
    assert any(note.kind == "rounding" for note in verdict.notes)


def test_a_small_wobble_does_not_excuse_a_large_difference(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(Draft, "_text", lambda self, name: "def rough(x):\n    return x + 1\n")
    rough = "function y = rough(x)\ny = x + 1e-4 * sin(1e17 * x);\nend\n"
    files = {"rough.m": rough, "go.m": "rough([0.31; 0.47]);\n"}
    verdict = migrate(runner, tmp_path, files)["rough"].verdict
    assert (verdict.status, verdict.notes) == ("differs", ())
    assert "edge case" not in verdict.reason


def test_a_costly_function_gets_few_inputs_and_says_so(runner, tmp_path, monkeypatch):
    monkeypatch.setattr("pyported.migrate.verify.inputs.function_inputs._COSTLY_SECONDS", -1)
    files = {"twice.m": "function y = twice(x)\ny = 2 * x;\nend\n", "go.m": "twice([1 2 3]);"}
    verdict = migrate(runner, tmp_path, files)["twice"].verdict
    assert verdict.status == "verified" and "2 fresh, 2 edge" in verdict.reason
    assert "costly" in [note.kind for note in verdict.notes]


def test_a_function_too_slow_to_nudge_is_never_verified(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(Draft, "_text", lambda self, name: "def rough(x):\n    return x + 1\n")
    for limit in "_SLOW_SECONDS", "_NUDGING_SECONDS":
        monkeypatch.setattr(f"pyported.migrate.verify.excuses.{limit}", -1)
    rough = "function y = rough(x)\ny = x + 1e-4 * sin(1e17 * x);\nend\n"
    files = {"rough.m": rough, "go.m": "rough([0.31; 0.47]);\n"}
    verdict = migrate(runner, tmp_path, files)["rough"].verdict
    assert verdict.status == "unchecked" and "too slow" in verdict.reason


def test_tiny_results_are_not_passed_as_zero(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(Draft, "_text", lambda self, name: "def energy(v):\n    return 3e-19 * v\n")
    files = {
        "energy.m": "function E = energy(v)\nE = 1.6e-19 * v;\nend\n",
        "go.m": "energy(2.3);\n",
    }
    assert migrate(runner, tmp_path, files)["energy"].verdict.status != "verified"


# Faults that people have reported in other translators and in ports by hand.
REPORTED = {
    "x = [3,4;5,6]; r = x(2,:);": [5, 6],
    "v = [7,8,9]; r = v(1);": [7],
    "v = [7,8,9]; r = v(2:end);": [8, 9],
    "r = zeros(3,2); r(1:2,:) = 4;": [4, 4, 4, 4, 0, 0],
    "r = repmat([1,2],2,1);": [1, 2, 1, 2],
    "r = twice(3);\nfunction r = twice(u)\nr = 2*u;": [6],
    "A = [1,2,3,4]; r = zeros(1,4); r(:,1:3) = A(:,2:4);": [2, 3, 4, 0],
    "r = std([2,4,9]);": [13**0.5],
    "r = reshape(1:6,2,3);": [1, 3, 5, 2, 4, 6],
    "r = round([0.5,2.5,-2.5]);": [1, 3, -3],
    "d = [1,1;1,2]*[1;2]-[2;3]; r = d'*d/4;": [1.25],
}


@pytest.mark.parity
def test_reported_faults(runner, tmp_path):
    files = {f"f{k}.m": f"function r = f{k}()\n{body}\n" for k, body in enumerate(REPORTED)}
    items = migrate(runner, tmp_path, files)
    for k, expected in enumerate(REPORTED.values()):
        assert items[f"f{k}"].verdict.status == "verified", items[f"f{k}"].verdict
        [recording] = items[f"f{k}"].recordings
        assert recording.trial.expected.outputs[0].ravel() == pytest.approx(expected)


def test_a_root_that_was_only_seen_real_refuses_a_negative_number(runner, tmp_path):
    files = {"root.m": "function y = root(n)\ny = sqrt(n);\nend\n", "driver.m": "root(9);\n"}
    root = migrate(runner, tmp_path, files)["root"]
    assert root.verdict.status == "verified"
    names = names_of(root.python)
    with pytest.raises(ArithmeticError, match="complex"):
        names["root"](-9)


def test_a_range_that_ends_below_one_stays_empty(runner, tmp_path):
    files = {
        "head.m": "function y = head(x, n, d)\ny = x(1:n - d);\nend\n",
        "driver.m": "head([0.5; 1.5; 2.5; 3.5], 4, 1);\n",
    }
    names = names_of(migrate(runner, tmp_path, files)["head"].python)
    assert len(names["head"](np.ones(4), 2, 3)) == 0


def test_a_vector_parameter_that_the_driver_also_gives_a_number_takes_one(runner, tmp_path):
    files = {
        "padded.m": "function y = padded(x)\ny = [ones(size(x, 1), 1), x];\n",
        "demo.m": "a = padded([1.5; 2; 3]);\nb = padded(2.5);\n",
    }
    namespace = names_of(migrate(runner, tmp_path, files)["padded"].python)
    assert namespace["padded"](2.5).ravel().tolist() == [1, 2.5]


def test_a_complex_output_of_a_handle_is_not_stored_as_its_real_part(runner, tmp_path):
    files = {
        "both.m": "function v = both(f)\nv = zeros(1, 2);\n[v(1), v(2)] = f(2);\nend\n",
        "go.m": "v = both(@(x) deal(x, 3 * x));\n",
    }
    both = names_of(migrate(runner, tmp_path, files)["both"].python)["both"]
    assert list(both(lambda x: (x, 0.5))) == [2, 0.5]
    with pytest.raises(TypeError, match="real numbers"):
        both(lambda x: (x, np.complex128(1j)))
