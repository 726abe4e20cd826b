"""Settle whether an instructor's solutions and drivers are MATLAB or Octave, where it matters."""

from collections.abc import Callable, Hashable, Mapping

from pyported.authoring.driver_calls import DriverCalls
from pyported.recording.calls import is_out_of_time
from pyported.runners.matlab.choice import DialectChoice, Results, choose_dialect
from pyported.values import Value


def dialect_of(
    ran: DriverCalls, rerun: Callable[[Mapping[str, bytes]], DriverCalls]
) -> DialectChoice | None:
    """What the files have to declare, if anything. ``rerun`` is given the files that change.

    Raises InputError if the drivers' calls give different results in two dialects.
    """
    return choose_dialect(ran.program.files, _results(ran), lambda files: _results(rerun(files)))


def _results(ran: DriverCalls) -> Results:
    failed = (driver for driver, failure in ran.stops.items() if not is_out_of_time(failure))
    results: dict[Hashable, Value] = dict.fromkeys(failed)
    for name, calls in ran.calls.items():
        for number, call in enumerate(calls):
            results[name, number] = list(call.values) if call.ending == "returned" else None
    return results
