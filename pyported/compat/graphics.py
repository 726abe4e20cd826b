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
_COLOURS |= {"pentagram": "*", "hexagram": "h", "p": "*"}
_FORMAT = re.compile(r"[-:.+o*xsd^v<>hkbcgmrwy|_]*")


def short_format(text: str) -> tuple[str, str]:
    """``"red x;data;"`` as matplotlib's format and a label: ``("rx", "data")``."""
    style, _, label = text.partition(";")
    style = re.sub("|".join(_COLOURS), lambda found: _COLOURS[found[0]], style.lower())
    return style.replace(" ", ""), label.removesuffix(";")


def is_line_format(text: str) -> bool:
    """Whether ``text`` is a format such as ``"r--"``, and not the name of a property."""
    style, _ = short_format(text)
    return len(style) <= 4 and _FORMAT.fullmatch(style) is not None and text.lower() != "box"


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

    return with_projection(plt.gca(), "3d")


def with_projection(axes: Any, projection: str) -> Any:
    """Return axes if they have that projection, or else new ones in their place that do."""
    if axes.name == projection:
        return axes
    new = axes.figure.add_subplot(axes.get_subplotspec() or 111, projection=projection)
    new.set(title=axes.get_title(), xlabel=axes.get_xlabel(), ylabel=axes.get_ylabel())
    for line in axes.lines:
        new.plot(*line.get_data(), c=line.get_color(), ls=line.get_ls(), marker=line.get_marker())
    axes.remove()
    return new


def hsv(count: float = 256) -> NDArray[np.float64]:
    """``count`` colours around the hue circle, a row of red, green and blue for each."""
    sixths = 6 * np.arange(int(count))[:, None] / count
    ramps = np.abs((sixths + np.array([0, 4, 2])) % 6 - 3) - 1
    return np.asarray(np.clip(ramps, 0.0, 1.0))


def gray(count: float = 256) -> NDArray[np.float64]:
    """``count`` colours from black to white."""
    return np.repeat(np.linspace(0, 1, int(count))[:, None], 3, axis=1)
