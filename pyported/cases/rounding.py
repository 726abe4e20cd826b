"""Give a solution other rounding errors, as a student's equally right answer would have."""

import ast
from collections import Counter
from contextlib import suppress

import numpy as np

from pyported.runners import Program
from pyported.syntax import ParseError, parse, tree
from pyported.values import Value
from pyported.values.predicates import is_numeric, is_scalar, is_sparse, is_whole
from pyported.values.walk import Place, map_leaves

NUDGE = 1e-13

# Whole quotients may be indices or counts, so they stay as they are.
_OCTAVE_NUDGE = """\
function x = __nudged__(x)
  if isfloat(x) && ! issparse(x)
    is_rounded = isfinite(x) & x != round(x);
    x(is_rounded) *= 1 + {size};
  end
end
"""
_PYTHON_NUDGE = "lambda x: x * (1 + {size} * (x != __import__('numpy').round(x)))"


def nudged(args: tuple[Value, ...], whole_arrays: bool, size: float = NUDGE) -> tuple[Value, ...]:
    """The arguments with rounding errors. Equal numbers stay equal, so symmetry is kept."""

    def nudge(place: Place, leaf: Value) -> Value:
        if not is_numeric(leaf) or is_sparse(leaf) or leaf.dtype not in (np.float64, np.complex128):
            return leaf
        if is_whole(leaf) and (is_scalar(leaf) or not whole_arrays):
            return leaf
        with np.errstate(all="ignore"):
            return np.where(np.isfinite(leaf), leaf * (1 + size * np.sin(1e3 * abs(leaf))), leaf)

    return map_leaves(nudge, args)


def with_nudged_quotients(program: Program, size: float = NUDGE) -> Program:
    """This shows an unstable method even where every argument is a whole number."""
    files = dict(program.files)
    for name, data in program.files.items():
        with suppress(ParseError, SyntaxError):  # a file that cannot be read is never called
            if name.endswith(".m"):
                files[name] = _octave(data.decode("latin-1")).encode("latin-1")
            elif name.endswith(".py"):
                files[name] = ast.unparse(_PythonQuotients(size).visit(ast.parse(data))).encode()
    files["__nudged__.m"] = _OCTAVE_NUDGE.format(size=size).encode()
    return Program(program.language, files)


def _octave(text: str) -> str:
    nodes = tree.walk(parse(text))
    spans = [node.span for node in nodes if isinstance(node, tree.Binary) and "/" in node.op]
    starts, ends = Counter(span.start for span in spans), Counter(span.end for span in spans)
    pieces, copied = [], 0
    for place in sorted(starts | ends):
        pieces += [text[copied:place], ")" * ends[place], " __nudged__(" * starts[place]]
        copied = place
    return "".join(pieces) + text[copied:]


class _PythonQuotients(ast.NodeTransformer):
    def __init__(self, size: float) -> None:
        self.nudge = _PYTHON_NUDGE.format(size=size)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.Call(ast.parse(self.nudge, mode="eval").body, [node], [])
