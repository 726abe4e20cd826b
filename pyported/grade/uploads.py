"""What goes back to the LMS: the gradebook with its comments, and the zip of feedback."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pyported.lms import blackboard, brightspace, canvas, moodle
from pyported.lms.download import SYSTEMS
from pyported.lms.feedback_zip import UPLOAD_PLACES, pack_feedback
from pyported.lms.gradebook import Grade, Gradebook
from pyported.lms.model import HandIn
from pyported.report.class_results import (
    FEEDBACK,
    FEEDBACK_ZIP,
    Absentee,
    Attention,
    ClassResults,
    Upload,
)
from pyported.report.wording import counted, some

_GRADEBOOK_PLACES = {
    canvas.TITLE: "Grades, Import",
    moodle.TITLE: "Upload grading worksheet, among the assignment's grading actions",
    blackboard.TITLE: "Grade Center, Work Offline, Upload",
    brightspace.TITLE: "Grades, Import, which shows them to the students at once",
}


def with_gradebook(
    graded: ClassResults, hand_ins: Sequence[HandIn], book: Gradebook, name: str, overwrite: bool
) -> tuple[ClassResults, bytes]:
    """The class with what the gradebook has to say, and the contents of the file ``name``."""
    students = graded.students
    grades = [None if each.score is None else Grade(each.score, each.feedback) for each in students]
    filled = book.fill(hand_ins, grades, graded.max_score, replace=overwrite)
    problems = [Attention(students[place], problem) for place, problem in filled.problems]
    problems += [
        Attention(
            student,
            "the LMS has this work as a draft; a row in overrides.csv confirms or changes its "
            "grade",
        )
        for student, match in zip(students, book.match(hand_ins), strict=True)
        if match.sure
        and match.members[0].draft
        and not any(row.student for row in student.decisions)
    ]
    scale = (
        "as percentages"
        if book.column.percentage
        else f"out of {book.maximum or graded.max_score:g}"
    )
    summary = f"{filled.written} written to the column {book.column.title!r}, {scale}"
    summary += f"; {filled.repeated} were there already" if filled.repeated else ""
    uploads = []
    if book.system.TITLE in _GRADEBOOK_PLACES and filled.written + filled.repeated:
        what = counted(filled.written + filled.repeated, "grade")
        what += f" and {counted(filled.comments, 'comment')}" if filled.comments else ""
        uploads = [
            Upload(name, what, f"{book.system.TITLE}: {_GRADEBOOK_PLACES[book.system.TITLE]}")
        ]
    with_book = replace(
        graded,
        attention=[*graded.attention, *problems],
        obstacles=[*graded.obstacles, *filter(None, [filled.obstacle])],
        absent=[Absentee(member.known_as, member.name) for member in filled.absent],
        gradebook=graded.output / name,
        gradebook_summary=summary,
        uploads=[*graded.uploads, *uploads],
    )
    return with_book, filled.contents


def with_feedback_zip(
    graded: ClassResults, hand_ins: Sequence[HandIn], book: Gradebook | None
) -> tuple[ClassResults, bytes | None]:
    """The class with a word on its feedback, and the zip if its LMS takes one."""
    layout = main_layout(hand_ins)
    if layout == "moodle" and not (book and book.system is moodle):
        remark = (
            f"For {FEEDBACK_ZIP}, give Moodle's grading worksheet with --gradebook: only it says "
            "who is in a group."
        )
        return replace(graded, remarks=[*graded.remarks, remark]), None
    if layout == "blackboard" and not book:
        remark = "Blackboard takes feedback in its gradebook: give your export with --gradebook."
        return replace(graded, remarks=[*graded.remarks, remark]), None
    if layout not in UPLOAD_PLACES:
        return graded, None
    texts = ["" if each.score is None else each.feedback for each in graded.students]
    packed = pack_feedback(layout, hand_ins, texts, book)
    title = SYSTEMS[layout].TITLE
    if packed.left_out:
        names = some([graded.students[place].label for place in packed.left_out])
        remark = f"{title} has no place for the feedback of {names}: hand it back from {FEEDBACK}/."
        graded = replace(graded, remarks=[*graded.remarks, remark])
    if not packed.count:
        return graded, None
    upload = Upload(
        FEEDBACK_ZIP, counted(packed.count, "file"), f"{title}: {UPLOAD_PLACES[layout]}"
    )
    with_zip = replace(
        graded, feedback_zip=graded.output / FEEDBACK_ZIP, uploads=[*graded.uploads, upload]
    )
    return with_zip, packed.contents


def main_layout(hand_ins: Sequence[HandIn]) -> str:
    """The class's LMS. Work in plain folders may have joined it."""
    counts = Counter(each.layout for each in hand_ins if each.layout != "folders")
    return max(counts, key=counts.__getitem__, default="folders")
