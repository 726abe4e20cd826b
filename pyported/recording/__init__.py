"""Record the calls that a driver makes, and make fresh cases like them."""

from pyported.recording.calls import RecordedCall, read_log, wrap
from pyported.recording.fresh import fresh

__all__ = ["RecordedCall", "fresh", "read_log", "wrap"]
