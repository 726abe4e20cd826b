"""What is certain to have happened before each expression of a function runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from pyported.migrate.trace.model import runs
from pyported.migrate.trace.nodes import Loop, call_of, leaves, targets_in
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.syntax import tree
from pyported.syntax.tree import root_name


@dataclass(eq=False)
class Tested:
    """The condition had this outcome."""

    before: Event | None
    test: tree.Expression
    outcome: bool


@dataclass(eq=False)
class Assigned:
    """The variable was given ``value`` or, in a loop's header, one of its columns."""

    before: Event | None
    name: str
    value: tree.Expression
    statement: tree.Assign | tree.For
    output: int | None = None  # its place among several targets


@dataclass(eq=False)
class Ran:
    """Any part of the statement may have run, any number of times."""

    before: Event | None
    statement: tree.Node
    sets_anything: bool = False  # as `load` and scripts do

    @cached_property
    def setters(self) -> dict[str, list[tree.Node]]:
        """The nodes in it that change each variable."""
        found = defaultdict(list)
        for node in tree.walk(self.statement):
            match node:
                case tree.Assign(targets) | tree.AssignExpression(targets):
                    names = list(map(root_name, targets))
                case tree.For(target):
                    names = [root_name(inner) for inner in targets_in(tree.For(target, target, ()))]
                case tree.Declaration(_, declared):
                    names = [each.name for each in declared]
                case tree.Try(_, name):
                    names = [name]
                case _:
                    names = []
            for name in filter(None, names):
                found[name].append(node)
        return found


Event: TypeAlias = Tested | Assigned | Ran


class History:
    """The latest event before each expression, and each assignment, by its span.

    ``scripts`` are the names of the scripts that the code may run.
    """

    def __init__(self, body: tree.Block, scripts: Collection[str]) -> None:
        self.before: dict[tree.Span, Event | None] = {}
        self.after: dict[tree.Span, Event] = {}  # an assignment, or the header of a `for`
        self._unpredictable = {"load", "run", *scripts}
        self._block(body, None)

    def _block(self, body: tree.Block | None, event: Event | None) -> Event | None:
        for node in filter(runs, body or ()):
            event = self._statement(node, event)
        return event

    def _ran(self, event: Event | None, node: tree.Node) -> Ran:
        calls = filter(None, map(call_of, tree.walk(node)))
        return Ran(event, node, any(root_name(call) in self._unpredictable for call in calls))

    def _statement(self, node: tree.Statement, event: Event | None) -> Event | None:
        """Note the events within ``node``, and return the latest one after it."""
        ran = self._ran(event, node)
        match node:
            case tree.If():
                return self._if(node, ran)
            case tree.Switch(subject, clauses, otherwise):
                for test in (subject, *(clause.test for clause in clauses)):
                    self._expression(test, event)
                for body in (otherwise, *(clause.body for clause in clauses)):
                    self._block(body, event)
            case tree.For() | tree.While() | tree.DoUntil():
                self._loop(node, event)
            case tree.Try(body, _, other) | tree.UnwindProtect(body, other):
                self._block(body, event)
                self._block(other, ran)
            case tree.Assign():
                return self._assignment(node, ran)
            case _:
                self._expression(node, event)
        return ran

    def _if(self, node: tree.If, ran: Ran) -> Event:
        event = ran.before
        for clause in node.clauses:
            self._expression(clause.test, event)
            self._block(clause.body, Tested(event, clause.test, True))
            event = Tested(event, clause.test, False)
        self._block(node.otherwise, event)
        if node.otherwise is None and all(leaves(clause.body) for clause in node.clauses):
            assert event is not None
            return event
        return ran

    def _loop(self, node: Loop, event: Event | None) -> None:
        if isinstance(node, tree.For):
            self._expression(node.values, event)
            body = tree.DoUntil(node.body, node.values)
            if not isinstance(node.target, tree.Name):
                self._block(node.body, self._ran(event, node))
                return
            changed = self._ran(event, body)
            is_reset = node.target.id in changed.setters and not changed.sets_anything
            if is_reset and names_read(node.values).isdisjoint(changed.setters):
                # The body changes the counter, but each round starts by setting it again.
                event = self.after[node.span] = Assigned(changed, node.target.id, node.values, node)
                self._block(node.body, event)
                return
            event = self.after[node.span] = Assigned(event, node.target.id, node.values, node)
            self._block(node.body, self._ran(event, body))
            return
        head = self._ran(event, node)
        if isinstance(node, tree.While):
            self._expression(node.test, head)
            self._block(node.body, Tested(head, node.test, True))
        else:
            self._block(node.body, head)
            self._expression(node.test, head)

    def _assignment(self, node: tree.Assign, ran: Ran) -> Event:
        self._expression(node, ran.before)
        event: Event = ran
        is_nested = any(isinstance(n, tree.AssignExpression) for n in tree.walk(node.value))
        names = [target.id for target in node.targets if isinstance(target, tree.Name)]
        if len(node.targets) == len(names) == 1 and not is_nested:
            value = node.value
            if node.op != "=":
                value = tree.Binary(node.op[:-1], node.targets[0], value)
            event = Assigned(ran.before, names[0], value, node)
        elif len(node.targets) > 1 and len(names) == len(ran.setters) and not is_nested:
            event = self._outputs(node, ran)
        self.after[node.span] = event
        return event

    def _outputs(self, node: tree.Assign, ran: Ran) -> Event:
        """One event for each output, unless it is the size of a variable that it sets."""
        is_size = root_name(node.value) == "size"
        if is_size and any(target in tree.walk(node.value) for target in node.targets):
            return ran
        event = ran.before
        for position, target in enumerate(node.targets):
            if isinstance(target, tree.Name):
                event = Assigned(event, target.id, node.value, node, position)
        return event or ran

    def _expression(self, node: tree.Node, event: Event | None) -> None:
        self.before[node.span] = event
        match node:
            case tree.Binary("&&" | "||" as op, left, right):
                self._expression(left, event)
                self._expression(right, Tested(event, left, op == "&&"))
            case tree.AnonymousFunction(parameters, body):
                self._expression(body, Ran(event, tree.Declaration("", parameters)))
            case _:
                for child in tree.children(node):
                    self._expression(child, event)
