"""What a Python file defines, found without running it and in spite of syntax errors."""

import ast
import copy
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

_STARTS_A_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_PYTHON_2_PRINT = re.compile(r"^([ \t]*)print(?:[ \t]+\w|[ \t]*['\"]).*", re.M)
_DEFINES = re.compile(r"(?:def|class)\s+(\w+)")


def loose(name: str) -> str:
    """``cost_function_reg`` and ``costFunctionReg`` are the same name."""
    return name.replace("_", "").lower()


@dataclass
class Source:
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
        case ast.FunctionDef() | ast.Assign(value=ast.Lambda() | ast.Attribute() | ast.Name()):
            return True
        case ast.Assign(value=ast.Call(func=ast.Attribute(attr="vectorize"))):
            return True
    return False


def read_source(text: str, filename: str) -> Source:
    source = Source()
    parsed = _parse(text, filename)
    if isinstance(parsed, SyntaxError):
        text = _PYTHON_2_PRINT.sub(_without_print, text)
        _salvage(text, filename, source)
    else:
        _collect(parsed, source)
    return source


def _without_print(found: re.Match[str]) -> str:
    """Printing is ignored in any case. A statement that goes on to the next line is left."""
    line = found[0].rstrip()
    return line if line.endswith("\\") or line.count("(") > line.count(")") else f"{found[1]}pass"


def _parse(text: str, filename: str) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, filename).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this code", (filename, 1, 1, ""))


def _salvage(text: str, filename: str, source: Source) -> None:
    """Parse each top-level statement alone, so that a broken one costs only itself."""
    for first_line, chunk in _chunks(text):
        parsed = _parse(chunk, filename)
        if not isinstance(parsed, SyntaxError):
            _collect([ast.increment_lineno(node, first_line) for node in parsed], source)
        elif defined := _DEFINES.match(chunk):
            parsed.lineno = (parsed.lineno or 1) + first_line
            source.bind(defined[1], parsed)


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    lines = text.split("\n")
    start, open_quotes = 0, ""
    for number, line in enumerate(lines):
        decorated = number > 0 and lines[number - 1].startswith("@")
        if not open_quotes and not decorated and _STARTS_A_STATEMENT.match(line):
            yield start, "\n".join(lines[start:number])
            start = number
        for quotes in re.findall("\"\"\"|'''", line):
            open_quotes = "" if quotes == open_quotes else open_quotes or quotes
    yield start, "\n".join(lines[start:])


def _collect(statements: list[ast.stmt], source: Source) -> None:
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
                    for node in target.elts if isinstance(target, ast.Tuple) else [target]:
                        if isinstance(node, ast.Name):
                            source.bind(node.id, statement)
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr()):
                source.bind(name, statement)
            case ast.Try():
                # Fallbacks first: the body's bindings replace theirs if they work.
                for handler in statement.handlers:
                    _collect(handler.body, source)
                _collect(statement.body, source)
            case ast.If() if "__name__" not in ast.unparse(statement.test):
                _collect(statement.orelse + statement.body, source)
