"""What a Python file defines, found without running it and in spite of syntax errors.

The sandbox has a copy of this module, so it imports nothing else from ``syntax``.
"""

import ast
import contextlib
import copy
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyported.errors import InputError
from pyported.files.notebooks import CELL_MARK

_STARTS_A_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_PYTHON_2_PRINT = re.compile(r"^([ \t]*)print(?:[ \t]+\w|[ \t]*['\"]).*", re.M)
_DEFINES = re.compile(r"(?:def|class|import\s\S+\sas)\s+(\w+)")
_DEF = re.compile(r"\bdef[ \t]+(\w+)")
_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


def loose(name: str) -> str:
    """A name without case or underscores, so that ``fit_line`` matches ``fitLine``."""
    return name.replace("_", "").lower()


@dataclass
class TopLevel:
    """For each top-level name, the statements that bind it or the error that hides one."""

    bindings: dict[str, list[ast.stmt | SyntaxError]] = field(default_factory=dict)
    star_imports: list[ast.ImportFrom] = field(default_factory=list)

    def definition(self, name: str) -> ast.stmt | SyntaxError | None:
        """The statement that makes this name a function, if this file has one."""
        statements = self.bindings.get(name, [])
        usable = [item for item in statements if _is_function(item)]
        broken = [item for item in statements if isinstance(item, SyntaxError)]
        candidates = usable or broken
        return candidates[-1] if candidates else None

    def needs_package(self, definition: ast.stmt | SyntaxError, package: str) -> bool:
        """Whether a definition uses a name that the file imports from ``package``."""
        used = names_in(definition) if isinstance(definition, ast.AST) else ()
        return any(
            isinstance(statement, ast.Import | ast.ImportFrom) and package in ast.dump(statement)
            for name in used
            for statement in self.bindings.get(name, ())
        )

    def bind(self, name: str, statement: ast.stmt | SyntaxError) -> None:
        self.bindings.setdefault(name, []).append(statement)


def _is_function(statement: ast.stmt | SyntaxError) -> bool:
    match statement:
        case ast.FunctionDef() | ast.ImportFrom(names=[ast.alias(asname=str())]):
            return True
        case ast.Assign(
            [ast.Name(), *_],
            ast.Lambda() | ast.Attribute() | ast.Name() | ast.Call(ast.Attribute(attr="vectorize")),
        ):
            return True
    return False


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
    source = TopLevel()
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
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text, filename)
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + first_line
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this code", (filename, first_line + 1, 1, ""))
    if first_line:
        ast.increment_lineno(module, first_line)
    _collect(module.body, source)
    return None


def _salvage(text: str, first_line: int, filename: str, source: TopLevel) -> None:
    """If need be, read each top-level statement alone, so that a broken one costs only itself."""
    if not _read(text, first_line, filename, source):
        return
    for offset, chunk in _chunks(text):
        error = _read(chunk, first_line + offset, filename, source)
        if error and (defined := _DEFINES.match(chunk)):
            source.bind(defined[1], error)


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


def _collect(statements: list[ast.stmt], source: TopLevel) -> None:
    for statement in statements:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                source.bind(name, statement)
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                source.star_imports.append(statement)
            case ast.Import() | ast.ImportFrom():
                for alias in statement.names:
                    alone = copy.copy(statement)
                    alone.names = [alias]
                    source.bind(alias.asname or alias.name.partition(".")[0], alone)
            case ast.Assign(targets=targets):
                for target in targets:
                    _bind_target(target, statement, source)
            case ast.AugAssign(target=target) | ast.AnnAssign(target=target, value=ast.expr()):
                _bind_target(target, statement, source)
            case ast.Try():
                # Fallbacks first: the body's bindings replace theirs if they work.
                for handler in statement.handlers:
                    _collect(handler.body, source)
                _collect(statement.body, source)
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__")), body=script):
                _collect([item for item in script if isinstance(item, _DEFINITIONS)], source)
            case ast.If():
                with contextlib.suppress(RecursionError):  # a thousand elifs
                    _collect(statement.orelse + statement.body, source)


def _bind_target(target: ast.expr, statement: ast.stmt, source: TopLevel) -> None:
    match target:
        case ast.Name(id=name) | ast.Subscript(value=ast.Name(id=name)):
            source.bind(name, statement)
        case ast.Tuple(elts=targets):
            for each in targets:
                _bind_target(each, statement, source)
