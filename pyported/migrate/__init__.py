"""Translate Octave code to Python, and test the translation against the original.

``project`` migrates a whole source. Start with ``pipeline``, which states the algorithm for one
folder. The stages are:

- ``sources`` finds the files, and what each of them calls.
- ``trace`` runs the original with probes, to learn the type and shape of each value.
- ``translate`` writes the Python.
- ``verify`` runs both languages on many inputs, and gives each file its verdict.
- ``output`` makes the modules, their tests, the starter files and the report.

``port_pipeline`` runs the same stages on Python that somebody else wrote.

``harness`` runs one translation and compares it with Octave's recorded run, both in the sandbox and
in the generated tests. ``kinds`` is the type system, which ``trace`` and ``translate`` share.
"""

HELPERS = "octave_helpers"  # the module that the translations of a folder share
HELPERS_FILE = f"{HELPERS}.py"
