"""The edits of one Python expression."""

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import pairwise

from pyported.cases.slips import FUNCTIONS, PYTHON_OPERATORS
from pyported.check.repair.edits import Edit, Slip, operator_edits, tokens
from pyported.check.repair.python_text import FunctionText
from pyported.syntax.python import names_in

# The additions come from other languages, so no mutant needs them.
_OTHER_OPERATORS = PYTHON_OPERATORS | {
    "is": ("==",), "is not": ("!=",), "^": ("**",), "&": ("|", "and"), "|": ("&", "or"),
}  # fmt: skip
_OTHER_METHODS = FUNCTIONS | {
    "append": ("extend", "remove"), "extend": ("append",), "remove": ("pop", "append"),
    "pop": ("remove",), "add": ("append",), "push": ("append",),
    "delete": ("remove", "pop"), "index": ("count",), "find": ("index",),
    "argmax": ("argmin", "max"),
    "argmin": ("argmax", "min"),
    "sum": ("mean",), "mean": ("sum",), "std": ("var",), "var": ("std",), "dot": ("multiply",),
    "multiply": ("dot",), "zeros": ("ones",), "ones": ("zeros",), "log10": ("log",),
    "tuple": ("list",), "sorted": ("list", "reversed"),
    "reversed": ("list",), "sort": ("sorted",), "count": ("index",),
}  # fmt: skip
_ALONG_AN_AXIS = frozenset("sum mean max min std var argmax argmin cumsum prod any all".split())
_ASSIGNMENTS = (ast.Assign, ast.AugAssign)
_METHODS = sorted({name for kind in (list, str, dict, set) for name in dir(kind)})
_BUILT_IN = frozenset(vars(builtins))


def expression_edits(function: FunctionText, node: ast.expr) -> Iterator[Edit]:
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        if isinstance(node, ast.Name) and isinstance(function.parents[node], _ASSIGNMENTS):
            others = (name for name in function.variables if name != node.id)
            yield from (function.put(node, name, Slip.VARIABLE, 1.6) for name in others)
        return
    yield from _operator_edits(function, node)
    for changes in _of_values, _of_brackets, _of_operands, _of_calls, _in_context:
        for new, slip, cost in changes(function, node):
            yield function.put(node, new, slip, cost)


_Changes = Iterator[tuple[str, Slip, float]]  # a node's new text, the slip and the cost


def _operator_edits(function: FunctionText, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, _, right):
            operands, slip = [left, right], Slip.OPERATOR
        case ast.BoolOp(_, operands):
            slip = Slip.CONDITION
        case ast.Compare(first, _, rest):
            operands, slip = [first, *rest], Slip.COMPARISON
        case _:
            return
    for left, right in pairwise(operands):
        start, end = function.end(left), function.start(right)
        others = _OTHER_OPERATORS.get(_between(function, left, right), ())
        yield from operator_edits(function.text, start, end, others, slip)


def _of_values(function: FunctionText, node: ast.expr) -> _Changes:
    """Another constant or variable."""
    parent = function.parents[node]
    kind = Slip.BOUND if _is_bound(function, node) else Slip.CONSTANT
    match node:
        case ast.Constant(bool(truth)):
            yield str(not truth), Slip.CONSTANT, 1
        case ast.Constant(int() | float() as number):
            numbers = {number + 1, number - 1, 0, 1, -number} - {number}
            yield from ((str(other), kind, 1.2) for other in sorted(numbers))
            yield from ((name, kind, 2) for name in function.variables)
            if isinstance(parent, ast.Assign):  # the best so far, at the start
                yield from ((f'float("{sign}inf")', kind, 2) for sign in ("", "-"))
            for name in function.collections:
                yield f"len({name})", kind, 3
                if isinstance(parent, ast.Assign):
                    yield f"{name}[0]", kind, 2
        case ast.Constant(str(word)) if word.title() in ("True", "False"):
            yield word.title(), Slip.CONSTANT, 1
        case ast.Name(name) if name in function.variables:
            if isinstance(parent, ast.Compare | ast.BinOp) or kind is Slip.BOUND:
                yield from ((value, Slip.VARIABLE, 2) for value in _lengths_in(function, name))
            for other in function.variables:
                is_alike = (other in function.collections) == (name in function.collections)
                if other != name:
                    yield other, Slip.VARIABLE, 1.5 if is_alike else 3


def _lengths_in(function: FunctionText, name: str) -> Iterator[str]:
    """The lengths that a variable was set to, which may have changed since."""
    for use in function.uses[name]:
        match function.parents[use]:
            case ast.Assign([target], value) if target is use and "len" in names_in(value):
                yield function.source(value)


def _of_brackets(function: FunctionText, node: ast.expr) -> _Changes:
    """Other brackets round a collection, or another subscript."""
    parent = function.parents[node]
    match node:
        case ast.Tuple(items) | ast.List(items) if not isinstance(parent, ast.Subscript):
            inside = ", ".join(map(function.source, items))
            is_list = isinstance(node, ast.List)
            as_tuple = f"({inside},)" if len(items) == 1 else f"({inside})"
            yield as_tuple if is_list else f"[{inside}]", Slip.BRACKETS, 1
            if len(items) == 1:
                yield inside, Slip.BRACKETS, 1.5
                yield "[]", Slip.CONSTANT, 2
        case ast.Dict([]) | ast.Call(ast.Name("set"), []) | ast.Constant(""):
            yield "[]", Slip.BRACKETS, 1.5
        case ast.Subscript(base, ast.Slice(lower, upper, None)):
            if lower:
                yield f"{function.operand(base)}[:{function.source(lower)}]", Slip.BOUND, 2
            if upper:
                yield f"{function.operand(base)}[{function.source(upper)}:]", Slip.BOUND, 2
            yield function.source(base), Slip.BOUND, 2
        case ast.Subscript(base, index):
            if isinstance(base, ast.Attribute) or function.source(base) in _BUILT_IN:
                yield f"{function.source(base)}({function.source(index)})", Slip.BRACKETS, 1
            yield function.source(base), Slip.BOUND, 2
            yield function.source(index), Slip.BOUND, 2.5
            if not isinstance(parent, ast.Compare | ast.Subscript):
                for cut in f":{function.source(index)}", f"{function.source(index)}:":
                    yield f"{function.operand(base)}[{cut}]", Slip.BOUND, 2.5


def _of_operands(function: FunctionText, node: ast.expr) -> _Changes:
    """An operand dropped, moved or bracketed otherwise."""
    source, operand = function.source, function.operand
    match node:
        case ast.UnaryOp(_, inner):
            yield source(inner), Slip.OPERATOR, 1
        case ast.BoolOp(op, values):
            word = " and " if isinstance(op, ast.And) else " or "
            for at in range(len(values)):
                yield word.join(map(source, values[:at] + values[at + 1 :])), Slip.CONDITION, 2
            yield word.join(map(source, reversed(values))), Slip.CONDITION, 2
        case ast.Compare(left, [_], [right]):
            sign = _between(function, left, right)
            for index in "[0]", "[1]", "[-1]":
                if isinstance(left, ast.Name | ast.Subscript) and type(left) is type(right):
                    yield f"{source(left)}{index} {sign} {source(right)}{index}", Slip.BOUND, 3
            if isinstance(right, ast.List | ast.Tuple | ast.Constant) and sign in ("==", "is"):
                yield f"not {operand(left)}", Slip.CONDITION, 1.5
        case ast.BinOp(left, op, right):
            sign = _sign(function, node)
            slip = Slip.BOUND if _is_bound(function, node) else Slip.EXPRESSION
            yield source(left), slip, 0.9 if source(right) == "1" else 1.8
            yield source(right), Slip.EXPRESSION, 1.8
            yield f"{operand(right)} {sign} {operand(left)}", Slip.OPERATOR, 2.5
            if isinstance(op, ast.MatMult):
                yield f"{operand(left)}.T @ {operand(right)}", Slip.TRANSPOSE, 1
                yield f"{operand(left)} @ {operand(right)}.T", Slip.TRANSPOSE, 1
            yield from _regrouped(function, node, sign)
        case ast.Attribute(base, "T"):
            yield source(base), Slip.TRANSPOSE, 1


def _sign(function: FunctionText, node: ast.BinOp) -> str:
    return _between(function, node.left, node.right)


def _between(function: FunctionText, left: ast.expr, right: ast.expr) -> str:
    """The operator between two operands, as it is written."""
    return function.text[function.end(left) : function.start(right)].strip("() \n")


def _regrouped(function: FunctionText, node: ast.BinOp, sign: str) -> _Changes:
    left, right, operand = node.left, node.right, function.operand
    if isinstance(left, ast.BinOp):
        group = f"({operand(left.right)} {sign} {operand(right)})"
        yield f"{operand(left.left)} {_sign(function, left)} {group}", Slip.BRACKETS, 1.5
    if isinstance(right, ast.BinOp):
        group = f"({operand(left)} {sign} {operand(right.left)})"
        yield f"{group} {_sign(function, right)} {operand(right.right)}", Slip.BRACKETS, 1.5


def _of_calls(function: FunctionText, node: ast.expr) -> _Changes:
    """Another function, or other arguments."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name | ast.Attribute):
        return
    callee = function.source(node.func)
    name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
    args = [function.source(each) for each in node.args]
    named = [ast.unparse(each) for each in node.keywords]
    for other in _OTHER_METHODS.get(name) or _respelt(name):
        yield f"{callee.removesuffix(name)}{other}({', '.join(args + named)})", Slip.CALL, 1
    for changed, slip in _other_arguments(name, args, named):
        yield f"{callee}({', '.join(changed)})", slip, 2
    if len(args) == 1:
        yield args[0], Slip.CALL, 2
        if name in function.variables:
            yield f"{name}[{args[0]}]", Slip.BRACKETS, 1
        if name == "set":  # it keeps no order
            yield f"dict.fromkeys({args[0]})", Slip.CALL, 1.5
        if name == "range":
            yield f"range(len({args[0]}))", Slip.BOUND, 1.8
            for items in function.collections:
                yield f"range(min({args[0]}, len({items})))", Slip.BOUND, 3
        if isinstance(inner := node.args[0], ast.BinOp):  # the bracket closes too late
            left, right = function.source(inner.left), function.operand(inner.right)
            yield f"{callee}({left}) {_sign(function, inner)} {right}", Slip.BRACKETS, 1.5


@cache
def _respelt(name: str) -> list[str]:
    return [] if name in _METHODS else get_close_matches(name, _METHODS, 1, 0.75)


def _other_arguments(
    name: str, args: list[str], named: list[str]
) -> Iterator[tuple[list[str], Slip]]:
    given = args + named
    if len(given) > 1 or named or name == "pop":
        yield from ((given[:at] + given[at + 1 :], Slip.CALL) for at in range(len(given)))
    if len(args) == 2:
        yield [*reversed(args), *named], Slip.CALL
    if name in ("sort", "sorted"):
        yield [*given, "reverse=True"], Slip.CALL
    if name == "pop" and not args:
        yield ["0"], Slip.BOUND
    if name == "range" and len(args) == 1:
        yield ["1", *args], Slip.BOUND
    if name in _ALONG_AN_AXIS:
        yield from (([*given, f"axis={axis}"], Slip.DIMENSION) for axis in (0, 1))
    if name in ("std", "var"):
        yield [*given, "ddof=1"], Slip.CALL


def _in_context(function: FunctionText, node: ast.expr) -> _Changes:
    """Changes that suit the place where an expression stands."""
    parent, text, operand = function.parents[node], function.source(node), function.operand(node)
    is_variable = isinstance(node, ast.Name) and node.id in function.variables
    if _is_bound(function, node) and not isinstance(node, ast.Constant | ast.Slice | ast.Tuple):
        yield from ((f"{text} {sign} 1", Slip.BOUND, 1.8) for sign in "+-")
    match parent:
        case ast.Return():
            yield from _of_result(function, node)
        case ast.If() | ast.While():
            yield f"not {operand}", Slip.CONDITION, 2
            yield "True", Slip.CONDITION, 3.5
            if parent.orelse:  # or some odd comparison would be found that never holds
                yield "False", Slip.UNNEEDED, 1.1
            yield from _guarded(function, node, isinstance(parent, ast.While))
        case ast.For(iter=items) if items is node:
            yield from ((f"{operand}[{cut}]", Slip.BOUND, 2) for cut in (":", "1:", ":-1", "::-1"))
            yield f"range(len({text}))" if is_variable else f"range({text})", Slip.BOUND, 2.5
            yield f"range({text})", Slip.BOUND, 2
        case ast.AugAssign() | ast.BinOp(op=ast.Add()) if isinstance(
            node, ast.Name | ast.Subscript
        ):
            yield f"[{text}]", Slip.BRACKETS, 1.8
            yield f"({text},)", Slip.BRACKETS, 2.5
        case ast.Assign() if is_variable:
            yield f"list({text})", Slip.EXPRESSION, 2
        case ast.Compare():
            yield from _compared(function, node, parent)
    if is_variable and isinstance(parent, ast.Compare | ast.Call | ast.Assign | ast.List):
        others = (name for name in function.collections if name != text)
        yield from ((f"{name}[{text}]", Slip.BOUND, 3) for name in others)


def _compared(function: FunctionText, node: ast.expr, test: ast.Compare) -> _Changes:
    text = function.operand(node)
    if isinstance(test.ops[0], ast.In | ast.NotIn) and node is test.comparators[0]:
        for name in _indices(function):
            yield from ((f"{text}[{cut}]", Slip.BOUND, 2.5) for cut in (f":{name}", f"{name} + 1:"))
    elif isinstance(node, ast.Name | ast.Subscript | ast.Call):
        yield from ((f"{text}[{index}]", Slip.BOUND, 2.5) for index in (0, 1))
        yield from ((f"{text} {sign} 1", Slip.BOUND, 3) for sign in "+-")


def _indices(function: FunctionText) -> list[str]:
    found = (node.slice for node in function.nodes if isinstance(node, ast.Subscript))
    return sorted({index.id for index in found if isinstance(index, ast.Name)})


def _of_result(function: FunctionText, node: ast.expr) -> _Changes:
    text, operand = function.source(node), function.operand(node)
    if not isinstance(node, ast.Name):
        yield from ((name, Slip.RESULT, 2) for name in function.variables)
    yield from ((value, Slip.RESULT, 2) for value in ("0", "[]", "False", "True"))
    yield from ((f"len({name})", Slip.RESULT, 2.5) for name in function.collections)
    if not isinstance(node, ast.Constant):
        yield from ((f"{text} {sign} 1", Slip.RESULT, 2) for sign in "+-")
        yield from ((f"{operand}[:{name}]", Slip.RESULT, 2.5) for name in function.parameters)
        for new in f"list({text})", f"{operand}[::-1]", f"-{operand}", f"not {operand}":
            yield new, Slip.RESULT, 2.2


def _guarded(function: FunctionText, test: ast.expr, is_loop: bool) -> _Changes:
    """The test with one more clause, for a collection that is empty or has enough items."""
    text = function.operand(test) if isinstance(test, ast.BoolOp) else function.source(test)
    for name in function.collections:
        if name in tokens(text):
            yield f"{name} and {text}", Slip.CONDITION, 3
            yield f"not {name} or {text}", Slip.CONDITION, 3
        for limit in function.parameters if is_loop else ():
            if limit not in function.collections:
                yield f"{text} and len({name}) < {limit}", Slip.CONDITION, 4


def _is_bound(function: FunctionText, node: ast.expr) -> bool:
    match function.parents[node]:
        case ast.Subscript(slice=index):
            return index is node
        case ast.Slice() | ast.Call(ast.Name("range") | ast.Attribute(attr="insert" | "pop")):
            return node is not getattr(function.parents[node], "func", None)
    return False
