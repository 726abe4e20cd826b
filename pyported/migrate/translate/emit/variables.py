"""Give a variable a new value, in the type, index base and copy that the analysis asks for."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import INT, Form, Kind, Type
from pyported.migrate.translate.analysis import aliasing, index_bases, inference
from pyported.migrate.translate.analysis.bindings import AliasSite, Binding
from pyported.migrate.translate.analysis.decisions import GivenSparse, MustBeFull, MustDeepCopy
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    plus,
    source_name,
    split_constant,
    statement,
)
from pyported.migrate.translate.emit.ops import sparse
from pyported.migrate.translate.emit.ops.convert import (
    as_float,
    as_int,
    as_traced,
    as_type,
    as_whole,
    in_form,
    with_floats,
)
from pyported.migrate.translate.emit.ops.ranges import steps_of
from pyported.migrate.translate.emit.python.nodes import NamedLambda, SourceName, variables_in
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


def bind(scope: Scope, node: tree.Node, name: str, value: Code) -> ast.stmt:
    """The statement ``name = value``, for the Octave statement ``node``. Updates the binding."""
    if name in scope.declared:
        return _bind_declared(scope, name, value)
    if (step := _bind_sparse(scope, name, value)) is not None:
        return step
    if not value.parts:
        kind = inference.assigned_kind(scope, node, name, value.kind)
        if kind.type is Type.NOTHING and not scope.seen(node, name):
            raise Refusal(f"assigning `{value}`, which gives no value")
        was_unknown = value.kind.type is Type.UNKNOWN
        value = value.having(kind)
        value = as_traced(value) if was_unknown and kind.form is not Form.ANY else value
    is_itself = value.is_variable and str(value) == name
    may_be_stored = bool(scope.loops) or scope.usage.is_stored_from(name, node)
    value, offset = in_storage_type(scope, name, value, may_be_stored and not is_itself), 0
    may_shift = index_bases.may_count_from_zero(scope, name, value.kind, value.number is not None)
    if inference.is_count(scope, node, name, value.kind):
        value = _as_position(scope, node, value) if may_shift else as_whole(value)
    if may_shift and (shifted := _less_one(value)):
        value, offset = shifted, 1
    if value.number == 0 and scope.usage.assignments[name] > 1:
        value = value.having(replace(value.kind, data_dependent=True))  # a count that may stay 0
    value, sites = kept(scope, AliasSite(node.span, name), value)
    aliases = frozenset() if value.is_container_literal else sites
    has_floats = value.has_floats and value.kind.type in (Type.FLOAT, Type.COMPLEX)
    scope.bindings[name] = Binding(value.kind, offset, aliases, sites, has_floats=has_floats)
    return _assignment(scope, name, value)


def _as_position(scope: Scope, node: tree.Node, value: Code) -> Code:
    """A number that only ever indexes. If it must be checked, one check serves all its uses."""
    is_plain = isinstance(node, tree.Assign) and node.op == "=" and len(node.targets) == 1
    if value.kind.is_whole or value.number is not None or not is_plain:
        return as_whole(value)
    assert isinstance(node, tree.Assign)
    scope.learn(tree.Binary("-", node.value, tree.Number("1")))
    return plus(code("_index({})", value, kind=INT), 1)


def _bind_sparse(scope: Scope, name: str, value: Code) -> ast.stmt | None:
    """A variable is sparse in Python only if every value that it is given is."""
    matrix = sparse.inside(value)
    if matrix and name not in scope.parameters:
        scope.decisions.add(GivenSparse(name))
    elif GivenSparse(name) in scope.decisions:
        scope.decisions.add(MustBeFull(name))
    if not matrix or name in scope.parameters or MustBeFull(name) in scope.decisions:
        return None
    scope.bindings[name] = Binding(value.kind, has_floats=True, is_sparse=True)
    if name in scope.usage.stored:
        matrix = sparse.as_lists(matrix)
    elif variables_in(matrix.node) & scope.usage.stored:
        matrix = code("{}.tocsr()", matrix)
    return statement("{} = {}", source_name(name), matrix)


def _bind_declared(scope: Scope, name: str, value: Code) -> ast.stmt:
    declared = scope.declared[name]
    scope.bindings[name] = Binding(declared)
    return statement("{} = {}", source_name(name), as_declared(scope, value, declared))


def as_declared(scope: Scope, value: Code, declared: Kind) -> Code:
    """A global or persistent variable has one kind everywhere, and shares with nothing."""
    value = in_form(value, declared)
    if declared.type is Type.INT and value.kind.is_scalar:
        value = as_whole(value)
    if declared.type is Type.FLOAT and value.kind.rank:
        value = as_float(value)
    return unshared(scope, value)


def _less_one(value: Code) -> Code | None:
    """``value - 1``, if that folds into a constant that ``value`` adds."""
    steps = steps_of(value)
    if split_constant(steps.start.node if steps else value.node)[1] < 1:
        return None
    is_whole = value.kind.type is Type.INT or value.kind.is_whole
    return plus(as_int(value), -1) if is_whole else None


def _assignment(scope: Scope, name: str, value: Code) -> ast.stmt:
    target = source_name(name)
    match value.node:
        case ast.Lambda():
            return NamedLambda([target], value.node)
        case ast.BinOp(SourceName(id=left), op, right) if left == name:
            in_place = aliasing.can_update_in_place(scope, name, value.kind)
            if in_place and not isinstance(op, ast.MatMult):
                return ast.AugAssign(target, op, right)
    return statement("{} = {}", target, value)


def in_storage_type(scope: Scope, name: str, value: Code, for_stores: bool = True) -> Code:
    """``value`` in the type that later code needs the variable ``name`` to have."""
    kind = value.kind
    wanted = inference.storage_type(scope, name, kind, value.has_floats, for_stores)
    if wanted is Type.FLOAT:
        return with_floats(value)
    if wanted is Type.COMPLEX:
        return as_type(replace(value, kind=replace(kind, type=Type.FLOAT)), wanted)
    return as_type(value, wanted) if wanted else value


def kept(scope: Scope, site: AliasSite, value: Code) -> tuple[Code, frozenset[AliasSite]]:
    """``value``, copied if ``site`` needs that, and the aliases that its new holder has."""
    # A container that a call gives may hold one array twice, although no variable here has it.
    is_made_elsewhere = (
        value.kind.type in (Type.CELL, Type.STRUCT) and not value.is_container_literal
    )
    if not (
        value.shared and aliasing.is_mutable(value.kind) and (value.owners or is_made_elsewhere)
    ):
        return value, frozenset()
    if aliasing.must_copy(scope, site, value.owners):
        # A container that was just made has nothing to share but its items.
        is_new = not isinstance(value.node, ast.Name | ast.Subscript)
        return copied(scope, value, is_new or MustDeepCopy(site) in scope.decisions), frozenset()
    aliasing.record_alias(scope, site, value.owners, is_whole=value.is_variable)
    return value, frozenset({site})


def unshared(scope: Scope, value: Code) -> Code:
    """``value``, copied if it may share anything, for a holder that the analysis cannot follow."""
    if not (value.shared and value.owners):
        return value
    if value.kind.type is Type.OUTPUTS or value.kind.form is Form.ANY:
        return code("_copy({})", value, kind=value.kind)
    return copied(scope, value, deep=True) if aliasing.is_mutable(value.kind) else value


def copied(scope: Scope, value: Code, deep: bool = False) -> Code:
    """A copy of ``value``, deep enough for the stores that this function makes."""
    kind = value.kind
    is_container = kind.type in (Type.CELL, Type.STRUCT)
    if kind.type is Type.UNKNOWN or (is_container and (deep or scope.usage.has_deep_stores)):
        if kind.holds(Type.MAP):  # a dict, as a struct is, but all its holders must share it
            raise Refusal(f"copying `{value}`, which holds a map")
        return code("_copy({})", value, kind=kind)
    return code("list({})" if kind.is_list else "{}.copy()", value, kind=kind)
