"""What a Python file defines, found without running it and in spite of syntax errors.

The sandbox has a copy of this module, so it imports nothing else from ``syntax``.
"""

import ast
import copy
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pyported.errors import InputError
from pyported.files.notebooks import CELL_MARK

_STARTS_A_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_PYTHON_2_PRINT = re.compile(r"^([ \t]*)print(?:[ \t]+\w|[ \t]*['\"]).*", re.M)
_DEFINES = re.compile(r"(?:def|class|import\s\S+\sas)\s+(\w+)")
_DEF = re.compile(r"\bdef[ \t]+(\w+)")
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_EVALUATED = ast.expr | ast.arguments | ast.withitem
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_CHANGING_FILTERS = threading.Lock()  # or two threads could leave all warnings ignored

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom


def loose(name: str) -> str:
    """A name without case or underscores, so that ``fit_line`` matches ``fitLine``."""
    return name.replace("_", "").lower()


@dataclass(eq=False)
class Statement:
    """A statement outside all functions and classes. Each import has one of its own."""

    node: ast.stmt
    number: int  # in the file's order, counting those inside blocks
    parent: "Statement | None" = None  # the ``if``, loop or other block that holds it
    # It is under ``if __name__ == "__main__":``, or in a cell with a syntax error. Python would
    # not run it, so it supplies only names that the rest of the file does not.
    is_fallback: bool = False
    children: list["Statement"] = field(default_factory=list)
    error: SyntaxError | None = None  # if it cannot be read; the node then holds its text

    @property
    def own_code(self) -> list[ast.AST]:
        """Its code without the statements in its blocks, such as the test of an ``if``."""
        if not self.children:
            return [self.node]
        parts = list(ast.iter_child_nodes(self.node))
        clauses = [part for part in parts if isinstance(part, ast.ExceptHandler | ast.match_case)]
        parts += [part for clause in clauses for part in ast.iter_child_nodes(clause)]
        return [part for part in parts if not isinstance(part, ast.stmt) and part not in clauses]

    def enclosing(self) -> Iterator["Statement"]:
        """The blocks that hold it, from the innermost."""
        block = self.parent
        while block:
            yield block
            block = block.parent


@dataclass(eq=False)
class TopLevel:
    """A file's statements, and for each name those that bind it or store into it."""

    text: str = ""
    statements: list[Statement] = field(default_factory=list)
    bindings: dict[str, list[Statement]] = field(default_factory=dict)
    star_imports: list[Statement] = field(default_factory=list)

    @property
    def is_notebook(self) -> bool:
        return self.text.startswith(CELL_MARK)

    def definition(self, name: str) -> ast.stmt | SyntaxError | None:
        """The last statement that may make this name a function, if this file has one."""
        statements = self.bindings.get(name, [])
        usable = [each.node for each in statements if self._makes_function(each.node, name)]
        broken = [each.error for each in statements if each.error]
        candidates = usable or broken
        return candidates[-1] if candidates else None

    def _makes_function(self, node: ast.stmt, name: str) -> bool:
        match node:
            case ast.FunctionDef() | ast.ImportFrom(names=[ast.alias(asname=str())]):
                return True
            case ast.Assign([ast.Name(), *_], value) | ast.AnnAssign(ast.Name(), _, value):
                return self._may_be_function(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(map(ast.unparse, targets), values, strict=False)
                return self._may_be_function(dict(pairs).get(name))
        return False

    def _may_be_function(self, value: ast.expr | None) -> bool:
        match value:
            case ast.Lambda() | ast.Attribute() | ast.Name():
                return True
            case ast.IfExp(body=first, orelse=second):
                return self._may_be_function(first) or self._may_be_function(second)
            case ast.Subscript(ast.Name(id=table)):
                return any(map(self._lists_functions, self.bindings.get(table, ())))
            case ast.Call(ast.Name(id=callee) | ast.Attribute(attr=callee)):
                return callee in ("vectorize", "frompyfunc", "partial") or self.is_factory(callee)
        return False

    def _lists_functions(self, statement: Statement) -> bool:
        match statement.node:
            case ast.Assign(value=ast.Dict(values=items) | ast.List(items) | ast.Tuple(items)):
                return any(isinstance(item, ast.Lambda | ast.Name) for item in items)
        return False

    def is_factory(self, name: str) -> bool:
        """Whether this is a class, or a function that returns a function of its own making."""
        for statement in self.bindings.get(name, ()):
            match statement.node:
                case ast.ClassDef() | ast.FunctionDef(body=[*_, ast.Return(ast.Lambda())]):
                    return True
                case ast.FunctionDef(body=[*before, ast.Return(ast.Name(id=returned))]):
                    return any(getattr(inner, "name", "") == returned for inner in before)
        return False

    def needs_package(self, definition: ast.stmt | SyntaxError, package: str) -> bool:
        """Whether a definition uses a name that the file imports from ``package``."""
        used = names_in(definition) if isinstance(definition, ast.AST) else ()
        return any(
            isinstance(statement.node, Import) and package in ast.dump(statement.node)
            for name in used
            for statement in self.bindings.get(name, ())
        )


def parse_python(text: str, filename: str) -> ast.Module:
    """For an instructor's file, which has to be right. Raises InputError with the line."""
    try:
        return ast.parse(text, filename)
    except SyntaxError as error:
        raise InputError(f"{filename}, line {error.lineno or 1}: {error.msg}") from error


def function_names(text: str, in_remarks: bool = False) -> list[str]:
    """The name after each ``def`` that starts a line, in text that need not be Python.

    With ``in_remarks``, a ``def`` also counts after other text, such as a comment's ``#``.
    """
    if in_remarks:
        return _DEF.findall(text)
    return [found[1] for line in text.split("\n") if (found := _DEF.match(line.lstrip()))]


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def with_inner_statements(nodes: Iterable[ast.AST]) -> list[ast.AST]:
    """Like ``ast.walk``, but it skips the expressions, which are most of the nodes."""
    found = list(nodes)
    for node in found:
        found += (inner for inner in ast.iter_child_nodes(node) if not isinstance(inner, ast.expr))
    return found


def positional_parameters(arguments: ast.arguments) -> tuple[str, ...]:
    return tuple(parameter.arg for parameter in arguments.posonlyargs + arguments.args)


def output_names(function: ast.FunctionDef) -> tuple[str, ...]:
    """Names for what a function returns, from the last of its longest ``return`` statements."""
    returns: list[list[ast.expr]] = [[]]
    pending: list[ast.AST] = [*reversed(function.body)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Return) and node.value:
            returns.append(node.value.elts if isinstance(node.value, ast.Tuple) else [node.value])
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef):
            pending += list(ast.iter_child_nodes(node))[::-1]
    values = max(reversed(returns), key=len)
    names: list[str] = []
    for number, value in enumerate(values, 1):
        unnamed = f"result{number}" if len(values) > 1 else "result"
        names.append(value.id if isinstance(value, ast.Name) and value.id not in names else unnamed)
    return tuple(names)


def read_top_level(text: str, filename: str) -> TopLevel:
    """For a student's file. A syntax error hides only the statement that holds it."""
    source = TopLevel(text)
    first_line = 0
    for cell in re.split(f"(?m)^(?={CELL_MARK})", text):
        if _read(cell, first_line, filename, source):
            _salvage(_PYTHON_2_PRINT.sub(_without_print, cell), first_line, filename, source)
        first_line += cell.count("\n")
    return source


def _without_print(found: re.Match[str]) -> str:
    """Replace a Python 2 ``print`` with ``pass``, unless it continues on the next line."""
    line = found[0].rstrip()
    return line if line.endswith("\\") or line.count("(") > line.count(")") else f"{found[1]}pass"


def _read(text: str, first_line: int, filename: str, source: TopLevel) -> SyntaxError | None:
    """Add what this piece of a file binds, or return the reason why it cannot be read."""
    try:
        with _CHANGING_FILTERS, warnings.catch_warnings(action="ignore"):
            module = ast.parse(text, filename)
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + first_line
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this code", (filename, first_line + 1, 1, ""))
    if first_line:
        ast.increment_lineno(module, first_line)
    has_walrus = ":=" in text
    for node in module.body:
        _collect(node, source, has_walrus)
    return None


def _salvage(text: str, first_line: int, filename: str, source: TopLevel) -> None:
    """If need be, read each top-level statement alone, so that a broken one costs only itself."""
    if not _read(text, first_line, filename, source):
        return
    first = len(source.statements)
    for offset, chunk in _chunks(text):
        if error := _read(chunk, first_line + offset, filename, source):
            node = ast.Expr(ast.Constant(chunk), lineno=first_line + offset + 1)
            source.statements.append(Statement(node, len(source.statements), error=error))
            if defined := _DEFINES.match(chunk):
                source.bindings.setdefault(defined[1], []).append(source.statements[-1])
    for statement in source.statements[first:] if source.is_notebook else ():
        statement.is_fallback = True


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    """Each top-level statement with its first line's number, told by indentation alone."""
    lines = text.split("\n")
    start, open_quotes = 0, ""
    for number, line in enumerate(lines):
        decorated = number > 0 and lines[number - 1].startswith("@")
        if not open_quotes and not decorated and _STARTS_A_STATEMENT.match(line):
            yield start, "\n".join(lines[start:number])
            start = number
        if not open_quotes and line.lstrip().startswith("#"):
            continue
        for quotes in re.findall("\"\"\"|'''", line):
            open_quotes = "" if quotes == open_quotes else open_quotes or quotes
    yield start, "\n".join(lines[start:])


def _collect(top: ast.stmt, source: TopLevel, has_walrus: bool) -> None:
    """Add a statement and all that its blocks hold. There is no recursion, as elifs nest deeply."""
    outermost = [(node, False) for node in _separate_imports([top])]
    if isinstance(top, ast.If) and _is_main_guard(top.test):
        outermost = [(node, not source.is_notebook) for node in _separate_imports(top.body)]
        if not source.is_notebook:
            outermost += [(node, False) for node in _separate_imports(top.orelse)]
    pending: list[tuple[ast.stmt, bool, Statement | None]] = [(*p, None) for p in outermost[::-1]]
    while pending:
        node, is_fallback, parent = pending.pop()
        statement = Statement(node, len(source.statements), parent, is_fallback)
        source.statements.append(statement)
        if parent:
            parent.children.append(statement)
        for name in dict.fromkeys(_bound_names(node, has_walrus)):
            if name == "*":
                source.star_imports.append(statement)
            else:
                source.bindings.setdefault(name, []).append(statement)
        inner = []
        for holder, block in blocks_of(node):
            setattr(holder, block, _separate_imports(getattr(holder, block)))
            inner += getattr(holder, block)
        pending += [(child, is_fallback, statement) for child in reversed(inner)]


def blocks_of(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    """Each list of statements that runs as part of this one: its holder, and the field's name."""
    for block in () if isinstance(node, Definition) else _BLOCKS:
        if block in ("handlers", "cases"):
            yield from ((clause, "body") for clause in getattr(node, block, ()))
        elif getattr(node, block, None):
            yield node, block


def _is_main_guard(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and ast.unparse(test) in _MAIN_GUARDS


def _separate_imports(nodes: list[ast.stmt]) -> list[ast.stmt]:
    """The same statements with one name to an import, so that a failing name costs no other."""
    separated: list[ast.stmt] = []
    for node in nodes:
        if not isinstance(node, Import):
            separated.append(node)
            continue
        for alias in node.names:
            alone = copy.copy(node)
            alone.names = [alias]
            separated.append(alone)
    return separated


def imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _bound_names(node: ast.stmt, has_walrus: bool) -> Iterator[str]:
    """The names that a statement binds, deletes or stores into, apart from those in its blocks."""
    if isinstance(node, Definition):
        yield node.name
    if isinstance(node, Import):
        yield from map(imported_name, node.names)
        return
    targets = [*getattr(node, "targets", ()), getattr(node, "target", None)]
    targets += [item.optional_vars for item in getattr(node, "items", ())]
    if isinstance(node, ast.AnnAssign) and not node.value:
        return
    if has_walrus:
        values = [part for part in ast.iter_child_nodes(node) if isinstance(part, _EVALUATED)]
        parts = (part for value in values for part in ast.walk(value))
        targets += [part.target for part in parts if isinstance(part, ast.NamedExpr)]
    for case in getattr(node, "cases", ()):
        for pattern in ast.walk(case.pattern):
            if captured := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
                yield captured
    yield from _roots(targets)


def _roots(targets: list[ast.expr | None]) -> Iterator[str]:
    """``a`` and ``b`` in ``a, b.c[0] = ...``."""
    while targets:
        match targets.pop():
            case ast.Name(id=name):
                yield name
            case ast.Tuple(elts=items) | ast.List(elts=items):
                targets += items
            case ast.Attribute(value=whole) | ast.Subscript(value=whole) | ast.Starred(value=whole):
                targets.append(whole)
