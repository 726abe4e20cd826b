"""One assignment to part of a variable, and the statements that it becomes."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import Form, Type
from pyported.migrate.trace.nodes import Chain
from pyported.migrate.trace.prober import INNER
from pyported.migrate.translate.analysis import aliasing
from pyported.migrate.translate.analysis.bindings import AliasSite
from pyported.migrate.translate.analysis.decisions import MayGrow, ValueFirst
from pyported.migrate.translate.emit import variables
from pyported.migrate.translate.emit.code import Code, Part, code, list_code, same, statement
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.subscripts import Subscript
from pyported.migrate.translate.emit.python.nodes import variables_in
from pyported.syntax import tree

_LOOK_BACK = 60  # statements, in search of where an array was empty


class Store:
    """Collects the statements for one store into the variable ``name``.

    A *place* is the Python for that variable, or for something inside it.
    """

    def __init__(
        self, expressions: Expressions, node: tree.Assign, target: tree.Expression, name: str
    ) -> None:
        self.expressions, self.scope = expressions, expressions.scope
        self.node, self.name = node, name
        self.target = target
        self.statements: list[ast.stmt] = []
        self.is_in_map = False

    def emit(self, template: str, *parts: Part) -> None:
        self.statements.append(statement(template, *parts))

    def replace(self, place: Code, value: Code) -> Code:
        """Give ``place`` a whole new value, and return it as it then is."""
        if not same(place, value):
            self.changes(place, itself=False)
            earlier = self.statements or self.scope.prelude or []
            emptying = ast.dump(statement("{} = np.array([])", place))
            if earlier and ast.dump(earlier[-1]) == emptying:
                value = _made_anew(place, value)
                earlier[-1:] = earlier[-1:] if _reads(value, place) else []
            self.emit("{} = {}", place, value)
        return Code(place.node, value.kind, shared=True)

    def write_out(self, place: Code, number: Code) -> bool:
        """Add ``number`` to the statement just before, if that writes all of ``place`` out."""
        earlier = self.statements or self.scope.prelude or []
        items = written_items(earlier[-1], place) if earlier and place.is_variable else None
        if items is None or _reads(number, place) or number.kind.type not in (Type.INT, Type.FLOAT):
            return False
        last = earlier[-1]
        assert isinstance(last, ast.Assign)
        if place.kind.type is not Type.FLOAT or "complex" in str(Code(last.value)):
            return False
        template = "np.array({})" if number.has_floats else "np.array({}, dtype=float)"
        last.value = code(template, list_code(*items, number)).node
        return True

    def fill_if_empty(self, place: Code, empty: str) -> None:
        """Where a cell or field may still hold [], put the ``empty`` container in it."""
        if not (place.kind.nullable and isinstance(place.node, ast.Subscript)):
            return
        guard = statement(f"{{0}} = {{0}} if len({{0}}) else {empty}", place)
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

    def extends(self, value: Code | None) -> None:
        """Record that a container gets a new item before ``value`` is stored."""
        if value and self.name in variables_in(value.node):
            self.scope.decisions.add(ValueFirst(self.node.span))

    def changes(self, place: Code, itself: bool = True) -> None:
        """Record that ``place`` is changed in place or, if not ``itself``, that its holder is."""
        depth, node = int(itself), place.node
        while isinstance(node, ast.Subscript):
            depth, node = depth + 1, node.value
        if depth:
            aliasing.record_mutation(self.scope, self.name, deep=depth > 1)

    def kept(self, value: Code) -> Code:
        """``value``, about to be held by a cell, a struct or a map."""
        if self.is_in_map:  # other variables may hold the same map
            return variables.unshared(self.scope, value)
        value, sites = variables.kept(self.scope, AliasSite(self.node.span, self.name), value)
        binding = self.scope.bindings[self.name]
        self.scope.bindings[self.name] = replace(binding, item_aliases=binding.item_aliases | sites)
        return value

    def may_grow(self, place: Code, step: Chain, indices: list[Subscript]) -> bool:
        """Whether ``indices``, those of ``step``, may reach past the end of ``place``."""
        scope, decision = self.scope, MayGrow(step.span)
        was_found = any(index.selects for index in indices)
        # A handler would catch Python's error for a store past the end.
        may_be_empty = place.kind.form is Form.EMPTY or (place.kind.nullable and not was_found)
        if may_be_empty or scope.tries or scope.is_called_in_try:
            scope.decisions.add(decision)
        if not place.is_variable:
            return decision in scope.decisions or scope.grew(self.target, INNER)
        grew = any(scope.grew(node, self.name) for node in (self.target, *scope.loops))
        if scope.was_passed_over(self.node) and all(index.mode == "one" for index in indices):
            grew |= self.node.op == "=" and self.target not in tree.walk(self.node.value)
        return (grew or decision in scope.decisions) and self.name not in scope.preallocated

    def is_next(self, place: Code, index: Subscript) -> bool:
        """Whether ``index`` is just past the end: ``end + 1``, or 2 in ``x(1) = a; x(2) = b``."""
        if index.appends or index.mode != "one" or not place.is_variable:
            return index.appends
        length = 0
        for earlier in reversed([*(self.scope.prelude or [])[-_LOOK_BACK:], *self.statements]):
            if self.name not in variables_in(earlier) or _stores_inside(earlier, place):
                continue
            if not _appends_to(earlier, place):
                is_empty = ast.dump(earlier) == ast.dump(statement("{} = []", place))
                items = [] if is_empty else written_items(earlier, place)
                return items is not None and index.code.number == len(items) + length
            length += 1
        return False


def written_items(step: ast.stmt, variable: Code) -> list[ast.expr] | None:
    """The items, if ``step`` is ``variable = np.array([a, b])``."""
    match step:
        case ast.Assign([target], ast.Call(ast.Attribute(_, "array"), [ast.List(items)])):
            are_numbers = not any(isinstance(item, ast.Starred | ast.List) for item in items)
            return items if are_numbers and same(Code(target), variable) else None
    return None


def _made_anew(empty: Code, value: Code) -> Code:
    """Zeros, if ``value`` only extends the array ``empty`` to a length."""
    match value.node:
        case ast.Call(ast.Name("_grow"), [array, size], []) if same(Code(array), empty):
            return code("np.zeros({})", size, kind=value.kind)
    return value


def _reads(value: Code, place: Code) -> bool:
    return any(
        same(Code(node), place) for node in ast.walk(value.node) if isinstance(node, ast.expr)
    )


def _appends_to(step: ast.stmt, variable: Code) -> bool:
    match step:
        case ast.Expr(ast.Call(ast.Attribute(target, "append"))):
            return same(Code(target), variable)
        case ast.Assign([target], ast.Call(ast.Attribute(_, "append"), [array, _])):
            return same(Code(target), variable) and same(Code(array), variable)
    return False


def _stores_inside(step: ast.stmt, variable: Code) -> bool:
    """Whether ``step`` changes an element of ``variable``, and so leaves its length as it is."""
    match step:
        case ast.Assign([root]) | ast.AugAssign(root) | ast.Expr(ast.Call(root)):
            while isinstance(root, ast.Subscript | ast.Attribute):
                if isinstance(root, ast.Subscript) and same(Code(root.value), variable):
                    return True
                root = root.value
    return False
