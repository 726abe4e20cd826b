"""Octave's graphics functions as matplotlib. Importing this adds them to the translator's table."""

from pyported.migrate.translate.builtins.plotting import decoration, drawing
from pyported.migrate.translate.emit.table import provide

__all__ = ["decoration", "drawing"]

provide("plt", "import matplotlib.pyplot as plt")
for _helper in ("axes3d", "gray", "hsv", "line_style", "series"):
    provide(_helper, f"from pyported.compat.graphics import {_helper}")
