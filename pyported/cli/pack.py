from pathlib import Path

import click

from pyported.assignments.loading import FILE_NAME
from pyported.authoring.refresh import refresh_cases
from pyported.cli import options
from pyported.course import open_assignment
from pyported.runners import Language, Runner

_FOR_GRADESCOPE = "Upload it to Gradescope as the autograder. It holds the solutions."
_FOR_STUDENTS = (
    "Skim the starter files, which keep your help text.\n"
    "Its README.md tells students how to check their work."
)


@click.command("pack")
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--student", is_flag=True, help="Build the handout.  [default]")
@click.option("--gradescope", is_flag=True, help="Build a Gradescope autograder.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A folder, or the autograder's zip.  [default: NAME-handout or NAME-gradescope.zip]",
)
@click.option(
    "--language",
    type=click.Choice(["octave", "python"]),
    help="The language of the handout's starter files.  [default: the solutions']",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="The autograder draws its cases from this seed.  [default: a new secret one]",
)
@options.strict_option
@options.octave_option
@options.trusted_option
@options.json_option
def command(
    name: str,
    student: bool,
    gradescope: bool,
    output: Path | None,
    language: Language | None,
    seed: int | None,
    strict: bool,
    octave: str | None,
    trusted: bool,
    as_json: bool,
) -> None:
    """Build a student handout or a Gradescope autograder.

    A handout has starter files and sample cases, so that `pyported check` works at home. It holds
    no solution and no seed. An autograder holds both: keep it from students.

    ASSIGNMENT may also be a folder that `migrate` wrote. Its Python assignment then goes to
    NAME-assignment, and is packed.
    """
    if gradescope and (student or language):
        raise click.UsageError("--student and --language are for a handout, not for --gradescope")
    if not gradescope and (strict or seed is not None):
        raise click.UsageError("--seed and --strict are for --gradescope")
    migrated = _migrated_folder(name)
    with Runner(octave, trusted, one_source=True) as runner:
        if migrated:
            name, language = str(_python_assignment(runner, migrated)), language or "python"
        assignment = open_assignment(name)
        refresh_cases(assignment, runner)
        stem = (migrated or assignment.folder).name
        if gradescope:
            from pyported.grade.gradescope import build_bundle

            output = output or Path(f"{stem}-gradescope.zip")
            build_bundle(assignment, output, seed=seed, strict=strict)
        else:
            from pyported.authoring.handout import write_handout

            output = output or Path(f"{stem}-handout")
            write_handout(assignment, runner, output, language)
    if as_json:
        options.print_json({"assignment": assignment.name, "output": str(output)})
    else:
        click.echo(f"Wrote {output}. {_FOR_GRADESCOPE if gradescope else _FOR_STUDENTS}")


def _migrated_folder(name: str) -> Path | None:
    folder = Path(name)
    if not (folder / "recorded").is_dir() or (folder / FILE_NAME).exists():
        return None
    from pyported.migrate.output.manifest import MANIFEST  # slow to load

    return folder.resolve() if (folder / MANIFEST).is_file() else None


def _python_assignment(runner: Runner, migrated: Path) -> Path:
    from pyported.authoring.migrated import write_python_assignment

    output = Path(f"{migrated.name}-assignment")
    for note in write_python_assignment(runner, migrated, output):
        click.secho(note, fg="yellow", err=True)
    click.echo(
        f"Wrote {output}. It holds the solutions: check it with `pyported validate`.", err=True
    )
    return output
