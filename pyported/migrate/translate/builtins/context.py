"""What the source around a call proves about it, and assertions for what it does not."""

from collections import defaultdict
from weakref import WeakKeyDictionary

from pyported.migrate.kinds import BOOL, Form, Kind, Property, Type
from pyported.migrate.translate.analysis.usage import Usage, is_mentioned
from pyported.migrate.translate.builtins.operands import reals
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.operators import COMPARISONS
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

ELEMENTWISE = frozenset("+ - .* ./ .^ < <= == != >= > & |".split())
_KEEP_SHAPE = frozenset("abs bsxfun cos double exp isnan log real round sign sin sqrt".split())
_OF_COMPLEX = frozenset("abs angle disp imag isreal length numel real".split())
# The text that these are given is only shown.
_SHOWING = frozenset(
    "disp display error fprintf input legend printf puts set sgtitle text title warning xlabel "
    "xticklabels ylabel yticklabels zlabel".split()
)


def is_at_least(call: BuiltinCall, position: int, least: float) -> bool:
    """Whether the source proves that no element of an argument is below ``least``."""
    number = call.number(position)
    if number is not None:
        return number >= least
    return call.scope.is_at_least(call.nodes[position], least)


def assume(call: BuiltinCall, template: str, *parts: Code, message: str) -> bool:
    """Assert a condition before the statement. False if there is no place for that."""
    return call.scope.assume(call.node, code(template, *parts, kind=BOOL), message)


def require(call: BuiltinCall, template: str, *parts: Code, message: str) -> None:
    """Like `assume`, for an entry that has no other spelling and so must refuse."""
    if not assume(call, template, *parts, message=message):
        raise call.refuse(f"here, where it cannot be asserted that {message}")


def has_several_rows(call: BuiltinCall, position: int = 0, *, may_assume: bool = True) -> bool:
    """Whether a matrix has more than one row: by proof, or else by an assertion made now.

    Octave's functions go along a single row, and not down its columns. The entry must have that
    argument probed, so that nothing is asserted which the trace has shown to be false.
    """
    seen = {kind.form for kind in call.scope.each_seen(call.nodes[position])}
    if seen & {Form.ROW, Form.SCALAR}:
        return False
    return has_rows(call, position, 2, may_assume=may_assume)


def has_rows(call: BuiltinCall, position: int, count: int, *, may_assume: bool = True) -> bool:
    """Whether a matrix has at least one or two rows, as ``count`` says, by proof or assertion."""
    node, scope = call.nodes[position], call.scope
    if any(kind.form is Form.EMPTY for kind in scope.each_seen(node)) or was_empty(call, position):
        return False
    source = _with_the_rows_of(call, node)
    if source is None or scope.bindings[source.id].kind.data_dependent:
        return False
    rows = tree.Index(tree.Name("size"), (source, tree.Number("1")))
    if scope.is_at_least(rows, count, at=call.node):
        return True
    message = f"{source.id} must have {'several rows' if count > 1 else 'rows'}"
    test = f"len({{}}) > {count - 1}"
    return may_assume and assume(call, test, scope.read(source.id), message=message)


def was_empty(call: BuiltinCall, position: int = 0) -> bool:
    """Whether the trace saw the probed argument with no elements."""
    seen = call.scope.seen(call.nodes[position])
    return seen is not None and seen.has(Property.NO_ELEMENTS)


def _with_the_rows_of(call: BuiltinCall, node: tree.Expression) -> tree.Name | None:
    """A variable such that ``node`` has several rows if it does."""
    operands: tuple[tree.Expression, ...] = ()
    match node:
        case tree.Name(name) if name in call.scope.bindings:
            kind = call.scope.bindings[name].kind
            return node if kind.is_number and kind.form in (Form.MATRIX, Form.ARRAY) else None
        case tree.Binary(op, left, right) if op in ELEMENTWISE:
            operands = left, right
        case tree.Binary("*", tree.Number(), operand) | tree.Binary("*" | "/", operand):
            operands = (operand,)
        case tree.Unary(_, operand):
            operands = (operand,)
        case tree.Index(tree.Name(name), args) if name in _KEEP_SHAPE and is_builtin(call, name):
            operands = args
    return next(filter(None, (_with_the_rows_of(call, each) for each in operands)), None)


def is_builtin(call: BuiltinCall, name: str) -> bool:
    """Whether ``name`` is neither a variable nor a function of the sources."""
    return name not in call.scope.usage.variables and not call.scope.module.defines(name)


class _Surroundings:
    """The parent of each node in one function or script, and the places where each name stands."""

    def __init__(self, root: tree.Node) -> None:
        self.parents: dict[int, tree.Node] = {}
        self.names: dict[str, list[tree.Name]] = defaultdict(list)
        for node in tree.walk(root):
            self.parents |= {id(child): node for child in tree.children(node)}
            if isinstance(node, tree.Name):
                self.names[node.id].append(node)


# Every pass over one function or script has the same `Usage`.
_surroundings_by_usage: WeakKeyDictionary[Usage, _Surroundings] = WeakKeyDictionary()


def _surroundings(call: BuiltinCall) -> _Surroundings:
    if call.scope.usage not in _surroundings_by_usage:
        _surroundings_by_usage[call.scope.usage] = _Surroundings(call.scope.node)
    return _surroundings_by_usage[call.scope.usage]


def parent(call: BuiltinCall) -> tree.Node | None:
    """The expression or statement that takes the call's value."""
    return _surroundings(call).parents.get(id(call.node))


def sole_value(call: BuiltinCall, position: int) -> tree.Expression | None:
    """An argument or, for a variable, the value of its one assignment.

    A parameter that nothing assigns stands for itself. None if the variable has several values.
    """
    node = call.nodes[position]
    if not isinstance(node, tree.Name) or not call.scope.usage.assignments[node.id]:
        return node
    step = sole_assignment(call, node.id)
    return step.value if step else None


def sole_assignment(call: BuiltinCall, variable: str) -> tree.Assign | None:
    """The statement that gives a variable the only value that it ever has."""
    scope, around = call.scope, _surroundings(call)
    if scope.usage.assignments[variable] != 1 or variable in (*scope.parameters, *scope.declared):
        return None
    for name in around.names[variable]:
        step = around.parents[id(name)]
        if isinstance(step, tree.Assign) and step.op == "=" and step.value is not name:
            return step
    return None


def made_by(call: BuiltinCall, position: int) -> str | None:
    """The built-in whose call is an argument's `sole_value`."""
    match sole_value(call, position):
        case tree.Index(tree.Name(function)) if is_builtin(call, function):
            return function
    return None


def is_argument_of(call: BuiltinCall, *names: str) -> bool:
    """Whether the call's value goes straight into one of these built-ins."""
    match parent(call):
        case tree.Index(tree.Name(name)):
            return name in names and is_builtin(call, name)
    return False


def is_compared(call: BuiltinCall) -> bool:
    """Whether the call's value, or a variable that is given it, is compared with something."""
    around = _surroundings(call)
    nodes: list[tree.Name] | list[tree.Expression] = [call.node]
    match parent(call):
        case tree.Assign((tree.Name(name),)):
            nodes = around.names[name]
    parents = (around.parents.get(id(node)) for node in nodes)
    return any(isinstance(each, tree.Binary) and each.op in COMPARISONS for each in parents)


def may_be_complex(call: BuiltinCall) -> bool:
    """Whether a complex result would change no other Python.

    That is so if only arithmetic lies between the call and functions such as ``abs``, the screen,
    or the outputs of a function that nothing here calls.
    """
    around, scope = _surroundings(call), call.scope
    waiting: list[tree.Node] = [call.node]
    variables: set[str] = set()
    while waiting:
        node = waiting.pop()
        match around.parents.get(id(node)):
            case tree.Binary("+" | "-" | "*" | ".*" | "/" | "./") | tree.Unary("-") as result:
                waiting.append(result)
            case tree.Index(tree.Name(name), (_,)):
                if name not in _OF_COMPLEX or not is_builtin(call, name):
                    return False
            case tree.Assign((tree.Name(name) as target,), "=") as step:
                # Where paths meet, a real value would be made complex to match.
                if scope.usage.assignments[name] > 1 and step not in scope.node.body:
                    return False
                if target is not node and name not in variables:
                    variables.add(name)
                    waiting += around.names[name]
            case tree.ExpressionStatement():
                pass
            case _:
                return False
    return variables.isdisjoint(scope.declared) and not _reach_a_caller(call, variables)


def _reach_a_caller(call: BuiltinCall, variables: set[str]) -> bool:
    """Whether one of ``variables`` is an output of a function that other code here calls."""
    scope, function = call.scope, call.scope.function
    if function is None or variables.isdisjoint(function.outputs):
        return False
    is_main = function.span == scope.source.tree.functions[0].span
    names = {scope.source.name, function.name} if is_main else {function.name}
    return any(is_mentioned(name, each.tree) for name in names for each in scope.module.sources)


def real_if_traced_so(call: BuiltinCall, value: Code, seen: Kind | None) -> Code:
    """A result that may be complex. Later code takes it as real if it always was when traced."""
    value = value.having(value.kind.of(Type.COMPLEX))
    is_general = seen is None or seen.type is Type.COMPLEX or may_be_complex(call)
    return value if is_general else reals(value)


def require_widened(call: BuiltinCall) -> None:
    """Refuse a value in single precision, unless no arithmetic is done in that precision."""
    is_shown = isinstance(parent(call), tree.ExpressionStatement)
    if not (is_shown or is_argument_of(call, "double", "disp", "fprintf", "printf", "sprintf")):
        raise call.refuse("in single precision, unless `double` takes the result at once")


def is_only_shown(call: BuiltinCall) -> bool:
    """Whether the call's text is printed or drawn, and nothing is worked out from it."""
    around = _surroundings(call)

    def is_shown(node: tree.Node) -> bool:
        match around.parents.get(id(node)):
            case tree.Matrix() | tree.Cell() as joined:
                return is_shown(joined)
            case tree.Index(base) | tree.CellIndex(base) as part if base is node:
                return is_shown(part)
            case tree.Index(tree.Name("fprintf"), (first, _, *_)) if first is not node:
                return isinstance(first, tree.String | tree.Number)  # and not a file
            case tree.Index(tree.Name(name)) as outer if is_builtin(call, name):
                return name in _SHOWING or (name in ("sprintf", "strcat") and is_shown(outer))
            case tree.Assign((target,)):
                return target is node
            case tree.ExpressionStatement():
                return True
        return False

    match parent(call):
        case tree.Assign((target,), "=") if name := tree.root_name(target):
            function = call.scope.function
            is_output = function is not None and name in function.outputs
            return not is_output and all(map(is_shown, around.names[name]))
    return is_shown(call.node)


def is_widened_first(call: BuiltinCall, variable: str) -> bool:
    """Whether only ``double`` reads the variable, until ``x = double(x)`` if there is that."""
    around, name = _surroundings(call), tree.Name(variable)
    widened = tree.Index(tree.Name("double"), (name,))
    for mention in sorted(around.names[variable], key=lambda each: each.span.start):
        user = around.parents[id(mention)]
        if isinstance(user, tree.Assign) and (user.targets, user.value) == ((name,), widened):
            return any(user is step for step in call.scope.node.body)
        if user != widened:
            return False
    return True
