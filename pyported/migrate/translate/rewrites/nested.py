"""Make each nested function an ordinary one, which is passed the variables that it shared.

``slope(t, y)``, which reads its parent's ``k``, becomes ``slope(t, y, k)``, and ``@slope`` becomes
``@(t, y) slope(t, y, k)``. A shared variable that it changes becomes its first output.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from pyported.migrate.sources import Folder
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import Loop, replaced_in, stored_in
from pyported.migrate.translate.analysis.liveness import Liveness, names_read
from pyported.observe.model import SOLVERS
from pyported.optimize.catalog import OPTIMIZERS
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import tree

# These are done with a handle when they return.
_CALLING = frozenset({*SOLVERS, *OPTIMIZERS, "arrayfun", "cellfun", "feval", "fplot"})
_COUNTING = frozenset("eval exist load nargin nargout varargin varargout".split())
_HEADER = re.compile(r"function\s(?:[^=(\n%#]*=)?\s*\w+(?:[ \t]*\([^)]*\))?")


class _MustStayNested(Exception):
    """Passing the variables would not mean the same as sharing them."""


def lift_nested_functions(folder: Folder, name: str) -> None:
    """Change ``folder``. In the text the functions stay in place; in the tree they move out."""
    source = folder.sources[name]
    parents = [function for function in source.tree.functions if _nested_in(function)]
    names = [n.name for n in tree.walk(source.tree) if isinstance(n, tree.FunctionDefinition)]
    if not parents or len(set(names)) < len(names):
        return
    try:
        edits = [edit for parent in parents for edit in _Family(parent, source.text).edits()]
    except _MustStayNested:
        return
    text = edited(source.text, edits, " ...\n")
    folder.rewrite(name, text)
    if folder.sources[name].text == text:
        folder.as_written.setdefault(name, source)
        folder.sources[name] = Source(source.path, text, _unnested(folder.sources[name].tree))


def _nested_in(function: tree.FunctionDefinition) -> list[tree.FunctionDefinition]:
    return [node for node in function.body if isinstance(node, tree.FunctionDefinition)]


def _own_code(function: tree.FunctionDefinition) -> tree.FunctionDefinition:
    code = (node for node in function.body if not isinstance(node, tree.FunctionDefinition))
    return replace(function, body=tuple(code))


def _unnested(file: tree.File) -> tree.File:
    body: list[tree.Statement] = []
    for node in file.body:
        if isinstance(node, tree.FunctionDefinition):
            body += [_own_code(node), *_nested_in(node)]
        else:
            body.append(node)
    return replace(file, body=tuple(body))


def _assigned(code: tree.Node) -> set[str]:
    return replaced_in(code) | stored_in(code)


def _own_names(function: tree.FunctionDefinition) -> set[str]:
    return {*(parameter.name for parameter in function.parameters), *function.outputs}


def _mentioned(code: tree.Node) -> set[str]:
    handles = (node.name for node in tree.walk(code) if isinstance(node, tree.FunctionHandle))
    return {*names_read(code), *handles}


class _Family:
    """A function and those that are nested in it."""

    def __init__(self, parent: tree.FunctionDefinition, text: str) -> None:
        self._parent, self._text = _own_code(parent), text
        self._nested = {function.name: function for function in _nested_in(parent)}
        inside = (node for function in self._nested.values() for node in function.body)
        if any(isinstance(node, tree.FunctionDefinition | tree.Declaration) for node in inside):
            raise _MustStayNested
        self._variables = _own_names(parent) | _assigned(self._parent) | self._set_for_parent()
        # By function: the shared variables whose new values matter, and those that it needs.
        self._results: dict[str, set[str]] = {name: set() for name in self._nested}
        self._needs: dict[str, set[str]] = {name: set() for name in self._nested}
        while self._follow_calls():
            pass

    def _set_for_parent(self) -> set[str]:
        """The variables that the parent reads, and only its nested functions set."""
        set_inside = (_assigned(each) - _own_names(each) for each in self._nested.values())
        return set[str]().union(*set_inside) & names_read(self._parent)

    def _follow_calls(self) -> bool:
        """One round of working out results and needs. Says whether any grew."""
        wanted = self._read_later().union(*self._needs.values())
        has_grown = False
        for name, function in self._nested.items():
            called = _mentioned(function) & self._nested.keys()
            shared = self._variables - _own_names(function)
            passed = set[str]().union(*(self._needs[f] | self._results[f] for f in called))
            if passed - shared:  # a parameter hides a variable that must be passed on
                raise _MustStayNested
            results = (_assigned(function) & shared & wanted).union(
                *(self._results[f] for f in called)
            )
            live = Liveness(function.body, {*results, *function.outputs}).at_entry
            needs = (shared & live).union(*(self._needs[f] for f in called))
            has_grown |= (results, needs) != (self._results[name], self._needs[name])
            self._results[name], self._needs[name] = results, needs
        return has_grown

    def _read_later(self) -> set[str]:
        """What the parent may read once a nested function has run."""
        later = set(self._parent.outputs)
        liveness = Liveness(self._parent.body, later)
        steps = [step for step in self._parent.body if _mentioned(step) & self._nested.keys()]
        for step in steps:
            later |= liveness.after[step.span]
            is_simple = isinstance(step, tree.Assign | tree.ExpressionStatement)
            # A statement that only passes a handle has read its own variables before any call.
            if not is_simple or names_read(step) & self._nested.keys():
                later |= names_read(step)
        return later

    def edits(self) -> Iterator[Edit]:
        for function in (self._parent, *self._nested.values()):
            for step in function.body:
                yield from self._uses(step, [function])
        for name, function in self._nested.items():
            if self._needs[name] or self._results[name]:
                yield self._header(function)

    def _header(self, function: tree.FunctionDefinition) -> Edit:
        parameters = [parameter.name for parameter in function.parameters]
        if (
            _COUNTING & {*names_read(function), *parameters, *function.outputs}
            or function.arguments
        ):
            raise _MustStayNested
        name, start = function.name, function.span.start
        outputs = ", ".join([*sorted(self._results[name]), *function.outputs])
        inputs = ", ".join([*parameters, *sorted(self._needs[name])])
        header = _HEADER.match(self._text, start)
        if header is None:
            raise _MustStayNested
        receiving = f"[{outputs}] = " if outputs else ""
        return Edit(start, header.end(), f"function {receiving}{name}({inputs})")

    def _uses(self, node: tree.Node, around: list[tree.Node]) -> Iterator[Edit]:
        """The edits of each call and handle in ``node``, which lies inside those ``around``."""
        if isinstance(node, tree.FunctionHandle) and node.name in self._nested:
            yield from self._handle(node, around)
        elif isinstance(node, tree.Command) and node.name in self._nested:
            raise _MustStayNested
        elif isinstance(node, tree.Name) and node.id in self._nested:
            outer = around[-1]
            is_called = isinstance(outer, tree.Index) and outer.base is node
            yield from self._call(node.id, *((outer, around[:-1]) if is_called else (node, around)))
        for child in tree.children(node):
            yield from self._uses(child, [*around, node])

    def _handle(self, node: tree.FunctionHandle, around: list[tree.Node]) -> Iterator[Edit]:
        self._check_capture(node.name, node, around)
        if needs := sorted(self._needs[node.name]):
            parameters = self._nested[node.name].parameters
            own = [f"unused{k}" if p.name == "~" else p.name for k, p in enumerate(parameters)]
            yield replacing(node, f"@({', '.join(own)}) {node.name}({', '.join(own + needs)})")

    def _check_capture(self, name: str, handle: tree.Node, around: list[tree.Node]) -> None:
        """An anonymous function keeps the values that it is made with, and can change none."""
        needs = self._needs[name]
        if self._results[name] or any(needs & results for results in self._results.values()):
            raise _MustStayNested
        if isinstance(around[-1], tree.Index) and tree.root_name(around[-1]) in _CALLING:
            return
        loops = [node for node in around if isinstance(node, Loop)]
        start = (loops[0] if loops else handle).span.start
        steps = (node for node in tree.walk(self._parent) if isinstance(node, tree.Statement))
        if any(needs & _assigned(step) for step in steps if step.span.start >= start):
            raise _MustStayNested

    def _call(self, name: str, call: tree.Node, around: list[tree.Node]) -> Iterator[Edit]:
        needs = sorted(self._needs[name])
        for depth, node in enumerate(around):
            if isinstance(node, tree.AnonymousFunction):
                self._check_capture(name, node, around[:depth])
                if any(parameter.name in needs for parameter in node.parameters):
                    raise _MustStayNested
        args = getattr(call, "args", ())
        if needs:
            if len(args) != len(self._nested[name].parameters):
                raise _MustStayNested
            end, more = call.span.end, ", ".join(needs)
            if isinstance(call, tree.Name):
                yield Edit(end, end, f"({more})")
            else:
                yield Edit(end - 1, end - 1, f", {more}" if args else more)
        if self._results[name]:
            yield self._receiving(name, call, around[-1])

    def _receiving(self, name: str, call: tree.Node, step: tree.Node) -> Edit:
        """Make the statement of a call take the changed variables."""
        start, results = step.span.start, sorted(self._results[name])
        if isinstance(step, tree.ExpressionStatement) and not self._nested[name].outputs:
            return Edit(start, call.span.start, f"[{', '.join(results)}] = ")
        if not isinstance(step, tree.Assign) or step.op != "=" or step.value is not call:
            raise _MustStayNested
        targets = (self._text[each.span.start : each.span.end] for each in step.targets)
        return Edit(start, call.span.start, f"[{', '.join([*results, *targets])}] = ")
