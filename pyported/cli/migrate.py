"""``pyported migrate``"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from pyported import api
from pyported.cli import options
from pyported.syntax.dialect import DIALECT_NAMES

_INPUT_OPTIONS = (
    click.option(
        "-a", "--assignment", help="Take inputs from ex1..ex8, or an assignment's folder."
    ),
    click.option(
        "--script",
        "scripts",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False),
        metavar="DRIVER.m",
        help="Take inputs from this script's calls. Repeatable.  [default: the folder's scripts]",
    ),
    click.option(
        "--call",
        "calls",
        multiple=True,
        metavar="'f([1 2 3])'",
        help="Take inputs from this call, written in Octave. Repeatable.",
    ),
    click.option(
        "--functions-only",
        is_flag=True,
        help="Leave out scripts and, with -a, what the assignment's functions do not need.",
    ),
    click.option(
        "--dialect",
        type=click.Choice(list(DIALECT_NAMES)),
        help="How to read code that means different things in MATLAB and Octave.",
    ),
    click.option(
        "--answer",
        "answers",
        multiple=True,
        metavar="TEXT",
        help="What to type when the code calls input. Repeat it for each call, in order.",
    ),
    click.option(
        "--seconds",
        type=click.FloatRange(0, api.MOST_SECONDS, min_open=True),
        default=120,
        show_default=True,
        help="How long Octave may compute for one script.",
    ),
    click.option(
        "--seed", type=click.IntRange(min=0), default=0, help="Draw inputs from this seed."
    ),
    options.octave_option,
    options.trusted_option,
    options.json_option,
)


def input_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that ``migrate`` and ``verify`` share."""
    for option in reversed(_INPUT_OPTIONS):
        function = option(function)
    return function


@click.command()
@click.argument("source", type=click.Path(exists=True))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(),
    metavar="DIR",
    help="Where the Python, its tests and the report go.",
)
@click.option("--notebook", is_flag=True, help="Write scripts as Jupyter notebooks.")
@click.option("--starter", is_flag=True, help="Also write the students' version, to DIR/starter.")
@input_options
def command(as_json: bool, **arguments: Any) -> None:
    """Translate Octave code to NumPy, checked against Octave.

    SOURCE is a file, a folder or a zip. Each function and script ends as verified, differs,
    unchecked or refused. The exit status is 1 unless all are verified.
    """
    with status_line() as progress:
        migration = api.migrate(**arguments, progress=progress)
    options.print_record(migration, as_json)
    sys.exit(0 if migration.verified else 1)


@contextmanager
def status_line() -> Iterator[Callable[[str], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading") as status:
        yield lambda step: status.update(Text(step))
