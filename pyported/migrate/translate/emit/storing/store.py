"""One assignment to part of a variable, and the statements that it becomes."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import Form
from pyported.migrate.trace.prober import INNER
from pyported.migrate.translate.emit import sharing
from pyported.migrate.translate.emit.code import Code, Part, same, statement, variables_in
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.subscripts import Subscript
from pyported.syntax import tree

_LOOK_BACK = 60  # statements, in search of where an array was empty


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
        if not (place.kind.nullable and isinstance(place.node, ast.Subscript)):
            return
        guard = statement(f"if len({{0}}) == 0: {{0}} = {empty}", place)
        if not self.has_just_run(guard):
            self.changes(place, itself=False)
            self.statements.append(guard)

    def has_just_run(self, step: ast.stmt) -> bool:
        """Whether ``step`` came before, with only assignments to elements since."""
        for earlier in reversed((self.scope.prelude or [])[-_LOOK_BACK:]):
            if ast.dump(earlier) == ast.dump(step):
                return True
            if not (
                isinstance(earlier, ast.Assign) and isinstance(earlier.targets[0], ast.Subscript)
            ):
                break
        return False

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

    def may_grow(self, place: Code, indices: list[Subscript]) -> bool:
        """Whether ``indices`` may reach past the end of ``place``."""
        scope, site = self.scope, (self._target.span, str(place))
        was_found = any(index.selects for index in indices)
        if place.kind.form is Form.EMPTY or (place.kind.nullable and not was_found):
            scope.decide("grows", site)
        if not isinstance(place.node, ast.Name):
            return scope.decided("grows", site) or scope.grew(self._target, INNER)
        watched = (self._target, *scope.loops)
        grew = scope.decided("grows", site) or any(scope.grew(node, self.name) for node in watched)
        return grew and self.name not in scope.preallocated

    def is_next(self, place: Code, index: Subscript) -> bool:
        """Whether ``index`` is just past the end: ``end + 1``, or 2 in ``x(1) = a; x(2) = b``."""
        if index.appends or index.mode != "one" or not isinstance(place.node, ast.Name):
            return index.appends
        name, length = place.node.id, 0
        for earlier in reversed([*(self.scope.prelude or [])[-_LOOK_BACK:], *self.statements]):
            text = ast.unparse(ast.fix_missing_locations(earlier))
            if text in (f"{name} = []", f"{name} = np.array([])"):
                return index.code.number == length
            if text.startswith((f"{name}.append(", f"{name} = np.append({name}, ")):
                length += 1
            elif self.name in variables_in(earlier) and not text.startswith(f"{name}["):
                break
        return False


def _reads(value: Code, place: Code) -> bool:
    return any(
        same(Code(node), place) for node in ast.walk(value.node) if isinstance(node, ast.expr)
    )
