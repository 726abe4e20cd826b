"""The classes that describe an assignment, and how one is loaded from its folder."""

from pyported.assignments.cases import draw_cases
from pyported.assignments.loading import OCTAVE_REF, load_assignment
from pyported.assignments.model import Assignment, Case, Course, Function, Mistake, Part
from pyported.values import Handle, Row

__all__ = [
    "OCTAVE_REF",
    "Assignment",
    "Case",
    "Course",
    "Function",
    "Handle",
    "Mistake",
    "Part",
    "Row",
    "draw_cases",
    "load_assignment",
]
