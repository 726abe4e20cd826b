"""The functions of `standalone` that a translation calls, as a part of its module."""

import ast
from collections.abc import Set

from pyported.migrate.translate import standalone
from pyported.migrate.translate.emit.python.naming import library_names

_MODULES = frozenset({"math", "np", "re", "scipy"})


def standalone_functions(used: Set[str]) -> tuple[list[ast.stmt], set[str]]:
    """The definitions of those among the names ``used`` and of those that they call in turn.

    The second result names the modules that they need.
    """
    definitions = standalone.definitions()
    wanted = [name for name in definitions if name in used]
    needed: set[str] = set()
    for name in wanted:
        needed |= library_names(definitions[name])
        wanted += sorted(needed & definitions.keys() - set(wanted))
    return [definitions[name] for name in definitions if name in wanted], needed & _MODULES
