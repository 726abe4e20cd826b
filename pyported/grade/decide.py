"""From graded work and the grader's overrides to the class's results."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from pyported.assignments import Assignment
from pyported.grade.class_store import Work
from pyported.grade.directory import Directory
from pyported.grade.overrides import Overrides, apply_overrides
from pyported.grade.questions import with_questions
from pyported.lms.download import layout_of
from pyported.lms.gradebook import Gradebook, with_status
from pyported.lms.model import HandIn, name_words
from pyported.report.class_results import (
    OVERRIDES,
    Attention,
    ClassResults,
    Decision,
    StudentResult,
    file_names,
    mistake_key,
)


def as_in_gradebook(works: Sequence[Work], book: Gradebook | None) -> list[HandIn]:
    """Each work's hand-in, with the gradebook's name and status for it."""
    hand_ins = [replace(work.hand_in, remarks=work.remarks) for work in works]
    return list(map(with_status, hand_ins, book.match(hand_ins))) if book else hand_ins


def absentees(works: Sequence[Work], book: Gradebook | None) -> list[Work]:
    """Empty work for those in the gradebook who handed in nothing, so that they can be graded."""
    if not book:
        return []
    matches = book.match([work.hand_in for work in works])
    present = {member.row for match in matches for member in match.members}
    hand_ins = [
        HandIn(each.known_as, each.name, (), each.keys, layout=layout_of(book.system))
        for each in book.roster.members
        if each.row not in present
    ]
    stems = file_names([(each.name, each.id) for each in hand_ins], [work.stem for work in works])
    return [
        Work(hand_in, stem, "", doubts=("nothing was handed in",))
        for hand_in, stem in zip(hand_ins, stems, strict=True)
    ]


def student_results(
    works: Sequence[Work],
    book: Gradebook | None,
    directory: Directory,
    max_score: float,
    reused: Container[str],
) -> list[StudentResult]:
    students = [
        StudentResult(
            hand_in.id,
            hand_in.name,
            work.stem,
            work.result,
            late=hand_in.late,
            submitted=hand_in.submitted,
            doubts=work.doubts,
            remarks=hand_in.remarks,
            reused=work.stem in reused,
            max_score=max_score,
            handle=directory.handle(work.stem, hand_in.id),
        )
        for work, hand_in in zip(works, as_in_gradebook(works, book), strict=True)
    ]
    return with_questions(students)


def decide(
    graded: ClassResults,
    assignment: Assignment,
    overrides: Overrides,
    before: Mapping[str, int],
    changed: Container[Decision],
) -> ClassResults:
    """Apply the overrides, and list what still needs a person.

    ``before`` holds the rows of the last run, and ``changed`` those whose work is no longer the
    same. Raises InputError for a new row whose mistake is not known.
    """
    students, unused = apply_overrides(graded.students, overrides)
    remarks, news = list(graded.remarks), list(graded.news)
    for row in unused:
        if signature(row) not in before and not _is_listed(row, assignment):
            raise overrides.error(row, _unknown_mistake(row, students))
        remarks.append(f"Row {row.row} of {OVERRIDES} changes nothing: nobody made that mistake.")
    subjects = {_subject(signature(row)) for row in overrides.rows}
    if gone := len(set(map(_subject, before)) - subjects):
        news.append(f"{OVERRIDES} has lost {gone} of the last run's rows, which no longer count.")
    attention = []
    for student in students:
        attention += [Attention(student, doubt) for doubt in student.doubts]
        attention += [
            Attention(
                student,
                f"the work has changed since row {row.row} of {OVERRIDES}, which still counts; "
                "edit its score or comment to confirm it, or delete it",
            )
            for row in student.decisions
            if row in changed
        ]
    return replace(
        graded,
        students=students,
        attention=attention,
        remarks=remarks,
        news=news,
        decisions=overrides.rows,
    )


def revisions_decided(
    overrides: Overrides, before: Mapping[str, int], earlier: Sequence[Work], now: Sequence[Work]
) -> tuple[dict[str, int], set[Decision]]:
    """Which revision of its student's work each row is about, and the rows that are out of date.

    A new row is about the work that the grader could see: that of the last run.
    """
    current = {work.stem: len(work.earlier) for work in now}
    seen = current | {work.stem: len(work.earlier) for work in earlier}
    decided, changed = {}, set()
    for row in overrides.rows:
        revision = before.get(signature(row), seen.get(row.student, -1))
        decided[signature(row)] = revision
        if row.student and revision != current.get(row.student, -1):
            changed.add(row)
    return decided, changed


def signature(row: Decision) -> str:
    """Equal for rows that say the same, wherever they stand in the file."""
    return json.dumps([row.subject, row.score, row.comment])


def namesakes(students: Sequence[StudentResult]) -> Iterator[Attention]:
    counts = Counter(name_words(student.name) for student in students)
    anonymous = len(counts) == 1 and len(students) > 2
    for student in students:
        if (count := counts[name_words(student.name)]) > 1 and not anonymous:
            yield Attention(student, f"{count} students have this name: enter their grades by id")


def _subject(row_signature: str) -> tuple[str, ...]:
    return tuple(json.loads(row_signature)[0])


def _is_listed(row: Decision, assignment: Assignment) -> bool:
    """Whether the assignment knows the mistake, which a late student may yet make."""
    return any(
        row.mistake in map(mistake_key, [mistake.id, *mistake.id.split("+")])
        for function in assignment.functions
        if not row.part or row.part in [part.name for part in function.parts]
        for mistake in function.mistakes
    )


def _unknown_mistake(row: Decision, students: Sequence[StudentResult]) -> str:
    made = {
        cause
        for student in students
        for part, causes in student.causes().items()
        for cause in causes[:1]
        if row.part in (part, "")
    }
    where = f" in {row.part!r}" if row.part else ""
    return (
        f"{row.mistake!r} is no mistake{where}; the class made {', '.join(sorted(made)) or 'none'}"
    )
