"""Octave's plotting functions. The sandbox has no screen, so it has a stand-in for each."""

# The functions that draw data, and the kind of series that each draws.
DRAWING = {
    **dict.fromkeys(["plot", "plot3", "line", "stairs", "semilogx", "semilogy", "loglog"], "line"),
    **dict.fromkeys(["imagesc", "image", "imshow"], "image"),
    **dict.fromkeys(["scatter", "scatter3"], "scatter"),
    **dict.fromkeys(["contour", "contourf"], "contour"),
    **dict.fromkeys(["surf", "mesh"], "surface"),
    **{"stem": "stem", "bar": "bar", "hist": "histogram", "quiver": "quiver"},
}
# These decide which axes the next series goes to, and what stays on them.
ARRANGING = ("figure", "subplot", "hold", "clf", "cla", "close")
RETURNING_HANDLES = ("gca", "gcf", "title", "xlabel", "ylabel", "legend", "text", "colorbar")
# `observe` takes no note of these.
_OTHERS = """axes axis box caxis clabel colormap drawnow errorbar ezplot fill fplot grid histogram
    saveas set shading shg view xlim xticks ylim yticks zlabel zlim""".split()
_WAITING = ("beep", "clc", "kbhit", "keyboard", "more", "pause", "waitforbuttonpress")

# In the sandbox these do nothing. `hist` stays itself, since code also calls it for its counts.
IDLE_FUNCTIONS = frozenset(
    {*DRAWING, *ARRANGING, *RETURNING_HANDLES, *_OTHERS, *_WAITING} - {"hist"}
)
