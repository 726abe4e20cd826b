"""Measure ``pyported migrate`` on a folder of repositories.

    python -m benchmarks.migrate CORPUS [REPOSITORY]... [--measure functions drivers others time]
                                 [--peer VENV] [--data FOLDER] [--keep FILE] [--list]

A repository with exercises of the machine-learning course is measured on its graded functions and
its drivers; any other on the functions that its scripts call. All code runs in the sandbox.
``--keep`` stores each result, so that a run can be resumed. ``--list`` names what fell short.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.migration.peer import right_in_peer
from benchmarks.migration.published import PUBLISHED, figures_shown, printed_by, python_files
from pyported.check import Checker, Submission
from pyported.course import BUILT_IN, open_assignment
from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.migrate.sources import Folder, find_folders
from pyported.runners import Runner

MEASURES = ("functions", "drivers", "others", "time")
NO_OUTPUT = Path("/nonexistent")
SCRIPT_SECONDS = 200


def exercise_folders(repository: Path) -> dict[str, Path]:
    """The first folder of each exercise that holds most of its functions."""
    homes = sorted({path.parent for path in repository.rglob("*.m")})
    found = {}
    for name in BUILT_IN:
        files = [f"{function.name}.m" for function in open_assignment(name).functions]
        counts = {home: sum((home / file).exists() for file in files) for home in homes}
        if counts and max(counts.values()) > len(files) / 2:
            found[name] = max(counts, key=counts.get)
    return found


def narrowed(folder: Folder, names: list[str]) -> Folder:
    """Only these, and what they call."""
    names = [name for name in names if name in folder.wanted]
    wanted = {*names, *(callee for name in names for callee in folder.callees(name))}
    drivers = [name for name in folder.drivers if name in names]
    return replace(folder, wanted=sorted(wanted), drivers=drivers)


def further_differences(pipeline: Pipeline, rounds: int = 2) -> dict[str, str]:
    """Try the finished Python on new fresh and edge inputs and attacks: a test of the verdicts.

    An error in Python is no silent difference, so it does not count.
    """
    inputs = []
    for each in (pipeline.input_set[name] for name in pipeline.functions):
        for _ in range(rounds if each.returning else 0):
            each.attacks.clear()
            each.add_untraced()
            inputs += each.attacks
        inputs += each.kept
    comparisons = pipeline.comparer.compare(pipeline.translate(), inputs)
    silent = (each for each in comparisons if each.differs and not each.python.observed.error)
    return {each.input.function: f"{each.input.case.edge}: {each.difference}" for each in silent}


def function_rows(pipeline: Pipeline, migrated, names: list[str]) -> Iterator[dict]:
    further = further_differences(pipeline)
    for item in migrated.files:
        if item.name in names:
            verdict = item.verdict
            yield {
                "name": item.name,
                "status": verdict.status,
                "reason": verdict.reason,
                "runs": bool(pipeline.input_set[item.name].returning),
                "skeleton": verdict.is_skeleton,
                "helpers": list(item.helpers),
                "further": further.get(item.name, ""),
            }


def graded_functions(runner: Runner, home: Path, exercise: str, peer: Path | None) -> list[dict]:
    assignment = open_assignment(exercise)
    names = [function.name for function in assignment.functions]
    folder = find_folders(home, NO_OUTPUT, (), assignment, functions_only=True)[0]
    folder = narrowed(folder, [name for name in names if name not in folder.borrowed])
    pipeline = Pipeline(runner, folder, MigrationSettings(assignment))
    migrated = pipeline.migrate()
    rows = list(function_rows(pipeline, migrated, [n for n in names if n not in folder.borrowed]))

    checker = Checker(assignment, runner)
    octave = {item.file_name: item.octave.encode() for item in migrated.files}
    failed = [
        {part.function for part in checker.check(Submission(files)).parts if part.status != "pass"}
        for files in (octave, python_files(migrated))
    ]
    inputs = {row["name"]: pipeline.input_set[row["name"]].returning for row in rows}
    right = right_in_peer(peer, folder, inputs) if peer else ()
    for row in rows:
        row["marks"] = [row["name"] not in names for names in failed]
        row["peer"] = row["name"] in right
    return rows


def driver(runner: Runner, home: Path, name: str, data: Path | None) -> list[dict]:
    if not (home / f"{name}.m").exists():
        return []
    folder = narrowed(find_folders(home, NO_OUTPUT, [home / f"{name}.m"])[0], [name])
    supplied = {path.name: path.read_bytes() for path in data.iterdir()} if data else {}
    folder.data = supplied | folder.data
    pipeline = Pipeline(runner, folder, MigrationSettings(seconds=SCRIPT_SECONDS))
    migrated = pipeline.migrate()
    [item] = [item for item in migrated.files if item.name == name]
    octave = pipeline.scripts[name].run.observed
    row = {"name": name, "status": item.verdict.status, "reason": item.verdict.reason}
    row["runs"] = not octave.error
    if row["runs"]:
        printed = printed_by(runner, migrated, item.module, SCRIPT_SECONDS)
        wanted = figures_shown(name, "".join(octave.printed), item.octave)
        row["ends"] = printed is not None
        row["figures"] = len(wanted)
        row["lacks"] = sorted(wanted - figures_shown(name, printed or "", item.octave))
    return [row]


def other_functions(runner: Runner, repository: Path) -> list[dict]:
    rows = []
    for folder in find_folders(repository, NO_OUTPUT, functions_only=True):
        pipeline = Pipeline(runner, folder, MigrationSettings(seconds=20))
        migrated = pipeline.migrate()
        driven = [name for name in folder.wanted if not pipeline.input_set[name].is_guessed]
        rows += function_rows(pipeline, migrated, driven)
    return rows


def timing(home: Path, exercise: str) -> list[dict]:
    with tempfile.TemporaryDirectory() as output:
        command = ["-m", "pyported", "migrate", home, "-a", exercise, "--functions-only"]
        started = time.perf_counter()
        done = subprocess.run([sys.executable, *command, "-o", output], capture_output=True)
        seconds = time.perf_counter() - started
    return [{"name": exercise, "seconds": seconds}] if done.returncode < 2 else []


def tasks(runner: Runner, repository: Path, options) -> Iterator[tuple[str, str, object]]:
    homes = exercise_folders(repository)
    peer = options.peer and options.peer.absolute()
    if not homes and any(repository.rglob("*.m")):
        yield "others", "", lambda: other_functions(runner, repository)
    for exercise, home in homes.items():
        yield "functions", exercise, lambda h=home, e=exercise: graded_functions(runner, h, e, peer)
        yield "time", exercise, lambda h=home, e=exercise: timing(h, e)
        data = options.data / exercise if options.data else None
        for name in PUBLISHED:
            if name.startswith(exercise):
                yield "drivers", name, lambda h=home, n=name, d=data: driver(runner, h, n, d)


def measured(options) -> dict[str, list[dict]]:
    lines = options.keep.read_text().splitlines() if options.keep and options.keep.exists() else []
    known = {tuple(key): rows for key, rows in map(json.loads, lines)}
    names = options.repositories or sorted(path.name for path in options.corpus.iterdir())
    results = {measure: [] for measure in MEASURES}
    with Runner(one_source=True) as runner:
        for repository in names:
            for measure, part, run in tasks(runner, options.corpus / repository, options):
                key = measure, repository, part
                if measure not in options.measure or (options.only and part not in options.only):
                    continue
                if key not in known:
                    known[key] = run()
                    if options.keep:
                        with options.keep.open("a") as file:
                            print(json.dumps([key, known[key]]), file=file)
                results[measure] += [row | {"place": f"{repository} {part}"} for row in known[key]]
    return results


def share(part: list, whole: list) -> str:
    return f"{len(part)} of {len(whole)} ({len(part) / max(len(whole), 1):.0%})"


def function_figures(label: str, rows: list[dict]) -> Iterator[tuple[str, str]]:
    running = [row for row in rows if row["runs"]]
    solved = [row for row in running if not row["skeleton"]]
    verified = [row for row in solved if row["status"] == "verified"]
    yield (
        f"{label} that run in Octave, and skeletons among them",
        f"{len(running)}, {len(running) - len(solved)}",
    )
    yield "Verified, skeletons aside", share(verified, solved)
    yield "The rest", str(dict(Counter(row["status"] for row in solved if row not in verified)))
    yield "Verified and in plain NumPy", share([r for r in verified if not r["helpers"]], solved)
    yield (
        "Verified, but silently different on further inputs",
        str(sum(bool(r["further"]) for r in verified)),
    )
    if full := [row for row in verified if row.get("marks", [False])[0]]:
        yield (
            "Full marks in Python, of the verified with full marks in Octave",
            share([row for row in full if row["marks"][1]], full),
        )
    if right := [row for row in solved if row.get("peer")]:
        yield "mh-python right on 3 ordinary inputs", share(right, solved)
        yield "Verified / mh-python right", f"{len(verified) / len(right):.1f}"


def figures(results: dict[str, list[dict]]) -> Iterator[tuple[str, str]]:
    if results["functions"]:
        yield from function_figures("Graded functions", results["functions"])
    if results["others"]:
        yield from function_figures("Other courses' functions", results["others"])
    if running := [row for row in results["drivers"] if row["runs"]]:
        ending = [row for row in running if row["ends"]]
        yield (
            "Drivers that run to the end in Python, of those that do in Octave",
            share(ending, running),
        )
        yield (
            "And print every published value that Octave does",
            share([row for row in ending if not row["lacks"]], running),
        )
        yield "Published values looked for", str(sum(row["figures"] for row in running))
        yield "Drivers verified", share([r for r in running if r["status"] == "verified"], running)
    for exercise in sorted({row["name"] for row in results["time"]}):
        times = [row["seconds"] for row in results["time"] if row["name"] == exercise]
        yield (
            f"Seconds for {exercise}: median, most",
            f"{statistics.median(times):.1f}, {max(times):.1f}",
        )


def shortfalls(results: dict[str, list[dict]]) -> Iterator[str]:
    for row in (row for rows in results.values() for row in rows):
        if row.get("runs") and not row.get("skeleton"):
            faults = [row["reason"]] if row["status"] != "verified" else []
            faults += [f"further: {row['further']}"] if row.get("further") and not faults else []
            faults += ["loses marks"] if row.get("marks") == [True, False] and not faults else []
            faults += ["does not end"] if row.get("ends") is False else []
            faults += [f"lacks {row['lacks']}"] if row.get("lacks") else []
            if faults:
                yield f"{row['place']} {row['name']}: {row['status']}: {'; '.join(faults)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("repositories", nargs="*", help="folder names; by default all")
    parser.add_argument("--measure", nargs="+", choices=MEASURES, default=MEASURES)
    parser.add_argument("--only", nargs="+", help="exercises or drivers, such as ex2 ex2_reg")
    parser.add_argument("--peer", type=Path, help="a venv with mh-python, mat2py and psutil")
    parser.add_argument("--data", type=Path, help="ex1/ .. ex8/ with data that repositories lack")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    results = measured(options)
    print("| Measure | Result |\n|---|---|")
    for label, value in figures(results):
        print(f"| {label} | {value} |")
    if options.list:
        print("", *shortfalls(results), sep="\n")


if __name__ == "__main__":
    main()
