"""Liveness: the variables that may still be read, at each statement."""

from collections.abc import Iterable
from typing import NamedTuple

from pyported.migrate.trace.nodes import Loop
from pyported.syntax import tree

Names = frozenset[str]


def names_read(*nodes: tree.Node | None) -> Names:
    """Every name in ``nodes``, whether of a variable or of a function."""
    inside = (inner for node in nodes if node for inner in tree.walk(node))
    return frozenset(inner.id for inner in inside if isinstance(inner, tree.Name))


class _JumpTargets(NamedTuple):
    """What is live where ``break``, ``continue`` and an error lead."""

    leave: Names = frozenset()
    repeat: Names = frozenset()
    fail: Names = frozenset()


class Liveness:
    """The live variables of one function or script, by the span of each statement."""

    def __init__(self, body: tree.Block, outputs: Iterable[str]) -> None:
        declarations = (
            n for node in body for n in tree.walk(node) if isinstance(n, tree.Declaration)
        )
        self._outputs = frozenset(outputs) | {v.name for n in declarations for v in n.names}
        self.after: dict[tree.Span, Names] = {}
        self.at_head: dict[tree.Span, Names] = {}  # of a loop, before each round
        self.in_body: dict[tree.Span, Names] = {}  # of a loop, at the start of its block
        self.in_handler: dict[tree.Span, Names] = {}  # at the start of a `catch` or a cleanup
        self.at_entry = self._block(body, self._outputs, _JumpTargets())

    def _block(self, body: tree.Block | None, live: Names, jumps: _JumpTargets) -> Names:
        for node in reversed(body or ()):
            self.after[node.span] = live = live | jumps.fail
            live = self._before(node, live, jumps)
        return live | jumps.fail

    def _before(self, node: tree.Statement, live: Names, jumps: _JumpTargets) -> Names:
        match node:
            case tree.Assign(targets, "=", value):
                whole = {target.id for target in targets if isinstance(target, tree.Name)}
                parts = (target for target in targets if not isinstance(target, tree.Name))
                return (live - whole) | names_read(value, *parts)
            case tree.If(clauses, otherwise) | tree.Switch(_, clauses, otherwise):
                tests = names_read(getattr(node, "subject", None), *(c.test for c in clauses))
                blocks = [*(clause.body for clause in clauses), otherwise]
                return tests.union(*(self._block(block, live, jumps) for block in blocks))
            case tree.For() | tree.While() | tree.DoUntil():
                return self._loop(node, live, jumps.fail)
            case tree.Try(body, _, other) | tree.UnwindProtect(body, other):
                self.in_handler[node.span] = handled = self._block(other, live, jumps)
                # An error may come at any statement, so none of them ends the life of these.
                jumps = jumps._replace(fail=jumps.fail | handled)
                return self._block(body, live, jumps)
            case tree.Break():
                return jumps.leave
            case tree.Continue():
                return jumps.repeat
            case tree.Return():
                return self._outputs
            case tree.FunctionDefinition():
                return live
        return live | names_read(node)

    def _loop(self, node: Loop, live: Names, fail: Names) -> Names:
        counter = names_read(node.target) if isinstance(node, tree.For) else frozenset()
        head = self.at_head.get(node.span, live) | live | names_read(getattr(node, "test", None))
        while True:
            inside = self._block(node.body, head, _JumpTargets(live, head, fail))
            if inside - counter <= head:
                break
            head |= inside - counter
        self.at_head[node.span], self.in_body[node.span] = head, inside
        return head | names_read(getattr(node, "values", None))
