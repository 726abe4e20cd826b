"""What a Python file defines, found without running it and in spite of syntax errors."""

import ast
import contextlib
import copy
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyported.files.notebooks import CELL_MARK

_STARTS_A_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_PYTHON_2_PRINT = re.compile(r"^([ \t]*)print(?:[ \t]+\w|[ \t]*['\"]).*", re.M)
_DEFINES = re.compile(r"(?:def|class|import\s\S+\sas)\s+(\w+)")
_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


def loose(name: str) -> str:
    """``cost_function_reg`` and ``costFunctionReg`` are the same name."""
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
        return [None, *broken, *usable][-1]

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


def read_top_level(text: str, filename: str) -> TopLevel:
    source = TopLevel()
    first_line = 0
    for cell in re.split(f"(?m)^(?={CELL_MARK})", text):
        if _read(cell, first_line, filename, source):
            _salvage(_PYTHON_2_PRINT.sub(_without_print, cell), first_line, filename, source)
        first_line += cell.count("\n")
    return source


def _without_print(found: re.Match[str]) -> str:
    """Printing is ignored in any case. A statement that goes on to the next line is left."""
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
