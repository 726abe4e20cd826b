"""Grade a live class with assignments that ``init`` drafted, with no edit.

    python -m benchmarks.live_class DATA.zip [TASK...] [--every N] [--keep DIR]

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

from pyported.api import grade
from pyported.authoring.draft import DraftRequest, draft_assignment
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


def measure(work: Path) -> tuple[Counter[tuple[str, str]], int]:
    """How many attempts of each label ended in each way, and how many questions were asked."""
    solutions = work / "solutions"
    with Runner() as runner:
        draft_assignment(runner, DraftRequest(solutions, work / "hw", [solutions / "driver.py"]))
    graded = grade(work / "class", work / "hw", work / "grades", lms="folders", jobs=1)
    endings: Counter[tuple[str, str]] = Counter()
    for student in graded.students:
        ending = "full" if student.machine_score == student.max_score else "lost"
        if ending == "lost" and student.status != "graded":
            ending = "held"
        endings[student.id.partition("-")[0], ending] += 1
    return endings, len({each.id for student in graded.students for each in student.questions})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth attempt")
    parser.add_argument("--keep", type=Path, help="leave the drafts and the grades in this folder")
    args = parser.parse_args()
    print("| Task | Right | lose points | held | Wrong | pass | held | Questions |")
    print("|---|---|---|---|---|---|---|---|")
    with zipfile.ZipFile(args.data) as data, tempfile.TemporaryDirectory() as scratch:
        for task in args.tasks:
            work = (args.keep or Path(scratch)) / task
            write_task(data, task, args.every, work)
            endings, questions = measure(work)
            right, wrong = (
                [endings[label, ending] for ending in ("full", "lost", "held")]
                for label in LABELS.values()
            )
            row = [task, sum(right), *right[1:], sum(wrong), wrong[0], wrong[2], questions]
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
