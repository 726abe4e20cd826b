"""Graphics calls that leave little or nothing in the Python."""

from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.plotting.calls import (
    PlotCall,
    PlotSteps,
    PlotTable,
    leave_out_call,
    word_of,
)
from pyported.migrate.translate.builtins.plotting.tex import label
from pyported.migrate.translate.emit.code import Code, code, constant
from pyported.migrate.translate.emit.table import BuiltinCall

table = PlotTable()

table.delegate("groot", "", lambda: constant(0))


@table.graphics(
    *"""cameratoolbar datacursormode graphics_toolkit hold newplot pan refresh rotate3d shading shg
    uiwait zoom""".split()
)
def _dropped(call: BuiltinCall) -> PlotSteps:
    """matplotlib needs none of these."""
    if call.name == "uiwait" and call.nodes:  # it waits for the window that its argument opens
        shown = call.expressions.effect(call.nodes[0])
        return [shown] if isinstance(shown, Code) else list(shown)
    return []


table.graphics(
    *"""annotation brighten camlight camlookat camorbit campos camroll camtarget camup camva camzoom
    colororder datetick gtext hgsave hidden light lightangle lighting linkaxes linkprop material
    movegui movie orient rotate rticklabels savefig sound soundsc spinmap thetaticklabels waitbar
    whitebg xtickformat ytickformat ztickangle""".split()
)(leave_out_call)


@table.decorating("box")
def _box(plot: PlotCall) -> PlotSteps:
    if [word_of(arg) for arg in plot.args] != ["off"]:
        return []  # matplotlib starts with a box
    if context.mentions(plot.call, ("polar", "polarplot", "compass", "rose", "ezpolar")):
        raise plot.refuse("where the axes may be round")
    return [code("{}.spines[['top', 'right']].set_visible(False)", plot.axes)]


@table.plotting("errordlg helpdlg msgbox warndlg")
def _message(plot: PlotCall) -> PlotSteps:
    """Python prints what Octave shows in a window."""
    return [code("print({})", label(plot.takes(1, 4)[0], "none"))]
