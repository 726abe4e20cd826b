"""The parts of a graphics call: the object that it acts on, its data and its properties."""

import ast
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from pyported.migrate.kinds import NOTHING, Form, Type
from pyported.migrate.translate.analysis.help_text import printable_line
from pyported.migrate.translate.builtins.plotting import context
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import (
    Code,
    Part,
    call_code,
    code,
    constant,
    list_code,
    source_name,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.graphics import handle_kind, role_of
from pyported.migrate.translate.emit.python.nodes import CommentLine
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

PlotSteps: TypeAlias = list[Code | ast.stmt]
PlotRule: TypeAlias = Callable[["PlotCall"], Code | PlotSteps]

# Properties that change only how a figure looks, and whose values may thus be left out.
STYLING = frozenset(
    """ambientstrength autoscale autoscalefactor autoupdate backgroundcolor barwidth box capsize
    clipping color colororderindex diffusestrength doublebuffer edgealpha edgecolor edgelighting
    erasemode facealpha facecolor facelighting fontangle fontname fontsize fontsmoothing
    fontunits fontweight gridalpha gridcolor gridlinestyle gridlinewidth hittest
    initialmagnification innerposition interpreter inverthardcopy layer linecolor linejoin
    linesmoothing linestyle linewidth margin marker markeredgealpha markeredgecolor
    markerfacealpha markerfacecolor markerindices markersize maxheadsize menubar
    minorgridlinestyle name numbertitle orientation outerposition paperorientation paperposition
    paperpositionmode papersize papertype paperunits position renderer resize rotation
    specularexponent specularstrength tag tickdir ticklabelinterpreter ticklength toolbar units
    userdata windowstate windowstyle xcolor xminorgrid xminortick ycolor yminorgrid yminortick
    zcolor
    """.split()
)
# The roles of what matplotlib gives as a list, each with the role of one item.
# The properties that change only how a picture or its window looks.
_LOOKS = re.compile(r".*(width|size|alpha|bar)|font.*|tick(dir|length)|erasemode|renderer")
_LISTS = {"lines": "line", "patches": "patch", "groups": "bars"}
_GCA = (tree.Name("gca"), tree.Index(tree.Name("gca"), ()))
_UNTRANSLATED = constant(None)  # for the value of a styling property that has no translation


def graphics_call(function: str | Code, *args: Part, **keywords: Part) -> Code:
    return call_code(function, *args, kind=NOTHING, **keywords)


def is_text(value: Code) -> bool:
    return value.kind.type is Type.TEXT


def is_data(value: Code) -> bool:
    return value.kind.is_number or value.kind.type is Type.UNKNOWN


def word_of(value: Code) -> str:
    """A literal in lower case, or "" for anything else."""
    return (value.text or "").lower()


def whole(value: Code) -> Code:
    return code("int({})", value) if value.kind.type is Type.FLOAT else value


def elements(vector: Code) -> Sequence[Code]:
    """The numbers of a vector that is written out, and otherwise none."""
    return vector.parts if all(part.kind.is_scalar for part in vector.parts) else ()


def listed(vector: Code) -> Code:
    """A vector as a plain list, if it is written out."""
    if vector.kind.form is Form.EMPTY:
        return list_code()
    parts = [vector] if vector.kind.is_scalar else elements(vector)
    return list_code(*parts) if parts else vector


def full_name(name: str, known: Collection[str]) -> str:
    """Octave accepts the start of a property's name, in any case."""
    name = name.lower()
    longer = [each for each in known if each.startswith(name)]
    if name in known or name in STYLING or len(name) < 3 or not longer:
        return name
    return min(longer, key=len)


class PlotCall:
    """A call of a graphics function. ``args`` lacks the handle that it may be given first."""

    def __init__(self, call: BuiltinCall) -> None:
        self.call, self.name, self.nargout = call, call.name, call.nargout
        self.args = [self._argument(position) for position in range(len(call.nodes))]
        self.nodes = call.nodes
        self.handle: Code | None = None
        if self.args and self.args[0].kind.type is Type.GRAPHICS:
            self.handle, self.nodes = self.args.pop(0), call.nodes[1:]
        elif parent := self._take_parent():
            self.handle = parent

    def _take_parent(self) -> Code | None:
        """Remove ``"Parent", ax``, which says what a first argument ``ax`` does."""
        for position, (name, value) in enumerate(pairwise(self.args)):
            if word_of(name) == "parent" and role_of(value) == "axes" and self.name != "set":
                del self.args[position : position + 2]
                return value
        return None

    def _argument(self, position: int) -> Code:
        node, before = self.call.nodes[position], self.call.nodes[position - 1]
        try:
            return self.call.expressions.arguments([node])[0]
        except Refusal:
            if position and isinstance(before, tree.String) and before.value.lower() in STYLING:
                return _UNTRANSLATED
            raise

    @property
    def named_axes(self) -> Code | None:
        """The axes that the call was given, unless they are just the current ones."""
        if self.handle is None or self.call.nodes[0] in _GCA:
            return None
        if role_of(self.handle) == "colorbar":
            return code("{}.ax", self.handle)
        if role_of(self.handle) != "axes" or self.handle.kind.rank:
            raise self.refuse("with a handle that is not that of one pair of axes")
        return self.handle

    @property
    def axes(self) -> Code:
        return self.named_axes or code("plt.gca()")

    def pyplot(self, function: str, *args: Part, **keywords: Part) -> Code:
        """A call of ``plt.function``, or of that method of the axes that were given."""
        owner = self.named_axes or code("plt")
        plain = [listed(x) if isinstance(x, Code) and x.kind.is_vector else x for x in args]
        return graphics_call(code(f"{{}}.{function}", owner), *plain, **keywords)

    def setting(self, name: str, *args: Part, **keywords: Part) -> Code:
        """The same for a function such as ``plt.title``, whose method is ``set_title``."""
        return self.pyplot(f"set_{name}" if self.named_axes else name, *args, **keywords)

    def on(self, axes: Code) -> "PlotCall":
        """The same call, on other axes."""
        other = copy(self)
        other.handle = axes
        return other

    def make_current(self) -> None:
        """Make the given axes the current ones, for a function that knows no others."""
        if axes := self.named_axes:
            self.before(call_code("plt.sca", axes))
        self.handle = None

    def projected(self, projection: str, method: str, *args: Part, **keywords: Part) -> Code:
        """A call of a method of "3d" or "polar" axes."""
        self.make_current()
        axes = context.projected_axes(self.call, projection)
        return graphics_call(code(f"{{}}.{method}", axes), *args, **keywords)

    def before(self, step: Code | ast.stmt) -> None:
        if self.call.scope.prelude is None:
            raise self.refuse("in this form inside an expression")
        self.call.scope.prelude.append(ast.Expr(step.node) if isinstance(step, Code) else step)

    def for_each(self, name: str, values: Code, steps: Callable[[Code], PlotSteps]) -> PlotSteps:
        """A loop over ``values``, whose body ``steps`` gives for the loop's variable."""
        scope, body = self.call.scope, list[ast.stmt]()
        variable = Code(source_name(scope.unused_name(name)), values.kind.shaped(Form.SCALAR))
        with scope.collecting(body):
            made = steps(variable)
        body += (ast.Expr(step.node) if isinstance(step, Code) else step for step in made)
        return [ast.For(variable.node, values.node, body, [])] if made else list(body)

    def temporary(self, value: Code, name: str) -> Code:
        return self.call.scope.temporary(value, name)

    def result(
        self, made: Code, role: str, after: Sequence[Code | ast.stmt] = ()
    ) -> Code | PlotSteps:
        """The call that makes an object of this role, and the steps that follow it."""
        if not self.nargout:
            return [made.having(NOTHING), *after] if after else made.having(NOTHING)
        if after:
            made = self.temporary(made, role)
            for step in after:
                self.before(step)
        return made.having(handle_kind(_LISTS.get(role, role), role in _LISTS))

    def takes(self, least: int, most: int | None = None) -> list[Code]:
        if not least <= len(self.args) <= (least if most is None else most):
            raise self.refuse(f"with {len(self.args)} arguments")
        return self.args

    def refuse(self, how: str = "with these arguments") -> Refusal:
        return self.call.refuse(how)

    def split(self) -> tuple[list[Code], list[Code]]:
        """The arguments before the first text, and the rest."""
        count = next((k for k, arg in enumerate(self.args) if is_text(arg)), len(self.args))
        if not all(map(is_data, self.args[:count])):
            raise self.refuse("of something other than numbers")
        return self.args[:count], self.args[count:]

    def pairs(self, rest: Sequence[Code], known: Collection[str] = ()) -> dict[str, Code]:
        """Name-value pairs, by their full names in lower case."""
        names = [name.text for name in rest[::2] if name.text]
        if 2 * len(names) != len(rest):
            raise self.refuse()
        given = zip((full_name(name, known) for name in names), rest[1::2], strict=True)
        found = dict(given)
        lacking = [name for name, value in found.items() if value is _UNTRANSLATED]
        self.leave_out_properties(lacking)
        return {name: value for name, value in found.items() if name not in lacking}

    def keywords(self, given: Mapping[str, Code], known: Mapping[str, str]) -> dict[str, Code]:
        """The properties as matplotlib's keywords. One that is not ``known`` is left out."""
        for name in sorted(given.keys() - known.keys()):
            if _is_data(name) or (name == "parent" and role_of(given[name]) != "figure"):
                raise self.refuse(f"with the property {name}")
        self.leave_out_properties([name for name in given if name not in known])
        return {
            known[name]: tuple_code(*value.parts) if _is_colour(value) else value
            for name, value in given.items()
            if name in known
        }

    def style(self, rest: Sequence[Code], known: Mapping[str, str]) -> dict[str, Code]:
        return self.keywords(self.pairs(rest, known), known)

    def leave_out(self, what: str) -> None:
        leave_out(self.call, what)

    def leave_out_properties(self, names: Collection[str]) -> None:
        """Only the report names them, unless one changes what the picture says."""
        if not names:
            return
        subject = self.handle and role_of(self.handle) if self.name == "set" else self.name
        what = f"{', '.join(names)} of {subject or 'a plot'}"
        if all(map(_LOOKS.fullmatch, names)):
            self.call.note("dropped", f"left out: {what}")
        else:
            self.leave_out(what)

    def comment(self, text: str) -> None:
        _comment(self.call, text)


def leave_out(call: BuiltinCall, what: str) -> None:
    """Say in the report and in the Python that ``what`` has no translation."""
    call.note("dropped", f"left out: {what}")
    _comment(call, f"Left out: {what}")


def leave_out_call(call: BuiltinCall) -> PlotSteps:
    text = call.scope.source.text[call.node.span.start : call.node.span.end]
    leave_out(call, " ".join(text.split()).rstrip(";,") or call.name)
    return []


def _comment(call: BuiltinCall, text: str) -> None:
    if call.scope.prelude is not None:
        call.scope.prelude.append(CommentLine(printable_line(f"# {text}")))


def _is_data(name: str) -> bool:
    return name in ("xdata", "ydata", "zdata", "cdata", "udata", "vdata", "wdata", "vertices")


def _is_colour(value: Code) -> bool:
    return value.kind.is_number and len(elements(value)) in (3, 4)


class PlotTable(BuiltinTable):
    def plotting(self, names: str) -> Callable[[PlotRule], PlotRule]:
        """Make the decorated function the rule for the graphics functions ``names``."""

        def register(rule: PlotRule) -> PlotRule:
            self.graphics(*names.split())(lambda call: rule(PlotCall(call)))
            return rule

        return register

    def decorating(self, names: str) -> Callable[[PlotRule], PlotRule]:
        """The same, for functions that draw no data. A call that the rule refuses is left out."""

        def register(rule: PlotRule) -> PlotRule:
            self.graphics(*names.split())(partial(_or_left_out, rule))
            return rule

        return register


def _or_left_out(rule: PlotRule, call: BuiltinCall) -> Code | PlotSteps:
    block = call.scope.prelude
    if block is None or call.nargout or not _is_only_for_looks(call):
        return rule(PlotCall(call))
    before = list(block)
    try:
        return rule(PlotCall(call))
    except Refusal:
        block[:] = before
        return leave_out_call(call)


def _is_only_for_looks(call: BuiltinCall) -> bool:
    """Whether the call runs none of the program's functions, and sets no data and no scale."""
    for node in (inner for each in call.nodes for inner in tree.walk(each)):
        match node:
            case tree.Name(name) if call.scope.module.defines(name):
                return False
            case tree.String(text) if call.name == "set":
                if _is_data(text.lower()) or text.lower() in ("xscale", "yscale"):
                    return False
    # Nor may a variable hide the name of a property.
    names = call.nodes[1::2] if call.name == "set" else ()
    return all(isinstance(name, tree.String | tree.Cell) for name in names)
