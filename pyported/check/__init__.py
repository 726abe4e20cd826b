"""Compare, diagnose and score one submission."""

from pyported.check.checker import Checker
from pyported.check.submission import Submission

__all__ = ["Checker", "Submission"]
