"""Record the calls that a driver makes, and store them as cases."""

from pyported.recording.calls import DriverLog, RecordedCall, record_calls
from pyported.recording.driver import record_driver
from pyported.recording.stored import stored_cases

__all__ = [
    "DriverLog",
    "RecordedCall",
    "record_calls",
    "record_driver",
    "stored_cases",
]
