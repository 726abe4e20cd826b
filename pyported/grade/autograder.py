"""What runs inside Gradescope's container: one submission in, ``results.json`` out."""

import json
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyported.assignments import Course, load_assignment
from pyported.check import Submission
from pyported.errors import AssignmentError, InputError, PyportedError
from pyported.files.text import printable
from pyported.files.tree import read_tree
from pyported.grade.practice import check_secretly
from pyported.grade.review import doubts_about
from pyported.report.terminal import part_details
from pyported.results import Result
from pyported.runners import Runner, limits

STUDENT_UID = 61_000  # belongs to no account, and so owns no file
_PRIVATE = 0o700
_CONTAINER_MEMORY = 768 * limits.MIB  # Gradescope's default
_OWN_MEMORY = 256 * limits.MIB  # for this process, the libraries and the server
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def main(root: Path) -> None:
    """Grade ``root/submission`` into ``root/results``.

    If pyported fails, no results are written, and Gradescope reports an autograder error.
    """
    started = time.monotonic()
    results = root / "results"
    results.mkdir(exist_ok=True)
    # Where the container has no Landlock, only file modes keep the student's code out.
    for folder in root, root / "source", results:
        folder.chmod(_PRIVATE)
    (results / "results.json").unlink(missing_ok=True)
    document = _grade(root) | {
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "execution_time": round(time.monotonic() - started),
    }
    (results / "results.json").write_text(json.dumps(document, indent=2, allow_nan=False))


def _grade(root: Path) -> dict[str, Any]:
    config = json.loads((root / "source/config.json").read_bytes())
    assignment = load_assignment(root / "source" / config["assignment"])
    if "course" in config:
        assignment = replace(assignment, course=Course(**config["course"]))
    with Runner(user=STUDENT_UID, memory=_students_memory()) as runner:
        try:
            tree = read_tree(root / "submission")
            submission = Submission(files=tree.files)
            result = check_secretly(
                assignment, runner, submission, config["seed"], config["strict"]
            )
        except AssignmentError:
            raise
        except InputError as error:
            return {"score": 0, "output": f"Not graded: {error}. Mend this and hand in again."}
    notes = [note.message for note in result.notes]
    return {
        "score": result.score,
        "output": "\n".join(dict.fromkeys([*doubts_about(result, tree), *tree.problems, *notes])),
        "tests": _tests(result),
    }


def _students_memory() -> int:
    """What the container can spare, so that greedy code gets an error and is not killed."""
    total = _CONTAINER_MEMORY
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            limit = int(Path(path).read_text())
            if limit < 2**60:  # the older file says "no limit" with a huge number
                total = limit
    return min(limits.MEMORY, max(total - _OWN_MEMORY, total // 2))


def _tests(result: Result) -> list[dict[str, Any]]:
    return [
        {
            "number": str(number),
            "name": part.name,
            "score": part.score,
            "max_score": part.max_score,
            "status": "passed" if part.status == "pass" else "failed",
            "output": "\n".join(map(printable, part_details(part))),
        }
        for number, part in enumerate(result.parts, start=1)
    ]


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except PyportedError as failure:
        sys.exit(f"Error: {failure}")
