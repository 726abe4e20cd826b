"""Run the original in sandboxed Octave and note all that it does."""

from pyported.migrate.verify.observe.octave_runner import Original, Run

__all__ = ["Original", "Run"]
