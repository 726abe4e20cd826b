"""Vectors that a loop lengthens one number at a time, which Python can keep in a list."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pyported.migrate.kinds import Form, Type
from pyported.migrate.trace.model import runs
from pyported.migrate.trace.nodes import Loop, is_deletion, leaves, replaced_in, stored_in
from pyported.migrate.translate.analysis.history import Assigned, Ran
from pyported.migrate.translate.analysis.linear import as_sum
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree

_LENGTHS = (tree.Name("length"), tree.Name("numel"))
_ASSIGNMENTS = (tree.Assign, tree.AssignExpression)
_ONE_NUMBER = (tree.Name, tree.Number, tree.End, tree.Index, tree.Binary)


class Addition(NamedTuple):
    """``x(position) = value`` or, with none, ``x = [x, value]`` or ``x = [x; value]``."""

    name: str
    value: tree.Expression
    position: tree.Expression | None = None
    form: Form | None = None  # which the brackets give


def addition(node: tree.Node) -> Addition | None:
    match node:
        case tree.Assign((tree.Name(name) as array,), "=", tree.Matrix(rows), prints=False):
            match rows:
                case ((first, value),) if first == array:
                    return Addition(name, value, form=Form.ROW)
                case ((first,), (value,)) if first == array:
                    return Addition(name, value, form=Form.COLUMN)
        case tree.Assign((tree.Index(tree.Name(name), (index,)),), "=", value, prints=False):
            if _is_one_position(index) and not is_deletion(node):
                return Addition(name, value, _unless_past_end(index, name))
    return None


def _unless_past_end(index: tree.Expression, name: str) -> tree.Expression | None:
    ends = (tree.End(), *(tree.Index(length, (tree.Name(name),)) for length in _LENGTHS))
    return None if index in [tree.Binary("+", end, tree.Number("1")) for end in ends] else index


def _is_one_position(index: tree.Expression) -> bool:
    """Whether ``index`` is one number, if its variables are."""
    return all(
        isinstance(node, _ONE_NUMBER)
        and (not isinstance(node, tree.Binary) or node.op in "+-*")
        and (not isinstance(node, tree.Index) or node.base in _LENGTHS)
        for node in tree.walk(index)
    )


def growing_vectors(state: State, loop: Loop) -> dict[str, Form]:
    """The real vectors that ``loop`` lengthens and reads only by element, with their forms."""
    nodes = list(tree.walk(loop))
    additions = list(filter(None, map(addition, nodes)))
    if any(isinstance(node, tree.Return | tree.Try) for node in nodes):
        return {}
    found = {}
    for name in dict.fromkeys(each.name for each in additions):
        own = [each for each in additions if each.name == name]
        is_empty = name in state.bindings and state.bindings[name].kind.form is Form.EMPTY
        grows = is_empty or state.grew(loop, name) or any(each.position is None for each in own)
        form = _form(state, name, {each.form for each in own if each.form})
        if grows and form and name not in state.declared and all(_suits_a_list(loop, name)):
            found[name] = form
    return found


def _form(state: State, name: str, forms: set[Form]) -> Form | None:
    if name not in state.bindings or state.bindings[name].offset:
        return None
    kind = state.bindings[name].kind
    if kind.type not in (Type.INT, Type.FLOAT) or state.bindings[name].may_be_boolean:
        return None
    if kind.form is not Form.EMPTY and (kind.nullable or not kind.is_scalar):
        forms.add(kind.form)
    [form, *others] = forms or {Form.ROW}
    return form if form in (Form.ROW, Form.COLUMN) and not others else None


def _suits_a_list(node: tree.Node, name: str) -> Iterator[bool]:
    """For each use of ``name`` within ``node``, whether a list would serve there."""
    parts: list[tree.Node] = list(tree.children(node))
    if (added := addition(node)) and added.name == name:
        parts = [added.value, *filter(None, [added.position])]
    elif isinstance(node, _ASSIGNMENTS) and name in replaced_in(node) | stored_in(node):
        yield False
    elif isinstance(node, tree.AnonymousFunction | tree.Name):
        yield name not in names_read(node)
    elif isinstance(node, tree.Index) and len(node.args) == 1:
        if node.base in _LENGTHS and node.args[0] == tree.Name(name):
            parts = []
        elif node.base == tree.Name(name):
            parts = [*node.args]
            yield _is_one_position(node.args[0])
    for part in parts:
        yield from _suits_a_list(part, name)


def index_variables(loop: Loop, name: str) -> set[str]:
    """The variables whose values, not lengths, are in the indices of ``name``."""
    uses = (x for x in tree.walk(loop) if isinstance(x, tree.Index) and x.base == tree.Name(name))
    indices = [inner for use in uses for inner in tree.walk(use.args[0])]
    measured = [x.args[0] for x in indices if isinstance(x, tree.Index)]
    names = (x for x in indices if isinstance(x, tree.Name) and x not in _LENGTHS)
    return {x.id for x in names if not any(x is each for each in measured)}


def additions_to(name: str, loop: Loop) -> dict[tree.Span, Addition]:
    found = ((node.span, addition(node)) for node in tree.walk(loop))
    return {span: added for span, added in found if added and added.name == name}


def reads_elements(loop: Loop, name: str) -> bool:
    stores = sum(not added.form for added in additions_to(name, loop).values())
    uses = (node for node in tree.walk(loop) if isinstance(node, tree.Index))
    return sum(use.base == tree.Name(name) for use in uses) > stores


def appended_lines(state: State, loop: Loop) -> set[tree.Span]:
    """The stores ``M(k, :) = v`` or ``M(:, k) = v`` that fill an empty ``M`` in order.

    Each is the loop's only use of its matrix.
    """
    nodes, found = list(tree.walk(loop)), set[tree.Span]()
    for node in nodes:
        match node:
            case tree.Assign((tree.Index(tree.Name(name), (first, second)),), "=", value):
                indices = [each for each in (first, second) if not isinstance(each, tree.Colon)]
                is_empty = name in state.bindings and state.bindings[name].kind.form is Form.EMPTY
                if is_empty and len(indices) == 1 and nodes.count(tree.Name(name)) == 1:
                    added = {node.span: Addition(name, value, indices[0])}
                    found |= set() if is_deletion(node) else appending_stores(state, loop, added, 0)
    return found


class _Unproven(Exception):
    pass


def appending_stores(
    state: State, loop: Loop, additions: Mapping[tree.Span, Addition], length: int | None
) -> set[tree.Span]:
    """Those of one array's ``additions`` whose index, ``k + c``, is proven to be just past its end.

    It has ``length`` elements before the loop. The proof follows how far its length leads ``k``.
    """
    counters = names_read(*(added.position for added in additions.values()))
    if len(counters) != 1 or length is None:
        return set()
    [counter] = counters
    match loop:
        case tree.For(tree.Name(target), tree.Range(tree.Number() as start, None)) if (
            target == counter
        ):
            first, step = _number(start), 1
        case _:
            first, step = _value_before(state, loop, counter), 0
    if first is None:
        return set()
    follower = _Lead(additions, counter, length - first + step)
    try:
        follower.round(loop.body, length - first)
    except _Unproven:
        return set()
    return follower.appending


def _number(node: tree.Expression) -> float | None:
    total = as_sum(node, lambda _: None)
    return None if total.terms else total.constant


def _value_before(state: State, loop: Loop, name: str) -> float | None:
    """The number that ``name`` was last set to, if that is no setting which a reader may edit."""
    if isinstance(loop, tree.For):
        event = state.history.before.get(loop.values.span)
        if name in names_read(loop.target):
            return None
    else:
        head = state.history.before.get(loop.test.span)
        event = head and head.before
    while event and not (isinstance(event, Assigned) and event.name == name):
        if isinstance(event, Ran) and (event.sets_anything or name in event.setters):
            return None
        event = event.before
    if not isinstance(event, Assigned) or event.statement.span in state.usage.settings.spans:
        return None
    is_plain = isinstance(event.statement, tree.Assign) and event.output is None
    return _number(event.value) if is_plain and name not in state.declared else None


class _Lead:
    """Follows the length of a vector minus a counter. Each round must end with ``at_end``."""

    def __init__(
        self, additions: Mapping[tree.Span, Addition], counter: str, at_end: float
    ) -> None:
        self._additions, self._counter, self._at_end = additions, tree.Name(counter), at_end
        self._followed = {counter, *(added.name for added in additions.values())}
        self.appending: set[tree.Span] = set()

    def round(self, body: tree.Block, lead: float) -> None:
        if self._after(body, lead) not in (self._at_end, None):
            raise _Unproven

    def _after(self, body: tree.Block | None, lead: float) -> float | None:
        """None if the end of ``body`` is not reached."""
        for node in filter(runs, body or ()):
            if isinstance(node, tree.Continue) and lead != self._at_end:
                raise _Unproven
            if isinstance(node, tree.If):
                bodies = (*(clause.body for clause in node.clauses), node.otherwise)
                ends = {self._after(each, lead) for each in bodies} - {None}
                if len(ends) != 1:
                    raise _Unproven
                lead = ends.pop() or 0
            else:
                lead = self._after_simple(node, lead)
        return None if leaves(body or ()) else lead

    def _after_simple(self, node: tree.Statement, lead: float) -> float:
        if added := self._additions.get(node.span):
            ahead = self._ahead(added.position) if added.position else lead + 1
            if ahead > lead + 1:
                raise _Unproven
            if ahead > lead:
                self.appending.add(node.span)
            return max(lead, ahead)
        match node:
            case tree.Assign((self._counter,), "=" | "+=" as op, value):
                return lead - self._ahead(
                    value if op == "=" else tree.Binary("+", self._counter, value)
                )
        changed = replaced_in(node) | stored_in(node)
        skips = any(isinstance(x, tree.Continue) for x in tree.walk(node) if x is not node)
        if skips or changed & self._followed:
            raise _Unproven
        return lead

    def _ahead(self, node: tree.Expression) -> float:
        """By how much ``node`` exceeds the counter."""
        if (gap := _number(tree.Binary("-", node, self._counter))) is None:
            raise _Unproven
        return gap
