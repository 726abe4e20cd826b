"""A student's Python, and all its single edits."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pyported.check.repair.borrowed import (
    GUARD,
    ITEMS,
    LINE,
    SLIPS,
    TEST,
    TEXT,
    VALUE,
    Pieces,
    borrowed_for,
    called_in,
)
from pyported.check.repair.edits import (
    Edit,
    Fault,
    Need,
    Slip,
    renamed,
    together,
    with_repeats,
)
from pyported.check.repair.python_expressions import expression_edits
from pyported.check.repair.python_faults import faults_in, functions_in
from pyported.check.repair.python_statements import guards_of, statement_edits
from pyported.check.repair.python_text import FunctionText, Placed, is_remark
from pyported.syntax.python import TopLevel, loose, names_in, read_top_level

_OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}


@dataclass(frozen=True)
class PythonCode:
    """A Code. ``name`` is the graded function, or "" for a script."""

    text: str
    name: str
    pieces: Pieces
    supplied: Collection[str] = ()  # the loose names of the assignment's helpers and given values
    undefined: frozenset[str] = frozenset()  # the names that Python did not find in its runs

    @cached_property
    def _top_level(self) -> TopLevel:
        return read_top_level(self.text, "")

    @cached_property
    def functions(self) -> list[FunctionText]:
        """The graded function and those that it names. There are none if it cannot be read."""
        if not self.name:
            return _script(self.text)
        found: dict[str, FunctionText] = {}
        pending = [self.name]
        for name in pending:
            node = self._top_level.definition(name)
            if name not in found and isinstance(node, ast.FunctionDef):
                found[name] = FunctionText(self.text, node)
                pending += sorted(n for n in names_in(node) if loose(n) not in self.supplied)
        return list(found.values())

    @cached_property
    def size(self) -> int:
        leaves = (node for each in self.functions for node in each.nodes)
        return sum(2 - isinstance(node, ast.Name | ast.Constant) for node in leaves)

    @property
    def outline(self) -> str:
        statements = ((each.parameters, each.node.body) for each in self.functions)
        return repr(
            [(p, [ast.dump(s) for s in body if not is_remark(s)]) for p, body in statements]
        )

    @cached_property
    def error_line(self) -> int:
        if not self.name:
            errors = [each.error for each in self._top_level.statements]
        else:
            named = (name for each in self.functions for name in sorted(names_in(each.node)))
            found = map(self._top_level.definition, (self.name, *named))
            errors = [each for each in found if isinstance(each, SyntaxError)]
        lines = [error.lineno or 1 for error in errors if error]
        return min(lines[0], self.text.count("\n") + 1) if lines else 0

    def with_text(self, text: str) -> "PythonCode":
        return replace(self, text=text)

    @cached_property
    def faults(self) -> list[list[Fault]]:
        """Those of each function."""
        context = self._top_level, self.supplied, self.undefined
        return [
            list(faults_in(each, *context, each is self.functions[0])) for each in self.functions
        ]

    @property
    def unread(self) -> dict[int, str]:
        main = self.functions[0]
        names = names_in(main.node)
        if not names.isdisjoint({"locals", "vars", "eval", "exec"}):
            return {}
        return {at: name for at, name in enumerate(main.parameters) if name not in names}

    @property
    def fault_count(self) -> int:
        return sum(map(len, self.faults)) + len(self.unread) if self.functions else 0

    def edits(self, lines: Container[int] | None = None) -> Iterator[Edit]:
        for function, faults in zip(self.functions, self.faults, strict=True):
            for fault in faults:
                need = Need.SURE if fault.is_sure else Need.LIKELY
                yield from (edit._replace(need=max(edit.need, need)) for edit in fault.edits)
            yield from with_repeats(self.text, self._edits_of(function))

    def _edits_of(self, function: FunctionText) -> Iterator[Edit]:
        pieces = self.pieces if function is self.functions[0] else Pieces()
        borrowed = borrowed_for(pieces, function.parameters, function.variables, self._called)
        yield from _renamings(function, self._top_level)
        yield from _keys_for_items(function)
        yield from statement_edits(function, borrowed)
        for node in function.nodes:
            if isinstance(node, ast.expr) and not _is_printed(function, node):
                yield from expression_edits(function, node)
            elif isinstance(node, ast.Assign | ast.If | ast.While):
                yield from _same_subscripts(function, node)
            if role := _role(function, node):
                for changed, new in borrowed.near(role, function.source(node)):
                    edit = function.put(
                        node, new, SLIPS.get(role, Slip.EXPRESSION), 1 + changed / 2
                    )
                    yield edit._replace(is_borrowed=True)

    @cached_property
    def _called(self) -> frozenset[str]:
        return called_in(self.text)


def python_pieces(text: str, name: str) -> Pieces:
    """The pieces of the reference's function ``name``, or of its script for ""."""
    for function in PythonCode(text, name, Pieces()).functions[:1]:
        roles = ((_role(function, node), ast.unparse(node)) for node in function.nodes)
        texts = list(dict.fromkeys((role, text) for role, text in roles if role))
        texts += [(TEST, text) for node in function.nodes for text in _opposite(node)]
        texts += [(GUARD, guard) for guard in guards_of(function)]
        return Pieces(tuple(texts), function.parameters, tuple(function.variables))
    return Pieces()


def _opposite(node: ast.AST) -> Iterator[str]:
    """A student may skip the items that the reference keeps."""
    match node:
        case ast.Compare(left, [op], [right]) if type(op) in _OPPOSITES:
            yield ast.unparse(ast.Compare(left, [_OPPOSITES[type(op)]()], [right]))


def _script(text: str) -> list[FunctionText]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return [FunctionText(text, ast.parse(text))]
    except (SyntaxError, ValueError):
        return []


def _role(function: FunctionText, node: Placed) -> str:
    """What kind of piece could stand in its place, if any."""
    if isinstance(node, ast.stmt):
        return LINE if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) else ""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return TEXT
    match function.parents[node]:
        case ast.If() | ast.While() | ast.BoolOp():
            return TEST
        case ast.For(iter=items) | ast.comprehension(iter=items) if items is node:
            return ITEMS
        case ast.Assign(value=value) | ast.AugAssign(value=value) if value is node:
            return VALUE
        case ast.Return() | ast.BinOp() if not isinstance(node, ast.Name | ast.Constant):
            return VALUE
    return ""


def _is_printed(function: FunctionText, node: ast.expr) -> bool:
    return isinstance(function.parents[node], ast.Expr) and function.source(node)[:6] == "print("


def _renamings(function: FunctionText, module: TopLevel) -> Iterator[Edit]:
    """One of the file's own names in the place of a variable, or of another function."""
    for old, uses in function.uses.items():
        if old in module.bindings and old not in function.variables:
            spans = [(function.start(use), function.end(use)) for use in uses]
            is_imported = isinstance(module.bindings[old][-1].node, ast.Import | ast.ImportFrom)
            others = functions_in(module) if uses[0] in function.callees else function.variables
            for new in () if is_imported else others:
                yield renamed(function.text, spans, new, uses[0].lineno)._replace(need=Need.NONE)


def _keys_for_items(function: FunctionText) -> Iterator[Edit]:
    """A variable that holds the part of an item which is compared, and should hold all of it."""
    for name in function.variables:
        uses, changes, keys = function.uses.get(name, ()), [], set()
        for use in uses:
            match function.parents[use]:
                case ast.Assign([target], ast.Subscript(item, ast.Constant(int(key))) as value):
                    if target is use:
                        changes.append(function.put(value, function.source(item), Slip.BOUND))
                        keys.add(key)
        for key in sorted(keys):
            compared = (use for use in uses if isinstance(function.parents[use], ast.Compare))
            tests = [function.put(use, f"{name}[{key}]", Slip.BOUND) for use in compared]
            if tests:
                yield together(function.text, [*changes, *tests], 2.5)._replace(
                    summary=f"keep the whole item in `{name}`", need=Need.LIKELY
                )


def _same_subscripts(
    function: FunctionText, node: ast.Assign | ast.If | ast.While
) -> Iterator[Edit]:
    """A constant subscript that a line has several times, dropped or changed in all of them."""
    alike: dict[int, list[ast.Subscript]] = defaultdict(list)
    for each in ast.walk(getattr(node, "test", node)):
        match each:
            case ast.Subscript(slice=ast.Constant(int(key))) if each in function.parents:
                alike[key].append(each)
    for key, found in alike.items():
        for suffix in ("", f"[{1 - key}]") if len(found) > 1 else ():
            changes = (
                function.put(e, function.operand(e.value) + suffix, Slip.BOUND) for e in found
            )
            yield together(function.text, changes, 2)
