"""Integrals of functions."""

import ast

from pyported.migrate.kinds import COMPLEX, FLOAT, Form, Type
from pyported.migrate.translate.builtins.common import complex_if, several
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.solvers.problem import (
    UNREAD,
    CallbackParameter,
    callback,
    definition,
    named_options,
    numbers,
    one_number,
)
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.convert import as_scalar, flattened
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_TOLERANCES = {"AbsTol": "epsabs", "RelTol": "epsrel"}
_ELEMENTWISE = frozenset(
    "abs acos asin atan cos cosh erf exp gamma log log10 log2 sin sinh sqrt tan tanh".split()
)


def _limits(call: BuiltinCall, count: int) -> list[Code]:
    limits = numbers(call, 1, count)
    if any(limit.kind.type is Type.COMPLEX for limit in limits):
        raise call.refuse("along a complex path")
    return list(map(as_scalar, limits))


def _serves_for_numbers(written: tree.Expression) -> bool:
    """Whether an anonymous function's translation for vectors is right for Python's floats too."""
    for node in tree.walk(written):
        match node:
            case tree.Unary("~" | "!") | tree.Transpose() | tree.Matrix() | tree.Colon():
                return False
            case tree.Index(tree.Name(name)) if name not in _ELEMENTWISE:
                return False
    return isinstance(written, tree.AnonymousFunction)


def _integrand(call: BuiltinCall, names: str) -> Code:
    """The function of one number for each of ``names``. Octave passes it vectors instead."""
    node = call.nodes[0]
    if isinstance(node, tree.Name) and _serves_for_numbers(definition(call, node)):
        return call.expressions.value(node)
    return callback(call, [CallbackParameter(name) for name in names], one_number)


def _options(call: BuiltinCall, position: int) -> dict[str, Code]:
    given = call.expressions.arguments(call.nodes[position:])
    if given and given[0].kind.is_number:
        if given[1:]:
            raise call.refuse("with arguments after the tolerance")
        return {}  # SciPy's own tolerance is as fine as any that is commonly asked for
    return named_options(call, given, [*_TOLERANCES, "ArrayValued", "Waypoints", "Method"])


@table.builtin("integral", "quad", "quadgk", "quadcc", "quadl", "quadv")
def _integral(call: BuiltinCall) -> Code:
    limits, options = _limits(call, 2), _options(call, 3)
    keywords = {_TOLERANCES[name]: options[name] for name in _TOLERANCES if name in options}
    if "Waypoints" in options:
        if options["Waypoints"].kind.type is Type.COMPLEX:
            raise call.refuse("along a complex path")
        keywords["points"] = flattened(options["Waypoints"])
    is_array_valued = "ArrayValued" in options and options["ArrayValued"].number != 0
    if is_array_valued or call.name == "quadv":
        function = callback(call, [CallbackParameter("x")])
        kind = function.kind.items[0]
        if kind.form is Form.ANY or not kind.is_number:
            kind = call.seen or FLOAT
        kind = complex_if(kind.of(Type.FLOAT), kind)
        found = call_code("scipy.integrate.quad_vec", function, *limits, kind=kind, **keywords)
        return code("{}[0]", found, kind=kind, has_floats=True)
    function = _integrand(call, "x")
    kind = complex_if(FLOAT, function.kind.items[0], call.seen)
    if kind == COMPLEX:
        keywords["complex_func"] = code("True")
    found = call_code("scipy.integrate.quad", function, *limits, kind=kind, **keywords)
    value = code("{}[0]", found, kind=kind, has_floats=True)
    if not call.unused.issuperset(range(1, call.nargout)):
        raise call.refuse("with its own error or its count of points as an output")
    return several(value, *[UNREAD] * (call.nargout - 1)) if call.nargout > 1 else value


@table.builtin("integral2", "dblquad", "quad2d", "integral3", "triplequad")
def _multiple_integral(call: BuiltinCall) -> Code:
    names = "xyz" if call.name in ("integral3", "triplequad") else "xy"
    if len(call.nodes) <= 2 * len(names):
        raise call.refuse(f"with {len(call.nodes)} arguments")
    options = _options(call, 2 * len(names) + 1)
    function = _integrand(call, names)
    if Type.COMPLEX in (function.kind.items[0].type, (call.seen or FLOAT).type):
        raise call.refuse("of a complex function")
    inner = [_inner_limit(call, k, names[: (k - 1) // 2]) for k in range(3, 2 * len(names) + 1)]
    # SciPy passes the innermost variable first.
    turned = code(f"lambda {', '.join(reversed(names))}: {{}}({', '.join(names)})", function)
    if isinstance(function.node, ast.Lambda):
        parameters = ast.arguments([], function.node.args.args[::-1], None, [], [], None, [])
        turned = Code(ast.Lambda(parameters, function.node.body))
    name = "scipy.integrate.tplquad" if len(names) == 3 else "scipy.integrate.dblquad"
    keywords = {_TOLERANCES[name]: options[name] for name in _TOLERANCES if name in options}
    found = call_code(name, turned, *_limits(call, 2), *inner, kind=FLOAT, **keywords)
    return code("{}[0]", found, kind=FLOAT, has_floats=True)


def _inner_limit(call: BuiltinCall, position: int, outer: str) -> Code:
    limit = call.expressions.value(call.nodes[position])
    if limit.kind.type is Type.HANDLE:
        return callback(call, [CallbackParameter(name) for name in outer], position=position)
    return as_scalar(limit)
