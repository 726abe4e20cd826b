"""Where paths meet, each variable must have one rank and count from one origin."""

import ast
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import reduce

from pyported.migrate.kinds import join
from pyported.migrate.translate.emit.code import (
    OWN,
    Code,
    plus,
    same,
    source_name,
    statement,
    variables_in,
)
from pyported.migrate.translate.emit.ops.convert import in_form
from pyported.migrate.translate.emit.python.comments import is_comment
from pyported.migrate.translate.emit.scope import Binding, Bindings, Scope
from pyported.migrate.translate.emit.widening import widened


@dataclass
class Path:
    """One way into a meeting point: the statements that lead there, and the state after them."""

    statements: list[ast.stmt]
    bindings: Bindings


def _joined(first: Binding, second: Binding) -> Binding:
    return Binding(
        join(first.kind, second.kind),
        first.offset if first.offset == second.offset else 0,
        first.shares | second.shares,
        first.holds | second.holds,
        first.given and second.given,
        first.partial or second.partial,
    )


def met(states: list[Bindings], live: Collection[str], mark_partial: bool = True) -> Bindings:
    """The state that holds whichever of ``states`` came before."""
    result: Bindings = {}
    for name in dict.fromkeys(name for state in states for name in state):
        having = [state[name] for state in states if name in state]
        # What is never read again keeps its latest kind, and needs no converting.
        result[name] = reduce(_joined, having) if name in live else having[-1]
        if mark_partial and len(having) < len(states):
            result[name] = replace(result[name], partial=True)
    return result


def align(scope: Scope, path: Path, wanted: Bindings, names: Collection[str]) -> None:
    """End ``path`` with whatever brings ``names`` to their form in ``wanted``."""
    for name in sorted(path.bindings.keys() & names):
        have, want = path.bindings[name], wanted[name]
        if have.offset != want.offset:
            scope.decide("from one", name)
        variable = Code(source_name(name), have.kind)
        converted = _converted(scope, name, variable, have, want)
        if same(converted, variable):
            continue
        if last := _last_assignment(path.statements, name):
            last.value = _converted(scope, name, Code(last.value, have.kind), have, want).node
        else:
            path.statements.insert(_end(path.statements), statement("{} = {}", variable, converted))


def _converted(scope: Scope, name: str, value: Code, have: Binding, want: Binding) -> Code:
    if have.offset != want.offset:
        value = plus(value, have.offset - want.offset)
    value = in_form(value, want.kind)
    return widened(scope, name, value, is_new=True) if have.kind.is_scalar else value


def _last_assignment(statements: list[ast.stmt], name: str) -> ast.Assign | None:
    """The statement that set ``name``, if nothing has used it since."""
    for node in reversed(statements):
        match node:
            case ast.Assign([ast.Name(target)]) if target == OWN + name:
                return node
        leaves = any(isinstance(inner, ast.Break | ast.Continue) for inner in ast.walk(node))
        if name in variables_in(node) or leaves:
            break
    return None


def _end(statements: list[ast.stmt]) -> int:
    """Where the path ends: before any jump, and before the comments that lead on from there."""
    for position, node in enumerate(statements):
        if isinstance(node, ast.Break | ast.Continue):
            return position
    position = len(statements)
    while position and is_comment(statements[position - 1], trailing=False):
        position -= 1
    return position
