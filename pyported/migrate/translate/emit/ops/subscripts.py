"""One index, from Octave's counting to Python's."""

import ast
from dataclasses import dataclass
from typing import Literal

from pyported.migrate.kinds import INT, Form, Kind, Type
from pyported.migrate.translate.emit.code import (
    Code,
    JoinedSteps,
    Steps,
    Trait,
    TruePlaces,
    any_floats,
    code,
    constant,
    list_code,
    node_of,
    plus,
    same,
    split_constant,
)
from pyported.migrate.translate.emit.ops.convert import as_index, flattened, require_rank
from pyported.migrate.translate.emit.ops.ranges import steps_of


@dataclass(frozen=True)
class Subscript:
    """One index as NumPy takes it."""

    mode: Literal["all", "one", "slice", "list", "mask"]
    code: Code  # counting from 0
    highest: Code | None = None  # the size that an array needs to have, to take this index
    appends: bool = False  # it is "end + 1"
    may_overrun: bool = False  # a slice that is stored to, and may reach past the end

    @property
    def is_advanced(self) -> bool:
        """Whether NumPy calls this advanced indexing, which gives a copy."""
        return self.mode in ("list", "mask")

    @property
    def is_first(self) -> bool:
        """Whether this takes the whole of a dimension whose size is 1."""
        return self.mode == "all" or (self.mode == "one" and self.code.number in (0, -1))

    @property
    def selects(self) -> bool:
        """Whether the data decide how many elements this takes."""
        return self.mode == "mask" or (self.mode == "list" and self.code.kind.data_dependent)

    def flat(self) -> Code:
        return flattened(self.code) if self.is_advanced else self.code

    def single(self) -> "Subscript":
        """This index where Octave allows only one element, as when ``find`` gave it."""
        if not self.is_advanced:
            return self
        places = code("np.flatnonzero({})", self.flat()) if self.mode == "mask" else self.code
        if isinstance(places.node, ast.List):
            return self
        position = code("{}.item()", places, kind=INT)
        return Subscript("one", position, plus(position, 1))

    def as_argument(self) -> Code:
        """This index as the argument of a function, where a bare slice is not allowed."""
        if isinstance(self.code.node, ast.Slice):
            return Code(ast.Subscript(code("np.s_").node, self.code.node))
        return self.flat()

    def as_array(self, size: Code) -> Code:
        """This index as an argument of ``np.ix_``."""
        if self.mode == "one":
            return code("[{}]", self.code)
        if self.is_advanced:
            return self.flat()
        whole = code("np.arange({})", size)
        return whole if self.mode == "all" else Code(ast.Subscript(whole.node, self.code.node))


ALL = Subscript("all", Code(ast.Slice()))


def subscript(index: Code, size: Code) -> Subscript:
    """``index`` into a dimension that is ``size`` long."""
    if index.kind.type is Type.BOOL:
        if require_rank(index).kind.is_scalar:
            index = code(
                "np.flatnonzero({})", index, kind=Kind(Type.INT, Form.ROW, data_dependent=True)
            )
            return Subscript("list", index, constant(1))
        return Subscript("mask", index)
    if (steps := steps_of(index)) and (sliced := _slice(steps, size)):
        return Subscript(
            "slice",
            Code(sliced, index.kind),
            plus(steps.stop, -1) if steps.step == 1 else _largest(index),
        )
    index = require_rank(as_index(index))
    position = plus(index, -1)
    if index.kind.is_scalar:
        beyond = _past_end(position, size)
        from_end = beyond is not None and beyond < 0
        return Subscript("one", constant(beyond) if from_end else position, index, beyond == 0)
    highest = _largest(index)
    if index.parts and all(part.kind.is_scalar for part in index.parts):
        listed = ast.List([plus(part, -1).node for part in index.parts])
        return Subscript("list", Code(listed, index.kind), highest)
    match index.origin:
        case JoinedSteps(ranges):
            shifted = (steps.shifted(constant(1), -1).written() for steps in ranges)
            position = code("np.concatenate({})", list_code(*shifted), kind=index.kind)
        case TruePlaces(mask) if mask.origin is Trait.COMPARISON:
            return Subscript("mask", Code(mask.node, index.kind.of(Type.BOOL)))
    return Subscript("list", position, highest)


def falling_slice(index: Code, steps: Steps, ends_inside: bool) -> Subscript:
    """A falling range that starts in the array. With ``ends_inside``, it ends above 1."""
    upper = plus(steps.stop, -1)
    if upper.number is not None:
        upper = upper if upper.number >= 0 else constant(None)
    elif not ends_inside:  # a slice would take -1 for the last element
        upper = code("{} if {} > 1 else None", upper, plus(steps.stop, 1))
    stop = None if same(upper, constant(None)) else upper.node
    sliced = ast.Slice(plus(steps.start, -1).node, stop, node_of(steps.step))
    return Subscript("slice", Code(sliced, index.kind), _largest(index))


def _largest(indices: Code) -> Code:
    return code("np.max({}, initial=0)", indices, kind=INT)


def _past_end(position: Code, size: Code) -> int | None:
    """``k``, if ``position`` is ``size + k``."""
    rest, offset = split_constant(position.node)
    return offset if rest is not None and same(Code(rest), size) else None


def _slice(steps: Steps, size: Code) -> ast.Slice | None:
    start, stop = plus(steps.start, -1), plus(steps.stop, -1)
    step = None if steps.step == 1 else node_of(steps.step)
    lower: ast.expr | None = _from_end(start, size)
    upper: ast.expr | None = _from_end(stop, size)
    if steps.step > 0:
        lower = None if start.number == 0 else lower
        upper = None if _past_end(stop, size) == 0 else upper
    elif stop.number is None or (start.number is None and _past_end(start, size) is None):
        return None  # it may be -1, which a slice would take for the last element
    else:
        lower = None if _past_end(start, size) == -1 else lower
        upper = None if stop.number < 0 else upper
    return ast.Slice(lower, upper, step)


def _from_end(position: Code, size: Code) -> ast.expr:
    beyond = _past_end(position, size)
    return node_of(beyond) if beyond is not None and beyond < 0 else position.node


def subscripted(base: Code, *indices: Code, kind: Kind, shared: bool = False) -> Code:
    """``base[indices]``. With ``shared``, it is a view of ``base`` or an item that it holds."""
    inside = indices[0].node if len(indices) == 1 else ast.Tuple([index.node for index in indices])
    viewed = base.owners if shared else None
    return Code(ast.Subscript(base.node, inside), kind, (), shared, viewed, any_floats([base]))
