"""Learn the shapes and types in Octave code by running it with probes."""

from pyported.migrate.trace.instrument import Instrumented
from pyported.migrate.trace.model import Source, Trace
from pyported.migrate.trace.running import trace_jobs, traced_job

__all__ = ["Instrumented", "Source", "Trace", "trace_jobs", "traced_job"]
