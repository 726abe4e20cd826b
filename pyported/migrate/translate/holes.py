"""Translate all of a file but the lines that are refused, each of which becomes a hole.

A hole is the original line as a comment, a ``raise``, and ``...`` for the value that is lacking.
It is made by rewriting Octave's tree with calls of two built-ins of our own, and translating again.
"""

import ast
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyported.migrate.kinds import BOOL, FLOAT, UNKNOWN, Form, Kind, Type, outputs
from pyported.migrate.trace import Source, Trace
from pyported.migrate.trace.nodes import replaced_in, stored_in
from pyported.migrate.translate.analysis.help_text import printable_line
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.causes import Causes
from pyported.migrate.translate.emit.code import Code, statement
from pyported.migrate.translate.emit.python.nodes import CommentLine
from pyported.migrate.translate.emit.table import Builtin, BuiltinCall
from pyported.migrate.translate.model import Refusal, Translation, UnknownName, UnknownShape
from pyported.syntax import tree

_STOP, _BLANK = "__stop__", "__blank__"
# Each step costs a translation of its function or script. Past these, little of that is left.
_MOST_STEPS = 80
_MOST_FOR_SHAPES = 10  # in a function, where the cause is rather that it never ran
_BLOCKS = ("body", "otherwise", "handler", "cleanup")
_OF_ARRAYS = {"length", "numel", "size", "sum", "mean", "plot", "max", "min", "norm"}
_COMMENT_WIDTH = 76
_SHAPES = {0: "a number", 1: "a 1-D array", 2: "a 2-D array"}


@dataclass
class Hole:
    refusal: Refusal  # with the cause as its construct
    original: str  # empty where only a variable is lacking, and the line itself is translated
    kinds: dict[str, Kind]  # of the variables that the teacher is to set


class Holes:
    """The holes of a folder's files. The translator needs ``builtins`` in its table."""

    def __init__(self, trace: Trace) -> None:
        self.builtins = {_STOP: Builtin(self._stop), _BLANK: Builtin(self._blank)}
        self._trace = trace
        self._holes: list[Hole] = []
        self._blanks: list[Callable[[], Kind]] = []

    def translate_around(
        self, source: Source, translate: Callable[[Source, bool], Translation], causes: Causes
    ) -> tuple[Translation, list[Refusal]]:
        """The translation, and why each hole is there. Raises `Refusal` if holes do not help."""
        cutter = _Cutter(self, source, causes, self._trace)
        while True:
            try:
                if cutter.file is not source.tree and len(source.tree.functions) > 1:
                    translate(replace(source, tree=cutter.file), True)
                translation = translate(replace(source, tree=cutter.file), False)
            except Refusal as refusal:
                if not cutter.cut(refusal):
                    raise
            else:
                kept = cutter.holes_left()
                refusals = [self._holes[number].refusal for number in kept]
                return translation, sorted(refusals, key=lambda refusal: refusal.line)

    def stop(self, hole: Hole, node: tree.Node, reads: Sequence[str]) -> tree.Statement:
        """The statement that raises. It reads what the original read, which so stays alive."""
        self._holes.append(hole)
        span = node.span._replace(end=-len(self._holes))  # analyses tell statements by their spans
        args = (tree.Number(str(len(self._holes) - 1)), *map(tree.Name, reads))
        return tree.ExpressionStatement(tree.Index(tree.Name(_STOP), args), span=span)

    def blank(self, kind: Callable[[], Kind]) -> tree.Expression:
        self._blanks.append(kind)
        return tree.Index(tree.Name(_BLANK), (tree.Number(str(len(self._blanks) - 1)),))

    def _stop(self, call: BuiltinCall) -> list[Code]:
        hole, scope = self._holes[_number(call.nodes[0])], call.scope
        read = (node.id for node in call.nodes[1:] if isinstance(node, tree.Name))
        shifted = [name for name in read if name in scope.bindings and scope.bindings[name].offset]
        message = f"line {hole.refusal.line}: cannot translate {hole.refusal.construct}"
        lines = textwrap.wrap(f"TODO, {message}.", _COMMENT_WIDTH)
        lines += (f"    {line}" for line in hole.original.splitlines())
        lines += textwrap.wrap(_advice(hole, shifted), _COMMENT_WIDTH)
        assert scope.prelude is not None
        scope.prelude += [CommentLine(printable_line(f"# {line}")) for line in lines]
        place = f"{scope.source.path}, line {hole.refusal.line} has not been translated"
        scope.prelude.append(statement("raise NotImplementedError({})", place))
        return []

    def _blank(self, call: BuiltinCall) -> Code:
        kind = self._blanks[_number(call.nodes[0])]()
        return Code(ast.Name("..."), kind, has_floats=True)


def _number(node: tree.Expression) -> int:
    assert isinstance(node, tree.Number)
    return int(node.text)


def _advice(hole: Hole, shifted: Sequence[str]) -> str:
    """What the teacher must know of the code around the hole."""
    shapes = [
        f"{name} as {_SHAPES[kind.rank]}"
        for name, kind in hole.kinds.items()
        if kind.is_number and kind.form is not Form.ANY and kind.rank in _SHAPES
    ]
    advice = f"The code below takes {', '.join(shapes)}. " if shapes else ""
    return advice + (f"Here {', '.join(shifted)} counts from 0." if shifted else "")


class _Cutter:
    """Cuts a little more out of one file at each refusal."""

    def __init__(self, holes: Holes, source: Source, causes: Causes, trace: Trace) -> None:
        self.file = source.tree
        self._holes, self._source, self._causes, self._trace = holes, source, causes, trace
        self._originals = {node.span: node for node in _statements(source.tree)}
        self._done: set[tuple[tree.Span, str]] = set()  # each step is tried once in each place
        reached = (place.span.start for place in trace.reached if place.path == source.path)
        self._last_reached = max(reached, default=-1)
        self._steps = Counter[tuple[str, bool]]()
        self._untraced: list[tuple[Hole, str]] = []

    def holes_left(self) -> list[int]:
        """The numbers of those that no larger hole has swallowed."""
        calls = (node for node in tree.walk(self.file) if isinstance(node, tree.Index))
        return [_number(call.args[0]) for call in calls if call.base == tree.Name(_STOP)]

    def cut(self, refusal: Refusal) -> bool:
        """Try the least step that is left. False if there is none."""
        if refusal.path != self._source.path:
            return False
        path = _statements_around(self.file, refusal.span)
        function = path[0] if path and isinstance(path[0], tree.FunctionDefinition) else None
        is_for_shapes = function is not None and isinstance(refusal, UnknownShape)
        key = function.name if function else "", is_for_shapes
        self._steps[key] += 1
        if self._steps[key] > (_MOST_FOR_SHAPES if is_for_shapes else _MOST_STEPS):
            return function is not None and self._cut_function(function, refusal)
        if isinstance(refusal, UnknownName) and self._causes.is_variable(refusal.name):
            if path and self._is_new(path[0], refusal.name):
                self._supply(path, refusal)
                return True
        elif self._guess_shapes(path):
            return True
        for depth in reversed(range(len(path))):
            if self._cut_part(path[: depth + 1], refusal):
                return True
        return False

    def _is_new(self, node: tree.Node, step: str) -> bool:
        is_new = (node.span, step) not in self._done
        self._done.add((node.span, step))
        return is_new

    def _guess_shapes(self, path: Sequence[tree.Statement]) -> bool:
        """A value that Octave never gave has any shape, until a statement cannot do with that."""
        read = names_read(*path[-1:]) if path else ()
        unknown = [(hole, name) for hole, name in self._untraced if name in read] or self._untraced
        self._untraced = [each for each in self._untraced if each not in unknown]
        for hole, name in unknown:
            hole.kinds[name] = _guessed_kind(name, self._source.tree, bool(hole.original))
        return bool(unknown)

    def _hole(self, node: tree.Node, refusal: Refusal, original: str, names: Sequence[str]) -> Hole:
        seen = {name: self._seen(node, name) for name in names}
        has_run = any(seen.values()) or self._last_reached >= node.span.end
        sort = UnknownShape if isinstance(refusal, UnknownShape) else Refusal
        explained = sort(self._causes.construct(refusal, has_run), refusal.path, refusal.line)
        hole = Hole(explained, original, {name: seen[name] or UNKNOWN for name in names})
        self._untraced += [(hole, name) for name in names if not seen[name]]
        return hole

    def _seen(self, node: tree.Node, name: str) -> Kind | None:
        """The kind that the variable had after the statement."""
        original = self._originals.get(node.span, node)
        seen = (self._trace.seen(self._source, inner, name) for inner in tree.walk(original))
        kinds = [kind for kind in seen if kind and kind.type is not Type.NOTHING]
        return kinds[-1] if kinds else None

    def _assignment(self, hole: Hole, name: str, stop: tree.Statement, number: int) -> tree.Assign:
        blank = self._holes.blank(lambda: hole.kinds[name])
        return tree.Assign(
            (tree.Name(name),), "=", blank, span=stop.span._replace(end_line=-number)
        )

    def _supply(self, path: Sequence[tree.Statement], refusal: UnknownName) -> None:
        """Set a variable from elsewhere, before the outermost statement that reads it."""
        statements = (each for each in path if not isinstance(each, tree.FunctionDefinition))
        node = next(statements, path[0])
        hole = self._hole(tree.Node(), refusal, "", [refusal.name])
        stop = self._holes.stop(hole, node, ())
        self._put(node, [stop, self._assignment(hole, refusal.name, stop, 1), node])

    def _cut_part(self, path: Sequence[tree.Statement], refusal: Refusal) -> bool:
        """Cut out the value or the header of the path's last statement, or else all of it."""
        node = path[-1]
        original = self._originals.get(node.span)
        if original is None:
            return False
        if isinstance(node, tree.FunctionDefinition):
            return self._cut_function(node, refusal)
        part = _refused_part(node, refusal.span)
        if part and self._is_new(part, "value"):
            whole = [t.id for t in getattr(node, "targets", ()) if isinstance(t, tree.Name)]
            shown = node if isinstance(node, tree.Assign) else part
            hole = self._hole(node, refusal, self._lines(shown), whole)
            stop = self._holes.stop(hole, node, sorted(names_read(part)))
            blank = self._holes.blank(lambda: self._kind_of_blank(node, part, hole))
            new: list[tree.Statement] = [_replaced(node, part, replace(blank, span=part.span))]
        elif self._is_new(node, "whole"):
            names = sorted(replaced_in(original) | stored_in(original))
            hole = self._hole(node, refusal, self._lines(node), names)
            stop = self._holes.stop(hole, node, sorted(names_read(original)))
            new = [self._assignment(hole, name, stop, k) for k, name in enumerate(names, 1)]
            self._drop_stops_for(node)
        else:
            return False
        # A handler would take the raise for an error of the original's.
        guard = next((each for each in path if isinstance(each, tree.Try)), node)
        self._put(guard, [stop, guard])
        self._put(node, new)
        return True

    def _cut_function(self, node: tree.FunctionDefinition, refusal: Refusal) -> bool:
        if not self._is_new(node, "whole"):
            return False
        results = [name for name in node.outputs if name != "varargout"]
        hole = self._hole(node, refusal, self._lines(node), [])
        hole.kinds = {name: self._seen(node, f"={name}") or UNKNOWN for name in results}
        stop = self._holes.stop(hole, node, ())
        body = (stop, *(self._assignment(hole, name, stop, k) for k, name in enumerate(results, 1)))
        parameters = tuple(replace(each, default=None) for each in node.parameters)
        bare = replace(node, parameters=parameters, outputs=tuple(results), arguments=(), body=body)
        self._put(node, [bare])
        return True

    def _kind_of_blank(self, node: tree.Statement, part: tree.Expression, hole: Hole) -> Kind:
        seen = self._trace.seen(self._source, part)
        match node:
            case tree.Assign(targets):
                kinds = [
                    hole.kinds[target.id] if isinstance(target, tree.Name) else seen or FLOAT
                    for target in targets
                ]
                return outputs(*kinds) if kinds[1:] else kinds[0]
            case tree.For(tree.Name(name)):
                item = self._trace.seen(self._source, node, name) or FLOAT
                return item.shaped(Form.ROW if item.is_scalar else Form.MATRIX)
            case tree.Switch():
                return UNKNOWN.shaped(Form.SCALAR)
        return BOOL

    def _lines(self, node: tree.Node) -> str:
        """The node's text. Of a header, the whole lines."""
        text, span = self._source.text, node.span
        start = text.rfind("\n", 0, span.start) + 1
        if isinstance(node, tree.Statement):
            return textwrap.dedent(" " * (span.start - start) + text[span.start : span.end])
        return textwrap.dedent(text[start : span.end] + text[span.end :].partition("\n")[0])

    def _drop_stops_for(self, node: tree.Statement) -> None:
        """Remove the raise of an earlier, smaller cut of this statement."""
        for each in _statements(self.file):
            match each:
                # One that reads nothing may be for a variable, which is still lacking.
                case tree.ExpressionStatement(tree.Index(tree.Name(name), (_, _, *_))):
                    if name == _STOP and each.span.start == node.span.start:
                        self._put(each, [])

    def _put(self, old: tree.Statement, new: Sequence[tree.Statement]) -> None:
        def rewritten(node: Any) -> Any:
            if not (node.span.start <= old.span.start <= node.span.end or node is self.file):
                return node
            changes: dict[str, Any] = {}
            for name in (*_BLOCKS, "clauses"):
                if isinstance(block := getattr(node, name, None), tuple):
                    parts = (new if each.span == old.span else [rewritten(each)] for each in block)
                    changes[name] = tuple(each for part in parts for each in part)
            return replace(node, **changes)

        self.file = rewritten(self.file)


def _statements(node: tree.Node) -> Iterator[tree.Statement]:
    return (inner for inner in tree.walk(node) if isinstance(inner, tree.Statement))


def _holds(node: tree.Node, span: tree.Span) -> bool:
    return node.span.start <= span.start and max(span.start, span.end) <= node.span.end


def _statements_around(file: tree.File, span: tree.Span) -> list[tree.Statement]:
    """Those that hold the span, outermost first."""
    return [node for node in _statements(file) if _holds(node, span) and node.span.line]


def _refused_part(node: tree.Statement, span: tree.Span) -> tree.Expression | None:
    """The expression of a statement that can be left blank."""
    parts = [getattr(node, name, None) for name in ("values", "subject", "test")]
    parts += [clause.test for clause in getattr(node, "clauses", ())]
    if isinstance(node, tree.Assign):
        return node.value if node.op == "=" and _holds(node.value, span) else None
    found = [part for part in parts if part]
    # A refusal of the statement itself most likely comes from its header.
    return next((part for part in found if _holds(part, span)), found[0] if found else None)


def _replaced(node: Any, old: tree.Expression, new: tree.Expression) -> Any:
    def change(child: tree.Node) -> tree.Node:
        if child is old:
            return new
        return _replaced(child, old, new) if isinstance(child, tree.Clause) else child

    return tree.map_children(node, change)


def _guessed_kind(name: str, file: tree.File, is_result: bool) -> Kind:
    """From how the file uses the variable. Failing that, a function's result is a vector."""
    own, form = tree.Name(name), Form.COLUMN if is_result else Form.SCALAR
    for node in tree.walk(file):
        match node:
            case tree.Field(base) if base == own:
                return Kind(Type.STRUCT)
            case tree.CellIndex(base) if base == own:
                return Kind(Type.CELL, Form.ROW)
            case tree.Index(base, (_, _)) if base == own:
                return FLOAT.shaped(Form.MATRIX)
            case tree.Range(_, _, stop) if stop == own:
                return FLOAT
            case tree.Index(base, args):
                if base == own or (getattr(base, "id", "") in _OF_ARRAYS and own in args):
                    form = Form.COLUMN
    return FLOAT.shaped(form)
