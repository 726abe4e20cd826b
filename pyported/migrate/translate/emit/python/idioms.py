"""Python's own ways to say what the translation spelt out. Each means the same for every value."""

import ast
from itertools import groupby

from pyported.migrate.translate.emit.python.blocks import condensed, without_known_tests
from pyported.migrate.translate.emit.python.printer import printed

_TAKE_LISTS = frozenset("abs diag mean median nanmax nanmin polyval prod roots sort sum".split())
_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_FEWEST_CHOICES = 3  # `x == 1 or x == 2` reads well as it is


def idiomatic(node: ast.AST) -> ast.AST:
    """``node``, whose parts have been through this already."""
    for part in ("body", "orelse"):
        if isinstance(block := getattr(node, part, None), list):
            setattr(node, part, condensed(block))
    match node:
        case ast.If():
            return without_known_tests(node)
        case ast.BoolOp(ast.And() as op, tests):
            return _joined(op, _with_chains(tests))
        case ast.BoolOp(ast.Or() as op, tests):
            return _joined(op, _with_memberships(tests))
        case ast.Compare(value, [ast.In() | ast.NotIn() as test], [choices]):
            return ast.Compare(value, [test], [_plain_choices(choices)])
        case ast.Call(ast.Name("len"), [ast.Attribute(matrix, "T")]):
            return ast.Subscript(ast.Attribute(matrix, "shape"), ast.Constant(1))
        case ast.Subscript(ast.Attribute(ast.Attribute(matrix, "T"), "shape"), ast.Constant(1)):
            return ast.Subscript(ast.Attribute(matrix, "shape"), ast.Constant(0))
        case ast.Call(ast.Name("print"), [ast.JoinedStr([ast.FormattedValue(value, -1, None)])]):
            return ast.Call(node.func, [value], node.keywords)
        case ast.Assign([ast.Subscript() as place], value) if _has_slice(place):
            return ast.Assign([place], _listed(value) or value)
        case ast.Call(ast.Attribute(ast.Name("np"), "all"), [ast.Compare() as test], []):
            return _pair_by_pair(test) or node
        case ast.Call(ast.Attribute(ast.Name("np"), name), [first, *rest]) if name in _TAKE_LISTS:
            return ast.Call(node.func, [_listed(first) or first, *rest], node.keywords)
    return node


def _has_slice(place: ast.Subscript) -> bool:
    """Only an array is stored into by a slice and an index together."""
    return any(isinstance(index, ast.Slice) for index in getattr(place.slice, "elts", ()))


def _pair_by_pair(test: ast.Compare) -> ast.expr | None:
    """``len(x) == len(y)`` for all of ``np.array([1, len(x)]) == np.array([1, len(y)])``."""
    left, right = _listed(test.left), _listed(test.comparators[0])
    if not (left and right and isinstance(test.ops[0], ast.Eq)):
        return None
    items = [*left.elts, *right.elts]
    if len(left.elts) != len(right.elts) or any(isinstance(x, ast.Starred) for x in items):
        return None
    tests: list[ast.expr] = [
        ast.Compare(first, test.ops, [second])
        for first, second in zip(left.elts, right.elts, strict=True)
        if not (_is_number(first) and printed(first) == printed(second))
    ]
    return tests[0] if len(tests) == 1 else None


def _joined(op: ast.boolop, tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(op, tests) if tests[1:] else tests[0]


def _with_chains(tests: list[ast.expr]) -> list[ast.expr]:
    """``1 <= k <= n`` for ``k >= 1 and k <= n``."""
    result = tests[:1]
    for test in tests[1:]:
        match result[-1], test:
            case (
                ast.Compare(ast.Name(name) as value, [ast.Gt() | ast.GtE() as above], [low]),
                ast.Compare(ast.Name(again), [ast.Lt() | ast.LtE() as below], [high]),
            ) if name == again and (isinstance(low, ast.Name) or _is_number(low)):
                result[-1] = ast.Compare(low, [_MIRRORED[type(above)](), below], [value, high])
            case _:
                result.append(test)
    return result


def _with_memberships(tests: list[ast.expr]) -> list[ast.expr]:
    """``m in (4, 6, 9)`` for ``m == 4 or m == 6 or m == 9``."""
    result: list[ast.expr] = []
    for name, group in groupby(tests, _compared_with_literal):
        run = list(group)
        if name and len(run) >= _FEWEST_CHOICES:
            choices = [test.comparators[0] for test in run if isinstance(test, ast.Compare)]
            run = [ast.Compare(ast.Name(name), [ast.In()], [ast.Tuple(choices)])]
        result += run
    return result


def _compared_with_literal(test: ast.expr) -> str | None:
    match test:
        case ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant()]):
            return name
    return None


def _plain_choices(choices: ast.expr) -> ast.expr:
    if (listed := _listed(choices)) and all(map(_is_number, listed.elts)):
        return ast.Tuple(listed.elts)
    return choices


def _listed(node: ast.expr) -> ast.List | None:
    """The list in ``np.array([a, b])``."""
    match node:
        case ast.Call(ast.Attribute(ast.Name("np"), "array"), [ast.List() as items], []):
            return items
    return None


def _is_number(node: ast.expr) -> bool:
    match node:
        case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()):
            return True
    return False
