"""Octave's plotting functions. The sandbox has no screen, so it has a stand-in for each.

The names are those of Octave 7 and 10. Functions that also compute, such as ``hist``, ``peaks`` and
``isosurface``, stay themselves, and draw through the stand-ins.
"""

# The functions whose plots are graded, and the kind of series that each draws.
DRAWING = {
    **dict.fromkeys(["plot", "plot3", "line", "stairs", "semilogx", "semilogy", "loglog"], "line"),
    **dict.fromkeys(["imagesc", "image", "imshow"], "image"),
    **dict.fromkeys(["scatter", "scatter3"], "scatter"),
    **dict.fromkeys(["contour", "contourf"], "contour"),
    **dict.fromkeys(["surf", "mesh"], "surface"),
    **{"stem": "stem", "bar": "bar", "hist": "histogram", "quiver": "quiver"},
}
# The functions whose plots `migrate` and `verify` compare.
ALL_DRAWING = DRAWING | {
    **dict.fromkeys("polar polarplot comet comet3 fplot ezplot plotyy".split(), "line"),
    **dict.fromkeys("surface surfc surfl meshc meshz waterfall".split(), "surface"),
    **dict.fromkeys(["trisurf", "trimesh", "triplot"], "triangulation"),
    **dict.fromkeys(["fill", "patch"], "polygon"),
    **{"contour3": "contour", "stem3": "stem", "quiver3": "quiver", "histogram": "histogram"},
    **{"barh": "horizontal bar", "xline": "vertical line", "yline": "horizontal line"},
    **{"area": "filled area", "errorbar": "line with error bars", "pie": "pie"},
    **{"pcolor": "coloured grid", "spy": "sparsity pattern", "boxplot": "box plot"},
    **dict.fromkeys("compass ezplot3 ezpolar fill3 fplot3 zplane".split(), "line"),
    **dict.fromkeys("ezmesh ezmeshc ezsurf ezsurfc fmesh fsurf".split(), "surface"),
    **dict.fromkeys("ezcontour ezcontourf fcontour fimplicit".split(), "contour"),
    **{"feather": "quiver", "rose": "histogram", "pie3": "pie", "bar3": "bar in space"},
}
# These decide which axes the next series goes to, and what stays on them.
ALL_ARRANGING = tuple(
    "figure subplot hold clf cla close axes gca gcf nexttile tiledlayout yyaxis".split()
)
RETURNING_HANDLES = tuple(
    """title xlabel ylabel zlabel sgtitle suptitle legend text colorbar rectangle clabel
    light""".split()
)

# The rest, by what they do.
_OTHER_DRAWING = """area barh comet comet3 compass contour3 errorbar ezcontour ezcontourf ezmesh
    ezmeshc ezplot ezplot3 ezpolar ezsurf ezsurfc feather fill fill3 fplot loglogerr meshc meshz
    ostreamtube pareto pcolor pie pie3 plotmatrix plotyy polar quiver3 rgbplot ribbon semilogxerr
    semilogyerr slice stem3 streamline streamribbon streamtube surfc surfl tetramesh trimesh triplot
    trisurf waterfall""".split()
_APPEARANCE = """annotation axes box brighten camlight camlookat camorbit camroll camzoom clabel
    datetick grid gtext hidden light lightangle lighting material orient patch rectangle shading
    spinmap surface whitebg zlabel""".split()
_OBJECTS = """addlistener addproperty allchild ancestor closereq copyobj dellistener drawnow findall
    findfigs findobj gcbf gcbo gco getframe ginput graphics_toolkit hdl2struct hggroup hgload hgsave
    hgtransform ishold linkaxes linkprop movie newplot openfig pan print refresh refreshdata reset
    rotate rotate3d saveas savefig shg struct2hdl waitfor zoom __go_delete__""".split()
_WINDOWS = """dialog errordlg getpixelposition guidata guihandles helpdlg inputdlg listdlg listfonts
    movegui msgbox questdlg uibuttongroup uicontextmenu uicontrol uifigure uigetdir uigetfile uimenu
    uipanel uipushtool uiputfile uiresume uisetfont uitable uitoggletool uitoolbar uiwait waitbar
    warndlg""".split()
_MATLAB_ONLY = """addpoints animatedline bar3 cameratoolbar colororder exportgraphics fcontour
    fimplicit fmesh fplot3 fsurf heatmap histogram nexttile polarplot sgtitle subtitle tiledlayout
    xline yline yyaxis datacursormode rlim thetalim xtickformat ytickformat""".split()
# What is set with these can be read back, so their stand-ins work even when no output is asked for.
_REMEMBERING = """axis campos camtarget camup camva caxis clim colormap daspect get ishghandle
    pbaspect rticklabels rticks set thetaticklabels thetaticks view xlim xtickangle xticklabels
    xticks ylim ytickangle yticklabels yticks zlim ztickangle zticklabels zticks __get__""".split()

WAITING = frozenset("beep clc kbhit keyboard more pause sound soundsc waitforbuttonpress".split())
GRAPHICS = frozenset(
    {*DRAWING, *ALL_ARRANGING, *RETURNING_HANDLES, *_OTHER_DRAWING, *_APPEARANCE, *_OBJECTS}
    | {*_WINDOWS, *_MATLAB_ONLY, *_REMEMBERING}
) - {"hist"}


def stand_in_bodies() -> dict[str, str]:
    """By name, the body of each stand-in, as a function of ``varargin`` giving ``varargout``."""
    bodies = dict.fromkeys(WAITING, "varargout = num2cell (zeros (1, nargout));")
    for name in GRAPHICS:
        body = f'varargout = __pyported_graphics__ ("{name}", nargout, varargin);'
        if name in DRAWING or name in _OTHER_DRAWING:
            # Or a variable such as `area` that was never set would silently be a handle.
            body = f'if (! nargin), error ("Invalid call to {name}"); end\n{body}'
        bodies[name] = body if name in _REMEMBERING else f"if (nargout)\n{body}\nend"
    return bodies
