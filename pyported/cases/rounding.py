"""Add rounding errors to arguments and quotients, to see whether a result is sensitive to them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from pyported.cases import Args
from pyported.files.text import decode_text
from pyported.runners import Program
from pyported.syntax import ParseError, parse, tree
from pyported.syntax.splicing import Splice, spliced
from pyported.syntax.unparse import unparse
from pyported.values import Array, Leaf, Value
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.walk import Place, map_leaves

FEW_ULPS = 8 * 2.0**-52

_PRIME = 1_000_003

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

# A nudged step must not change the number of points, as a:h:b forgives real rounding errors.
# So the limit of each range moves by a millionth of its step: outward, or inward if it is left out.
_OCTAVE_LIMIT = """\
function limit = __limit__(limit, step)
  if isfloat(limit) && isfloat(step)
    limit += 1e-6 * step;
  end
end
"""
_PYTHON_LIMIT = """\
lambda start, stop, step: (start, stop - 1e-6 * step if isinstance(step, float) else stop, step)
"""


class Exact(Enum):
    """Which numbers are taken to be exact, and so get no rounding error."""

    WHOLE_SCALARS = auto()
    WHOLE_ARRAYS = auto()  # scalars included
    BINARY_FRACTIONS = auto()  # any element that is a multiple of 1/1024, such as 3 or 2.5

    def holds_for(self, array: Array) -> Array | bool:
        if self is Exact.BINARY_FRACTIONS:
            return np.asarray(1024 * array == np.round(1024 * array))
        return is_whole(array) and (self is Exact.WHOLE_ARRAYS or array.size == 1)


def nudged(
    args: Args,
    variant: int = 0,
    size: float = FEW_ULPS,
    exact: Exact = Exact.BINARY_FRACTIONS,
    spared: Sequence[float] = (),
) -> Args:
    """``args`` with a relative error of at most ``size`` in each double that is not ``exact``.

    An error depends only on the number's magnitude and on ``variant``, so ties and symmetry stay.
    The numbers in ``spared`` get none.
    """

    def nudge(place: Place, leaf: Leaf) -> Value:
        if not is_numeric_array(leaf) or leaf.dtype not in (np.float64, np.complex128):
            return leaf
        with np.errstate(all="ignore"):
            # Made from the bits, so that close numbers get unrelated errors.
            noise = np.sin((variant + 1) * (abs(leaf).view(np.uint64) % _PRIME))
            stays = exact.holds_for(leaf) | ~np.isfinite(leaf) | np.isin(leaf, spared)
            return np.where(stays, leaf, leaf * (1 + size * noise))

    return map_leaves(nudge, args)


def with_nudged_quotients(program: Program, size: float) -> Program:
    """``program`` with a relative error of ``size`` in each quotient that is not a whole number.

    This shows an unstable method even where every argument is exact.
    """
    files = dict(program.files)
    for name, data in program.files.items():
        with suppress(ParseError, SyntaxError):  # a file that cannot be read is never called
            if name.endswith(".m"):
                files[name] = _octave_quotients(decode_text(data)).encode()
            elif name.endswith(".py"):
                files[name] = ast.unparse(_PythonQuotients(size).visit(ast.parse(data))).encode()
    files["__nudged__.m"] = _OCTAVE_NUDGE.format(size=size).encode()
    files["__limit__.m"] = _OCTAVE_LIMIT.encode()
    return Program(program.language, files)


@lru_cache(maxsize=256)
def _octave_quotients(text: str) -> str:
    """The text with each division in ``__nudged__``, and each range's limit in ``__limit__``."""
    if "/" not in text and ":" not in text:
        return text
    return spliced(text, _wrappers(parse(text)))


def _wrappers(node: tree.Node) -> Iterator[Splice]:
    """The insertions in the order of the text, so that calls which share an end nest properly."""
    is_quotient = isinstance(node, tree.Binary) and "/" in node.op
    if is_quotient:
        yield node.span.start, node.span.start, " __nudged__("
    for child in tree.children(node):
        if isinstance(node, tree.Range) and child is node.stop and _may_lose_a_point(node):
            step = unparse(node.step) if node.step else "1"
            yield child.span.start, child.span.start, "__limit__("
            yield from _wrappers(child)
            yield child.span.end, child.span.end, f", {step})"
        else:
            yield from _wrappers(child)
    if is_quotient:
        yield node.span.end, node.span.end, ")"


def _may_lose_a_point(points: tree.Range) -> bool:
    is_subscript = any(isinstance(each, tree.End) for each in tree.walk(points))
    return not (is_subscript or all(isinstance(n, tree.Number) for n in tree.children(points)))


class _PythonQuotients(ast.NodeTransformer):
    def __init__(self, size: float) -> None:
        self.nudge = _PYTHON_NUDGE.format(size=size)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.Call(ast.parse(self.nudge, mode="eval").body, [node], [])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(attr="arange") | ast.Name("arange"), [_, _, _]):
                moved = ast.Call(ast.parse(_PYTHON_LIMIT, mode="eval").body, node.args, [])
                node.args = [ast.Starred(moved, ast.Load())]
        return node
