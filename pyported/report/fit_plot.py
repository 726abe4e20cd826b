"""A figure with one panel for each value of λ."""

from __future__ import annotations

import io
import math
import textwrap
import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyported.report.fit_text import number, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats: TypeAlias = NDArray[np.float64]
Summary: TypeAlias = dict[str, Any]

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
# Blue and orange stay apart for colour-blind readers, and the markers differ too.
BLUE, ORANGE, INK, GREY = "#1f6fb2", "#e07b1a", "#1c2430", "#5b6675"
PALE_BLUE, PALE_ORANGE = "#e3eef8", "#fdf1e3"
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # column names are the user's text
    "text.usetex": False,
    "text.color": INK,
    "axes.edgecolor": "#c3cad4",
    "axes.labelcolor": GREY,
    "axes.formatter.use_mathtext": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
}


@dataclass(frozen=True)
class Boundary:
    points: Floats
    labels: Floats
    across: Floats
    up: Floats
    scores: Floats  # Xθ on the grid

    def draw(self, axes: Axes, summary: Summary) -> tuple[str, str]:
        grid = self.across, self.up, self.scores
        axes.contourf(*grid, levels=[-np.inf, 0, np.inf], colors=[PALE_ORANGE, PALE_BLUE])
        if self.scores.min() < 0 < self.scores.max():
            axes.contour(*grid, levels=[0], colors=INK, linewidths=1.6)
        for label, colour, marker in ((1, BLUE, "o"), (0, ORANGE, "^")):
            name = f"{_short(summary['target'])} = {label}"
            points = self.points[self.labels == label]
            _dots(axes, points[:, 0], points[:, 1], color=colour, marker=marker, label=f" {name}")
        return summary["features"][0], summary["features"][1]


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats
    across: Floats
    heights: Floats

    def draw(self, axes: Axes, summary: Summary) -> tuple[str, str]:
        _dots(axes, self.x, self.y, color=BLUE, label="data")
        axes.plot(self.across, self.heights, color=ORANGE, linewidth=2, label="fit")
        # An overfit curve runs off the panel instead of flattening the data.
        margin = (0.1 if summary["model"] == "logistic" else 0.25) * (np.ptp(self.y) or 1)
        axes.set_xlim(self.across[0], self.across[-1])
        axes.set_ylim(self.y.min() - margin, self.y.max() + margin)
        return summary["features"][0], summary["target"]


@dataclass(frozen=True)
class Predictions:
    predicted: Floats
    y: Floats

    def draw(self, axes: Axes, summary: Summary) -> tuple[str, str]:
        target = summary["target"]
        if summary["model"] == "logistic":
            for label, colour in ((1, BLUE), (0, ORANGE)):
                name = f" {_short(target)} = {label}"
                chances = self.predicted[self.y == label]
                shares = np.full(len(chances), 100 / len(self.y))
                axes.hist(
                    chances, 20, range=(0, 1), weights=shares, color=colour, alpha=0.65, label=name
                )
            axes.axvline(0.5, color=INK, linewidth=1)
            return f"predicted probability that {target} = 1", "% of rows"
        _dots(axes, self.predicted, self.y, color=BLUE, label="data")
        ends = [self.y.min(), self.y.max()]
        axes.plot(ends, ends, color=ORANGE, linewidth=2, label="perfect prediction")
        return f"predicted {target}", target


Panel: TypeAlias = Boundary | Curve | Predictions


def render(summary: Summary, panels: list[Panel], file_format: str) -> bytes:
    """The image file's bytes, with one panel for each fit in the summary."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = len(panels) if len(panels) <= 4 else 3
    rows = math.ceil(len(panels) / columns)
    image = io.BytesIO()
    fonts = _fonts_for("".join([*summary["features"][:2], summary["target"]]))
    with rc_context(STYLE | {"font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((max(4 * columns, 5.5), 4.3 * rows + 0.4), dpi=130, layout="constrained")
        for index, (panel, fit) in enumerate(zip(panels, summary["fits"], strict=True)):
            first = figure.axes[0] if index else None
            axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
            across, up = panel.draw(axes, summary)
            axes.set_xlabel(_short(across))
            axes.set_ylabel(_short(up) if index % columns == 0 else "")
            _title(axes, fit)
        handles = figure.axes[0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside lower center", ncols=2, frameon=False)
        figure.savefig(image, format=file_format)
    return image.getvalue()


def _fonts_for(text: str) -> list[str]:
    """Matplotlib's own font, then installed ones for the characters it lacks, such as Chinese."""
    from matplotlib.font_manager import findfont, fontManager, get_font

    families = ["DejaVu Sans"]
    missing = set(map(ord, text)) - get_font(findfont(families[0])).get_charmap().keys()
    # Last Resort has a box for every character.
    regular = [f for f in fontManager.ttflist if f.weight == 400 and "Last Resort" not in f.name]
    for font in sorted(regular, key=lambda f: ("Sans" not in f.name, f.name)):
        if not missing:
            break
        with suppress(OSError, RuntimeError):  # removed since Matplotlib listed it, or unreadable
            if found := set(filter(get_font(font.fname).get_char_index, missing)):
                families.append(font.name)
                missing -= found
    return families


def _title(axes: Axes, fit: Summary) -> None:
    verdict = f": {fit['verdict']}" if "verdict" in fit else ""
    axes.set_title(f"λ = {fit['lambda']:g}{verdict}", loc="left", weight="bold", size=13, pad=24)
    if "accuracy" in fit:
        line = f"accuracy: {percent(fit['accuracy'], 0)} training"
        if "held_out_accuracy" in fit:
            line += f", {percent(fit['held_out_accuracy'], 0)} held out"
    else:
        line = f"error: {number(fit['training_error'], 3)} training"
        if "held_out_error" in fit:
            line += f", {number(fit['held_out_error'], 3)} held out"
    axes.annotate(line, (0, 1), (0, 7), "axes fraction", "offset points", color=GREY, size=10)


def _dots(axes: Axes, x: Floats, y: Floats, **style: Any) -> None:
    size = 38 if len(x) < 200 else 10
    axes.scatter(x, y, s=size, edgecolors="white", linewidths=size / 60, zorder=3, **style)


def _short(text: str) -> str:
    return text if len(text) <= 48 else textwrap.wrap(text, 47)[0] + "…"
