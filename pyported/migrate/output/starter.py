"""The students' version of the migrated files."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.model import Migrated, Verdict
from pyported.migrate.tidy import tidy
from pyported.syntax.starter_markers import blank_marked

STARTER = "starter"

_MARKER = re.compile("YOUR CODE HERE|BEGIN SOLUTION", re.IGNORECASE)


def starters(items: Sequence[Migrated]) -> list[Migrated]:
    texts = tidy({item.module: _blanked(item) for item in items}, keep_imports=True)
    # What is wrong with a solution is no concern of the file that no longer holds it.
    return [
        replace(item, python=texts[item.module], verdict=Verdict("verified", ""))
        if is_exercise(item)
        else item
        for item in items
    ]


def is_exercise(item: Migrated) -> bool:
    return item.is_graded or bool(_MARKER.search(item.octave))


def _blanked(item: Migrated) -> str:
    """No solution may be left, so where the marks do not hold it, the whole body goes."""
    if not is_exercise(item):
        return item.python
    blanked = blank_marked(item.python) if item.is_translated else None
    if blanked is None or (_code(blanked) == _code(item.python) and not item.is_script):
        return item.python if item.verdict.is_skeleton else _headers_only(item)
    return _with_pass(blanked) or _headers_only(item)


def _code(text: str) -> str:
    return "".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))


def _with_pass(text: str) -> str | None:
    """The text with ``pass`` in each block that has become empty, if it is then Python."""
    lines = text.split("\n")
    for _ in lines[:]:
        try:
            ast.parse("\n".join(lines))
        except IndentationError as error:
            header = re.search(r"on line (\d+)", error.msg)
            if not header:
                return None
            first = int(header[1])
            indent = re.split(r"\S", lines[first - 1])[0]
            gap = next((k for k in range(first, len(lines)) if not lines[k].strip()), len(lines))
            lines.insert(gap, f"{indent}    pass")
        except SyntaxError:
            return None
        else:
            return "\n".join(lines)
    return None


def _headers_only(item: Migrated) -> str:
    """The imports, and the main function's signature and docstring."""
    todo = ast.parse("raise NotImplementedError('YOUR CODE HERE')").body
    body = ast.parse(item.python).body
    kept: list[ast.stmt] = [node for node in body if isinstance(node, ast.Import)]
    main = [node for node in body if isinstance(node, ast.FunctionDef) and node.name == item.module]
    for function in main:
        function.body = function.body[: 1 if ast.get_docstring(function) else 0] + todo
    return ast.unparse(ast.Module([*kept, *(main or todo)], []))
