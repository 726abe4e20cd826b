"""Calls of built-ins and of the other functions being translated."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pyported.migrate.kinds import NOTHING, Form, Kind, Type, outputs
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import as_float, as_int, in_form
from pyported.migrate.translate.emit.ops.operators import broadcast
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal, Signature
from pyported.syntax import tree

if TYPE_CHECKING:
    from pyported.migrate.translate.emit.expressions import Expressions

_NO_EQUIVALENT = {
    **dict.fromkeys(("eval", "evalc", "evalin", "assignin", "run", "source"), "runs text as code"),
    **dict.fromkeys(("system", "unix", "dos", "cd", "delete"), "acts on the machine"),
}


def is_function(scope: Scope, name: str) -> bool:
    return name in scope.module.builtins or scope.module.defines(name)


def call(
    expressions: Expressions,
    name: str,
    nodes: tuple[tree.Expression, ...],
    node: tree.Expression,
    count: int,
    unused: frozenset[int] = frozenset(),
) -> Code | Sequence[Code | ast.stmt]:
    scope = expressions.scope
    if scope.module.defines(name):
        args = expressions.arguments(nodes)
        return call_sibling(
            scope, scope.module.signature(name, [a.kind for a in args]), args, node, count
        )
    if name not in scope.module.builtins:
        reason = _NO_EQUIVALENT.get(
            name, "is neither a variable here nor a function with a known translation"
        )
        raise Refusal(f"`{name}`, which {reason}")
    result = scope.module.builtins[name].translate(
        BuiltinCall(name, nodes, count, node, expressions, unused)
    )
    if isinstance(result, Code):
        given = len(result.kind.items) if result.kind.type is Type.OUTPUTS else 1
        if given < count:
            raise Refusal(f"{name} with {count} outputs")
        return first_output(result) if count == 1 else result
    return result


def first_output(result: Code) -> Code:
    if result.kind.type is not Type.OUTPUTS:
        return result
    if result.parts:
        return result.parts[0]
    return code("{}[0]", result, kind=result.kind.items[0], shared=result.shared)


def call_sibling(
    scope: Scope, signature: Signature, args: list[Code], node: tree.Expression, count: int
) -> Code:
    passed, free = [], []
    for position, arg in enumerate(args):
        wanted = signature.parameter_kind(position)
        if wanted is None:
            raise Refusal(f"a call of {signature.name} with too many arguments")
        passed.append(arg if is_spread(arg) else _as_parameter(arg, wanted))
        if wanted.form is Form.ANY and arg.kind.is_number:
            free.append(arg)
    kinds = [_output_kind(kind, free) for _, kind in signature.outputs]
    kind = outputs(*kinds) if len(kinds) > 1 else kinds[0] if kinds else NOTHING
    result = replace(
        call_code(signature.name, *passed, kind=kind), shared=signature.returns_argument
    )
    if count != 1:
        return result
    result = first_output(result)
    seen = scope.seen(node)
    if seen and result.kind.type in (Type.UNKNOWN, Type.NOTHING):
        return result.having(seen)
    if (
        seen
        and seen.is_vector
        and result.kind.is_vector
        and len({k.form for k in scope.each_seen(node)}) == 1
    ):
        # One function may serve for both rows and columns.
        return replace(result, kind=replace(result.kind, form=seen.form))
    narrower = any(
        a.kind.rank < (signature.parameter_kind(k) or a.kind).rank for k, a in enumerate(args)
    )
    if seen and narrower and seen.rank < result.kind.rank and seen.form is not Form.EMPTY:
        return in_form(result, seen)
    return result


def _output_kind(kind: Kind, free: list[Code]) -> Kind:
    """A function that works on any shape gives the shape that it was given."""
    if kind.form is not Form.ANY or not kind.is_number or not free:
        return kind
    shape = broadcast(*free)[1]
    return shape.of(Type.COMPLEX if shape.type is Type.COMPLEX else kind.type)


def _as_parameter(arg: Code, wanted: Kind) -> Code:
    if arg.kind.type is Type.HANDLE:
        return with_one_output(arg) if len(wanted.items) == 1 else arg
    if arg.kind.form is Form.EMPTY and wanted.nullable and wanted.type is not Type.STRUCT:
        return arg
    arg = in_form(arg, wanted)
    if wanted.type is Type.INT and arg.kind.is_number and arg.kind.is_scalar:
        return as_int(arg)
    if wanted.type is Type.FLOAT and arg.kind.type is Type.BOOL and arg.kind.rank:
        return as_float(arg)  # the function was written for numbers, and booleans do not subtract
    return arg


def with_one_output(handle: Code) -> Code:
    """Python returns all outputs, so a function that expects one must be given only the first."""
    if len(handle.kind.items) < 2:
        return handle
    kind = replace(handle.kind, items=handle.kind.items[:1])
    if isinstance(handle.node, ast.Lambda):
        return Code(ast.Lambda(handle.node.args, code("{}[0]", handle.node.body).node), kind)
    return code("lambda *args: {}(*args)[0]", handle, kind=kind)
