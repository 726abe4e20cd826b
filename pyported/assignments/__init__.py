"""Assignments: the classes that describe one, and the built-in course."""

from pyported.assignments.cases import draw_cases
from pyported.assignments.loading import BUILT_IN, OCTAVE_REF, load_assignment
from pyported.assignments.model import Assignment, Case, Function, Mistake, Part
from pyported.values import Handle, Row

__all__ = [
    "BUILT_IN",
    "OCTAVE_REF",
    "Assignment",
    "Case",
    "Function",
    "Handle",
    "Mistake",
    "Part",
    "Row",
    "draw_cases",
    "load_assignment",
]
