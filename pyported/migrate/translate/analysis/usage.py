"""How a function uses its variables, as far as the source alone shows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from pyported.migrate.trace.model import Source
from pyported.migrate.trace.nodes import Chain, Loop, replaced_in, stored_in, targets_in
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.orientation import either_way
from pyported.migrate.translate.analysis.settings import Settings
from pyported.syntax import tree
from pyported.syntax.tree import root_name

# Built-ins whose arguments, from this position on, are sizes or counts.
_COUNTS_FROM = {
    **dict.fromkeys("zeros ones eye rand randn cell true false nan NaN inf Inf".split(), 0),
    **dict.fromkeys("randperm randi magic hilb nchoosek factorial hamming hanning".split(), 0),
    **dict.fromkeys("reshape repmat size circshift fft ifft triu tril".split(), 1),
    **dict.fromkeys("linspace logspace polyfit".split(), 2),
}
_ONE = tree.Number("1")
_SIZE_QUERIES = frozenset({"length", "numel", "size", "isempty", "rows", "columns"})


def terms_of(node: tree.Expression, products: bool = True) -> Iterator[tree.Name]:
    """The names that ``node`` adds up, lists or ranges over.

    With ``products``, factors count too. Without, an array that is indexed counts instead.
    """
    match node:
        case tree.Name():
            yield node
        case tree.Binary(op, left, right) if op in ("+", "-") or (products and op in "*.*.^"):
            yield from terms_of(left, products)
            yield from terms_of(right, products)
        case tree.Index(tree.Name() as array) if not products:
            yield array
        case tree.Range() | tree.Unary("-") | tree.Transpose() | tree.Matrix():
            for child in tree.children(node):
                assert isinstance(child, tree.Expression)
                yield from terms_of(child, products)


def _summands(node: tree.Expression) -> Iterator[tree.Name]:
    """The names that ``node`` adds up or ranges over, but not those that it multiplies."""
    match node:
        case tree.Name():
            yield node
        case tree.Binary("+" | "-") | tree.Range() | tree.Unary("-") | tree.Matrix():
            for child in tree.children(node):
                assert isinstance(child, tree.Expression)
                yield from _summands(child)


def _given_handles(nodes: Iterable[tree.Node]) -> set[str]:
    found = set()
    for node in nodes:
        match node:
            case tree.Assign(
                (tree.Name(name),), _, tree.AnonymousFunction() | tree.FunctionHandle()
            ):
                found.add(name)
    return found


def _operands(node: tree.Node, operators: tuple[str, ...] = ("=",)) -> Iterator[tuple[str, str]]:
    """The names whose values make up ``node``, each with every operator that is applied to it."""
    match node:
        case tree.Name(name) | tree.Index(tree.Name(name)):
            yield from ((op, name) for op in operators)
        case tree.Binary(op, left, right):
            yield from _operands(left, (*operators, op))
            yield from _operands(right, (*operators, op))
        case tree.Unary() | tree.Transpose() | tree.Matrix():
            for child in tree.children(node):
                yield from _operands(child, operators)


def _assigned(node: tree.Assign) -> Iterator[tuple[tree.Expression, tree.Expression]]:
    """The targets whose values ``node`` spells out, each with its value."""
    match node.value:
        case tree.Index(tree.Name("deal"), values):
            yield from zip(node.targets, values, strict=False)
        case value if node.op != "=":
            yield node.targets[0], tree.Binary(node.op[:-1], node.targets[0], value)
        case value:
            yield node.targets[0], value


class Usage:
    """The uses of the variables in one function or script.

    ``unassigned`` are the variables that no statement assigns: parameters, and what is loaded.
    ``wants_count(function, position)`` says whether another of the sources takes a count there.
    ``handles`` are the variables that are known to hold functions.
    """

    def __init__(
        self,
        node: tree.Node,
        unassigned: Iterable[str] = (),
        wants_count: Callable[[str, int], bool] = lambda *_: False,
        handles: Iterable[str] = (),
    ) -> None:
        self._nodes = list(tree.walk(node))
        self._only_indexes: dict[str, bool] = {}
        self.stored = stored_in(node)  # the variables that have a part assigned
        self.variables = replaced_in(node) | self.stored | set(unassigned)
        self._arrays = self.variables - set(handles) - _given_handles(self._nodes)
        self._wants_count = wants_count
        self.settings = Settings(node, self.variables)
        self.names = names_read(node) | self.variables  # of functions too
        self.assignments = Counter(map(root_name, targets_in(node)))
        # Whether any assignment goes two levels in, as `s.a(i) = x` does.
        self.has_deep_stores = any(
            isinstance(target, Chain) and isinstance(target.base, Chain)
            for target in targets_in(node)
        )
        # The variables that are an index on their own, which Octave insists is a whole number.
        self.indices = {
            arg.id for arg in self._subscripts(self._nodes) if isinstance(arg, tree.Name)
        }
        # The variables whose values flow into an index, a size or a range of integers.
        self.counts = self._flowing_into(self._count_places(tree.Range), terms_of)

    @cached_property
    def values(self) -> dict[str, list[tree.Expression]]:
        """What each variable is assigned as a whole: an expression, or one of its outputs."""
        values = defaultdict(list)
        for node in self._nodes:
            if isinstance(node, tree.Assign):
                for name in (each.id for each in node.targets if isinstance(each, tree.Name)):
                    values[name].append(node.value)
        return dict(values)

    @cached_property
    def whole(self) -> set[str]:
        """Those of `counts` for which a fraction makes no sense, as it does in ``a + h * k``."""
        return self._flowing_into(self._count_places(tree.For), _summands)

    @cached_property
    def aliased(self) -> set[str]:
        """The variables that may hold the very same value as another, or as a caller's."""
        given, copied, totals = set(), set(), set()
        for node in self._nodes:
            match node:
                case tree.Parameter():
                    given.add(node.name)
                case tree.Assign((tree.Name(name),), "=", tree.Name(source)):
                    given.add(name)
                    copied.add(source)
                case tree.Assign((tree.Name(name),), "=", tree.Number("0")):
                    totals.add(name)
        return given | (copied - totals)

    @cached_property
    def either_way(self) -> set[tree.Span]:
        """The expressions for which a row serves as well as a column."""
        return either_way(self._nodes, self._subscripts(self._nodes))

    def is_stored_from(self, name: str, start: tree.Node) -> bool:
        """Whether a part of ``name`` is assigned in ``start``, or further down."""
        return self._last_stores.get(name, -1) >= start.span.start

    @cached_property
    def _last_stores(self) -> dict[str, int]:
        stores = (node for node in self._nodes if isinstance(node, tree.Assign))
        in_order = sorted(stores, key=lambda node: node.span.start)
        return {name: node.span.start for node in in_order for name in stored_in(node)}

    def compounds(self, name: str, by_adding: bool) -> bool:
        """Whether a loop multiplies ``name`` in each round or, with ``by_adding``, adds to it.

        To add two of its earlier values, as Fibonacci's numbers do, counts as multiplying.
        """
        operators = ("*", ".*", "^", ".^", *(("+", "-") if by_adding else ()))
        sources = self._sources(name)
        for result, operands in self._loop_steps if name in sources else ():
            if result in sources:
                used = [op for op, operand in operands if name in self._sources(operand)]
                if any(op in operators for op in used) or ("+" in used and used.count("=") > 1):
                    return True
        return False

    @cached_property
    def _loop_steps(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """Each variable that is set inside a loop, with the `_operands` of its value."""
        loops = (node for node in self._nodes if isinstance(node, Loop))
        inside = {id(node): node for loop in loops for node in tree.walk(loop)}
        return [
            (root_name(target) or "", list(_operands(value)))
            for node in inside.values()
            if isinstance(node, tree.Assign)
            for target, value in _assigned(node)
        ]

    @cached_property
    def _loop_operands(self) -> defaultdict[str, set[str]]:
        """The variables from which each is computed inside loops."""
        operands: defaultdict[str, set[str]] = defaultdict(set)
        for result, used in self._loop_steps:
            operands[result].update(operand for _, operand in used)
        return operands

    def _sources(self, name: str) -> set[str]:
        """The variables whose values reach ``name`` inside loops."""
        found: set[str] = set()
        waiting = [name]
        while waiting:
            new = self._loop_operands[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    def _count_places(self, ranges_in: type[tree.Range | tree.For]) -> list[tree.Expression]:
        """Indices, sizes, and the ranges of integers: all of them, or those of loops and from 1."""
        places: list[tree.Expression] = list(self._subscripts(self._nodes))
        for node in self._nodes:
            steps = node.values if isinstance(node, tree.For) else node
            match steps:
                case tree.Range(_, None | tree.Unary(_, tree.Number("1")) | tree.Number("1" | "2")):
                    places += [steps] * (isinstance(node, ranges_in) or steps.start == _ONE)
                case tree.Index(tree.Name(name), args) if name not in self.variables:
                    places += args[_COUNTS_FROM.get(name, len(args)) :]
                    places += [arg for k, arg in enumerate(args) if self._wants_count(name, k)]
        return places

    def _flowing_into(
        self, places: list[tree.Expression], terms: Callable[[tree.Expression], Iterator[tree.Name]]
    ) -> set[str]:
        """The ``terms`` of ``places``, and those of each assignment to one of them."""
        names: set[str] = set()
        for place in places:
            for name in {term.id for term in terms(place)} - names:
                names.add(name)
                places += self.values.get(name, ())
        return names

    def _subscripts(self, nodes: list[tree.Node]) -> Iterator[tree.Expression]:
        for node in nodes:
            if isinstance(node, tree.Index | tree.CellIndex) and self._is_array(node.base):
                yield from node.args

    def _is_array(self, node: tree.Expression) -> bool:
        return not isinstance(node, tree.Name) or node.id in self._arrays

    def subscripts_with(self, name: str, within: tree.Node, handles: Collection[str]) -> bool:
        """Whether ``name`` is part of an index ``within``. Calling ``handles`` is not indexing."""
        nodes = [
            node
            for node in tree.walk(within)
            if not (isinstance(node, tree.Index) and root_name(node.base) in handles)
        ]
        return any(term.id == name for arg in self._subscripts(nodes) for term in terms_of(arg))

    def only_indexes(self, name: str) -> bool:
        """Whether ``name`` is read as an index, and otherwise only counted, stepped or matched."""
        if name not in self._only_indexes:
            self._only_indexes[name] = False  # ends the search if variables feed each other
            self._only_indexes[name] = self._is_only_an_index(name)
        return self._only_indexes[name]

    def _is_only_an_index(self, name: str) -> bool:
        is_index = False
        for use in self._uses[name]:
            role = self._roles.get(id(use))
            if isinstance(role, tree.Name):  # it is a term of what that variable is given
                if role.id != name and not self.only_indexes(role.id):
                    return False
                role = "neutral" if role.id == name else "index"
            if not role:
                return False
            is_index |= role == "index"
        return is_index

    @cached_property
    def _uses(self) -> dict[str, list[tree.Name]]:
        uses = defaultdict(list)
        for node in self._nodes:
            if isinstance(node, tree.Name):
                uses[node.id].append(node)
        return uses

    @cached_property
    def _roles(self) -> dict[int, str | tree.Name]:
        """By the id of a use: "index", "neutral", or the variable that it flows into."""
        roles: dict[int, str | tree.Name] = {}
        for node in self._nodes:
            match node:
                case tree.Index(tree.Name(query), (tree.Name() as arg, *_)) if (
                    query in _SIZE_QUERIES
                ):
                    roles[id(arg)] = "neutral"
                case tree.For(tree.Name() as counter):
                    roles[id(counter)] = "neutral"
                case tree.Binary("==" | "!=", tree.Name() as first, tree.Name() as second):
                    roles |= {id(first): "neutral", id(second): "neutral"}
                case tree.Assign((first, *others), _, value):
                    roles |= {id(target): "neutral" for target in node.targets}
                    if isinstance(first, tree.Name):
                        terms = (
                            term for term in terms_of(value, False) if not others or term != first
                        )
                        roles |= dict.fromkeys(map(id, terms), first)
        indices = (term for arg in self._subscripts(self._nodes) for term in terms_of(arg, False))
        return roles | dict.fromkeys(map(id, indices), "index")

    def outputs_asked(self, name: str) -> set[int]:
        """How many outputs the calls of the handle ``name`` ask for."""
        asked = {
            id(node.value): len(node.targets)
            for node in self._nodes
            if isinstance(node, tree.Assign)
        }
        return {
            asked.get(id(node), 1)
            for node in self._nodes
            if isinstance(node, tree.Index) and _callee(node) == name
        }


def _callee(node: tree.Index) -> str | None:
    match node:
        case tree.Index(tree.Name("feval"), (tree.Name(name), *_)) | tree.Index(tree.Name(name)):
            return name
    return None


def only_accumulates(name: str, loop: tree.Node) -> bool:
    """Whether ``loop`` reads ``name`` only to add to it, so that it can start as a plain 0."""
    own = tree.Name(name)
    allowed: set[int] = set()
    for node in tree.walk(loop):
        if isinstance(node, tree.Assign) and node.targets == (own,):
            allowed.add(id(node.targets[0]))
            value = node.value
            while isinstance(value, tree.Binary) and value.op in ("+", "-"):
                allowed |= {id(value.left), id(value.right)}
                value = value.left
    return all(id(node) in allowed for node in tree.walk(loop) if node == own)


def passed_to(node: tree.Node, variable: str) -> Iterator[tuple[str, int]]:
    """Each function that ``node`` passes ``variable`` to, with the position of the argument."""
    for inner in tree.walk(node):
        match inner:
            case tree.Index(tree.Name(name), args) if name != "feval":
                yield from ((name, k) for k, arg in enumerate(args) if arg == tree.Name(variable))


def is_mentioned(function: str, file: tree.File) -> bool:
    """Whether ``file`` has the name of ``function`` in a call, a handle or a string."""
    mentions = (tree.Name(function), tree.FunctionHandle(function))
    return any(
        node in mentions or (isinstance(node, tree.String) and node.value == function)
        for node in tree.walk(file)
    )


def tried(sources: Sequence[Source]) -> set[str]:
    """The names that a ``try`` block mentions, itself or through the functions that it calls."""
    files = [source.tree for source in sources if "try" in source.text]
    blocks = (node.body for file in files for node in tree.walk(file) if isinstance(node, tree.Try))
    waiting = [name for block in blocks for name in names_read(*block)]
    functions = {function.name: function for each in sources for function in each.tree.functions}
    found = set(waiting)
    while waiting:
        new = names_read(functions.get(waiting.pop())) - found
        found |= new
        waiting += new
    return found
