"""``if nargin < 2, p = 2; end`` as the default value of ``p``."""

from collections.abc import Callable, Collection
from dataclasses import replace

from pyported.migrate.kinds import FLOAT, TEXT, Kind, Property, Type
from pyported.migrate.trace.model import runs
from pyported.migrate.trace.nodes import replaced_in
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.syntax import tree

_ABOUT_ARGUMENTS = frozenset({"nargin", "exist", "varargin"})


def literal_kind(node: tree.Expression | None) -> Kind | None:
    """The kind of a plain real number or of text, as a trace would report it."""
    match node:
        case tree.Number(value=float() as value) | tree.Unary(
            "-", tree.Number(value=float() as value)
        ):
            return replace(FLOAT, properties=frozenset([Property.FRACTION] * bool(value % 1)))
        case tree.String():
            return TEXT
    return None


def with_defaults(
    function: tree.FunctionDefinition, seen: Callable[[str], Kind | None]
) -> tree.FunctionDefinition:
    """``function`` with each such ``if`` as a default, unless other code counts its arguments.

    ``seen(name)`` is the kind that a parameter was traced with.
    """
    parameters, body = list(function.parameters), []
    used: frozenset[str] = frozenset()
    for node in function.body:
        position, default = _default_in(node, parameters)
        if default is None or parameters[position].name in used:
            used |= names_read(node)
            body.append(node)
            continue
        if not _is_like(literal_kind(default), seen(parameters[position].name)):
            return function
        parameters[position] = replace(parameters[position], default=default)
        assert isinstance(node, tree.If)
        comments = (inner for inner in node.clauses[0].body if isinstance(inner, tree.Comment))
        body += [replace(comment, trailing=False) for comment in comments]
    if _ABOUT_ARGUMENTS & used:
        return function
    return replace(function, parameters=tuple(parameters), body=tuple(body))


def sets_several(function: tree.FunctionDefinition, optional: Collection[str]) -> bool:
    """Whether a test of ``nargin`` decides more than one of the ``optional`` parameters."""
    tests = (node for node in tree.walk(function) if isinstance(node, tree.If))
    asking = (node for node in tests if "nargin" in names_read(*(x.test for x in node.clauses)))
    return any(len(replaced_in(node).intersection(optional)) > 1 for node in asking)


def _is_like(default: Kind | None, given: Kind | None) -> bool:
    if default is None or given is None or given.type is Type.NOTHING:
        return default is not None
    return (given.type, given.form, given.nullable) == (default.type, default.form, False)


def _default_in(
    node: tree.Statement, parameters: list[tree.Parameter]
) -> tuple[int, tree.Expression | None]:
    """The position of the parameter that ``node`` sets if it is missing, and its value."""
    if not (isinstance(node, tree.If) and len(node.clauses) == 1 and node.otherwise is None):
        return 0, None
    [clause] = node.clauses
    for position, parameter in enumerate(parameters):
        match list(filter(runs, clause.body)):
            case [tree.Assign((tree.Name(parameter.name),), "=", value)]:
                if _asks_if_missing(clause.test, position, parameters, value):
                    return position, value
    return 0, None


def _asks_if_missing(
    test: tree.Expression, position: int, parameters: list[tree.Parameter], value: tree.Expression
) -> bool:
    """Python need not take ``[]`` for a default: `_is_like` says whether any caller passed it."""
    name = parameters[position].name
    tests = _tests_for_missing(position, name)
    is_empty = tree.Index(tree.Name("isempty"), (tree.Name(name),))
    if not isinstance(value, tree.String):  # a caller may well pass empty text
        tests += [tree.Binary(op, each, is_empty) for each in tests for op in ("||", "|")]
    if not any(each.default for each in parameters[:position]):  # so no call has fewer
        tests.append(tree.Binary("==", tree.Name("nargin"), tree.Number(str(position))))
    return test in tests


def _tests_for_missing(position: int, name: str) -> list[tree.Expression]:
    nargin = tree.Name("nargin")
    asked = (tree.String(name), tree.String("var"))
    return [
        tree.Binary("<", nargin, tree.Number(str(position + 1))),
        tree.Binary("<=", nargin, tree.Number(str(position))),
        tree.Unary("!", tree.Index(tree.Name("exist"), asked)),
    ]
