"""Watch one call of a student's Python, and say how it goes wrong. This runs in the sandbox.

The process holds nothing of the reference, so what it says may be shown to the student.
"""

import ast
import pickle
import reprlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from pyported.check.repair.edits import quoted
from pyported.check.repair.python_batch import FILE, Endless, copier, little_memory, own_frames
from pyported.runners.loader import Project
from pyported.syntax.python import names_in

HANGS = "hangs"
_STEPS = 10_000
_LAST_STEPS = 500  # these show where an endless run is stuck
_SHORT = 30  # characters of a value that is shown whole


def watch(project: Project, name: str, args: Sequence[bytes]) -> tuple[Any]:
    """Returns the sentences, a line for each, and the numbers of the lines that ran."""
    definitions, arguments, graded = pickle.loads(args[0])
    namespace = project.function(name).__globals__
    for text in definitions:
        exec(compile(text, FILE, "exec"), namespace)
    watcher = _Watcher([node for text in definitions for node in ast.walk(ast.parse(text))])
    with little_memory(definitions, [arguments]):
        ending = watcher.ending(namespace[name], copier(arguments)(), graded)
    sentences = filter(None, [ending, watcher.resized])
    return (("\n".join(sentences), " ".join(map(str, watcher.lines))),)


class _Watcher:
    def __init__(self, nodes: Sequence[ast.AST]) -> None:
        self._nodes = nodes
        self._loops = {n.lineno: n for n in nodes if isinstance(n, ast.For | ast.While)}
        self._steps = 0
        self._previous: dict[FrameType, int] = {}  # the line that each call ran last
        self._gone_through: dict[tuple[FrameType, int], tuple[list[Any], int]] = {}
        self._late_lines: set[int] = set()
        self._late_tests: dict[int, set[object]] = {}  # by loop, the values that its test has seen
        self.lines: set[int] = set()
        self.resized = ""

    def ending(self, function: Callable[..., Any], args: Sequence[Any], graded: str) -> str:
        """Why the call gives no result, if it gives none.

        ``graded`` is the name of the error that it should end in, or HANGS, or "" if it returns.
        """
        sys.settrace(lambda frame, *_: self._on_line if frame.f_code.co_filename == FILE else None)
        try:
            returned = function(*args)
        except (Endless, MemoryError):
            return self._stuck() if graded == HANGS else ""
        except RecursionError as error:
            line = own_frames(error)[-1].tb_lineno
            return (
                f"On this input, the calls at line {line} go deeper and deeper, and none returns."
            )
        except Exception as error:
            sys.settrace(None)
            return self._crash(error) if graded == type(error).__name__ else ""
        finally:
            sys.settrace(None)
        if isinstance(returned, tuple) and not returned and not graded:
            return "On this input it returns an empty tuple, which counts as no result."
        return self._nothing_returned() if returned is None and not graded else ""

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            line = frame.f_lineno
            self._steps += 1
            self.lines.add(line)
            loop = self._loops.get(line)
            if isinstance(loop, ast.For):
                self._note_pass(frame, loop)
            if self._steps > _STEPS - _LAST_STEPS:
                self._late_lines.add(line)
                if isinstance(loop, ast.While):
                    self._late_tests.setdefault(line, set()).add(self._tested(frame, loop))
            if self._steps > _STEPS:
                raise Endless
            self._previous[frame] = line
        return self._on_line

    def _tested(self, frame: FrameType, loop: ast.While) -> object:
        """Equal from one pass to the next only if all that the loop's test names is unchanged."""
        with suppress(Exception):
            names = sorted(names_in(loop.test) - {"len"})
            return pickle.dumps([frame.f_locals[name] for name in names]) if names else self._steps
        return self._steps

    def _note_pass(self, frame: FrameType, loop: ast.For) -> None:
        match loop.iter:
            case ast.Name(name) | ast.Call(ast.Name("enumerate"), [ast.Name(name)]):
                result = "so the loop can skip items or meet new ones"
            case ast.Call(ast.Name("range"), [*_, ast.Call(ast.Name("len"), [ast.Name(name)])]):
                result = "but the loop still counts to its old length"
            case _:
                return
        place = frame, loop.lineno
        if not _holds(loop, self._previous.get(frame, 0)):  # the loop is starting
            items = frame.f_locals.get(name)
            self._gone_through[place] = (items, len(items)) if isinstance(items, list) else ([], 0)
        items, length = self._gone_through.get(place, ([], 0))
        if len(items) != length:
            change = "shrinks" if len(items) < length else "grows"
            self.resized = self.resized or (
                f"On this input, `{name}` {change} inside the loop at line {loop.lineno}, {result}."
            )

    def _stuck(self) -> str:
        for line, loop in sorted(self._loops.items(), reverse=True):
            if self._late_lines and all(_holds(loop, each) for each in self._late_lines):
                words = f"On this input, the loop at line {line} still runs after {_STEPS:,} steps"
                if isinstance(loop, ast.While) and len(self._late_tests.get(line, ())) == 1:
                    test = quoted(ast.unparse(loop.test))
                    return f"{words}, and its passes no longer change anything in {test}."
                return f"{words}."
        return ""

    def _nothing_returned(self) -> str:
        line = next(iter(self._previous.values()), 0)
        there = [each for each in self._nodes if isinstance(each, ast.stmt) and each.lineno == line]
        if any(isinstance(each, ast.Return) and _holds(each, line) for each in self._nodes):
            # After `if ...: return` on one line, there is no telling whether it did return.
            return f"On this input, line {line} returns None." if len(there) < 2 else ""
        if line in self._loops:
            return (
                f"On this input the loop at line {line} runs out, and no `return` comes after it."
            )
        return f"On this input it ends after line {line}, without reaching a `return`."

    def _crash(self, error: Exception) -> str:
        for trace in own_frames(error)[-1:]:
            frame, line = trace.tb_frame, trace.tb_lineno
            place = next(islice(frame.f_code.co_positions(), trace.tb_lasti // 2, None))
            for node in (each for each in self._nodes if _place(each) == place):
                if isinstance(node, ast.Name):
                    return self._unset(node) if isinstance(error, UnboundLocalError) else ""
                values = list(dict.fromkeys(_values(_operands(node), frame)))[:3]
                code = quoted(ast.unparse(node).partition("\n")[0])
                if values and not isinstance(node, ast.Expr):
                    return (
                        f"On this input, line {line} stops at {code}, where {' and '.join(values)}."
                    )
        return ""

    def _unset(self, use: ast.Name) -> str:
        words = f"On this input, line {use.lineno} uses `{use.id}` before any line has set it"
        for line, loop in self._loops.items():
            if line in self.lines and loop.body[0].lineno not in self.lines:
                names = (node for node in ast.walk(loop) if isinstance(node, ast.Name))
                if any(n.id == use.id and isinstance(n.ctx, ast.Store) for n in names):
                    return f"{words}: the loop at line {line} makes no pass."
        return f"{words}."


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _place(node: ast.AST) -> tuple[int | None, ...]:
    fields = "lineno", "end_lineno", "col_offset", "end_col_offset"
    return tuple(getattr(node, field, None) for field in fields)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.For(iter=items):
            return [items]
        case ast.If(test) | ast.While(test):
            return _operands(test)
        case ast.Call(ast.Attribute(base), args):
            return [base, *args]
        case ast.Call(function, args):
            return [function, *args]
        case ast.Assign(value=value):
            return [value]
    return [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]


def _values(operands: Sequence[ast.expr], frame: FrameType) -> Iterator[str]:
    """What each operand is. Only those are worked out again that can change nothing."""
    for operand in operands:
        calls = (each.func for each in ast.walk(operand) if isinstance(each, ast.Call))
        if not names_in(operand) or any(getattr(each, "id", "") != "len" for each in calls):
            continue
        text = ast.unparse(operand)
        with suppress(Exception):
            value = eval(text, frame.f_globals, frame.f_locals)
            if not (callable(value) or isinstance(value, type(sys))):
                yield f"{quoted(text)} is {_described(value)}"


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.generic):
        value = value.item()
    kind, text = type(value).__name__, reprlib.repr(value)
    if isinstance(value, list | tuple | str | dict | set | range):
        if not value:
            return f"an empty {kind}"
        if len(text) > _SHORT or "..." in text:
            return f"a {kind} of length {len(value)}"
    elif not isinstance(value, int | float):
        return "None" if value is None else f"of type {kind}"
    return f"the {kind} {text}"
