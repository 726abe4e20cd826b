"""Function handles.

A handle's kind lists the kinds of its outputs, as far as they are known.

That of an anonymous function has the kinds of its parameters as its fields.
"""

import ast
from dataclasses import replace

from pyported.migrate.kinds import (
    FLOAT,
    HANDLE,
    NOTHING,
    UNKNOWN,
    Form,
    Kind,
    Type,
    is_turned,
    join_all,
    outputs,
)
from pyported.migrate.translate.analysis import aliasing
from pyported.migrate.translate.analysis.bindings import Binding
from pyported.migrate.translate.analysis.inference import generic_kind
from pyported.migrate.translate.emit.calls import first_output, lined_up, require_one_reading
from pyported.migrate.translate.emit.code import (
    Code,
    call_code,
    code,
    same,
    source_name,
    substituted,
    tuple_code,
)
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import as_float, as_traced, in_form, with_floats
from pyported.migrate.translate.emit.ops.operators import broadcast
from pyported.migrate.translate.emit.python.nodes import SourceParameter, variables_in
from pyported.migrate.translate.emit.scope import ExpressionWalker, Scope
from pyported.migrate.translate.emit.variables import copied, unshared
from pyported.migrate.translate.model import Refusal, UnknownShape
from pyported.syntax import ParseError, parse_expression, tree

_PRINTING = ("disp", "fprintf", "printf")
# The built-ins whose handle takes two arguments. That of any other takes one.
_TAKE_TWO = frozenset(
    "plus minus times rdivide ldivide mtimes power mod rem atan2 hypot eq ne lt le gt ge "
    "and or xor strcmp isequal dot".split()
)


def named_function(expressions: ExpressionWalker, node: tree.FunctionHandle) -> Code:
    """``@name``"""
    scope = expressions.scope
    if node.name in scope.bindings and scope.bindings[node.name].kind.type is Type.HANDLE:
        return scope.read(node.name)
    if scope.module.defines(node.name):
        signature = scope.module.signature(node.name, None)
        require_one_reading(signature)
        results = tuple(kind for _, kind in signature.outputs)
        is_shared = signature.returns_argument and any(map(aliasing.is_mutable, results))
        template = "lambda *args: _copy({}(*args))" if is_shared else "{}"
        return code(template, code(signature.name), kind=replace(HANDLE, items=results))
    names = ("a", "b") if node.name in _TAKE_TWO else ("x",)
    body = tree.Index(tree.Name(node.name), tuple(map(tree.Name, names)), span=node.span)
    wrapper = tree.AnonymousFunction(tuple(map(tree.Parameter, names)), body, span=node.span)
    function = anonymous_function(expressions, wrapper)
    match function.node:
        case ast.Lambda(_, ast.Call(inner, args, [])):
            if same(tuple_code(*args), tuple_code(*map(source_name, names))):
                return Code(inner, function.kind)  # the lambda would only pass its arguments on
    return function


def anonymous_function(expressions: ExpressionWalker, node: tree.AnonymousFunction) -> Code:
    """``@(x) ...``, for arguments of any rank if its body allows that."""
    scope = expressions.scope
    names = [parameter.name for parameter in node.parameters]
    seen = [scope.each_seen(node, name) for name in names]
    if scope.turns_complex:
        seen = [tuple(x.of(Type.COMPLEX) if x.type is Type.FLOAT else x for x in xs) for xs in seen]
    try:
        kinds = [generic_kind(x) or FLOAT.shaped(Form.ANY) for x in seen]
        body = _body(expressions, node, kinds, has_floats=True)
    except UnknownShape:
        kinds = [join_all(x) or FLOAT.shaped(Form.COLUMN) for x in seen]
        body = _body(expressions, node, kinds, has_floats=True)
    body = unshared(scope, body)  # so that no call of a handle need copy its result
    results = body.kind.items if body.kind.type is Type.OUTPUTS else (body.kind,)
    used = variables_in(body.node)
    bound = _bound(scope, node, used - set(names))
    parameters = _parameters(scope, node, bound)
    if renamed := {name: Code(source_name(own)) for name, own in bound.items() if own != name}:
        body = substituted(body, renamed)
    taken = tuple(
        (name, kind if name in used else NOTHING) for name, kind in zip(names, kinds, strict=True)
    )
    return Code(ast.Lambda(parameters, body.node), replace(HANDLE, items=results, fields=taken))


def _body(
    expressions: ExpressionWalker,
    node: tree.AnonymousFunction,
    kinds: list[Kind],
    has_floats: bool = False,
    count: int = 1,
) -> Code:
    """The body of ``node``, for arguments of these kinds.

    ``has_floats`` says that each array among them holds floats, as `call_handle` makes sure.
    """
    scope = expressions.scope
    outer = scope.bindings
    scope.bindings = dict(outer)
    for parameter, kind in zip(node.parameters, kinds, strict=False):
        is_rest = parameter.name == "varargin"
        scope.bindings[parameter.name] = Binding(
            Kind(Type.CELL, Form.ROW) if is_rest else kind,
            has_floats=has_floats
            and not is_rest
            and kind.type is Type.FLOAT
            and not kind.is_scalar,
        )
    try:
        with scope.collecting(None):
            if count > 1:
                return expressions.outputs(node.body, count)
            if isinstance(node.body, tree.Index) and isinstance(node.body.base, tree.Name):
                name = node.body.base.id
                if name in scope.bindings or scope.module.defines(name) or name in _PRINTING:
                    return expressions.outputs(node.body, 0)  # with every output that it has
                if name == "deal":
                    return expressions.outputs(node.body, len(node.body.args))
            return expressions.value(node.body)
    finally:
        scope.bindings = outer


def _bound(scope: Scope, node: tree.AnonymousFunction, captured: set[str]) -> dict[str, str]:
    """The captured variables that may change later, each with its name inside the lambda."""
    names = sorted(captured & aliasing.changed_after_capture(scope, node) & scope.bindings.keys())
    # A global's own name stands for an attribute, which cannot be a parameter.
    return {x: scope.unused_name(f"{x}_now") if x in scope.declared else x for x in names}


def _parameters(scope: Scope, node: tree.AnonymousFunction, bound: dict[str, str]) -> ast.arguments:
    """The lambda's parameters, and then the ``bound`` variables as defaults."""
    defaults = [_captured_value(scope, name) for name in bound]
    names = [f"_{k}" if p.name == "~" else p.name for k, p in enumerate(node.parameters)]
    plain: list[ast.arg] = [SourceParameter(name) for name in names if name != "varargin"]
    fixed: list[ast.arg] = [SourceParameter(name) for name in bound.values()]
    if "varargin" in names:
        rest = SourceParameter("varargin")
        return ast.arguments([], plain, rest, fixed, list(defaults), None, [])
    return ast.arguments([], plain + fixed, None, [], [], None, defaults)


def _captured_value(scope: Scope, name: str) -> ast.expr:
    value = Code(source_name(name), scope.bindings[name].kind)
    if not aliasing.is_mutable(value.kind):
        return value.node
    if name in aliasing.changed_elsewhere(scope):
        return copied(scope, value, deep=True).node
    return copied(scope, value).node if name in scope.usage.stored else value.node


def call_handle(
    expressions: ExpressionWalker, handle: Code, args: list[Code], node: tree.Expression, count: int
) -> Code:
    """The call ``node`` of ``handle``, asked for ``count`` outputs."""
    known = handle.kind.items
    seen = expressions.scope.each_seen(node)
    was_traced = bool(seen) or count != 1 or expressions.scope.prelude is None
    result = replace(call_code(handle, *_as_taken(handle, args, was_traced)), has_floats=False)
    # A function from outside may return its argument, unless its results are checked and copied.
    is_own = bool(known) and known[0].type is not Type.UNKNOWN
    is_copied = str(handle) in expressions.scope.result_ranks
    result = replace(result, shared=not (is_own or is_copied))
    if count > 1:
        if 0 < len(known) < count and known[0].type is not Type.UNKNOWN:
            raise Refusal(f"asking `{handle}` for {count} outputs")
        if len(known) >= count and known[0].type is not Type.UNKNOWN:
            return result.having(outputs(*known))
        # Nothing says how many outputs it has beyond those asked for.
        return code("{}[:{}]", result, count, kind=outputs(*[UNKNOWN] * count), view_of=result)
    first = known[0] if known else UNKNOWN
    if len(known) > 1 and count == 0 and first.type is not Type.UNKNOWN:
        return result.having(outputs(*known))
    if len(known) > 1:
        template = "_first_output({})" if first.type is Type.UNKNOWN else "{}[0]"
        result = code(template, result, view_of=result)
    numbers = _numbers_used(handle, args)
    if kind := _inferred_result(first, numbers, join_all(seen)):
        return result.having(kind)
    result = result.having(_seen_result(seen, numbers))
    if handle.is_variable and expressions.scope.result_ranks.get(str(handle)) == result.kind.rank:
        return replace(result, has_floats=True)
    return as_traced(result) if count else result


def _numbers_used(handle: Code, args: list[Code]) -> list[Code]:
    unused = [k for k, (_, kind) in enumerate(handle.kind.fields) if kind == NOTHING]
    return [arg for k, arg in enumerate(args) if arg.kind.is_number and k not in unused]


def _inferred_result(first: Kind, numbers: list[Code], seen: Kind | None) -> Kind | None:
    """The kind of a call's result, if that of the handle's ``first`` output settles it."""
    if first.form is not Form.ANY:
        return seen if seen and is_turned(first, seen) else first
    return broadcast(*numbers)[1].of(first.type) if first.is_number and numbers else None


def _as_taken(handle: Code, args: list[Code], was_traced: bool) -> list[Code]:
    """The arguments for a handle. An anonymous function's body was written for the traced kinds."""
    if any(map(is_spread, args)):
        return args
    args = [
        with_floats(arg) if arg.kind.rank and arg.kind.type in (Type.INT, Type.FLOAT) else arg
        for arg in args
    ]
    taken = [kind for name, kind in handle.kind.fields if name != "varargin"]
    if not was_traced and any(
        is_turned(arg.kind, kind) for arg, kind in zip(args, taken, strict=False)
    ):
        raise Refusal(
            f"a row for a column, or the reverse, in a call of `{handle}` that no run made"
        )
    args = lined_up(args, taken)
    return [*map(_as_parameter, args, taken), *args[len(taken) :]]


def _as_parameter(arg: Code, taken: Kind) -> Code:
    if not (arg.kind.is_number and taken.is_number):
        return arg
    if arg.kind.type is Type.BOOL and taken.type is not Type.BOOL:
        arg = as_float(arg)
    if arg.kind.type is Type.COMPLEX and taken.type is Type.FLOAT:
        real = code("np.real_if_close({})", arg, kind=arg.kind.of(Type.FLOAT))
        arg = as_traced(real)
    return arg if arg.kind.form is Form.ANY else in_form(arg, taken)


def _seen_result(seen: tuple[Kind, ...], numbers: list[Code]) -> Kind:
    if any(arg.kind.form is Form.ANY for arg in numbers):
        return generic_kind(seen) or UNKNOWN
    if not seen and numbers and all(arg.kind.is_scalar for arg in numbers):
        return FLOAT
    return join_all(seen) or UNKNOWN


def function_argument(
    expressions: ExpressionWalker, node: tree.Expression, args: list[Code], count: int = 1
) -> Code:
    """The function that ``node`` gives or names, applied to ``args``, for ``count`` outputs."""
    match node:
        case tree.FunctionHandle(name) | tree.String(name):
            names = [f"argument {k}" for k in range(len(args))]
            call = tree.Index(tree.Name(name), tuple(map(tree.Name, names)), span=node.span)
            node = tree.AnonymousFunction(tuple(map(tree.Parameter, names)), call, span=node.span)
    if not isinstance(node, tree.AnonymousFunction):
        return call_handle(expressions, expressions.value(node), args, tree.Name(""), count)
    body = _body(expressions, node, [arg.kind for arg in args], count=count)
    values = {p.name: arg for p, arg in zip(node.parameters, args, strict=False)}
    return substituted(first_output(body) if count == 1 else body, values)


def function_value(expressions: ExpressionWalker, node: tree.Expression) -> Code:
    """A function that is given as a handle, or by its name or its source in quotes."""
    if isinstance(node, tree.String):
        text = node.value if node.value.startswith("@") else f"@{node.value}"
        try:
            node = replace(parse_expression(text), span=node.span)
        except ParseError:
            raise Refusal(f"the function {text!r}") from None
    function = expressions.value(node)
    if function.kind.type is Type.HANDLE:
        return function
    # Nothing is known of a function that is given by name, not even how many outputs it has.
    return code("function_named({})", function, kind=replace(HANDLE, items=(UNKNOWN, UNKNOWN)))
