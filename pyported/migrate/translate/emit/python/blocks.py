"""Shorter ways to write statements that follow each other. Each means the same for every value."""

import ast

from pyported.migrate.translate.emit.python.nodes import CommentLine
from pyported.migrate.translate.emit.python.printer import printed

_LONGEST_TEST = 64  # characters in one assertion


def condensed(body: list[ast.stmt]) -> list[ast.stmt]:
    """``body`` with its bounds in few assertions, and no ``x = None`` that is replaced at once."""
    result: list[ast.stmt] = []
    for step in body:
        if result and (both := _joined_bounds(result[-1], step)):
            result[-1] = both
            continue
        if (place := _replaced_none(result, step)) is not None:
            del result[place]
        result.append(step)
    return result


def _joined_bounds(first: ast.stmt, second: ast.stmt) -> ast.Assert | None:
    """``assert 0 <= k <= len(x)`` for ``assert k >= 0`` and ``assert len(x) >= k``."""
    if not (_is_bound(first) and _is_bound(second)):
        return None
    assert isinstance(first, ast.Assert) and isinstance(second, ast.Assert)
    *earlier, last = first.test.values if isinstance(first.test, ast.BoolOp) else [first.test]
    match last, second.test:
        case ast.Compare(value, [ast.GtE()], [low]), ast.Compare(high, [ast.GtE()], [again]) if (
            printed(value) == printed(again)
        ):
            tests = [*earlier, ast.Compare(low, [ast.LtE(), ast.LtE()], [value, high])]
        case _:
            tests = [*earlier, last, second.test]
    test = ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0]
    return ast.Assert(test) if len(printed(test)) <= _LONGEST_TEST else None


def _is_bound(step: ast.stmt) -> bool:
    if not isinstance(step, ast.Assert) or getattr(step, "msg", None):
        return False
    match step.test:
        case ast.Compare(_, [ast.GtE() | ast.LtE(), *_]):
            return True
        case ast.BoolOp(ast.And(), tests):
            return all(_is_bound(ast.Assert(test)) for test in tests)
    return False


def _replaced_none(before: list[ast.stmt], step: ast.stmt) -> int | None:
    """The place of ``x = None`` at the end of ``before``, if ``step`` sets ``x`` to a literal."""
    match step:
        case ast.Assign([ast.Name(name)], ast.Constant() | ast.List([])):
            for place in reversed(range(len(before))):
                match before[place]:
                    case ast.Assign([ast.Name(earlier)], ast.Constant(None)) if earlier == name:
                        return place
                    case ast.Assign(_, ast.Constant()) | CommentLine():
                        continue
                return None
    return None


def without_known_tests(node: ast.If) -> ast.If:
    """After ``if a is None``, an ``elif`` need not ask for ``a is not None``."""
    match node.test:
        case ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]):
            known = f"{name} is not None"
        case _:
            return node
    match node.orelse:
        case [ast.If(ast.BoolOp(ast.And(), [first, rest]), body, orelse)] if (
            printed(first) == known
        ):
            return ast.If(node.test, node.body, [without_known_tests(ast.If(rest, body, orelse))])
    return node
