"""Which expressions are single numbers. Many edits of those would change nothing."""

from collections.abc import Collection

from pyported.check.repair.octave_text import Scope
from pyported.syntax import tree

_COUNTS = frozenset({"length", "numel", "rows", "columns"})


class Scalars:
    """``parameters`` are those of the scope that are single numbers on every case."""

    def __init__(self, scope: Scope, parameters: Collection[str]) -> None:
        self._variables = scope.variables
        self._names = {name for name in parameters if name not in scope.assigned}
        for node in scope.statements:
            name = self._set_by(node)
            if name not in scope.parameters and len(scope.lines_setting(name)) == 1:
                self._names.add(name)

    def _set_by(self, statement: tree.Statement) -> str:
        """The variable to which it gives a single number, or ""."""
        match statement:
            case tree.Assign([tree.Name(name)], "=", value) if value in self:
                return name
            case tree.For(tree.Name(name), tree.Range()):
                return name
        return ""

    def __contains__(self, node: tree.Node) -> bool:
        match node:
            case tree.Name(name):
                return name in self._names
            case tree.Unary(_, operand):
                return operand in self
            case tree.Binary(_, left, right):
                return left in self and right in self
            case tree.Index(tree.Name(name), args) if name not in self._variables:
                return name in _COUNTS or (name == "size" and len(args) == 2)
        return isinstance(node, tree.Number)

    def ignores_dot(self, node: tree.Binary) -> bool:
        """Whether its operator does the same with a dot as without."""
        left, right = node.left in self, node.right in self
        return {"*": left or right, "/": right}.get(node.op.lstrip("."), left and right)
