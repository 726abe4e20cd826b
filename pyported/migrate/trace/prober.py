"""Rewrite a tree so that running it calls the probes in probes.m."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pyported.migrate.trace.model import Place, runs
from pyported.migrate.trace.nodes import Chain, Loop, call_of, replaced_in, stored_in
from pyported.runners.plotting import GRAPHICS
from pyported.syntax import tree
from pyported.syntax.tree import root_name
from pyported.syntax.unparse import unparse

INNER = "(inner)"  # the label of an array inside the variable that is assigned to
ENTRY = "(entry)"  # the label of a function's start
SAMPLE_PROBE = "__trace_sample__"  # the only probe inside an anonymous function


def _raw(text: str) -> tree.Statement:
    """Octave text as a statement. It poses as a name, which `unparse` writes out unchanged."""
    return tree.ExpressionStatement(tree.Name(text))


_DECLARE = _raw("global __trace_left__")


def _probe(function: str, number: int, value: tree.Expression) -> tree.Expression:
    return tree.Index(tree.Name(function), (tree.Number(str(number)), value))


class Prober:
    """Writes each simple statement twice: with probes for its first few runs, and without."""

    def __init__(self, path: str, earlier: int, probed: Mapping[str, int]) -> None:
        """``earlier`` is the number of places in the files before this one."""
        self.places: list[Place] = []
        self._path = path
        self._earlier = earlier
        self._probed_arguments = probed

    def file(self, node: tree.File) -> tree.File:
        return replace(node, body=((_DECLARE,) if node.is_script else ()) + self._block(node.body))

    def _number(self, node: tree.Node, label: str = "") -> int:
        """Add a place, and give the number by which Octave reports it."""
        self.places.append(Place(self._path, node.span, label))
        return self._earlier + len(self.places)

    def _variable(self, node: tree.Node, name: str, label: str = "") -> tree.Statement:
        return _raw(f"__trace_value__({self._number(node, label or name)}, {name})")

    def _if_defined(self, node: tree.Node, name: str, label: str = "") -> tree.Statement:
        test = tree.Name(f"exist('{name}', 'var')")
        probe = self._variable(node, name, label)
        return tree.If(
            (tree.Clause(test, (probe,)),),
            (_raw(f"__trace_event__({self._earlier + len(self.places)}, 'unset')"),),
        )

    def _counted(
        self, node: tree.Node, label: str, probed: tree.Block = (), plain: tree.Block | None = None
    ) -> tree.Statement:
        """Run ``probed`` while the place has budget left, and ``plain`` after that."""
        number = self._number(node, label)
        test = tree.Name(f"__trace_left__({number})")
        return tree.If(
            (tree.Clause(test, (_raw(f"__trace_reach__({number}, {int(not label)})"), *probed)),),
            plain,
        )

    def _block(self, nodes: tree.Block) -> tree.Block:
        code = (node for node in nodes if runs(node) or isinstance(node, tree.FunctionDefinition))
        return tuple(new for node in code for new in self._statement(node))

    def _statement(self, node: tree.Statement) -> tree.Block:
        if isinstance(node, tree.FunctionDefinition):
            return (self._function(node),)
        call = call_of(node)
        if call and root_name(call) in ("clear", "clearvars"):
            # The counters are global, so "clear all" must spare them.
            words = [arg.value for arg in call.args if isinstance(arg, tree.String)]
            everything = any(word == "all" or word.startswith("-") for word in words)
            return (self._counted(node, ""), _raw("clear()") if everything else node, _DECLARE)
        if isinstance(node, tree.Assign | tree.ExpressionStatement | tree.Command):
            quiet = replace(node, prints=False)
            return (self._counted(node, "", self._probed(quiet), (quiet,)),)
        if isinstance(node, tree.Declaration):
            return (
                node,
                self._counted(node, "", tuple(self._variable(node, v.name) for v in node.names)),
            )
        compound = self._compound(node)
        if isinstance(node, Loop):
            return self._watched_loop(node, compound)
        return (self._counted(node, ""), compound)

    def _compound(self, node: Any) -> Any:
        names = ("body", "otherwise", "handler", "cleanup")
        changes = {k: self._block(getattr(node, k)) for k in names if getattr(node, k, None)}
        if hasattr(node, "test"):
            changes["test"] = self._sampled(node.test)
        if hasattr(node, "clauses"):
            changes["clauses"] = tuple(map(self._compound, node.clauses))
        if isinstance(node, tree.For) and isinstance(node.target, tree.Name):
            first = self._counted(node, "(body)", (self._variable(node, node.target.id),))
            changes["body"] = (first, *changes.get("body", ()))
        return replace(node, **changes)

    def _sampled(self, node: Any) -> Any:
        """Probe a condition. It has no unprobed copy, so each probe keeps its own budget."""
        match node:
            case tree.AnonymousFunction():
                return node
            case tree.Index(tree.Name(name), args) if name in self._probed_arguments:
                probed = (
                    _probe(SAMPLE_PROBE, self._number(arg), self._sampled(arg))
                    if k == self._probed_arguments[name] and _can_probe(arg)
                    else self._sampled(arg)
                    for k, arg in enumerate(args)
                )
                return replace(node, args=tuple(probed))
        return tree.map_children(node, self._sampled)

    def _watched_loop(self, node: tree.Statement, loop: tree.Statement) -> tree.Block:
        """Compare sizes before and after a loop, as its probes may stop before an array grows."""
        names = sorted(stored_in(node) - replaced_in(node))
        if not names:
            return (self._counted(node, ""), loop)
        flag = f"__trace_loop{self._number(node, '(loop)')}__"
        before = tuple(_count(name, name, f"{flag}{name}") for name in names)
        after = [
            step for name in names for step in self._grown(node, name, name, flag + name, name)
        ]
        return (
            self._counted(node, "", (*before, _raw(f"{flag} = 1")), (_raw(f"{flag} = 0"),)),
            loop,
            tree.If((tree.Clause(tree.Name(flag), tuple(after)),)),
        )

    def _grown(self, node: tree.Node, root: str, array: str, before: str, label: str) -> tree.Block:
        report = f"__trace_event__({self._number(node, label)}, 'grown')"
        return (
            _count(root, array, "__trace_after__"),
            _raw(f"if __trace_after__ > {before}, {report}; end"),
        )

    def _function(self, node: tree.FunctionDefinition) -> tree.Statement:
        names = [parameter.name for parameter in node.parameters if parameter.name != "~"]
        entry = tuple(self._if_defined(node, name) for name in names)
        leave = tuple(self._if_defined(node, name, f"={name}") for name in node.outputs)
        body = tree.UnwindProtect(self._block(node.body), (self._counted(node, "(exit)", leave),))
        return replace(node, body=(_DECLARE, self._counted(node, ENTRY, entry), body))

    def _probed(self, node: tree.Assign | tree.ExpressionStatement | tree.Command) -> tree.Block:
        call = call_of(node)
        if call and root_name(call) == "load":
            # The variables that it defines show as the fields of a struct.
            loaded = _probe("__trace_value__", self._number(call, "loaded"), call)
            return (node, tree.ExpressionStatement(loaded))
        if isinstance(node, tree.Command):
            return (node,)
        if isinstance(node, tree.ExpressionStatement):
            return (replace(node, value=self._inside(node.value)),)
        before: list[tree.Statement] = []
        after: list[tree.Statement] = []
        for target in node.targets:
            name, array = root_name(target), _indexed(target)
            if not name:
                continue
            # The variable may grow, and so may an array inside it.
            arrays = {} if isinstance(target, tree.Name) else {name: name}
            if array and array != tree.Name(name):
                arrays[INNER] = unparse(array)
            for label, text in arrays.items():
                counter = f"__trace_before{len(before)}__"
                before.append(_count(name, text, counter))
                after += self._grown(target, name, text, counter, label)
            after.append(self._variable(node, name))
        # A handle must be seen to come from its plot, or `h.Color = c` would not run.
        single = len(node.targets) == 1 and root_name(node.value) not in GRAPHICS
        value = self._expression(node.value) if single else self._inside(node.value)
        return (*before, replace(node, value=value), *after)

    def _expression(self, node: Any, wanted: bool = False) -> Any:
        is_power = isinstance(node, tree.Binary) and node.op in ("^", ".^")
        if (wanted or is_power or _is_call(node)) and _can_probe(node):
            return _probe("__trace_value__", self._number(node), self._inside(node))
        return self._inside(node)

    def _inside(self, node: Any) -> Any:
        """Probe the parts of ``node`` but not its value: a probe passes on only one output."""
        match node:
            case tree.AnonymousFunction():
                return self._anonymous(node, {})
            case tree.AssignExpression() | tree.Increment():
                return node
            case tree.Binary("\\" | "/" | "./" as op, left, right):
                if op == "\\":
                    return tree.Binary(op, self._expression(left, True), self._expression(right))
                return tree.Binary(op, self._expression(left), self._expression(right, True))
            case tree.Index(base, args) | tree.CellIndex(base, args):
                wanted = (
                    self._probed_arguments.get(base.id) if isinstance(base, tree.Name) else None
                )
                probed = (self._expression(arg, k == wanted) for k, arg in enumerate(args))
                return replace(node, base=self._inside(base), args=tuple(probed))
            case tree.Range(start, step, stop):
                return tree.Range(
                    self._expression(start, True),
                    step and self._expression(step),
                    self._expression(stop),
                )
            case tree.Field(base) | tree.DynamicField(base):
                return replace(node, base=self._inside(base))
        return tree.map_children(node, self._expression)

    def _anonymous(self, node: Any, owners: dict[str, tree.Node]) -> Any:
        """Probe the parameters of anonymous functions where their bodies use them."""
        match node:
            case tree.AnonymousFunction(parameters):
                owners = owners | {parameter.name: node for parameter in parameters}
            case tree.Name(name) if name in owners and name != "varargin":
                return _probe(SAMPLE_PROBE, self._number(owners[name], name), node)
        return tree.map_children(node, lambda child: self._anonymous(child, owners))


def _is_call(node: tree.Node) -> bool:
    return isinstance(node, tree.Index) and isinstance(node.base, tree.Name)


def _can_probe(node: tree.Node) -> bool:
    # A field or a cell's content may be several values, of which a probe would pass on one.
    is_one = _is_call(node) or not isinstance(node, Chain | tree.Colon | tree.Number | tree.String)
    return is_one and not any(isinstance(inner, tree.End) for inner in tree.walk(node))


def _count(root: str, array: str, counter: str) -> tree.Statement:
    """Set ``counter`` to the number of elements of ``array``, a part of the variable ``root``."""
    return _raw(
        f"{counter} = 0; if exist('{root}', 'var'), try, {counter} = numel({array}); end, end"
    )


def _indexed(target: tree.Expression) -> tree.Expression | None:
    """The array that ``target``'s last index applies to; None if reading it may have effects."""
    while isinstance(target, Chain):
        if isinstance(target, tree.Index | tree.CellIndex):
            inner = (arg for part in tree.walk(target.base) for arg in getattr(part, "args", ()))
            simple = all(isinstance(arg, tree.Name | tree.Number | tree.End) for arg in inner)
            return target.base if simple else None
        target = target.base
    return None
