"""Graphics calls that leave little or nothing in the Python."""

from pyported.migrate.translate.builtins.plotting.calls import PlotCall, PlotSteps, PlotTable
from pyported.migrate.translate.builtins.plotting.tex import label
from pyported.migrate.translate.emit.code import Code, code, constant
from pyported.migrate.translate.emit.table import BuiltinCall

table = PlotTable()

table.delegate("groot", "", lambda: constant(0))


@table.graphics(
    *"""box cameratoolbar datacursormode graphics_toolkit hold newplot pan refresh rotate3d shading
    shg uiwait zoom""".split()
)
def _dropped(call: BuiltinCall) -> PlotSteps:
    """matplotlib needs none of these."""
    if call.name == "uiwait" and call.nodes:  # it waits for the window that its argument opens
        shown = call.expressions.effect(call.nodes[0])
        return [shown] if isinstance(shown, Code) else list(shown)
    return []


@table.graphics(
    *"""brighten camlight colororder hidden light lightangle lighting material orient whitebg
    xtickformat ytickformat ztickangle""".split()
)
def _styling(call: BuiltinCall) -> PlotSteps:
    call.note("dropped", f"{call.name} is left out")
    return []


@table.plotting(
    """annotation camorbit campos camroll camtarget camup camva camzoom datetick gtext hgsave
    linkaxes movie rotate savefig sound soundsc waitbar"""
)
def _left_out(plot: PlotCall) -> PlotSteps:
    plot.leave_out(f"the call of {plot.name}")
    return []


@table.plotting("errordlg helpdlg msgbox warndlg")
def _message(plot: PlotCall) -> PlotSteps:
    """Python prints what Octave shows in a window."""
    return [code("print({})", label(plot.takes(1, 4)[0], "none"))]
