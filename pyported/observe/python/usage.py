"""Which functions and keywords a program's own code used, from notes that are added to it."""

import ast
import copy
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pyported.observe.task import OWN, RECURSION

NOTE = "__watch_use__"  # the name by which the rewritten code calls its Usage

_KEYWORDS = {
    ast.For: "for",
    ast.While: "while",
    ast.If: "if",
    ast.Match: "switch",
    ast.Try: "try",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.Return: "return",
}


class Usage:
    """Rewrites the statements of the code in ``folder``, and gathers what they note as they run."""

    def __init__(self, watched: Collection[str], folder: Path) -> None:
        self.used: set[str] = set()
        self._folder = str(folder)
        # A name such as np.linalg.inv is known by its last part, however it was imported.
        self._watched = {name.rpartition(".")[2]: name for name in watched}

    def rewritten(self, statement: ast.stmt) -> ast.stmt:
        """A copy of a top-level statement that notes what it uses."""
        block = ast.Module([copy.deepcopy(statement)], [])
        *_, noting = _Rewriter(self._watched).visit(block).body
        located: ast.stmt = ast.fix_missing_locations(noting)
        return located

    def __call__(self, kind: str, name: str, value: Any = None) -> Any:
        """Note a keyword, the use of a value as a function, or the start of a function."""
        if kind == "keyword":
            self.used.add(name)
        elif kind == "function":
            self._note_function(name, value)
        elif RECURSION not in self.used:
            frame = sys._getframe(1)
            caller = frame.f_back
            while caller and caller.f_code is not frame.f_code:
                caller = caller.f_back
            if caller:
                self.used.add(RECURSION)
        return value

    def _note_function(self, name: str, value: Any) -> None:
        if not callable(value):
            return
        file = getattr(getattr(value, "__code__", None), "co_filename", "")
        prefix = OWN if file.startswith(self._folder) else ""
        for spelling in (name, getattr(value, "__name__", "")):
            if spelling in self._watched:
                self.used.add(prefix + self._watched[spelling])


def _noted(kind: str, name: str, *value: ast.expr) -> ast.Call:
    return ast.Call(
        ast.Name(NOTE, ast.Load()), [ast.Constant(kind), ast.Constant(name), *value], []
    )


class _Rewriter(ast.NodeTransformer):
    def __init__(self, watched: Collection[str]) -> None:
        self._watched = watched

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):
            return node  # it may hold names, but no call
        self.generic_visit(node)
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                if name in self._watched:
                    return ast.copy_location(_noted("function", name, node), node)
            case ast.Call(func=ast.Name(name)):  # perhaps another name for a watched function
                node.func = _noted("function", name, node.func)
            case ast.comprehension():
                node.iter = _noted("keyword", "for", node.iter)
                node.ifs = [_noted("keyword", "if", test) for test in node.ifs]
            case ast.IfExp():
                node.test = _noted("keyword", "if", node.test)
            case ast.FunctionDef() if RECURSION in self._watched:
                node.body.insert(0, ast.Expr(_noted("start", "")))
            case ast.Lambda() if RECURSION in self._watched:
                node.body = ast.BoolOp(ast.Or(), [_noted("start", ""), node.body])
            case ast.stmt() if (keyword := _KEYWORDS.get(type(node))) in self._watched:
                always = _noted("keyword", str(keyword), ast.Constant(True))
                return ast.copy_location(ast.If(always, [node], []), node)
        return node
