"""Run a Python driver and log its calls. This file is copied into the sandbox and runs there."""

import ast
import copy
import math
import runpy
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pyported.runners.error_record import error_record
from pyported.values.containers import cell_row
from pyported.values.convert import from_python

HERE = Path(__file__).parent


def run_driver(driver: str, names: list[str], seconds: float, max_calls: int) -> tuple[Any, Any]:
    """The log and the record of how the driver ended, in the forms of ``__run_recorded__.m``."""
    for item in HERE.iterdir():  # the driver looks for its data in the current folder
        with suppress(OSError):
            Path(item.name).symlink_to(item)
    log = _Log(names, time.process_time() + seconds, max_calls)
    ending: Any = cell_row([])
    sys.argv = [driver]
    sys.setprofile(log.event)
    try:
        runpy.run_path(str(HERE / driver), run_name="__main__")
    except SystemExit:
        pass
    except Exception as error:
        ending = error_record(error)
    finally:
        sys.setprofile(None)
    return cell_row(log.calls), ending


class _Log:
    """A profile function that keeps a sample of the calls of ``names``."""

    def __init__(self, names: list[str], deadline: float, max_calls: int) -> None:
        self.names = set(names)
        self.deadline = deadline
        self.max_calls = max_calls
        self.counts: Counter[str] = Counter()
        self.kept: Counter[str] = Counter()
        self.open_calls: dict[FrameType, tuple[Any, Any]] = {}
        self.calls: list[Any] = []

    def event(self, frame: FrameType, event: str, value: Any) -> None:
        code = frame.f_code
        if code.co_qualname not in self.names or Path(code.co_filename).parent != HERE:
            return
        if event == "call" and not _sets_keywords(frame) and self.is_wanted(code.co_name):
            args = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
            with suppress(TypeError, ValueError):
                self.open_calls[frame] = list(map(_data, args)), list(map(_form, args))
        elif event == "return" and (call := self.open_calls.pop(frame, None)) and value is not None:
            args, forms = call
            values = copy.deepcopy(value if isinstance(value, tuple) else (value,))
            # In cells, since a list of numbers would travel as one array.
            self.calls.append(cell_row([code.co_name, *map(cell_row, (args, values, forms))]))

    def is_wanted(self, name: str) -> bool:
        """The first calls are kept, and then those whose number is a power of two."""
        if time.process_time() > self.deadline:
            raise TimeoutError("the driver was stopped, as its time was up")
        self.counts[name] += 1
        count = self.counts[name]
        is_due = count <= self.max_calls // 2 or count.bit_count() == 1
        self.kept[name] += is_due
        return is_due and self.kept[name] <= self.max_calls


def _sets_keywords(frame: FrameType) -> bool:
    """Whether the call sets a keyword-only argument. A case could not repeat such a call."""
    code = frame.f_code
    defaults = getattr(frame.f_globals.get(code.co_name), "__kwdefaults__", None) or {}
    names = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    return any(name not in defaults or frame.f_locals[name] is not defaults[name] for name in names)


def _form(arg: Any) -> str:
    """What Octave's binary format cannot say about an argument: see ``RecordedCall.forms``."""
    words = []
    if arg is None:
        words.append("none")
    if isinstance(arg, list | tuple):
        words.append("list")
    with suppress(ValueError):
        array = np.asarray(arg)
        if array.dtype.kind == "i":
            words.append("integer")
        words.append(f"rank{min(array.ndim, 2)}")
    return " ".join(words)


def _data(arg: Any) -> Any:
    """A copy of an argument as plain data. A function becomes a struct of its text and values."""
    if not callable(arg):
        return from_python(copy.deepcopy(arg))
    captured: dict[str, Any] = {}
    return {"handle_text": _expression(arg, captured), "handle_captured": captured}


def _expression(function: Any, captured: dict[str, Any]) -> str:
    """Text that makes the function again from ``np`` and the values added to ``captured``."""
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
        captured[parameter] = _data(default)
    node.args.defaults = [ast.Name(parameter) for parameter in with_defaults]
    for used in ast.walk(node.body):
        if isinstance(used, ast.Name) and used.id in scope and used.id not in parameters:
            value = scope[used.id]
            if isinstance(value, ModuleType):
                imported = f"__import__('importlib').import_module({value.__name__!r})"
                used.id = "np" if value is np else imported
            elif value is function:
                raise TypeError("a recursive function cannot be recorded")
            else:
                captured[used.id] = _data(value)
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
        nodes = list(ast.walk(ast.parse(Path(code.co_filename).read_bytes())))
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
