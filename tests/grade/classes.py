"""A one-function assignment and small classes for it, which grade quickly."""

import csv
import json

from tests.lms.archives import write_folder

ASSIGNMENT = """\
from pyported.assignments import Assignment, Case, Function, Mistake, Part

def cases(rng):
    return [Case(rng.normal(size=size)) for size in (2, 3, 5)]

assignment = Assignment(
    format=1,
    name="hw",
    functions=[
        Function(
            "y = twice(x)",
            cases,
            [Part("Twice", {points})],
            mistakes=[Mistake("squared", "You square it.", lambda x: x**2)],
            seconds={seconds},
        )
    ],
)
"""
SECRET = "x + x; % the reference's own way"


def write_assignment(folder, points=10, seconds=5):
    return write_folder(
        folder,
        {
            "assignment.py": ASSIGNMENT.format(points=points, seconds=seconds),
            "solutions/twice.m": f"function y = twice(x)\ny = {SECRET}\nend\n",
            "solutions/twice.py": "def twice(x):\n    return x + x\n",
        },
    )


def octave(body):
    return f"function y = twice(x)\n{body}\nend\n"


def python(expression):
    return f"def twice(x):\n    return {expression}\n"


RIGHT, WRONG = octave("y = 2 * x;"), octave("y = x .^ 2;")


def grades(output):
    with (output / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"] or row["name"]: row for row in csv.DictReader(file)}


def stored(output):
    """The whole records of results in the store."""
    path = output / ".pyported/results.jsonl"
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if '"key"' in line and line.endswith("}}\n")]


def snapshot(output):
    """Every file that a grader sees in the output folder."""
    files = (path for path in output.rglob("*") if path.is_file() and ".pyported" not in path.parts)
    return {path.relative_to(output).as_posix(): path.read_bytes() for path in files}


def scores(output):
    return {student: row["score"] for student, row in grades(output).items()}
