"""Limits of the terms of a `Sum` that are neither variables nor sizes, for `bounds`."""

from collections.abc import Callable
from dataclasses import dataclass

from pyported.migrate.kinds import Form
from pyported.migrate.translate.analysis.linear import MARGIN, Reader, Sum, Term
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.syntax import tree

_NOT_NEGATIVE = frozenset(
    "abs columns cosh eps exp factorial hypot length nchoosek ndims nnz norm numel pi rand rows "
    "size sqrt std sumsq var".split()
)
_AT_LEAST_ONE = frozenset({"find", "ones", "randperm", "strfind", "sub2ind"})
# A result of these is no lower than a whole number that bounds their first argument.
_KEEP_BOUNDS = frozenset(
    "ceil double fix flip fliplr flipud floor max mean median repmat reshape round sort "
    "unique".split()
)
_KEEP_SIGNS = frozenset({"cumsum", "prod", "sum"})
_ARRAYS = (Form.ROW, Form.COLUMN, Form.MATRIX, Form.ARRAY)
_LOGICAL = ("<", "<=", "==", "!=", ">=", ">", "&", "|", "&&", "||")


@dataclass(frozen=True)
class TermLimits(Reader):
    """``is_at_least(node, least)`` proves a limit of an operand, at the same place."""

    is_at_least: Callable[[tree.Expression, float], bool]

    def constants(self, node: tree.Expression) -> list[Sum]:
        """The higher of 1 and 0 that ``node`` is proven to reach, if either."""
        return [Sum(k) for k in (1, 0) if self.is_at_least(node, k)][:1]

    def lower(self, term: Term) -> list[Sum]:
        match term:
            case tree.Range() if ends := self.ends(term):
                return [ends[0]]
            case tree.Name(name):
                return [Sum()] * (name in _NOT_NEGATIVE and not self.form_of(name))
            case tree.End():
                return [Sum()]
            case tree.Transpose(_, operand):
                return self.constants(operand)
            case tree.Binary() as operation:
                return self._lower_of_operation(operation)
            case tree.Matrix(rows):
                items = [item for row in rows for item in row]
                for least in (1, 0):
                    if all(self.is_at_least(item, least) for item in items):
                        return [Sum(least)]
            case tree.Index(tree.Name(name) as array, args):
                if self.form_of(name):
                    return self.constants(array)
                return self._lower_of_call(name, args)
        return []

    def _lower_of_operation(self, node: tree.Binary) -> list[Sum]:
        left, right = node.left, node.right
        if node.op in _LOGICAL:
            return [Sum()]
        if node.op in (".^", "^"):
            power = self.sum(right)
            is_number = self._is_scalar(left)
            is_even = not power.terms and power.constant % 2 == 0
            if is_even and (node.op == ".^" or is_number):
                return [Sum()]
            if is_number or node.op == ".^":
                base = self.constants(left)
                return base if self.is_at_least(right, 0) else [Sum()] * len(base)
        if node.op in ("*", ".*", "/", "./"):
            return self._lower_of_product(node)
        return []

    def _is_scalar(self, node: tree.Expression) -> bool:
        """Whether ``node`` is worked out from single numbers and single elements alone."""
        match node:
            case tree.Binary(_, left, right):
                return self._is_scalar(left) and self._is_scalar(right)
            case tree.Index(tree.Name(name), args) if self.form_of(name) in _ARRAYS:
                return bool(args) and all(map(self._is_scalar, args))
            case tree.Colon() | tree.Range() | tree.Matrix():
                return False
        of_numbers = all(self.form_of(name) in (Form.SCALAR, None) for name in names_read(node))
        return of_numbers or self.is_one_number(self.sum(node))

    def _lower_of_product(self, node: tree.Binary) -> list[Sum]:
        left, right = node.left, node.right
        is_elementwise = "." in node.op or self.is_one_number(self.sum(right))
        if "*" in node.op and left == right and is_elementwise:
            return [Sum()]
        if node.op == "*" and left == tree.Transpose("'", right) and isinstance(right, tree.Name):
            return [Sum()] if self.form_of(right.id) is Form.COLUMN else []
        if node.op == "/" and not (is_elementwise or self._is_scalar(right)):
            return []
        first, second = (self.constants(side) for side in (left, right))
        if not (first and second):
            return []
        return [Sum(first[0].constant * second[0].constant * ("*" in node.op and is_elementwise))]

    def _lower_of_call(self, name: str, args: tuple[tree.Expression, ...]) -> list[Sum]:
        if name in _NOT_NEGATIVE or name == "zeros":
            return [Sum()]
        if name in _AT_LEAST_ONE or not args:
            return [Sum(1)] * (name in _AT_LEAST_ONE)
        if name == "max" and len(args) == 2:
            return list(map(self.sum, args))
        if name in ("min", "linspace") and len(args) >= 2 and args[1] != tree.Matrix(()):
            return self.constants(tree.Matrix((args[:2],)))
        if name in _KEEP_BOUNDS or name == "min":
            return self.constants(args[0])
        if name in _KEEP_SIGNS:
            return [Sum()] * self.is_at_least(args[0], 0)
        if name == "randi" and self.is_one_number(self.sum(args[0])):
            return [Sum(1)]
        if name == "mod" and len(args) == 2 and self.is_at_least(args[1], MARGIN):
            return [Sum()]
        return []

    def upper(self, term: Term) -> list[Sum]:
        match term:
            case tree.Range() if ends := self.ends(term):
                return [ends[1]]
            case tree.Index(tree.Name(name), args) if not self.form_of(name):
                if name in ("sin", "cos", "tanh", "rand"):
                    return [Sum(1)]
                if (name, len(args)) in (("min", 2), ("floor", 1)):
                    return list(map(self.sum, args))
        return []
