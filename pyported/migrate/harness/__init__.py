"""Run translated code and compare what it does with what Octave did.

This package is copied into the sandbox under another name, so it imports its own modules
relatively. The generated tests use it too, through ``pyported.migrate.harness.recorded``.
"""
