"""``try`` and ``unwind_protect``. A handler must run only for an error that Octave raises too."""

import ast
from collections.abc import Collection, Sequence

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.trace.nodes import replaced_in, stored_in
from pyported.migrate.translate.analysis.bindings import Binding, Bindings, merged
from pyported.migrate.translate.analysis.decisions import CountFromOne
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.emit.code import code, source_name, statement
from pyported.migrate.translate.emit.flow import FlowWalker
from pyported.migrate.translate.emit.python.nodes import TryCatch
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

# What Octave goes on from, such as a division by zero, must not be taken for one of its errors.
_CAUGHT = ("ValueError", "LookupError", "OSError")
_RAISED_BY = {"assert": "AssertionError", "print_usage": "TypeError"}


def translate_try(walker: FlowWalker, node: tree.Try) -> ast.stmt:
    scope = walker.scope
    start, first = scope.bindings, len(scope.attempts)
    scope.tries += 1
    body, path = walker.path(node.body, start)
    scope.tries -= 1
    live = scope.liveness.in_handler[node.span]
    caught_with = _at_any_of(scope, [start, *scope.attempts[first:]], live)
    if name := node.error_name:
        caught_with[name] = Binding(Kind(Type.ERROR))
    handler, handled = walker.path(node.handler, caught_with)
    walker.meet(node, [path, handled])

    error = source_name(name) if name else None
    if error and name in scope.liveness.after[node.span]:  # Python unbinds it as the handler ends
        kept, error = error, source_name(scope.unused_name("error"))
        handler.insert(0, statement("{} = {}", kept, error))
    if any(map(_may_fail_in_numpy, body)):
        error = error or source_name(scope.unused_name("error"))
        handler.insert(0, statement("_raise_unless_octaves({})", error))
    called = names_read(*node.body)
    caught = [*_CAUGHT, *(each for by, each in _RAISED_BY.items() if by in called)]
    # This is a ValueError, where Octave only warns that a matrix is singular.
    passed = code("np.linalg.LinAlgError").node if "inv" in called else None
    return TryCatch(body, passed, code(", ".join(caught)).node, error, handler)


def _at_any_of(scope: Scope, moments: Sequence[Bindings], live: Collection[str]) -> Bindings:
    """The bindings that a handler finds. An error leaves no chance to convert a variable."""
    for name in live:
        found = [bindings[name] for bindings in moments if name in bindings]
        if len({each.offset for each in found}) > 1:
            scope.decisions.add(CountFromOne(name))
        if len({each.kind.rank for each in found if each.kind.form is not Form.EMPTY}) > 1:
            raise Refusal(f"a `try` that may fail while `{name}` has any of several shapes")
    return merged(moments, live, mark_unset=False)


def _may_fail_in_numpy(step: ast.stmt) -> bool:
    raised = {id(node.exc) for node in ast.walk(step) if isinstance(node, ast.Raise)}
    return any(isinstance(node, ast.Call) and id(node) not in raised for node in ast.walk(step))


def translate_unwind_protect(walker: FlowWalker, node: tree.UnwindProtect) -> ast.stmt:
    scope = walker.scope
    if scope.function and any(isinstance(inner, tree.Return) for inner in tree.walk(node)):
        changed = {name for step in node.cleanup for name in replaced_in(step) | stored_in(step)}
        if not changed.isdisjoint(scope.function.outputs):
            raise Refusal("a cleanup that changes an output after `return`")
    start = scope.bindings
    scope.cleanups += 1
    body, path = walker.path(node.body, start)
    scope.cleanups -= 1
    anywhere = merged([start, scope.bindings], scope.liveness.after[node.span], mark_unset=False)
    cleanup, _ = walker.path(node.cleanup, path.bindings if path else anywhere)
    walker.reachable = walker.reachable and path is not None
    return ast.Try(body, [], [], cleanup)
