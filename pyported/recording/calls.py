"""Log the calls that code makes to chosen functions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files as package_files
from typing import Literal

from pyported.runners import Call, Failure, Job, Outcome, Program, Runner, read_outcome
from pyported.syntax import octave
from pyported.values import Value
from pyported.values.expect import expect_array, expect_struct

MAX_CALLS = 16  # for each function, of those that a driver does not make itself
MAX_REPEATS = 5000  # for each function, of those that a driver's loops make
MAX_BYTES = 20_000_000
_OUT_OF_TIME = "pyported:enough"  # the identifier with which __recorded_calls__.m stops a driver

_WRAPPER = """\
function varargout = {name}(varargin)
  wanted = __recorded_calls__("enter", "{name}", varargin);
  varargout = {{}};
  try
    [varargout{{1:nargout}}] = {original}(varargin{{:}});
  catch problem
    __recorded_calls__("raise", "{name}", varargin, problem);
    rethrow(problem);
  end
  if wanted
    __recorded_calls__("return", "{name}", varargin, varargout);
  else
    __recorded_calls__("return");
  end
end
"""


@dataclass(frozen=True)
class RecordedCall:
    args: tuple[Value, ...]
    values: tuple[Value, ...]
    # The same text for the calls that one place in a driver makes. Empty for an inner call.
    site: str = ""
    ending: Literal["returned", "caught", "uncaught"] = "returned"  # by the driver, if it raised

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
    counts: Mapping[str, int] = field(default_factory=dict)  # of a driver's own calls, kept or not


def record_calls(
    runner: Runner,
    files: Mapping[str, bytes],
    job: Job,
    names: Iterable[str],
    seconds: float = math.inf,
    is_driver: bool = False,
) -> list[DriverLog]:
    """For each call of an Octave job, the calls that it makes to the functions ``names``.

    Once it has run for ``seconds``, its next such call ends it with an error. A driver's outermost
    calls are not sampled, and those that raise an error are kept too.
    """
    settings = (seconds, is_driver, job.function)
    calls = [Call((*settings, call.nargout, *call.args), 3) for call in job.calls]
    program = Program("octave", _with_logging(files, names))
    [outcomes] = runner.run(program, [Job("__run_recorded__", calls, job.seconds)])
    return [read_log(outcome, job.seconds) for outcome in outcomes]


def read_log(outcome: Outcome, seconds: float) -> DriverLog:
    """From ``__run_recorded__.m`` or ``run_driver.py``, in a job that was allowed ``seconds``."""
    if not outcome.returned:
        late = Failure(f"it ran for over {seconds:g} seconds", _OUT_OF_TIME)
        return DriverLog({}, outcome.error or late)
    entries, counts, record = outcome.values
    calls: dict[str, list[RecordedCall]] = {}
    for entry in expect_array(entries).flat:
        name, args, values, site, ending = entry.flat
        call = RecordedCall(tuple(args.flat), tuple(values.flat), site, ending)
        calls.setdefault(name, []).append(call)
    end = read_outcome(record)
    made = {name: int(expect_array(n).item()) for name, n in expect_struct(counts).items()}
    return DriverLog(calls, end.error, end.values, made)


def is_out_of_time(failure: Failure) -> bool:
    """Whether this failure of an Octave driver says only that it was too slow."""
    return failure.identifier == _OUT_OF_TIME


def sandboxed_file(name: str) -> bytes:
    return package_files("pyported.recording").joinpath("sandboxed", name).read_bytes()


def _with_logging(files: Mapping[str, bytes], names: Iterable[str]) -> dict[str, bytes]:
    """``files`` with a logging wrapper in the place of each ``name.m``."""
    log = sandboxed_file("__recorded_calls__.m")
    limits = {b"MAX_CALLS": MAX_CALLS, b"MAX_REPEATS": MAX_REPEATS, b"MAX_BYTES": MAX_BYTES}
    for word, limit in limits.items():
        log = log.replace(word, b"%d" % limit)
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
