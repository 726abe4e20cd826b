"""Run code that was right for NumPy 1: it took any array of one element for a number."""

import ast
import re
from typing import Any

import numpy as np

SWITCH = "__older_numpy__"  # put this among a job's overrides to turn it on
SYMPTOMS = re.compile(
    "setting an array element with a sequence|only 0-dimensional arrays|"
    "module 'numpy' has no attribute '(?:float|int|product)'|removed in the NumPy 2"
)
_REMOVED_NAMES = {
    "float": float,
    "int": int,
    "float_": np.float64,
    "mat": np.asmatrix,
    "product": np.prod,
    "row_stack": np.vstack,
    "NaN": np.nan,
    "Inf": np.inf,
    "infty": np.inf,
}


def restore(builtins: dict[str, Any]) -> None:
    """Give NumPy back its removed names, and add the built-ins that rewritten code calls."""
    vars(np).update(_REMOVED_NAMES)
    builtins.update(__number__=_number, __lenient__=_Lenient)


def _number(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


class _Lenient:
    """Wraps an array so that an element can be assigned an array of one element."""

    def __init__(self, container: Any) -> None:
        self._container = container

    def __getitem__(self, index: Any) -> Any:
        return self._container[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        numeric = isinstance(self._container, np.ndarray) and self._container.dtype != object
        self._container[index] = _number(value) if numeric else value


class Rewriter(ast.NodeTransformer):
    """Wraps the places where such an array is used as a number."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _wrapped("__lenient__", node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if re.fullmatch(r"(np\.)?(float|int)|math\.\w+", ast.unparse(node.func)):
            node.args = [_wrapped("__number__", argument) for argument in node.args]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(node.left, ast.Constant):
            if isinstance(node.right, ast.Tuple):
                node.right.elts = [_wrapped("__number__", item) for item in node.right.elts]
            else:
                node.right = _wrapped("__number__", node.right)
        return node


def _wrapped(function: str, argument: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(function, ast.Load()), [argument], [])
    return ast.fix_missing_locations(ast.copy_location(call, argument))
