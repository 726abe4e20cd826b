"""``pyported grade``"""

import statistics
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from pyported.cli.options import (
    json_option,
    octave_option,
    print_json,
    strict_option,
    trusted_option,
)
from pyported.course import find_assignment
from pyported.files.text import printable
from pyported.lms.download import SYSTEMS
from pyported.report.class_results import Roll, Row
from pyported.results import to_json

_LISTED = 20


@click.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("-a", "--assignment", required=True, help="ex1..ex8, or an assignment's folder.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where grades, feedback and the report go.",
)
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your LMS's export. A filled-in copy goes to DIR.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column, if it is not plain which.")
@click.option(
    "--out-of",
    type=click.FloatRange(min=0, min_open=True, max=1e6),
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
@strict_option
@octave_option
@trusted_option
@json_option
def command(
    source: Path,
    assignment: str,
    output: Path,
    gradebook: Path | None,
    column: str | None,
    out_of: float | None,
    replace_grades: bool,
    lms: str | None,
    jobs: int | None,
    seed: int | None,
    strict: bool,
    octave: str | None,
    trusted: bool,
    as_json: bool,
) -> None:
    """Grade a class, from the LMS download to the gradebook.

    SOURCE is the bulk download of Canvas, Moodle, Blackboard, Brightspace or Gradescope, zipped or
    not, or a folder for each student. Run the same command again to resume, or to grade what has
    changed. The exit status is 1 if anything needs a person.
    """
    from pyported.grade.run import GradebookRequest, grade_class
    from pyported.grade.worker import Settings

    if (column or out_of or replace_grades) and not gradebook:
        raise click.UsageError("--column, --out-of and --replace-grades need --gradebook")
    request = GradebookRequest(gradebook, column, out_of, replace_grades) if gradebook else None
    settings = Settings(str(find_assignment(assignment)), seed, strict, octave, trusted)
    try:
        with _progress_bar() as progress:
            roll = grade_class(
                source, output, settings, jobs=jobs, lms=lms, gradebook=request, progress=progress
            )
    except KeyboardInterrupt:
        click.echo("\nStopped. Run the same command to go on from here.", err=True)
        sys.exit(130)
    if as_json:
        print_json(_document(roll))
    else:
        _print_summary(roll, output, request.output if request else "")
    sys.exit(1 if roll.attention or roll.unattributed else 0)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        "Grading", *columns, console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_summary(roll: Roll, output: Path, gradebook: str) -> None:
    items = [f"{item.row.label}, {item.row.status}: {item.message}" for item in roll.attention]
    items += [f"{path} belongs to no student" for path in roll.unattributed]
    if items:
        click.secho("Needs a person:", bold=True, fg="yellow")
        for item in items[:_LISTED]:
            click.echo(f"  {printable(item)}")
        if len(items) > _LISTED:
            click.echo(f"  and {len(items) - _LISTED} more, in the report")
        click.echo()
    scores = roll.scores
    line = f"Graded {len(scores)} of {len(roll.rows)} submissions to {roll.assignment}"
    line += f" ({roll.layout})"
    if scores:
        line += f": mean {statistics.fmean(scores):.1f} of {roll.max_score:g}"
    click.secho(line, bold=True)
    if reused := sum(row.reused for row in roll.rows):
        click.echo(f"{reused} had not changed since the last run.")
    if roll.absent:
        click.echo(f"{len(roll.absent)} in the gradebook handed in nothing, and were left as is.")
    folder = Path(click.format_filename(output))
    click.echo(f"  Report     {folder / 'index.html'}")
    click.echo(f"  Grades     {folder / 'grades.csv'}")
    click.echo(f"  Feedback   {folder / 'feedback'}")
    if gradebook:
        click.echo(f"  Gradebook  {folder / gradebook}: {printable(roll.gradebook)}")


def _document(roll: Roll) -> dict[str, object]:
    return {
        "assignment": roll.assignment,
        "layout": roll.layout,
        "seed": roll.seed,
        "needs_person": [
            {"student": item.row.id, "message": item.message} for item in roll.attention
        ],
        "unattributed": roll.unattributed,
        "no_submission": [{"student": each.id, "name": each.name} for each in roll.absent],
        "not_graded": [_student(row) for row in roll.rows if not row.result],
        "results": [_student(row) | to_json(row.result) for row in roll.rows if row.result],
    }


def _student(row: Row) -> dict[str, object]:
    return {
        "student": row.id,
        "name": row.name,
        "held": bool(row.doubts),
        "late": row.late,
        "submitted": row.submitted,
        "remarks": row.remarks,
        "reused": row.reused,
    }
