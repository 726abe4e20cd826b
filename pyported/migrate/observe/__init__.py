"""Run the original in sandboxed Octave and note all that it does."""

from pyported.migrate.observe.original import Original, Run

__all__ = ["Original", "Run"]
