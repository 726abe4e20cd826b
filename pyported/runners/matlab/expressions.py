"""Rewrite the expressions that Octave would refuse, or read otherwise than the file's dialect."""

from collections.abc import Collection, Iterator

from pyported.runners.matlab.edits import Edit, edited, replacing, wrapping
from pyported.runners.matlab.library import (
    MOVING,
    OPTIONS,
    REDUCTIONS,
    ROUTED,
    SOLVERS,
    STRING_MAKERS,
    THIRD_IS_DIMENSION,
    routed_name,
    string_functions,
)
from pyported.runners.plotting import GRAPHICS
from pyported.syntax import tree
from pyported.syntax.lexer import scan
from pyported.syntax.strings import quote
from pyported.syntax.tree import root_name
from pyported.syntax.unparse import unparse
from pyported.syntax.workspaces import Workspace, workspaces

_CLASSES = frozenset(
    """cell char double int8 int16 int32 int64 logical single string struct uint8 uint16 uint32
    uint64""".split()
)
# On one array, or with a number for a dimension, these are alike in every dialect.
_ALIKE = frozenset({"all", "any", "max", "min", "prod", "round", "sum"})
_AS_IN_EVERY_OCTAVE = frozenset({"diff", "dot", "mat2str", "mod", "rem", "unique"})
# These tell a string from characters, in their first argument.
_TYPE_TESTS = frozenset({"class", "isa", "ischar", "ismatrix", "isobject", "size_equal"})


def with_octave_expressions(source: str, file: tree.File, own: Collection[str]) -> str:
    """``own`` names the functions that the program defines, which are left alone."""
    names = {node.id for node in tree.walk(file) if isinstance(node, tree.Name)}
    own = {*own, *(function.name for function in file.functions)}
    edits = [
        edit
        for workspace in workspaces(file)
        for edit in _Rewriter(source, file, workspace, own, names).edits()
    ]
    if file.dialect == "matlab":  # a--b
        signs = [token for token in scan(source) if token.kind == "ADD"]
        edits += [Edit(s.end, s.end, " ") for s in signs if source.startswith(s.text, s.end)]
    return edited(source, edits, " ...\n")


class _Rewriter:
    """Rewrites one function or script. ``names`` are all that its file uses."""

    def __init__(
        self, source: str, file: tree.File, workspace: Workspace, own: set[str], names: set[str]
    ) -> None:
        self._source = source
        self._dialect = file.dialect
        self._workspace = workspace
        self._taken = own | workspace.variables
        self._has_strings = file.dialect == "matlab" or not names.isdisjoint(STRING_MAKERS)
        self._has_deval = "deval" in names
        self._handles = self._graphics_handles()
        self._maps = {
            root_name(node.targets[0])
            for node in workspace.nodes
            if isinstance(node, tree.Assign) and root_name(node.value) == "containers"
        }

    def edits(self) -> Iterator[Edit]:
        done: set[int] = set()  # nodes that an edit of their parent has replaced
        for node in self._workspace.nodes:
            if id(node) not in done:
                yield from self._replaced(node, done)
                if self._has_strings:
                    yield from _for_strings(node)
                    yield from self._as_characters(node, done)

    def _as_characters(self, node: tree.Node, done: set[int]) -> Iterator[Edit]:
        """Give characters to those of Octave's own functions that know nothing of strings."""
        if not isinstance(node, tree.Index) or not (name := root_name(node.base)):
            return
        if node.base == tree.Name(name) and self._takes_key(name, node.args):
            for key in node.args[-1:]:
                yield from wrapping(key, "__plain__")
            return
        if name == "containers":
            for arg in node.args:
                yield from wrapping(arg, "__plain__")
            return
        if name in self._taken or (name in string_functions() and name != "feval"):
            return
        args = node.args
        if name == "feval":
            args = args[:1]  # the others go on to a function that may want strings
        elif name in _TYPE_TESTS:
            args = args[1:]
        for arg in args:
            if isinstance(arg, tree.StringScalar):
                done.add(id(arg))
                yield replacing(arg, quote(arg.value))

    def _takes_key(self, name: str, args: tuple[tree.Expression, ...]) -> bool:
        """Whether this indexes a map or calls its method, which wins over a program's function."""
        if name in self._maps:
            return True
        is_on_map = any(isinstance(arg, tree.Name) and arg.id in self._maps for arg in args[:1])
        return name in ("isKey", "remove") and (is_on_map or name not in self._taken)

    def _replaced(self, node: tree.Node, done: set[int]) -> Iterator[Edit]:
        match node:
            case tree.StringScalar():
                yield replacing(node, unparse(node))
            case tree.String(value) if self._dialect == "matlab":
                yield replacing(node, quote(value))
            case tree.NamedArgument(name):
                equals = self._source.index("=", node.span.start)
                yield Edit(node.span.start, equals + 1, f"'{name}', ")
            case tree.Index(tree.Field(tree.Name(name), "empty") as base, args) if self._is_class(
                name
            ):
                done.add(id(base))
                opening = self._source.index("(", base.span.end)
                yield Edit(base.span.start, opening + 1, f"__empty__('{name}'" + "," * bool(args))
            case tree.Field(tree.Name(name), "empty") if self._is_class(name):
                yield replacing(node, f"__empty__('{name}')")
            case tree.Index(tree.Name(name) as base, args) if self._is_routed(name, args):
                is_older = name == "cov" and self._dialect == "octave-7"
                yield replacing(base, "__older_cov__" if is_older else routed_name(name))
            case tree.Assign((target,), "=") if self._is_property(target):
                done.update(map(id, tree.walk(target)))
                yield from self._setting(target, node)
            case tree.Field(tree.Name(name), key) if name in self._handles:
                yield replacing(node, f"get({name}, '{key}')")

    def _is_class(self, name: str) -> bool:
        return name in _CLASSES and name not in self._taken

    def _is_routed(self, name: str, args: tuple[tree.Expression, ...]) -> bool:
        if name not in ROUTED or name in self._taken or not args:
            return False
        if name in SOLVERS:
            return self._has_deval
        if name in MOVING or (name == "round" and len(args) > 1):
            return True
        if name in _AS_IN_EVERY_OCTAVE:
            return self._dialect == "matlab"
        if self._dialect:
            is_plain = (isinstance(a, tree.Number) or a == tree.Matrix(()) for a in args[1:])
            return name not in _ALIKE or not all(is_plain)
        dimensions = args[2 if name in THIRD_IS_DIMENSION else 1 :][:1]
        has_several = name in REDUCTIONS and any(map(_is_vector, dimensions))
        texts = (node for arg in args[1:] for node in tree.walk(arg))
        return has_several or any(isinstance(t, tree.String) and t.value in OPTIONS for t in texts)

    def _graphics_handles(self) -> set[str | None]:
        """The variables that are set by plotting functions, and by nothing else."""
        drawn: set[str | None] = set()
        others: set[str | None] = set()
        for node in self._workspace.nodes:
            if isinstance(node, tree.Assign):
                called = root_name(node.value)
                is_drawn = called in GRAPHICS and called not in self._workspace.variables
                plain = {root_name(target) for target in node.targets if not _has_field(target)}
                if called not in ("gobjects", "zeros"):  # these may only make room for handles
                    (drawn if is_drawn and called != "get" else others).update(plain)
        return drawn - others

    def _is_property(self, target: tree.Expression) -> bool:
        return root_name(target) in self._handles and _has_field(target)

    def _setting(self, target: tree.Expression, node: tree.Assign) -> Iterator[Edit]:
        """``h.Color = c`` as a call of ``set``. A part of a property is set to no effect."""
        if isinstance(target, tree.Field) and not _has_field(target.base):
            equals = self._source.index("=", target.span.end)
            end = node.span.end - (self._source[node.span.end - 1] in ",;")
            yield Edit(node.span.start, equals + 1, f"set({unparse(target.base)}, '{target.name}',")
            yield Edit(end, end, ")")
        else:
            yield replacing(target, "[~]")


def _for_strings(node: tree.Node) -> Iterator[Edit]:
    """Where Octave's syntax takes characters or an array, but no object."""
    match node:
        case tree.Switch(subject, clauses):
            for value in (subject, *(clause.test for clause in clauses)):
                yield from wrapping(value, "__plain__")
        case tree.DynamicField(_, field):
            yield from wrapping(field, "__plain__")
        case tree.For(tree.Name(name), values, body) if not isinstance(values, tree.Range):
            code = [s.span.start for s in body if not isinstance(s, tree.Comment | tree.Blank)]
            if code:
                yield from wrapping(values, "__columns__")
                yield Edit(code[0], code[0], f" {name} = __column__({name}); ")


def _is_vector(node: tree.Expression) -> bool:
    return isinstance(node, tree.Range) or (
        isinstance(node, tree.Matrix) and sum(map(len, node.rows)) > 1
    )


def _has_field(target: tree.Expression) -> bool:
    while isinstance(target, tree.Index | tree.CellIndex):
        target = target.base
    return isinstance(target, tree.Field | tree.DynamicField)
