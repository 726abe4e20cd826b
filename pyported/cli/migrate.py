"""``pyported migrate``"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pyported.cli.options import json_option, octave_option, print_json, trusted_option
from pyported.files.text import printable

if TYPE_CHECKING:
    from pyported.migrate.model import MigratedFolder

_COLOURS = {"verified": "green", "differs": "red", "unchecked": "yellow", "refused": "red"}
_LONGEST_INPUT = 300


@click.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the Python, its tests and the report go.",
)
@click.option("-a", "--assignment", help="Take inputs from ex1..ex8, or an assignment's folder.")
@click.option(
    "--script",
    "scripts",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="DRIVER.m",
    help="Take inputs from this script's calls. Repeatable.  [default: the folder's scripts]",
)
@click.option(
    "--functions-only",
    is_flag=True,
    help="Leave out scripts and, with -a, what the assignment's functions do not need.",
)
@click.option("--notebook", is_flag=True, help="Write scripts as Jupyter notebooks.")
@click.option("--starter", is_flag=True, help="Also write the students' version, to DIR/starter.")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="TEXT",
    help="What to type when the code calls input. Repeat it for each call, in order.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=120,
    show_default=True,
    help="How long Octave may compute for one script.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Draw inputs from this seed.")
@octave_option
@trusted_option
@json_option
def command(
    source: Path,
    output: Path,
    assignment: str | None,
    scripts: tuple[Path, ...],
    functions_only: bool,
    notebook: bool,
    starter: bool,
    answers: tuple[str, ...],
    seconds: float,
    seed: int,
    octave: str | None,
    trusted: bool,
    as_json: bool,
) -> None:
    """Translate Octave code to NumPy, checked against Octave.

    SOURCE is a .m file, a folder or a zip. Each function and script ends as verified, differs,
    unchecked or refused. The exit status is 1 unless all are verified.
    """
    from pyported.runners import Runner

    with Runner(octave, trusted) as runner:
        # Both start while the rest is being imported.
        runner.start("octave")
        runner.start("python")
        from pyported.course import open_assignment
        from pyported.files.output_folder import OutputFolder
        from pyported.migrate.output import REPORT, output_files, planned
        from pyported.migrate.pipeline import Session, Settings
        from pyported.migrate.sources import find_folders

        loaded = open_assignment(assignment) if assignment else None
        settings = Settings(loaded, seed, seconds, answers)
        found = find_folders(source, output, scripts, loaded, functions_only)
        with OutputFolder(output) as target, _status_line() as progress:
            target.check(
                [REPORT, *(name for folder in found for name in planned(folder, notebook))]
            )
            folders = [Session(runner, folder, settings, progress).migrate() for folder in found]
            version = runner.version("octave")
            files = output_files(folders, source.resolve().name, version, notebook, starter)
            target.check(files.keys() - {f.place + path for f in found for path in f.data})
            for name, contents in files.items():
                target.write(name, contents)
    if as_json:
        print_json(_document(folders, output, notebook, version))
    else:
        _print_summary(folders, output / REPORT)
    statuses = {item.verdict.status for folder in folders for item in folder.files}
    sys.exit(0 if statuses <= {"verified"} else 1)


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading") as status:
        yield lambda step: status.update(Text(step))


def _document(
    folders: Sequence["MigratedFolder"], output: Path, notebook: bool, octave: str
) -> dict[str, object]:
    from pyported.migrate.output import REPORT, file_of

    lists: dict[str, list[object]] = {"functions": [], "scripts": []}
    for folder in folders:
        for item in folder.files:
            verdict = item.verdict
            entry = {
                "name": item.name,
                "status": verdict.status,
                "file": str(output / file_of(folder, item, notebook)),
                "source": folder.place + item.file_name,
                "reason": verdict.reason,
                "inputs": verdict.inputs,
                "input": verdict.input or None,
                "line": verdict.line or None,
                "helpers": list(item.helpers),
                "notes": [note._asdict() for note in verdict.notes],
            }
            lists["scripts" if item.is_script else "functions"].append(entry)
    return {"format": 1, **lists, "report": str(output / REPORT), "octave": octave}


def _print_summary(folders: Sequence["MigratedFolder"], report: Path) -> None:
    items = [
        (folder.place + item.name, item.verdict) for folder in folders for item in folder.files
    ]
    width = max(len(name) for name, _ in items)
    for name, verdict in items:
        status = click.style(f"{verdict.status:9}", fg=_COLOURS[verdict.status])
        click.echo(f"{status}  {name:{width}}  {printable(verdict.reason)}")
        details = [f"note: {note.message}" for note in verdict.notes]
        if verdict.input:
            is_short = len(verdict.input) <= _LONGEST_INPUT
            details.insert(0, f"input: {verdict.input if is_short else 'see the report'}")
        for detail in details:
            click.secho(f"{'':13}{printable(detail)}", dim=True)
    counts = Counter[str](verdict.status for _, verdict in items)
    totals = ", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status])
    click.echo(f"\n{totals}. Side by side: {report}")
