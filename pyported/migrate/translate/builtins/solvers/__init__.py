"""Differential equations, zeros, minima and integrals, by SciPy.

SciPy takes other steps than Octave, so the answers agree only to the solver's tolerance.
`pyported.migrate.harness.solutions` compares them at that.
"""
