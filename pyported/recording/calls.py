"""Log the calls that code makes to chosen functions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files

from pyported.runners import Call, Failure, Job, Outcome, Program, Runner, read_outcome
from pyported.syntax import octave
from pyported.values import Value
from pyported.values.expect import expect_array

MAX_CALLS = 16  # for each function
MAX_BYTES = 20_000_000

_WRAPPER = """\
function varargout = {name}(varargin)
  wanted = __recorded_calls__("wanted", "{name}", varargin);
  varargout = {{}};
  [varargout{{1:nargout}}] = {original}(varargin{{:}});
  if wanted
    __recorded_calls__("keep", "{name}", varargin, varargout);
  end
end
"""


@dataclass(frozen=True)
class RecordedCall:
    args: tuple[Value, ...]
    values: tuple[Value, ...]
    # From Python, for each argument, the words that apply: none, list, integer, rank0 .. rank2.
    forms: tuple[str, ...] = ()

    @property
    def nargout(self) -> int:
        """How many outputs the caller took. A call as a statement takes the first, if any."""
        return len(self.values)


@dataclass(frozen=True)
class DriverLog:
    """A sample of the calls that a script or function made, in the order in which they returned."""

    calls: Mapping[str, Sequence[RecordedCall]]  # by function
    failure: Failure | None = None  # what ended the driver early; the calls before it are kept
    values: tuple[Value, ...] = ()  # what the driver itself returned


def record_calls(
    runner: Runner,
    files: Mapping[str, bytes],
    job: Job,
    names: Iterable[str],
    seconds: float = math.inf,
) -> list[DriverLog]:
    """For each call of an Octave job, the calls that it makes to the functions ``names``.

    Once it has run for ``seconds``, its next such call ends it with an error.
    """
    calls = [Call((seconds, job.function, call.nargout, *call.args), 2) for call in job.calls]
    program = Program("octave", _with_logging(files, names))
    [outcomes] = runner.run(program, [Job("__run_recorded__", calls, job.seconds)])
    return [read_log(outcome, job.seconds) for outcome in outcomes]


def read_log(outcome: Outcome, seconds: float) -> DriverLog:
    """From ``__run_recorded__.m`` or ``run_driver.py``, in a job that was allowed ``seconds``."""
    if not outcome.returned:
        return DriverLog({}, outcome.error or Failure(f"it ran for over {seconds:g} seconds"))
    entries, record = outcome.values
    calls: dict[str, list[RecordedCall]] = {}
    for entry in expect_array(entries).flat:
        name, *cells = entry.flat  # the arguments, the results and, from Python, the forms
        calls.setdefault(name, []).append(RecordedCall(*(tuple(cell.flat) for cell in cells)))
    ending = read_outcome(record)
    return DriverLog(calls, ending.error, ending.values)


def sandboxed_file(name: str) -> bytes:
    return package_files("pyported.recording").joinpath("sandboxed", name).read_bytes()


def _with_logging(files: Mapping[str, bytes], names: Iterable[str]) -> dict[str, bytes]:
    """``files`` with a logging wrapper in the place of each ``name.m``."""
    log = sandboxed_file("__recorded_calls__.m")
    log = log.replace(b"MAX_CALLS", b"%d" % MAX_CALLS).replace(b"MAX_BYTES", b"%d" % MAX_BYTES)
    wrapped = {**files, "__recorded_calls__.m": log}
    wrapped["__run_recorded__.m"] = sandboxed_file("__run_recorded__.m")
    for name in names:
        original = f"__recorded_{name}__"
        wrapped[f"{original}.m"] = renamed(files[f"{name}.m"], original)
        wrapped[f"{name}.m"] = _WRAPPER.format(name=name, original=original).encode()
    return wrapped


def renamed(source: bytes, name: str) -> bytes:
    """A function file with its main function called ``name``. Its other bytes do not change."""
    return octave.renamed(source.decode("latin-1"), name).encode("latin-1")
