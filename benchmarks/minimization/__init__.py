"""Minimization problems, each written once in Python and once in Octave (problem_costs.m)."""
