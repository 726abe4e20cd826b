"""Run a driver in the sandbox and record its calls to chosen functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyported.recording.calls import (
    MAX_CALLS,
    RecordedCall,
    read_log,
    renamed,
    sandboxed_file,
    wrap,
)
from pyported.runners import Call, Failure, Job, Program, Runner
from pyported.values import Handle, Value

SECONDS = 20.0


@dataclass(frozen=True)
class Recording:
    calls: Mapping[str, Sequence[RecordedCall]]
    failure: Failure | None = None  # what ended the driver early; the calls before it are kept


def record_driver(
    runner: Runner, program: Program, driver: str, names: Sequence[str], seconds: float = SECONDS
) -> Recording:
    """``driver`` is one of the program's files. After ``seconds``, its next call ends it."""
    args: tuple[Value, ...]
    if program.language == "octave":
        files = wrap(program.files, names)
        files["__driver__.m"] = renamed(program.files[driver], "__driver__")
        files["__run_driver__.m"] = sandboxed_file("__run_driver__.m")
        function, args = "__run_driver__", (seconds,)
    else:
        files = {**program.files, "__run_driver__.py": sandboxed_file("run_driver.py")}
        function, args = "__run_driver__.py:run_driver", (driver, list(names), seconds, MAX_CALLS)
    job = Job(function, [Call(args, nargout=2)], 2 * seconds)
    [[outcome]] = runner.run(Program(program.language, files), [job])
    if not outcome.returned:
        return Recording({}, outcome.error or Failure(f"it ran for over {job.seconds:g} seconds"))
    log, ending = outcome.values
    calls = read_log(log) if program.language == "octave" else _read_python_log(log)
    if not ending.size:
        return Recording(calls)
    message, identifier, line = ending.flat
    return Recording(calls, Failure(message, identifier, driver, int(line.item())))


def _read_python_log(log: Mapping[str, Value]) -> dict[str, list[RecordedCall]]:
    calls: dict[str, list[RecordedCall]] = {}
    for call in log.values():
        args = tuple(map(_with_handles, call["args"].values()))
        recorded = RecordedCall(args, tuple(call["values"].values()), tuple(call["forms"].values()))
        calls.setdefault(call["name"], []).append(recorded)
    return calls


def _with_handles(value: Value) -> Value:
    if not isinstance(value, Mapping) or "handle_text" not in value:
        return value
    captured = {name: _with_handles(item) for name, item in value["handle_captured"].items()}
    return Handle("", value["handle_text"], captured)
