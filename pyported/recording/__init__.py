"""Record the calls that a driver makes, and store them as cases."""

from pyported.recording.calls import RecordedCall, read_log, wrap
from pyported.recording.driver import Recording, record_driver
from pyported.recording.stored import stored_cases

__all__ = [
    "RecordedCall",
    "Recording",
    "read_log",
    "record_driver",
    "stored_cases",
    "wrap",
]
