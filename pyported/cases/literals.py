"""The numbers and texts that are written in a solution's code. Its boundaries lie among them."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from pyported.cases.roles import Roles, octave_roles, python_roles
from pyported.syntax import tree

_COMPARISONS = frozenset({"<", "<=", "==", "!=", ">=", ">"})


class Literals(NamedTuple):
    """Each list is sorted."""

    numbers: list[float]
    compared: list[float]  # those on one side of a comparison
    words: list[str]
    halves: bool  # whether the code halves a number or steps by two, so that parity may matter
    roles: Roles = Roles()


def octave_literals(code: tree.Node) -> Literals:
    nodes = list(tree.walk(code))
    comparisons = (n for n in nodes if isinstance(n, tree.Binary) and n.op in _COMPARISONS)
    sides = [side for each in comparisons for side in (each.left, each.right)]
    return _sorted(
        (node.value for node in nodes if isinstance(node, tree.Number | tree.String)),
        (side.value for side in sides if isinstance(side, tree.Number)),
        any(map(_halves_in_octave, nodes)),
        octave_roles(code),
    )


def python_literals(code: ast.AST) -> Literals:
    nodes = list(ast.walk(code))
    comparisons = (node for node in nodes if isinstance(node, ast.Compare))
    sides = [side for each in comparisons for side in (each.left, *each.comparators)]
    return _sorted(
        (node.value for node in nodes if isinstance(node, ast.Constant)),
        (side.value for side in sides if isinstance(side, ast.Constant)),
        any(map(_halves_in_python, nodes)),
        python_roles(code),
    )


def _halves_in_octave(node: tree.Node) -> bool:
    match node:
        case (
            tree.Binary("/" | "./", _, tree.Number() as two)
            | tree.Assign(_, "+=" | "-=", tree.Number() as two)
            | tree.Range(step=tree.Number() as two)
            | tree.Range(step=tree.Unary("-", tree.Number() as two))
            | tree.Index(tree.Name("mod" | "rem" | "idivide"), [_, tree.Number() as two])
        ):
            return two.value == 2
        case tree.While(body=body):  # it may step by two in many ways
            return any(tree.Number("2") in tree.walk(statement) for statement in body)
    return isinstance(node, tree.Number) and node.value == 0.5


def _halves_in_python(node: ast.AST) -> bool:
    match node:
        case (
            ast.BinOp(_, ast.Div() | ast.FloorDiv() | ast.Mod(), ast.Constant(2))
            | ast.BinOp(_, ast.RShift() | ast.BitAnd(), ast.Constant(1))
            | ast.AugAssign(value=ast.Constant(2))
            | ast.Slice(step=ast.Constant(2))
            | ast.Call(ast.Name("range"), [_, _, _])
            | ast.Constant(0.5)
        ):
            return True
        case ast.While():
            return any(getattr(each, "value", None) == 2 for each in ast.walk(node))
    return False


def _sorted(
    values: Iterable[object], compared: Iterable[object], halves: bool, roles: Roles
) -> Literals:
    def numbers(among: Iterable[object]) -> list[float]:
        return sorted({float(n) for n in among if isinstance(n, int | float) and abs(n) < 1e300})

    every = list(values)
    words = sorted({value for value in every if isinstance(value, str)})
    return Literals(numbers(every), numbers(compared), words, halves, roles)


def reads_pairs(code: tree.Node) -> bool:
    """Whether ``code`` goes through ``varargin`` in steps of two, as for name-value pairs."""
    ranges = (node for node in tree.walk(code) if isinstance(node, tree.Range))
    ends = (part for each in ranges if each.step == tree.Number("2") for part in tree.walk(each))
    return any(part in (tree.Name("varargin"), tree.Name("nargin")) for part in ends)
