"""Grade a live class with assignments that ``init`` drafted, with no edit.

    python -m benchmarks.live_class DATA.zip [TASK...] [--every N] [--keep DIR] [--list]

DATA.zip is the data.zip of github.com/githubhuyang/refactory (Hu, Ahmed, Mechtaev, Leong and
Roychoudhury, ASE 2019): attempts at five Python tasks, labelled by the course's own tests. Each
task is drafted from its reference, with the course's test calls as the driver. The attempts run
only in the sandbox.
"""

import argparse
import ast
import tempfile
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from pyported.assignments import load_assignment
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.check import Checker, Submission
from pyported.files.tree import Tree
from pyported.grade.questions import with_questions
from pyported.grade.review import doubts_about
from pyported.report.class_results import StudentResult
from pyported.runners import Runner

TASKS = ["1", "2", "3", "4", "5"]
LABELS = {"correct": "right", "wrong": "wrong"}
SORTING_TASK = "4"  # its course marked a built-in sort as wrong, which no test call shows


def calls_a_sort(code: str) -> bool:
    with suppress(SyntaxError):
        called = (node.func for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
        return any(getattr(f, "id", getattr(f, "attr", "")) in ("sort", "sorted") for f in called)
    return False


def write_task(data: zipfile.ZipFile, task: str, every: int, work: Path) -> None:
    """Write solutions/ with its driver, and class/ with a folder for each attempt."""

    def texts(prefix: str) -> dict[str, str]:
        start = f"data/question_{task}/{prefix}"
        names = sorted(n for n in data.namelist() if n.startswith(start) and not n.endswith("/"))
        return {Path(name).stem: data.read(name).decode() for name in names}

    def write(path: str, text: str) -> None:
        (work / path).parent.mkdir(parents=True, exist_ok=True)
        (work / path).write_text(text)

    given = "".join(texts("code/global.py").values())  # the course ran this before every attempt
    write("solutions/reference.py", "\n".join([given, *texts("code/reference/").values()]))
    calls = [call.strip() for call in texts("ans/input").values()]
    write("solutions/driver.py", "\n".join(["from reference import *", *calls, ""]))
    for folder, label in LABELS.items():
        for name, code in list(texts(f"code/{folder}/").items())[::every]:
            if not (task == SORTING_TASK and calls_a_sort(code)):
                write(f"class/{label}-{name}/answer.py", f"{given}\n{code}")


def measure(work: Path) -> tuple[dict[str, str], int]:
    """Whether each attempt ended "full", "lost" or "held", and how many questions were asked.

    It takes the steps of ``grade`` that decide points. Repairs and pages would take far longer.
    """
    solutions, students = work / "solutions", []
    with Runner() as runner:
        draft_assignment(runner, DraftRequest(solutions, work / "hw", [solutions / "driver.py"]))
        checker = Checker(load_assignment(work / "hw"), runner)
        for folder in sorted((work / "class").iterdir()):
            tree = Tree({"answer.py": (folder / "answer.py").read_bytes()})
            result = checker.check(Submission(tree.files))
            doubts = tuple(doubts_about(result, tree))
            students.append(StudentResult(folder.name, "", "", result, doubts=doubts))
    students = with_questions(students)
    endings = {}
    for student in students:
        endings[student.id] = "held" if student.doubts else "lost"
        if student.machine_score == checker.assignment.max_score:
            endings[student.id] = "full"
    return endings, len({each.id for student in students for each in student.questions})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth attempt")
    parser.add_argument("--keep", type=Path, help="leave the drafts and attempts in this folder")
    parser.add_argument("--list", action="store_true", help="name those graded against their label")
    args = parser.parse_args()
    print("| Task | Right | lose points | held | Wrong | pass | held | Questions |")
    print("|---|---|---|---|---|---|---|---|")
    with zipfile.ZipFile(args.data) as data, tempfile.TemporaryDirectory() as scratch:
        for task in args.tasks:
            work = (args.keep or Path(scratch)) / task
            write_task(data, task, args.every, work)
            by_attempt, questions = measure(work)
            endings = Counter((name.partition("-")[0], end) for name, end in by_attempt.items())
            right, wrong = (
                [endings[label, ending] for ending in ("full", "lost", "held")]
                for label in LABELS.values()
            )
            row = [task, sum(right), *right[1:], sum(wrong), wrong[0], wrong[2], questions]
            print("|", " | ".join(map(str, row)), "|", flush=True)
            for name, ending in by_attempt.items() if args.list else ():
                if name.startswith("right") != (ending == "full"):
                    print(f"    {name}: {ending}")


if __name__ == "__main__":
    main()
