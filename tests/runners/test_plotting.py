from pathlib import Path

import pytest

from pyported.runners import Call, Job, Program
from pyported.runners.plotting import GRAPHICS, WAITING
from tests.runners.programs import octave, value

pytestmark = pytest.mark.parity

# These stay themselves: they compute, or work through the stand-ins.
OCTAVES_OWN = """colstyle contourc cylinder diffuse ellipsoid getappdata gnuplot_binary groot
    gui_mainfcn hist isappdata isaxes isfigure isgraphics ishandle isocaps isocolors isonormals
    isosurface isprop meshgrid ndgrid peaks printd reducepatch reducevolume rmappdata rose
    setappdata shrinkfaces smooth3 sombrero specular sphere stemleaf stream2 stream3 surfnorm"""

# Each leaves y true, as it does with a screen.
CALLS = [
    "area(1:3); pcolor(eye(3)); print('-dpng', 'a.png'); hist(1:9); rose(1:3); y = true;",
    "peaks(5); sphere(3); cylinder(); sombrero(5); surfnorm(eye(3)); y = true;",
    "spy(eye(3)); gplot(eye(2), eye(2)); treeplot([0 1 1]); freqz([1 1], 1, 8); y = true;",
    "[v, ~] = ndgrid(1:3, 1:3, 1:3); isosurface(v, 1.5); periodogram(1:8); y = true;",
    "h = waitbar(0, 'x'); waitbar(0.5, h); y = ishandle(h); close(h); delete(h);",
    "h = plot(1:3, [4 5 6], 'r', 'LineWidth', 2); y = isequal(get(h, 'YData'), [4 5 6]);",
    "h = plot([4 5 6], 'LineWidth', 2); y = get(h, 'linewidth') == 2 && get(h, 'XData')(3) == 3;",
    "h = plot(1:3, [1 2 3; 4 5 6], 'r', 1:2, 1:2); legend(h(3), 'a'); y = numel(h) == 3;",
    "h = plot(gca, 1, 2, 'o'); set(h, 'XData', 7); y = get(h, 'XData') == 7; delete(h);",
    "xlim([2 5]); ylim([1 3]); y = isequal(axis, [2 5 1 3]) && isequal(get(gca, 'XLim'), xlim);",
    "y = isfigure(figure) && isaxes(subplot(2, 1, 1)) && ~ishandle(77) && figure(3) == 3;",
    "y = strcmp(get(title('a'), 'String'), 'a'); set(get(gca, 'XLabel'), 'FontSize', 9);",
    "p = get(gcf, 'Position'); s = get(0, 'ScreenSize'); y = numel([p s]) == 8;",
    "setappdata(gcf, 'k', 3); setappdata(0, 'k', 4); y = getappdata(gcf, 'k') == 3;",
    "colormap(gray(4)); y = isequal(colormap, gray(4)) && columns(jet) == 3;",
    "[c, h] = contour(magic(3), 2); clabel(c, h); y = isequal(c, contourc(magic(3), 2));",
    "[a, b] = stairs([3 4]); y = isequal(b, [3; 3; 4]) && ishandle(stairs(1:2));",
    "[a, b] = fplot(@sin, [0 1]); y = isequal(b, sin(a)) && isequal(hist([1 1 2], 2), [2 1]);",
    "[ax, a, b] = plotyy(1:2, 1:2, 1:2, 1:2); ylabel(ax(2), 'a'); [az, el] = view; y = el == 90;",
    "for k = 1:300, h(k) = line([0 k], [0 1]); end; y = numel(unique(h)) == 300;",
]


def test_every_plotting_function_of_this_octave_is_provided_for(runner):
    root = Path(value(octave(runner, "y = __octave_config_info__('fcnfiledir');")))
    files = [*root.glob("plot/*/[a-z]*.m"), *root.glob("gui/[a-z]*.m")]
    assert len(files) > 200
    assert {file.stem for file in files} - GRAPHICS - WAITING <= set(OCTAVES_OWN.split())


def test_plots_are_free_and_their_handles_work(runner):
    every = [f"{name}(1); h = {name}(1); y = true;" for name in sorted(GRAPHICS)]
    statements = CALLS + [call for call in every if not call.startswith("contour")]
    program = Program("octave", {"f.m": b"function y = f(statement)\neval(statement);"})
    (outcomes,) = runner.run(program, [Job("f", [Call((each,)) for each in statements], 20)])
    failed = {
        statement: outcome.error
        for statement, outcome in zip(statements, outcomes, strict=True)
        if not (outcome.returned and value(outcome))
    }
    assert failed == {}
