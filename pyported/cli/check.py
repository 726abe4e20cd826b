import sys
from typing import Any

import click

from pyported import api
from pyported.cli import options


@click.command("check")
@click.argument("path", type=click.Path(exists=True))
@click.option(
    "-a",
    "--assignment",
    metavar="ASSIGNMENT",
    help="ex1..ex8 or an assignment's folder.  [default: worked out from PATH]",
)
@options.strict_option
@options.seed_option
@options.octave_option
@options.trusted_option
@options.json_option
def command(as_json: bool, **arguments: Any) -> None:
    """Check one student's code against the reference, and name the mistake.

    PATH is a folder, a zip, or one .m file, .py file or notebook. The code runs in a sandbox.
    """
    result = api.check(**arguments)
    options.print_record(result, as_json)
    sys.exit(0 if result.passed else 1)
