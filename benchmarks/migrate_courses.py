"""Measure ``pyported migrate`` on whole courses, with no driver of ours.

    python -m benchmarks.migrate_courses CORPUS... [--files N] [--skip N] [--command PATH]
                                         [--keep FILE] [--again] [--further] [--list]

Each CORPUS is a folder of repositories. From each repository it takes the N files whose paths have
the lowest SHA-256, after any that ``--skip`` passes over, and migrates each on its own. All code
runs in the sandbox, and submit.m never.

A script runs in Octave if it ends there without an error. A function, or a script that asks for
input, counts as running unless it or a file that it calls cannot be parsed, uses a name that Octave
lacks, or reads a file that is missing.

``--further`` also tries each verified function on two more rounds of new inputs.

It prints totals only. ``--list`` also names each file that fell short.
"""

import argparse
import hashlib
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.migrate import NO_OUTPUT, further_differences, share
from pyported.errors import InputError
from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.migrate.project import migrate_source
from pyported.migrate.sources import Folder, find_folders, free_names
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.runners import SCRIPT, Call, Job, Program, Runner
from pyported.syntax import tree

SCRIPT_SECONDS = 10
COMMAND_SECONDS = 1200
READERS = {"load", "imread", "xlsread", "csvread", "dlmread", "audioread", "fileread", "importdata"}
ALWAYS_DEFINED = {"varargin", "varargout", "nargin", "nargout", "ans"}
UNKNOWN_NAMES = b"""function unknown = unknown_names (varargin)
  cellfun (@nargin, strsplit (varargin{1})(2:end));  % which parses these function files
  unknown = ! all (cellfun (@(name__) exist (name__), varargin(2:end)));
end
"""
# The first pattern that matches a status and its reason names the obstacle.
OBSTACLES = {
    "the command failed": r"^failed",
    "a construct is not translated": r"^refused|not translated|could not be translated",
    "Python raises an error": r"^differs.*Python stops",
    "Python gives another result": r"^differs",
    "no input was found": r"no call of it|no input|original fails|asks for input",
    "a line never ran": r"never ran",
    "it calls a file that is not verified": r"it calls",
    "too few fresh inputs": r"too few",
    "there is nothing to compare": r"nothing that can be compared|skeleton",
    "rounding decides the result": r"rounding",
    "the dialect matters": r"--dialect",
    "other": "",
}


def drawn_files(repository: Path, count: int) -> list[Path]:
    def digest(path: Path) -> bytes:
        return hashlib.sha256(bytes(path.relative_to(repository))).digest()

    def is_uploader(path: Path) -> bool:
        is_library = path.parent.name == "lib" and (path.parents[1] / "submit.m").exists()
        return is_library or path.name.lower().startswith("submit")

    files = (path for path in repository.rglob("*.m") if path.is_file())
    own = (path for path in files if not is_uploader(path) and not path.name.startswith("."))
    return sorted(own, key=digest)[:count]


def runs_in_octave(runner: Runner, path: Path) -> dict:
    try:
        [folder] = find_folders(path, NO_OUTPUT)
    except InputError:
        return {"runs": False, "script": False}
    [name] = [name for name, (file, _) in folder.originals.items() if file == path.name]
    row = {"script": folder.is_script(name)}
    involved = folder.with_callees([name])
    if involved & folder.unreadable.keys():
        return row | {"runs": False}
    if folder.is_script(name):
        [run] = OctaveRunner(runner, folder, ()).observe(name, [SCRIPT], SCRIPT_SECONDS)
        if "asks for input" not in run.observed.error:
            return row | {"runs": not run.observed.error}
    return row | {"runs": not lacks_something(runner, folder, involved)}


def lacks_something(runner: Runner, folder: Folder, involved: set[str]) -> bool:
    """Whether Octave rejects one of these files or a name in it, or one reads a missing file."""
    names, loads = set(), False
    for source in (folder.sources[name] for name in involved):
        names |= free_names(source) - variables(source.tree)
        for reader, file in literal_reads(source.tree):
            loads |= reader == "load"
            if not any(Path(path).stem == Path(file).stem for path in folder.data):
                return True
    names -= {*folder.originals, *ALWAYS_DEFINED}
    if loads:  # a loaded file defines names of its own
        names.clear()
    files = {source.path: source.text.encode() for source in map(folder.sources.get, involved)}
    functions = "".join(f" {name}" for name in involved if not folder.is_script(name))
    program = Program("octave", files | {"unknown_names.m": UNKNOWN_NAMES})
    [[outcome]] = runner.run(program, [Job("unknown_names", [Call((functions, *names))])])
    return not outcome.returned or bool(outcome.values[0])


def variables(file: tree.File) -> set[str | None]:
    found = set()
    for node in tree.walk(file):
        match node:
            case tree.Assign(targets) | tree.AssignExpression(targets):
                found |= set(map(tree.root_name, targets))
            case tree.Try(_, name):
                found.add(name)
    return found


def literal_reads(file: tree.File) -> Iterator[tuple[str, str]]:
    for node in tree.walk(file):
        match node:
            case tree.Index(tree.Name(name), (tree.String(path), *_)) if name in READERS:
                yield name, path
            case tree.Command("load", (path, *_)):
                yield "load", path


def migrated(runner: Runner, path: Path, command: str | None) -> dict:
    """The file's entry in the JSON of ``migrate``."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "python")
        try:
            if command:
                options = ["-o", output, "--seconds", str(SCRIPT_SECONDS), "--json"]
                done = subprocess.run(
                    [command, "migrate", path, *options],
                    capture_output=True,
                    timeout=COMMAND_SECONDS,
                    cwd=scratch,
                )
                report = json.loads(done.stdout)
            else:
                settings = MigrationSettings(seconds=SCRIPT_SECONDS)
                report = migrate_source(runner, path, output, settings, lambda step: None).to_json()
            entries = report["functions"] + report["scripts"]
            [entry] = [entry for entry in entries if Path(entry["source"]).name == path.name]
        except Exception as error:  # a crash counts against the product, and the run goes on
            return {"status": "failed", "reason": repr(error), "helpers": [], "input": None}
    return {key: entry[key] for key in ("status", "reason", "helpers", "input")}


def migrated_and_tried_further(runner: Runner, path: Path) -> dict:
    settings = MigrationSettings(seconds=SCRIPT_SECONDS)
    [folder] = settings.project(runner, path, NO_OUTPUT).folders
    pipeline = Pipeline(runner, folder, settings)
    [item] = [item for item in pipeline.migrate().files if item.file_name == path.name]
    status, reason = item.verdict.status, item.verdict.reason
    row = {"status": status, "reason": reason, "helpers": item.helpers, "input": item.verdict.input}
    if status == "verified":
        row["further"] = further_differences(pipeline).get(item.name, "")
    return row


class Results:
    """Each result by its key, kept in a file as it arrives."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.known = dict(map(json.loads, lines))

    def add(self, key: str, result: dict) -> None:
        self.known[key] = result
        if self._path:
            with self._path.open("a") as file:
                print(json.dumps([key, result]), file=file)


def measured(options) -> Iterator[dict]:
    results = Results(options.keep)
    repositories = [path for corpus in options.corpus for path in sorted(corpus.iterdir())]
    count = options.skip + options.files
    drawn = [drawn_files(path, count)[options.skip :] for path in repositories if path.is_dir()]
    # Each repository's first file comes first, so that a run that is cut short is a fair sample.
    paths = [files[rank] for rank in range(options.files) for files in drawn if rank < len(files)]
    with Runner(one_source=True) as runner:
        for path in map(Path.resolve, paths):
            in_octave, key = f"octave {path}", f"{options.command or 'this'} {path}"
            if in_octave not in results.known:
                results.add(in_octave, runs_in_octave(runner, path))
            row = results.known[in_octave] | {"path": path}
            if row["runs"]:
                known = results.known.get(key)
                is_due = not known or (options.again and known["status"] != "verified")
                if options.further and not row["script"]:
                    if is_due or (known["status"] == "verified" and "further" not in known):
                        results.add(key, migrated_and_tried_further(runner, path))
                elif is_due:
                    results.add(key, migrated(runner, path, options.command))
                row |= results.known[key]
            yield row


def obstacle(row: dict) -> str:
    text = f"{row['status']}: {row['reason']}"
    return next(name for name, pattern in OBSTACLES.items() if re.search(pattern, text))


def figures(rows: list[dict]) -> Iterator[tuple[str, str]]:
    running = [row for row in rows if row["runs"]]
    verified = [row for row in running if row["status"] == "verified"]
    yield "Files that run in Octave, of those drawn", share(running, rows)
    yield "Verified", share(verified, running)
    for label, is_script in (("scripts", True), ("functions", False)):
        part, whole = (
            [r for r in some if r["script"] == is_script] for some in (verified, running)
        )
        yield f"Verified {label}", share(part, whole)
    plain = [row for row in verified if not row["helpers"]]
    yield "Verified files that import nothing from pyported.compat", share(plain, verified)
    if tried := [row for row in verified if "further" in row]:
        silent = [row for row in tried if row["further"]]
        yield "Verified functions that silently differ on further inputs", share(silent, tried)
    obstacles = Counter(obstacle(row) for row in running if row["status"] != "verified")
    for name, count in obstacles.most_common():
        yield f"First obstacle: {name}", str(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path, nargs="+", help="a folder of repositories")
    parser.add_argument("--files", type=int, default=5, help="from each repository")
    parser.add_argument("--skip", type=int, default=0, help="the first of each repository")
    parser.add_argument("--command", help="another checkout's pyported; by default this code")
    parser.add_argument("--keep", type=Path, help="store each result here, and resume from it")
    parser.add_argument("--again", action="store_true", help="redo kept files that fell short")
    parser.add_argument("--further", action="store_true", help="try to break verified functions")
    parser.add_argument("--list", action="store_true", help="name the files that fell short")
    options = parser.parse_args()
    if options.further and options.command:
        parser.error("--further measures only this code")
    rows = list(measured(options))
    print("| Measure | Result |\n|---|---|")
    for label, value in figures(rows):
        print(f"| {label} | {value} |")
    short = [row for row in rows if options.list and row["runs"] and row["status"] != "verified"]
    for row in sorted(short, key=obstacle):
        print(f"{obstacle(row)}: {row['path']}: {row['status']}: {row['reason']}")
    for row in (row for row in rows if options.list and row.get("further")):
        print(f"silently different: {row['path']}: {row['further']}")


if __name__ == "__main__":
    main()
