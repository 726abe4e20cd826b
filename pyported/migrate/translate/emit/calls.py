"""Calls of built-ins and of the other functions being translated."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyported.migrate.kinds import NOTHING, UNKNOWN, Form, Kind, Type, join_all, outputs
from pyported.migrate.translate.analysis.aliasing import is_mutable
from pyported.migrate.translate.analysis.decisions import StoredInto
from pyported.migrate.translate.analysis.declarations import stored_globals
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.ops.convert import as_float, as_int, as_traced, in_form
from pyported.migrate.translate.emit.ops.operators import broadcast
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.table import Builtin, BuiltinCall
from pyported.migrate.translate.emit.variables import unshared
from pyported.migrate.translate.model import Refusal, Signature, UnknownName

_NO_EQUIVALENT = {
    **dict.fromkeys(("eval", "evalc", "evalin", "assignin", "run", "source"), "runs text as code"),
    **dict.fromkeys(("system", "unix", "dos", "cd", "delete"), "acts on the machine"),
}


def translate_call(
    call: BuiltinCall, builtins: Mapping[str, Builtin]
) -> Code | Sequence[Code | ast.stmt]:
    """A call by name. A function of the sources hides the built-in of the same name."""
    module, name = call.scope.module, call.name
    if module.defines(name):
        signature = module.signature(name, [arg.kind for arg in call.args])
        return _call_of_source(call, signature)
    if name not in builtins:
        if name in _NO_EQUIVALENT:
            raise Refusal(f"`{name}`, which {_NO_EQUIVALENT[name]}")
        raise UnknownName(name)
    result = builtins[name].translate(call)
    if not isinstance(result, Code):
        return result
    if result.kind.type is Type.MAP and is_mutable(result.kind.item or UNKNOWN) and call.nodes:
        result = code("_copy({})", result, kind=result.kind)  # no analysis follows a map's holders
    available = len(result.kind.items) if result.kind.type is Type.OUTPUTS else 1
    if available < call.nargout:
        raise Refusal(f"{name} with {call.nargout} outputs")
    return first_output(result) if call.nargout == 1 else result


def first_output(result: Code) -> Code:
    """The first of several outputs, or the only one."""
    if result.kind.type is not Type.OUTPUTS:
        return result
    if result.parts:
        return result.parts[0]
    return code("{}[0]", result, kind=result.kind.items[0], view_of=result)


def _call_of_source(call: BuiltinCall, signature: Signature) -> Code:
    passed, generic, is_widened = [], [], False
    taken = [signature.parameter_kind(position) for position in range(len(call.args))]
    for position, arg in enumerate(lined_up(call.args, taken)):
        wanted = taken[position]
        if wanted is None:
            raise Refusal(f"a call of {signature.name} with too many arguments")
        if position in signature.stores_into:
            call.scope.decisions.update(map(StoredInto, arg.owners if arg.shared else ()))
            # The function raises an error for booleans, unless it was written for them.
            wanted = replace(wanted, type=Type.BOOL) if arg.kind.type is Type.BOOL else wanted
        if not is_spread(arg):
            arg = apart_from_globals(call.scope, arg)
        passed.append(arg if is_spread(arg) else _as_parameter(arg, wanted))
        is_widened |= arg.kind.rank < wanted.rank
        if wanted.form is Form.ANY and arg.kind.is_number:
            generic.append(arg)
    kinds = [_output_kind(kind, generic) for _, kind in signature.outputs] or [NOTHING]
    if signature.has_varargout:
        return _with_varargout(call, signature, passed, kinds)
    kind = outputs(*kinds) if kinds[1:] else kinds[0]
    result = call_code(signature.name, *passed, kind=kind, **_output_count(call, signature))
    result = replace(result, shared=signature.returns_argument, has_floats=signature.returns_floats)
    if call.nargout != 1:
        return result
    return _refined_by_trace(first_output(result), call.scope.each_seen(call.node), is_widened)


def apart_from_globals(scope: Scope, value: Code) -> Code:
    """``value``, copied if it is part of a global that a call may change in place."""
    declared = value.owners & scope.declared.keys() if value.shared else ()
    if declared and not stored_globals(scope.module.sources).isdisjoint(declared):
        return unshared(scope, value)
    return value


def _with_varargout(
    call: BuiltinCall, signature: Signature, passed: Sequence[Code], kinds: Sequence[Kind]
) -> Code:
    """The function returns a tuple, which may hold more values than were asked for."""
    *named, extra = kinds
    if call.nargout == 0 and call.scope.prelude is None:  # the body of an anonymous function
        require_one_reading(signature)
    result = call_code(signature.name, *passed, kind=NOTHING, **_output_count(call, signature))
    result = replace(result, shared=True)
    if call.nargout == 0:
        if "ans" in call.scope.usage.names:
            raise Refusal(f"`ans` after {signature.name}, which may give no value")
        return result
    wanted = [*named, *extra.items, *[extra.item or UNKNOWN] * call.nargout][: call.nargout]
    if call.nargout > 1:
        return code("{}[:{}]", result, call.nargout, kind=outputs(*wanted), view_of=result)
    first = code("{}[0]", result, kind=wanted[0], view_of=result)
    return _refined_by_trace(first, call.scope.each_seen(call.node), is_widened=False)


def lined_up(args: Sequence[Code], taken: Sequence[Kind | None]) -> list[Code]:
    """A function of any shapes takes a 1-D array for a row, so a column must keep its shape."""
    places = [
        position
        for position, (arg, kind) in enumerate(zip(args, taken, strict=False))
        if arg.kind.is_number and not is_spread(arg) and kind and kind.form is Form.ANY
    ]
    changed = dict(zip(places, broadcast(*(args[k] for k in places))[0], strict=True))
    return [changed.get(position, arg) for position, arg in enumerate(args)]


def _output_count(call: BuiltinCall, signature: Signature) -> dict[str, int]:
    """The keyword ``nargout``, if the function needs it."""
    if not signature.takes_nargout:
        return {}
    if call.nargout == 0 and call.scope.prelude is None:  # the body of an anonymous function
        require_one_reading(signature)
        return {}
    return {} if call.nargout == len(signature.outputs) else {"nargout": call.nargout}


def require_one_reading(signature: Signature) -> None:
    """Refuse a handle to the function, if its callers could not say how many outputs they want."""
    if signature.has_varargout:
        raise Refusal(f"a handle to {signature.name}, which has varargout")
    if signature.takes_nargout and len(signature.outputs) > 1:
        raise Refusal(f"a handle to {signature.name}, whose results depend on nargout")


def _refined_by_trace(result: Code, each_seen: Sequence[Kind], is_widened: bool) -> Code:
    """A signature covers all the calls of a function. The trace tells more about this one."""
    seen, kind = join_all(each_seen), result.kind
    if seen is None:
        return result
    if kind.type in (Type.UNKNOWN, Type.NOTHING):
        return as_traced(result.having(seen))
    if seen.is_vector and kind.is_vector and len({each.form for each in each_seen}) == 1:
        # One function may serve both rows and columns.
        return replace(result, kind=replace(kind, form=seen.form))
    if is_widened and seen.rank < kind.rank and seen.form is not Form.EMPTY:
        return in_form(result, seen)
    return result


def _output_kind(kind: Kind, generic: list[Code]) -> Kind:
    """A function that works on any shape gives the shape that it was given."""
    if kind.form is not Form.ANY or not kind.is_number or not generic:
        return kind
    shape = broadcast(*generic)[1]
    return shape.of(Type.COMPLEX if shape.type is Type.COMPLEX else kind.type)


def _as_parameter(arg: Code, wanted: Kind) -> Code:
    if arg.kind.type is Type.HANDLE:
        return with_one_output(arg) if len(wanted.items) == 1 else arg
    if arg.kind.form is Form.EMPTY and wanted.nullable and wanted.type is not Type.STRUCT:
        return arg
    if wanted.is_number and wanted.is_scalar and arg.kind.is_number and arg.kind.rank:
        arg = _narrowed(arg)
    arg = in_form(arg, wanted)
    if wanted.type is Type.INT and arg.kind.is_number and arg.kind.is_scalar:
        return (
            as_int(arg) if arg.kind.is_whole or arg.kind.type is Type.BOOL else arg
        )  # the function checks the rest
    if wanted.type is Type.FLOAT and arg.kind.type is Type.BOOL and arg.kind.rank:
        return as_float(arg)  # the function was written for numbers, and booleans do not subtract
    return arg


def _narrowed(array: Code) -> Code:
    """An array of one element as a number. The function's own check rejects any other."""
    if array.kind.form in (Form.ANY, Form.EMPTY) or len(array.parts) == 1:
        return array
    return code("np.squeeze({})", array, kind=array.kind.shaped(Form.SCALAR))


def with_one_output(handle: Code) -> Code:
    """Python returns all outputs, so a function that expects one must be given only the first."""
    if len(handle.kind.items) < 2:
        return handle
    kind = replace(handle.kind, items=handle.kind.items[:1])
    if isinstance(handle.node, ast.Lambda):
        return Code(ast.Lambda(handle.node.args, code("{}[0]", handle.node.body).node), kind)
    return code("lambda *args: {}(*args)[0]", handle, kind=kind)
