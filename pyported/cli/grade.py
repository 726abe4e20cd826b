"""``pyported grade``"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from pyported import api
from pyported.cli import options
from pyported.lms.download import SYSTEMS


@click.command()
@click.argument("source", type=click.Path(exists=True), required=False)
@click.option("-a", "--assignment", required=True, help="ex1..ex8, or an assignment's folder.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(),
    metavar="DIR",
    help="Where grades, feedback and the report go.",
)
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False),
    help="Your LMS's export. The file to upload goes to DIR.  [default: DIR's last]",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column, if it is not plain which.")
@click.option(
    "--out-of",
    type=click.FloatRange(min=0, min_open=True, max=api.MOST_POINTS),
    metavar="POINTS",
    help="Scale the gradebook's grades to this.  [default: the column's maximum]",
)
@click.option("--replace-grades", is_flag=True, help="Replace grades that the column already has.")
@click.option(
    "--lms", type=click.Choice(list(SYSTEMS)), help="SOURCE's layout.  [default: recognised]"
)
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Workers to run.  [default: one a core]"
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="Draw the cases from this seed.  [default: DIR's, else one no student can know]",
)
@click.option(
    "--strict/--no-strict",
    default=None,
    help="Let edge cases cost points.  [default: as DIR was graded, else no]",
)
@click.option("--student", metavar="ID", help="Grade again only this student, and show the result.")
@options.octave_option
@options.trusted_option
@options.json_option
def command(as_json: bool, **arguments: Any) -> None:
    """Grade a class, from the LMS download to the gradebook.

    SOURCE is the bulk download of Canvas, Moodle, Blackboard, Brightspace or Gradescope, zipped or
    not, or a folder for each student. DIR keeps the class: a late batch joins it, and only what has
    changed is graded again. Your own decisions go in DIR/overrides.csv; to apply them, run the same
    command, with or without SOURCE. The exit status is 1 if anything needs a person.
    """
    try:
        with _progress_bar() as progress:
            graded = api.grade(**arguments, progress=progress)
    except KeyboardInterrupt:
        click.echo("\nStopped. Run the same command to go on from here.", err=True)
        sys.exit(130)
    options.print_record(graded, as_json)
    sys.exit(1 if graded.needs_person else 0)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        "Grading", *columns, console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
