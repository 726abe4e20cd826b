"""Run a function or a script, and note all that it does.

``octave`` and ``python`` are a pair. Each has an observer, and each gives the same record,
``model.Observation``: outputs, variables, printed text, plotted data and any error.

``OctaveObserver`` works from outside, through a ``Runner``. ``PythonObserver`` runs code in its
own process, so it is used inside the sandbox, or by tests on their own code. The sandbox has only
``model``, ``snapshot`` and ``python``, which must therefore not import ``runners``.
"""
