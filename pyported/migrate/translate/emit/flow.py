"""Control flow. Where paths meet, each live variable is brought to one rank and one index base."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyported.migrate.kinds import Type
from pyported.migrate.translate.analysis.bindings import Binding, Bindings, merged
from pyported.migrate.translate.analysis.decisions import CountFromOne
from pyported.migrate.translate.analysis.parameters import turned_by
from pyported.migrate.translate.emit import unmade
from pyported.migrate.translate.emit.code import Code, plus, same, source_name, statement
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.convert import as_type, in_form
from pyported.migrate.translate.emit.python.nodes import CommentLine, SourceName, variables_in
from pyported.migrate.translate.emit.variables import in_storage_type
from pyported.syntax import tree


class FlowPath(NamedTuple):
    """One way into a meeting point: the statements that lead there, and the bindings after them."""

    statements: list[ast.stmt]
    bindings: Bindings


@dataclass
class Jumps:
    """The paths that leave one loop early, and those that start its next round early."""

    breaks: list[FlowPath] = field(default_factory=list)
    continues: list[FlowPath] = field(default_factory=list)


class FlowWalker(ABC):
    """Follows the paths through a function's blocks."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.scope = expressions.scope
        self.reachable = True  # whether control can get to the next statement
        self.jumps: list[Jumps] = []  # of the loops around here, outermost first
        # A return gets its values last, when every kind that an output can have is known.
        self.returns: list[tuple[ast.Return, Bindings]] = []

    @abstractmethod
    def block(self, body: tree.Block) -> list[ast.stmt]:
        """The translation of ``body``, from the current bindings."""

    def path(
        self, body: tree.Block | None, start: Bindings
    ) -> tuple[list[ast.stmt], FlowPath | None]:
        """``body`` translated from ``start``, and the path out of its end if that is reached."""
        self.scope.bindings, self.reachable = dict(start), True
        out = self.block(body or ())
        return out, FlowPath(out, self.scope.bindings) if self.reachable else None

    def meet(self, node: tree.Statement, paths: Sequence[FlowPath | None]) -> None:
        """Go on after ``node``, from any of ``paths``."""
        arriving = [path for path in paths if path]
        live = self.scope.liveness.after[node.span]
        self.reachable = bool(arriving)
        if ends := [path.bindings for path in arriving]:
            self.scope.bindings = merged(ends, live, turned=turned_by(node))
        for path in arriving:
            self.align(path, self.scope.bindings, live)

    def leave(self, out: list[ast.stmt]) -> None:
        """End ``out`` by returning from the function."""
        out += unmade.before_return(self.scope)
        self.returns.append((ast.Return(), dict(self.scope.bindings)))
        out.append(self.returns[-1][0])
        self.reachable = False

    def align(self, path: FlowPath, wanted: Bindings, names: Collection[str]) -> None:
        """End ``path`` with whatever converts ``names`` to their bindings in ``wanted``."""
        for name in sorted(path.bindings.keys() & names):
            have, want = path.bindings[name], wanted[name]
            if have.offset != want.offset:
                self.scope.decisions.add(CountFromOne(name))
            variable = Code(source_name(name), have.kind)
            converted = self._converted(name, variable, have, want)
            if same(converted, variable):
                continue
            if last := last_assignment(path.statements, name):
                value = Code(last.value, have.kind, has_floats=have.has_floats)
                last.value = self._converted(name, value, have, want).node
            else:
                step = statement("{} = {}", variable, converted)
                path.statements.insert(_end(path.statements), step)

    def _converted(self, name: str, value: Code, have: Binding, want: Binding) -> Code:
        if have.offset != want.offset:
            value = plus(value, have.offset - want.offset)
        if have.kind.type is Type.BOOL and want.kind.is_number:
            value = as_type(value, want.kind.type)  # NumPy's booleans do not add up as numbers do
        value = in_form(value, want.kind)
        return in_storage_type(self.scope, name, value) if have.kind.is_scalar else value


def last_assignment(statements: list[ast.stmt], name: str) -> ast.Assign | None:
    """The statement that set ``name``, if nothing has used the variable since."""
    for node in reversed(statements):
        match node:
            case ast.Assign([SourceName(id=target)]) if target == name:
                return node
        leaves = any(
            isinstance(inner, ast.Break | ast.Continue | ast.Return) for inner in ast.walk(node)
        )
        if name in variables_in(node) or leaves:
            break
    return None


def _end(statements: list[ast.stmt]) -> int:
    """Where the path ends: before any jump, and before comments that are about what follows."""
    end = 0
    for position, node in enumerate(statements):
        if isinstance(node, ast.Break | ast.Continue):
            return position
        if not isinstance(node, CommentLine) or node.trailing:
            end = position + 1
    return end
