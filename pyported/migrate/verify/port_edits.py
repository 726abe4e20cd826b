"""The edits that mend what goes wrong on the way from Octave to NumPy.

They add to those of ``check``, which are for the slips of any programmer.
"""

import ast
from collections.abc import Iterator

from pyported.check.repair.edits import Edit, Slip
from pyported.check.repair.python_text import FunctionText

_COST = 0.8  # below that of any other edit, so that these are tried first
# The keyword with which each function does as Octave's does.
_AS_IN_OCTAVE = {
    **dict.fromkeys(("flatten", "ravel", "reshape"), ("order", '"F"')),
    **dict.fromkeys(("nanstd", "nanvar", "std", "var"), ("ddof", "1")),
    **dict.fromkeys(("empty_like", "ones_like", "zeros_like"), ("dtype", "float")),
    "argsort": ("kind", '"stable"'),
    "loadmat": ("mat_dtype", "True"),
}


def porting_edits(function: FunctionText) -> Iterator[Edit]:
    for node in function.nodes:
        if isinstance(node, ast.expr):
            for new, slip in _changes(function, node):
                yield function.put(node, new, slip, _COST)


def _changes(function: FunctionText, node: ast.expr) -> Iterator[tuple[str, Slip]]:
    text, parent = function.operand(node), function.parents[node]
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _AS_IN_OCTAVE:
            yield _with_keyword(function, node, *_AS_IN_OCTAVE[name]), Slip.CALL
        case ast.Call(ast.Name("norm") | ast.Attribute(_, "norm")):
            yield f"{text} ** 2", Slip.OPERATOR
        case ast.Call(ast.Attribute(array, "astype" | "copy")):
            yield f"{function.operand(array)}.astype(float)", Slip.CALL
        case ast.BinOp(left, ast.Mod(), right):  # `rem` keeps the sign of the dividend
            yield f"np.fmod({function.source(left)}, {function.source(right)})", Slip.OPERATOR
        case ast.Name(name, ast.Load()) if name in function.variables:
            if isinstance(parent, ast.Assign):
                yield f"{name}.copy()", Slip.EXPRESSION
            if isinstance(parent, ast.BinOp) and name in _from_svd(function):
                yield f"{name}.T", Slip.TRANSPOSE
            if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow):
                yield f"{name}[1:]", Slip.BOUND  # the original may have `x(2:end)`


def _with_keyword(function: FunctionText, call: ast.Call, keyword: str, value: str) -> str:
    others = (ast.unparse(each) for each in call.keywords if each.arg != keyword)
    args = [*map(function.source, call.args), *others, f"{keyword}={value}"]
    return f"{function.source(call.func)}({', '.join(args)})"


def _from_svd(function: FunctionText) -> set[str]:
    """The variables that hold NumPy's V, which is the transpose of Octave's."""
    found = set()
    for node in function.nodes:
        match node:
            case ast.Assign([ast.Tuple([_, _, ast.Name(name)])], ast.Call(callee)):
                if function.source(callee).endswith("svd"):
                    found.add(name)
    return found
