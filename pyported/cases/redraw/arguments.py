"""Make new arguments with the structure of recorded ones."""

import math
import re
import string
from collections.abc import Collection

import numpy as np
from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.redraw.arrays import array_like, is_labels, labels, numbers_like
from pyported.cases.redraw.relations import related
from pyported.cases.redraw.sizes import READABLE, new_sizes
from pyported.values import Array, Leaf, Numeric, Sparse, Value
from pyported.values.convert import to_octave
from pyported.values.predicates import is_numeric, is_scalar, is_sparse, is_whole, numbers_of
from pyported.values.walk import Place, leaves, map_leaves

# The structure of a large matrix is judged by its top left corner.
MAX_SIDE_STUDIED = 400
# A number this small is a tolerance or a step: changing it would change the task.
TINY = 1e-3


def fresh(args: Args, rng: Generator, resize: bool = True, keep: Collection[int] = ()) -> Args:
    """Arguments like ``args``, as Octave holds them. Those at the positions ``keep`` stay.

    Structure is inferred, so some draws are outside the function's domain: run them to find out.
    """
    with np.errstate(all="ignore"):
        drawn = map_leaves(_Redrawing(args, rng, resize and not keep, keep).leaf, args)
        return related(tuple(map(to_octave, args)), drawn, rng)


def _is_extreme(leaf: Numeric) -> bool:
    """Whether it is as extreme as ``realmax``, so that numbers like it might overflow."""
    sizes = abs(numbers_of(leaf) * 1.0)
    largest = float(np.max(sizes[np.isfinite(sizes)], initial=0))
    return largest > 1e100 or 0 < largest < 1e-100


class _Redrawing:
    """One draw. New sizes and scalars are chosen first, so that equal ones stay equal."""

    def __init__(self, args: Args, rng: Generator, resize: bool, keep: Collection[int]) -> None:
        self.keep = keep
        self.rng = rng
        found = list(leaves(args))
        numeric = [(place, leaf) for place, leaf in found if is_numeric(leaf)]
        self.only_text = all(isinstance(leaf, str) for _, leaf in found)
        self.letters = rng.permutation(list(string.ascii_lowercase))
        self.used = {size for _, leaf in numeric for size in leaf.shape if size > 1}
        scalars = [leaf.item() for _, leaf in numeric if is_scalar(leaf) and leaf.dtype.kind == "f"]
        self.counts = {int(number) for number in scalars if number.is_integer()}
        held = self.held_sizes(numeric) if resize else self.used
        self.sizes = new_sizes(self.least_sizes(numeric), self.counts, held, rng)
        # A kept argument may depend on any scalar, such as its number of classes, so none changes.
        self.scalars = {} if keep else self.new_scalars(scalars)

    def least_sizes(self, numeric: list[tuple[Place, Numeric]]) -> dict[int, int]:
        """The least that each size may become: labels need room for two of each class."""
        least = dict.fromkeys(self.used, 2)
        for _, leaf in numeric:
            if not is_sparse(leaf) and leaf.size == max(leaf.shape) > 1 and is_labels(leaf):
                classes = len(np.unique(leaf))
                # More than two classes may grow by up to three.
                least[leaf.size] = min(leaf.size, 4 if classes == 2 else 2 * (classes + 3))
        return least

    def held_sizes(self, numeric: list[tuple[Place, Numeric]]) -> set[int]:
        """The sizes that must not change."""
        held = set()
        # Two of something is usually the task itself: an interval, or points in the plane.
        if not any(leaf.shape == (2, 2) for _, leaf in numeric):
            held.add(2)
        for place, leaf in numeric:
            if not is_sparse(leaf) and self.is_description(place, leaf):
                held |= {*leaf.shape, math.prod(map(int, leaf.flat))}
        return held & self.used

    def is_description(self, place: Place, leaf: Array) -> bool:
        """Whether these few whole numbers describe other values, as a list of sizes does."""
        if not 0 < leaf.size <= READABLE or leaf.dtype.kind != "f":
            return False
        if not is_whole(leaf) or not np.all((leaf > 0) & np.isfinite(leaf)):
            return False
        is_shape = leaf.size > 1 and leaf.min() > 1 and math.prod(map(int, leaf.flat)) in self.used
        is_field = any(isinstance(step, str) and step for step in place)
        return is_shape or (is_field and leaf.size in leaf.shape and leaf.size > 1)

    def new_scalars(self, scalars: list[float]) -> dict[float, float]:
        """Map each old scalar to a new one. Small ones keep their order, as ``a < b`` must."""
        free = sorted({number for number in scalars if math.isfinite(number)} - {*self.sizes})
        for _ in range(20):
            drawn = [self.new_scalar(number) for number in free]
            near = [new for old, new in zip(free, drawn, strict=True) if abs(old) <= 2 * READABLE]
            if near == sorted(set(near)):
                return dict(zip(free, drawn, strict=True))
        return {}

    def new_scalar(self, number: float) -> float:
        rng, size = self.rng, abs(number)
        if 0 < size <= TINY:
            return number
        if not number.is_integer():
            new = float(f"{number * rng.uniform(0.5, 1.5):.2g}")
            return new if (abs(new) < 1) == (size < 1) else number  # it may be a probability
        if size > 2 * READABLE:
            choices = [size, round(size * rng.uniform(0.5, 1)), int(rng.integers(5, 2 * READABLE))]
            return math.copysign(choices[rng.integers(3)], number)
        return math.copysign(max(size + rng.integers(-2, 4), min(size, 1)), number)

    def leaf(self, place: Place, leaf: Leaf) -> Value:
        if place[0] in self.keep:
            return leaf
        if isinstance(leaf, str):
            return self.text(leaf)
        if not is_numeric(leaf) or 0 in leaf.shape or _is_extreme(leaf):
            return leaf
        shape = tuple(self.sizes.get(size, size) for size in map(int, leaf.shape))
        if is_sparse(leaf):
            return self.sparse(leaf, shape)
        if self.is_description(place, leaf):
            return leaf
        return self.scalar(leaf) if leaf.size == 1 else self.array(leaf, shape)

    def scalar(self, leaf: Array) -> Array:
        number = leaf.item()
        if leaf.dtype.kind == "c":
            return np.asarray(numbers_like(leaf, leaf.shape, self.rng), leaf.dtype)
        if leaf.dtype.kind != "f":
            return leaf
        new = self.sizes.get(number, self.scalars.get(number, number))
        return np.array(new, leaf.dtype).reshape(leaf.shape)

    def array(self, leaf: Array, shape: tuple[int, ...]) -> Array:
        if leaf.dtype == bool:
            if leaf.ndim == 2 and leaf.any() and not leaf.all():
                return array_like(leaf.astype(float), shape, self.rng).astype(bool)
            return labels(np.array([False, True]), shape, self.rng)
        model = leaf.astype(complex if leaf.dtype.kind == "c" else float)
        if model.ndim == 2 and min(model.shape) > MAX_SIDE_STUDIED:
            # The corner is square only if the matrix is.
            rows, columns = model.shape
            height = MAX_SIDE_STUDIED + (rows > columns)
            width = MAX_SIDE_STUDIED + (rows < columns)
            model = model[:height, :width]
        if (classes := self.classes(model)) is not None:
            return labels(classes, shape, self.rng).astype(leaf.dtype)
        drawn = array_like(model, shape, self.rng)
        if leaf.dtype.kind in "iu":
            drawn = np.clip(drawn, np.iinfo(leaf.dtype).min, np.iinfo(leaf.dtype).max)
        return drawn.astype(leaf.dtype)

    def classes(self, model: Array) -> Array | None:
        """The new classes, if the model holds labels whose number is a size or an argument."""
        if model.size not in model.shape or not is_labels(model) or model.max() < 2:
            return None
        first = model.min()
        count = model.max() - first + 1
        new_count = self.sizes.get(count, self.scalars.get(count))
        return None if new_count is None else np.arange(first, first + new_count)

    def sparse(self, leaf: Sparse, shape: tuple[int, ...]) -> Sparse:
        if max(shape) > MAX_SIDE_STUDIED:
            scaled = leaf.copy()  # one factor keeps whatever structure it has
            scaled.data = scaled.data * (True if leaf.dtype == bool else self.rng.integers(2, 6))
            return scaled
        corner = leaf[:MAX_SIDE_STUDIED, :MAX_SIDE_STUDIED].toarray()
        if corner.shape[0] == corner.shape[1] and shape[0] != shape[1]:
            corner = corner[:, 1:]
        return type(leaf)(self.array(corner, shape))

    def text(self, text: str) -> str:
        """Prose gets other letters. Beside numbers, a format or a one-word option stays."""
        if not self.only_text and (" " not in text or "%" in text):
            return text
        cipher = "".join(self.letters)
        table = str.maketrans(string.ascii_letters, cipher + cipher.upper())
        words = re.split(r"(?<= )", text.translate(table))
        return "".join(words[self.rng.integers((len(words) + 1) // 2) :])
