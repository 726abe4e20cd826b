"""A script's settings: the plain numbers that it assigns, which its readers are meant to edit.

Nothing may be concluded from their values. In particular, a whole number is not an integer unless
Python would raise an error for a fraction in its place.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TypeGuard

from pyported.migrate.trace.nodes import stored_in, targets_in
from pyported.syntax import tree
from pyported.syntax.tree import root_name

_ZERO, _ONE = tree.Number("0"), tree.Number("1")
_TAKE_SIZES = frozenset({"cell", "eye", "false", "ones", "rand", "randn", "true", "zeros"})


class Settings:
    """The settings of ``node``, which has none if it is a function."""

    def __init__(self, node: tree.Node, variables: Collection[str]) -> None:
        self._node, self._variables = node, variables

    @cached_property
    def spans(self) -> set[tree.Span]:
        """Those of the assignments. The start of a variable that only counts is not one."""
        if not isinstance(self._node, tree.File):
            return set()
        assignments = [node for node in tree.walk(self._node) if isinstance(node, tree.Assign)]
        counters = {node.targets[0] for node in assignments if _steps_by_one(node)}
        return {
            node.span
            for node in assignments
            if node.op == "=" and _is_plain_numbers(node.value)
            if not (node.targets[0] in counters and node.value in (_ZERO, _ONE))
        }

    @cached_property
    def _arrays(self) -> set[str]:
        """The variables that are sure not to be handles, as they are stored into or written out."""
        assignments = [node for node in tree.walk(self._node) if isinstance(node, tree.Assign)]
        written = {root_name(x.targets[0]) for x in assignments if _is_array(x.value)}
        others = {
            root_name(target)
            for node in assignments
            for target in node.targets
            if isinstance(target, tree.Name) and not _is_array(node.value)
        }
        return {name for name in written | stored_in(self._node) if name and name not in others}

    def is_count(self, setting: tree.Assign) -> bool:
        """Whether the script is sure to use the value as a size, an index or the end of a loop."""
        assert isinstance(self._node, tree.File)
        holders = {setting.targets[0]}
        later = (node for node in self._node.body if node.span.start > setting.span.start)
        for node in later if any(node is setting for node in self._node.body) else ():
            if any(_is_made_of(place, holders) for place in self._count_places(node)):
                return True
            derived = isinstance(node, tree.Assign) and _is_made_of(node.value, holders)
            for inner in tree.walk(node):
                if isinstance(inner, tree.Assign):
                    holders -= set(inner.targets)
            if derived and isinstance(node, tree.Assign) and isinstance(node.targets[0], tree.Name):
                holders.add(node.targets[0])
            if not holders:
                break
        return False

    def is_meant_as_count(self, setting: tree.Assign) -> bool:
        """Whether the value, which never changes, is that of ``n`` in ``1:n`` or ``0:n - 1``."""
        [name] = setting.targets
        nodes = list(tree.walk(self._node))
        assert isinstance(self._node, tree.File)
        is_top = any(node is setting for node in self._node.body)
        if not is_top or [*targets_in(self._node)].count(name) > 1:
            return False
        fewer = tree.Binary("-", name, _ONE)
        return tree.Range(_ONE, None, name) in nodes or tree.Range(_ZERO, None, fewer) in nodes

    def _count_places(self, node: tree.Node) -> Iterator[tree.Expression]:
        """The expressions that must be integers in Python, in the parts of ``node`` that run."""
        match node:
            case tree.If() | tree.Switch() | tree.While() | tree.Try() | tree.AnonymousFunction():
                return
            case tree.Binary("&&" | "||"):
                return
            case tree.For(_, tree.Range(tree.Number(text), None, stop)) if text.isdigit():
                yield stop
            case tree.For(_, tree.Range(start, tree.Unary("-", step), stop)) if (
                step == stop == _ONE
            ):
                yield start
            case tree.Index(tree.Name("linspace"), (_, _, count)):
                yield count
            case tree.Index(tree.Name(name), args) if name in _TAKE_SIZES:
                yield from args
            case tree.Index(tree.Name(name), args) if name in self._variables:
                yield from (arg.stop for arg in args if _counts_from_one(arg))
                if name in self._arrays:
                    yield from (arg.start if _steps_up(arg) else arg for arg in args)
        for child in tree.children(node):
            yield from self._count_places(child)


def _is_array(node: tree.Expression) -> bool:
    match node:
        case tree.Index(tree.Name(function)):
            return function in _TAKE_SIZES or function == "linspace"
    return isinstance(node, tree.Matrix | tree.Range | tree.Transpose | tree.Binary)


def _steps_up(node: tree.Expression) -> TypeGuard[tree.Range]:
    return isinstance(node, tree.Range) and node.step is None


def _counts_from_one(node: tree.Expression) -> TypeGuard[tree.Range]:
    return isinstance(node, tree.Range) and node.start == _ONE and node.step is None


def _is_made_of(node: tree.Expression, variables: Collection[tree.Expression]) -> bool:
    """Whether ``node`` only adds or multiplies whole numbers and at least one of ``variables``."""
    match node:
        case tree.Binary("+" | "-" | "*", left, right):
            sides = [
                x for x in (left, right) if not (isinstance(x, tree.Number) and x.text.isdigit())
            ]
            return bool(sides) and all(_is_made_of(side, variables) for side in sides)
    return node in variables


def _steps_by_one(node: tree.Assign) -> bool:
    if node.op in ("+=", "-="):
        return node.value == _ONE
    return node.value in [tree.Binary(op, node.targets[0], _ONE) for op in "+-"]


def _is_plain_numbers(node: tree.Expression) -> bool:
    parts = list(tree.walk(node))
    is_plain = all(
        isinstance(x, tree.Number | tree.Unary | tree.Matrix | tree.Transpose) for x in parts
    )
    return is_plain and any(isinstance(x, tree.Number) for x in parts)
