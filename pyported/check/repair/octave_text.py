"""An Octave function's place in its file, for edits that keep the student's own layout."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from pyported.check.repair.edits import Edit, Slip
from pyported.syntax import tree
from pyported.syntax.lexer import scan
from pyported.syntax.splicing import spliced
from pyported.syntax.unparse import unparse

_CONSTANTS = frozenset("true false pi Inf inf NaN nan eps nargin nargout".split())
_MESSAGES = frozenset({"error", "warning"})
_BY_TEXT = frozenset("eval evalc evalin assignin load run source varargout".split())
_CALL = re.compile(r"\w+\(.*\)")
_WHOLE = (tree.Name, tree.Number, tree.Index, tree.CellIndex, tree.End, tree.Transpose, tree.Matrix)


class Scope:
    """One function, or a script with the variables in ``given``, without its comments."""

    def __init__(
        self, text: str, node: tree.FunctionDefinition | tree.File, given: Sequence[str] = ()
    ) -> None:
        self.text = text
        self.node = node
        self.parameters, self.outputs = list(given), list(given)
        if isinstance(node, tree.FunctionDefinition):
            self.parameters = [each.name for each in node.parameters if each.name != "~"]
            self.outputs = list(node.outputs)
        self.header = [*self.parameters, *self.outputs]
        self._parents: dict[int, tree.Node] = {}  # by id, as equal nodes may stand in many places
        self.nodes = list(self._walk(node))
        self.statements = [each for each in self.nodes if isinstance(each, tree.Statement)]

    def _walk(self, parent: tree.Node) -> Iterator[tree.Node]:
        for child in tree.children(parent):
            if is_code(child):
                self._parents[id(child)] = parent
                yield child
                if getattr(getattr(child, "base", None), "id", "") not in _MESSAGES:
                    yield from self._walk(child)

    def parent(self, node: tree.Node) -> tree.Node:
        return self._parents[id(node)]

    def source(self, node: tree.Node) -> str:
        return self.text[node.span.start : node.span.end]

    @cached_property
    def code(self) -> str:
        """The expressions alone, with no space before a bracket."""
        return " ".join(unparse(each) for each in self.nodes if isinstance(each, tree.Index))

    @cached_property
    def _targets(self) -> list[tree.Name]:
        targets: list[tree.Expression] = []
        for node in self.nodes:
            targets += node.targets if isinstance(node, tree.Assign | tree.AssignExpression) else ()
            targets += [node.operand] if isinstance(node, tree.Increment) else ()
            targets += [node.target] if isinstance(node, tree.For) else ()
        names = ([n for n in tree.walk(each) if isinstance(n, tree.Name)] for each in targets)
        return [found[0] for found in names if found]

    @cached_property
    def assigned(self) -> list[str]:
        return list(dict.fromkeys(name.id for name in self._targets))

    @cached_property
    def variables(self) -> list[str]:
        inner = (each.name for each in self.nodes if isinstance(each, tree.Parameter))
        names = dict.fromkeys([*self.parameters, *self.assigned, *inner, *self.outputs])
        return [name for name in names if name != "~"]

    @cached_property
    def expressions(self) -> list[tree.Expression]:
        """All but the names that are assigned or called."""
        targets = set(map(id, self._targets))
        return [
            node
            for node in self.nodes
            if isinstance(node, tree.Expression)
            and id(node) not in targets
            and (not self._is_indexed(node) or getattr(node, "id", "") in self.variables)
        ]

    @cached_property
    def read(self) -> set[str]:
        return {node.id for node in self.expressions if isinstance(node, tree.Name)}

    @cached_property
    def unset(self) -> list[str]:
        """The names that are read as variables and never set."""
        return sorted(self.read - {*self.variables, *_CONSTANTS})

    @cached_property
    def may_hide_names(self) -> bool:
        """Whether it can set or read a variable without naming it."""
        words = {getattr(node, "id", getattr(node, "name", "")) for node in self.nodes}
        is_declared = any(isinstance(node, tree.Declaration) for node in self.nodes)
        has_inner = any(isinstance(node, tree.FunctionDefinition) for node in self.node.body)
        is_nesting = has_inner and isinstance(self.node, tree.FunctionDefinition)
        return is_declared or is_nesting or not words.isdisjoint(_BY_TEXT)

    def lines_setting(self, name: str) -> list[int]:
        return sorted({target.line for target in self._targets if target.id == name})

    def lines_for_others(self, wanted: Collection[str]) -> set[int]:
        """The lines of the assignments that feed other outputs, and none of the ``wanted`` ones."""
        idle = self._sources(self.outputs) - self._sources(wanted)
        return {
            line
            for node in self.statements
            if isinstance(node, tree.Assign) and self.set_inside(node) <= idle
            for line in range(node.line, node.span.end_line + 1)
        }

    def _sources(self, names: Iterable[str]) -> set[str]:
        """These variables, those in any test or loop header, and all that they are made from."""
        found, count = set(names), -1
        for node in self.nodes:
            is_outermost = not isinstance(self.parent(node), tree.Expression | tree.Assign)
            if is_outermost and isinstance(node, tree.Expression):
                found |= names_in(node)
        while count < len(found):
            count = len(found)
            for node in self.statements:
                if isinstance(node, tree.Assign) and self.set_inside(node) & found:
                    found |= names_in(node)
        return found

    def set_inside(self, node: tree.Node) -> set[str]:
        start, end = node.span[:2]
        return {name.id for name in self._targets if start <= name.span.start < end}

    def _is_indexed(self, node: tree.Expression) -> bool:
        return isinstance(node, tree.Name) and getattr(self.parent(node), "base", None) is node

    def put(self, node: tree.Expression, new: tree.Expression, slip: Slip, cost: float) -> Edit:
        is_index = isinstance(new, tree.Range) and isinstance(self.parent(node), tree.Index)
        if isinstance(new, _WHOLE) or is_index:
            return Edit(
                node.span.start, node.span.end, portable(unparse(new)), slip, node.line, cost
            )
        return self.put_text(node, unparse(new), slip, cost)

    def put_text(self, node: tree.Expression, new: str, slip: Slip, cost: float) -> Edit:
        """Replace a node, with brackets if its neighbours could bind the new text otherwise."""
        start, end = node.span[:2]
        has_brackets = self.text[:start].rstrip()[-1:] + self.text[end:].lstrip()[:1] == "()"
        parent = self.parent(node)
        is_tight = isinstance(parent, tree.Expression) and not isinstance(parent, tree.Index)
        is_whole = slip is Slip.TEXT or (_CALL.fullmatch(new) and new.count("(") == 1)
        text = f"({new})" if is_tight and not (has_brackets or is_whole) else new
        return Edit(start, end, portable(text), slip, node.line, cost)


def portable(code: str) -> str:
    """With ``~`` for ``!``, which MATLAB does not know."""
    if "!" not in code:
        return code
    signs = (token.start for token in scan(code) if token.text in ("!", "!="))
    return spliced(code, [(start, start + 1, "~") for start in signs])


def blocks_of(owner: tree.Node) -> list[list[tree.Statement]]:
    """The blocks of code directly inside a node. Those of an ``if`` are in its clauses."""
    if isinstance(owner, tree.Expression):
        return []
    found = (getattr(owner, field, None) or () for field in ("body", "otherwise"))
    blocks = ([each for each in block if is_code(each)] for block in found)
    return [block for block in blocks if block]


def is_code(node: tree.Node) -> bool:
    """Whether it is a part of its scope's own code."""
    return not isinstance(node, tree.Comment | tree.Blank | tree.FunctionDefinition)


def names_in(node: tree.Node) -> set[str]:
    return {each.id for each in tree.walk(node) if isinstance(each, tree.Name)}
