"""Scripts are compared by their variables, plots and printed text."""

import pytest

from pyported.migrate.translate.draft import Draft
from tests.migrate.folders import migrate

pytestmark = pytest.mark.parity

FIT = """%% Fit a line
clear all; close all; clc
data = load('points.txt');
x = data(:, 1); y = data(:, 2);
plot(x, y, 'rx', 'MarkerSize', 10);
xlabel('\\theta_0');
pause;

%% Train
start = rand(2, 1);
cost = @(t) sum((t(1) + t(2) * x - y) .^ 2);
[theta, J] = fminunc(cost, start, optimset('MaxIter', 100));
fprintf('Slope: %.3f\\n', theta(2));
hold on; plot(x, theta(1) + theta(2) * x); hold off

%% Residuals
plot(y - theta(1) - theta(2) * x);
"""
GALLERY = """t = linspace(0, 1, 5);
Z = t' * [1 2 4];
subplot(2, 2, 1); plot(t, Z, '--'); legend('a', 'b', 'c', 'Location', 'northwest'); grid on
subplot(2, 2, 2); semilogy(t, Z' + 1); title(sprintf('%d lines', 3));
subplot(2, 2, 3); stem(t); xlim([0 6]);
subplot(2, 2, 4); bar(t + 1, t); text(1, 0.5, 'here');
figure; contour([1 2 4], t, Z, [1 1], 'LineWidth', 2); axis([0 5 0 1]); axis square
figure; surf(Z); zlabel('z');
figure; plot3(t, t, t .^ 2, 'k'); hold on; scatter3(t, t, t);
figure; imagesc(Z, [0 2]); colormap(gray); colorbar; axis image off
figure; colours = hsv(5); scatter(t, t .^ 2, 15, colours); hold on
segment([0 1], [1 0], '--k', 'LineWidth', 2);
figure(9); hist(t, 3);
plot(t);
figure(10); plot(t);
"""
FILES = {
    "fit.m": FIT,
    "points.txt": "1,2.1\n2,3.9\n3,6.2\n4,7.8\n",
    "gallery.m": GALLERY,
    "segment.m": "function segment(a, b, varargin)\nplot(a, b, varargin{:});\nplot(b, a);\n",
    "turns.m": "f = @(x) x ^ 0.5 - 0.5;\nx = 99;\nfor k = 1:30, x = f(x) + 0 * sqrt(x); end\n",
    "asks.m": "n = input('How many? ');\ntotal = sum(1:n);\n",
    "lacks.m": "x = 1;\ny = load('absent.txt');\n",
}


@pytest.fixture(scope="module")
def items(runner, tmp_path_factory):
    return migrate(runner, tmp_path_factory.mktemp("scripts"), FILES, answers=["4"])


def test_draws_and_optima_are_replayed_and_it_says_so(items):
    verdict = items["fit"].verdict
    assert verdict.status == "verified", verdict
    assert {"optimizer", "random"} <= {note.kind for note in verdict.notes}


def test_a_plot_without_hold_gets_a_figure_of_its_own(items):
    [recording] = items["fit"].recordings
    assert [mark.picture for mark in recording.trial.expected.marks] == [1, 1, 2]
    assert items["fit"].python.count("plt.figure()") == 1
    assert len(items["fit"].pictures) == 2
    assert r"$\theta_0$" in items["fit"].python


def test_each_kind_of_plot(items):
    assert items["gallery"].verdict.status == "verified", items["gallery"].verdict
    [recording] = items["gallery"].recordings
    assert len(recording.trial.expected.marks) == 19
    assert len(items["gallery"].pictures) == 9


def test_answers_are_typed_in_both_languages(items):
    assert items["asks"].verdict.status == "verified", items["asks"].verdict
    assert items["asks"].recordings[0].trial.expected.sections[-1]["total"] == 10


def test_a_script_that_stops_in_octave_is_unchecked(items):
    assert items["lacks"].verdict.status == "unchecked"
    assert "lacks.m, line 2" in items["lacks"].verdict.reason


def test_a_script_that_never_ends_is_unchecked(runner, tmp_path):
    items = migrate(runner, tmp_path, {"spin.m": "while true\nend\n"}, seconds=0.2)
    assert "did not finish" in items["spin"].verdict.reason


SMALL = """% Title
%% One
a = 2;
%% Two
a = 3;
fprintf('Sum: %d\\n', a + 4);
plot([1 2], [5 6]);
figure;
plot([1 2], [7 8]);
"""
RIGHT = """import matplotlib.pyplot as plt
# %% One
a = 2
# %% Two
a = 3
print("Sum:", a + 4)
plt.plot([1, 2], [5, 6])
plt.figure()
plt.plot([1, 2], [7, 8])
"""
FAULTS = {
    "none": ("", "", "equal to Octave"),
    "overwritten": ("a = 2", "a = 1", "a is 2 in Octave, 1 in Python"),
    "printed": ("a + 4", "a + 5", "Octave prints 'Sum: 7'"),
    "plotted": ("[7, 8]", "[7, 9]", "plot 2"),
    "held": ("plt.figure()", "", "picture 2 in Octave, a line in picture 1"),
}


def test_faults_in_a_script_are_found(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(Draft, "_text", lambda self, name: RIGHT.replace(*FAULTS[name][:2]))
    items = migrate(runner, tmp_path, {f"{name}.m": SMALL for name in FAULTS})
    for name, (old, _, reason) in FAULTS.items():
        assert items[name].verdict.status == ("differs" if old else "verified")
        assert reason in items[name].verdict.reason


def test_a_script_that_turns_complex_late_is_translated_with_complex_numbers(items):
    assert items["turns"].verdict.status == "verified", items["turns"].verdict
