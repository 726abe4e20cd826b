"""Find the arguments and outputs of a solution that are positions in an array.

A count has the same values as a position, so the code must show it too. Listing a count would pass
a Python answer that is 1 too low.
"""

from collections.abc import Collection, Iterator, Sequence

from pyported.cases import Args, Solved
from pyported.cases.places import distinct_numbers, real_numbers
from pyported.cases.roles import only_among
from pyported.cases.solution import Solution
from pyported.syntax import parse, tree
from pyported.values import Value
from pyported.values.predicates import is_numeric_array

# The outputs of Octave's functions that are positions, counted from 0.
_POSITIONS_FROM = {
    **dict.fromkeys(("max", "min", "cummax", "cummin", "sort", "sortrows", "ismember"), (1,)),
    **dict.fromkeys(("unique", "intersect", "union", "setdiff"), (1, 2)),
    **dict.fromkeys(("find", "ind2sub"), (0, 1)),
    **dict.fromkeys(("strfind", "sub2ind"), (0,)),
}


def index_names(solution: Solution, cases: Sequence[Solved]) -> list[str]:
    """The names for ``Function.indices``. Each of ``cases`` has outputs."""
    function = solution.function
    inputs: Collection[str] = ()
    outputs: Collection[str] = ()
    if solution.program.language == "octave":
        parsed = parse(solution.text, solution.file)
        nodes = list(tree.walk(parsed if parsed.is_script else parsed.functions[0]))
        inputs = _only_subscripts(nodes, function.inputs)
        outputs = _positions(nodes, function.inputs)
    calls = [each.case.args for each in cases]
    names = []
    for at, name in enumerate(function.inputs):
        giving = [args for args in calls if at < len(args)]
        if name in inputs and _are_positions([args[at] for args in giving], giving):
            names.append(name)
    for at, name in enumerate(function.task.outputs):
        values = [each.values[at] for each in cases]
        if _are_permutations(values) or (name in outputs and _are_positions(values, calls)):
            names.append(name)
    return list(dict.fromkeys(names))


def _subscripts(nodes: Sequence[tree.Node], arrays: Collection[str]) -> Iterator[str]:
    """A name each time that it is a subscript of one of ``arrays``, as in A(i, :) or A([i j])."""
    for node in nodes:
        if isinstance(node, tree.Index | tree.CellIndex) and tree.root_name(node) in arrays:
            for arg in node.args:
                items = tree.children(arg) if isinstance(arg, tree.Matrix) else [arg]
                yield from (item.id for item in items if isinstance(item, tree.Name))


def _only_subscripts(nodes: Sequence[tree.Node], inputs: Sequence[str]) -> Collection[str]:
    """The inputs that only pick from another input. The k-th of a sorted copy is no position."""
    targets = (each for node in nodes if isinstance(node, tree.Assign) for each in node.targets)
    replaced = {each.id for each in targets if isinstance(each, tree.Name)}
    uses = (node.id for node in nodes if isinstance(node, tree.Name))
    return only_among(uses, _subscripts(nodes, set(inputs) - replaced))


def _positions(nodes: Sequence[tree.Node], inputs: Sequence[str]) -> set[str]:
    """The variables that pick from an input or get a position, and those that get their values."""
    assignments = [node for node in nodes if isinstance(node, tree.Assign) and node.op == "="]
    counted = {
        tree.root_name(n.targets[0]) for n in nodes if isinstance(n, tree.Assign) and _counts_up(n)
    }
    found = set(_subscripts(nodes, inputs)) - counted
    known = -1
    while len(found) > known:
        known = len(found)
        for each in assignments:
            names = list(map(tree.root_name, each.targets))
            outputs = _position_outputs(each.value, each.targets[0], found)
            found.update(name for at, name in enumerate(names) if name and at in outputs)
    return found


def _counts_up(node: tree.Node) -> bool:
    """Whether it is ``n = n + 1``. Such a subscript may as well be returned as a count."""
    match node:
        case tree.Assign(_, "+=", tree.Number()):
            return True
        case tree.Assign([target], "=", tree.Binary("+", left, tree.Number())):
            return target == left
    return False


def _position_outputs(value: tree.Node, target: tree.Node, known: Collection[str]) -> Sequence[int]:
    """Which of an expression's outputs are positions, if the variables ``known`` hold positions."""
    match value:
        case tree.Name(name) | tree.Index(tree.Name(name)) if name in known:
            return (0,)
        case tree.Index(tree.Name("min" | "max"), [inner]) if 0 in _position_outputs(
            inner, target, known
        ):
            return (0, 1)
        case tree.Index(tree.Name(name)):
            return _POSITIONS_FROM.get(name, ())
        case tree.Transpose(_, inner):
            return _position_outputs(inner, target, known)
        case tree.Matrix():
            items = [item for item in tree.children(value) if item != target]  # as in k = [k i]
            if items and all(0 in _position_outputs(item, target, known) for item in items):
                return (0,)
    return ()


def _are_positions(values: Sequence[Value], calls: Sequence[Args]) -> bool:
    """Whether each fits an array in its call, or is 0 or -1 for "none", and not all are a size.

    Values that are never above 1 are a mask.
    """
    if max(distinct_numbers(values), default=0) <= 1:
        return False
    is_size = True
    for value, args in zip(values, calls, strict=True):
        numbers = real_numbers(value)
        sizes = [size for arg in args for size in _sizes(arg)]
        if numbers is None or (numbers % 1).any() or (numbers < -1).any():
            return False
        if numbers.max(initial=0) > max(sizes, default=0):
            return False
        is_size = is_size and numbers.size == 1 and numbers[0] in sizes
    return not is_size


def _sizes(value: Value) -> list[int]:
    if isinstance(value, str):
        return [len(value)]
    return [*getattr(value, "shape", ()), getattr(value, "size", 0)]


def _are_permutations(values: Sequence[Value]) -> bool:
    """Whether each holds 1..n, and not all of them are in order."""
    lists = [v.ravel().tolist() for v in values if is_numeric_array(v) and v.dtype.kind in "fi"]
    if len(lists) < len(values) or all(each == sorted(each) for each in lists):
        return False
    return all(sorted(each) == list(range(1, len(each) + 1)) for each in lists)
