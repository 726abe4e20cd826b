"""Python names for Octave's: the same, unless Python needs the name for something else."""

import ast
import keyword
import re
from collections.abc import Collection, Mapping
from itertools import count
from sys import stdlib_module_names

from pyported.migrate import HELPERS
from pyported.migrate.translate.emit.python.nodes import (
    Node,
    SourceName,
    SourceParameter,
    rewritten,
    walk,
)

_Binding = ast.comprehension | ast.For | ast.NamedExpr

# Built-ins and modules that translations call, which a function of the same name would hide.
_NEEDED = frozenset(
    "np plt scipy math re time abs all any bool chr complex dict enumerate float int isinstance "
    "len list map max min open ord print range round sorted str sum zip".split()
)
# Students are taught not to hide these, even in code that does not call them.
_NOT_TO_HIDE = frozenset(
    "abs all any dict filter float format input int iter len list map max min next pow range round "
    "set sorted str sum type zip".split()
)


def function_name(name: str) -> str:
    """``name`` as an identifier that hides nothing a translation needs."""
    name = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    return f"{name}_" if keyword.iskeyword(name) or name in _NEEDED else name


def module_name(name: str) -> str:
    """A module named like one in the standard library would be imported in its place."""
    name = function_name(name)
    is_taken = name in stdlib_module_names or name in ("numpy", "matplotlib", HELPERS)
    return f"{name}_" if is_taken else name


def identifiers(node: ast.AST, from_source: bool) -> set[str]:
    """The names in ``node`` that came from the source, or else those that did not."""
    names = set()
    for inner in walk(node):
        match inner:
            case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name):
                if isinstance(inner, SourceName | SourceParameter) == from_source:
                    names.add(name)
    return names


def _bound_by_templates(node: ast.AST) -> set[str]:
    """The variables of loops, comprehensions and lambdas that the translation brought in."""
    names = set()
    for inner in walk(node):
        if isinstance(inner, _Binding):
            names |= identifiers(inner.target, from_source=False)
        elif isinstance(inner, ast.Lambda):
            parameters = (arg for arg in walk(inner.args) if isinstance(arg, ast.arg))
            names.update(*(identifiers(arg, from_source=False) for arg in parameters))
    return names


def library_names(node: ast.AST) -> set[str]:
    """The modules and functions that ``node`` needs, which no variable may hide."""
    return identifiers(node, from_source=False) - _bound_by_templates(node)


def attributes_of(module: str, body: list[ast.stmt]) -> list[str]:
    """The attributes of ``module`` that ``body`` uses, in alphabetical order."""
    found = set()
    for node in walk(ast.Module(body, [])):
        match node:
            case ast.Attribute(ast.Name(name), attribute) if name == module:
                found.add(attribute)
    return sorted(found)


def with_python_names(
    node: Node, attributes: Mapping[str, str], reserved: Collection[str] = ()
) -> tuple[Node, dict[str, str]]:
    """``node`` with its final names, and the Python name of each of the source's variables.

    A variable in ``attributes`` becomes that attribute of ``GLOBALS``, and has no name.
    """
    variables = identifiers(node, from_source=True)
    taken = library_names(node) | set(reserved) | _NOT_TO_HIDE
    names = {}
    for name in variables - attributes.keys():
        final = name
        while keyword.iskeyword(final) or final in taken or (final != name and final in variables):
            final += "_"
        names[name] = final
    # A variable of the source keeps its name, so a template's variable of that name is numbered.
    numbered = {
        name: next(f"{name}{k}" for k in count(2) if f"{name}{k}" not in variables)
        for name in _bound_by_templates(node) & variables
    }

    def renamed(inner: ast.AST) -> ast.AST:
        chosen = names if isinstance(inner, SourceName | SourceParameter) else numbered
        match inner:
            case SourceName() if inner.id in attributes:
                return ast.Attribute(ast.Name("GLOBALS"), attributes[inner.id])
            case ast.Name(name):
                return ast.Name(chosen.get(name, name))
            case ast.arg(name, annotation):
                return ast.arg(chosen.get(name, name), annotation)
        return inner

    return rewritten(node, renamed), names
