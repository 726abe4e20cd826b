"""Run a Python driver and log its calls. This file is copied into the sandbox and runs there."""

import ast
import builtins
import copy
import inspect
import math
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pyported.files.text import decode_text
from pyported.runners.error_record import error_record
from pyported.values.binary import encode_variable
from pyported.values.containers import cell_row
from pyported.values.convert import from_python
from pyported.values.predicates import is_sparse

HERE = Path(__file__).parent


def run_driver(
    driver: str, names: list[str], seconds: float, limits: tuple[int, int, int]
) -> tuple[Any, Any, Any]:
    """The log, the counts and how the driver ended, in the forms of ``__run_recorded__.m``."""
    for item in HERE.iterdir():  # the driver looks for its data in the current folder
        with suppress(OSError):
            Path(item.name).symlink_to(item)
    log = _Log(time.process_time() + seconds, *limits)
    vars(builtins).update(__logged__=log.wrapper, __statement__=log)
    _log_imported_code(names)
    ending: Any = cell_row([])
    sys.argv = [driver]
    main = sys.modules["__main__"] = ModuleType("__main__")
    path = str(HERE / driver)
    vars(main).update(__file__=path, __builtins__=builtins)
    try:
        module = _with_logging((HERE / driver).read_bytes(), names)
        module.body = _going_on_after_errors(module.body)
        exec(compile(module, path, "exec"), vars(main))
    except SystemExit:
        pass
    except Exception as error:
        ending = error_record(error)
    return cell_row([cell_row(entry) for entry in log.calls]), dict(log.outermost), ending


def _log_imported_code(names: list[str]) -> None:
    usual = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, **options: Any) -> Any:
        if Path(path).parent != HERE:
            return usual(loader, data, path, **options)
        return compile(_with_logging(data, names), path, "exec")

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def _with_logging(source: bytes, names: list[str]) -> ast.Module:
    module = ast.parse(source)
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node.name in names:
            first = [*node.decorator_list, node][0]
            node.decorator_list.insert(
                0, ast.copy_location(ast.Name("__logged__", ast.Load()), first)
            )
    return module


def _going_on_after_errors(body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements, with each simple one inside ``with __statement__``."""
    guarded: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If):  # such as the test of __name__
            statement.body = _going_on_after_errors(statement.body)
        if isinstance(statement, ast.Expr | ast.Assign) and isinstance(statement.value, ast.Call):
            guard = ast.With([ast.withitem(ast.Name("__statement__", ast.Load()))], [statement])
            guarded.append(ast.fix_missing_locations(ast.copy_location(guard, statement)))
        else:
            guarded.append(statement)
    return guarded


class _Log:
    """Keeps the driver's own calls and a sample of inner ones, as ``__recorded_calls__.m`` does.

    As a context manager, it lets the driver go on after an error in a call that it has kept.
    """

    def __init__(self, deadline: float, max_calls: int, max_repeats: int, max_bytes: int) -> None:
        self.deadline = deadline
        self.max_calls = max_calls
        self.max_repeats = max_repeats
        self.max_bytes = max_bytes
        self.outermost: Counter[str] = Counter()
        self.inner: Counter[str] = Counter()
        self.bytes: Counter[str] = Counter()
        self.sites: set[tuple[str, str]] = set()
        self.depth = 0
        self.last_error: Exception | None = None
        self.calls: list[list[Any]] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if error is None or error is not self.last_error:
            return False
        self.calls[-1][-1] = "uncaught"
        return True

    def wrapper(self, function: Callable[..., Any]) -> Callable[..., Any]:
        name = function.__name__

        @wraps(function)
        def logged(*args: Any, **keywords: Any) -> Any:
            if time.process_time() > self.deadline:
                raise TimeoutError("the driver was stopped, as its time was up")
            site = "" if self.depth else _site()
            given = None
            if self.is_wanted(name, site):
                with suppress(TypeError, ValueError, RecursionError):
                    given = cell_row([*map(_tagged, _positional(function, args, keywords))])
                    self.bytes[name] += sum(map(sys.getsizeof, args))
            self.depth += 1
            try:
                result = function(*args, **keywords)
            except Exception as error:
                if site and given is not None and not isinstance(error, TimeoutError):
                    self.calls.append([name, given, cell_row([]), site, "caught"])
                    self.last_error = error
                raise
            finally:
                self.depth -= 1
            if given is not None:
                self.calls.append([name, given, cell_row(_outputs(result)), site, "returned"])
            return result

        return logged

    def is_wanted(self, name: str, site: str) -> bool:
        counts = self.outermost if site else self.inner
        counts[name] += 1
        count = counts[name]
        is_due = count.bit_count() == 1
        if not site:
            return count <= self.max_calls // 2 or (is_due and count.bit_length() < self.max_calls)
        is_new = (name, site) not in self.sites
        self.sites.add((name, site))
        has_room = count <= self.max_repeats and self.bytes[name] <= self.max_bytes / 5
        return (is_new or has_room or is_due) and self.bytes[name] <= self.max_bytes


def _site() -> str:
    return " ".join(str(line) for _, line in traceback.walk_stack(None))


def _positional(function: Callable[..., Any], args: Any, keywords: Any) -> tuple[Any, ...]:
    """A call's arguments by position. Raises TypeError if it sets a keyword-only one."""
    if not keywords:
        return tuple(args)
    bound = inspect.signature(function).bind(*args, **keywords)
    given = len(bound.args) + len(bound.kwargs)
    if bound.kwargs:  # it skips an optional argument
        bound.apply_defaults()
    if keywords.keys() & bound.kwargs.keys() or len(bound.args) < given:
        raise TypeError("a case cannot set a keyword-only argument")
    return bound.args


def _outputs(result: Any) -> list[Any]:
    """A copy of each output as plain data. One that is not data becomes a function's handle."""
    if result is None:
        return []
    outputs = []
    for value in result if isinstance(result, tuple) else [result]:
        try:
            output = from_python(copy.deepcopy(value))
            encode_variable("output", output)
        except Exception:
            output = from_python(_outputs)
        outputs.append(output)
    return outputs


def _tagged(value: Any) -> Any:
    """A copy of an argument with its exact type, which Octave's binary format would lose.

    It is a cell of a tag and the contents, which ``recording.driver`` reads.
    """
    parts: list[Any]
    if _is_literal(value):
        parts = ["literal", repr(value)]
    elif type(value) in (list, tuple, set):
        parts = [type(value).__name__, *map(_tagged, value)]
    elif type(value) is dict:
        parts = ["dict", *map(_tagged, value.items())]
    elif type(value) is range:
        parts = ["range", *map(_tagged, (value.start, value.stop, value.step))]
    elif isinstance(value, float | complex | np.generic | np.ndarray):
        array = np.array(value)
        if array.dtype.kind not in "biufc":
            raise TypeError("only arrays of numbers can be recorded")
        parts = ["array", array, _tagged(array.shape), array.dtype.name]
    elif is_sparse(value):
        parts = ["sparse", value.copy()]
    else:
        captured: dict[str, Any] = {}
        parts = ["handle", _expression(value, captured), captured]
    return cell_row(parts)


def _is_literal(value: Any) -> bool:
    """Whether ``ast.literal_eval`` makes it again from its ``repr``."""
    if type(value) in (list, tuple):
        return all(map(_is_literal, value))
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str)


def _expression(function: Any, captured: dict[str, Any]) -> str:
    """Text that makes the function again from ``np`` and the values added to ``captured``."""
    function = inspect.unwrap(function)
    name = getattr(function, "__name__", "")
    if function in (getattr(np, name, None), getattr(math, name, None)):
        return f"np.{name}" if hasattr(np, name) else f"__import__('math').{name}"
    if not isinstance(function, FunctionType):
        raise TypeError("only functions can be recorded")
    node = _as_lambda(function.__code__)
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    scope = function.__globals__ | dict(zip(function.__code__.co_freevars, cells, strict=True))
    parameters = [parameter.arg for parameter in node.args.args]
    defaults = function.__defaults__ or ()
    with_defaults = parameters[len(parameters) - len(defaults) :]
    for parameter, default in zip(with_defaults[::-1], defaults[::-1], strict=True):
        captured[parameter] = _tagged(default)
    node.args.defaults = [ast.Name(parameter) for parameter in with_defaults]
    for used in ast.walk(node.body):
        if isinstance(used, ast.Name) and used.id in scope and used.id not in parameters:
            value = scope[used.id]
            if isinstance(value, ModuleType):
                imported = f"__import__('importlib').import_module({value.__name__!r})"
                used.id = "np" if value is np else imported
            elif callable(value) and inspect.unwrap(value) is function:
                raise TypeError("a recursive function cannot be recorded")
            else:
                captured[used.id] = _tagged(value)
    return ast.unparse(node)


def _as_lambda(code: CodeType) -> ast.Lambda:
    definition = definition_of(code)
    if isinstance(definition, ast.Lambda):
        return definition
    if definition:
        match definition.body[1:] if ast.get_docstring(definition) else definition.body:
            case [ast.Return(ast.expr() as body)]:
                return ast.Lambda(definition.args, body)
    raise TypeError("only a function of one expression can be recorded")


def definition_of(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """A function's syntax tree, without annotations. Lambdas on one line are told apart."""
    starts = {(line, column) for line, _, column, end in code.co_positions() if end}
    try:
        nodes = list(ast.walk(ast.parse(decode_text(Path(code.co_filename).read_bytes()))))
    except OSError:
        return None
    for node in nodes:
        if isinstance(node, ast.arg):
            node.annotation = None
    for node in nodes:
        if getattr(node, "lineno", None) != code.co_firstlineno:
            continue
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            node.returns = None
            return node
        if isinstance(node, ast.Lambda) and (node.body.lineno, node.body.col_offset) in starts:
            return node
    return None
