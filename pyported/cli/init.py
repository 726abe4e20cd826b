import shlex
import sys
from pathlib import Path

import click

from pyported.authoring.draft import DraftedAssignment, DraftRequest, draft_assignment
from pyported.authoring.kinds import Rules
from pyported.cli import options
from pyported.course import spell_folder
from pyported.recording.driver import SECONDS
from pyported.runners import Runner


@click.command("init")
@click.argument("solutions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The new assignment's folder.",
)
@click.option(
    "--script",
    "drivers",
    metavar="DRIVER",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A script or notebook that calls the solutions. May be repeated.",
)
@click.option(
    "--function",
    "names",
    metavar="NAME",
    multiple=True,
    help="Grade only this, and give students the other .m files that it calls. May be repeated.",
)
@click.option(
    "--problem",
    "problems",
    metavar="FILE[:VAR,VAR]",
    multiple=True,
    help="A script in SOLUTIONS that students write. It is graded on these variables, or else on "
    "what it prints, writes and plots. May be repeated.",
)
@click.option(
    "--forbid",
    metavar="NAME",
    multiple=True,
    help="A function, a keyword or `recursion` that answers must not use. May be repeated.",
)
@click.option(
    "--require",
    metavar="NAME",
    multiple=True,
    help="A function, a keyword or `recursion` that answers must use. May be repeated.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(min=0, min_open=True, max=3600),
    default=SECONDS,
    show_default=True,
    help="Stop a driver after this long, keeping the calls made so far.",
)
@options.octave_option
@options.trusted_option
@options.json_option
def command(
    solutions: Path,
    output: Path,
    drivers: tuple[Path, ...],
    names: tuple[str, ...],
    problems: tuple[str, ...],
    forbid: tuple[str, ...],
    require: tuple[str, ...],
    seconds: float,
    octave: str | None,
    trusted: bool,
    as_json: bool,
) -> None:
    """Draft an assignment from your own solutions.

    SOLUTIONS is a folder of .m or .py files, live scripts or notebooks, or one of them. With a
    driver, the draft has its calls and fresh cases like them. The exit status is 1 if something is
    left for you to fill in.
    """
    request = DraftRequest(
        solutions, output, drivers, names, seconds, problems, Rules(forbid, require)
    )
    with Runner(octave, trusted, one_source=True) as runner:
        draft = draft_assignment(runner, request)
    if as_json:
        options.print_json(_document(draft, output))
    else:
        _describe(draft, output)
    sys.exit(0 if draft.is_complete else 1)


def _document(draft: DraftedAssignment, output: Path) -> dict[str, object]:
    functions = [
        {
            "name": function.definition.name,
            "recorded": len(function.chosen.own),
            "fresh": len(function.chosen.drafted),
            "to_do": function.to_do or None,
            "left_out": list(function.left_out),
            "advice": list(function.advice),
        }
        for function in draft.functions
    ]
    return {"folder": str(output), "functions": functions, "notes": draft.notes}


def _describe(draft: DraftedAssignment, output: Path) -> None:
    for note in draft.notes:
        click.secho(note, fg="yellow")
    for function in draft.functions:
        heading, chosen = function.definition.signature, function.chosen
        if function.has_cases:
            heading += f": {len(chosen.own)} recorded and {len(chosen.drafted)} fresh cases"
        click.echo(heading)
        if function.to_do:
            click.secho(f"  To do: {function.to_do}.", fg="yellow")
        for line in function.left_out:
            click.secho(f"  {line}", fg="yellow")
        for line in function.advice:
            click.echo(f"  {line}")
    step = shlex.join(["pyported", "validate", spell_folder(output)])
    click.echo(f"\nWrote {output / 'assignment.py'}. Next: {step}")
