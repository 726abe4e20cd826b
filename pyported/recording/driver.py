"""Run a driver in the sandbox and record its calls to chosen functions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyported.recording.calls import (
    MAX_CALLS,
    DriverLog,
    read_log,
    record_calls,
    renamed,
    sandboxed_file,
)
from pyported.runners import SCRIPT, Call, Job, Program, Runner
from pyported.values import Handle, Value
from pyported.values.expect import expect_struct, expect_text

SECONDS = 20.0

# The driver's own name may be one that Octave cannot call, such as "my demo.m".
_CALLABLE_NAME = "__driver__"


def record_driver(
    runner: Runner, program: Program, driver: str, names: Sequence[str], seconds: float = SECONDS
) -> DriverLog:
    """The calls that ``driver``, one of the program's files, makes to the functions ``names``.

    After ``seconds``, its next such call ends it. A failure gives the line in the driver itself.
    """
    limit = 2 * seconds  # for a driver that makes no further call
    if program.language == "octave":
        path = f"{_CALLABLE_NAME}.m"
        files = {**program.files, path: renamed(program.files[driver], _CALLABLE_NAME)}
        [log] = record_calls(runner, files, Job(_CALLABLE_NAME, [SCRIPT], limit), names, seconds)
    else:
        path = driver
        files = {**program.files, "__run_driver__.py": sandboxed_file("run_driver.py")}
        call = Call((driver, list(names), seconds, MAX_CALLS), nargout=2)
        job = Job("__run_driver__.py:run_driver", [call], limit)
        [[outcome]] = runner.run(Program("python", files), [job])
        log = read_log(outcome, limit)
        calls = {
            name: [replace(call, args=tuple(map(_as_handle, call.args))) for call in made]
            for name, made in log.calls.items()
        }
        log = replace(log, calls=calls)
    lines = [line for file, line in log.failure.stack if file == path] if log.failure else []
    if log.failure and lines:
        return replace(log, failure=replace(log.failure, file=driver, line=lines[0]))
    return log


def _as_handle(value: Value) -> Value:
    """Octave's binary format has no place for a handle's Python text, so it came as a struct."""
    if not isinstance(value, Mapping) or "handle_text" not in value:
        return value
    captured = expect_struct(value["handle_captured"])
    text = expect_text(value["handle_text"])
    return Handle("", text, {name: _as_handle(item) for name, item in captured.items()})
