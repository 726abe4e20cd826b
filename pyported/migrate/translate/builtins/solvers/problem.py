"""The parts of a solver's call: its function, in the form that SciPy calls, and its options."""

import ast
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyported.migrate.kinds import FLOAT, HANDLE, Form, Kind, Type
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.builtins.context import sole_assignment
from pyported.migrate.translate.emit.code import Code, code, constant, same, source_name, tuple_code
from pyported.migrate.translate.emit.handles import call_handle, function_argument
from pyported.migrate.translate.emit.ops.convert import (
    as_number,
    as_scalar,
    flattened,
    require_rank,
)
from pyported.migrate.translate.emit.python.nodes import CommentLine, SourceParameter
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.formulas import as_function
from pyported.syntax import tree

# For an output that counts the solver's own work, if nothing reads it.
UNREAD = constant(None)


class CallbackParameter(NamedTuple):
    """What SciPy passes to a function, and what Octave would pass in its place."""

    name: str  # unless the source has one of its own for it
    kind: Kind = FLOAT  # in Octave
    template: str = "{}"  # Octave's value, from SciPy's


def unknowns(name: str, start: Code, form: Form | None = None) -> CallbackParameter:
    """SciPy passes even a single unknown in an array."""
    kind = start.kind.of(Type.COMPLEX if start.kind.type is Type.COMPLEX else Type.FLOAT)
    if require_rank(start).kind.is_scalar:
        return CallbackParameter(name, kind, "{}[0]")
    return CallbackParameter(name, kind.shaped(form or kind.form))


def as_vector(start: Code) -> Code:
    """A starting point as SciPy takes it: a plain list, if it is written out."""
    parts = [start] if start.kind.is_scalar else start.parts
    if parts and all(part.kind.is_scalar for part in parts):
        return code(f"[{', '.join(['{}'] * len(parts))}]", *parts, kind=start.kind)
    return flattened(as_number(start))


def one_number(result: Code) -> Code:
    """A function's result as one number, if it was translated to give an array."""
    return result if result.kind.form is Form.ANY else as_scalar(result)


def numbers(call: BuiltinCall, first: int, count: int) -> list[Code]:
    """The ``count`` numeric arguments from position ``first``."""
    if len(call.nodes) < first + count:
        raise call.refuse(f"with {len(call.nodes)} arguments")
    given = call.expressions.arguments(call.nodes[first : first + count])
    return [require_rank(as_number(each)) for each in given]


def callback(
    call: BuiltinCall,
    parameters: Sequence[CallbackParameter],
    finish: Callable[[Code], Code] = lambda result: result,
    extra: Sequence[Code] = (),
    position: int = 0,
) -> Code:
    """The function at ``position``, as one that takes ``parameters``. Its kind has its result's.

    The function is also given ``extra``, and ``finish`` brings its result into SciPy's form.
    """
    node = _function_node(call, call.nodes[position])
    names = _names(call, parameters)
    if isinstance(node, tree.AnonymousFunction):
        own = [parameter.name for parameter in node.parameters]
        if len(own) != len(parameters) + len(extra) or "varargin" in own:
            raise call.refuse("of a function with these parameters")
        if not extra:
            names = [name if mine == "~" else mine for name, mine in zip(names, own, strict=True)]
    args = [_argument(name, parameter) for name, parameter in zip(names, parameters, strict=True)]
    with call.scope.collecting(None):
        result = function_argument(call.expressions, node, [*args, *extra])
    return _lambda(names, finish(result)).having(replace(HANDLE, items=(result.kind,)))


def with_all_outputs(
    call: BuiltinCall, handle: Code, parameters: Sequence[CallbackParameter], extra: Sequence[Code]
) -> Code:
    """Like `callback`, for a handle whose outputs are all wanted."""
    names = _names(call, parameters)
    args = [_argument(name, parameter) for name, parameter in zip(names, parameters, strict=True)]
    unknown = handle.having(HANDLE)
    return _lambda(names, call_handle(call.expressions, unknown, [*args, *extra], call.node, 0))


def _names(call: BuiltinCall, parameters: Sequence[CallbackParameter]) -> list[str]:
    """Names for a lambda's parameters that hide nothing that its body may need."""
    needed = names_read(call.nodes[0], *call.nodes[3:])
    return [call.scope.unused_name(x.name) if x.name in needed else x.name for x in parameters]


def _argument(name: str, parameter: CallbackParameter) -> Code:
    return code(parameter.template, source_name(name), kind=parameter.kind, has_floats=True)


def _lambda(names: Sequence[str], body: Code) -> Code:
    match body.node:
        case ast.Call(function, args, []):
            given = tuple_code(*map(source_name, names))
            is_free = not any(getattr(node, "id", "") in names for node in ast.walk(function))
            if is_free and same(tuple_code(*args), given):
                return Code(function)  # the lambda would only pass its arguments on
    parameters = ast.arguments([], list(map(SourceParameter, names)), None, [], [], None, [])
    return Code(ast.Lambda(parameters, body.node))


def _function_node(call: BuiltinCall, node: tree.Expression) -> tree.Expression:
    if isinstance(node, tree.String):
        if (function := as_function(node.value)) is None:
            raise call.refuse(f"of the formula {node.value!r}")
        return replace(function, span=node.span)
    if isinstance(node, tree.AnonymousFunction | tree.FunctionHandle):
        return node
    with call.scope.collecting(None):
        if call.expressions.value(node).kind.type not in (Type.HANDLE, Type.UNKNOWN):
            raise call.refuse("of a function whose name is in a variable")
    return node


def definition(call: BuiltinCall, node: tree.Expression) -> tree.Expression:
    """The expression that ``node`` stands for, if it is a variable that is assigned only once."""
    step = sole_assignment(call, node.id) if isinstance(node, tree.Name) else None
    return step.value if step and step.targets == (node,) else node


def set_options(call: BuiltinCall, options: Code, refused: Collection[str]) -> dict[str, Code]:
    """The options in a struct that are not empty. Refuses those in ``refused``."""
    if options.kind.form is Form.EMPTY:
        return {}
    if options.kind.type is not Type.STRUCT:
        raise call.refuse("with options that are not a struct")
    written = {}
    if isinstance(options.node, ast.Dict):
        written = {ast.literal_eval(k): v for k, v in _items(options.node) if k}
    found = {}
    for name, kind in options.kind.fields:
        if kind.form is not Form.EMPTY:
            value = Code(written[name]) if name in written else code("{}[{}]", options, name)
            found[name] = value.having(kind)
    if unknown := sorted(found.keys() & refused):
        raise call.refuse(f"with the option {unknown[0]}")
    return found


def _items(table: ast.Dict) -> list[tuple[ast.expr | None, ast.expr]]:
    is_plain = all(key is not None for key in table.keys)
    return list(zip(table.keys, table.values, strict=True)) if is_plain else []


def named_options(
    call: BuiltinCall, pairs: Sequence[Code], known: Collection[str]
) -> dict[str, Code]:
    """Name-value pairs under their ``known`` names, which may be given in any case."""
    spellings = {name.lower(): name for name in known}
    names = [spellings.get((name.text or "").lower()) for name in pairs[::2]]
    if len(pairs) % 2 or None in names:
        raise call.refuse("with these options")
    return {name: value for name, value in zip(names, pairs[1::2], strict=True) if name}


def caution(call: BuiltinCall, text: str) -> None:
    """Say in the Python, once in each block, how it may differ from Octave."""
    block, line = call.scope.prelude, f"# {text}"
    if block is not None and not any(getattr(step, "text", "") == line for step in block):
        block.append(CommentLine(line))
