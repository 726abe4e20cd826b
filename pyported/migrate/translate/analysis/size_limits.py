"""Lower limits of the sizes of an expression's value, for `bounds`."""

from functools import reduce
from itertools import chain

from pyported.migrate.kinds import Form
from pyported.migrate.translate.analysis.linear import Reader, Sum, size
from pyported.syntax import tree

_FILLED = frozenset(
    {"cell", "eye", "false", "nan", "NaN", "ones", "rand", "randn", "true", "zeros"}
)
_KEEP_SIZES = frozenset("abs cos cumsum exp log sin sort sqrt".split())
_ELEMENTWISE = ("+", "-", ".*", "./", ".^")
_TURNED = {"rows": "columns", "columns": "rows"}


class SizeLimits(Reader):
    """Each limit is in terms of the variables that the expression reads."""

    def least(self, measure: str, value: tree.Expression) -> list[Sum]:
        """Lower limits of a size of ``value``."""
        match value:
            case tree.Name(name) if form := self.form_of(name):
                return [Sum(1) if form is Form.SCALAR else size(measure, name, self.form_of)]
            case tree.Transpose(_, operand):
                return self.least(_TURNED.get(measure, measure), operand)
            case tree.Range(start, None, stop) if measure != "rows":
                return [self.sum(stop).plus(self.sum(start), -1).plus(Sum(1))]
            case tree.Binary(op, left, right) if op in _ELEMENTWISE or self._scales(value):
                # A number beside an empty array gives an empty array.
                arrays = [x for x in (left, right) if not self.is_one_number(self.sum(x))]
                return [limit for x in arrays or [left] for limit in self.least(measure, x)]
            case tree.Matrix(rows) if measure == "numel":
                parts = (self.least(measure, part)[:1] for row in rows for part in row)
                return [reduce(Sum.plus, chain.from_iterable(parts), Sum())]
            case tree.Number():
                return [Sum(1)]
            case tree.Matrix((row,)) if measure in _TURNED:
                return self._side_by_side(measure, row)
            case tree.Index(tree.Name(function), args) if not self.form_of(function):
                return self._of_call(measure, function, args)
        return []

    def exact(self, measure: str, value: tree.Expression) -> list[Sum]:
        """That size itself, if ``value`` is a copy or is made to measure. It may be negative."""
        match value:
            case tree.Name(name) if self.form_of(name):
                return self.least(measure, value)
            case tree.Index(tree.Name(function), (tree.Index(tree.Name("size"), (array,)),)):
                is_filled = function in _FILLED and not self.form_of(function)
                return self.exact(measure, array) if is_filled else []
            case tree.Index(tree.Name(function), args) if function in _FILLED:
                if not self.form_of(function):
                    return list(map(self.sum, self._filled(measure, args)))
        return []

    def _scales(self, node: tree.Binary) -> bool:
        sides = {"*": [node.left, node.right], "/": [node.right]}.get(node.op, [])
        return any(self.is_one_number(self.sum(side)) for side in sides)

    def _side_by_side(self, measure: str, parts: tuple[tree.Expression, ...]) -> list[Sum]:
        limits = [self.least(measure, part) for part in parts]
        if measure == "rows":
            return limits[0]
        return [reduce(Sum.plus, (each[0] for each in limits if each), Sum())]

    def _of_call(self, measure: str, function: str, args: tuple[tree.Expression, ...]) -> list[Sum]:
        match args:
            case (tree.Index(tree.Name("size"), (array,)),) if function in _FILLED:
                return self.least(measure, array)
            case _ if function in _FILLED:
                return list(map(self.sum, self._filled(measure, args)))
            case (_, _, count) if function == "linspace" and measure != "rows":
                return [self.sum(count)]
            case (array,) if function in _KEEP_SIZES:
                return self.least(measure, array)
        return []

    def _filled(self, measure: str, args: tuple[tree.Expression, ...]) -> list[tree.Expression]:
        if len(args) == 1 and self.is_one_number(self.sum(args[0])) and measure != "numel":
            return list(args)
        if len(args) != 2:
            return []
        if measure in ("rows", "columns"):
            return [args[measure == "columns"]]
        return [args[k] for k in (0, 1) if args[1 - k] == tree.Number("1")]
