"""Options and output that several commands share."""

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pyported.report.terminal import Printed

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)
octave_option = click.option(
    "--octave",
    metavar="PATH",
    help="The Octave to use.  [default: $OCTAVE_EXECUTABLE, else the one on the PATH]",
)
trusted_option = click.option(
    "--trusted", is_flag=True, help="Run the code without a sandbox, with all your own rights."
)
strict_option = click.option("--strict", is_flag=True, help="Let edge cases cost points.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="Draw the cases from this seed.  [default: the assignment's]",
)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def print_record(record: "Printed", as_json: bool) -> None:
    if as_json:
        print_json(record.to_json())
    else:
        click.echo("\n".join(record.lines()))
