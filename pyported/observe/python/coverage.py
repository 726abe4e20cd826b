"""Line coverage of the code in one folder, from a mark that is compiled in before each statement.

``sys.settrace`` would halve the speed of loops, and slow every library that the code calls.
"""

import ast
import builtins
import copy
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import CodeType
from typing import Any

from pyported.observe.python import replaced

_MARK = "__ran__"  # a built-in while the code runs
_BLOCKS = ("body", "orelse", "finalbody")
_CLAUSES = ("handlers", "cases")


def module_of(path: str) -> str:
    """The name under which a file's lines are noted, from its path in the folder."""
    return Path(path).as_posix().lstrip("/").removesuffix(".py")


class LineCoverage:
    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._ran: set[tuple[str, int, int]] = set()  # a file, and a first and last line

    @contextmanager
    def measuring(self) -> Iterator[None]:
        """Covers the code that is imported or compiled in this block."""
        plain_compile, plain_get_code = compile, SourceFileLoader.get_code

        def marking_compile(source: Any, filename: Any, *args: Any, **named: Any) -> Any:
            if isinstance(source, ast.Module | ast.Expression) and self._covers(filename):
                source = _marked(source, str(filename))
            return plain_compile(source, filename, *args, **named)

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if not self._covers(loader.path):
                return plain_get_code(loader, name)
            # Marked code must neither come from __pycache__ nor go there.
            return _compiled(loader.get_data(loader.path), loader.path)

        vars(builtins)[_MARK] = self._ran.add
        try:
            with (
                replaced(builtins, "compile", marking_compile),
                replaced(SourceFileLoader, "get_code", get_code),
            ):
                yield
        finally:
            vars(builtins)[_MARK] = id  # for a callback that a figure makes as it is drawn

    def _covers(self, path: object) -> bool:
        return str(path).startswith(self._folder)

    def lines(self) -> dict[str, list[int]]:
        """The lines that have run, by module."""
        seen = defaultdict[str, set[int]](set)
        for file, first, last in self._ran:
            seen[file].update(range(first, last + 1))
        return {module_of(f.removeprefix(self._folder)): sorted(seen[f]) for f in sorted(seen)}


@lru_cache(maxsize=256)
def _compiled(source: bytes, path: str) -> CodeType:
    """Each run imports the modules anew, and compiling them would take most of its time."""
    return compile(ast.parse(source, path), path, "exec", dont_inherit=True)


def _marked(node: ast.AST, path: str) -> Any:
    """A copy in which each statement first notes its lines."""
    marked: Any = copy.copy(node)
    if isinstance(node, ast.Expression):
        either = ast.BoolOp(ast.Or(), [_mark(node.body, path), node.body])
        marked.body = ast.copy_location(either, node.body)
        return marked
    for name in _BLOCKS:
        if block := getattr(node, name, None):
            setattr(marked, name, _with_marks(block, path))
    for name in _CLAUSES:
        if clauses := getattr(node, name, None):
            setattr(marked, name, [_marked(clause, path) for clause in clauses])
    return marked


def _with_marks(block: list[ast.stmt], path: str) -> list[ast.stmt]:
    """A docstring and imports from ``__future__`` must stay first, so their marks follow them."""
    opening = list(takewhile(_must_be_first, block))
    marked = [*opening]
    for statement in block:
        marked.append(ast.copy_location(ast.Expr(_mark(statement, path)), statement))
        if statement not in opening:
            marked.append(_marked(statement, path))
    return marked


def _must_be_first(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant()) | ast.ImportFrom("__future__"):
            return True
    return False


def _mark(node: ast.stmt | ast.expr, path: str) -> ast.expr:
    """Notes every line of a simple statement, and the first of one that holds others."""
    is_compound = isinstance(node, ast.stmt) and (hasattr(node, "body") or hasattr(node, "cases"))
    last = node.lineno if is_compound else node.end_lineno or node.lineno
    lines: Any = path, node.lineno, last
    name, argument = ast.Name(_MARK, ast.Load()), ast.Constant(lines)
    call = ast.Call(name, [argument], [])
    for part in name, argument, call:
        ast.copy_location(part, node)
    return call
