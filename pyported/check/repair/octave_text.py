"""An Octave function's place in its file, for edits that keep the student's own layout."""

import re
from collections.abc import Collection, Container, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from pyported.cases.mutants import overwritten
from pyported.check.repair.edits import Edit, Slip, outer_tokens, tokens
from pyported.observe.task import Task
from pyported.syntax import tree
from pyported.syntax.lexer import scan
from pyported.syntax.splicing import spliced
from pyported.syntax.unparse import unparse

_NO_TASK = Task()
_MOST_CHOICES = 7  # of a variable for one place
_PARAMETER_DISTANCE = 200  # a parameter counts as set so many characters away
_CONSTANTS = frozenset("true false pi Inf inf NaN nan eps nargin nargout".split())
_MESSAGES = frozenset({"error", "warning"})
_BY_TEXT = frozenset("eval evalc evalin assignin load run source varargout".split())
_CALL = re.compile(r"\w+\(.*\)")
_REMAINDER = re.compile(r"(\w+) *% *(\w+)(?= *[=~!<>]=? *\d+ *\n)")
_CLOSING = re.compile(r"\s*\)")
# For an operator, the first signs of those that hold their operands no more tightly.
_AS_LOOSE = {"+": "+-:<>=!~&|@", "-": "+-:<>=!~&|@", "&&": "&|@", "||": "|@"}
_WHOLE = (tree.Name, tree.Number, tree.Index, tree.CellIndex, tree.End, tree.Transpose, tree.Matrix)

Form: TypeAlias = str | tuple[str, str]


class Scope:
    """One function, or the script for ``task``, without its comments."""

    def __init__(
        self, text: str, node: tree.FunctionDefinition | tree.File, task: Task = _NO_TASK
    ) -> None:
        self.text = text
        self.node = node
        self.parameters, self.outputs = list(task.inputs), list(task.outputs)
        if isinstance(node, tree.FunctionDefinition):
            self.parameters = [each.name for each in node.parameters if each.name != "~"]
            self.outputs = list(node.outputs)
        self.header = [*self.parameters, *self.outputs]
        self._parents: dict[int, tree.Node] = {}  # by id, as equal nodes may stand in many places
        self._set_before: dict[int, dict[str, int]] = {}  # the same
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
    def forms(self) -> set[Form]:
        simple = (each for each in self.nodes if isinstance(each, tree.Expression))
        outermost = (each for each in simple if not isinstance(self.parent(each), tree.Expression))
        return {form for each in outermost for form in forms_in(self.source(each), self.variables)}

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
        names = dict.fromkeys([*self.parameters, *self.assigned, *self._given, *self.outputs])
        return [name for name in names if name != "~"]

    @cached_property
    def _given(self) -> list[str]:
        """The parameters, with those of its anonymous functions and the names that it declares."""
        inner = (each.name for each in self.nodes if isinstance(each, tree.Parameter))
        return [name for name in (*self.parameters, *inner) if name != "~"]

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

    @cached_property
    def remainder_signs(self) -> list[tuple[int, re.Match[str]]]:
        """Each test that a comment such as ``% 4 == 0`` cuts short, with its line."""
        tests = (node.test for node in self.nodes if isinstance(node, tree.Clause | tree.While))
        found = ((t, _REMAINDER.match(self.text, t.span.start)) for t in tests)
        return [(test.line, sign) for test, sign in found if sign and isinstance(test, tree.Name)]

    @cached_property
    def _names_by(self) -> dict[int, set[str]]:
        """The names in each outermost statement, by its id."""
        return {id(each): names_in(each) for each in self.node.body}

    def may_be_read_unset(self, name: str) -> bool:
        """False if the first line that names the variable always runs, and just sets it."""
        match next((each for each in self.node.body if name in self._names_by[id(each)]), None):
            case tree.Assign([tree.Name(target)], "=", value) as first if target == name:
                leaves = (each for each in self.statements if isinstance(each, tree.Return))
                return name in names_in(value) or any(e.line < first.line for e in leaves)
        return True

    def lines_setting(self, name: str) -> list[int]:
        return sorted({target.line for target in self._targets if target.id == name})

    def names_on(self, lines: Collection[int]) -> set[str]:
        """Those in the statements on these lines. All its variables, for a line outside it."""
        if any(line and not self.node.line <= line <= self.node.span.end_line for line in lines):
            return set(self.variables)
        flows = (used for node, (_, used) in self._flows if _lines_of(node).intersection(lines))
        return set().union(*flows)

    def with_dependants(self, first: tree.Statement) -> list[tree.Assign]:
        """An assignment, and the later ones that need its value. Empty for another statement."""
        found: list[tree.Assign] = []
        names: set[str] = set()
        for node, (targets, used) in self._flows:
            if node is first or used & names:
                found.append(node)
                names |= targets
        return found

    def lines_for_others(self, wanted: Collection[str]) -> set[int]:
        """The lines of the assignments that feed other outputs, and none of the ``wanted`` ones."""
        return self._lines_setting_only(self._sources(self.outputs) - self._sources(wanted))

    def lines_aside(self, wanted: Collection[str]) -> set[int]:
        """The lines of all the assignments that feed none of the ``wanted`` outputs."""
        return self._lines_setting_only(set(self.assigned) - self._sources(wanted))

    def _lines_setting_only(self, names: set[str]) -> set[int]:
        idle = (node for node, (targets, _) in self._flows if targets <= names)
        return set().union(*map(_lines_of, idle))

    def placeholder_lines(self) -> set[int]:
        """Those that only give a variable a first value, which is replaced before it is used."""
        dead = [each for each in overwritten(self.node.body) if isinstance(each, tree.Assign)]
        idle = {id(each) for each in dead if not isinstance(each.value, tree.Binary)}
        others = (each.line for each in self.statements if id(each) not in idle)
        return {each.line for each in dead}.difference(others)

    @cached_property
    def _flows(self) -> list[tuple[tree.Assign, tuple[set[str], set[str]]]]:
        """Each assignment, with the variables that it sets and all the names in it."""
        assignments = (node for node in self.statements if isinstance(node, tree.Assign))
        return [(node, (self.set_inside(node), names_in(node))) for node in assignments]

    @cached_property
    def _steering(self) -> set[str]:
        """The names in tests, loop headers and calls that stand alone."""
        expressions = (node for node in self.nodes if isinstance(node, tree.Expression))
        inside = tree.Expression | tree.Assign
        outermost = (node for node in expressions if not isinstance(self.parent(node), inside))
        return {name for node in outermost for name in names_in(node)}

    def _sources(self, names: Iterable[str]) -> set[str]:
        """These variables, those in any test or loop header, and all that they are made from."""
        found, count = {*names, *self._steering}, -1
        while count < len(found):
            count = len(found)
            for _, (targets, used) in self._flows:
                if targets & found:
                    found |= used
        return found

    def choices(self, node: tree.Node, like: str = "") -> list[str]:
        """The variables that have a value at this place and are likeliest to be meant there.

        First come those that nothing reads or whose name is ``like`` this one, then the nearest.
        """
        distance = {name: far for name, far in self.set_before(node).items() if name != like}
        ranked = sorted(distance, key=lambda name: (not self.is_likely(name, like), distance[name]))
        return ranked[:_MOST_CHOICES]

    def set_before(self, node: tree.Node) -> dict[str, int]:
        """The variables that may have a value at this place, each with how far off it is set."""
        while not isinstance(node, tree.Statement | tree.Clause | tree.ArgumentsBlock):
            node = self.parent(node)
        if id(node) not in self._set_before:
            start = end = node.span.start
            outer: tree.Node = node
            while outer is not self.node:
                is_loop = isinstance(outer, tree.For | tree.While | tree.DoUntil)
                end, outer = outer.span.end if is_loop else end, self.parent(outer)
            distance = dict.fromkeys(self._given, _PARAMETER_DISTANCE)
            for target in (each for each in self._targets if each.span.start < end):
                gap = abs(target.span.start - start)
                distance[target.id] = min(gap, distance.get(target.id, gap))
            self._set_before[id(node)] = distance
        return self._set_before[id(node)]

    def is_likely(self, name: str, written: str) -> bool:
        """Whether ``name`` may well be meant in the place of another."""
        new, old = name.lower()[:3], written.lower()[:3]
        is_alike = bool(old) and (new.startswith(old) or old.startswith(new))
        return is_alike or not (name in self.read or name in self.outputs)

    def set_inside(self, node: tree.Node) -> set[str]:
        start, end = node.span[:2]
        return {name.id for name in self._targets if start <= name.span.start < end}

    def _is_indexed(self, node: tree.Expression) -> bool:
        return isinstance(node, tree.Name) and getattr(self.parent(node), "base", None) is node

    def put(self, node: tree.Expression, new: tree.Expression, slip: Slip, cost: float) -> Edit:
        is_index = isinstance(new, tree.Range) and isinstance(self.parent(node), tree.Index)
        if isinstance(new, tree.Name):
            return Edit(node.span.start, node.span.end, new.id, slip, node.line, cost)
        if isinstance(new, _WHOLE) or is_index:
            return Edit(
                node.span.start, node.span.end, portable(unparse(new)), slip, node.line, cost
            )
        return self.put_text(node, unparse(new), slip, cost)

    def put_text(self, node: tree.Expression, new: str, slip: Slip, cost: float) -> Edit:
        """Replace a node, with brackets if its neighbours could bind the new text otherwise."""
        start, end = node.span[:2]
        has_brackets = bool(
            _CLOSING.match(self.text, end) and self.text[:start].rstrip()[-1:] == "("
        )
        parent = self.parent(node)
        is_tight = isinstance(parent, tree.Expression) and not isinstance(parent, tree.Index)
        is_whole = slip is Slip.TEXT or (_CALL.fullmatch(new) and new.count("(") == 1)
        if isinstance(parent, tree.Binary) and parent.op in _AS_LOOSE:
            is_tight = any(token[0] in _AS_LOOSE[parent.op] for token in outer_tokens(new))
        text = f"({new})" if is_tight and not (has_brackets or is_whole) else new
        return Edit(start, end, portable(text), slip, node.line, cost)


def _lines_of(node: tree.Node) -> set[int]:
    return set(range(node.line, node.span.end_line + 1))


def forms_in(code: str, variables: Container[str]) -> set[Form]:
    """Its tokens and pairs of tokens, whatever the variables' names."""
    words = ["_" if word in variables else word for word in tokens(code)]
    return {*words, *pairwise(words)}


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


def calls_error(node: tree.Node) -> bool:
    return isinstance(node, tree.ExpressionStatement) and tree.root_name(node.value) == "error"


def is_dropped(node: tree.Node) -> bool:
    """Whether it is arithmetic that stands alone, so that its result goes nowhere."""
    match node:
        case tree.ExpressionStatement(tree.Binary(op)):
            return op not in ("&&", "||")
    return False


def names_in(node: tree.Node) -> set[str]:
    return {each.id for each in tree.walk(node) if isinstance(each, tree.Name)}
