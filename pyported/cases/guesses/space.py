"""Every guess at a function's arguments: one choice for each value, and one for each size."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from pyported.cases import Args
from pyported.cases.guesses import sorts
from pyported.cases.guesses.descriptions import (
    add_description,
    add_descriptions,
    add_rule,
    comment_lines,
)
from pyported.cases.guesses.sorts import MATRICES, SAMPLE_FILES, TEXTS, VECTORS, Sort, hint
from pyported.cases.guesses.uses import UseFinder, Uses, input_calls
from pyported.cases.literals import reads_pairs
from pyported.syntax import tree
from pyported.values import Handle, Value
from pyported.values.containers import cell_row

S = Sort
# For each slot, and then for the sizes: the position of the chosen option.
Guess: TypeAlias = tuple[int, ...]
# A number, or a letter that stands for the same number throughout a guess.
Size: TypeAlias = int | str

_MOST_OPTIONS = 14
_LONG_VECTOR = 64  # such as a signal, or several matrices end to end
_ALIKE = (
    (S.NUMBER, S.FRACTION, S.LENGTH, S.COUNT, S.ONE),
    (S.VECTOR, S.RISING, S.INDICES, S.MATRIX, S.SQUARE, S.IMAGE),
)
_REPEATED_ANSWERS = 7
_DERIVATIVE = re.compile(r"d_?[fg]\w*|\w*(prime|deriv|grad)\w*|[fg]_?(p|d|dash|1)", re.IGNORECASE)
_OF_A_LINEAR_SYSTEM = re.compile(r"b|[uvxy]_?[0o]?|x_?init\w*|\w*guess", re.IGNORECASE)
_SECOND_DERIVATIVE = re.compile(r"(dd|d2)[fg]\w*|[fg](pp|dd)", re.IGNORECASE)


@dataclass(frozen=True)
class Option:
    """One choice for one value."""

    sort: Sort
    cost: float
    shape: tuple[Size, ...] = (1, 1)
    follows: bool = False  # a vector that lies as the guess's other vectors do
    text: str = ""  # of a handle, or the kind of file


@dataclass(frozen=True)
class _Sizes:
    """The choice that all the values of a guess share."""

    length: int
    in_rows: bool
    cost: float
    is_fixed: bool = False  # the code accepts no other length


class GuessSpace:
    """The guesses for some values, such as a function's parameters. A slot is one leaf of them."""

    def __init__(self, values: Sequence[Uses]) -> None:
        self._values = values
        self._slots = [slot for uses in values for slot in _slots(uses)]
        self._options = [_options(slot) for slot in self._slots]
        # Beside a matrix, a vector is usually a column.
        in_rows = not any(options[0].sort in MATRICES for options in self._options)
        lengths = ((4, 0.0, False), (3, 2.6, True), (2, 2.7, True), (8, 2.8, True), (32, 3.4, True))
        self._sizes = [
            _Sizes(length, in_rows != is_turned, cost + 0.3 * is_turned, is_fixed)
            for (length, cost, is_fixed), is_turned in product(lengths, (False, True))
        ]

    @classmethod
    def of(cls, files: Sequence[tree.File], with_answers: bool = False) -> "GuessSpace":
        """For the parameters of the first file, which calls the others.

        ``with_answers``, these come after a cell for each of the ``input_calls`` of all the files.
        It holds the answers to give there in turn.
        """
        functions = {f.name: f for file in reversed(files) for f in file.functions}
        answers = [uses for file in files if with_answers for uses in _answers(file, functions)]
        return cls(answers + ([] if files[0].is_script else _parameters(files[0], functions)))

    @classmethod
    def of_globals(cls, files: Sequence[tree.File], names: Sequence[str]) -> "GuessSpace":
        """For these global variables, which the functions of ``files`` read."""
        functions = {f.name: f for file in reversed(files) for f in file.functions}
        values = UseFinder(functions).of_globals(names)
        for uses in values:
            add_descriptions(uses, ())
        return cls(values)

    @property
    def likeliest(self) -> Guess:
        return (0,) * (len(self._slots) + 1)

    def cost(self, guess: Guess) -> float:
        """How much evidence there is against the guess."""
        *chosen, sizes = guess
        costs = (options[at].cost for options, at in zip(self._options, chosen, strict=True))
        return sum(costs) + self._sizes[sizes].cost

    def neighbours(self, guess: Guess) -> list[Guess]:
        """The guesses that differ from this one in one choice, the likeliest first."""
        counts = [*map(len, self._options), len(self._sizes)]
        changed = [
            (*guess[:slot], other, *guess[slot + 1 :])
            for slot, options in enumerate(counts)
            for other in range(options)
            if other != guess[slot]
        ]
        return sorted(changed, key=self.cost)

    def uniform(self) -> list[Guess]:
        """The likeliest guess with one sort for all its numbers, or for all its arrays.

        Two values must often change together, and then no neighbour gets further.
        """

        def position(options: Sequence[Option], sort: Sort, family: Sequence[Sort]) -> int:
            offered = [option.sort for option in options]
            return offered.index(sort) if offered[0] in family and sort in offered else 0

        return [
            (*(position(options, sort, family) for options in self._options), 0)
            for family in _ALIKE
            for sort in family
        ]

    def random(self, rng: Generator) -> Guess:
        """A guess in which each choice is drawn by its likelihood."""
        costs = [[each.cost for each in options] for options in self._options]
        costs.append([each.cost for each in self._sizes])
        return tuple(int(np.argmin(each - 1.5 * rng.gumbel(size=len(each)))) for each in costs)

    def draw(self, guess: Guess, rng: Generator, resize: bool = False) -> Args:
        """Arguments for the guess, as Octave holds them. ``resize`` draws their sizes too."""
        *chosen, at = guess
        sizes = self._sizes[at]
        if resize and not sizes.is_fixed:
            sizes = replace(sizes, length=int(rng.integers(3, 7)))
        options = (each[k] for each, k in zip(self._options, chosen, strict=True))
        drawing = _Drawing(dict(zip(self._slots, options, strict=True)), sizes, rng, resize)
        args: list[Value] = []
        for uses in self._values:
            if uses.name != "varargin":
                args.append(drawing.value(uses))
            elif uses.items:
                args += drawing.items(uses)
            elif not uses.is_passed_on or uses is self._values[0]:
                args += [drawing.value(uses)] * 2
        return tuple(args)


def _parameters(file: tree.File, functions: Mapping[str, tree.FunctionDefinition]) -> list[Uses]:
    main = file.functions[0]
    values = UseFinder(functions).of_parameters(main)
    if reads_pairs(main):  # steering adds those, with the names that the code tests for
        values = [uses for uses in values if uses.name != "varargin"] or values
    rules = {rule.name: rule for block in main.arguments for rule in block.rules}
    comments = comment_lines(file)
    for uses in values:
        add_descriptions(uses, comments)
        if uses.name in rules:
            add_rule(uses, rules[uses.name])
    for slot in (slot for uses in values for slot in _slots(uses)):
        if any(_options(factor)[0].sort in MATRICES for factor in slot.multiplies):
            slot.add(hint(1.5, S.MATRIX, S.SQUARE))
    if any(_options(uses)[0].sort in (S.SQUARE, S.DEFINITE) for uses in values):
        for uses in (each for each in values if _OF_A_LINEAR_SYSTEM.fullmatch(each.name)):
            uses.add(hint(2, S.VECTOR))
    return values


def _answers(file: tree.File, functions: Mapping[str, tree.FunctionDefinition]) -> Iterator[Uses]:
    for uses, call in zip(UseFinder(functions).of_answers(file), input_calls(file), strict=True):
        add_descriptions(uses, ())
        if call.args[1:]:
            uses.add(hint(20, S.TEXT, S.LETTER, S.WORD))
        elif call.args and isinstance(call.args[0], tree.String):
            add_description(uses, call.args[0].value)
        yield Uses("", items={0: uses}, is_repeated=uses.is_repeated)


def _slots(uses: Uses, is_in_array: bool = False) -> Iterator[Uses]:
    parts = uses.fields or uses.items
    if not parts:
        if is_in_array:  # a handle in a struct array could not be given to the Python
            uses.add(hint(-20, S.HANDLE))
        yield uses
    is_array = bool(uses.fields) and uses.is_indexed
    for part in parts.values():
        yield from _slots(part, is_in_array or is_array)


def _options(uses: Uses) -> list[Option]:
    is_number = hint(5, S.DEFAULT) + hint(-4, *MATRICES)
    hints = {*uses.hints, is_number} if uses.default is not None else uses.hints
    lacking = {S.WORD: not uses.words, S.DEFAULT: uses.default is None}
    usable = ((sort, cost) for sort, cost in sorts.ranked(hints) if not lacking.get(sort))
    options = [option for sort, cost in usable for option in _variants(uses, sort, cost)]
    # Each sort's first variant comes before the list is cut, so that no sort crowds out the rest.
    firsts = {option.sort: option for option in reversed(options)}.values()
    kept = {*sorted(options, key=lambda option: option.cost)[:_MOST_OPTIONS], *firsts}
    return sorted((option for option in options if option in kept), key=lambda each: each.cost)


def _variants(uses: Uses, sort: Sort, cost: float) -> Iterator[Option]:
    if sort in VECTORS:
        yield from _vectors(uses, sort, cost)
    elif sort in MATRICES:
        for rank, shape in enumerate(_matrix_shapes(uses, sort)):
            yield Option(sort, cost + 0.3 * rank, shape)
    elif sort is S.HANDLE:
        for rank, text in enumerate(_handles(uses)):
            yield Option(sort, cost + 0.3 * rank, text=text)
    elif sort is S.FILE:
        first, second = ("colour", "gray") if uses.is_picture else ("text", "table")
        yield from (Option(sort, cost, text=first), Option(sort, cost + 0.3, text=second))
    else:
        yield Option(sort, cost)


def _vectors(uses: Uses, sort: Sort, cost: float) -> Iterator[Option]:
    lengths: list[Size] = [size for size in uses.shape if size != 1]
    if sort is S.INTERVAL:
        lengths = [2]
    else:
        lengths += [size for size in uses.largest[:1] if size > 1] + ["n", "m"]
        lengths += [_LONG_VECTOR] if sort is S.VECTOR else []
    for rank, length in enumerate(dict.fromkeys(lengths)):
        row, column = (1, length), (length, 1)
        if uses.orientation:
            yield Option(sort, cost + 0.4 * rank, row if uses.orientation == "row" else column)
        else:
            yield Option(sort, cost + 0.4 * rank, row, follows=True)
            yield Option(sort, cost + 0.4 * rank + 0.9, column, follows=True)


def _matrix_shapes(uses: Uses, sort: Sort) -> list[tuple[Size, ...]]:
    if sort is S.STACK:
        dimensions = max(len(uses.largest), 3)
        return [("n",) * dimensions, ("m", "n", *(3,) * (dimensions - 2))]
    rows, columns = (*uses.largest, 0, 0)[:2] if len(uses.largest) > 1 else (0, 0)
    if sort in (S.SQUARE, S.DEFINITE):
        side = max(rows, columns)
        return [("n", "n"), (side, side)] if side > 1 else [("n", "n")]
    shapes = [uses.shape] if uses.shape else []
    if rows > 1 or columns > 1:
        shapes.append((rows if rows > 1 else "n", columns if columns > 1 else "n"))
    return list(dict.fromkeys([*shapes, ("m", "n"), ("n", "m"), ("n", 2), (3, 3)]))


def _handles(uses: Uses) -> list[str]:
    """A function with a root between the first two NUMBERs, its derivatives, and other shapes."""
    if uses.arity != 1:
        names = [f"x{k + 1}" for k in range(uses.arity)]
        head, terms = f"@({', '.join(names)})", names or ["pi"]
        slopes = f"sin({terms[0]}) - {terms[-1]}", f"1 - {terms[-1]}", f"1 - {terms[-1]}(:)"
        return [f"{head} {slope} / 2" for slope in slopes]
    if uses.outputs > 1:
        return ["@(x) deal(sum(x .^ 2), 2 * x)"]
    # Not a polynomial, for which many methods are exact at their first step.
    curve, slope = "@(x) x .^ 3 + sin(x) - 4", "@(x) 3 * x .^ 2 + cos(x)"
    others = ["@(x) cos(x)", "@(x) sum(x .^ 2)", "@(x) (x - 1.5) .^ 2", "@(x) diag(3 * x .^ 2 + 1)"]
    if _SECOND_DERIVATIVE.fullmatch(uses.name):
        return ["@(x) 6 * x - sin(x)", *others]
    return [slope, curve, *others] if _DERIVATIVE.fullmatch(uses.name) else [curve, slope, *others]


class _Drawing:
    """One draw of a guess."""

    def __init__(
        self, options: Mapping[Uses, Option], sizes: _Sizes, rng: Generator, is_free: bool
    ) -> None:
        self._options = options
        self._in_rows = sizes.in_rows
        self._rng = rng
        self._length = sizes.length
        self._letters = {"n": sizes.length, "m": sizes.length + 2}
        self._numbers = count()
        # Counts that are always equal would hide a mix-up of two of them.
        has_arrays = any(each.sort in VECTORS + MATRICES for each in options.values())
        self._counts_differ = not has_arrays or (is_free and rng.random() < 1 / 3)

    def value(self, uses: Uses) -> Value:
        if uses.fields and uses.is_indexed:
            structs = np.empty((1, 3), [(name, object) for name in uses.fields])
            for place, (name, inner) in product(range(3), uses.fields.items()):
                structs[name][0, place] = self.value(inner)
            return structs
        if uses.fields:
            return {name: self.value(inner) for name, inner in uses.fields.items()}
        if uses.items:
            return cell_row(self.items(uses))
        return self._leaf(uses, self._options[uses])

    def items(self, cell: Uses) -> list[Value]:
        length = max(cell.items)
        if 0 in cell.items:
            length += _REPEATED_ANSWERS if cell.is_repeated else 2 if cell.name else 1
        spare = cell.items.get(0) or next(iter(cell.items.values()))
        return [self.value(cell.items.get(place + 1, spare)) for place in range(length)]

    def _leaf(self, uses: Uses, option: Option) -> Value:
        sort, rng = option.sort, self._rng
        if sort is S.HANDLE:
            return Handle(option.text)
        if sort is S.FILE:
            return str(rng.choice([name for name in SAMPLE_FILES if option.text in name]))
        if sort in TEXTS:
            return str(rng.choice(uses.words)) if sort is S.WORD else sorts.text(sort, rng)
        if sort in VECTORS or sort in MATRICES:
            shape = tuple(map(self._size, option.shape))
            if option.follows and not self._in_rows:
                shape = shape[::-1]
            return sorts.array(sort, rng, shape, min(self._letters.values()))
        if sort is S.DEFAULT:
            return np.full((1, 1), uses.default)
        order = next(self._numbers) % 5 if sort is S.NUMBER else 0
        length = self._letters.get(uses.name.lower(), self._length)
        if self._counts_differ:
            length = int(rng.integers(2, length + 2))
        return np.full((1, 1), sorts.scalar(sort, rng, length, order))

    def _size(self, size: Size) -> int:
        if isinstance(size, int):
            return size
        return self._letters.setdefault(size.lower(), max(self._length - 1, 2))
