import sys
from dataclasses import asdict

import click

from pyported.authoring.refresh import refresh_cases
from pyported.authoring.validate import MUTANTS, SEEDS, Findings, validate
from pyported.cli import options
from pyported.course import open_assignment
from pyported.report.wording import counted
from pyported.runners import Runner


@click.command("validate")
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--seeds",
    type=click.IntRange(min=1),
    default=SEEDS,
    show_default=True,
    help="How many seeds to draw the cases from.",
)
@click.option(
    "--mutants",
    type=click.IntRange(min=0),
    default=MUTANTS,
    show_default=True,
    help="How many small changes to try in each solution, at most.",
)
@options.octave_option
@options.trusted_option
@options.json_option
def command(
    name: str, seeds: int, mutants: int, octave: str | None, trusted: bool, as_json: bool
) -> None:
    """Test an assignment's tests.

    The solution must earn full marks every time, an empty starter and a fixed answer none, and the
    cases must tell the listed mistakes apart. They must also catch at least half of the small
    changes to the solution. The others are listed, with a call that catches each, if one is found.
    """
    assignment = open_assignment(name)
    with Runner(octave, trusted, one_source=True) as runner:
        refresh_cases(assignment, runner)
        findings = validate(assignment, runner, seeds, mutants)
    problems = sum(len(each.problems) for each in findings)
    if as_json:
        functions = [asdict(each) for each in findings]
        options.print_json(
            {"assignment": assignment.name, "valid": not problems, "functions": functions}
        )
    else:
        for each in findings:
            _describe(each)
        state = f"has {counted(problems, 'problem')}" if problems else "is valid"
        click.echo(f"\n{assignment.name} {state}.")
    sys.exit(bool(problems))


def _describe(findings: Findings) -> None:
    tried, survivors = findings.mutation.tried, findings.mutation.survivors
    facts = [findings.name]
    if findings.cases:
        facts.append(counted(findings.cases, "case"))
    if findings.mistakes:
        facts.append(counted(findings.mistakes, "known mistake"))
    if tried:
        facts.append(f"{tried - len(survivors)} of {tried} small changes caught")
    status = click.style("FAIL", fg="red") if findings.problems else click.style("ok  ", fg="green")
    click.echo(f"{status}  {', '.join(facts)}")
    for problem in findings.problems:
        click.secho(f"      {problem.message}", fg="red")
    for each in survivors:
        click.echo(f"      not caught: {each.file}, line {each.line}: {each.old}  ->  {each.new}")
        if each.call:
            caveat = f", though it is {each.edge}" if each.edge else ""
            click.echo(f"        {each.call} would catch it{caveat}")
