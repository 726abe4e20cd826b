"""Run a driver in the sandbox and record its calls to chosen functions."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyported.recording.calls import (
    MAX_BYTES,
    MAX_CALLS,
    MAX_REPEATS,
    DriverLog,
    read_log,
    record_calls,
    renamed,
    sandboxed_file,
)
from pyported.runners import SCRIPT, Call, Job, Program, Runner
from pyported.syntax import parse, tree
from pyported.syntax.python import parse_python
from pyported.values import Handle

SECONDS = 20.0

# The driver's own name may be one that Octave cannot call, such as "my demo.m".
_CALLABLE_NAME = "__driver__"


def record_driver(
    runner: Runner, program: Program, driver: str, names: Sequence[str], seconds: float = SECONDS
) -> DriverLog:
    """The calls that ``driver``, one of the program's files, makes to the functions ``names``.

    It goes on after one of them raises an error. After ``seconds``, its next such call ends it.
    A failure gives the line in the driver itself. Python's arguments keep their exact types.
    """
    limit = 2 * seconds  # for a driver that makes no further call
    if program.language == "octave":
        path = f"{_CALLABLE_NAME}.m"
        text = _going_on_after_errors(program.files[driver].decode(), driver)
        files = {**program.files, path: renamed(text.encode(), _CALLABLE_NAME)}
        job = Job(_CALLABLE_NAME, [SCRIPT], limit)
        [log] = record_calls(runner, files, job, names, seconds, is_driver=True)
    else:
        path = driver
        parse_python(program.files[driver].decode(), driver)  # so that an error has its line
        files = {**program.files, "__run_driver__.py": sandboxed_file("run_driver.py")}
        call = Call((driver, list(names), seconds, (MAX_CALLS, MAX_REPEATS, MAX_BYTES)), 3)
        job = Job("__run_driver__.py:run_driver", [call], limit)
        [[outcome]] = runner.run(Program("python", files), [job])
        log = read_log(outcome, limit)
        calls = {
            name: [replace(call, args=tuple(map(_untagged, call.args))) for call in made]
            for name, made in log.calls.items()
        }
        log = replace(log, calls=calls)
    lines = [line for file, line in log.failure.stack if file == path] if log.failure else []
    if log.failure and lines:
        return replace(log, failure=replace(log.failure, file=driver, line=lines[0]))
    return log


def _going_on_after_errors(text: str, driver: str) -> str:
    """The driver with a ``try`` around each simple statement."""
    file = parse(text, driver)
    for statement in reversed(file.body if file.is_script else file.functions[0].body):
        if isinstance(statement, tree.ExpressionStatement | tree.Assign):
            start, end = statement.span.start, statement.span.end
            handler = 'catch __problem__; __recorded_calls__("uncaught", __problem__); end;'
            text = f"{text[:start]}try, {text[start:end].rstrip(',;')}; {handler}{text[end:]}"
    return text


def _untagged(tagged: Any) -> Any:
    """The Python value that ``run_driver.py`` wrote as a tag and its contents."""
    tag, *contents = tagged.flat
    match tag, contents:
        case "literal", [text]:
            return ast.literal_eval(text)
        case "array", [array, shape, dtype]:
            exact = array.astype(dtype).reshape(_untagged(shape))
            return exact if exact.ndim else exact[()]
        case "sparse", [matrix]:
            return matrix
        case "handle", [text, captured]:
            return Handle("", text, {name: _untagged(item) for name, item in captured.items()})
        case "range", [*limits]:
            return range(*map(_untagged, limits))
    kinds: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict}
    return kinds[tag](map(_untagged, contents))
