"""One assignment to part of a variable, and the statements that it becomes."""

import ast
from dataclasses import replace

from pyported.migrate.trace.kinds import Form
from pyported.migrate.translate import sharing
from pyported.migrate.translate.code import Code, Part, same, statement
from pyported.migrate.translate.expressions import Expressions
from pyported.syntax import tree


class Store:
    """A *place* is the Python for the variable ``name``, or for something inside it."""

    def __init__(
        self, expressions: Expressions, node: tree.Assign, target: tree.Expression, name: str
    ) -> None:
        self.expressions, self.scope = expressions, expressions.scope
        self.node, self.name = node, name
        self._target = target
        self.statements: list[ast.stmt] = []

    def emit(self, template: str, *parts: Part) -> None:
        self.statements.append(statement(template, *parts))

    def replace(self, place: Code, value: Code) -> Code:
        """Give ``place`` a whole new value, and return it as it then is."""
        if not same(place, value):
            self.changes(place, itself=False)
            earlier = self.statements or self.scope.prelude or []
            emptying = ast.dump(statement("{} = np.array([])", place))
            if earlier and ast.dump(earlier[-1]) == emptying and not _reads(value, place):
                earlier.pop()
            self.emit("{} = {}", place, value)
        return Code(place.node, value.kind, shared=True)

    def fill_blank(self, place: Code, empty: str) -> None:
        """Where a cell or field may still hold [], put the ``empty`` container in it."""
        if not (place.kind.blank and isinstance(place.node, ast.Subscript)):
            return
        guard = statement(f"if len({{0}}) == 0: {{0}} = {empty}", place)
        for earlier in reversed(self.scope.prelude or []):
            if ast.dump(earlier) == ast.dump(guard):
                return
            if not (
                isinstance(earlier, ast.Assign) and isinstance(earlier.targets[0], ast.Subscript)
            ):
                break
        self.changes(place, itself=False)
        self.statements.append(guard)

    def changes(self, place: Code, itself: bool = True) -> None:
        """Record that ``place`` is changed in place or, if not ``itself``, that its holder is."""
        depth, node = int(itself), place.node
        while isinstance(node, ast.Subscript):
            depth, node = depth + 1, node.value
        if depth:
            sharing.change(self.scope, self.name, deep=depth > 1)

    def kept(self, value: Code) -> Code:
        """``value``, about to be held by a cell or struct."""
        value, sites = sharing.share(self.scope, (self.node.span, self.name), value)
        binding = self.scope.bindings[self.name]
        self.scope.bindings[self.name] = replace(binding, holds=binding.holds | sites)
        return value

    def may_grow(self, place: Code) -> bool:
        """Whether the assignment may reach past the end of ``place``."""
        scope, span = self.scope, self._target.span
        if place.kind.form is Form.EMPTY or place.kind.blank:
            scope.decide("grows", span)
        if self.name in scope.preallocated:
            return False
        in_loops = any(scope.grew(loop, self.name) for loop in scope.loops)
        return scope.decided("grows", span) or scope.grew(self._target) or in_loops


def _reads(value: Code, place: Code) -> bool:
    return any(
        same(Code(node), place) for node in ast.walk(value.node) if isinstance(node, ast.expr)
    )
