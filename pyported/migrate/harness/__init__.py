"""Run translated code and compare what it does with what Octave did.

``pyported.observe`` does the observing. This package adds what only a translation needs: replaying
Octave's random numbers and optima, judging, and storing runs as tests.

The sandbox holds a copy of it. The generated tests use it too, outside the sandbox, through
``pyported.migrate.harness.recorded``.
"""
