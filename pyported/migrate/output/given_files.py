"""Which files that are no exercise go to students, when an assignment says what is graded."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence

from pyported.migrate.model import MigratedFile
from pyported.syntax.python import names_in

_SOLUTION_NAME = re.compile(r"solution|answer|reference|(^|_)(sol|soln|ref|key)($|_)", re.I)


class GivenFiles:
    """The modules that students get ``whole``, and the others that those have ``imported``.

    Students get the assignment's helpers, what the starters still call, and the scripts that drive
    an exercise. They get what such a script calls only if no solution calls it too.
    """

    def __init__(self, items: Sequence[MigratedFile], helpers: Iterable[str]) -> None:
        modules = {item.module for item in items}
        plain = {item.module: item for item in items if item.starter is None}
        exercises = [item for item in items if item.starter is not None]
        calls = {module: _uses(item) & modules for module, item in plain.items()}

        needed = _needed(items, set(helpers))
        private = _private(exercises, calls)
        public = {module: called for module, called in calls.items() if module not in private}
        drivers = {
            module
            for module in public
            if plain[module].is_script and _reached([module], public) - plain.keys()
        }
        self.imported = _reached(drivers, public)
        self.whole = _reached(needed, calls) | (self.imported - private)


def _needed(items: Sequence[MigratedFile], helpers: set[str]) -> set[str]:
    """The helpers' modules, and what the starters still use."""
    needed = {item.module for item in items if item.name in helpers}
    return needed.union(*(_names(item.starter or "") for item in items))


def _private(exercises: Sequence[MigratedFile], calls: Mapping[str, set[str]]) -> set[str]:
    """What the solutions use, directly or not, and what is named like a solution."""
    used = _reached({name for item in exercises for name in _uses(item)}, calls)
    return used | {module for module in calls if _is_named_as_solution(module, exercises)}


def _is_named_as_solution(module: str, exercises: Sequence[MigratedFile]) -> bool:
    """Such as ``sigmoid_solution`` or ``sigmoid_v2``."""
    is_variant = any(re.match(rf"{item.module}[_\d]", module) for item in exercises)
    return is_variant or bool(_SOLUTION_NAME.search(module))


def _reached(start: Iterable[str], calls: Mapping[str, set[str]]) -> set[str]:
    found = list(set(start))
    for caller in found:
        found += calls.get(caller, set()).difference(found)
    return set(found)


def _uses(item: MigratedFile) -> set[str]:
    if item.is_translated:
        return _names(item.python)
    return set(re.findall(r"\w+", item.octave)) - {item.name}


def _names(python: str) -> set[str]:
    """The imported names that the code uses."""
    tree = ast.parse(python)
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported |= {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    return {name for name in names_in(tree) if name in imported}
