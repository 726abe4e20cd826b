"""A call may print, draw random numbers or change a global, so Python must make it exactly once.

A translation may repeat an operand, as the check of an index does, or drop it, as ``size`` of a
column does. Where that happens to a call, the statement's calls get lines of their own.
"""

import ast
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.kinds import Type
from pyported.migrate.translate.analysis.decisions import CallsFirst
from pyported.migrate.translate.emit.code import Code, source_name, statement
from pyported.migrate.translate.emit.scope import Scope
from pyported.syntax import tree

WITH_EFFECTS = frozenset({"fgetl", "fgets", "input", "rand", "randi", "randn", "randperm"})
_LOOK_BACK = 3  # statements, into which a later one may have been folded


def made(scope: Scope, node: tree.Expression, result: Code) -> Code:
    """``result``, which is the call ``node``, or the variable that holds it."""
    if scope.prelude is None or result.kind.type is Type.NOTHING:
        return result
    if CallsFirst(scope.statement) in scope.decisions and result.kind.type is not Type.OUTPUTS:
        if node.span not in scope.results:
            name = scope.new_temporary("result")
            scope.prelude.append(statement("{} = {}", source_name(name), result))
            scope.results[node.span] = source_name(name)
        return replace(result, node=scope.results[node.span], viewed=result.owners, origin=None)
    if calls := [inner for inner in ast.walk(result.node) if isinstance(inner, ast.Call)]:
        scope.calls.append((node.span, calls))
    return result


def check(scope: Scope, node: tree.Statement, out: Sequence[ast.stmt], start: int) -> None:
    """Decide on `CallsFirst` unless ``out``, from ``start``, makes each of the calls once."""
    if not scope.calls:
        return
    steps = [*out[max(start - _LOOK_BACK, 0) :]]
    for _, around in scope.plain_loops:  # an assertion may have gone before a loop
        steps += around[-_LOOK_BACK:]
    steps = list({id(step): step for step in steps}.values())
    # A template takes its operands' nodes as they are, so one that recurs is the same object.
    written = Counter(id(inner) for step in steps for inner in ast.walk(step))
    counts = Counter[tree.Span]()
    for span, calls in scope.calls:
        own = Counter(map(id, calls))
        counts[span] += max(written[key] // count for key, count in own.items())
    if any(count != 1 for count in counts.values()):
        scope.decisions.add(CallsFirst(node.span))
