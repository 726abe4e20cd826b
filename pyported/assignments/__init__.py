"""Assignments: the classes that describe one, and the built-in course."""

from pyported.assignments.model import Assignment, Case, Function, Mistake, Part
from pyported.values import Handle, Row

__all__ = ["Assignment", "Case", "Function", "Handle", "Mistake", "Part", "Row"]
