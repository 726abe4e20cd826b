"""MATLAB's strings as characters, in a file that never tells the two apart.

``"n = " + n`` becomes ``['n = ', char(string(n))]``. A file is left as it is, and so refused, if a
string may be indexed, measured, put in an array, returned, or passed to the program's own code.
"""

from collections.abc import Collection, Iterator

from pyported.migrate.trace import Source
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.runners.plotting import GRAPHICS
from pyported.syntax import tree
from pyported.syntax.strings import quote
from pyported.syntax.workspaces import Workspace, workspaces

# These give a string if their first argument is one.
_KEEPING = frozenset("erase lower replace reverse sprintf strip strrep strtrim upper".split())
# To these, a string is the same as its characters.
_INDIFFERENT = (GRAPHICS | _KEEPING).union(
    """assert char contains csvread disp endsWith error exist fopen fprintf hist imread imwrite
    input isKey isfield load readmatrix save startsWith str2double strcmp strcmpi strfind strlength
    warning writematrix xlsread""".split()
)
# Any other built-in takes a word that is written after its first argument for an option.
_COMBINING = frozenset("append cat horzcat isequal ismember join strcat vertcat".split())


class _TellsApart(Exception):
    """Characters may not do what the string does."""


def with_characters(source: Source, own: Collection[str]) -> str:
    """``own`` names the program's files, which hide Octave's functions."""
    if not any(isinstance(node, tree.StringScalar) for node in tree.walk(source.tree)):
        return source.text
    own = {*own, *(function.name for function in source.tree.functions)}
    try:
        found = [_Strings(each, own, source.text) for each in workspaces(source.tree)]
        edits = [edit for strings in found for edit in strings.edits()]
    except _TellsApart:
        return source.text
    return edited(source.text, edits, " ...\n")


class _Strings:
    """The strings of one function or script."""

    def __init__(self, workspace: Workspace, own: Collection[str], text: str) -> None:
        self._nodes, self._text = workspace.nodes, text
        self._hidden = {*own, *workspace.variables}
        self._variables: set[str] = set()
        assignments = [node for node in self._nodes if isinstance(node, tree.Assign)]
        for _ in assignments:
            given = {t for node in assignments if self._is_string(node.value) for t in node.targets}
            names = {target.id for target in given if isinstance(target, tree.Name)}
            if names == self._variables:
                break
            self._variables = names

    def _builtin(self, node: tree.Node) -> str:
        match node:
            case tree.Index(tree.Name(name)) if name not in self._hidden:
                return name
        return ""

    def _is_string(self, node: tree.Node) -> bool:
        match node:
            case tree.Name(name):
                return name in self._variables
            case tree.Binary("+", left, right):
                return self._is_string(left) or self._is_string(right)
            case tree.Index(_, (first, *_)) if self._builtin(node) in _KEEPING:
                return self._is_string(first)
        return isinstance(node, tree.StringScalar) or self._builtin(node) == "string"

    def edits(self) -> Iterator[Edit]:
        inside: set[int] = set()  # the parts of what has been replaced
        for node in self._nodes:
            self._check(node)
            if id(node) not in inside and (text := self._changed(node)) is not None:
                inside.update(map(id, tree.walk(node)))
                yield replacing(node, text)

    def _check(self, node: tree.Node) -> None:
        """Each string directly inside ``node`` must be used as characters would be."""
        strings = list(filter(self._is_string, tree.children(node)))
        match node:
            case tree.FunctionDefinition(_, parameters, outputs):
                is_alike = self._variables.isdisjoint([*outputs, *(p.name for p in parameters)])
            case tree.Assign((tree.Name(),), "=", value):
                is_alike = not strings or self._is_string(value)
            case tree.Binary(op):
                is_alike = not strings or op == "+" or (op in ("==", "!=") and len(strings) == 2)
            case tree.Index(base, args) if strings and (name := self._builtin(node)):
                are_options = all(isinstance(x, tree.StringScalar) for x in strings)
                is_option = are_options and name not in _COMBINING and args[0] not in strings
                is_alike = base not in strings and (name in _INDIFFERENT or is_option)
            case _:
                is_alike = not strings or isinstance(
                    node, tree.Switch | tree.Clause | tree.NamedArgument
                )
        if not is_alike:
            raise _TellsApart

    def _changed(self, node: tree.Node) -> str | None:
        """The new text of ``node``, unless only parts of it change."""
        match node:
            case tree.StringScalar(value):
                return quote(value)
            case tree.Binary("+") if self._is_string(node):
                return f"[{', '.join(self._pieces(node))}]"
            case tree.Binary("==" | "!=" as op, left, right) if self._is_string(left):
                return (
                    f"({'~' * (op == '!=')}strcmp({self._written(left)}, {self._written(right)}))"
                )
            case tree.Index(_, (value,)) if self._builtin(node) == "string":
                return f"char(string({self._written(value)}))"
        return None

    def _pieces(self, node: tree.Expression) -> list[str]:
        if not self._is_string(node):
            return [f"char(string({self._written(node)}))"]
        if isinstance(node, tree.Binary):
            return self._pieces(node.left) + self._pieces(node.right)
        return [self._written(node)]

    def _written(self, node: tree.Node) -> str:
        if (text := self._changed(node)) is not None:
            return text
        start = node.span.start
        inner = (
            Edit(child.span.start - start, child.span.end - start, self._written(child))
            for child in tree.children(node)
        )
        return edited(self._text[start : node.span.end], inner, "")
