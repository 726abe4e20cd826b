"""Python names for Octave's: the same, unless Python needs the name for something else."""

import ast
import keyword
import re
from collections.abc import Collection, Mapping
from itertools import count
from sys import stdlib_module_names

from pyported.migrate.translate.emit.code import OWN

# Built-ins and modules that translations call, which a function of the same name would hide.
_NEEDED = frozenset(
    "np plt scipy math re time abs all any bool chr complex dict enumerate float int isinstance "
    "len list map max min open ord print range round sorted str sum zip".split()
)


def function_name(name: str) -> str:
    name = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    return f"{name}_" if keyword.iskeyword(name) or name in _NEEDED else name


def module_name(name: str) -> str:
    """A module named like one in the standard library would be imported in its place."""
    name = function_name(name)
    return f"{name}_" if name in stdlib_module_names or name in ("numpy", "matplotlib") else name


def _slots(node: ast.AST) -> list[tuple[ast.AST, str]]:
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.ExceptHandler: "name"}
    found = ((inner, fields.get(type(inner))) for inner in ast.walk(node))
    return [(inner, field) for inner, field in found if field and getattr(inner, field)]


def foreign_names(node: ast.AST) -> set[str]:
    """The names in ``node`` that did not come from the source's variables."""
    names = (getattr(inner, field) for inner, field in _slots(node))
    return {name for name in names if name.isidentifier()} - _temporaries(node)


def _temporaries(node: ast.AST) -> set[str]:
    """The names that the translation itself brought in, for comprehensions and the like."""
    binders = (ast.comprehension, ast.For, ast.NamedExpr)
    targets = [inner.target for inner in ast.walk(node) if isinstance(inner, binders)]
    lambdas = [inner.args for inner in ast.walk(node) if isinstance(inner, ast.Lambda)]
    names = (
        getattr(inner, field) for part in [*targets, *lambdas] for inner, field in _slots(part)
    )
    return {name for name in names if name.isidentifier()}


def _rename_temporaries(node: ast.AST, own: set[str]) -> None:
    clashing = _temporaries(node) & own
    for inner, field in _slots(node):
        name = getattr(inner, field)
        if name in clashing:
            setattr(inner, field, next(f"{name}{k}" for k in count(2) if f"{name}{k}" not in own))


def settle_names(
    node: ast.AST, fixed: Mapping[str, str], reserved: Collection[str] = ()
) -> dict[str, str]:
    """Give the variables in ``node`` their final names, and return them by their Octave names."""
    slots = [(inner, f) for inner, f in _slots(node) if getattr(inner, f).startswith(OWN)]
    own = {getattr(inner, field).removeprefix(OWN) for inner, field in slots}
    _rename_temporaries(node, own)
    taken = foreign_names(node) | set(reserved)
    names = {}
    for name in own:
        final = name
        while keyword.iskeyword(final) or final in taken or (final != name and final in own):
            final += "_"
        names[name] = fixed.get(name, final)
    for inner, field in slots:
        old = getattr(inner, field)
        if old.startswith(OWN):  # a node can be in the tree twice
            setattr(inner, field, names[old.removeprefix(OWN)])
    return names
