"""What a translated figure shows beyond its data: legends, labels, directions and limits."""

import matplotlib.pyplot as plt
import pytest
from matplotlib.colors import same_color

from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translator


@pytest.fixture(autouse=True)
def _without_a_screen(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    with plt.rc_context():
        yield
    plt.close("all")


def python(script):
    source = Source.parse("figure_demo.m", script)
    return Translator([source], Trace()).translate(source).text


def drawn(script):
    exec(python(script), {})
    return plt.gca()


@pytest.mark.parametrize(
    ("first", "sort"),
    [("contour([1 2; 3 4])", "Line2D"), ("bar([1 2])", "Rectangle"), ("hist([1 2])", "Rectangle")],
)
def test_a_legend_lists_what_was_drawn_in_order(first, sort):
    legend = drawn(f"{first}; hold on; plot([1 2], 'r'); legend('first', 'second')").get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["first", "second"]
    assert type(legend.legend_handles[0]).__name__ == sort
    assert same_color(legend.legend_handles[1].get_color(), "r")


def test_a_later_contour_leaves_a_legend_plain():
    start = "for k = 1:2, subplot(1, 2, k); end; plot([1 2]); "
    assert "_in_drawing_order" not in python(start + "legend('a'); figure; contour([1 2; 3 4])")
    assert "_in_drawing_order" in python(start + "hold on; contour([1 2; 3 4]); legend('a', 'b')")


def test_limits_keep_a_reversed_axis_reversed():
    axes = drawn("plot([1 2]); set(gca, 'YDir', 'reverse'); ylim([0 5]); xlim([-Inf 7])")
    assert axes.get_ylim() == (5, 0)
    assert axes.get_xlim()[1] == 7


def test_pixels_count_from_one_where_coordinates_matter():
    [image] = drawn("imagesc([1 2 3; 4 5 6]); hold on; plot(1, 1)").images
    assert list(image.get_extent()) == [0.5, 3.5, 2.5, 0.5]
    [image] = drawn("figure; imagesc([0 10], [1 3], [1 2 3; 4 5 6])").images
    assert list(image.get_extent()) == [-2.5, 12.5, 4, 0]


def test_an_image_alone_needs_no_coordinates():
    assert "extent" not in python("imagesc([1 2; 3 4]); set(gca, 'XTick', []); figure; plot(1, 1)")
    assert "extent" in python("imagesc([1 2; 3 4]); set(gca, 'XTick', [1 2])")


def test_an_image_of_fractions_runs_from_black_at_0_to_white_at_1():
    assert drawn("imshow([0.2 0.4; 0.3 0.5])").images[0].get_clim() == (0, 1)


def test_the_labels_of_bars_stand_under_them():
    axes = drawn("bar([3 5 4]); set(gca, 'XTickLabel', {'a', 'b', 'c'})")
    shown = [(label.get_position()[0], label.get_text()) for label in axes.get_xticklabels()]
    assert shown == [(1, "a"), (2, "b"), (3, "c")]


def test_a_value_on_the_edge_of_two_bins_is_drawn_in_the_lower():
    assert [bar.get_height() for bar in drawn("hist([0 1 1 2 3], 3)").patches] == [3, 1, 1]


def test_bars_fit_between_close_places():
    assert drawn("bar([0 0.1 0.2], [3 5 4])").patches[0].get_width() == pytest.approx(0.08)


@pytest.mark.parametrize(
    ("octave", "shown"),
    [
        (r"'\theta_0 and e^{-x}'", r"$\theta_0$ and e$^{-x}$"),
        ("'file_name'", "file_name"),
        ("'x_1', 'Interpreter', 'none'", "x_1"),
        (r"'$\unknown$', 'Interpreter', 'latex'", r"\unknown"),
        ("{'a', 'b'}", "a\nb"),
    ],
)
def test_titles(octave, shown):
    assert drawn(f"title({octave})").get_title() == shown


def test_a_surface_gets_its_axes_where_they_are_made():
    text = python("subplot(1, 2, 1); title('a'); surf([1 2; 3 4]); view(30, 40); zlabel('z')")
    assert "ax = plt.subplot(1, 2, 1, projection='3d')" in text
    assert "ax.view_init(40, -60)" in text
    assert "_with_projection" not in text


def test_all_that_is_left_out_is_written_in_the_python():
    text = python("plot([1 2]); set(gca, 'TickDir', 'out', 'ColorScale', 'log'); camlight")
    assert [line for line in text.splitlines() if "#" in line] == [
        "# Left out: tickdir, colorscale of axes",
        "# Left out: camlight",
    ]


def test_a_label_without_a_translation_is_left_out_but_new_data_are_not():
    start = "h = plot([1 2]); "
    assert "# Left out: title(unheard(1))" in python(start + "title(unheard(1))")
    with pytest.raises(Refusal):
        python(start + "set(h, 'YData', unheard(1))")
