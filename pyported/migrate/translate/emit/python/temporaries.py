"""Take out the temporaries that a statement turned out not to need."""

import ast
from collections.abc import Collection

from pyported.migrate.translate.emit.python.nodes import SourceName, rewritten, variables_in

# A value put inside one of these would be worked out at another time, or could not be written.
_CLOSED = (ast.Lambda, ast.ListComp, ast.GeneratorExp, ast.IfExp, ast.BoolOp, ast.JoinedStr)


def without_needless(steps: list[ast.stmt], temporaries: Collection[str]) -> list[ast.stmt]:
    """``steps`` are those of one statement of the source, which made ``temporaries``."""
    if not all(isinstance(x, ast.Assign | ast.AugAssign | ast.Expr | ast.Assert) for x in steps):
        return steps
    for name in sorted(temporaries):
        places = [k for k, step in enumerate(steps) if name in variables_in(step)]
        if places:
            steps = _inlined(steps, name, places) or _renamed(steps, name, places) or steps
    return steps


def _inlined(steps: list[ast.stmt], name: str, places: list[int]) -> list[ast.stmt] | None:
    """``y = f(a + b)`` for ``values = a + b`` and ``y = f(values)``."""
    first = places[0]
    match steps[first : first + 2]:
        case [ast.Assign([SourceName(id=target)], value), user] if target == name and places[
            1:
        ] == [first + 1]:
            nodes = list(ast.walk(user))
            uses = [x for x in nodes if isinstance(x, SourceName) and x.id == name]
            closed = (x for x in nodes if isinstance(x, _CLOSED))
            is_read = not isinstance(user, ast.Assert) and name in variables_in(user.value)  # type: ignore[attr-defined]
            if is_read and not uses[1:] and not any(name in variables_in(x) for x in closed):
                return [*steps[:first], _with(user, name, value), *steps[first + 2 :]]
    return None


def _renamed(steps: list[ast.stmt], name: str, places: list[int]) -> list[ast.stmt] | None:
    """``values, V = eigh(A)`` for ``values, vectors = eigh(A)`` and ``V = vectors``."""
    for place in places[1:]:
        match steps[place]:
            case ast.Assign([SourceName() as target], SourceName(id=source)) if source == name:
                others = steps[places[0] + 1 : place] + steps[place + 1 :]
                if not any(target.id in variables_in(step) for step in others):
                    return [_with(x, name, target) for x in steps if x is not steps[place]]
    return None


def _with(step: ast.stmt, name: str, value: ast.expr) -> ast.stmt:
    return rewritten(step, lambda x: value if isinstance(x, SourceName) and x.id == name else x)
