"""``global`` and ``persistent`` variables, which become attributes of one shared object."""

import ast
import keyword
from dataclasses import replace

from pyported.migrate.kinds import UNKNOWN, Kind, Property, Type, join_all
from pyported.migrate.translate.analysis.usage import Usage
from pyported.migrate.translate.emit.code import source_name, statement
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.convert import in_form
from pyported.migrate.translate.emit.scope import Binding, Scope
from pyported.syntax import tree


def declared_names(node: tree.Node) -> dict[str, str]:
    """The Python for each variable that ``node`` declares."""
    owner = f"{node.name}_" if isinstance(node, tree.FunctionDefinition) else ""
    return {
        variable.name: f"GLOBALS.{owner * (inner.kind == 'persistent')}{variable.name}"
        + "_" * keyword.iskeyword(variable.name)
        for inner in tree.walk(node)
        if isinstance(inner, tree.Declaration)
        for variable in inner.names
    }


def _kind(scope: Scope, name: str) -> Kind:
    """Any function may have set it last, so it has the kind of all that it was seen to hold."""
    wanted = declared_names(scope.facts.node)[name]
    owners = [
        (source, owner)
        for source in scope.module.sources
        for owner in (*source.tree.functions, *([source.tree] if source.tree.is_script else []))
        if declared_names(owner).get(name) == wanted
    ]
    kind = join_all(
        kind
        for source, owner in owners
        for node in tree.walk(owner)
        if isinstance(node, tree.Assign | tree.Declaration)
        for kind in scope.trace.each(source, node, name)
    )
    if kind and kind.type is Type.FLOAT and kind.is_scalar and not kind.has(Property.FRACTION):
        usages = (Usage(owner, (), lambda *_: False) for _, owner in owners)
        return (
            replace(kind, type=Type.INT) if any(name in usage.counts for usage in usages) else kind
        )
    return kind or UNKNOWN


def declaration(expressions: Expressions, node: tree.Declaration) -> list[ast.stmt]:
    scope, steps = expressions.scope, []
    for variable in node.names:
        kind = _kind(scope, variable.name)
        if variable.default:
            attribute = declared_names(scope.facts.node)[variable.name].partition(".")[2]
            first = in_form(expressions.value(variable.default), kind)
            template = "if {} not in vars(GLOBALS): {} = {}"
            steps.append(statement(template, attribute, source_name(variable.name), first))
        scope.bindings[variable.name] = Binding(kind)
        scope.declared[variable.name] = replace(kind, properties=frozenset())
    return steps
