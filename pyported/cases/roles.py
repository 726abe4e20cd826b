"""What a solution's code uses its variables for, as far as that limits the values they may have."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyported.syntax import tree
from pyported.syntax.python import names_in


class Roles(NamedTuple):
    steps: frozenset[str] = frozenset()  # the spacing of a grid, as h is in a:h:b
    flags: frozenset[str] = frozenset()  # only ever tested, as in `if verbose` or `mode == 1`


def octave_roles(code: tree.Node) -> Roles:
    nodes = list(tree.walk(code))
    steps = {each.id for each in _octave_steps(nodes) if isinstance(each, tree.Name)}
    tested = (each for node in nodes for each in _tested_in_octave(node))
    return Roles(frozenset(steps), only_among(_octave_names(nodes), _octave_names(tested)))


def python_roles(code: ast.AST) -> Roles:
    nodes = list(ast.walk(code))
    tested = (each for node in nodes for each in _tested_in_python(node))
    steps = frozenset(_python_names(_python_steps(nodes)))
    return Roles(steps, only_among(_python_names(nodes), _python_names(tested)))


def only_among(uses: Iterable[str], some_uses: Iterable[str]) -> frozenset[str]:
    """The names whose ``uses`` are all among ``some_uses``."""
    total = Counter(uses)
    return frozenset(name for name, count in Counter(some_uses).items() if count == total[name])


def _octave_names(nodes: Iterable[tree.Node]) -> list[str]:
    return [node.id for node in nodes if isinstance(node, tree.Name)]


def _python_names(nodes: Iterable[ast.AST]) -> list[str]:
    return [node.id for node in nodes if isinstance(node, ast.Name)]


def _octave_steps(nodes: list[tree.Node]) -> Iterator[tree.Node | None]:
    """The step of each range, the divisors in its count, and what a loop adds to its variable."""
    counts: list[tree.Node] = []
    for node in nodes:
        match node:
            case tree.Range(_, step, stop):
                yield step
                counts += tree.walk(stop)
            case tree.Index(tree.Name("linspace"), [_, _, count]):
                counts += tree.walk(count)
            case tree.While(test, body):
                yield from _added_in_octave(body, _octave_names(tree.walk(test)))
    counters = _octave_names(counts)
    for node in nodes:
        if isinstance(node, tree.Assign) and tree.root_name(node.targets[0]) in counters:
            counts += tree.walk(node.value)
    yield from (n.right for n in counts if isinstance(n, tree.Binary) and n.op in ("/", "./"))


def _added_in_octave(body: tree.Block, names: list[str]) -> Iterator[tree.Node]:
    for statement in body:
        match statement:
            case tree.Assign([target], "+=", added) | tree.Assign(
                [target], "=", tree.Binary("+", _, added)
            ):
                if tree.root_name(target) in names:
                    yield added


def _python_steps(nodes: list[ast.AST]) -> Iterator[ast.AST]:
    counts: list[ast.AST] = []
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(attr="arange") | ast.Name("arange"), [_, _, step]):
                yield step
            case ast.Call(ast.Attribute(attr="linspace" | "arange") | ast.Name("range"), args):
                counts += (each for arg in args for each in ast.walk(arg))
            case ast.While(test, body):
                yield from _added_in_python(body, names_in(test))
    counters = set(_python_names(counts))
    for node in nodes:
        if isinstance(node, ast.Assign) and counters & names_in(node.targets[0]):
            counts += ast.walk(node.value)
    yield from (n.right for n in counts if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Div))


def _added_in_python(body: list[ast.stmt], names: set[str]) -> Iterator[ast.AST]:
    for statement in body:
        match statement:
            case ast.AugAssign(target, ast.Add(), added) | ast.Assign(
                [target], ast.BinOp(_, ast.Add(), added)
            ):
                if names & names_in(target):
                    yield added


def _tested_in_octave(node: tree.Node) -> tuple[tree.Node, ...]:
    match node:
        case tree.Clause(test) | tree.Switch(test) | tree.Unary("!", test):
            return (test,)
        case tree.Binary("==" | "!=", test, tree.Number()):
            return (test,)
        case tree.Binary("&&" | "||", left, right):
            return left, right
    return ()


def _tested_in_python(node: ast.AST) -> tuple[ast.AST, ...]:
    match node:
        case ast.If(test) | ast.IfExp(test) | ast.Match(test) | ast.UnaryOp(ast.Not(), test):
            return (test,)
        case ast.Compare(test, [ast.Eq() | ast.NotEq()], [ast.Constant()]):
            return (test,)
        case ast.BoolOp(values=values):
            return tuple(values)
    return ()
