"""Leave out the variables that hold what matplotlib cannot give, if only the display needs them.

``screen = get(0, 'ScreenSize')`` may serve only to place a window, and ``M(k) = getframe`` only to
play a movie. Those are left out, so the Python needs no such variable.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from pyported.migrate.sources import free_names
from pyported.migrate.trace import Source
from pyported.migrate.trace.model import runs
from pyported.migrate.trace.nodes import call_of, targets_in
from pyported.migrate.translate.builtins.plotting.calls import STYLING
from pyported.migrate.translate.builtins.plotting.properties import READABLE
from pyported.runners.plotting import GRAPHICS
from pyported.syntax import tree

# These are translated for what they do, but their outputs are not.
_ACTING = frozenset(
    """annotation camlight caxis clim colormap compass errordlg feather gtext helpdlg light msgbox
    pie pie3 rose view waitbar warndlg zlabel zlim zticks""".split()
)
_QUERIES = frozenset("caxis clim colormap view zlim zticks".split())  # if they have no arguments
_ASKING = frozenset("allchild findall findobj get getframe ishold".split())
_HARMLESS = frozenset(
    """abs ceil diff fliplr flipud floor gca gcf groot isempty length linspace max mean min num2str
    numel ones round size sprintf struct sum zeros""".split()
)
# A statement that calls one of these on such a variable is left out with it.
_SHOWING = frozenset(
    """annotation caxis clim close colormap delete legend movie set text title uiwait view waitbar
    xlabel ylabel zlabel zlim zticks""".split()
)
# The colour maps whose numbers are not matplotlib's.
_MAPS = frozenset("bone cubehelix flag ocean parula pink prism rainbow turbo viridis".split())
_SOURCES = _ACTING | _ASKING


def without_display_values(source: Source, own: Collection[str]) -> Source:
    """``own`` are the names of the program's functions, which hide Octave's."""
    if free_names(source).isdisjoint(_SOURCES | _MAPS):
        return source
    own = {*own, *(function.name for function in source.tree.functions)}
    file = _Workspace(source.tree, source.text, own).rewritten()
    body = (
        _Workspace(node, source.text, own).rewritten()
        if isinstance(node, tree.FunctionDefinition)
        else node
        for node in file.body
    )
    return Source(source.path, source.text, replace(file, body=tuple(body)))


class _Workspace:
    """One function, or a script without its functions."""

    def __init__(self, code: Any, text: str, own: Collection[str]) -> None:
        self._code, self._text = code, text
        steps = [node for node in code.body if not isinstance(node, tree.FunctionDefinition)]
        self._block = tree.File(tuple(steps))
        nodes = list(tree.walk(self._block))
        given = {each.name for each in tree.walk(code) if isinstance(each, tree.Parameter)}
        self._variables = {*given, *map(tree.root_name, targets_in(self._block))}
        self._hidden = {*own, *self._variables}
        self._assignments = [node for node in nodes if isinstance(node, tree.Assign)]
        self._unwanted: set[str] = set()
        needed = {*given, *getattr(code, "outputs", ())}
        # A variable is needed if it still stands anywhere once the unwanted ones are taken out.
        while True:
            self._unwanted = self._derived(needed)
            if not (left := self._unwanted & _names(self._without(self._block))):
                break
            needed |= left

    def rewritten(self) -> Any:
        return tree.map_children(self._code, self._without)

    def _derived(self, needed: Collection[str]) -> set[str]:
        """The variables that get a value from a source, directly or through each other."""
        found: set[str] = set()
        while True:
            more = {
                name
                for node in self._assignments
                if self._is_source(node.value)
                or self._function(node.value) in _MAPS
                or found & _names(node.value)
                for name in _targets(node)
                if name not in needed
            }
            if more <= found:
                return found
            found |= more

    def _function(self, node: tree.Node) -> str:
        """The built-in that ``node`` calls, if any."""
        called = node.base if isinstance(node, tree.Index) else node
        return called.id if isinstance(called, tree.Name) and called.id not in self._hidden else ""

    def _is_source(self, node: tree.Expression) -> bool:
        return self._function(node) in _SOURCES and not _is_readable(node)

    def _is_harmless(self, node: tree.Node) -> bool:
        """Whether nothing is lost if ``node`` is never worked out."""
        functions = _names(node) - self._variables
        is_builtin = functions <= (_HARMLESS | _ASKING | _MAPS) - self._hidden
        return is_builtin and not any(map(_is_readable, tree.walk(node)))

    def _without(self, node: Any) -> Any:
        if isinstance(node, tree.FunctionDefinition):
            return node
        if isinstance(node, tree.Assign) and _targets(node) <= self._unwanted:
            if self._is_harmless(node):
                return self._comment(node)
            if self._function(node.value) in _ACTING:
                return self._without_outputs(node)
        if (call := call_of(node)) and self._only_shows(call):
            return self._comment(node)
        if isinstance(node, tree.If) and self._only_holds(node):
            return tree.Blank(span=node.span)
        if isinstance(node, tree.Index) and self._function(node) in GRAPHICS:
            node = replace(node, args=tuple(self._wanted_arguments(node.args)))
        return tree.map_children(node, self._without)

    def _without_outputs(self, node: tree.Assign) -> Any:
        is_query = not getattr(node.value, "args", ())
        if is_query and self._function(node.value) in _QUERIES:
            return self._comment(node)
        return self._without(tree.ExpressionStatement(node.value, span=node.span))

    def _only_shows(self, call: tree.Index) -> bool:
        name, args = self._function(call), call.args
        if name not in _SHOWING or not all(map(self._is_harmless, args)):
            return False
        subjects = args[:1] if name == "set" else args
        words = (arg.value.lower() if isinstance(arg, tree.String) else "" for arg in args[1::2])
        is_styling = name != "set" or all(word in STYLING for word in words)
        return is_styling and any(self._is_unwanted(subject) for subject in subjects)

    def _only_holds(self, node: tree.If) -> bool:
        """Whether it only turns `hold` on or off, which matplotlib has no need of."""
        steps = [
            *(step for clause in node.clauses for step in clause.body),
            *(node.otherwise or ()),
        ]
        calls = map(call_of, filter(runs, steps))
        are_harmless = all(self._is_harmless(clause.test) for clause in node.clauses)
        return are_harmless and all(call and self._function(call) == "hold" for call in calls)

    def _is_unwanted(self, node: tree.Expression) -> bool:
        return bool(self._unwanted & _names(node)) or self._is_source(node)

    def _wanted_arguments(self, args: tuple[tree.Expression, ...]) -> Iterator[tree.Expression]:
        """A styling property whose value is unwanted gets one that has no translation."""
        rest = list(args)
        while rest:
            name = rest.pop(0)
            is_styling = isinstance(name, tree.String) and name.value.lower() in STYLING
            if is_styling and rest and self._is_unwanted(rest[0]) and self._is_harmless(rest[0]):
                rest[0] = tree.Name("__unwanted__", span=rest[0].span)
            yield name

    def _comment(self, node: tree.Statement) -> tree.Comment:
        original = " ".join(self._text[node.span.start : node.span.end].split())
        return tree.Comment(f" Left out, as only the display needs it: {original}", span=node.span)


def _names(node: tree.Node) -> set[str]:
    return {inner.id for inner in tree.walk(node) if isinstance(inner, tree.Name)}


def _targets(node: tree.Assign) -> set[str]:
    return set(filter(None, map(tree.root_name, node.targets)))


def _is_readable(node: tree.Node) -> bool:
    match node:
        case tree.Index(tree.Name("get"), (_, tree.String(name))):
            return name.lower() in READABLE
    return False
