"""``pyported verify``"""

import sys
from typing import Any

import click

from pyported import api
from pyported.cli import options
from pyported.cli.migrate import input_options, status_line


@click.command()
@click.argument("source", type=click.Path(exists=True))
@click.argument("python", metavar="PYTHON_DIR", type=click.Path(exists=True))
@click.option(
    "-o",
    "--output",
    default="verification",
    show_default=True,
    type=click.Path(),
    metavar="DIR",
    help="Where the report and the tests go.",
)
@input_options
def command(as_json: bool, **arguments: Any) -> None:
    """Check Python that anyone wrote against its Octave original.

    SOURCE is a .m file, a folder or a zip. PYTHON_DIR holds the port, and is only read. Each
    function and script ends as verified, differs or unchecked. The exit status is 1 unless all are
    verified.
    """
    with status_line() as progress:
        verification = api.verify(**arguments, progress=progress)
    options.print_record(verification, as_json)
    sys.exit(0 if verification.verified else 1)
