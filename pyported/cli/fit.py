"""``pyported fit``."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pyported.cli.options import json_option, octave_option, print_json
from pyported.errors import InputError
from pyported.files.whole_file import write_whole
from pyported.fit.panels import panels
from pyported.fit.pipeline import all_succeeded, fit_file
from pyported.fit.solvers import DESCENT_STEPS, Solver
from pyported.fit.study import LARGEST
from pyported.report.fit_plot import FORMATS, render
from pyported.report.fit_text import fit_text

if TYPE_CHECKING:
    from pyported.runners import Runner


@click.command(name="fit")
@click.argument("data", type=click.Path(path_type=Path))
@click.option(
    "--model",
    "model_name",
    type=click.Choice(["logistic", "linear"]),
    help="[default: logistic if y is 0 or 1, else linear]",
)
@click.option(
    "--degree",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    help="Use every product of the features up to this degree.",
)
@click.option(
    "--lambda",
    "lambdas",
    type=float,
    multiple=True,
    default=[0.0],
    help="The penalty. Give several to compare them on held-out rows.  [default: 0]",
)
@click.option(
    "--normalize", is_flag=True, help="Penalise each term as if it had been normalised first."
)
@click.option(
    "--solver",
    "solver_name",
    type=click.Choice(["fminunc", "gd", "normal"]),
    default="fminunc",
    show_default=True,
    help="gd is gradient descent; normal, the normal equation, is for linear models.",
)
@click.option("--alpha", type=float, help="gd's learning rate.  [default: a safe one]")
@click.option(
    "--iterations",
    type=click.IntRange(min=1),
    help=f"The most steps that gd may take.  [default: {DESCENT_STEPS}]",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    is_flag=False,
    flag_value="fit.png",
    metavar="[FILE]",
    help="Draw a panel for each penalty, as PNG, SVG, PDF or JPEG.  [FILE: fit.png]",
)
@click.option("--force", is_flag=True, help="Replace the plot's file if it exists.")
@click.option("--cross-check", is_flag=True, help="Run the same fit in Octave and compare.")
@click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark, if DATA reads both ways."
)
@click.option("--sheet", metavar="NAME", help="The sheet, if DATA is a workbook with several.")
@octave_option
@json_option
def command(
    data: Path,
    model_name: str | None,
    degree: int,
    lambdas: tuple[float, ...],
    normalize: bool,
    solver_name: str,
    alpha: float | None,
    iterations: int | None,
    plot: Path | None,
    force: bool,
    cross_check: bool,
    decimal: str | None,
    sheet: str | None,
    octave: str | None,
    as_json: bool,
) -> None:
    """Fit a regularized linear or logistic model to DATA.

    DATA is a table whose last column is y, or a file with the variables X and y.
    Exit status 1 means that a fit did not converge or that Octave's differs.
    """
    _check_numbers(lambdas, alpha)
    if (alpha or iterations) and solver_name != "gd":
        raise click.UsageError("--alpha and --iterations need --solver gd")
    if plot:
        _check_plot_file(plot, force)

    with _started_octave(octave) if cross_check else nullcontext() as runner:
        study, summary = fit_file(
            data,
            lambdas,
            Solver(solver_name, alpha, iterations or DESCENT_STEPS),
            model_name=model_name,
            degree=degree,
            normalize=normalize,
            decimal=decimal,
            sheet=sheet,
            runner=runner,
        )
    if plot:
        image = render(summary, panels(study, summary), _format_of(plot))
        write_whole(plot, image, replace=force)
        summary["plot"] = str(plot)
    if as_json:
        print_json(summary)
    else:
        click.echo(fit_text(summary) + (f"\n\nWrote {plot}" if plot else ""))
    if not all_succeeded(summary):
        raise SystemExit(1)


@contextmanager
def _started_octave(octave: str | None) -> Iterator["Runner"]:
    """Octave starts while Python fits. It runs only our own code, so it needs no sandbox."""
    from pyported.runners import Runner

    with Runner(octave, trusted=True) as runner:
        runner.start("octave")
        yield runner


def _check_numbers(lambdas: tuple[float, ...], alpha: float | None) -> None:
    if not all(0 <= value < LARGEST for value in lambdas):
        raise click.BadParameter("must be a finite number, 0 or more", param_hint="--lambda")
    if alpha is not None and not 0 < alpha < LARGEST:
        raise click.BadParameter("must be a finite number above 0", param_hint="--alpha")


def _format_of(plot: Path) -> str:
    return plot.suffix.lower().removeprefix(".")


def _check_plot_file(plot: Path, force: bool) -> None:
    if _format_of(plot) not in FORMATS:
        raise InputError(f"{plot}: a plot's name must end in .png, .svg, .pdf or .jpg")
    if not plot.parent.is_dir():
        raise InputError(f"{plot}: there is no folder {plot.parent}")
    if plot.exists() and not force:
        raise InputError(f"{plot} already exists: choose another name, or give --force")
