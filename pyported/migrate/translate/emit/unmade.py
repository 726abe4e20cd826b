"""Arrays that a loop makes by storing into them.

Python must make one before the loop. In Octave it does not exist until its first store, so a use
before that must raise an error in Python too.
"""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pyported.migrate.trace.nodes import Loop
from pyported.migrate.translate.analysis.bindings import Bindings
from pyported.migrate.translate.emit.code import Code, code, statement
from pyported.migrate.translate.emit.ops.convert import provided
from pyported.migrate.translate.emit.ops.operators import binary
from pyported.migrate.translate.emit.scope import ExpressionWalker, Scope
from pyported.syntax import tree


def mark(scope: Scope, names: Iterable[str], is_unmade: bool = True) -> None:
    """Say whether Octave may still lack these variables."""
    for name in names:
        scope.bindings[name] = replace(scope.bindings[name], may_be_unmade=is_unmade)


def sure_to_be_made(
    expressions: ExpressionWalker, loop: Loop, ends: Sequence[Bindings]
) -> list[str]:
    """The arrays that ``loop`` is proven or asserted to make. Its rounds end with ``ends``.

    The scope must be as it is before the loop.
    """
    scope = expressions.scope
    names = [
        name
        for name in scope.liveness.after[loop.span] & scope.bindings.keys()
        if scope.bindings[name].may_be_unmade
        if not any(name in end and end[name].may_be_unmade for end in ends)
    ]
    match loop:
        case tree.DoUntil():
            return names
        case tree.For(_, tree.Range(start, None, stop) as steps) if names:
            if scope.is_at_least(tree.Binary("-", stop, start), 0, at=steps):
                return names
            if not scope.loops and _is_plain(start) and _is_plain(stop):
                has_rounds = binary(">=", expressions.value(stop), expressions.value(start))
                return names if scope.check(has_rounds) else []
    return []


def _is_plain(node: tree.Expression) -> bool:
    """Whether ``node`` may be worked out twice, as it calls nothing but for a size."""
    calls = (inner.base for inner in tree.walk(node) if isinstance(inner, tree.Index))
    return all(tree.root_name(call) in ("length", "numel", "size") for call in calls)


def checked(scope: Scope, name: str) -> Code:
    """The variable ``name``, after making sure that Octave has it."""
    variable = scope.read(name)
    if not scope.bindings[name].may_be_unmade:
        return variable
    test, message = _has_elements(variable), f"{name} was never set"
    if scope.check(test, message, before_loops=True):
        mark(scope, [name], is_unmade=False)
        return variable
    return provided(variable, test, message)


def before_return(scope: Scope) -> list[ast.stmt]:
    """Check the first output. A caller need not ask for the others, so they become None."""
    outputs = scope.function.outputs if scope.function else ()
    steps = []
    for position, name in enumerate(outputs):
        if name in scope.bindings and scope.bindings[name].may_be_unmade:
            variable = scope.read(name)
            if position == 0:
                message = f"{name} was never set"
                steps.append(statement("assert {}, {}", _has_elements(variable), message))
            else:
                steps.append(statement("if {} == 0: {} = None", _count(variable), variable))
    return steps


def _count(array: Code) -> Code:
    is_array = array.kind.rank > 1 or (array.kind.is_number and array.kind.is_scalar)
    return code("np.size({})" if is_array else "len({})", array)


def _has_elements(array: Code) -> Code:
    return code("{} > 0", _count(array))
