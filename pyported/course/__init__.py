"""The built-in course, ex1..ex8, and the names by which a user asks for an assignment.

Only ``pyported.api`` and the commands import this package. All other code is given a folder or an
Assignment, and treats the built-in ones as it treats any other.
"""

from pyported.course.names import BUILT_IN, find_assignment, open_assignment, spell_folder

__all__ = ["BUILT_IN", "find_assignment", "open_assignment", "spell_folder"]
