"""What translated plots need where matplotlib has no direct equivalent."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Octave's line properties, in lower case, as matplotlib's keywords.
LINE_PROPERTIES = {
    "color": "color",
    "displayname": "label",
    "linestyle": "linestyle",
    "linewidth": "linewidth",
    "marker": "marker",
    "markeredgecolor": "markeredgecolor",
    "markerfacecolor": "markerfacecolor",
    "markersize": "markersize",
}
_COLOURS = {"black": "k", "blue": "b", "cyan": "c", "green": "g", "magenta": "m", "red": "r"}
_COLOURS |= {"white": "w", "yellow": "y", "square": "s", "diamond": "d"}


def short_format(text: str) -> tuple[str, str]:
    """``"red x;data;"`` as matplotlib's format and a label: ``("rx", "data")``."""
    style, _, label = text.partition(";")
    style = re.sub("|".join(_COLOURS), lambda found: _COLOURS[found[0]], style)
    return style.replace(" ", ""), label.removesuffix(";")


def line_style(*options: Any) -> dict[str, Any]:
    """Octave's ``"--k", "LineWidth", 2`` as keywords for ``plt.plot``."""
    style: dict[str, Any] = {}
    if len(options) % 2:
        text, label = short_format(options[0])
        if line := re.search(r"--|-\.|-|:", text):
            text = text.replace(line[0], "", 1)
        marker = re.search(r"[^kbcgmrwy]", text)
        if colour := re.search(r"[kbcgmrwy]", text):
            style["color"] = colour[0]
        if marker:
            style["marker"] = marker[0]
        if label:
            style["label"] = label
        default_line = "none" if marker else "-"
        style["linestyle"] = line[0] if line else default_line
        options = options[1:]
    pairs = zip(options[::2], options[1::2], strict=True)
    return style | {LINE_PROPERTIES[name.lower()]: value for name, value in pairs}


def series(table: ArrayLike, along: ArrayLike) -> NDArray[Any]:
    """``table`` with a column for each line to plot against the vector ``along``."""
    array = np.asarray(table)
    return array if len(array) == np.size(along) else array.T


def axes3d() -> Any:
    """The current axes, made three-dimensional if they are not."""
    import matplotlib.pyplot as plt

    axes = plt.gca()
    if axes.name == "3d":
        return axes
    place = axes.get_subplotspec()
    axes.remove()
    return plt.gcf().add_subplot(place, projection="3d")


def hsv(count: float = 256) -> NDArray[np.float64]:
    """``count`` colours around the hue circle, a row of red, green and blue for each."""
    sixths = 6 * np.arange(int(count))[:, None] / count
    ramps = np.abs((sixths + np.array([0, 4, 2])) % 6 - 3) - 1
    return np.asarray(np.clip(ramps, 0.0, 1.0))


def gray(count: float = 256) -> NDArray[np.float64]:
    """``count`` colours from black to white."""
    return np.repeat(np.linspace(0, 1, int(count))[:, None], 3, axis=1)
