import sys
from dataclasses import replace
from pathlib import Path

import click

from pyported.check import Checker, Submission
from pyported.cli import options
from pyported.course import open_assignment
from pyported.course.detection import exercises_answered
from pyported.errors import InputError
from pyported.files.tree import read_tree
from pyported.report.terminal import feedback_lines
from pyported.results import Note, to_json
from pyported.runners import Runner


@click.command("check")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-a",
    "--assignment",
    "name",
    metavar="ASSIGNMENT",
    help="ex1..ex8 or an assignment's folder.  [default: worked out from PATH]",
)
@options.strict_option
@options.seed_option
@options.octave_option
@options.trusted_option
@options.json_option
def command(
    path: Path,
    name: str | None,
    strict: bool,
    seed: int | None,
    octave: str | None,
    trusted: bool,
    as_json: bool,
) -> None:
    """Check one student's code against the reference, and name the mistake.

    PATH is a folder, a zip, or one .m file, .py file or notebook. The code runs in a sandbox.
    """
    tree = read_tree(path)
    submission = Submission(tree.files)
    assignment = open_assignment(name or f"course:{_exercise(path, submission, tree.problems)}")
    with Runner(octave, trusted) as runner:
        result = Checker(assignment, runner, seed, strict).check(submission)
    unread = (Note("needs_person", problem) for problem in tree.problems)
    result = replace(result, notes=(*result.notes, *unread))
    if as_json:
        options.print_json(to_json(result))
    else:
        for line, colour in feedback_lines(result):
            click.secho(line, fg=colour)
    # A part worth no points is optional, so leaving it out is no fault.
    asked = [p for p in result.parts if p.max_score or p.status not in ("missing", "not_attempted")]
    sys.exit(any(part.status != "pass" for part in asked))


def _exercise(path: Path, submission: Submission, problems: tuple[str, ...]) -> str:
    found = exercises_answered(submission)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{path} could answer {', '.join(found)}: choose one, as in -a {found[0]}")
    cause = " ".join([*problems, ""])
    raise InputError(
        f"{path} holds no function of ex1..ex8. {cause}For your own assignment, add -a FOLDER."
    )
