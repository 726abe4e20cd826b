"""Pack a class as each LMS would. A class maps each student's number to their files."""

from tests.lms.archives import zipped


def name_of(number):
    return f"Student {number:03}"


def _flat(files):
    """Where an LMS takes no folders, a student with folders hands in a zip."""
    return {"work.zip": zipped(files)} if any("/" in name for name in files) else files


def folders(students):
    return {
        f"class/{number}/{name}": data
        for number, files in students.items()
        for name, data in files.items()
    }


def canvas(students):
    return {
        f"student{number:03}_{number}_{90000 + 100 * number + index}_{name}": data
        for number, files in students.items()
        for index, (name, data) in enumerate(_flat(files).items())
    }


def moodle(students):
    return {
        f"{name_of(number)}_{number}_assignsubmission_file_/{name}": data
        for number, files in students.items()
        for name, data in files.items()
    }


def receipt(name, username, files, comment="There are no student comments for this assignment."):
    listed = "".join(f"\tOriginal filename: {a}\r\n\tFilename: {b}\r\n\r\n" for a, b in files)
    return (
        f"Name: {name} ({username})\r\nAssignment: Home_work 2\r\n"
        "Date Submitted: Monday, March 3, 2025 4:05:09 PM EST\r\nCurrent Grade: Needs Grading\r\n"
        f"\r\nComments:\r\n{comment}\r\n\r\nFiles:\r\n{listed or 'No files were attached.'}"
    ).encode()


def blackboard(students):
    packed = {}
    for number, files in students.items():
        stem = f"Home_work 2_{number}_attempt_2025-03-03-16-05-09"
        flat = _flat(files)
        packed |= {f"{stem}_{name}": data for name, data in flat.items()}
        pairs = [(name, f"{stem}_{name}") for name in flat]
        packed[f"{stem}.txt"] = receipt(name_of(number), number, pairs)
    return packed


def brightspace(students):
    return {"index.html": b""} | {
        f"{number}-5150 - {name_of(number)} - Dec 5, 2024 1149 AM/{name}": data
        for number, files in students.items()
        for name, data in files.items()
    }


def gradescope(students):
    metadata = "---\n" + "".join(
        f"submission_{7000 + number}:\n  :submitters:\n  - :name: {name_of(number)}\n"
        f"    :sid: '{number}'\n  :created_at: 2024-01-31 09:30:00.123456000 Z\n"
        for number in students
    )
    return {"assignment_9_export/submission_metadata.yml": metadata.encode()} | {
        f"assignment_9_export/submission_{7000 + number}/{name}": data
        for number, files in students.items()
        for name, data in files.items()
    }


LAYOUTS = {
    layout.__name__: layout
    for layout in (folders, canvas, moodle, blackboard, brightspace, gradescope)
}
