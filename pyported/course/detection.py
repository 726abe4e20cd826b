"""Work out which built-in exercise a submission answers."""

from pyported.assignments.model import SUBMIT_SCRIPTS
from pyported.check import Submission
from pyported.check.checker import find_copies
from pyported.check.course_folders import CourseFolders
from pyported.check.embedded_code import EmbeddedCode
from pyported.check.python_files import PythonFiles
from pyported.check.submission import by_place
from pyported.course.outline import COURSE
from pyported.files.entries import matches


def exercises_answered(submission: Submission) -> list[str]:
    """The exercises with two functions in one folder or, if there is no such exercise, with one."""
    folders = CourseFolders(COURSE)
    files = EmbeddedCode(submission.files, folders.every_function).files
    copies = find_copies(files, PythonFiles(files), folders.every_function)
    places = by_place(copy for copy in copies if not matches(copy.path, SUBMIT_SCRIPTS)).values()
    counts = {
        exercise: max((folders.answer_count(exercise, place.keys()) for place in places), default=0)
        for exercise in COURSE.functions
    }
    needed = 2 if max(counts.values()) >= 2 else 1
    return [exercise for exercise, count in counts.items() if count >= needed]
