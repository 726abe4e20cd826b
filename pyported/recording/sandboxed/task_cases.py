"""Turn a Python driver's use of a task into calls of a plain function, which the log then keeps.

This file is copied into the sandbox, with one ``__case_NAME__`` added at its end for each task.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

from pyported.observe.python import replaced
from pyported.observe.python.task import Keyboard, run_script, without_own_inputs
from pyported.observe.task import TYPED, Task

_pending: list[Callable[[], Any]] = []
_results: list[Any] = []


def perform() -> None:
    """What each ``__case_NAME__`` does."""
    _results.append(_pending.pop()())


def script(name: str, task: Task, original: str, variables: dict[str, Any]) -> None:
    """Run a script with the driver's ``variables``, and add its own to them."""
    if missing := [each for each in task.inputs + (TYPED,) * task.typed if each not in variables]:
        raise NameError(f"set {missing[0]} before {name}.py is run")
    path = Path(__file__).with_name(original)
    given = {each: variables[each] for each in task.inputs}
    args = [*given.values(), *[list(variables.get(TYPED, ()))] * task.typed]
    body = list(without_own_inputs(ast.parse(path.read_bytes()).body, set(given)))
    made = _as_case(name, task, args, [], lambda: run_script(body, path, given, vars(builtins)))
    for each, value in made.items():
        if not each.startswith("__"):
            variables[each] = _watched(value, name, task, args) if each in task.outputs else value


def function(name: str, task: Task, original: Callable[..., Any]) -> Callable[..., Any]:
    """The function, as the driver is to call it."""
    is_running = False

    @wraps(original)
    def call(*own: Any) -> Any:
        nonlocal is_running
        if is_running:
            return original(*own)
        caller = sys._getframe(1)
        typed = (caller.f_globals | caller.f_locals).get(TYPED, ())
        args = [*own, *[list(typed)] * task.typed]
        is_running = True
        try:
            returned = _as_case(name, task, args, [], lambda: original(*own))
        finally:
            is_running = False
        if isinstance(returned, tuple):
            return tuple(_watched(value, name, task, args) for value in returned)
        return _watched(returned, name, task, args)

    return call


def _as_case(
    name: str, task: Task, args: Sequence[Any], calls: list[Any], action: Callable[[], Any]
) -> Any:
    _pending.append(action)
    with replaced(builtins, "input", Keyboard(args[-1] if task.typed else ())):
        globals()[f"__case_{name}__"](*args, *[calls] * task.handle_calls)
    return _results.pop()


def _watched(value: Any, name: str, task: Task, args: Sequence[Any]) -> Any:
    if not (task.handle_calls and callable(value)):
        return value
    history: list[Any] = []

    def called(*call: Any) -> Any:
        # A function may keep state, so a case holds all its calls so far.
        result = _as_case(name, task, args, [*history, list(call)], lambda: value(*call))
        history.append(list(call))
        return result

    return called
