"""Which variables of a port are indices, and so may be one less than the original's."""

import ast
from collections.abc import Collection, Iterable

import numpy as np

from pyported.migrate.harness.judge import value_difference
from pyported.migrate.translate.analysis.usage import terms_of
from pyported.syntax import tree
from pyported.syntax.python import names_in
from pyported.values import Value
from pyported.values.predicates import is_numeric_array


def is_one_less(found: Value, wanted: Value) -> bool:
    if not is_numeric_array(wanted) or not wanted.size or wanted.dtype == bool:
        return False
    return not value_difference("", np.subtract(wanted, 1.0), found)


def indices_in_python(nodes: Iterable[ast.AST]) -> set[str]:
    """The variables that are inside a subscript or have 1 added, and those that they come from."""
    indices: list[str] = []
    sources: dict[str, list[str]] = {}
    for node in nodes:
        match node:
            case ast.Subscript(_, inner) | ast.BinOp(inner, ast.Add(), ast.Constant(1)):
                indices += names_in(inner)
            case ast.Assign([ast.Name(name)], ast.Name() | ast.BinOp() as value):
                sources.setdefault(name, []).extend(names_in(value))
            case ast.For(ast.Name(name), value):
                sources.setdefault(name, []).extend(names_in(value))
    return _with_sources(indices, sources)


def indices_in_octave(script: tree.File, variables: Collection[str]) -> set[str]:
    """The terms of the subscripts of ``variables``, and the terms that those come from."""
    indices: list[str] = []
    sources: dict[str, list[str]] = {}
    for node in tree.walk(script):
        match node:
            case tree.Index(base, args) | tree.CellIndex(base, args):
                if tree.root_name(base) in variables:
                    indices += (term.id for arg in args for term in terms_of(arg, products=False))
            case tree.Assign((tree.Name(name),), _, value) | tree.For(tree.Name(name), value):
                sources.setdefault(name, []).extend(
                    term.id for term in terms_of(value, products=False)
                )
    return _with_sources(indices, sources)


def _with_sources(names: list[str], sources: dict[str, list[str]]) -> set[str]:
    for name in names:
        names += sources.pop(name, [])
    return set(names)
