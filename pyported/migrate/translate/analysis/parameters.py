"""What a function's own code shows about the arguments that it expects."""

from collections.abc import Collection

from pyported.migrate.trace.model import runs
from pyported.migrate.trace.nodes import leaves
from pyported.syntax import tree

_TYPE_TESTS = frozenset(
    "class isa isbool iscell iscellstr ischar iscomplex isfloat isinteger islogical isnumeric "
    "isreal isstring isstruct is_function_handle".split()
)
_ROUNDING = frozenset({"ceil", "fix", "floor", "round"})


def _given_to(functions: Collection[str], node: tree.Node) -> set[str]:
    """The variables that are the first argument of one of ``functions`` within ``node``."""
    found = set()
    for inner in tree.walk(node):
        match inner:
            case tree.Index(tree.Name(function), (tree.Name(name), *_)) if function in functions:
                found.add(name)
    return found


def may_be_empty(node: tree.Node) -> set[str]:
    """The variables that ``node`` tests with ``isempty``."""
    return _given_to({"isempty"}, node)


def may_be_fractions(node: tree.Node) -> set[str]:
    """The variables that ``node`` rounds, or tests for a fraction."""
    found = _given_to(_ROUNDING, node)
    for inner in tree.walk(node):
        match inner:
            case tree.Index(tree.Name("mod" | "rem"), (tree.Name(name), tree.Number("1"))):
                found.add(name)
    return found


def turned_by(node: tree.Statement) -> set[str]:
    """The vectors whose orientation ``node`` settles, as ``if isrow(x), x = x'; end`` does."""
    if not isinstance(node, tree.If) or len(node.clauses) > 1 or node.otherwise:
        return set()
    return _given_to({"columns", "iscolumn", "isrow", "rows", "size"}, node.clauses[0].test)


def tests_types(node: tree.Node) -> bool:
    """Whether ``node`` asks what type any value has."""
    return any(isinstance(x, tree.Name) and x.id in _TYPE_TESTS for x in tree.walk(node))


def is_only_tested(name: str, node: tree.Node) -> bool:
    """Whether each use of ``name`` is the whole condition of an ``if``, or its negation."""
    if name in getattr(node, "outputs", ()):
        return False
    statements = (inner for inner in tree.walk(node) if isinstance(inner, tree.If))
    tests = [clause.test for each in statements for clause in each.clauses]
    operands = [test.operand for test in tests if isinstance(test, tree.Unary) and test.op == "!"]
    allowed = set(map(id, tests + operands))
    return all(id(inner) in allowed for inner in tree.walk(node) if inner == tree.Name(name))


def own_type_checks(body: tree.Block) -> tuple[int, set[str]]:
    """How many opening statements reject arguments by their type, and which ones they test."""
    count, names = 0, set[str]()
    for position, node in enumerate(body, 1):
        if not runs(node):
            continue
        if not isinstance(node, tree.If):
            break
        tested = set().union(*(_given_to(_TYPE_TESTS, clause.test) for clause in node.clauses))
        if node.otherwise is None and all(leaves(clause.body) for clause in node.clauses):
            count, names = (position, names | tested) if tested else (count, names)
        elif tested or not _is_about_nargin(node):
            break
    return count, names


def _is_about_nargin(node: tree.If) -> bool:
    return all(tree.Name("nargin") in tree.walk(clause.test) for clause in node.clauses)
