"""Octave copies on assignment and Python does not, so copy where the difference would show."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import Type
from pyported.migrate.translate.emit.code import OWN, Code, code, variables_in
from pyported.migrate.translate.emit.scope import Scope, Site


def copied(scope: Scope, value: Code, deep: bool = False) -> Code:
    kind = value.kind
    if kind.type in (Type.CELL, Type.STRUCT, Type.UNKNOWN):
        if deep or scope.usage.has_deep_stores or kind.type is Type.UNKNOWN:
            return code("deepcopy({})", value, kind=kind)
        return code("list({})" if kind.is_list else "{}.copy()", value, kind=kind)
    return code("{}.copy()", value, kind=kind)


def can_change(value: Code) -> bool:
    """Whether Python could change ``value`` in place. A map is shared in Octave too."""
    kind = value.kind
    if kind.is_number:
        return not kind.is_scalar
    return kind.type in (Type.CELL, Type.STRUCT, Type.UNKNOWN)


def _owners(node: ast.expr) -> set[str]:
    """The variables whose arrays ``node`` may be, or be a view of."""
    match node:
        case ast.Name(name):
            return {name.removeprefix(OWN)}
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.Call(ast.Attribute(inner)) if (
            ast.unparse(inner) != "np"
        ):
            return _owners(inner)
    return variables_in(node)


def share(scope: Scope, site: Site, value: Code) -> tuple[Code, frozenset[Site]]:
    """``value`` as it is to be kept at ``site``, and the sites that its new holder then shares."""
    if not (value.shared and can_change(value) and variables_in(value.node)):
        return value, frozenset()
    is_new_container = isinstance(value.node, ast.List | ast.Dict)
    if scope.decided("copy", site) or _owners(value.node) & scope.declared.keys():
        return copied(
            scope, value, deep=is_new_container or scope.decided("deep", site)
        ), frozenset()
    for name in _owners(value.node) & scope.bindings.keys():
        binding = scope.bindings[name]
        is_inside = binding.kind.type in (Type.CELL, Type.STRUCT) and not isinstance(
            value.node, ast.Name
        )
        if is_inside:
            scope.bindings[name] = replace(binding, holds=binding.holds | {site})
        else:
            scope.bindings[name] = replace(binding, shares=binding.shares | {site})
    return value, frozenset({site})


def change(scope: Scope, name: str, deep: bool) -> None:
    """Record that ``name`` is changed in place or, if ``deep``, that something inside it is."""
    binding = scope.bindings[name]
    for site in binding.shares | (binding.holds if deep else frozenset()):
        scope.decide("copy", site)
        if deep:
            scope.decide("deep", site)
